// Package poller fetches feeds when they are due, hands their documents to
// package ingest, and records their health and their moves. It knows no account.
package poller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/semaphore"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/schedule"
	"github.com/idemfeed/idem/internal/store"
)

// Poller polls feeds. It is safe for concurrent use, also by several processes.
type Poller struct {
	store    *store.Store
	client   *fetch.Client
	ingester *ingest.Ingester
	now      func() time.Time
	// slots limits the background polls.
	slots *semaphore.Weighted
}

// New returns a Poller.
func New(s *store.Store, client *fetch.Client, ingester *ingest.Ingester, now func() time.Time) *Poller {
	return &Poller{store: s, client: client, ingester: ingester, now: now, slots: semaphore.NewWeighted(pollSlots)}
}

// errSuperseded means that a poll came too late: the feed has since been polled
// again, moved or removed.
var errSuperseded = errors.New("the poll was superseded")

// Fetched is what one request for a feed brought.
type Fetched struct {
	requested time.Time
	response  *fetch.Response
	bodyHash  store.Hash
	// document is nil if the feed has not changed.
	document *feed.Feed
}

// Poll polls one feed now. A failure of the feed is in the Poll, and the error is
// for a failure of the database. onCommit may be nil.
func (p *Poller) Poll(ctx context.Context, f store.Feed, onCommit ingest.OnCommit) (model.Poll, error) {
	return p.poll(ctx, f, onCommit, func() {})
}

