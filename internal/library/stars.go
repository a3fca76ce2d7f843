package library

import (
	"context"
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// star stars entries, and queues them for the hooks that fire on starring.
func star(tx *store.AccountTx, keys []model.Key, now time.Time) error {
	if len(keys) == 0 {
		return nil
	}
	if err := tx.QueueStars(keys, now); err != nil {
		return err
	}
	return tx.Star(keys, true)
}

// QueuedStars is ChangePage for the queue of a hook that fires on starring.
func (l *Library) QueuedStars(ctx context.Context, id model.HookID, after model.Seq, limit int) ([]model.Change, error) {
	return readWithRules(ctx, l, func(r *store.AccountReader) ([]model.Change, error) { return r.QueuedStars(id, after, limit) })
}
