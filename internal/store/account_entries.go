package store

import (
	"database/sql"
	"fmt"

	"github.com/idemfeed/idem/internal/model"
)

// accountStatus selects the status of the entry e for the account whose state is s.
const accountStatus = `CASE WHEN e.status = 'live' AND NOT s.listed THEN 'removed' ELSE e.status END`

// Entries returns entries in the order given, with their content if asked. Keys
// that the account does not have, or that were merged into others, are left out.
func (r *AccountReader) Entries(keys []model.Key, content bool) ([]model.Entry, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	found := make(map[model.Key]*model.Entry, len(keys))
	err := r.Shared.each(func(rows *sql.Rows) error {
		var e model.Entry
		var customTitle, feedTitle string
		if err := rows.Scan(contentFields(&e.Content, &e.ID, &e.Key, &e.FeedID, &e.ListedIn, &e.Feed, &customTitle, &feedTitle, raw{&e.ID}, raw{&e.FirstID},
			&e.Title, &e.Excerpt, &e.Link, &e.Author, timestamp{&e.Date}, timestamp{&e.Arrived}, &e.Status, &e.Revision, &e.Pruned,
			&e.Read, &e.Starred, &e.Updated, &e.Muted, &e.CopyOf)...); err != nil {
			return fmt.Errorf("entry %d: %w", e.Key, err)
		}
		e.FeedTitle = model.FeedTitle(customTitle, feedTitle, e.Feed)
		if e.CopyOf == e.Key {
			e.CopyOf = 0
		}
		found[e.Key] = &e
		return nil
	}, `SELECT e.key, e.feed_id, s.feed_id, f.address, u.title, f.title, e.id, e.first_id, e.title, e.excerpt, e.link, e.author,
			s.dated, `+arrivedAt+`, `+accountStatus+`, e.revision, e.pruned, NOT s.unread, s.starred, s.updated, s.muted,
			coalesce((SELECT ahead.key FROM copies mine CROSS JOIN copies ahead CROSS JOIN states o
				WHERE mine.key = e.key AND ahead.article = mine.article AND o.account_id = s.account_id AND o.key = ahead.key AND o.listed
				ORDER BY ahead.rank, ahead.key LIMIT 1), 0), `+contentColumns(content)+`
		FROM entries e CROSS JOIN states s CROSS JOIN feeds f CROSS JOIN subscriptions u
		WHERE e.key IN ?* AND e.status <> 'merged' AND s.account_id = ? AND s.key = e.key
			AND f.id = e.feed_id AND u.account_id = s.account_id AND u.feed_id = e.feed_id`, list(keys), r.account)
	if err == nil && content {
		err = r.addArticles(keys, found)
	}
	return inOrder(keys, found), err
}

// arrivedAt selects when the entry e arrived for the account with the
// subscription u. A later subscriber got the feed's entries when it subscribed.
const arrivedAt = `CASE WHEN e.arrived_at < u.added_at THEN u.added_at ELSE e.arrived_at END`

// Entry returns an entry with its content. A merged key gives the entry that it became.
func (r *AccountReader) Entry(key model.Key) (model.Entry, error) {
	resolved, err := r.ResolveKeys([]model.Key{key})
	if err != nil {
		return model.Entry{}, err
	}
	entries, err := r.Entries([]model.Key{resolved[key]}, true)
	return first(entries, err, model.NoEntry(key))
}

// ResolveKeys maps each key to itself, or to the entry that it was merged into.
// Keys that the account does not have are left out.
func (r *AccountReader) ResolveKeys(keys []model.Key) (map[model.Key]model.Key, error) {
	pairs, err := collect(r.Shared, func(p *[2]model.Key) []any { return []any{&p[0], &p[1]} },
		`SELECT e.key, coalesce(nullif(e.merged_into, 0), e.key) FROM entries e CROSS JOIN states s
		WHERE e.key IN ?* AND s.account_id = ? AND s.key = e.key`, list(keys), r.account)
	resolved := make(map[model.Key]model.Key, len(pairs))
	for _, pair := range pairs {
		resolved[pair[0]] = pair[1]
	}
	return resolved, err
}

// LastKey returns the last entry that the account has gained, or 0. That need not have the
// highest key: a new subscription brings older entries, and polls may commit out of order.
func (r *AccountReader) LastKey() (model.Key, error) {
	return scalar[model.Key](r.Shared, `SELECT last_key FROM accounts WHERE id = ?`, r.account)
}

// inAccount is a condition on the column key of a table.
func inAccount(table string) string {
	return `EXISTS (SELECT 1 FROM states s WHERE s.account_id = ? AND s.key = ` + table + `.key)`
}

// WithID returns, for each hash of an id, the account's last entries to have had it.
func (r *AccountReader) WithID(hashes []Hash, limit int) (map[Hash][]model.Key, error) {
	return highestKeys(r.Shared, hashes, `aliases WHERE id_hash = h.value AND `+inAccount("aliases"), r.account, limit)
}

// WithLink returns, for each Content.LinkHash, the account's last entries to have it.
func (r *AccountReader) WithLink(hashes []Hash, limit int) (map[Hash][]model.Key, error) {
	return highestKeys(r.Shared, hashes, `entries WHERE link_hash = h.value AND `+inAccount("entries"), r.account, limit)
}

// Replying returns the account's first entries that name one of these in Content.Parents.
func (r *AccountReader) Replying(parents []Hash, limit int) ([]model.Key, error) {
	return column[model.Key](r.Shared, `SELECT DISTINCT key FROM replies WHERE parent_hash IN ?* AND `+inAccount("replies")+` ORDER BY key LIMIT ?`,
		list(parents), r.account, limit)
}
