package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
)

func TestTheChoiceOfAFeedKeepsThePasswordForItsOwnHost(t *testing.T) {
	s, origin, elsewhere := newSite(t), enginetest.NewOrigin(t), enginetest.NewOrigin(t)
	own, other := origin.Serve("/news", enginetest.Atom("")), elsewhere.Serve("/news", enginetest.Atom(""))
	page := origin.Handle("/", serveHTML(`<html><link rel=feed href=/news><link rel=feed href=`+other+`>`))
	for i, chosen := range []string{own, other} {
		s.get("/subscribe").press("Subscribe", "address", page, "feed_user", "me", "feed_password", "low tide").press("Subscribe", "chosen", chosen)
		f := s.feed(model.FeedID(i + 1))
		equal(t, "address and credentials", [2]any{f.Address, f.HasCredentials}, [2]any{chosen, chosen == own})
	}
	equal(t, "what the other host got", elsewhere.Requests("/news")[0].Get("Authorization"), "")
}

func TestFollowingAPageAfterAPreview(t *testing.T) {
	s, origin := newSite(t), enginetest.NewOrigin(t)
	page := origin.Handle("/", serveHTML(`<html><p><a href=/>Home</a><ul><li><a href=/1>Low &lt;tide&gt;</a><li><a href=/2>Ferry times</a></ul>`))
	preview := s.get("/subscribe").press("Subscribe", "address", page, "items", "a").says("gives 3 entries", "Home")
	preview = preview.press("Preview again", "items", "li").says("gives 2 entries", "Low <tide>")
	equal(t, "unread after a preview", s.unread(), 0)
	preview.press("Subscribe").says("brought 2 entries")
	s.get("/feeds/1/edit").press("Save", "items", "table").says("The last poll failed", "Nothing on the page matches")
	s.get("/feeds/1/edit").press("Save", "items", "li").omits("failed")
}

func TestFeedSettingsShowNoSecretAndLoseNone(t *testing.T) {
	s, origin := newSite(t), enginetest.NewOrigin(t)
	address := origin.Serve("/feed", enginetest.Atom(`<link rel="next" href="/2"/>`, enginetest.Post(host, 2)))
	origin.Serve("/2", enginetest.Atom("", enginetest.Post(host, 1)))
	s.get("/subscribe").press("Subscribe", "address", address, "feed_user", "me", "feed_password", "old", "headers", "Cookie: id=sesame\r\nX-Key: sesame")
	form := func() *document { return s.get("/feeds/1/edit") }
	form().press("Save", "feed_password", "new", "forget_header", "X-Key", "interval", "3600", "hidden", "on")
	sent := &http.Request{Header: origin.Requests("/feed")[1]}
	user, password, _ := sent.BasicAuth()
	equal(t, "sent", []string{user, password, sent.Header.Get("Cookie"), sent.Header.Get("X-Key")}, []string{"me", "new", "id=sesame", ""})
	equal(t, "a secret is in the form", strings.Contains(form().source, "sesame"), false)
	equal(t, "unread", s.unread(), 0)
	equal(t, "the interval is shown", strings.Contains(form().source, `"3600" selected>Every hour`), true)

	form().press("Fetch older entries").says("The older pages brought 1 entry")
	form().press("Save", "headers", "no colon").hasStatus(http.StatusBadRequest).says("Name: value")
	form().press("Save", "paused", "on").says("Next pollpaused")
	f := s.feed(1)
	equal(t, "the other settings", [2]any{f.Hidden, len(f.Headers)}, [2]any{true, 1})
}
