package cluster

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/poller"
	"github.com/idemfeed/idem/internal/store/pgstore"
)

const (
	// pollWorkers is how many polls a node has under way at most.
	pollWorkers = 256
	hookWorkers = 64
	// backlog is how many poll jobs are kept waiting for a worker. It
	// must keep all nodes busy until the next dispatch.
	backlog = 4096
	// maxAttempts is low since work that is still due gets a new job. The waits between attempts (1,
	// 16 and 81 seconds) limit the requests to a feed whose poll cannot be stored.
	maxAttempts = 4
	// retention is how long finished jobs are kept. Nothing reads them.
	retention = time.Minute
)

// node is one process of the cluster.
type node struct {
	engine   *engine.Engine
	database *pgstore.Database
	pacer    *hostLimiter
	now      func() time.Time
	// timeout is the limit on one request.
	timeout time.Duration
}

// run works jobs, and makes them for what is due, until the context ends.
//
// Every node dispatches. A periodic job of River's would do so only on the
// leader, whose death would stop all polling until the next election.
func (n *node) run(ctx context.Context, observer poller.Observer) {
	pool, err := n.database.JobPool(ctx)
	if err != nil {
		observer.Logger.Error("starting the jobs failed", "error", err)
		return
	}
	defer pool.Close()
	var client *river.Client[pgx.Tx]
	background.Repeat(ctx, observer.Logger, "dispatching", func() (err error) {
		if client == nil {
			if client, err = n.start(ctx, pool, observer); err != nil {
				return err
			}
		}
		return n.dispatch(ctx, pool, client)
	})
	if client != nil {
		_ = client.StopAndCancel(context.WithoutCancel(ctx)) // It fails only when its context ends.
	}
}

func (n *node) start(ctx context.Context, pool *pgxpool.Pool, observer poller.Observer) (*river.Client[pgx.Tx], error) {
	logger := slog.New(warningsOnly{observer.Logger.Handler()})
	if err := migrate(ctx, pool, logger); err != nil {
		return nil, err
	}
	// If other nodes are running, overdue feeds are a backlog, and do not mean that polling was stopped.
	led, err := pgstore.HasLeader(ctx, pool)
	if err == nil && !led {
		err = n.engine.Poller.SpreadOverdue(ctx)
	}
	if err != nil {
		return nil, err
	}
	// A poll may wait for its host, then for the answer, and then be stored.
	longestPoll := 2*n.timeout + 10*time.Second
	client, err := river.NewClient(riverpgxv5.New(pool), &river.Config{
		Schema:  pgstore.Schema,
		Logger:  logger,
		Workers: n.workers(observer),
		Queues: map[string]river.QueueConfig{
			pollQueue:   {MaxWorkers: pollWorkers},
			hookQueue:   {MaxWorkers: hookWorkers},
			upkeepQueue: {MaxWorkers: len(n.engine.Tasks())},
		},
		PeriodicJobs: []*river.PeriodicJob{river.NewPeriodicJob(river.PeriodicInterval(time.Hour),
			func() (river.JobArgs, *river.InsertOpts) { return sweepJob{}, nil }, nil)},
		MaxAttempts:                 maxAttempts,
		JobTimeout:                  longestPoll,
		RescueStuckJobsAfter:        longestPoll + time.Second,
		CompletedJobRetentionPeriod: retention,
	})
	if err != nil {
		return nil, err
	}
	// River requeues the jobs that StopAndCancel interrupts. Those cut short by the end
	// of this context would count as failed, and wait for a retry.
	running, cancelJobs := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cancelJobs)()
	if err := client.Start(running); err != nil {
		return nil, err
	}
	return client, nil
}

// migrate brings River's tables up to date. Its migrator takes no lock of its own.
func migrate(ctx context.Context, pool *pgxpool.Pool, logger *slog.Logger) error {
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Schema: pgstore.Schema, Logger: logger})
	if err != nil {
		return err
	}
	return pgstore.WhileMigrating(ctx, pool, func() error {
		_, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
		return err
	})
}

// dispatch makes a job for each piece of work that is due.
func (n *node) dispatch(ctx context.Context, pool *pgxpool.Pool, client *river.Client[pgx.Tx]) error {
	hooks, err := n.engine.Webhooks.Due(ctx)
	if err != nil {
		return err
	}
	var jobs []river.InsertManyParams
	for _, id := range hooks {
		jobs = append(jobs, river.InsertManyParams{Args: hookJob{Hook: id}})
	}
	for _, task := range n.engine.Tasks() {
		if due, err := task.Due(ctx); err != nil {
			return err
		} else if due {
			jobs = append(jobs, river.InsertManyParams{Args: taskJob{Name: task.Name}})
		}
	}
	return pgstore.WhileDispatching(ctx, pool, func(tx pgx.Tx) error {
		feeds, err := pgstore.DueWithoutJob(ctx, tx, pollJob{}.Kind(), n.now(), backlog)
		for _, id := range feeds {
			jobs = append(jobs, river.InsertManyParams{Args: pollJob{Feed: id}})
		}
		if err == nil && len(jobs) > 0 {
			_, err = client.InsertManyTx(ctx, tx, jobs)
		}
		return err
	})
}

// warningsOnly drops River's routine log messages, which come every few seconds.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
