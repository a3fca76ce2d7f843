package engine_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

type (
	item  = enginetest.Item
	keys  = []model.Key
	kinds = []model.Kind
)

var (
	atom  = enginetest.Atom
	post  = enginetest.Post
	posts = enginetest.Posts
)

// The addresses of feeds that are only ingested.
const (
	blog     = "https://blog.example/feed"
	category = "https://blog.example/tags/go/feed"
	planet   = "https://planet.example/feed"
	hostile  = "https://hostile.example/feed"
)

// fixture is an engine on a fresh database, with a clock that the test moves.
// Its own methods end the test on an error.
type fixture struct {
	*enginetest.Engine
	t        *testing.T
	ctx      context.Context
	database string
	elapsed  *atomic.Int64
}

func newFixture(t *testing.T) *fixture { return fixtureWith(t, engine.Options{}) }

func fixtureWith(t *testing.T, options engine.Options) *fixture {
	t.Helper()
	t.Parallel()
	f := &fixture{t: t, ctx: t.Context(), database: enginetest.Database(t), elapsed: new(atomic.Int64)}
	options.Now = f.now
	f.Engine = enginetest.Open(t, f.database, options)
	return f
}

func (f *fixture) now() time.Time {
	return enginetest.Epoch.Add(24*time.Hour + time.Duration(f.elapsed.Load()))
}

func (f *fixture) wait(d time.Duration) { f.elapsed.Add(int64(d)) }

func (f *fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// ingest takes a document as the feed's poll an hour after the last.
func (f *fixture) ingest(feed string, document []byte) model.Poll {
	f.t.Helper()
	f.wait(time.Hour)
	poll, err := f.Ingest(f.ctx, feed, document, f.now())
	f.ok(err)
	return poll
}

// poll ingests the items, and returns the key of each.
func (f *fixture) poll(feed string, items ...item) keys {
	f.t.Helper()
	var found keys
	for _, row := range f.ingest(feed, atom("", items...)).Rows {
		found = append(found, row.Key)
	}
	return found
}

func (f *fixture) list(filter model.Filter) keys {
	f.t.Helper()
	filter.Order = model.FirstArrivedFirst
	entries, err := f.List(f.ctx, filter)
	f.ok(err)
	return keysOf(entries)
}

func (f *fixture) listed() keys { f.t.Helper(); return f.list(model.Filter{}) }

// unread also checks the counts against the list, since they are stored separately.
func (f *fixture) unread() keys {
	f.t.Helper()
	unread := f.list(model.Filter{Unread: true})
	counts, err := f.Counts(f.ctx)
	f.ok(err)
	equal(f.t, "the count of unread entries", counts.Unread, len(unread))
	return unread
}

func (f *fixture) entry(key model.Key) model.Entry {
	f.t.Helper()
	entry, err := f.Entry(f.ctx, key)
	f.ok(err)
	return entry
}

func (f *fixture) history(key model.Key) []model.Revision {
	f.t.Helper()
	revisions, err := f.History(f.ctx, key)
	f.ok(err)
	return revisions
}

func (f *fixture) mark(mark library.Mark, marked ...model.Key) {
	f.t.Helper()
	f.ok(f.Mark(f.ctx, mark, marked...))
}

func (f *fixture) feed(name string) model.Subscription {
	f.t.Helper()
	subscription, err := f.FindFeed(f.ctx, name)
	f.ok(err)
	return subscription
}

func (f *fixture) add(address string) library.Added {
	f.t.Helper()
	added, err := f.Add(f.ctx, address, model.Settings{})
	f.ok(err)
	return added
}

// subscribe imports addresses, so nothing is fetched.
func (f *fixture) subscribe(addresses ...string) {
	f.t.Helper()
	_, err := f.Import(f.ctx, enginetest.OPML(addresses...))
	f.ok(err)
}

// sync polls every feed, a minute after the last time.
func (f *fixture) sync() model.Summary {
	f.t.Helper()
	f.wait(time.Minute)
	summary, err := f.Sync(f.ctx, library.SyncOptions{All: true})
	f.ok(err)
	return summary
}

func keysOf(entries []model.Entry) keys {
	var found keys
	for _, entry := range entries {
		found = append(found, entry.Key)
	}
	return found
}

func kindsOf(changes []model.Change) kinds {
	var found kinds
	for _, change := range changes {
		found = append(found, change.Kind)
	}
	return found
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// edited returns an item with a sentence added, as its author would.
func edited(original item, sentence string) item {
	original.Text += "<p>" + sentence + "</p>"
	return original
}
