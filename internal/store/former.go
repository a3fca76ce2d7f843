package store

import (
	"reflect"
	"slices"
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// An entry's former revisions are those that one account had before a poll of this
// feed brought the entry: in another Idem, or in a feed that it shared. They are
// stored in a private entry that is merged into it, so no other account sees them.

// SeenContent is a revision with the times of the first and the last poll that had it.
type SeenContent struct {
	*Content
	At time.Time
	// LastSeen is zero for a text from another reader, which is not as a poll had it.
	LastSeen time.Time
}

// AddFormerRevisions gives an entry former revisions. holder is from NewKeys.
func (t *AccountTx) AddFormerRevisions(key, holder model.Key, revisions []SeenContent) error {
	err := t.Shared.Exec(`INSERT INTO entries (key, feed_id, status, merged_into, imported_by, first_seen, arrived_at, seed, revision, shown,
			title, excerpt, link, author, link_hash, text_hash)
		SELECT CAST(? AS BIGINT), feed_id, 'merged', key, CAST(? AS BIGINT), 0, 0, 0, 0, 0, '', '', '', '', 0, 0 FROM entries WHERE key = ?`, holder, t.account, key)
	if err != nil {
		return err
	}
	var number int64
	return insert(t.Shared, `revisions (key, number, at, last_seen, digest, body)`, ``, revisions, func(r *SeenContent) []any {
		number++
		return []any{int64(holder), number, r.At, r.LastSeen, int64(0), []byte(r.Body)}
	})
}

// SetLastSeen stores when a revision of a private entry was last in a poll.
func (t *AccountTx) SetLastSeen(key model.Key, number int, at time.Time) error {
	if at.IsZero() {
		return nil
	}
	return t.Shared.Exec(`UPDATE revisions SET last_seen = ? WHERE key = ? AND number = ?`, at, key, number)
}

// KeepAllRevisions makes MergePrivateEntry keep a private entry's texts from another reader too.
func (t *AccountTx) KeepAllRevisions(key model.Key) error {
	return t.Shared.Exec(`UPDATE revisions SET last_seen = at WHERE key = ? AND last_seen = 0`, key)
}

// dropRewrittenRevisions deletes a private entry's texts from another reader.
// They differ from the feed's without an edit, so they are no part of its history.
func dropRewrittenRevisions(key model.Key) statement {
	return sqlOf(`DELETE FROM revisions WHERE key = ? AND last_seen = 0`, key)
}

// formerRevisions returns the account's former revisions of an entry, oldest first.
func (r *AccountReader) formerRevisions(key model.Key) ([]model.Revision, error) {
	return collect(r.Shared, func(v *model.Revision) []any {
		return bodyFields(&v.Content, timestamp{&v.At}, timestamp{&v.LastSeen})
	}, `SELECT v.at, CASE WHEN v.last_seen < v.at THEN v.at ELSE v.last_seen END, `+bodyColumns+` FROM entries e CROSS JOIN revisions v
		WHERE e.merged_into <> 0 AND e.merged_into = ? AND e.imported_by = ? AND v.key = e.key ORDER BY v.at, v.key, v.number`, key, r.account)
}

// withFormer puts former revisions before the feed's, numbered up to -1. One that
// equals another only adds its times to that.
func withFormer(revisions, former []model.Revision) []model.Revision {
	var distinct []model.Revision
	for _, f := range former {
		if !extendEqual(revisions, f) && !extendEqual(distinct, f) {
			distinct = append(distinct, f)
		}
	}
	for i := range distinct {
		distinct[i].Number = i - len(distinct)
	}
	return append(distinct, revisions...)
}

// extendEqual adds the times of other to the revision with the same content, if there is one.
func extendEqual(revisions []model.Revision, other model.Revision) bool {
	i := slices.IndexFunc(revisions, func(r model.Revision) bool {
		r.Content.ID = other.Content.ID // another id makes no revision
		return r.Content.Content == other.Content.Content && reflect.DeepEqual(r.Content, other.Content)
	})
	if i < 0 {
		return false
	}
	if other.At.Before(revisions[i].At) {
		revisions[i].At = other.At
	}
	if other.LastSeen.After(revisions[i].LastSeen) {
		revisions[i].LastSeen = other.LastSeen
	}
	return true
}
