package ingest

import (
	"context"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// hashesAtOnce bounds a transaction of RefreshHashes.
const hashesAtOnce = 1000

// RefreshHashes computes anew the hashes that a migration has outdated. If it is
// interrupted, the next call goes on from there.
func (in *Ingester) RefreshHashes(ctx context.Context) error {
	stale, err := in.store.Read(ctx).StaleHashes()
	for err == nil && stale > 0 {
		err = in.store.Write(ctx, func(tx *store.Tx) (err error) {
			stale, err = refreshLastHashes(tx)
			return err
		})
	}
	return err
}

// refreshLastHashes returns the highest key that is still stale afterwards.
func refreshLastHashes(tx *store.Tx) (model.Key, error) {
	last, err := tx.StaleHashes()
	if err != nil {
		return 0, err
	}
	rest := max(0, last-hashesAtOnce)
	entries, err := tx.FeedEntries(model.KeyRange(rest+1, last), true)
	if err != nil {
		return 0, err
	}
	for _, entry := range entries {
		if err := tx.SetHashes(entry.Key, LinkHash(entry.Link), titleHash(entry.Title, entry.Link), textHash(entry.Content), parentHashes(entry.Content)); err != nil {
			return 0, err
		}
	}
	return rest, tx.SetStaleHashes(rest)
}
