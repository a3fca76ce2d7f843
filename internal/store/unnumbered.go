package store

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/idemfeed/idem/internal/model"
)

// Polls that commit concurrently cannot number their changes in the order of their commits.
// They store them unnumbered, and a Serial write moves them to the log.

// logLater stores the changes of one poll, whose feed the transaction has locked.
func (t *Tx) logLater(changes []Change) error {
	encoded, err := json.Marshal(changes)
	if err != nil {
		return err
	}
	feed := changes[0].FeedID
	return t.Exec(`INSERT INTO unnumbered_changes (feed_id, number, changes)
		SELECT CAST(? AS BIGINT), coalesce(max(number), 0) + 1, ? FROM unnumbered_changes WHERE feed_id = ?`, feed, string(encoded), feed)
}

// HasUnnumberedChanges reports whether NumberChanges has work to do.
func (r *Reader) HasUnnumberedChanges() (bool, error) {
	if r.dialect.Embedded() {
		return false, nil
	}
	return scalar[bool](r, `SELECT TRUE FROM unnumbered_changes LIMIT 1`)
}

// HasUnnumberedChanges reports whether one of the account's feeds has changes that are not in the log yet.
func (r *AccountReader) HasUnnumberedChanges() (bool, error) {
	if r.Shared.dialect.Embedded() {
		return false, nil
	}
	return scalar[bool](r.Shared, `SELECT TRUE FROM unnumbered_changes n CROSS JOIN subscriptions u
		WHERE u.account_id = ? AND u.feed_id = n.feed_id LIMIT 1`, r.account)
}

// NumberChanges moves the unnumbered changes to the log, and returns them. It does
// nothing outside a Serial write.
func (t *Tx) NumberChanges() ([]Change, error) {
	if t.dialect.Embedded() || t.queue != Serial {
		return nil, nil
	}
	t.numbered = true
	return t.numberChanges()
}

// HasNumbered reports whether the polls that were committed before the transaction began are in the log.
func (t *Tx) HasNumbered() bool { return t.numbered }

func (t *Tx) numberChanges() ([]Change, error) {
	type poll struct {
		feed    model.FeedID
		number  int
		changes []Change
	}
	polls, err := collect(&t.Reader, func(p *poll) []any { return []any{&p.feed, &p.number, jsonText[[]Change]{&p.changes}} },
		`DELETE FROM unnumbered_changes RETURNING feed_id, number, changes`)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(polls, func(a, b poll) int { return cmp.Or(cmp.Compare(a.feed, b.feed), a.number-b.number) })
	var changes []Change
	for _, p := range polls {
		changes = append(changes, p.changes...)
	}
	return changes, t.Log(changes)
}

// LockFeed waits for the polls of a feed that are being committed, and keeps
// others from committing until the transaction ends.
func (t *Tx) LockFeed(id model.FeedID) error {
	if t.dialect.Embedded() {
		return nil
	}
	return t.Exec(`SELECT FROM feeds WHERE id = ? FOR NO KEY UPDATE`, id)
}

// MissedCopies returns those of the entries that are no copy, but share an id, a link
// or a title with another feed's entry that arrived within a minute of them.
func (r *Reader) MissedCopies(keys []model.Key) ([]model.Key, error) {
	const concurrent = `o.feed_id <> e.feed_id AND abs(o.arrived_at - e.arrived_at) < 60000000`
	near := func(column string) string {
		return `e.` + column + ` <> 0 AND EXISTS (SELECT 1 FROM (SELECT feed_id, arrived_at FROM entries
			WHERE ` + column + ` = e.` + column + ` ORDER BY key DESC LIMIT 12) AS o WHERE ` + concurrent + `)`
	}
	return column[model.Key](r, `SELECT e.key FROM entries e WHERE e.key IN ?* AND NOT EXISTS (SELECT 1 FROM copies c WHERE c.key = e.key)
		AND (`+near("link_hash")+` OR `+near("title_hash")+` OR EXISTS (SELECT 1 FROM aliases ours WHERE ours.key = e.key AND EXISTS
			(SELECT 1 FROM (SELECT key FROM aliases WHERE id_hash = ours.id_hash ORDER BY key DESC LIMIT 12) AS holder
				WHERE holder.key <> e.key AND (SELECT `+concurrent+` FROM entries o WHERE o.key = holder.key))))
		ORDER BY e.key`, list(keys))
}
