package store

import (
	"database/sql"

	"github.com/idemfeed/idem/internal/model"
)

// LastSeq returns the number of the last change in the account's log, or 0.
func (r *AccountReader) LastSeq() (model.Seq, error) {
	return scalar[model.Seq](r.Shared, `SELECT coalesce(max(seq), 0) FROM account_changes WHERE account_id = ?`, r.account)
}

// Changes returns at most limit changes of the account's log that follow after, in order.
func (r *AccountReader) Changes(after model.Seq, limit int) ([]model.Change, error) {
	return r.changes(`account_changes a CROSS JOIN changes c`,
		`a.account_id = ? AND a.seq > ? AND c.seq = a.seq ORDER BY a.seq LIMIT ?`, r.account, after, limit)
}

// LoggedBetween returns the number, kind and copy of the account's changes that follow after, up to last.
func (r *AccountReader) LoggedBetween(after, last model.Seq) ([]model.Change, error) {
	return collect(r.Shared, func(c *model.Change) []any { return []any{&c.Seq, &c.Kind, &c.CopyOf} },
		`SELECT seq, kind, copy_of FROM account_changes WHERE account_id = ? AND seq > ? AND seq <= ?`, r.account, after, last)
}

// ChangesOf returns the changes of some entries in order, with those from before the account had them.
// Of the account's own changes that gave it an entry, it has only an import.
func (r *AccountReader) ChangesOf(keys []model.Key) ([]model.Change, error) {
	changes, err := r.changes(`changes c LEFT JOIN account_changes a ON a.account_id = ? AND a.seq = c.seq`,
		`c.key IN ?* AND (c.account_id = 0 OR c.account_id = ? AND (c.kind <> 'new' OR c.reason = ?)) ORDER BY c.seq`, r.account, list(keys), r.account, ReasonImported)
	isImported := map[model.Key]bool{}
	for i, c := range changes {
		if c.Kind == model.New && isImported[c.Key] { // a poll has taken over the key
			changes[i].Kind, changes[i].Reason = model.Reidentified, reasonRecognised
		}
		isImported[c.Key] = isImported[c.Key] || c.Reason == ReasonImported
	}
	return changes, err
}

const (
	// ReasonImported is the reason of a private entry's first change.
	ReasonImported = "It was imported from another reader."
	// reasonRecognised replaces the reason of a feed's new entry for an account that had imported it.
	reasonRecognised = "The feed lists the entry that was imported."
)

func (r *AccountReader) changes(tables, condition string, args ...any) ([]model.Change, error) {
	var changes []model.Change
	err := r.Shared.each(func(rows *sql.Rows) error {
		var c Change
		var other model.Key
		var feedKind model.Kind
		err := rows.Scan(&c.Seq, &c.Key, &feedKind, &c.Kind, timestamp{&c.At}, &c.Title, &c.Reason, &c.Revision,
			&other, &c.CopyOf, &c.Backlog, &c.Edited, &c.Link, &c.FeedID, &c.Feed)
		if *c.other() = other; feedKind == model.New && c.Kind == model.Reidentified {
			c.Reason = reasonRecognised
		}
		changes = append(changes, c.Change)
		return err
	}, `SELECT c.seq, c.key, c.kind, coalesce(a.kind, c.kind), c.at, c.title, c.reason, c.revision,
			c.other, coalesce(a.copy_of, 0), c.backlog, c.edited, e.link, f.id, f.address
		FROM `+tables+` CROSS JOIN entries e CROSS JOIN feeds f WHERE e.key = c.key AND f.id = e.feed_id AND `+condition, args...)
	return changes, err
}

// PendingChange is a change of a feed that has not been applied to the account's states.
type PendingChange struct {
	Change
	// Subscribed reports that the account still follows the entry's feed.
	Subscribed bool
	// HasEntry and HasOther report that the account has the entry, and the one
	// that it was split from or merged into.
	HasEntry, HasOther bool
	Listed             bool
	HasCopies          bool
	// IsOwn marks a change from LogApplied.
	IsOwn bool
}

// pendingChanges are the tables and conditions for an account's pending changes.
// It takes the account twice. If accounts were joined, PostgreSQL would read the log from its start.
const pendingChanges = `changes c CROSS JOIN entries e CROSS JOIN subscriptions u
	WHERE c.seq > (SELECT applied_seq FROM accounts WHERE id = ?) AND c.account_id IN (0, u.account_id) AND e.key = c.key AND u.account_id = ? AND u.feed_id = e.feed_id`

