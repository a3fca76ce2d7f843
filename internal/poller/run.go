package poller

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/schedule"
	"github.com/idemfeed/idem/internal/store"
)

const (
	// Feeds that came due while nothing ran are polled overdueSpacing apart, or
	// closer if that would take longer than maxOverdueSpread.
	overdueSpacing   = time.Second
	maxOverdueSpread = 15 * time.Minute
	// postponedAtOnce bounds a transaction of SpreadOverdue, so that other writers get their turn.
	postponedAtOnce = 500
)

// Observer receives the results of background polls. Both fields must be set.
type Observer struct {
	Logger *slog.Logger
	// Polled is called, concurrently, with each poll and how long it took.
	Polled func(model.Poll, time.Duration)
}

// HostBusyError is the error with which a fetch.Pacer postpones a poll of PollIfDue.
type HostBusyError struct{ Until time.Time }

func (e HostBusyError) Error() string {
	return "the host is busy until " + e.Until.Format(time.RFC3339)
}

// Run polls each feed when it is due, until the context ends.
func (p *Poller) Run(ctx context.Context, observer Observer) {
	var polls errgroup.Group
	polls.SetLimit(maxPolls)
	var underWay sync.Map
	spread := false
	background.Repeat(ctx, observer.Logger, "scheduling", func() error {
		if !spread {
			if err := p.SpreadOverdue(ctx); err != nil {
				return err
			}
			spread = true
		}
		due, err := p.store.Read(ctx).DueFeeds(p.now(), 2*maxPolls)
		for _, id := range due {
			if _, busy := underWay.LoadOrStore(id, true); busy {
				continue
			}
			polls.Go(func() error {
				defer underWay.Delete(id)
				if p.PollIfDue(ctx, id, observer) != nil {
					_ = background.Sleep(ctx, time.Minute) // it is still due, and must not be requested every second
				}
				return nil
			})
		}
		return err
	})
	_ = polls.Wait() // the polls log their errors, and return none
}

// PollIfDue polls a feed unless that has been done, or is no longer wanted. A
// failure of the feed is recorded, and is no error.
func (p *Poller) PollIfDue(ctx context.Context, id model.FeedID, observer Observer) error {
	permit, err := p.limiter.acquire(ctx)
	if err != nil {
		return err
	}
	defer permit.release()
	began := time.Now()
	f, err := p.store.Read(ctx).Feed(id) // as it is after the wait for the permit
	if err == nil && !p.Due(f) {
		return nil
	}
	var poll model.Poll
	if err == nil {
		poll, err = p.pollWith(ctx, permit, f, nil)
	}
	if busy, ok := errors.AsType[HostBusyError](err); ok {
		return p.store.WriteIn(ctx, store.Polls, func(tx *store.Tx) error { return tx.Postpone(id, p.now(), busy.Until) })
	}
	// The log has the feed's number and host, since an address may hold a token.
	logger := observer.Logger.With("feed", int64(id), "host", fetch.HostName(f.Address))
	if err == nil {
		logPoll(logger, poll)
		observer.Polled(poll, time.Since(began))
	} else if ctx.Err() == nil {
		logger.Error("storing a poll failed", "error", err)
	}
	return err
}

func logPoll(logger *slog.Logger, poll model.Poll) {
	switch {
	case poll.Err != nil:
		logger.Warn("poll failed", "error", poll.Err)
	case poll.Warning != "":
		logger.Warn(poll.Warning)
	case poll.MovedFrom != "":
		logger.Info("feed moved", "to", fetch.HostName(poll.Feed), "changes", len(poll.Changes))
	case len(poll.Changes) > 0:
		logger.Info("polled", "changes", len(poll.Changes))
	default:
		logger.Debug("polled", "changes", 0)
	}
}

// SpreadOverdue spaces out the polls of overdue feeds, so that a start after a
// pause causes no burst. Feeds that have never been polled stay due.
func (p *Poller) SpreadOverdue(ctx context.Context) error {
	feeds, err := p.store.Read(ctx).Feeds()
	if feeds = slices.DeleteFunc(feeds, func(f store.Feed) bool { return !p.Due(f) }); err != nil || len(feeds) == 0 {
		return err
	}
	now := p.now()
	spacing := min(overdueSpacing, maxOverdueSpread/time.Duration(len(feeds)))
	overdue := slices.DeleteFunc(interleaveHosts(feeds), func(f *store.Feed) bool { return f.NextPoll.IsZero() })
	at := now
	for chunk := range slices.Chunk(overdue, postponedAtOnce) {
		err := p.store.Write(ctx, func(tx *store.Tx) error {
			for i, f := range chunk {
				if err := tx.Postpone(f.ID, now, at.Add(time.Duration(i)*spacing)); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		at = at.Add(postponedAtOnce * spacing)
	}
	return nil
}

// HasWrongTimes reports whether ResetWrongTimes has work to do.
func (p *Poller) HasWrongTimes(ctx context.Context) (bool, error) {
	feeds, err := p.wronglyScheduled(ctx)
	return len(feeds) > 0, err
}

// ResetWrongTimes makes the feeds due whose next poll was scheduled by a wrong clock.
func (p *Poller) ResetWrongTimes(ctx context.Context) (more bool, err error) {
	feeds, err := p.wronglyScheduled(ctx)
	if err != nil {
		return false, err
	}
	return false, p.store.Write(ctx, func(tx *store.Tx) error {
		for _, id := range feeds {
			if err := tx.SetNextPoll(id, p.now()); err != nil {
				return err
			}
		}
		return nil
	})
}

// wronglyScheduled returns the feeds that schedule.IsDue finds due although their time has not come.
func (p *Poller) wronglyScheduled(ctx context.Context) ([]model.FeedID, error) {
	now := p.now()
	return p.store.Read(ctx).FeedsScheduledAfter(now.Add(schedule.MaxInterval), now.Add(schedule.ClockTolerance), now.Add(schedule.Horizon))
}
