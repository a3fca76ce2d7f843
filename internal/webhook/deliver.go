package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	mathrand "math/rand/v2"
	"net/http"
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
	// delivering. If a lease expires too soon, a change is sent twice, but the order
	// holds: no change is sent until the one before it has been accepted.
	leaseTime = 2 * time.Second
	// The wait after a failure doubles from firstBackOff to maxBackOff.
	firstBackOff = 125 * time.Millisecond
	maxBackOff   = time.Hour
	// maxRunTime is how long Deliver goes on starting requests.
	maxRunTime = 20 * time.Second
	// drainInterval is how often Drain tries again while another process has the lease.
	drainInterval = 250 * time.Millisecond
	// maxArticleWait is how long a new entry is held back for its whole article.
	maxArticleWait = 2 * time.Minute
	// pageSize is how many changes are read at a time.
	pageSize = 500
)

// errLeaseLost means that another process delivers to the hook, that a change was
// skipped, or that the hook was removed.
var errLeaseLost = errors.New("the lease on the hook was lost")

// Deliver sends a hook what it has due, in order, and returns the hook as it
// then stands, without its secret. It stops when the hook has caught up, has to
// back off for more than a second, or has run for 20 seconds; Due says
// when to call again. While another call in any process has the lease, it does nothing.
//
// A failure of the receiver is in the hook, and the error is for a failure of the database.
func (s *Service) Deliver(ctx context.Context, lib *library.Library, id model.HookID) (model.Hook, error) {
	w := &worker{service: s, library: lib, lease: store.Lease{Hook: id, Holder: rand.Text()}}
	if err := w.runWithLease(ctx); err != nil && !errors.Is(err, errLeaseLost) {
		return model.Hook{}, err
	}
	hook, err := s.reader(ctx, lib).Hook(id)
	hook.Secret = ""
	return hook.Hook, err
}

// Drain ends a hook's back-off, and delivers to it until it has caught up
// with the log as it is now, or has to back off again.
func (s *Service) Drain(ctx context.Context, lib *library.Library, id model.HookID) (model.Hook, error) {
	end, err := lib.LastSeq(ctx)
	err = cmp.Or(err, lib.Data().Write(ctx, func(tx *store.AccountTx) error { return tx.MakeHookDue(id, false) }))
	for ; err == nil; err = background.Sleep(ctx, drainInterval) {
		hook, err := s.Deliver(ctx, lib, id)
		caughtUp := hook.Behind == 0 || hook.On != model.OnStarred && hook.Seq >= end
		if err != nil || caughtUp || hook.Stopped || hook.NextTry.After(s.now()) {
			return hook, err
		}
	}
	return model.Hook{}, err
}

// worker delivers to one hook while it has the lease.
type worker struct {
	service *Service
	library *library.Library
	lease   store.Lease
	hook    store.Hook
}

// runWithLease takes the hook's lease, and renews it until run returns.
func (w *worker) runWithLease(ctx context.Context) error {
	data, now := w.library.Data(), w.service.now
	err := data.Write(ctx, func(tx *store.AccountTx) (err error) {
		if err := ifHeld(tx.AcquireLease(w.lease, now(), now().Add(leaseTime))); err != nil {
			return err
		}
		w.hook, err = tx.Hook(w.lease.Hook)
		return err
	})
	if err != nil {
		return err
	}
	extend := func(ctx context.Context, until time.Time) error {
		return data.Write(ctx, func(tx *store.AccountTx) error { return ifHeld(tx.ExtendLease(w.lease, until)) })
	}
	held, stop := context.WithCancelCause(ctx)
	var renewal sync.WaitGroup
	renewal.Go(func() {
		for background.Sleep(held, leaseTime/4) == nil {
			if err := extend(held, now().Add(leaseTime)); err != nil {
				stop(err)
			}
		}
	})
	if err = background.Recover(func() error { return w.run(held) }); err != nil {
		err = cmp.Or(context.Cause(held), err)
	}
	stop(nil)
	renewal.Wait()
	return cmp.Or(err, extend(context.WithoutCancel(ctx), time.Time{}))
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
		if w.hook.Stopped || wait > background.Interval {
			return nil
		}
		if err := background.Sleep(ctx, wait); err != nil {
			return err
		}
		changes, err := w.nextChanges(ctx)
		if err != nil || len(changes) == 0 {
			return err
		}
		if err := w.deliverPage(ctx, changes, end); err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) nextChanges(ctx context.Context) ([]model.Change, error) {
	if w.hook.On == model.OnStarred {
		return w.library.QueuedStars(ctx, w.hook.ID, w.hook.Seq, pageSize)
	}
	changes, err := w.library.ChangePage(ctx, w.hook.Seq, pageSize)
	if err != nil || w.hook.View == "" {
		return changes, err
	}
	return w.beforeAwaitedArticle(ctx, changes)
}

