package store

import (
	"slices"

	"github.com/idemfeed/idem/internal/model"
)

// AddStates gives the account entries that it does not have yet, listed and unread.
func (t *AccountTx) AddStates(keys []model.Key) error {
	if len(keys) == 0 {
		return nil
	}
	if err := t.Shared.Exec(`INSERT INTO states (account_id, key, feed_id, dated, listed, unread, arrival)
		SELECT CAST(? AS BIGINT), key, feed_id, dated, TRUE, TRUE, `+nextArrival+` FROM entries WHERE key IN ?*`, t.account, t.account, list(keys)); err != nil {
		return err
	}
	return t.recordAddedStates(keys)
}

// AddStateLike gives the account an entry in the list, and with the star, of one
// that it has. The entry is unread unless revision of that one was read.
func (t *AccountTx) AddStateLike(key, like model.Key, revision int) error {
	if err := t.Shared.Exec(`INSERT INTO states (account_id, key, feed_id, dated, listed, unread, starred, seen, arrival)
		SELECT s.account_id, e.key, s.feed_id, e.dated, s.listed, s.seen < ?, s.starred, CASE WHEN s.seen < ? THEN 0 ELSE e.revision END, `+nextArrival+`
		FROM states s CROSS JOIN entries e WHERE s.account_id = ? AND s.key = ? AND e.key = ?`,
		revision, revision, t.account, t.account, like, key); err != nil {
		return err
	}
	return t.recordAddedStates([]model.Key{key})
}

// nextArrival selects the number of an account's next group of new states.
const nextArrival = `1 + coalesce((SELECT latest.arrival FROM accounts a CROSS JOIN states latest
	WHERE a.id = ? AND latest.account_id = a.id AND latest.key = a.last_key), 0)`

// recordAddedStates adds new states to the sums of their subscriptions, moves the account's
// LastKey, and asks for their articles where a subscription wants those.
func (t *AccountTx) recordAddedStates(keys []model.Key) error {
	if err := t.Shared.Exec(`UPDATE accounts SET last_key = ? WHERE id = ?`, slices.Max(keys), t.account); err != nil {
		return err
	}
	fullText, err := column[bool](&t.Shared.Reader, `UPDATE subscriptions SET entries = subscriptions.entries + added.entries, unread = subscriptions.unread + added.unread
		FROM (SELECT feed_id + 0 AS feed_id, count(*) AS entries, count(*) FILTER (WHERE unread) AS unread FROM states
			WHERE account_id = ? AND key IN ?* AND listed GROUP BY 1) AS added
		WHERE subscriptions.account_id = ? AND subscriptions.feed_id = added.feed_id RETURNING full_text`, t.account, list(keys), t.account)
	if err != nil || !slices.Contains(fullText, true) {
		return err
	}
	return t.QueueArticles(keys)
}

// updateStates applies assignments to the account's states of some entries.
func (t *AccountTx) updateStates(keys []model.Key, assignments string, args ...any) error {
	if len(keys) == 0 {
		return nil
	}
	return t.Shared.Exec(`UPDATE states SET `+assignments+` WHERE account_id = ? AND key IN ?*`, append(args, t.account, list(keys))...)
}

// SetListed puts entries into the account's lists, or takes them out.
func (t *AccountTx) SetListed(keys []model.Key, listed bool) error {
	return t.updateStates(keys, `listed = ?`, listed)
}

// MarkRead marks entries as read at their current revisions. A batch other than
// 0 is noted on those that were unread or updated, for UndoBatch.
func (t *AccountTx) MarkRead(keys []model.Key, batch model.Batch) error {
	return t.updateStates(keys, `batch = CASE WHEN unread OR updated THEN CAST(? AS BIGINT) ELSE 0 END,
		seen_before = CASE WHEN unread THEN 0 ELSE seen END, unread = FALSE, updated = FALSE,
		seen = (SELECT revision FROM entries WHERE entries.key = states.key)`, batch)
}