// poll requests a feed and stores the outcome, be it a document or a failure.
// It calls answered when it no longer waits for the server.
func (p *Poller) poll(ctx context.Context, f store.Feed, onCommit ingest.OnCommit, answered func()) (model.Poll, error) {
	fetched, err := p.request(ctx, f)
	answered()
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

func (p *Poller) request(ctx context.Context, f store.Feed) (fetched Fetched, err error) {
	fetched = Fetched{requested: p.now(), bodyHash: f.BodyHash}
	fetched.response, err = p.client.Get(ctx, requestFor(f))
	return fetched, err
}

// parse parses a response's document, unless it is the one that was last stored.
func (p *Poller) parse(ctx context.Context, f store.Feed, fetched *Fetched) (err error) {
	if fetched.response.NotModified {
		return nil
	}
	if fetched.bodyHash = store.Hash(xxh3.Hash(fetched.response.Body)); fetched.bodyHash != f.BodyHash {
		fetched.document, err = p.ingester.Parse(ctx, fetched.response.Body, fetched.response.URL, fetched.response.Charset)
	}
	return err
}

func requestFor(f store.Feed) fetch.Request {
	request := fetch.Request{URL: f.Address, ETag: f.ETag, LastModified: f.LastModified, UserAgent: f.UserAgent, Reach: fetch.Reach(f.Reach)}
	request.Proxy, request.PublicOnly, request.Certificate = f.Proxy, f.PublicProxy, f.Certificate
	if f.CredentialsFor != "" && fetch.SharesCredentials(f.CredentialsFor, f.Address) {
		request.Username, request.Password = f.Credentials.Username, f.Credentials.Password
		request.Header = http.Header{}
		for name, value := range f.Headers.All() {
			request.Header.Set(name, value)
		}
	}
	return request
}

// Record stores what a request brought in one transaction: the document, the
// validators and a move. It stores nothing if a later poll has been stored.
func (p *Poller) Record(ctx context.Context, f store.Feed, fetched Fetched, onCommit ingest.OnCommit) (model.Poll, error) {
	moved, offered, err := p.followRedirect(ctx, f, fetched.response.PermanentURL)
	if err != nil {
		return model.Poll{}, err
	}
	outcome := p.outcomeOf(f, fetched)
	saveRequest := func(tx *store.Tx) error {
		if err := saveOutcome(tx, f, outcome); err != nil || moved.Address == f.Address {
			return err
		}
		return tx.MoveFeed(f.ID, moved.Address)
	}
	poll := ingest.EmptyPoll(moved)
	if fetched.document == nil {
		err = p.store.Write(ctx, saveRequest)
	} else {
		poll, err = p.ingester.Store(ctx, ingest.Document{Feed: fetched.document, Source: moved, At: fetched.requested}, saveRequest, onCommit)
	}
	switch {
	case errors.Is(err, errSuperseded):
		return ingest.EmptyPoll(f), nil
	case err == nil && offered != "":
		err = p.store.Write(ctx, func(tx *store.Tx) error { return tx.OfferMove(f.ID, offered) })
	case moved.Address != f.Address:
		poll.MovedFrom = f.Address
	}
	return poll, err
}

// followRedirect returns the feed at the target of a permanent redirect. If a
// subscriber follows that address already, the move would merge two
// subscriptions. The feed then stays where it is, and the target is only offered.
func (p *Poller) followRedirect(ctx context.Context, f store.Feed, target string) (moved store.Feed, offered string, err error) {
	if target == "" || target == f.Address {
		return f, "", nil
	}
	if taken, err := p.store.Read(ctx).SubscriberFollows(f.ID, target); err != nil || taken {
		return f, target, err
	}
	f.Address = target
	return f, "", nil
}

func (p *Poller) outcomeOf(f store.Feed, fetched Fetched) store.Outcome {
	facts := factsOf(f, p.now())
	facts.Lifetime = fetched.response.Lifetime
	outcome := store.Outcome{
		Requested: fetched.requested, State: model.FeedActive, Reach: int(fetched.response.Reach),
		Validators: store.Validators{ETag: fetched.response.ETag, LastModified: fetched.response.LastModified, BodyHash: fetched.bodyHash},
	}
	if fetched.document != nil {
		facts.Hints = schedule.HintsOf(fetched.document, fetched.requested)
		if facts.Hints.Newest.IsZero() && len(fetched.document.Entries) > 0 {
			facts.LastArrival = fetched.requested // without dates, a changed document shows that the feed is active
		}
		if fetched.document.Damaged {
			// A file that was served while being written can keep its validators
			// when it is whole. They are trusted once it comes the same twice.
			outcome.ETag, outcome.LastModified = "", ""
		}
	}
	outcome.NextPoll = nextPoll(f, facts)
	return outcome
}

// recordFailure slows a feed's polls down. Its validators stay those of the
// last document that was stored.
func (p *Poller) recordFailure(ctx context.Context, f store.Feed, fetched Fetched, cause error) (model.Poll, error) {
	facts := factsOf(f, p.now())
	outcome := store.Outcome{
		Requested: fetched.requested, State: f.State, Reach: f.Reach, Validators: f.Validators,
		Failures: f.Failures + 1, Error: cause.Error(),
	}
	if failure, ok := errors.AsType[*fetch.Error](cause); ok {
		facts.RetryAt, outcome.Reach = failure.RetryAt, cmp.Or(f.Reach, int(failure.Reach))
		switch failure.Kind {
		case fetch.Gone:
			outcome.State = model.FeedGone
		case fetch.Held: // it was not asked, so it has not failed once more
			outcome.Failures = max(f.Failures, 1)
		}
	} else if fetched.response != nil && fetched.response.PermanentURL == "" {
		outcome.Reach = int(fetched.response.Reach)
	}
	facts.Failures = outcome.Failures
	outcome.NextPoll = nextPoll(f, facts)
	poll := ingest.EmptyPoll(f)
	poll.Err = cause
	return poll, p.store.Write(ctx, func(tx *store.Tx) error { return saveOutcome(tx, f, outcome) })
}

func saveOutcome(tx *store.Tx, f store.Feed, outcome store.Outcome) error {
	saved, err := tx.SaveOutcome(f, outcome)
	if err == nil && !saved {
		return errSuperseded
	}
	return err
}

// NextPoll returns when a working feed is due, counted from its last poll.
func NextPoll(f store.Feed) time.Time { return nextPoll(f, factsOf(f, f.LastPoll)) }

// nextPoll returns the earliest time that any subscriber wants.
func nextPoll(f store.Feed, facts schedule.Facts) time.Time {
	adaptive := schedule.Next(facts)
	facts.Interval = f.Demand.Interval
	if own := schedule.Next(facts); !f.Demand.Adaptive || own.Before(adaptive) {
		return own
	}
	return adaptive
}

func factsOf(f store.Feed, now time.Time) schedule.Facts {
	facts := schedule.Facts{Now: now, Seed: uint64(store.HashOf(f.Address)), LastArrival: f.LastEntry}
	if json.Unmarshal(f.Hints, &facts.Hints) != nil {
		facts.Hints = schedule.Hints{} // only advice, which the next document gives again
	}
	return facts
}
