// Package webhook sends the changes of an account's log to the addresses that it
// has named, in order and at least once.
package webhook

import (
	"context"
	"time"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Service keeps hooks and delivers to them. It is safe for concurrent use, also by several processes.
type Service struct {
	store     *store.Store
	libraries *library.Service
	client    *fetch.Client
	now       func() time.Time
}

// New returns the service of a store.
func New(s *store.Store, libraries *library.Service, client *fetch.Client, now func() time.Time) *Service {
	return &Service{store: s, libraries: libraries, client: client, now: now}
}

// Add has the changes of a scope sent to an address, from now on. It returns
// the hook with its secret, which is not shown again. A user name and password
// in the address are sent by HTTP Basic authentication.
func (s *Service) Add(ctx context.Context, lib *library.Library, address string, scope model.Scope) (model.Hook, error) {
	target, err := fetch.ParseAddress(address)
	if err != nil {
		return model.Hook{}, model.Invalidf("%w", err)
	}
	hook := store.Hook{
		Hook:        model.Hook{Address: target.URL, Secret: NewSecret(), Created: s.now()},
		Credentials: model.Credentials{Username: target.Username, Password: target.Password},
	}
	err = lib.Data().Write(ctx, func(tx *store.AccountTx) (err error) {
		if hook.Scope, err = lib.Data().CheckScope(tx.AccountReader, scope); err != nil {
			return err
		}
		if hook.Seq, err = tx.LastSeq(); err != nil {
			return err
		}
		hook.ID, err = tx.AddHook(hook)
		return err
	})
	return hook.Hook, err
}

// List returns the hooks without their secrets, oldest first.
func (s *Service) List(ctx context.Context, lib *library.Library) ([]model.Hook, error) {
	reader, err := lib.Data().Read(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := reader.Hooks()
	hooks := make([]model.Hook, len(stored))
	for i, hook := range stored {
		hooks[i] = hook.Hook
		hooks[i].Secret = ""
	}
	return hooks, err
}

// Remove ends a hook's deliveries.
func (s *Service) Remove(ctx context.Context, lib *library.Library, id model.HookID) error {
	return lib.Data().Write(ctx, func(tx *store.AccountTx) error { return tx.RemoveHook(id) })
}

// Retry makes a hook that is backing off due at once.
func (s *Service) Retry(ctx context.Context, lib *library.Library, id model.HookID) error {
	return lib.Data().Write(ctx, func(tx *store.AccountTx) error { return tx.MakeHookDue(id) })
}