// MarkReadEarlier marks an entry as read at a revision that is not its current
// one, and so as updated. It leaves alone an entry whose current revision was read.
func (t *AccountTx) MarkReadEarlier(key model.Key, revision int) error {
	return t.updateStates([]model.Key{key}, `seen = CASE WHEN unread OR updated THEN CAST(? AS BIGINT) ELSE seen END,
		updated = (unread OR updated), unread = FALSE, batch = 0`, revision)
}

// MarkUpdated marks entries as read at a revision that is not known, and edited since.
func (t *AccountTx) MarkUpdated(keys []model.Key) error {
	return t.updateStates(keys, `unread = FALSE, updated = TRUE, seen = 0, batch = 0`)
}

// MarkUnread marks entries as unread.
func (t *AccountTx) MarkUnread(keys []model.Key) error {
	return t.updateStates(keys, `unread = TRUE, updated = FALSE, seen = 0, batch = 0`)
}

// Star stars or unstars entries.
func (t *AccountTx) Star(keys []model.Key, starred bool) error {
	return t.updateStates(keys, `starred = ?`, starred)
}

// MarkEdited flags a read entry as updated, unless it is back at the revision that was read.
func (t *AccountTx) MarkEdited(key model.Key, revision int) error {
	return t.updateStates([]model.Key{key}, `updated = (NOT unread AND seen <> ?)`, revision)
}

// Marks is what the account has done with an entry.
type Marks struct {
	Listed, Unread, Starred bool
	// Played is how far its recording was played, in seconds.
	Played int
}

// Marks returns the account's marks on an entry, also on one that was merged into another.
func (r *AccountReader) Marks(key model.Key) (Marks, error) {
	return one(r.Shared, model.NoEntry(key), func(m *Marks) []any { return []any{&m.Listed, &m.Unread, &m.Starred, &m.Played} },
		`SELECT listed, unread, starred, played FROM states WHERE account_id = ? AND key = ?`, r.account, key)
}

// SetMarks replaces the account's marks on an entry.
func (t *AccountTx) SetMarks(key model.Key, marks Marks) error {
	keys := []model.Key{key}
	if err := t.updateStates(keys, `listed = ?, starred = ?, played = ?`, marks.Listed, marks.Starred, marks.Played); err != nil {
		return err
	}
	if marks.Unread {
		return t.MarkUnread(keys)
	}
	return t.MarkRead(keys, 0)
}

// UndoBatch makes unread or updated again what a batch marked read and nothing
// has marked since. It returns how many articles those were.
func (t *AccountTx) UndoBatch(batch model.Batch) (int, error) {
	const inBatch = `account_id = ? AND batch <> 0 AND batch = ?`
	articles, err := scalar[int](&t.Shared.Reader, `SELECT count(DISTINCT coalesce(-c.article, s.key))
		FROM states s LEFT JOIN copies c ON c.key = s.key WHERE `+inBatch, t.account, batch)
	if err != nil {
		return 0, err
	}
	return articles, t.Shared.Exec(`UPDATE states SET unread = (seen_before = 0), updated = (seen_before <> 0), seen = seen_before, batch = 0
		WHERE `+inBatch, t.account, batch)
}

// NewBatch returns a batch that has not been used.
func (t *AccountTx) NewBatch() (model.Batch, error) {
	number, err := t.Shared.nextNumber("batches")
	return model.Batch(number), err
}

// SeenRevision returns the number of the revision that was read, or 0.
func (r *AccountReader) SeenRevision(key model.Key) (int, error) {
	return scalar[int](r.Shared, `SELECT seen FROM states WHERE account_id = ? AND key = ?`, r.account, key)
}

// LiveUnder returns the live entries of a subscription that are listed, or that
// are not, in the order of their keys. They include those of subscriptions merged into it.
func (r *AccountReader) LiveUnder(feed model.FeedID, listed bool) ([]model.Key, error) {
	return column[model.Key](r.Shared, `SELECT s.key FROM states s CROSS JOIN entries e
		WHERE s.account_id = ? AND s.feed_id = ? AND s.listed = ? AND e.key = s.key AND e.status = 'live' ORDER BY s.key + 0`, r.account, feed, listed)
}
