package store

import (
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// keptAliases is how many of its first ids an entry keeps, and how many of its
// latest. Only a feed whose ids change on every poll has more.
const keptAliases = 8

// AddAlias records that an entry has had an id.
func (t *Tx) AddAlias(key model.Key, id string, at time.Time) error {
	if id == "" {
		return nil
	}
	hash := HashOf(id)
	had, err := scalar[bool](&t.Reader, `SELECT TRUE FROM aliases WHERE id_hash = ? AND key = ?`, hash, key)
	if err != nil || had {
		return err
	}
	last, err := scalar[int](&t.Reader, `SELECT coalesce(max(number), 0) FROM aliases WHERE key = ?`, key)
	if err != nil {
		return err
	}
	return t.execAll(
		sqlOf(`INSERT INTO aliases (key, number, id_hash, id, since) VALUES (?, ?, ?, ?, ?)`, key, last+1, hash, blob(id), at),
		sqlOf(`DELETE FROM aliases WHERE key = ? AND number > ? AND number <= ?`, key, keptAliases, last+1-keptAliases))
}

// SetID makes an id the entry's latest, and one of its aliases.
func (t *Tx) SetID(key model.Key, id string, at time.Time) error {
	if err := t.Exec(`UPDATE entries SET id = ? WHERE key = ?`, blob(id), key); err != nil {
		return err
	}
	return t.AddAlias(key, id, at)
}

// DropAlias removes an id from an entry's aliases.
func (t *Tx) DropAlias(key model.Key, id string) error {
	return t.Exec(`DELETE FROM aliases WHERE key = ? AND id_hash = ?`, key, HashOf(id))
}

// RetireAlias records that a tombstone for this id does not apply to the entry.
func (t *Tx) RetireAlias(key model.Key, id string) error {
	return t.Exec(`UPDATE aliases SET retired = TRUE WHERE key = ? AND id_hash = ?`, key, HashOf(id))
}

// Aliases returns the ids that an entry has had, oldest first.
func (r *Reader) Aliases(key model.Key) ([]model.Alias, error) {
	return collect(r, func(a *model.Alias) []any { return []any{raw{&a.ID}, timestamp{&a.Since}} },
		`SELECT id, since FROM aliases WHERE key = ? ORDER BY number`, key)
}

// Holder is an entry that has or had an id.
type Holder struct {
	Key model.Key
	// Current reports that the id is the entry's latest.
	Current bool
	Retired bool
	Status  model.Status
}

// HolderIn returns the entry of a feed that an id refers to: the one that has it
// now rather than one that once did, and then the last to arrive.
func (r *Reader) HolderIn(feed model.FeedID, id string) (holder Holder, found bool, err error) {
	holders, err := collect(r, func(h *Holder) []any { return []any{&h.Key, &h.Current, &h.Retired, &h.Status} },
		`SELECT e.key, coalesce(e.id = a.id, FALSE), a.retired, e.status FROM aliases a JOIN entries e ON e.key = a.key
		WHERE a.id_hash = ? AND a.id = ? AND e.feed_id = ? ORDER BY 2 DESC, 1 DESC LIMIT 1`, HashOf(id), blob(id), feed)
	if err != nil || len(holders) == 0 {
		return Holder{}, false, err
	}
	return holders[0], true, nil
}

// WithID returns, for each hash of an id, the last entries of any feed to have had it.
func (r *Reader) WithID(hashes []Hash, limit int) (map[Hash][]model.Key, error) {
	return highestKeys(r, hashes, `aliases WHERE id_hash = h.value`, limit)
}

// WithLink returns, for each Content.LinkHash, the last entries of any feed to have it.
func (r *Reader) WithLink(hashes []Hash, limit int) (map[Hash][]model.Key, error) {
	return highestKeys(r, hashes, `entries WHERE link_hash = h.value`, limit)
}
