package store

import (
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// OutputEntry is an entry without its text: enough to decide whether a clean feed
// has it, and under which id.
type OutputEntry struct {
	Key     model.Key
	FeedID  model.FeedID
	Status  model.Status
	FirstID string
	Seed    int64
	Title   string
	Link    string
	Date    time.Time
	Arrived time.Time
	// Changed is when a deleted entry was deleted, and when another was last edited.
	Changed time.Time
	// Digest and Pruned change with the text.
	Digest int64
	Pruned bool
}

// OutputEntries returns the account's entries by key, without those merged into others.
func (r *AccountReader) OutputEntries(keys []model.Key) (map[model.Key]OutputEntry, error) {
	rows, err := collect(r.Shared, func(o *OutputEntry) []any {
		return []any{&o.Key, &o.FeedID, &o.Status, raw{&o.FirstID}, &o.Seed, &o.Title, &o.Link,
			timestamp{&o.Date}, timestamp{&o.Arrived}, &o.Pruned, timestamp{&o.Changed}, &o.Digest}
	}, `SELECT e.key, e.feed_id, `+accountStatus+`, e.first_id, e.seed, e.title, e.link, s.dated, `+arrivedAt+`, e.pruned,
			coalesce((SELECT c.at FROM changes c WHERE c.key = e.key
				AND c.kind = CASE e.status WHEN 'deleted' THEN 'deleted' ELSE 'updated' END ORDER BY c.seq DESC LIMIT 1), 0),
			(SELECT v.digest FROM revisions v WHERE v.key = e.key AND v.number = e.shown)
		FROM entries e CROSS JOIN states s CROSS JOIN subscriptions u
		WHERE e.key IN ?* AND e.status <> 'merged' AND s.account_id = ? AND s.key = e.key
			AND u.account_id = s.account_id AND u.feed_id = e.feed_id`, list(keys), r.account)
	entries := make(map[model.Key]OutputEntry, len(rows))
	for _, row := range rows {
		entries[row.Key] = row
	}
	return entries, err
}

// Satisfying returns those of the entries for which all terms hold, listed or not.
func (r *AccountReader) Satisfying(terms []Term, keys []model.Key) ([]model.Key, error) {
	return r.KeysWhere(append([]Term{{Test: InKeys, Keys: keys}}, terms...)...)
}

// DeletedKeys returns the account's entries that their publishers deleted. The order keeps the planner on states_unlisted.
func (r *AccountReader) DeletedKeys() ([]model.Key, error) {
	return column[model.Key](r.Shared, `SELECT s.key FROM states s CROSS JOIN entries e
		WHERE s.account_id = ? AND NOT s.listed AND e.key = s.key AND e.status = 'deleted' ORDER BY s.dated, s.key`, r.account)
}
