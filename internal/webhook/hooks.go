// Package webhook sends the changes of an account's log to the addresses that it
// has named, in order and at least once.
package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Service stores hooks and delivers to them. It is safe for concurrent use, also by several processes.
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

// Spec describes a hook to add.
type Spec struct {
	// Address may hold a user name and password, which are sent by HTTP Basic authentication.
	Address string
	Scope   model.Scope
	// On defaults to new entries for a hook with a template, and else to every change.
	On model.HookEvents
	// Template is one of TemplateNames, and Body the text of the account's own. At most one is set.
	Template, Body string
	// Headers are lines such as "Authorization: Bearer TOKEN".
	Headers []string
}

// maxHeaders bounds the size, in bytes, of a hook's own headers.
const maxHeaders = 8 << 10

// hook checks the Spec, except for its scope.
func (spec Spec) hook() (store.Hook, error) {
	target, err := fetch.ParseAddress(spec.Address)
	if err != nil {
		return store.Hook{}, err
	}
	hook := store.Hook{
		Hook:        model.Hook{Address: target.URL, On: spec.On, Template: spec.Template},
		Credentials: model.Credentials{Username: target.Username, Password: target.Password},
		Body:        strings.TrimSpace(strings.ReplaceAll(spec.Body, "\r\n", "\n")),
	}
	switch {
	case len(spec.Body) > MaxTemplate:
		return hook, fmt.Errorf("the template is longer than the limit of %d KiB", MaxTemplate>>10)
	case !utf8.ValidString(spec.Body) || strings.ContainsRune(spec.Body, 0):
		return hook, errors.New("the template is not UTF-8; save it in that encoding")
	case hook.Body != "" && spec.Template != "" && spec.Template != model.OwnTemplate:
		return hook, errors.New("give a built-in template or a body of your own, not both")
	case hook.Body != "":
		hook.Template = model.OwnTemplate
	case spec.Body != "" || spec.Template == model.OwnTemplate:
		return hook, errors.New("the template is empty")
	}
	if hook.Template != "" {
		hook.On = cmp.Or(hook.On, model.OnNew)
	}
	if hook.On = cmp.Or(hook.On, model.OnChanges); !slices.Contains([]model.HookEvents{model.OnChanges, model.OnNew, model.OnStarred}, hook.On) {
		return hook, fmt.Errorf("a hook fires on changes, new or starred, and not on %.40q", hook.On)
	}
	for _, line := range spec.Headers {
		if strings.TrimSpace(line) == "" {
			continue
		}
		name, value, err := fetch.ParseHeader(line)
		if err != nil {
			return hook, err
		}
		if hook.HeaderLines += store.HeaderLines(name + ": " + value + "\n"); len(hook.HeaderLines) > maxHeaders {
			return hook, fmt.Errorf("the headers are longer than the limit of %d KiB", maxHeaders>>10)
		}
	}
	_, err = newRequest(hook, sampleDelivery(time.Time{}), time.Time{})
	return hook, err
}

// Add has the changes of a scope sent to an address, from now on. It returns
// the hook with its secret, which is not shown again.
func (s *Service) Add(ctx context.Context, lib *library.Library, spec Spec) (model.Hook, error) {
	hook, err := spec.hook()
	if err != nil {
		return model.Hook{}, model.Invalidf("%w", err)
	}
	hook.Secret, hook.Created, hook.PublicOnly = newSecret(), s.now(), lib.PublicOnly()
	var added store.Hook
	err = lib.Data().Write(ctx, func(tx *store.AccountTx) (err error) {
		if hook.Scope, err = lib.Data().CheckScope(tx.AccountReader, spec.Scope); err != nil {
			return err
		}
		if hook.On != model.OnStarred { // stars have their own queue, numbered from 1
			if hook.Seq, err = tx.LastSeq(); err != nil {
				return err
			}
		}
		if hook.ID, err = tx.AddHook(hook); err != nil {
			return err
		}
		added, err = tx.Hook(hook.ID)
		return err
	})
	return added.Hook, err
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

// Retry makes a hook that is backing off, or has stopped, due at once.
func (s *Service) Retry(ctx context.Context, lib *library.Library, id model.HookID) error {
	return lib.Data().Write(ctx, func(tx *store.AccountTx) error { return tx.MakeHookDue(id, true) })
}

// Skip drops the change that a failing hook is stuck at, and returns its number.
// An attempt that is under way loses its lease.
func (s *Service) Skip(ctx context.Context, lib *library.Library, id model.HookID) (skipped model.Seq, err error) {
	err = lib.Data().Write(ctx, func(tx *store.AccountTx) error {
		hook, err := tx.Hook(id)
		if err != nil {
			return err
		}
		if hook.Failures == 0 {
			return model.Invalidf("hook %d is not failing, so there is nothing to skip", id)
		}
		skipped = hook.Seq + 1
		return tx.SkipChange(id)
	})
	return skipped, err
}

// Test sends a hook a made-up entry, and stores nothing. If the receiver does not
// accept it, the error is of the class ErrUnreachable.
func (s *Service) Test(ctx context.Context, lib *library.Library, id model.HookID) error {
	hook, err := s.reader(ctx, lib).Hook(id)
	if err != nil {
		return err
	}
	if err := s.send(ctx, hook, sampleDelivery(s.now())); err != nil {
		return cmp.Or(ctx.Err(), model.Unreachablef("hook %d did not accept the test: %w", id, err))
	}
	return nil
}

// reader is for the rows of hooks, which no poll changes.
func (s *Service) reader(ctx context.Context, lib *library.Library) *store.AccountReader {
	return s.store.Read(ctx).For(lib.Account().ID)
}
