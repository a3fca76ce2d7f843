package store

import (
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// A poll writes no row for an entry that stays the same. The current revisions
// of the entries in a feed's last document were last seen at the feed's seen_at,
// and get a last_seen of their own when they are replaced or leave.

// SeenAt returns the time of the last poll that had a feed's entries.
func (r *Reader) SeenAt(id model.FeedID) (time.Time, error) {
	return r.time(`SELECT seen_at FROM feeds WHERE id = ?`, id)
}

func (r *Reader) time(query string, args ...any) (time.Time, error) {
	return one(r, nil, func(at *time.Time) []any { return []any{timestamp{at}} }, query, args...)
}

// EndRevisions records that the current revisions of entries were last seen at their feed's SeenAt.
func (t *Tx) EndRevisions(id model.FeedID, keys []model.Key) error {
	if len(keys) == 0 {
		return nil
	}
	return t.Exec(`UPDATE revisions SET last_seen = (SELECT seen_at FROM feeds WHERE id = ?)
		WHERE (key, number) IN (SELECT key, revision FROM entries WHERE key IN ?*)`, id, list(keys))
}

// MarkSeen records that the revision with that number of each entry was seen at a time.
func (t *Tx) MarkSeen(keys []model.Key, number int, at time.Time) error {
	return t.execAll(
		sqlOf(`UPDATE revisions SET last_seen = ? WHERE key IN ?* AND number = ? AND last_seen < ?`, at, list(keys), number, at),
		sqlOf(`UPDATE revisions SET last_seen = CASE WHEN last_seen < at THEN at ELSE last_seen END, at = ?
			WHERE key IN ?* AND number = ? AND at > ?`, at, list(keys), number, at),
		sqlOf(`UPDATE entries SET first_seen = ? WHERE key IN ?* AND first_seen > ?`, at, list(keys), at))
}

// Histories reads the revisions that an account sees, with their times. It loads each feed's memory once.
type Histories struct {
	reader *AccountReader
	feeds  map[model.FeedID]lastDocument
}

type lastDocument struct {
	keys map[model.Key]bool
	at   time.Time
}

// NewHistories returns a Histories.
func (r *AccountReader) NewHistories() *Histories {
	return &Histories{r, map[model.FeedID]lastDocument{}}
}

// Of is Revisions with the former ones, and with the right LastSeen also for an entry that its feed still lists.
func (h *Histories) Of(key model.Key, feed model.FeedID) ([]model.Revision, error) {
	last, loaded := h.feeds[feed]
	if !loaded {
		memory, _, err := h.reader.Shared.Memory(feed)
		if err != nil {
			return nil, err
		}
		if last.at, err = h.reader.Shared.SeenAt(feed); err != nil {
			return nil, err
		}
		last.keys = model.KeySet(memory.Keys())
		h.feeds[feed] = last
	}
	revisions, err := h.reader.Shared.Revisions(key)
	if err != nil {
		return nil, err
	}
	for i := range revisions {
		if r := &revisions[i]; r.Current && last.keys[key] && r.LastSeen.Before(last.at) {
			r.LastSeen = last.at
		}
	}
	former, err := h.reader.formerRevisions(key)
	return withFormer(revisions, former), err
}
