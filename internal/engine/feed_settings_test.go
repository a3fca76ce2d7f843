package engine_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

func (f *fixture) change(address string, settings model.Settings) model.Subscription {
	f.t.Helper()
	changed, err := f.Edit(f.ctx, f.feed(address).ID, settings)
	f.ok(err)
	return changed
}

func TestAFeedIsPolledAtItsSubscribersShortestInterval(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	address, other := origin.Serve("/feed", atom("", post(site, 0))), f.as("other")
	f.add(address)
	other.add(address)
	usual := f.feed(address).NextPoll.Sub(f.now())
	wait := func() time.Duration { return f.feed(address).NextPoll.Sub(f.now()) }

	f.change(address, model.Settings{Interval: new(72 * time.Hour)})
	equal(t, "while the other has the usual interval", wait(), usual)
	other.change(address, model.Settings{Interval: new(5 * time.Minute)})
	equal(t, "the shorter interval", wait(), 5*time.Minute)
	other.change(address, model.Settings{Paused: new(true)})
	equal(t, "once the other has paused", wait(), 72*time.Hour)

	f.change(address, model.Settings{Paused: new(true)})
	f.wait(100 * time.Hour)
	others, err := f.Poller.PollOthers(f.ctx, model.OwnerID, true)
	f.ok(err)
	equal(t, "polls while all have paused", f.sync().Feeds+f.syncDue()+others, 0)
	f.change(address, model.Settings{Paused: new(false)})
	equal(t, "polls after resuming", f.syncDue(), 1)
}

func TestAHiddenFeedIsOnlyOutOfTheMainUnreadList(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, posts(site, 0, 2)...)
	f.poll(category, post(site, 1))
	f.change(blog, model.Settings{Hidden: new(true), Folders: &[]string{"Noise"}})
	equal(t, "unread", f.unread(), keys{3})
	equal(t, "in its folder", f.list(model.Filter{Unread: true, Folder: "Noise"}), keys{1, 2})
	equal(t, "for apps", f.list(model.Filter{Unread: true, Hidden: true}), keys{1, 2})
	_, _, err := f.MarkAllRead(f.ctx, model.Filter{})
	f.ok(err)
	equal(t, "in its own list after marking all read", f.list(model.Filter{Unread: true, Feed: 1}), keys{1})
}

func TestHeadersAreKeptAsPasswordsAre(t *testing.T) {
	f, origin, elsewhere := newFixture(t), enginetest.NewOrigin(t), enginetest.NewOrigin(t)
	address := origin.Serve("/feed", atom("", post(site, 0)))
	added, err := f.Add(f.ctx, address, model.Settings{Headers: &model.Headers{"cookie": "id=sesame", "X-Old": "1"}})
	f.ok(err)
	changed := f.change(address, model.Settings{Headers: &model.Headers{"X-Old": "", "X-New": "2"}})
	equal(t, "names", changed.Headers, []string{"Cookie", "X-New"})
	f.sync()
	sent := origin.Requests("/feed")[1]
	equal(t, "sent", sent.Get("Cookie")+sent.Get("X-Old")+sent.Get("X-New"), "id=sesame2")

	var shown bytes.Buffer
	f.ok(errors.Join(f.Export(f.ctx, &shown), json.NewEncoder(&shown).Encode(changed)))
	if fmt.Fprintf(&shown, "%+v", added); strings.Contains(shown.String(), "sesame") {
		t.Errorf("the cookie is in %s", &shown)
	}

	moved := elsewhere.Serve("/feed", atom("", post(site, 0)))
	_, err = f.Move(f.ctx, changed.ID, moved)
	f.ok(err)
	f.sync()
	f.change(moved, model.Settings{Credentials: &model.Credentials{Username: "ada"}})
	f.sync()
	for _, header := range elsewhere.Requests("/feed") {
		equal(t, "the cookie at another host", header.Get("Cookie"), "")
	}

	f.change(moved, model.Settings{Headers: &model.Headers{"Cookie": "id=sesame"}, Proxy: new("ada:sesame@proxy.example:3128")})
	equal(t, "the proxy as shown", f.feed(moved).Proxy, "http://proxy.example:3128")
	f.ok(f.Remove(f.ctx, changed.ID))
	equal(t, "a secret is stored after removing", strings.Contains(dumpOf(t, f.Engine), "sesame"), false)
}

