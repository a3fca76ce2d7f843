package library

import (
	"context"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// MarkRevisionRead marks an entry read as it was at a revision. If it has been
// edited since, it counts as updated.
func (l *Library) MarkRevisionRead(ctx context.Context, key model.Key, revision int) error {
	return l.data.Write(ctx, func(tx *store.AccountTx) error {
		entry, err := tx.Entry(key)
		if err != nil {
			return err
		}
		// The revisions of an entry that was merged have other numbers now.
		if entry.Key != key || entry.Revision == revision {
			return markRead(tx, []model.Key{entry.Key}, 0)
		}
		return tx.MarkReadEarlier(key, revision)
	})
}
