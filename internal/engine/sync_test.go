package engine_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

// due polls the feeds that are due, and returns how many those were.
func (f *fixture) due() int {
	f.t.Helper()
	summary, err := f.Sync(f.ctx, library.SyncOptions{})
	f.ok(err)
	return summary.Feeds
}

func TestASecondSyncIsConditionalAndChangesNothing(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	f.subscribe(origin.Serve("/a", atom("", posts("a.example", 0, 3)...)), origin.Serve("/b", atom("", posts("b.example", 0, 2)...)))
	equal(t, "the first sync", f.sync(), model.Summary{Feeds: 2, New: 5})
	equal(t, "feeds due at once", f.due(), 0)
	equal(t, "the second sync", f.sync(), model.Summary{Feeds: 2})
	if origin.Requests("/a")[1].Get("If-None-Match") == "" {
		t.Error("the second request was not conditional")
	}
	origin.Serve("/a", atom("", posts("a.example", 1, 4)...))
	equal(t, "after a new entry", f.sync(), model.Summary{Feeds: 2, New: 1})
}

func TestAFailingFeedIsRetriedWithBackOffForEver(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	address := origin.Handle("/feed", status(http.StatusNotFound))
	f.subscribe(address)
	var pauses []time.Duration
	for range 30 {
		equal(t, "feeds due", f.due(), 1)
		pause := f.feed(address).NextPoll.Sub(f.now())
		pauses = append(pauses, pause)
		f.wait(pause)
	}
	if !slices.IsSorted(pauses) || pauses[4] <= 3*pauses[0] || pauses[29] > 48*time.Hour {
		t.Errorf("the pauses are %v", pauses)
	}
	if problem := f.feed(address).Error; !strings.Contains(problem, "404") {
		t.Errorf("the error is %q", problem)
	}
	origin.Serve("/feed", atom("", article))
	f.due()
	equal(t, "the error once it works", f.feed(address).Error, "")
	equal(t, "unread", f.unread(), keys{1})
}

func TestGoneStopsAFeedAndKeepsItsEntries(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	address := origin.Serve("/feed", atom("", article))
	f.add(address)
	origin.Handle("/feed", status(http.StatusGone))
	equal(t, "failed", f.sync().Failed, 1)
	equal(t, "feeds polled afterwards", f.sync().Feeds, 0)
	equal(t, "unread", f.unread(), keys{1})

	origin.Serve("/feed", atom("", article))
	equal(t, "state after adding it again", f.add(address).Subscription.State, model.FeedActive)
}

func TestAFeedsHintsPostponeItsNextPoll(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	address := origin.Serve("/feed", []byte(`<rss version="2.0"><channel><ttl>600</ttl><item><title>One</title></item></channel></rss>`))
	f.add(address)
	for range 2 { // the second answer is a 304, which has no ttl
		f.wait(9 * time.Hour)
		equal(t, "feeds due within the ttl", f.due(), 0)
		f.wait(48 * time.Hour)
		equal(t, "feeds due after it", f.due(), 1)
	}
}

func TestACutDocumentIsFetchedAgainInFull(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	whole := atom("", posts("blog.example", 0, 3)...)
	serve := func(document []byte) string {
		return origin.Handle("/feed", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("ETag", `"the same"`)
			http.ServeContent(w, r, "feed.xml", time.Time{}, bytes.NewReader(document))
		})
	}
	f.subscribe(serve(whole[:len(whole)-50]))
	equal(t, "whole entries", f.sync().New, 2)
	serve(whole)
	equal(t, "the rest", f.sync().New, 1)
}