func TestAFeedsOwnProxyAndCertificate(t *testing.T) {
	f, proxy := newFixture(t), enginetest.NewOrigin(t)
	proxy.Serve("/feed", atom("", post(site, 0))) // it answers by itself
	secure := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(atom("")) }))
	defer secure.Close()
	const proxied = "http://feed.invalid/feed"
	for address, settings := range map[string]model.Settings{proxied: {Proxy: &proxy.URL}, secure.URL: {Certificate: new(string(secure.Certificate().Raw))}} {
		_, err := f.Add(f.ctx, address, settings)
		f.ok(err)
	}
	equal(t, "summary", f.sync(), model.Summary{Feeds: 2})

	nonAdmin := f.Libraries.For(f.as("visitor").Account())
	_, err := nonAdmin.Add(f.ctx, proxied, model.Settings{Proxy: &proxy.URL})
	equal(t, "another account's private proxy is refused", err != nil && strings.Contains(err.Error(), "only the administrator"), true)
	equal(t, "requests", len(proxy.Requests("/feed")), 2)
}

func TestBadSettingsAreRefused(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, article)
	for _, settings := range []model.Settings{
		{Interval: new(time.Second)}, {Interval: new(-time.Hour)}, {Proxy: new("ftp://a.example")}, {Certificate: new("none")}, {Items: new("a >")},
		{Headers: &model.Headers{"A": "1\nB: 2"}}, {Headers: &model.Headers{"A:B": "1"}}, {Headers: &model.Headers{"A": strings.Repeat("a", 20_000)}},
	} {
		if _, err := f.Edit(f.ctx, 1, settings); !errors.Is(err, model.ErrInvalid) {
			t.Errorf("%+v gives %v", settings, err)
		}
	}
}

func TestAddFindsAFeedThatThePageDoesNotLink(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	address := origin.Serve("/en/index.xml", atom("", post(site, 0)))
	origin.Serve("/en/", []byte("<html>Welcome"))
	origin.Serve("/en/feed", []byte("<html>No such page"))
	equal(t, "address", f.add(origin.Serve("/", []byte(`<meta http-equiv=refresh content="0;url=en/">`))).Subscription.Address, address)
	equal(t, "with a fragment", f.add(address+"#top").Already, true)

	notes := f.add(origin.Serve("/notes", []byte(`<html><div class=h-feed><p class=h-entry>Fog again</div>`))).Subscription
	equal(t, "an h-feed", [2]any{notes.Items, notes.Entries}, [2]any{".h-entry", 1})
	equal(t, "summary", f.sync(), model.Summary{Feeds: 2})
}

