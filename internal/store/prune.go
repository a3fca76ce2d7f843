package store

import (
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
)

// statesOfEntry selects every account's state s of the entry e.
const statesOfEntry = `SELECT 1 FROM subscriptions u CROSS JOIN states s
	WHERE u.feed_id = e.feed_id AND s.account_id = u.account_id AND s.key = e.key`

// Prunable returns a feed's entries that have their text and nobody's star, and
// were last revised before a time. Those that somebody has not read, muted or not, count only if asked for.
func (r *Reader) Prunable(id model.FeedID, before time.Time, unreadToo bool) ([]model.Key, error) {
	return column[model.Key](r, `SELECT e.key FROM entries e WHERE e.feed_id = ? AND NOT e.pruned AND e.status <> 'merged'
		AND NOT EXISTS (`+statesOfEntry+` AND (s.starred OR NOT ? AND s.unread AND s.listed))
		AND (SELECT max(at) FROM revisions v WHERE v.key = e.key) < ? ORDER BY e.key`, id, unreadToo, before)
}

// Prune drops the summary and content of every revision of the entries, unless
// one has been starred meanwhile. It returns the entries that it pruned.
func (t *Tx) Prune(keys []model.Key) ([]model.Key, error) {
	keys, err := column[model.Key](&t.Reader, `SELECT e.key FROM entries e WHERE e.key IN ?* AND NOT EXISTS (`+statesOfEntry+` AND s.starred)`, list(keys))
	if err != nil {
		return nil, err
	}
	type revision struct {
		key        model.Key
		number     int
		dictionary Dictionary
		entry      feed.Entry
	}
	revisions, err := collect(&t.Reader, func(v *revision) []any {
		return []any{&v.key, &v.number, &v.dictionary, decoded{&v.dictionary, &v.entry}}
	},
		`SELECT v.key, v.number, `+bodyColumns+` FROM revisions v JOIN entries e ON e.key = v.key
		WHERE v.key IN (SELECT key FROM entries WHERE key IN ?* UNION ALL SELECT key FROM entries WHERE merged_into <> 0 AND merged_into IN ?*)`, list(keys), list(keys))
	if err != nil {
		return nil, err
	}
	assignments := `body = ?`
	if t.dialect.Embedded() { // SQLite frees a page only when rows leave it, not when they shrink
		assignments += `, rowid = (SELECT max(rowid) + 1 FROM revisions)`
	}
	for _, v := range revisions {
		v.entry.Summary, v.entry.Content = feed.Text{}, feed.Text{}
		body, err := v.dictionary.Encode(&v.entry)
		if err != nil {
			return nil, err
		}
		if err := t.Exec(`UPDATE revisions SET `+assignments+` WHERE key = ? AND number = ?`, []byte(body), v.key, v.number); err != nil {
			return nil, err
		}
	}
	if err := t.Exec(`DELETE FROM articles WHERE key IN ?*`, list(keys)); err != nil {
		return nil, err
	}
	return keys, t.MarkPruned(keys...)
}

// MarkPruned records that the revisions which entries show have lost their text.
func (t *Tx) MarkPruned(keys ...model.Key) error {
	return t.Exec(`UPDATE entries SET pruned = TRUE WHERE key IN ?*`, list(keys))
}