// beforeAwaitedArticle returns the changes before the first new entry whose whole
// article is about to be fetched, since a view may select the entry by its words.
func (w *worker) beforeAwaitedArticle(ctx context.Context, changes []model.Change) ([]model.Change, error) {
	var recent []model.Key
	for _, change := range changes {
		if change.Kind == model.New && !change.Backlog && w.service.now().Sub(change.At).Abs() < maxArticleWait {
			recent = append(recent, change.Key)
		}
	}
	keys, err := w.service.reader(ctx, w.library).AwaitedArticles(recent)
	awaited := model.KeySet(keys)
	if i := slices.IndexFunc(changes, func(change model.Change) bool { return awaited[change.Key] }); i >= 0 {
		changes = changes[:i]
	}
	return changes, err
}

// deliverPage sends changes until one fails or the time is up.
func (w *worker) deliverPage(ctx context.Context, changes []model.Change, end time.Time) error {
	reader, err := w.library.Data().Read(ctx)
	if err != nil {
		return err
	}
	wanted, err := w.wanted(ctx, changes)
	if err != nil {
		return err
	}
	var presenter *output.Presenter
	for _, change := range wanted {
		if useful, err := w.isUseful(reader, change); err != nil || time.Now().After(end) {
			return err
		} else if !useful {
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

// wanted returns the changes that are of the hook's kinds and in its scope, except for backlog.
func (w *worker) wanted(ctx context.Context, changes []model.Change) ([]model.Change, error) {
	var keys, within []model.Key
	for _, change := range changes {
		keys = append(keys, change.Key)
	}
	// The scope is read again, since its folder may have been renamed.
	filterOf := func(reader *store.AccountReader) (model.Filter, error) {
		scope, err := reader.LeasedScope(w.lease, errLeaseLost)
		filter := scope.Filter()
		filter.Keys = keys // so that a regular expression is run on these alone
		return filter, err
	}
	err := w.library.Data().ReadOutgoing(ctx, filterOf, func(reader *store.AccountReader, outgoing library.Outgoing) (err error) {
		within, err = reader.Satisfying(outgoing.Terms, keys)
		return err
	})
	inScope := model.KeySet(within)
	return slices.DeleteFunc(slices.Clone(changes), func(change model.Change) bool {
		isNew := change.Kind == model.New || change.Kind == model.Split
		return !inScope[change.Key] || change.Backlog && change.Kind == model.New || w.hook.On == model.OnNew && !isNew
	}), err
}

// isUseful reports whether the receiver has a use for a change. It has none for
// a copy of an article that it already gets, nor for the removal or return, with
// a whole feed, of entries that it was never sent.
func (w *worker) isUseful(reader *store.AccountReader, change model.Change) (bool, error) {
	recipient := store.HookRecipient(w.hook.ID)
	if change.Kind == model.Starred { // a star goes to every copy of an article
		copies, err := reader.DeliveredCopies(recipient, change.Key)
		return len(copies) == 0, err
	}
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

// attempt sends one change, and records the outcome.
func (w *worker) attempt(ctx context.Context, presenter *output.Presenter, change model.Change) (accepted bool, err error) {
	entry, err := presenter.Entry(change.Key)
	if err != nil {
		return false, err
	}
	failure := w.service.send(ctx, w.hook, newDelivery(change, entry))
	now := w.service.now()
	if failure == nil {
		w.hook.Delivered = now
		return true, w.advance(ctx, change.Seq, change.Key)
	}
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	wait := backOff(w.hook.Failures)
	if refusal, ok := errors.AsType[*fetch.Error](failure); ok {
		wait = max(wait, time.Until(refusal.RetryAt))
		w.hook.Stopped = refusal.Status == http.StatusGone // as Standard Webhooks asks
	}
	w.hook.Seq, w.hook.Failures, w.hook.Error, w.hook.NextTry = change.Seq-1, w.hook.Failures+1, failure.Error(), now.Add(wait)
	if w.hook.Stopped {
		w.hook.NextTry = time.Time{}
	}
	return false, w.save(ctx)
}

// backOff returns the wait after a failure that follows so many others. It is up
// to a quarter shorter at random, so that hooks that failed together do not retry together.
func backOff(failures int) time.Duration {
	wait := min(firstBackOff<<min(failures, 20), maxBackOff)
	return wait - mathrand.N(wait/4)
}

// advance moves the hook past a change, and notes which entries it has delivered.
func (w *worker) advance(ctx context.Context, seq model.Seq, delivered ...model.Key) error {
	w.hook.Seq, w.hook.Failures, w.hook.Error, w.hook.NextTry = seq, 0, "", time.Time{}
	return w.save(ctx, delivered...)
}

// save stores the hook's progress, even if the process is being stopped.
func (w *worker) save(ctx context.Context, delivered ...model.Key) error {
	return w.library.Data().Write(context.WithoutCancel(ctx), func(tx *store.AccountTx) error {
		if err := ifHeld(tx.SaveProgress(w.lease, w.hook.Hook)); err != nil {
			return err
		}
		return tx.MarkDelivered(store.HookRecipient(w.hook.ID), delivered)
	})
}
