package ingest

import (
	"context"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

const reasonRepeated = "This poll was ingested before."

// StoreSaved is Store for a document that was saved earlier, and reports each of
// its rows. data is what was parsed. If the same data was stored for the same
// time before, it changes nothing: a series of polls that is ingested again would
// look like a feed that goes back and forth.
func (in *Ingester) StoreSaved(ctx context.Context, doc Document, data []byte, after OnCommit) (model.Poll, error) {
	id := store.PollID{Feed: doc.Source.ID, At: doc.At, BodyHash: store.Hash(xxh3.Hash(data))}
	if keys, found, err := in.store.Read(ctx).PollKeys(id); err != nil || found {
		return repeatedPoll(doc, keys), err
	}
	doc.reportRows = true
	checkFollowed := func(tx *store.Tx) error {
		f, err := tx.Feed(id.Feed)
		if err == nil && f.State == model.FeedRemoved {
			return fmt.Errorf("the feed was removed meanwhile: %w", model.ErrNotFound)
		}
		return err
	}
	return in.Store(ctx, doc, checkFollowed, func(tx *store.Tx, poll *model.Poll) error {
		keys := make([]model.Key, len(poll.Rows))
		for i, row := range poll.Rows {
			keys[i] = row.Key
		}
		if err := tx.SavePoll(id, keys); err != nil {
			return err
		}
		return after(tx, poll)
	})
}

// repeatedPoll reports a document whose rows got those keys when it was stored.
func repeatedPoll(doc Document, keys []model.Key) model.Poll {
	poll := EmptyPoll(doc.Source)
	for i, key := range keys[:min(len(keys), len(doc.Entries))] {
		poll.Rows = append(poll.Rows, model.Row{Index: i, Key: key, Kind: model.Unchanged, Title: titleOf(&doc.Entries[i]), Reason: reasonRepeated})
	}
	return poll
}
