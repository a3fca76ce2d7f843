package webhook

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/model"
)

// Due returns the hooks of all accounts that DeliverDue may have work for.
func (s *Service) Due(ctx context.Context) ([]model.HookID, error) {
	return s.store.Read(ctx).DueHooks(s.now())
}

// Run delivers to each hook that is due until the context ends. A slow receiver delays no other.
func (s *Service) Run(ctx context.Context, logger *slog.Logger) {
	var workers sync.WaitGroup
	defer workers.Wait()
	background.Repeat(ctx, logger, "looking for due hooks", func() error {
		due, err := s.Due(ctx)
		for _, id := range due {
			workers.Go(func() { s.DeliverDue(ctx, id, logger) })
		}
		return err
	})
}

// DeliverDue is Deliver for background work: it finds the hook's account, and logs what goes wrong.
func (s *Service) DeliverDue(ctx context.Context, id model.HookID, logger *slog.Logger) {
	var hook model.Hook
	account, err := s.store.Read(ctx).HookAccount(id)
	if err == nil {
		hook, err = s.Deliver(ctx, s.libraries.For(account), id)
	}
	switch {
	case ctx.Err() != nil, errors.Is(err, model.ErrNotFound):
	case err != nil:
		logger.Error("delivering failed", "hook", int64(id), "error", err)
	case hook.Failures > 0:
		logger.Warn("hook failed", "hook", int64(id), "failures", hook.Failures, "error", hook.Error)
	}
}
