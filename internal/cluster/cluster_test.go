package cluster_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/pgtest"
	"github.com/idemfeed/idem/internal/poller"
	"github.com/idemfeed/idem/internal/webhook"
)

// run does a node's background work until the test ends or stop is called.
func run(t *testing.T, database string, options engine.Options) (e *enginetest.Engine, stop func()) {
	e = enginetest.Open(t, database, options)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		e.Run(ctx, poller.Observer{Logger: slog.New(slog.NewTextHandler(t.Output(), nil)), Polled: func(model.Poll, time.Duration) {}})
	})
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return e, stop
}

func subscribe(t *testing.T, e *enginetest.Engine, addresses ...string) {
	t.Helper()
	_, err := e.Import(t.Context(), enginetest.OPML(addresses...))
	ok(t, err)
}

func TestTwoNodesDeliverEachChangeOnce(t *testing.T) {
	t.Parallel()
	database, origin := pgtest.Database(t), enginetest.NewOrigin(t)
	e, _ := run(t, database, engine.Options{})
	run(t, database, engine.Options{})
	_, err := e.Webhooks.Add(t.Context(), e.Library, webhook.Spec{Address: origin.Handle("/hook", func(http.ResponseWriter, *http.Request) {})})
	ok(t, err)
	const news = 10
	for n := range news + 1 { // the entries of the first poll are backlog
		_, err := e.Ingest(t.Context(), "blog", enginetest.Atom("", enginetest.Post("blog.example", n)), time.Time{})
		ok(t, err)
	}
	eventually(t, "the hook has caught up", func() bool {
		hooks, err := e.Webhooks.List(t.Context(), e.Library)
		return err == nil && hooks[0].Seq == news+1
	})
	if delivered := len(origin.Requests("/hook")); delivered != news {
		t.Errorf("%d deliveries, want %d", delivered, news)
	}
}

func TestAStoppedNodeRequeuesItsPolls(t *testing.T) {
	t.Parallel()
	database, origin := pgtest.Database(t), enginetest.NewOrigin(t)
	// With this limit, no job is rescued while the test waits.
	options := engine.Options{Fetch: fetch.Options{Timeout: time.Hour}}
	e, stop := run(t, database, options)
	subscribe(t, e, origin.Handle("/feed", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	eventually(t, "the feed is asked for", func() bool { return len(origin.Requests("/feed")) > 0 })
	stop()
	conn, err := pgx.Connect(t.Context(), database)
	ok(t, err)
	defer func() { ok(t, conn.Close(t.Context())) }()
	var requeued bool
	ok(t, conn.QueryRow(t.Context(), `SELECT state = 'available' AND attempt = 0 FROM idem.river_job WHERE kind = 'poll'`).Scan(&requeued))
	if !requeued {
		t.Error("the interrupted job counts as a failed attempt")
	}

	origin.Serve("/feed", enginetest.Atom("", enginetest.Post("blog.example", 1)))
	run(t, database, options)
	eventually(t, "the other node has polled", func() bool {
		last, err := e.LastKey(t.Context())
		return err == nil && last == 1
	})
}

func TestAStalledPollCannotOverwriteANewerOne(t *testing.T) {
	t.Parallel()
	database, origin := pgtest.Database(t), enginetest.NewOrigin(t)
	stalled, _ := run(t, database, engine.Options{})
	old := enginetest.Post("blog.example", 1)
	wake := make(chan struct{})
	subscribe(t, stalled, origin.Handle("/feed", func(w http.ResponseWriter, r *http.Request) {
		<-wake
		enginetest.ServeDocument(w, r, enginetest.Atom("", old))
	}))
	eventually(t, "the feed is asked for", func() bool { return len(origin.Requests("/feed")) > 0 })

	edited := old
	edited.Title += " and more"
	origin.Serve("/feed", enginetest.Atom("", edited))
	_, err := enginetest.Open(t, database, engine.Options{}).Refresh(t.Context(), 1)
	close(wake)
	ok(t, err)
	eventually(t, "the stalled poll has ended", func() bool {
		return pgtest.Number(t, database, `SELECT count(*) FROM idem.river_job WHERE kind = 'poll' AND state = 'completed'`) > 0
	})
	if entry, err := stalled.Entry(t.Context(), 1); err != nil || entry.Title != edited.Title {
		t.Errorf("the title is %q, want %q; error %v", entry.Title, edited.Title, err)
	}
}

func TestPollsThatWaitTooLongForTheirHostArePostponed(t *testing.T) {
	t.Parallel()
	database, origin := pgtest.Database(t), enginetest.NewOrigin(t)
	e, _ := run(t, database, engine.Options{Fetch: fetch.Options{Timeout: time.Second}})
	addresses := make([]string, 250) // a private host takes 64 at a time
	for i := range addresses {
		addresses[i] = origin.Handle(fmt.Sprint("/", i), func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	}
	subscribe(t, e, addresses...)
	var postponed []time.Time
	eventually(t, "polls are put off", func() bool {
		feeds, err := e.Feeds(t.Context())
		ok(t, err)
		postponed = nil
		for _, f := range feeds {
			if f.LastPoll.IsZero() && f.Failures == 0 && !f.NextPoll.IsZero() {
				postponed = append(postponed, f.NextPoll)
			}
		}
		return len(postponed) >= 20
	})
	slices.SortFunc(postponed, time.Time.Compare)
	for i := 1; i < len(postponed); i++ {
		if gap := postponed[i].Sub(postponed[i-1]); gap < fetch.Spacing {
			t.Fatalf("two polls are to come back %v apart", gap)
		}
	}
}

func TestWhatTheOwnerAsksForIsPolledAsOnSQLite(t *testing.T) {
	t.Parallel()
	database, origin := pgtest.Database(t), enginetest.NewOrigin(t)
	busy := origin.Handle("/busy", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) })
	document := enginetest.Atom("", enginetest.Post("blog.example", 1))
	failures := func(options library.SyncOptions, address string) int {
		e := enginetest.Open(t, database, engine.Options{})
		subscribe(t, e, address)
		summary, err := e.Sync(t.Context(), options)
		ok(t, err)
		return summary.Failed
	}
	failures(library.SyncOptions{}, busy)
	origin.Serve("/busy", document)
	if failures(library.SyncOptions{}, origin.Serve("/due", document)) != 1 || len(origin.Requests("/due")) > 0 {
		t.Error("a feed that was merely due was polled during its host's pause")
	}
	if failed := failures(library.SyncOptions{All: true}, busy); failed > 0 {
		t.Errorf("%d feeds failed when all were asked for", failed)
	}
	_, err := enginetest.Open(t, database, engine.Options{}).Add(t.Context(), origin.Serve("/added", document), model.Settings{})
	ok(t, err)
}
