package engine_test

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

const site = "blog.example"

// alwaysNotModified answers 304 to every conditional request.
func alwaysNotModified(document []byte, etag, lastModified string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", etag)
		w.Header().Set("Last-Modified", lastModified)
		if r.Header.Get("If-None-Match")+r.Header.Get("If-Modified-Since") != "" {
			w.WriteHeader(http.StatusNotModified)
		}
		_, _ = w.Write(document)
	}
}

const longAgo = "Wed, 01 Jan 2020 00:00:00 GMT"

func (f *fixture) syncTimes(n int) (arrived int) {
	f.t.Helper()
	for range n {
		arrived += f.sync().New
	}
	return arrived
}

func (f *fixture) syncDue() int {
	f.t.Helper()
	summary, err := f.Sync(f.ctx, library.SyncOptions{})
	f.ok(err)
	return summary.Feeds
}

func TestAServerThatAnswers304ForAChangedFeedIsCaught(t *testing.T) {
	for name, test := range map[string]struct{ etag, newETag, lastModified string }{
		"stuck date": {"", "", longAgo}, "stuck ETag": {`"1"`, `"1"`, ""}, "both stuck": {`"1"`, `"1"`, longAgo}, "ETag ignored": {`"1"`, `"2"`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			f, origin := newFixture(t), enginetest.NewOrigin(t)
			f.add(origin.Handle("/feed", alwaysNotModified(atom("", posts(site, 0, 1)...), test.etag, test.lastModified)))
			origin.Handle("/feed", alwaysNotModified(atom("", posts(site, 0, 2)...), test.newETag, test.lastModified))
			equal(t, "entries within ten polls", f.syncTimes(10), 1)
			origin.Handle("/feed", alwaysNotModified(atom("", posts(site, 0, 3)...), test.newETag, test.lastModified))
			equal(t, "entries at the next poll", f.syncTimes(1), 1)
		})
	}
}

func TestOnlyTheStuckValidatorIsDropped(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	f.add(origin.Handle("/feed", alwaysNotModified(atom("", posts(site, 0, 1)...), `"1"`, longAgo)))
	origin.Handle("/feed", alwaysNotModified(atom("", posts(site, 0, 2)...), `"2"`, longAgo))
	equal(t, "entries at once", f.syncTimes(1), 1)
	f.sync()
	last := origin.Requests("/feed")[3]
	equal(t, "validators", last.Get("If-None-Match")+last.Get("If-Modified-Since"), `"2"`)
}

func TestACorrect304IsVerifiedAtMostOnceADay(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	// Behind a temporary redirect, and with a comment that differs each time.
	origin.Handle("/real", func(w http.ResponseWriter, r *http.Request) {
		alwaysNotModified(atom(fmt.Sprint("<!--", f.now(), "-->"), post(site, 0)), `W/"1"`, longAgo)(w, r)
	})
	f.add(origin.Handle("/feed", redirect("/real", http.StatusFound)))
	downloads := func() int {
		return len(slices.DeleteFunc(slices.Clone(origin.Requests("/real")), func(h http.Header) bool { return h.Get("If-None-Match") != "" }))
	}
	f.syncTimes(25)
	equal(t, "downloads", downloads(), 2)
	f.wait(24 * time.Hour)
	f.syncTimes(2)
	equal(t, "downloads a day later", downloads(), 3)
}

func TestARedirectToAPageThatAnswers304IsAFailure(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	address := origin.Handle("/feed", alwaysNotModified(atom("", post(site, 0)), `"1"`, longAgo))
	f.add(address)
	page := origin.Handle("/welcome", alwaysNotModified([]byte("<html>Welcome"), "", ""))
	for _, status := range []int{http.StatusFound, http.StatusMovedPermanently} {
		origin.Handle("/feed", redirect(page, status))
		equal(t, "failed", f.sync().Failed, 1)
		equal(t, "address", f.feed(address).Address, address)
	}
}

// servePages serves pages at /feed, /1, /2 and so on, each linking the next.
func servePages(origin *enginetest.Origin, rel string, pages ...[]item) (address string) {
	for i, page := range slices.Backward(pages) {
		path, head := fmt.Sprint("/", i), ""
		if i == 0 {
			path = "/feed"
		}
		if i+1 < len(pages) {
			head = fmt.Sprintf(`<link rel="%s" href="%d"/>`, rel, i+1)
		}
		address = origin.Serve(path, atom(head, page...))
	}
	return address
}

