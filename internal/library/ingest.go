package library

import (
	"cmp"
	"context"
	"iter"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// The limits on the documents of one transaction, during which other writers wait.
const (
	maxBatchPolls = 64
	maxBatchBytes = 4 << 20
)

// Saved is a document that was once a poll.
type Saved struct {
	// Feed is the feed's address, or any other name for a feed that is never polled. "" is the name "ingested".
	Feed string
	Data []byte
	// Charset is the label that it was served with, if any.
	Charset string
	// At is the time of the poll. The zero time means now.
	At time.Time
}

// Ingest is IngestAll for one document. It fails if that is no feed.
func (l *Library) Ingest(ctx context.Context, name string, data []byte, at time.Time) (poll model.Poll, err error) {
	one := func(yield func(Saved, error) bool) { yield(Saved{Feed: name, Data: data, At: at}, nil) }
	if err := l.IngestAll(ctx, one, func(p model.Poll) { poll = p }); err != nil {
		return model.Poll{}, err
	}
	if poll.Err != nil {
		return model.Poll{}, model.Invalidf("%w", poll.Err)
	}
	return poll, nil
}

// IngestAll takes each document as one poll of its feed, and fetches nothing. It
// subscribes to the feeds if need be. It calls report once for each document, in
// order, after its commit. One that comes with an error or is no feed is passed
// over, and has that in Poll.Err.
//
// It can add entries to a feed that other accounts follow, so the server must not offer it.
func (l *Library) IngestAll(ctx context.Context, documents iter.Seq2[Saved, error], report func(model.Poll)) error {
	in := &ingestion{library: l, series: l.parts.Ingester.NewSeries(), feeds: map[string]store.Subscription{}}
	for saved, failure := range documents {
		if err := cmp.Or(ctx.Err(), in.add(ctx, saved, failure)); err != nil {
			return err
		}
		if len(in.failures) >= maxBatchPolls || in.bytes >= maxBatchBytes {
			if err := in.commit(ctx, report); err != nil {
				return err
			}
		}
	}
	return in.commit(ctx, report)
}

// ingestion is one call of IngestAll.
type ingestion struct {
	library *Library
	series  *ingest.Series
	// feeds has the subscriptions by their addresses.
	feeds map[string]store.Subscription
	// failures has an element for each document since the last commit. Those for
	// which it is nil are in batch, and the titles chosen for their feeds in titles.
	failures []error
	batch    []ingest.Saved
	titles   []string
	bytes    int
}

func (in *ingestion) add(ctx context.Context, saved Saved, failure error) error {
	if failure != nil {
		in.failures = append(in.failures, failure)
		return nil
	}
	address, err := parseAddressOrName(saved.Feed)
	if err != nil {
		return err
	}
	base := address.URL
	if model.IsLocal(base) {
		base = ""
	}
	parsed, failure := in.library.parts.Ingester.Parse(ctx, saved.Data, base, saved.Charset)
	if in.failures = append(in.failures, failure); failure != nil {
		return ctx.Err()
	}
	s, known := in.feeds[address.URL]
	if !known {
		if s, err = in.library.subscriptionToIngest(ctx, address); err != nil {
			return err
		}
		in.feeds[address.URL] = s
	}
	if saved.At.Unix() <= 1 { // as tar files and reproducible builds date a file that has no time
		saved.At = time.Time{}
	}
	in.batch, in.titles = append(in.batch, ingest.NewSaved(s.ID, parsed, saved.Data, saved.At)), append(in.titles, s.CustomTitle)
	in.bytes += len(saved.Data)
	return nil
}

func (in *ingestion) commit(ctx context.Context, report func(model.Poll)) (err error) {
	var polls []model.Poll
	if len(in.batch) > 0 {
		if polls, err = in.series.Store(ctx, in.batch, in.library.applySaved); err != nil {
			return err
		}
	}
	next := 0
	for _, failure := range in.failures {
		poll := model.Poll{Err: failure}
		if failure == nil {
			poll = polls[next]
			poll.Title = cmp.Or(in.titles[next], poll.Title)
			next++
		}
		report(poll)
	}
	in.failures, in.batch, in.titles, in.bytes = nil, nil, nil, 0
	return nil
}

// applySaved is applyPoll, but keeps the entries of an older poll from the feed's other subscribers.
func (l *Library) applySaved(tx *store.Tx, poll *model.Poll) error {
	if !poll.Older {
		return l.applyPoll(tx, poll)
	}
	keys := make([]model.Key, len(poll.Rows))
	for i, row := range poll.Rows {
		keys[i] = row.Key
	}
	return l.applyOlder(tx, poll, keys)
}

// subscriptionToIngest returns the subscription at an address, which it makes if need be.
func (l *Library) subscriptionToIngest(ctx context.Context, address fetch.Address) (store.Subscription, error) {
	s, _, err := l.data.readAsStored(ctx).SubscriptionAt(address.URL)
	if err != nil || s.Followed() {
		return s, err
	}
	err = l.data.Write(ctx, func(tx *store.AccountTx) error {
		result, err := l.subscribeByAnyAddress(tx, address.URL, withCredentials(model.Settings{}, address))
		s = result.Subscription
		return err
	})
	return s, err
}

// parseAddressOrName tells a feed's address from a mere name, which has no dot, colon or slash.
func parseAddressOrName(name string) (fetch.Address, error) {
	name = cmp.Or(strings.TrimSpace(name), "ingested")
	if !model.IsLocal(name) && strings.ContainsAny(name, ".:/") {
		return parseAddress(name)
	}
	name = strings.TrimPrefix(name, model.LocalScheme)
	return fetch.Address{URL: model.LocalScheme + name}, model.CheckName("feed", name)
}