func TestBombsEndInANamedErrorAndHarmNoOtherFeed(t *testing.T) {
	f := fixtureWith(t, engine.Options{Fetch: fetch.Options{MaxSize: 4 << 20}})
	origin := enginetest.NewOrigin(t)
	const start = `<rss version="2.0"><channel><title>`
	spaces := bytes.Repeat([]byte(" "), 1<<20)
	entities := `<!DOCTYPE rss [<!ENTITY e0 "boom">`
	for i := range 12 {
		entities += fmt.Sprintf(`<!ENTITY e%d "%s">`, i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), 10))
	}
	bombs := map[string]string{
		origin.Serve("/entities", []byte(entities+"]>"+start+"&e12;</title></channel></rss>")): "entit",
		origin.Serve("/tags", []byte(start+strings.Repeat("<a>", 1_000_000))):                  "1000 levels",
		origin.Handle("/endless", func(w http.ResponseWriter, _ *http.Request) {
			for _, err := w.Write([]byte(start)); err == nil; {
				_, err = w.Write(spaces)
			}
		}): "4 MiB",
		origin.Handle("/compressed", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			for range 16 {
				_, _ = packer.Write(spaces) // the client may have left
			}
			_ = packer.Close()
		}): "4 MiB",
	}
	for address := range bombs {
		f.subscribe(address)
	}
	f.subscribe(origin.Serve("/good", atom("", article)))
	equal(t, "the sync", f.sync(), model.Summary{Feeds: 5, Failed: 4, New: 1})
	for address, limit := range bombs {
		if problem := f.feed(address).Error; !strings.Contains(problem, limit) {
			t.Errorf("%s: the error %q does not name %q", address, problem, limit)
		}
	}
}

func TestSlowServersDelayNoOtherFeed(t *testing.T) {
	f := newFixture(t)
	// There are more slow feeds than concurrent polls, and none answers until the quick feed is stored.
	const slow = 80
	stored := make(chan struct{})
	for i := range slow {
		f.subscribe(enginetest.NewOrigin(t).Handle("/feed", func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-stored:
				enginetest.ServeDocument(w, r, atom("", post("slow.example", i)))
			case <-r.Context().Done():
			}
		}))
	}
	quick := enginetest.NewOrigin(t).Serve("/feed", atom("", article))
	f.subscribe(quick)
	summary, err := f.Sync(f.ctx, library.SyncOptions{Polled: func(poll model.Poll) {
		if poll.Feed == quick {
			close(stored)
		}
	}})
	f.ok(err)
	equal(t, "the sync", summary, model.Summary{Feeds: slow + 1, New: slow + 1})
}

func TestASlowBodyHitsTheTimeLimit(t *testing.T) {
	f := fixtureWith(t, engine.Options{Fetch: fetch.Options{Timeout: 300 * time.Millisecond}})
	address := enginetest.NewOrigin(t).Handle("/feed", func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			_, _ = w.Write([]byte(" ")) // the loop ends when the client leaves
			w.(http.Flusher).Flush()
			time.Sleep(10 * time.Millisecond)
		}
	})
	f.subscribe(address)
	equal(t, "failed", f.sync().Failed, 1)
	if problem := f.feed(address).Error; !strings.Contains(problem, "300ms") {
		t.Errorf("the error %q does not name the limit", problem)
	}
}

func TestEnginesThatShareADatabaseStoreEachEntryOnce(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	const feeds, entries = 20, 5
	for i := range feeds {
		f.subscribe(origin.Serve(fmt.Sprint("/", i), atom("", posts(fmt.Sprintf("site%d.example", i), 0, entries)...)))
	}
	var engines sync.WaitGroup
	for range 3 {
		other := enginetest.Open(t, f.database, engine.Options{})
		engines.Go(func() {
			for n := range 5 {
				if _, err := other.Ingest(f.ctx, "shared", atom("", posts("shared.example", 0, n+1)...), time.Time{}); err != nil {
					t.Error(err)
				}
			}
			if _, err := other.Sync(f.ctx, library.SyncOptions{All: true}); err != nil {
				t.Error(err)
			}
		})
	}
	engines.Wait()
	equal(t, "unread", len(f.unread()), feeds*entries+5)
	last, err := f.LastSeq(f.ctx)
	f.ok(err)
	equal(t, "changes", last, feeds*entries+5)
}

func TestLargeDocumentsAreQueuedAndAllStored(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	const feeds = 6
	padding := strings.Repeat(" ", 5<<20)
	for i := range feeds {
		f.subscribe(origin.Serve(fmt.Sprint("/", i), atom(padding, post("blog.example", i))))
	}
	equal(t, "the sync", f.sync(), model.Summary{Feeds: feeds, New: feeds})
}
