package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/output"
	"github.com/idemfeed/idem/internal/store"
)

const (
	// leaseTime is how long a hook waits for a process that died while it was
	// delivering. A lease that runs out too soon costs a repeat, never the
	// order: nobody sends a change before the one before it has been accepted.
	leaseTime = 2 * time.Second
	// The wait after a failure doubles from firstBackOff to maxBackOff.
	firstBackOff = 125 * time.Millisecond
	maxBackOff   = time.Hour
	// maxRunTime is how long Deliver goes on starting requests.
	maxRunTime = 20 * time.Second
	// drainInterval is how often Drain tries again while another process has the lease.
	drainInterval = 250 * time.Millisecond
	// pageSize is how many changes are read at a time.
	pageSize = 500
)

// errLeaseLost means that another process delivers to the hook, or that it was removed.
var errLeaseLost = errors.New("the lease on the hook was lost")

// Deliver sends a hook what it has due, in order, and returns the hook as it
// then stands, without its secret. It stops when the hook has caught up, has to
// back off for more than a second, or has run for 20 seconds; Due says
// when to call again. While another call in any process is at it, it does nothing.
//
// A failure of the receiver is in the hook, and the error is for a failure of the database.
func (s *Service) Deliver(ctx context.Context, lib *library.Library, id model.HookID) (model.Hook, error) {
	return s.withLease(ctx, lib, id, (*worker).run)
}

// Drain ends a hook's back-off, and delivers to it until it has caught up
// with the log as it is now, or has to back off again.
func (s *Service) Drain(ctx context.Context, lib *library.Library, id model.HookID) (model.Hook, error) {
	end, err := lib.LastSeq(ctx)
	for err = cmp.Or(err, s.Retry(ctx, lib, id)); err == nil; err = background.Sleep(ctx, drainInterval) {
		hook, err := s.Deliver(ctx, lib, id)
		if err != nil || hook.Seq >= end || hook.NextTry.After(s.now()) {
			return hook, err
		}
	}
	return model.Hook{}, err
}

// Skip passes over the change that a failing hook is stuck at.
func (s *Service) Skip(ctx context.Context, lib *library.Library, id model.HookID) (model.Hook, error) {
	skipped := false
	hook, err := s.withLease(ctx, lib, id, func(w *worker, ctx context.Context) error {
		if w.hook.Failures == 0 {
			return model.Invalidf("hook %d is not failing, so there is nothing to skip", id)
		}
		skipped = true
		return w.advance(ctx, w.hook.Seq+1)
	})
	if err == nil && !skipped {
		err = model.Invalidf("hook %d is being delivered to just now; try again", id)
	}
	return hook, err
}

// worker delivers to one hook while it has the lease.
type worker struct {
	service *Service
	library *library.Library
	lease   store.Lease
	hook    store.Hook
}

// withLease does some work under a hook's lease, unless another has that.
func (s *Service) withLease(ctx context.Context, lib *library.Library, id model.HookID, work func(*worker, context.Context) error) (model.Hook, error) {
	w := &worker{service: s, library: lib, lease: store.Lease{Hook: id, Holder: rand.Text()}}
	err := w.renewLease(ctx)
	if err == nil {
		held, stop := context.WithCancelCause(ctx)
		var renewal sync.WaitGroup
		renewal.Go(func() {
			for background.Sleep(held, leaseTime/4) == nil {
				if err := w.renewLease(held); err != nil {
					stop(err)
				}
			}
		})
		if w.hook, err = s.store.Read(held).For(lib.Account().ID).Hook(id); err == nil {
			err = background.Recover(func() error { return work(w, held) })
		}
		if err != nil {
			err = cmp.Or(context.Cause(held), err)
		}
		stop(nil)
		renewal.Wait()
		err = cmp.Or(err, lib.Data().Write(context.WithoutCancel(ctx), func(tx *store.AccountTx) error { return tx.ReleaseLease(w.lease) }))
	}
	if err != nil && !errors.Is(err, errLeaseLost) {
		return model.Hook{}, err
	}
	hook, err := s.store.Read(ctx).For(lib.Account().ID).Hook(id)
	hook.Secret = ""
	return hook.Hook, err
}

func (w *worker) renewLease(ctx context.Context) error {
	return w.library.Data().Write(ctx, func(tx *store.AccountTx) error {
		now := w.service.now()
		return ifHeld(tx.AcquireLease(w.lease, now, now.Add(leaseTime)))
	})
}

func ifHeld(held bool, err error) error {
	if err == nil && !held {
		return errLeaseLost
	}
	return err
}

func (w *worker) run(ctx context.Context) error {
	for end := time.Now().Add(maxRunTime); time.Now().Before(end); {
		wait := w.hook.NextTry.Sub(w.service.now())
		if wait > background.Interval {
			return nil
		}
		if err := background.Sleep(ctx, wait); err != nil {
			return err
		}
		changes, err := w.library.ChangePage(ctx, w.hook.Seq, pageSize)
		if err != nil || len(changes) == 0 {
			return err
		}
		if err := w.deliverPage(ctx, changes, end); err != nil {
			return err
		}
	}
	return nil
}