// HasPendingChanges reports whether PendingChanges would return any.
func (r *AccountReader) HasPendingChanges() (bool, error) {
	return scalar[bool](r.Shared, `SELECT TRUE FROM `+pendingChanges+` ORDER BY c.seq LIMIT 1`, r.account, r.account)
}

// PendingChanges returns the next pending changes of the feeds that the account follows or once followed.
func (r *AccountReader) PendingChanges(limit int) ([]PendingChange, error) {
	var changes []PendingChange
	err := r.Shared.each(func(rows *sql.Rows) error {
		var c PendingChange
		var other model.Key
		var listed sql.NullBool
		err := rows.Scan(&c.Seq, &c.Key, &c.Kind, &c.Revision, &other, &c.FromRevision, &c.Edited, &c.ArrivesRead, &c.Backlog,
			&c.Subscribed, &listed, &c.HasOther, &c.HasCopies, &c.IsOwn)
		*c.other(), c.HasEntry, c.Listed = other, listed.Valid, listed.Bool
		changes = append(changes, c)
		return err
	}, `SELECT c.seq, c.key, c.kind, c.revision, c.other, c.other_revision, c.edited, c.arrives_read, c.backlog, u.state = 'active',
			(SELECT s.listed FROM states s WHERE s.account_id = u.account_id AND s.key = c.key),
			c.other <> 0 AND EXISTS (SELECT 1 FROM states s WHERE s.account_id = u.account_id AND s.key = c.other),
			EXISTS (SELECT 1 FROM copies o WHERE o.key = c.key), c.account_id <> 0
		FROM `+pendingChanges+` ORDER BY c.seq LIMIT ?`, r.account, r.account, limit)
	return changes, err
}

// AppendToLog adds applied changes to the account's log, with their kind and copy as the account sees them.
func (t *AccountTx) AppendToLog(changes []model.Change) error {
	// Most are new entries without a copy, and one statement adds all of those.
	var plain []model.Seq
	var others []model.Change
	for _, c := range changes {
		if c.Kind == model.New && c.CopyOf == 0 {
			plain = append(plain, c.Seq)
		} else {
			others = append(others, c)
		}
	}
	const into = `account_changes (account_id, seq, kind, copy_of)`
	if len(plain) > 0 {
		if err := t.Shared.Exec(`INSERT INTO `+into+` SELECT CAST(? AS BIGINT), n.value, 'new', 0 FROM ?* AS n`, t.account, list(plain)); err != nil {
			return err
		}
	}
	return insert(t.Shared, into, ``, others, func(c *model.Change) []any {
		return []any{int64(t.account), int64(c.Seq), string(c.Kind), int64(c.CopyOf)}
	})
}

// SetApplied records that the changes up to seq have been applied.
func (t *AccountTx) SetApplied(seq model.Seq) error {
	return t.Shared.Exec(`UPDATE accounts SET applied_seq = ? WHERE id = ? AND applied_seq < ?`, seq, t.account, seq)
}

// Log logs changes that concern this account alone, and fills in their numbers.
// The account must have no pending changes, or its log would be out of order.
func (t *AccountTx) Log(changes []model.Change) error {
	if err := t.LogApplied(changes); err != nil || len(changes) == 0 {
		return err
	}
	if err := t.AppendToLog(changes); err != nil {
		return err
	}
	return t.SetApplied(changes[len(changes)-1].Seq)
}

// LogApplied is Log for an account that has pending changes. These become pending
// too, and only have to be appended to its log.
func (t *AccountTx) LogApplied(changes []model.Change) error {
	rows := make([]Change, len(changes))
	for i := range changes {
		rows[i].Change = changes[i]
	}
	err := t.Shared.log(t.account, rows)
	for i := range changes {
		changes[i].Seq = rows[i].Seq
	}
	return err
}

// AccountsBehind returns the accounts that have not applied the whole log, or have not run their rules on it.
func (r *Reader) AccountsBehind() ([]model.Account, error) {
	return collect(r, accountFields, accountColumns+` WHERE applied_seq < (SELECT max(seq) FROM changes)
		OR rules_seq < applied_seq AND id IN (SELECT account_id FROM rules) ORDER BY id`)
}
