// Package poller fetches feeds when they are due, hands their documents to
// package ingest, and records their health and their moves. It knows no account.
package poller

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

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
	// limiter limits the background polls.
	limiter *limiter
	// callbackPrefix is nil unless WebSub is enabled.
	callbackPrefix atomic.Pointer[string]
}

// New returns a Poller.
func New(s *store.Store, client *fetch.Client, ingester *ingest.Ingester, now func() time.Time) *Poller {
	return &Poller{store: s, client: client, ingester: ingester, now: now, limiter: newLimiter()}
}

// Poll polls one feed now. A failure of the feed is in the Poll, and the error is
// for a failure of the database. onCommit may be nil.
func (p *Poller) Poll(ctx context.Context, f store.Feed, onCommit ingest.OnCommit) (model.Poll, error) {
	fetched, err := p.request(ctx, f)
	return p.finishPoll(ctx, f, fetched, err, onCommit)
}

// pollWith is Poll for one of many polls. A panic in it is that poll's error.
func (p *Poller) pollWith(ctx context.Context, permit *permit, f store.Feed, onCommit ingest.OnCommit) (poll model.Poll, err error) {
	err = background.Recover(func() error {
		fetched, err := p.request(ctx, f)
		if err == nil {
			if err := permit.awaitParsing(ctx, len(fetched.response.Body)); err != nil {
				return err
			}
		}
		poll, err = p.finishPoll(ctx, f, fetched, err, onCommit)
		return err
	})
	return poll, err
}

// finishPoll stores the outcome of a request, be it a document or the failure err.
func (p *Poller) finishPoll(ctx context.Context, f store.Feed, fetched Fetched, err error, onCommit ingest.OnCommit) (model.Poll, error) {
	if err != nil && !errors.As(err, new(*fetch.Error)) {
		return model.Poll{}, err // the pacer's, and no failure of the feed
	}
	if err == nil {
		err = p.parse(ctx, f, &fetched)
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