// deliverPage goes through changes until one fails or the time is up.
func (w *worker) deliverPage(ctx context.Context, changes []model.Change, end time.Time) error {
	reader, err := w.library.Data().Read(ctx)
	if err != nil {
		return err
	}
	wanted, err := w.inScope(ctx, reader, changes)
	if err != nil {
		return err
	}
	var presenter *output.Presenter
	for _, change := range wanted {
		if news, err := w.isNews(reader, change); err != nil || time.Now().After(end) {
			return err
		} else if !news {
			continue
		}
		if presenter == nil {
			if presenter, err = output.NewPresenter(reader); err != nil {
				return err
			}
		}
		if accepted, err := w.attempt(ctx, presenter, change); !accepted {
			return err
		}
	}
	if last := changes[len(changes)-1].Seq; last > w.hook.Seq {
		return w.advance(ctx, last)
	}
	return nil
}

// inScope returns the changes to entries of the hook's scope, but for backlog.
func (w *worker) inScope(ctx context.Context, reader *store.AccountReader, changes []model.Change) ([]model.Change, error) {
	selection, err := w.library.Data().ScopeSelection(ctx, w.hook.Scope)
	if err != nil {
		return nil, err
	}
	var keys []model.Key
	for _, change := range changes {
		keys = append(keys, change.Key)
	}
	within, err := reader.Satisfying(selection.Terms, keys)
	return slices.DeleteFunc(slices.Clone(changes), func(change model.Change) bool {
		return change.Backlog && change.Kind == model.New || !slices.Contains(within, change.Key)
	}), err
}

// isNews reports whether the receiver has a use for a change. It has none for
// that of a copy while it follows another, nor for the coming and going, with a
// whole feed, of entries that it has never heard of.
func (w *worker) isNews(reader *store.AccountReader, change model.Change) (bool, error) {
	recipient := store.HookRecipient(w.hook.ID)
	delivered, err := reader.Delivered(recipient, []model.Key{change.Key})
	if err != nil || len(delivered) > 0 || change.Backlog || change.Kind == model.Removed {
		return len(delivered) > 0, err
	}
	copies, err := reader.DeliveredCopies(recipient, change.Key)
	if err != nil || len(copies) == 0 {
		return true, err
	}
	entries, err := reader.OutputEntries(copies)
	for _, other := range entries {
		if other.Status == model.StatusLive || other.Status == model.StatusRemoved && change.Kind == model.New {
			return false, err
		}
	}
	return true, err
}

// attempt sends one change, and records how that went.
func (w *worker) attempt(ctx context.Context, presenter *output.Presenter, change model.Change) (accepted bool, err error) {
	entry, err := presenter.Entry(change.Key)
	if err != nil {
		return false, err
	}
	body, err := json.Marshal(NewDelivery(change, entry))
	if err != nil {
		return false, err
	}
	header, err := Headers(w.hook.Secret, DeliveryID(w.hook.Secret, int64(change.Seq)), w.service.now(), body)
	if err != nil {
		return false, err
	}
	request := fetch.Request{URL: w.hook.Address, Username: w.hook.Credentials.Username, Password: w.hook.Credentials.Password, PublicOnly: w.library.PublicOnly()}
	failure := w.service.client.Post(ctx, request, header, body)
	if failure == nil {
		w.hook.Delivered = w.service.now()
		return true, w.advance(ctx, change.Seq, change.Key)
	}
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	wait := min(firstBackOff<<min(w.hook.Failures, 20), maxBackOff)
	if refusal, ok := errors.AsType[*fetch.Refusal](failure); ok {
		wait = max(wait, refusal.Wait)
	}
	w.hook.Seq, w.hook.Failures, w.hook.Error, w.hook.NextTry = change.Seq-1, w.hook.Failures+1, failure.Error(), w.service.now().Add(wait)
	return false, w.save(ctx)
}

// advance moves the hook past a change, and notes which entries it has delivered.
func (w *worker) advance(ctx context.Context, seq model.Seq, delivered ...model.Key) error {
	w.hook.Seq, w.hook.Failures, w.hook.Error, w.hook.NextTry = seq, 0, "", time.Time{}
	return w.save(ctx, delivered...)
}

// save records what has happened, even if the process is being stopped.
func (w *worker) save(ctx context.Context, delivered ...model.Key) error {
	return w.library.Data().Write(context.WithoutCancel(ctx), func(tx *store.AccountTx) error {
		if err := ifHeld(tx.SaveProgress(w.lease, w.hook.Hook)); err != nil {
			return err
		}
		return tx.MarkDelivered(store.HookRecipient(w.hook.ID), delivered)
	})
}
