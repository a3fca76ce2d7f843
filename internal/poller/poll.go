// Package poller fetches feeds when they are due, hands their documents to
// package ingest, and records their health and their moves. It knows no account.
package poller

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Poller polls feeds. It is safe for concurrent use, also by several processes.
type Poller struct {
	// Interval, unless 0, replaces the adaptive interval. Set it before the first poll.
	Interval time.Duration

	store    *store.Store
	client   *fetch.Client
	ingester *ingest.Ingester
	now      func() time.Time
	// slots limits the background polls.
	slots *semaphore.Weighted
	// queued counts the bytes of the documents that wait to be stored without a slot.
	queued *semaphore.Weighted
	// callbackPrefix is nil unless WebSub is enabled.
	callbackPrefix atomic.Pointer[string]
}

// New returns a Poller.
func New(s *store.Store, client *fetch.Client, ingester *ingest.Ingester, now func() time.Time) *Poller {
	return &Poller{
		store: s, client: client, ingester: ingester, now: now,
		slots: semaphore.NewWeighted(pollSlots), queued: semaphore.NewWeighted(maxQueuedBytes),
	}
}

// Poll polls one feed now. A failure of the feed is in the Poll, and the error is
// for a failure of the database. onCommit may be nil.
func (p *Poller) Poll(ctx context.Context, f store.Feed, onCommit ingest.OnCommit) (model.Poll, error) {
	return p.poll(ctx, f, onCommit, pollStages{answered: func() {}, parsed: func(int, int) {}})
}

// pollStages are called as a poll goes on.
type pollStages struct {
	// answered is called when the poll no longer waits for the server.
	answered func()
	// parsed is called if there is a document to store, with its length and its number of entries.
	parsed func(length, entries int)
}

// poll requests a feed and stores the outcome, be it a document or a failure.
func (p *Poller) poll(ctx context.Context, f store.Feed, onCommit ingest.OnCommit, stages pollStages) (model.Poll, error) {
	fetched, err := p.request(ctx, f)
	stages.answered()
	if err != nil && !errors.As(err, new(*fetch.Error)) {
		return model.Poll{}, err // the pacer's, and no failure of the feed
	}
	if err == nil {
		if err = p.parse(ctx, f, &fetched); err == nil && fetched.document != nil {
			stages.parsed(len(fetched.response.Body), len(fetched.document.Entries))
		}
		fetched.response.Release()
	}
	if ctx.Err() != nil {
		return model.Poll{}, ctx.Err()
	}
	var poll model.Poll
	failed := err != nil
	if !failed {
		poll, err = p.Record(ctx, f, fetched, onCommit)
	}
	if failed || errors.Is(err, background.ErrPanic) {
		poll, err = p.recordFailure(ctx, f, fetched, err)
	}
	if errors.Is(err, errSuperseded) {
		return ingest.EmptyPoll(f), nil
	}
	return poll, err
}
