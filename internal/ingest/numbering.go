package ingest

import (
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// NumberChanges puts the changes of the polls that were committed side by side
// into the log. Two such polls did not see each other's entries, so it looks for
// copies among those again, before any account gets them.
func NumberChanges(tx *store.Tx) error {
	changes, err := tx.NumberChanges()
	var added []model.Key
	for _, change := range changes {
		if change.Kind == model.New {
			added = append(added, change.Key)
		}
	}
	if err != nil || len(added) == 0 {
		return err
	}
	missed, err := tx.MissedCopies(added)
	for i := len(missed) - 1; i >= 0 && err == nil; i-- {
		_, err = correction{tx, time.Time{}}.relinkCopies(missed[i])
	}
	return err
}

// LockFeedOf keeps polls from changing an entry's feed until the transaction
// ends, and puts the changes of its earlier polls into the log.
func LockFeedOf(tx *store.Tx, key model.Key) error {
	entry, err := tx.FeedEntry(key)
	if err != nil {
		return err
	}
	if err := tx.LockFeed(entry.FeedID); err != nil {
		return err
	}
	return NumberChanges(tx)
}
