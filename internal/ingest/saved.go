package ingest

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

const (
	reasonRepeated = "This poll was ingested before."
	// maxAhead is how far in the future a poll's time may be. After a later one, every true time would be older.
	maxAhead = 24 * time.Hour
)

// Saved is a document that was fetched earlier.
type Saved struct {
	document *feed.Feed
	id       store.PollID
}

// NewSaved returns a feed's poll at a time, or with the zero time now. data is what was parsed.
func NewSaved(source model.FeedID, document *feed.Feed, data []byte, at time.Time) Saved {
	return Saved{document, store.PollID{Feed: source, At: store.Truncate(at), BodyHash: store.Hash(xxh3.Hash(data))}}
}

// Series stores saved documents of any feeds and times. It is not safe for concurrent use.
type Series struct {
	ingester *Ingester
	older    map[model.FeedID]olderState
}

// NewSeries returns an empty Series.
func (in *Ingester) NewSeries() *Series {
	return &Series{in, map[model.FeedID]olderState{}}
}

// Store matches and commits documents in one transaction, and reports each of their rows.
func (s *Series) Store(ctx context.Context, batch []Saved, after OnCommit) ([]model.Poll, error) {
	polls := make([]model.Poll, len(batch))
	var older map[model.FeedID]olderState
	err := s.ingester.store.Write(ctx, func(tx *store.Tx) (err error) {
		older = maps.Clone(s.older)
		for i, saved := range batch {
			if i == 0 || saved.id.Feed != batch[i-1].id.Feed {
				if err := tx.LockFeed(saved.id.Feed); err != nil {
					return err
				}
				if err := NumberChanges(tx); err != nil {
					return err
				}
			}
			if polls[i], err = storeSaved(tx, saved, older, s.ingester.now()); err != nil {
				return err
			}
			if err := after(tx, &polls[i]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.older = older
	return polls, nil
}

// storeSaved changes nothing if the same data was stored for the same time before.
func storeSaved(tx *store.Tx, saved Saved, older map[model.FeedID]olderState, now time.Time) (poll model.Poll, err error) {
	id := saved.id
	doc := Document{Feed: saved.document, At: id.At, reportRows: true}
	if doc.Source, err = tx.Feed(id.Feed); err != nil {
		return poll, err
	}
	if doc.Source.State == model.FeedRemoved {
		return poll, fmt.Errorf("the feed was removed meanwhile: %w", model.ErrNotFound)
	}
	if id.At.IsZero() {
		id.At = now
	}
	if keys, found, err := tx.PollKeys(id); err != nil || found {
		return repeatedPoll(doc, keys), err
	}
	seenAt, err := tx.SeenAt(id.Feed)
	if err != nil {
		return poll, err
	}
	if doc.At.IsZero() || doc.At.After(now.Add(maxAhead)) {
		doc.At, seenAt = now, now
	}
	if doc.At.Before(seenAt) {
		poll, older[id.Feed], err = commitOlder(tx, doc, older[id.Feed], now)
	} else {
		poll, err = matchAndCommit(tx, doc, now)
	}
	if err != nil {
		return poll, err
	}
	keys := make([]model.Key, len(poll.Rows))
	for i, row := range poll.Rows {
		keys[i] = row.Key
	}
	return poll, tx.SavePoll(id, keys)
}

func matchAndCommit(tx *store.Tx, doc Document, now time.Time) (model.Poll, error) {
	matched, err := matchDocument(&tx.Reader, doc)
	if err != nil {
		return model.Poll{}, err
	}
	return commit(tx, matched, now)
}

// repeatedPoll reports a document whose rows got those keys when it was stored.
func repeatedPoll(doc Document, keys []model.Key) model.Poll {
	poll := EmptyPoll(doc.Source)
	poll.Repeated = true
	for i, key := range keys[:min(len(keys), len(doc.Entries))] {
		poll.Rows = append(poll.Rows, model.Row{Index: i, Key: key, Kind: model.Unchanged, Title: titleOf(&doc.Entries[i]), Reason: reasonRepeated})
	}
	return poll
}
