package engine_test

import (
	"errors"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/pgtest"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/internal/store/pgstore"
)

func TestPollsCommitConcurrentlyAndStillFindTheirCopies(t *testing.T) {
	t.Parallel()
	database := pgtest.Database(t)
	f := &fixture{t: t, ctx: t.Context(), Engine: enginetest.Open(t, database, engine.Options{})}
	f.subscribe(blog, planet)

	node := func() *store.Store {
		opened, err := pgstore.Open(f.ctx, database)
		f.ok(err)
		t.Cleanup(func() { _ = opened.Store.Close() })
		return opened.Store
	}
	var polls errgroup.Group
	start := func(s *store.Store, id model.FeedID, entry item) {
		polls.Go(func() error {
			source, err := s.Read(f.ctx).Feed(id)
			parsed, parseErr := feed.Parse(atom("", entry))
			if err != nil || parseErr != nil {
				return errors.Join(err, parseErr)
			}
			document := ingest.Document{Feed: parsed, Source: source, At: enginetest.Epoch}
			_, err = ingest.New(s, 1<<20, time.Now).Store(f.ctx, document, func(tx *store.Tx) error { return tx.LockFeed(id) }, nil)
			return err
		})
	}
	// A Serial write holds both polls back at their last statement, so neither sees the other's entry.
	first, second := node(), node()
	f.ok(node().Write(f.ctx, func(tx *store.Tx) error {
		err := tx.Exec(`LOCK TABLE unnumbered_changes`)
		start(first, 1, article)
		start(second, 2, syndicated(article))
		const waiting = `SELECT count(*) FROM pg_locks WHERE relation = 'idem.unnumbered_changes'::regclass AND NOT granted`
		for end := time.Now().Add(8 * time.Second); err == nil && pgtest.Number(t, database, waiting) < 2; time.Sleep(20 * time.Millisecond) {
			if time.Now().After(end) {
				return errors.New("the polls wait for each other, or for this write")
			}
		}
		return err
	}))
	f.ok(polls.Wait())

	equal(t, "unread", len(f.unread()), 1)
	changes := f.changes()
	equal(t, "the log", kindsOf(changes), kinds{model.New, model.New})
	equal(t, "its numbers", [2]model.Seq{changes[0].Seq, changes[1].Seq}, [2]model.Seq{1, 2})
	equal(t, "copies among them", (changes[0].CopyOf != 0) != (changes[1].CopyOf != 0), true)
}
