package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
)

func opmlOf(addresses ...string) string {
	return `<opml version="2.0"><body><outline xmlUrl="` + strings.Join(addresses, `"/><outline xmlUrl="`) + `"/></body></opml>`
}

func (s *site) feed(id model.FeedID) model.Subscription { return must(s.engine.Feed(s.Context(), id)) }

func TestSubscribing(t *testing.T) {
	s, origin := newSite(t), enginetest.NewOrigin(t)
	news := origin.Serve("/news", enginetest.Atom("<title>Harbour News</title>", enginetest.Post(host, 1)))
	origin.Serve("/letters", enginetest.Atom("<title>Letters</title>", enginetest.Post(host, 2)))
	page := origin.Handle("/", serveHTML(`<html><link rel=alternate type=application/atom+xml href=/news><link rel=alternate type=application/atom+xml href=/letters>`))

	refused := s.get("/").press("Subscribe", "address", origin.URL+"/missing", "folder", "Local")
	refused.hasStatus(http.StatusUnprocessableEntity).says("404 Not Found")
	choice := refused.press("Subscribe", "address", page).says("several feeds", "Harbour News", "/letters")
	equal(t, "subscriptions before the choice", len(must(s.engine.Feeds(t.Context()))), 0)
	choice.press("Subscribe").says("Harbour News", "brought 1 entry")
	equal(t, "the folder, which was typed once", s.feed(1).Folders, []string{"Local"})
	s.get("/subscribe").press("Subscribe", "address", news).says("already subscribed")
}

func TestEditingAndUnsubscribing(t *testing.T) {
	s, origin := newSite(t), enginetest.NewOrigin(t)
	post := enginetest.Post(host, 1)
	must(s.engine.Add(t.Context(), origin.Serve("/feed", enginetest.Atom("<title>Harbour News</title>", post)), model.Settings{}))

	s.get("/feeds/1/edit").press("Save", "folders", "Local/Port\r\n Boats \r\n", "strict", "on", "feed_user", "me", "feed_password", "low tide")
	origin.Serve("/feed", enginetest.Atom("<title>Harbour Times</title>", post))
	s.get("/feeds/1").press("Poll now").says("Harbour Times", "By id alone")
	equal(t, "folders", s.feed(1).Folders, []string{"Boats", "Local/Port"})
	form := s.get("/feeds/1/edit")
	equal(t, "the form has the password", strings.Contains(form.source, "low tide"), false)
	form.press("Save", "title", "Mine").says("Mine")
	equal(t, "credentials are kept", s.feed(1).HasCredentials, true)
	form.press("Save", "forget", "on", "title", "").says("Harbour Times")
	equal(t, "credentials are kept", s.feed(1).HasCredentials, false)
	form.press("Save", "feed_user", "a:b").hasStatus(http.StatusBadRequest).says("cannot hold a colon")

	s.get("/feeds?folder=Local").press("Rename", "name", "Town")
	equal(t, "renamed", s.feed(1).Folders, []string{"Boats", "Town/Port"})
	gone := form.press("Unsubscribe").says("Unsubscribed.")
	s.get("/").says("Welcome")
	gone.press("Subscribe again").says(post.Title)
}

func TestHealthAndMoves(t *testing.T) {
	s, origin := newSite(t), enginetest.NewOrigin(t)
	posts := enginetest.Posts(host, 0, 2)
	offer := "<title>Harbour News</title><itunes:new-feed-url>" + origin.URL + "/new</itunes:new-feed-url>"
	must(s.engine.Add(t.Context(), origin.Serve("/old", enginetest.Atom(offer, posts...)), model.Settings{}))
	posts[0].ID, posts[1].ID = "a", "b"
	origin.Serve("/new", enginetest.Atom("<title>Harbour News</title>", posts...))

	health := s.get("/?feed=1").follow("Review the move")
	equal(t, "requests before the owner agreed", len(origin.Requests("/new")), 0)
	health.press("Move the feed there").says("Moved.", "Duplicates spared2", origin.URL+"/new").omits("has moved")
	equal(t, "unread", s.unread(), 2)

	failing := s.get("/feeds/1/edit").press("Move", "address", origin.URL+"/missing").says("The last poll failed", "404 Not Found", "Next pollin ")
	equal(t, "bars with no recent entry", len(elements(failing.main(), "rect")), 0)
	s.ingest("Coast Digest", enginetest.Item{ID: "1", Title: "Seals", Date: time.Now().Add(-time.Hour)})
	equal(t, "bars", len(elements(s.get("/feeds/2").main(), "rect")), 26)
	s.get("/feeds").says("404 Not Found")
	s.get("/feeds/1/edit").press("Move", "address", "ftp://x.example").hasStatus(http.StatusBadRequest)
}

func TestPollingEveryFeed(t *testing.T) {
	s, origin, posts := newSite(t), enginetest.NewOrigin(t), enginetest.Posts(host, 0, 2)
	must(s.engine.Add(t.Context(), origin.Serve("/feed", enginetest.Atom("", posts[1])), model.Settings{}))
	origin.Serve("/feed", enginetest.Atom("", posts...))
	s.get("/").press("Mark all read").press("Poll all now").says("Polled: 1 entry", posts[0].Title)
}

func TestAFolderWithASlashInItsName(t *testing.T) {
	s := newSite(t)
	s.upload(`<opml><body><outline text="CI/CD"><outline xmlUrl="https://a.example/feed"/></outline></body></opml>`)
	s.get("/feeds").omits(`\/`).follow("CI/CD").says("Feeds in CI/CD").press("Rename").follow("CI/CD")
}

func TestImportAndExport(t *testing.T) {
	s := newSite(t)
	s.upload("title,url\n").hasStatus(http.StatusBadRequest).says("OPML")
	s.post("/import", nil).hasStatus(http.StatusBadRequest)
	s.upload(opmlOf("https://a.example/feed", "ftp://b.example")).says("1 feed added", "Left out or changed", "0 of 1")
	s.upload(opmlOf("https://a.example/feed", "https://c.example/feed")).says("1 feed added, 1 already there")
	exported := s.get("/feeds").follow("Export OPML")
	newSite(t).upload(exported.source).says("2 feeds added")
}
