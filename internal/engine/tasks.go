package engine

import (
	"context"
	"sync"

	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/poller"
)

// Task is background work other than polls and deliveries. The database records what is left
// to do, so a task is safe to interrupt, and to run on two nodes at once.
type Task struct {
	// Name identifies the task in logs and jobs.
	Name string
	// Due cheaply reports whether there is work.
	Due func(context.Context) (bool, error)
	// Step works for a few seconds at most, and reports whether there is more to do.
	Step func(context.Context) (more bool, err error)
}

// Tasks lists the tasks.
func (e *Engine) Tasks() []Task {
	return []Task{
		{Name: "rescheduling", Due: e.Poller.HasWrongTimes, Step: e.Poller.ResetWrongTimes},
		{Name: "subscribing to hubs", Due: e.Poller.HubsDue, Step: e.Poller.SubscribeToHubs},
		{Name: "indexing", Due: e.Indexer.Behind, Step: e.Indexer.Step},
		{Name: "fetching icons", Due: e.Icons.Due, Step: e.Icons.Step},
		{Name: "updating accounts", Due: e.Libraries.Behind, Step: func(ctx context.Context) (bool, error) { return false, e.Libraries.CatchUp(ctx) }},
		{Name: "fetching articles", Due: e.Articles.Due, Step: e.Articles.Step},
		{Name: "pruning", Due: e.Maintenance.PruningIsDue, Step: func(ctx context.Context) (bool, error) {
			_, err := e.Maintenance.PruneIfDue(ctx)
			return false, err
		}},
	}
}

// runInProcess does all the background work in this process.
func (e *Engine) runInProcess(ctx context.Context, observer poller.Observer) {
	var workers sync.WaitGroup
	for _, task := range e.Tasks() {
		workers.Go(func() {
			background.Repeat(ctx, observer.Logger, task.Name, func() error {
				more, err := task.Due(ctx)
				for more && err == nil {
					more, err = task.Step(ctx)
				}
				return err
			})
		})
	}
	workers.Go(func() { e.Webhooks.Run(ctx, observer.Logger) })
	e.Poller.Run(ctx, observer)
	workers.Wait()
}
