package store

import (
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
)

// everyID stands in the table tombstones for a complete document, which deletes all that it lacks.
const everyID Hash = 0

// SaveTombstones records the tombstones of a poll. One without a time gets the poll's.
func (t *Tx) SaveTombstones(id model.FeedID, tombstones []feed.Tombstone, polled time.Time) error {
	for _, tombstone := range tombstones {
		if tombstone.When.IsZero() {
			tombstone.When = polled
		}
		if tombstone.Ref == "" {
			continue
		}
		if err := t.saveTombstone(id, HashOf(tombstone.Ref), tombstone.When, polled); err != nil {
			return err
		}
	}
	return nil
}

// SaveComplete records that a poll listed all of its feed's entries.
func (t *Tx) SaveComplete(id model.FeedID, polled time.Time) error {
	return t.saveTombstone(id, everyID, polled, polled)
}

func (t *Tx) saveTombstone(id model.FeedID, ref Hash, deleted, polled time.Time) error {
	return t.Exec(`INSERT INTO tombstones (feed_id, id_hash, deleted_at, seen_at) VALUES (?, ?, ?, ?)
		ON CONFLICT (feed_id, id_hash) DO UPDATE SET deleted_at = excluded.deleted_at, seen_at = excluded.seen_at
		WHERE tombstones.seen_at < excluded.seen_at`, id, ref, deleted, polled)
}

// TombstonesAfter returns the tombstones for those entries that a poll after a time had.
func (r *Reader) TombstonesAfter(id model.FeedID, entries []feed.Entry, at time.Time) ([]feed.Tombstone, error) {
	refs, hashes := map[Hash]string{}, []Hash{}
	for i := range entries {
		if ref := entries[i].ID; ref != "" {
			refs[HashOf(ref)], hashes = ref, append(hashes, HashOf(ref))
		}
	}
	if len(hashes) == 0 {
		return nil, nil
	}
	type row struct {
		ref     Hash
		deleted time.Time
	}
	rows, err := collect(r, func(t *row) []any { return []any{&t.ref, timestamp{&t.deleted}} },
		`SELECT id_hash, deleted_at FROM tombstones WHERE feed_id = ? AND id_hash IN ?* AND seen_at > ?`, id, list(hashes), at)
	tombstones := make([]feed.Tombstone, len(rows))
	for i, row := range rows {
		tombstones[i] = feed.Tombstone{Ref: refs[row.ref], When: row.deleted}
	}
	return tombstones, err
}

// CompleteAfter reports whether a poll after a time listed all of its feed's entries.
func (r *Reader) CompleteAfter(id model.FeedID, at time.Time) (bool, error) {
	return scalar[bool](r, `SELECT TRUE FROM tombstones WHERE feed_id = ? AND id_hash = ? AND seen_at > ?`, id, everyID, at)
}