func TestAddLooksFurtherOnlyIfAPagesLinkIsDead(t *testing.T) {
	for page, found := range map[string]bool{
		`<link rel=feed href=/gone>`: true, `<link rel=feed href=/>`: true, `<meta http-equiv=refresh content="0;url=/gone">`: true,
		`<link rel=feed href=/down>`: false, `<meta http-equiv=refresh content="0;url=/down">`: false,
	} {
		t.Run(page, func(t *testing.T) {
			f, origin := newFixture(t), enginetest.NewOrigin(t)
			address := origin.Serve("/feed", atom("", post(site, 0)))
			origin.Handle("/down", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
			added, _ := f.Add(f.ctx, origin.Serve("/", []byte("<html>"+page)), model.Settings{})
			equal(t, "subscribed", added.Subscription.Address == address, found)
		})
	}
}

func TestAPodcastThatIsCompleteSaysSo(t *testing.T) {
	f := newFixture(t)
	added := f.add(enginetest.NewOrigin(t).Serve("/feed", atom("<itunes:complete>Yes</itunes:complete>", post(site, 0))))
	equal(t, "it warns", strings.Contains(f.feed(added.Subscription.Address).Warning, "no more entries"), true)
}

func TestMoveFindsTheFeedOfAPage(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	f.poll(blog, article)
	address, page := origin.Serve("/out", atom("")), origin.Serve("/", []byte(`<html><link rel=feed href=out>`))
	withLogin := func(address string) string { return strings.Replace(address, "://", "://a:b@", 1) }
	for given, want := range map[string]string{page: address, withLogin(page): withLogin(address), origin.URL + "/later": origin.URL + "/later"} {
		got, err := f.FindMoveTarget(f.ctx, 1, given)
		f.ok(err)
		equal(t, "target", got, want)
	}
	_, err := f.FindMoveTarget(f.ctx, 1, origin.Serve("/about", []byte("<html>No feed")))
	equal(t, "a page without a feed is refused", errors.Is(err, model.ErrUnreachable), true)
}

func TestAPageThatWasFollowedByASelectorMovesToItsNewFeed(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	page := origin.Handle("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, "<html>"+strings.Repeat(" ", 2000)+"<li><a href=/1>Café</a>")
	})
	_, err := f.Add(f.ctx, page, model.Settings{Items: new("li")})
	f.ok(err)
	equal(t, "a title far into a page that names no charset", f.entry(1).Title, "Café")

	origin.Serve("/", []byte(`<html><link rel=feed href=out>`))
	address := origin.Serve("/out", atom("", post(site, 0)))
	target, err := f.FindMoveTarget(f.ctx, 1, page)
	f.ok(err)
	equal(t, "target", target, address)
	_, err = f.Move(f.ctx, 1, target)
	f.ok(err)
	equal(t, "summary", f.sync(), model.Summary{Feeds: 1, New: 1})
}

func TestSubscribingAgainToAFeedWhoseAddressIsNowAPage(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	address := origin.Serve("/old", atom("", posts(site, 0, 2)...))
	f.add(address)
	f.mark(library.Read, 1)
	f.ok(f.Remove(f.ctx, 1))
	origin.Serve("/old", []byte(`<html><link rel=feed href=new>`))
	moved := origin.Serve("/new", atom("", posts(site, 0, 3)...))
	equal(t, "address", f.add(address).Subscription.Address, moved)
	equal(t, "unread", f.unread(), keys{2, 3})
}

func TestSubscribingAgainByAnyAddressBringsEntriesAndMarksBack(t *testing.T) {
	for _, again := range []string{"/old", "/new", "/"} {
		for _, dead := range []string{"", "/old", "/old /new"} {
			if again == "/" && dead != "" {
				continue
			}
			t.Run(again+" with dead "+dead, func(t *testing.T) {
				f, origin := newFixture(t), enginetest.NewOrigin(t)
				origin.Serve("/", []byte(`<html><link rel=feed href=old>`))
				id := f.add(origin.Serve("/old", atom("", posts(site, 0, 2)...))).Subscription.ID
				f.mark(library.Read, 1)
				_, err := f.Move(f.ctx, id, origin.Serve("/new", atom("", posts(site, 0, 2)...)))
				f.ok(errors.Join(err, f.Remove(f.ctx, id)))
				for path := range strings.FieldsSeq(dead) {
					origin.Handle(path, http.NotFound)
				}
				added := f.add(origin.URL + again)
				equal(t, "the feed, already, failing", [3]any{added.Subscription.ID, added.Already, added.Poll.Err != nil}, [3]any{id, false, dead == "/old /new"})
				equal(t, "listed and unread", [2]keys{f.listed(), f.unread()}, [2]keys{{1, 2}, {2}})
			})
		}
	}
}
