package cluster

import (
	"context"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/poller"
)

const (
	pollQueue   = "polls"
	hookQueue   = "hooks"
	upkeepQueue = "upkeep"
)

// uniquePeriod is how long a job for a task or a hook prevents a duplicate job. Both are safe to run
// twice, so they need not wait for River to rescue the job of a dead node.
const uniquePeriod = 5 * time.Second

// unfinished are the states in which a job prevents a duplicate.
var unfinished = []rivertype.JobState{
	rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRetryable,
	rivertype.JobStateRunning, rivertype.JobStateScheduled,
}

type pollJob struct {
	Feed model.FeedID `json:"feed"`
}

func (pollJob) Kind() string { return "poll" }

func (pollJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: pollQueue, UniqueOpts: river.UniqueOpts{ByArgs: true, ByState: unfinished}}
}

type hookJob struct {
	Hook model.HookID `json:"hook"`
}

func (hookJob) Kind() string { return "deliver" }

func (hookJob) InsertOpts() river.InsertOpts { return oncePerPeriod(hookQueue) }

// taskJob runs the engine.Task with that name.
type taskJob struct {
	Name string `json:"name"`
}

func (taskJob) Kind() string { return "task" }

func (taskJob) InsertOpts() river.InsertOpts { return oncePerPeriod(upkeepQueue) }

func oncePerPeriod(queue string) river.InsertOpts {
	return river.InsertOpts{Queue: queue, MaxAttempts: 1, UniqueOpts: river.UniqueOpts{ByArgs: true, ByPeriod: uniquePeriod, ByState: unfinished}}
}

type sweepJob struct{}

func (sweepJob) Kind() string { return "sweep" }

func (sweepJob) InsertOpts() river.InsertOpts { return oncePerPeriod(upkeepQueue) }

func (n *node) workers(observer poller.Observer) *river.Workers {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[pollJob]) error {
		return n.engine.Poller.PollIfDue(context.WithValue(ctx, postponable{}, true), job.Args.Feed, observer)
	}))
	river.AddWorker(workers, &hookWorker{node: n, logger: observer.Logger})
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[taskJob]) error {
		return n.runTask(ctx, job.Args.Name, observer.Logger)
	}))
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[sweepJob]) error { return n.pacer.Sweep(ctx) }))
	return workers
}

// runTask works for about uniquePeriod, and leaves the rest to the next job.
func (n *node) runTask(ctx context.Context, name string, logger *slog.Logger) (err error) {
	for _, task := range n.engine.Tasks() {
		for more, end := task.Name == name, time.Now().Add(uniquePeriod); more && err == nil && time.Now().Before(end); {
			more, err = task.Step(ctx)
		}
	}
	if err != nil && ctx.Err() == nil {
		logger.Error(name+" failed", "error", err)
	}
	return err
}

type hookWorker struct {
	river.WorkerDefaults[hookJob]
	node   *node
	logger *slog.Logger
}

// Timeout leaves time for a request that starts at the end of the job's time limit.
func (w *hookWorker) Timeout(*river.Job[hookJob]) time.Duration { return time.Minute + w.node.timeout }

func (w *hookWorker) Work(ctx context.Context, job *river.Job[hookJob]) error {
	w.node.engine.Webhooks.DeliverDue(ctx, job.Args.Hook, w.logger)
	return nil
}
