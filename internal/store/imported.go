package store

import (
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// An entry that an account imports from another reader is private until a poll
// brings the same entry. It is a row of entries in its feed, but only that account
// has a state for it, and it has no alias, signal, copy or hash to be found by. So
// neither a poll nor another account can find it.

// ImportRecord is what an account remembers of one entry of another reader.
type ImportRecord struct {
	// Item identifies the entry in Source, the reader and user that it came from.
	Item, Source Hash
	Key          model.Key
	// Name, Link and Title find the record when a poll may have brought the entry.
	Name, Link, Title Hash
	// Text and the marks are as the reader last had them.
	Text          Hash
	Read, Starred bool
	PlayedSeconds int64
}

// ImportRecords returns the records of those items that have been imported.
func (r *AccountReader) ImportRecords(items []Hash) (map[Hash]ImportRecord, error) {
	rows, err := collect(r.Shared, func(i *ImportRecord) []any {
		return []any{&i.Item, &i.Source, &i.Key, &i.Name, &i.Link, &i.Title, &i.Text, &i.Read, &i.Starred, &i.PlayedSeconds}
	}, `SELECT item_hash, source_hash, key, name_hash, link_hash, title_hash, text_hash, was_read, was_starred, was_played
		FROM imported_entries WHERE account_id = ? AND item_hash IN ?*`, r.account, list(items))
	records := make(map[Hash]ImportRecord, len(rows))
	for _, row := range rows {
		records[row.Item] = row
	}
	return records, err
}

// SaveImportRecords adds records, or updates their text and marks.
func (t *AccountTx) SaveImportRecords(records []ImportRecord) error {
	return insert(t.Shared, `imported_entries (account_id, item_hash, source_hash, key, name_hash, link_hash, title_hash,
			text_hash, was_read, was_starred, was_played)`,
		`ON CONFLICT (item_hash, account_id) DO UPDATE SET text_hash = excluded.text_hash, was_read = excluded.was_read,
			was_starred = excluded.was_starred, was_played = excluded.was_played`,
		records, func(i *ImportRecord) []any {
			return []any{int64(t.account), int64(i.Item), int64(i.Source), int64(i.Key), int64(i.Name), int64(i.Link), int64(i.Title),
				int64(i.Text), i.Read, i.Starred, i.PlayedSeconds}
		})
}

// AddPrivateEntries gives the account entries of a feed that no other account gets, listed and unread.
func (t *AccountTx) AddPrivateEntries(feed model.FeedID, entries []NewEntry, now time.Time) error {
	if err := t.Shared.insertEntries(feed, entries, now); err != nil {
		return err
	}
	keys := make([]model.Key, len(entries))
	for i := range entries {
		keys[i] = entries[i].Key
	}
	if err := t.Shared.Exec(`UPDATE entries SET imported_by = ? WHERE key IN ?*`, t.account, list(keys)); err != nil {
		return err
	}
	return t.AddStates(keys)
}

// IsPrivate reports whether an entry was imported, and no poll has brought it.
func (r *Reader) IsPrivate(key model.Key) (bool, error) {
	return scalar[bool](r, `SELECT imported_by <> 0 FROM entries WHERE key = ?`, key)
}

// ReleaseKey leaves a private entry's key and state to the entry with that date
// which a poll is about to store. Its former revisions move to holder, from NewKeys.
func (t *AccountTx) ReleaseKey(key, holder model.Key, date time.Time) error {
	return t.Shared.execAll(
		dropRewrittenRevisions(key),
		sqlOf(`UPDATE revisions SET key = ? WHERE key = ?`, holder, key),
		sqlOf(`UPDATE entries SET key = ?, status = 'merged', merged_into = ? WHERE key = ?`, holder, key, key),
		sqlOf(`UPDATE states SET dated = ?, seen = CASE WHEN unread OR updated THEN 0 ELSE 1 END, seen_before = 0
			WHERE account_id = ? AND key = ?`, date, t.account, key))
}

// MergePrivateEntry leaves a private entry's key pointing at another entry, which gets its former revisions.
func (t *AccountTx) MergePrivateEntry(key, into model.Key) error {
	return t.Shared.execAll(
		dropRewrittenRevisions(key),
		sqlOf(`UPDATE entries SET status = 'merged', merged_into = ? WHERE key = ? OR merged_into <> 0 AND merged_into = ?`, into, key, key),
		sqlOf(`UPDATE imported_entries SET key = ? WHERE account_id = ? AND key = ?`, into, t.account, key))
}

// ImportedDuplicate is a private entry that may be the same as the entry Of.
type ImportedDuplicate struct{ Key, Of model.Key }

// ImportedDuplicates returns the private entries from a source that have the feed,
// link, title, text and date of another entry from it. Of is the one that a poll
// has brought, or else the first. Feeds that are matched by id alone are left out.
func (r *AccountReader) ImportedDuplicates(source Hash) ([]ImportedDuplicate, error) {
	return collect(r.Shared, func(d *ImportedDuplicate) []any { return []any{&d.Key, &d.Of} },
		`SELECT DISTINCT key, kept FROM (
			SELECT e.key, e.imported_by, first_value(e.key) OVER (
				PARTITION BY s.feed_id, i.link_hash, i.title_hash, i.text_hash, e.dated / 1000000 ORDER BY e.imported_by, e.key) AS kept
			FROM imported_entries i CROSS JOIN states s CROSS JOIN entries e CROSS JOIN feeds f
			WHERE i.account_id = ? AND i.source_hash = ? AND s.account_id = i.account_id AND s.key = i.key
				AND e.key = s.key AND e.status <> 'merged' AND e.dated <> e.first_seen AND f.id = s.feed_id AND NOT f.is_strict
		) AS ranked WHERE key <> kept AND imported_by <> 0 ORDER BY key`, r.account, source)
}

// EntryTraits are the values by which an imported entry and a feed's are compared.
type EntryTraits struct {
	Key model.Key
	// ListedIn is the subscription that lists the entry.
	ListedIn        model.FeedID
	ID, Link, Title string
	// Date is zero if the entry has none of its own.
	Date      time.Time
	TextHash  Hash
	IsPrivate bool
	// Name is ImportRecord.Name, for a private entry.
	Name Hash
	// IsTaken reports that an entry of the source that was asked about is this one.
	IsTaken bool
}

// traits returns those of the account's entries in subscriptions with imports for
// which a condition on the tables s, states, and e, entries, holds.
func (r *AccountReader) traits(source Hash, condition statement) ([]EntryTraits, error) {
	const record = `FROM imported_entries i WHERE i.account_id = s.account_id AND i.key = s.key`
	return collect(r.Shared, func(t *EntryTraits) []any {
		return []any{&t.Key, &t.ListedIn, raw{&t.ID}, &t.Link, &t.Title, timestamp{&t.Date}, &t.TextHash, &t.IsPrivate, &t.Name, &t.IsTaken}
	}, `SELECT e.key, s.feed_id, e.id, e.link, e.title, CASE WHEN e.dated = e.first_seen THEN 0 ELSE e.dated END, e.text_hash, e.imported_by <> 0,
			coalesce((SELECT i.name_hash `+record+` AND i.name_hash <> 0 LIMIT 1), 0), EXISTS (SELECT 1 `+record+` AND i.source_hash + 0 = ?)
		FROM states s CROSS JOIN subscriptions u CROSS JOIN entries e
		WHERE s.account_id = ? AND u.account_id = s.account_id AND u.feed_id = s.feed_id AND u.has_imports
			AND e.key = s.key AND e.status <> 'merged' AND `+condition.text+` ORDER BY s.key`, append([]any{source, r.account}, condition.args...)...)
}

// TraitsOf returns the traits of those entries whose subscriptions have imports.
func (r *AccountReader) TraitsOf(keys []model.Key) ([]EntryTraits, error) {
	return r.traits(0, sqlOf(`s.key IN ?*`, list(keys)))
}

// listedUnder is a condition on the state s, for an account and a subscription.
// Without the subquery, SQLite scans all the account's states.
const listedUnder = `s.key IN (SELECT key FROM states WHERE account_id = ? AND feed_id = ?)`

// notImportedFrom is a condition for traits. It leaves out the private entries of a source.
const notImportedFrom = `(e.imported_by = 0 OR NOT EXISTS (SELECT 1 FROM imported_entries i
	WHERE i.account_id = s.account_id AND i.key = s.key AND i.source_hash + 0 = ?))`

// TraitsUnder returns the traits of a subscription's entries, other than the private ones from a source.
func (r *AccountReader) TraitsUnder(feed model.FeedID, source Hash) ([]EntryTraits, error) {
	return r.traits(source, sqlOf(listedUnder+` AND `+notImportedFrom, r.account, feed, source))
}

// TraitsLoggedAfter is TraitsUnder for the entries of any subscription that changed after seq.
func (r *AccountReader) TraitsLoggedAfter(seq model.Seq, source Hash) ([]EntryTraits, error) {
	return r.traits(source, sqlOf(`s.key IN (SELECT key FROM changes WHERE seq > ?) AND `+notImportedFrom, seq, source))
}

// ImportedLike returns the traits of a subscription's entries that were imported
// with one of the links, titles or dates. Some may no longer be private.
func (r *AccountReader) ImportedLike(feed model.FeedID, links, titles []Hash, dates []time.Time) ([]EntryTraits, error) {
	stored := make(integers, len(dates))
	for i, date := range dates {
		stored[i] = micros(date)
	}
	return r.traits(0, sqlOf(`s.feed_id + 0 = ? AND s.key IN (
			SELECT key FROM imported_entries WHERE account_id = ? AND link_hash IN ?*
			UNION SELECT key FROM imported_entries WHERE account_id = ? AND title_hash IN ?*
			UNION SELECT d.key FROM states d CROSS JOIN imported_entries i
				WHERE d.account_id = ? AND d.feed_id = ? AND d.dated IN ?* AND i.account_id = d.account_id AND i.key = d.key)`,
		feed, r.account, list(links), r.account, list(titles), r.account, feed, stored))
}

// SoleImporter returns the account that has imported into a feed, if no other follows it or once did. Else it returns 0.
func (r *Reader) SoleImporter(feed model.FeedID) (model.AccountID, error) {
	return scalar[model.AccountID](r, `SELECT u.account_id FROM (SELECT account_id, has_imports FROM subscriptions WHERE feed_id = ? LIMIT 1) AS u
		WHERE u.has_imports AND NOT EXISTS (SELECT 1 FROM subscriptions o WHERE o.feed_id = ? AND o.account_id <> u.account_id)`, feed, feed)
}

// StartImport notes that a subscription is about to get imported entries.
func (t *AccountTx) StartImport(feed model.FeedID) error {
	return t.Shared.Exec(`UPDATE subscriptions SET has_imports = TRUE WHERE account_id = ? AND feed_id = ?`, t.account, feed)
}

// SetSeenUntil stores the date up to which another reader had seen a feed's
// entries. The first time, it marks them read as MarkSeenElsewhere does.
func (t *AccountTx) SetSeenUntil(feed model.FeedID, until time.Time) error {
	const subscription = ` WHERE account_id = ? AND feed_id = ?`
	before, err := scalar[int64](&t.Shared.Reader, `SELECT seen_until FROM subscriptions`+subscription, t.account, feed)
	if err != nil || before >= micros(until) {
		return err
	}
	if err := t.Shared.Exec(`UPDATE subscriptions SET seen_until = ?`+subscription, until, t.account, feed); err != nil || before != 0 {
		return err
	}
	return t.markSeenElsewhere(sqlOf(listedUnder, t.account, feed))
}

// MarkSeenElsewhere marks read those of the entries that another reader had seen and no longer stores.
func (t *AccountTx) MarkSeenElsewhere(keys []model.Key) error {
	return t.markSeenElsewhere(sqlOf(`s.key IN ?*`, list(keys)))
}

func (t *AccountTx) markSeenElsewhere(condition statement) error {
	keys, err := column[model.Key](&t.Shared.Reader, `SELECT s.key FROM states s CROSS JOIN subscriptions u CROSS JOIN entries e
		WHERE s.account_id = ? AND `+condition.text+` AND s.unread AND u.account_id = s.account_id AND u.feed_id = s.feed_id AND s.dated < u.seen_until
			AND e.key = s.key AND e.dated <> e.first_seen
			AND NOT EXISTS (SELECT 1 FROM imported_entries i WHERE i.account_id = s.account_id AND i.key = s.key)`,
		append([]any{t.account}, condition.args...)...)
	if err != nil {
		return err
	}
	return t.MarkRead(keys, 0)
}

// WasImported reports whether RememberImported was given a hash.
func (r *AccountReader) WasImported(setting Hash) (bool, error) {
	return scalar[bool](r.Shared, `SELECT TRUE FROM imported_settings WHERE account_id = ? AND hash = ?`, r.account, setting)
}

// RememberImported notes that a feed's settings, a rule or a view were imported,
// so that a later import does not undo what the account has done with them.
func (t *AccountTx) RememberImported(setting Hash) error {
	return t.Shared.Exec(`INSERT INTO imported_settings (account_id, hash) VALUES (?, ?) ON CONFLICT DO NOTHING`, t.account, setting)
}

// ImportStatus returns what SetImportStatus stored, or "".
func (r *AccountReader) ImportStatus() (string, error) {
	return scalar[string](r.Shared, `SELECT import_status FROM accounts WHERE id = ?`, r.account)
}

// SetImportStatus stores how the account's last import on the server stands, as JSON.
func (t *AccountTx) SetImportStatus(encoded string) error {
	return t.setColumn(`import_status`, encoded)
}

// KeysAfter returns the account's next keys in order, also those that it does not list.
func (r *AccountReader) KeysAfter(after model.Key, limit int) ([]model.Key, error) {
	return column[model.Key](r.Shared, `SELECT key FROM states WHERE account_id = ? AND key > ? ORDER BY key LIMIT ?`, r.account, after, limit)
}

// AddArticle is SaveArticle, unless the account has an article for the entry.
func (t *AccountTx) AddArticle(key model.Key, article model.Article) error {
	has, err := scalar[bool](&t.Shared.Reader, `SELECT TRUE FROM articles WHERE account_id = ? AND key = ? AND html IS NOT NULL`, t.account, key)
	if err != nil || has {
		return err
	}
	return t.SaveArticle(key, article)
}
