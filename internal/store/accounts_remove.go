package store

import (
	"slices"

	"github.com/idemfeed/idem/internal/model"
)

// The columns by which a row belongs to an account, a feed or an entry. Removal
// finds the tables by these names, so it needs no change when a table is added.
const (
	accountColumn = "account_id"
	feedColumn    = "feed_id"
	entryColumn   = "key"
)

func (t table) has(column string) bool {
	return slices.ContainsFunc(t.fields, func(f field) bool { return f.name == column && f.kind == "integer" })
}

// RemoveAccount deletes an account with all its rows and private entries, and the feeds that no other
// account follows or once followed, with their entries.
func (t *Tx) RemoveAccount(id model.AccountID) error {
	tables, err := t.tables()
	if err != nil {
		return err
	}
	before, err := t.highestNumbers()
	if err != nil {
		return err
	}
	feeds, err := column[model.FeedID](&t.Reader, `SELECT feed_id FROM subscriptions WHERE account_id = ?`, id)
	if err != nil {
		return err
	}
	private, err := column[model.Key](&t.Reader, `SELECT key FROM entries WHERE imported_by = ?`, id)
	if err != nil {
		return err
	}
	if err := t.deleteEntries(tables, private); err != nil {
		return err
	}
	if err := t.execOne(noAccount(id), `DELETE FROM accounts WHERE id = ?`, id); err != nil {
		return err
	}
	if err := t.deleteWhere(tables, accountColumn, list([]model.AccountID{id})); err != nil {
		return err
	}
	unused, err := column[model.FeedID](&t.Reader, `SELECT id FROM feeds
		WHERE id IN ?* AND NOT EXISTS (SELECT 1 FROM subscriptions u WHERE u.feed_id = feeds.id)`, list(feeds))
	if err != nil {
		return err
	}
	if err := t.deleteFeeds(tables, unused); err != nil {
		return err
	}
	for _, feed := range feeds {
		if err := t.RetireIfUnused(feed); err != nil {
			return err
		}
	}
	return t.reserveNumbers(before, id)
}

func (t *Tx) deleteFeeds(tables []table, feeds []model.FeedID) error {
	if len(feeds) == 0 {
		return nil
	}
	for _, id := range feeds {
		if err := t.LockFeed(id); err != nil {
			return err
		}
	}
	keys, err := column[model.Key](&t.Reader, `SELECT key FROM entries WHERE feed_id IN ?*`, list(feeds))
	if err != nil {
		return err
	}
	if err := t.deleteWhere(tables, feedColumn, list(feeds)); err != nil {
		return err
	}
	if err := t.deleteEntries(tables, keys); err != nil {
		return err
	}
	return t.Exec(`DELETE FROM feeds WHERE id IN ?*`, list(feeds))
}

func (t *Tx) deleteEntries(tables []table, keys []model.Key) error {
	for chunk := range slices.Chunk(keys, 1000) { // the search index is not among the tables
		withoutWords := make([]Document, len(chunk))
		for i, key := range chunk {
			withoutWords[i].Key = key
		}
		if err := t.Index(withoutWords); err != nil {
			return err
		}
	}
	return t.deleteWhere(tables, entryColumn, list(keys))
}

// deleteWhere deletes, from every table that has a column, the rows with one of the values in it.
func (t *Tx) deleteWhere(tables []table, column string, values integers) error {
	for _, table := range tables {
		if !table.has(column) {
			continue
		}
		if err := t.Exec(`DELETE FROM `+table.name+` WHERE `+column+` IN ?*`, values); err != nil {
			return err
		}
	}
	return nil
}

// highestNumbers are the highest feed id, entry key and change number. New ones follow from them.
type highestNumbers struct {
	feed model.FeedID
	key  model.Key
	seq  model.Seq
}

func (r *Reader) highestNumbers() (highestNumbers, error) {
	return one(r, nil, func(n *highestNumbers) []any { return []any{&n.feed, &n.key, &n.seq} },
		`SELECT (SELECT coalesce(max(id), 0) FROM feeds), (SELECT coalesce(max(key), 0) FROM entries), (SELECT coalesce(max(seq), 0) FROM changes)`)
}

// reserveNumbers puts an empty row, which no account sees, in the place of a
// deleted row that had its table's highest number. Otherwise that number would be
// given again, and followers of the log would skip the next changes.
func (t *Tx) reserveNumbers(before highestNumbers, removed model.AccountID) error {
	now, err := t.highestNumbers()
	if err != nil {
		return err
	}
	var inserts []statement
	if now.feed < before.feed {
		inserts = append(inserts,
			sqlOf(`INSERT INTO feeds (id, address, state, added_at) VALUES (?, ?, 'removed', 0)`, before.feed, model.LocalScheme),
			sqlOf(`INSERT INTO memories (feed_id, version) VALUES (?, 0)`, before.feed))
	}
	if now.key < before.key {
		inserts = append(inserts, sqlOf(`INSERT INTO entries (key, feed_id, status, first_seen, arrived_at, seed, revision, shown,
			title, excerpt, link, author, link_hash, text_hash) VALUES (?, 0, 'merged', 0, 0, 0, 0, 0, '', '', '', '', 0, 0)`, before.key))
	}
	if now.seq < before.seq {
		inserts = append(inserts, sqlOf(`INSERT INTO changes (seq, account_id, key, kind, at, title, reason, revision, other, backlog)
			VALUES (?, ?, 0, 'removed', 0, '', '', 0, 0, FALSE)`, before.seq, removed))
	}
	return t.execAll(inserts...)
}