func TestAnOlderPageMayBeNamedInTheLinkHeader(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	f.add(origin.Serve("/feed", atom("", posts(site, 0, 2)...)))
	origin.Serve("/older", atom("", posts(site, 1, 4)...))
	origin.Handle("/feed", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Link", `</older>; rel="next"`)
		enginetest.ServeDocument(w, r, atom("", posts(site, 4, 6)...))
	})
	equal(t, "new", f.sync().New, 4)
}

func TestOlderPagesCloseAGap(t *testing.T) {
	undated := func(items []item) []item {
		for i := range items {
			items[i].Date = time.Time{}
		}
		return items
	}
	oldestFirst := func(items []item) []item { slices.Reverse(items); return items }
	pinned := func(items []item) []item { return append(posts(site, 3, 4), items...) }
	for name, test := range map[string]struct {
		rel   string
		shape func([]item) []item
		new   int // without dates, an entry from before the subscription is taken too
	}{
		"pages": {"next", slices.Clone[[]item], 7}, "archives": {"prev-archive", oldestFirst, 7}, "no dates": {"next", undated, 8}, "a pinned entry": {"next", pinned, 7},
	} {
		t.Run(name, func(t *testing.T) {
			f, origin := newFixture(t), enginetest.NewOrigin(t)
			page := func(first, end int) []item { return test.shape(posts(site, first, end)) }
			address := servePages(origin, test.rel, page(4, 6), page(0, 3))
			f.add(address)
			servePages(origin, test.rel, page(10, 13), page(7, 11), append(page(4, 7), page(2, 3)...), page(0, 2))
			equal(t, "new", f.sync().New, test.new)
			equal(t, "requests for the page beyond the gap", len(origin.Requests("/3")), 0)
			equal(t, "warning", f.feed(address).Warning, "")

			servePages(origin, test.rel, page(11, 14), page(8, 11))
			equal(t, "new without a gap", f.sync().New, 1)
			equal(t, "requests for the second page", len(origin.Requests("/1")), 1)
		})
	}
}

func TestAPageThatFailsIsTriedAgain(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	address := servePages(origin, "next", posts(site, 0, 2))
	f.add(address)
	servePages(origin, "next", posts(site, 6, 8), posts(site, 4, 6), nil)
	origin.Handle("/2", http.NotFound)
	equal(t, "new", f.sync().New, 4)
	equal(t, "warned", strings.Contains(f.feed(address).Warning, "tried again"), true)

	servePages(origin, "next", posts(site, 7, 9), posts(site, 5, 7), posts(site, 3, 5), posts(site, 1, 3))
	equal(t, "new once the page works", f.sync().New, 3)
	equal(t, "warning", f.feed(address).Warning, "")
}

func TestAReplacedWindowWarnsAndIsPolledSooner(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	const head = "<title>Slow</title>"
	address, single := origin.Serve("/feed", atom(head, posts(site, 0, 2)...)), origin.Serve("/single", atom("", post("one.example", 0)))
	f.add(address)
	f.add(single)
	f.wait(30 * 24 * time.Hour)
	f.sync()
	usual := f.feed(address).NextPoll.Sub(f.now())
	f.wait(usual)
	origin.Serve("/feed", atom(head, posts(site, 5, 7)...))
	origin.Serve("/single", atom("", post("one.example", 1)))
	f.sync()
	equal(t, "warned", strings.HasPrefix(f.feed(address).Warning, "entries may be missing"), true)
	equal(t, "polled sooner", f.feed(address).NextPoll.Sub(f.now()) < usual*2/3, true)
	equal(t, "the warning of a feed of one entry", f.feed(single).Warning, "")
	f.wait(8 * 24 * time.Hour)
	f.sync()
	equal(t, "the warning a week later", f.feed(address).Warning, "")
}

func TestAFeedThatIsAlwaysCutShortWarns(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	whole := atom("", posts(site, 0, 3)...)
	address := origin.Serve("/feed", whole[:len(whole)-100])
	equal(t, "in trouble after one poll", f.add(address).Subscription.InTrouble(), false)
	f.syncTimes(3)
	equal(t, "in trouble", f.feed(address).InTrouble(), true)
	origin.Serve("/feed", whole)
	f.sync()
	equal(t, "in trouble once it is whole", f.feed(address).InTrouble(), false)
}

func TestAPollDatedByAWrongClockIsMadeDue(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	address := origin.Serve("/feed", atom("", post(site, 0)))
	const wrong = 3 * 24 * time.Hour
	f.wait(wrong)
	f.add(address)
	f.wait(-wrong)
	equal(t, "due for sync", f.syncDue(), 1)
	equal(t, "due again", f.syncDue(), 0)

	f.wait(-100 * wrong)
	_, err := f.Poller.ResetWrongTimes(f.ctx)
	f.ok(err)
	equal(t, "the next poll for the server", f.feed(address).NextPoll, f.now())
}

func TestAFailureNeverMakesAPollSooner(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	address := origin.Handle("/feed", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=14400")
		_, _ = w.Write(atom(""))
	})
	interval := f.add(address).Subscription.NextPoll.Sub(f.now())
	origin.Handle("/feed", http.NotFound)
	f.wait(interval)
	equal(t, "failed", f.sync().Failed, 1)
	equal(t, "interval", f.feed(address).NextPoll.Sub(f.now()), interval)
}

func TestOlderEntriesArriveAsBacklogForThoseWhoAsk(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	address := servePages(origin, "prev-archive", append(posts(site, 5, 6), edited(post(site, 4), "Corrected.")))
	f.add(address)
	other := f.as("other")
	other.add(address)
	servePages(origin, "prev-archive", posts(site, 5, 7), posts(site, 2, 5), nil)
	origin.Handle("/2", http.NotFound)

	older, err := f.FetchOlder(f.ctx, f.feed(address).ID)
	f.ok(err)
	var backlog []bool
	for _, change := range older.Changes {
		backlog = append(backlog, change.Backlog)
	}
	equal(t, "changes", kindsOf(older.Changes), kinds{model.New, model.New, model.New})
	equal(t, "backlog", backlog, []bool{false, true, true})
	equal(t, "stopped by an error", older.More && older.Err != nil, true)

	origin.Serve("/2", atom("", posts(site, 0, 2)...))
	older, err = f.FetchOlder(f.ctx, older.FeedID)
	f.ok(err)
	equal(t, "pages and entries of the second call", [2]int{older.Pages, len(older.Changes)}, [2]int{1, 2})
	equal(t, "more", older.More, false)
	equal(t, "new at the next poll", f.sync().New, 0)
	equal(t, "unread", len(f.unread()), 7)
	other.sync()
	equal(t, "the other account's unread", len(other.unread()), 3)
	equal(t, "the feed of both", f.feed(address).ID, other.feed(address).ID)

	_, err = f.FetchOlder(f.ctx, older.FeedID)
	f.ok(err)
	late := f.as("late")
	late.add(address)
	equal(t, "a later subscriber's unread", len(late.unread()), 2)
	_, err = late.FetchOlder(f.ctx, older.FeedID)
	f.ok(err)
	equal(t, "its unread after asking too", len(late.unread()), 7)
}

func TestAPageIsFollowedByASelectorUntilItStopsMatching(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	page := func(items []item) (markup []byte) {
		for _, i := range items {
			markup = fmt.Appendf(markup, `<article><h2><a href="%s">%s</a></h2>%s</article>`, i.Link, i.Title, i.Text)
		}
		return markup
	}
	address, settings := origin.Serve("/news", page(posts(site, 0, 2))), model.Settings{Items: new("article")}
	_, preview, err := f.AddOrPreview(f.ctx, address, settings)
	f.ok(err)
	equal(t, "the preview's first title", preview.Entries[0].Title, post(site, 1).Title)
	equal(t, "entries after a preview", f.listed(), nil)

	_, err = f.Add(f.ctx, address, settings)
	f.ok(err)
	origin.Serve("/news", page(posts(site, 1, 3)))
	equal(t, "new", f.sync().New, 1)
	origin.Serve("/news", bytes.ReplaceAll(page(posts(site, 1, 4)), []byte("article"), []byte("div")))
	equal(t, "failures", f.sync().Failed+f.sync().Failed, 2)
	_, err = f.Edit(f.ctx, 1, model.Settings{Items: new("div")})
	f.ok(err)
	equal(t, "due after a new selector", f.syncDue(), 1)
	equal(t, "unread", f.unread(), keys{1, 2, 3, 4})
}
