package store

import (
	"cmp"
	"database/sql"
	"slices"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/match"
)

// revisionBefore selects the last revision of the entry e that was first seen up to a time, or 0.
const revisionBefore = `coalesce((SELECT b.number FROM revisions b WHERE b.key = e.key AND b.number > 0 AND b.at <= ? ORDER BY b.number DESC LIMIT 1), 0)`

// firstRevision selects the first revision of the entry e. After a split that need not be 1.
const firstRevision = `(SELECT min(b.number) FROM revisions b WHERE b.key = e.key AND b.number > 0)`

// ArchiveAt is Archive for an older poll. An entry whose current revision came
// later has the one of that time in its place, or else its first.
func (r *Reader) ArchiveAt(id model.FeedID, at time.Time) match.Archive {
	return archiveAt{archive{r, id}, at}
}

type archiveAt struct {
	archive
	at time.Time
}

func (a archiveAt) Load(keys []match.Key) ([]match.Known, error) {
	known, err := a.Known(keys)
	if err != nil {
		return nil, err
	}
	return known, a.each(func(rows *sql.Rows) error {
		var key model.Key
		var number int
		var digest int64
		var content feed.Entry
		if err := rows.Scan(bodyFields(&content, &key, &number, &digest)...); err != nil {
			return err
		}
		if i, found := slices.BinarySearchFunc(known, key, func(k match.Known, key model.Key) int { return cmp.Compare(k.Key, key) }); found {
			k, revision := &known[i], match.Revision{Number: number, Digest: match.Digest(digest)}
			if k.Latest, k.Current = content, number; !slices.Contains(k.Revisions, revision) {
				k.Revisions = slices.Insert(k.Revisions, 0, revision)
			}
		}
		return nil
	}, `SELECT e.key, v.number, v.digest, `+bodyColumns+` FROM entries e CROSS JOIN revisions c CROSS JOIN revisions v
		WHERE e.key IN ?* AND c.key = e.key AND c.number = e.revision AND c.at > ?
			AND v.key = e.key AND v.number = coalesce(nullif(`+revisionBefore+`, 0), `+firstRevision+`)`, list(keys), a.at, a.at)
}

// Timeline says where a row of an older poll stands among its entry's revisions.
type Timeline struct {
	// Equal is the revision with the row's digest, and Before the last one that
	// was first seen up to the poll's time. Either may be 0.
	Equal, Before int
	First         int
	// FewRevisions reports that the entry has room for one that was judged noise.
	FewRevisions bool
	// IsLatest reports that the current revision has no time later than the poll's.
	IsLatest bool
}

// Timeline returns the Timeline of a row.
func (r *Reader) Timeline(key model.Key, digest match.Digest, at time.Time) (Timeline, error) {
	return one(r, model.NoEntry(key), func(t *Timeline) []any { return []any{&t.Equal, &t.Before, &t.First, &t.FewRevisions, &t.IsLatest} },
		`SELECT coalesce((SELECT coalesce(nullif(v.number, 0), e.revision) FROM revisions v WHERE v.key = e.key AND v.digest = ? ORDER BY v.number DESC LIMIT 1), 0),
			`+revisionBefore+`, `+firstRevision+`, e.revision <= ?, c.at <= ? AND c.last_seen <= ?
		FROM entries e CROSS JOIN revisions c WHERE e.key = ? AND c.key = e.key AND c.number = e.revision`, int64(digest), at, keptNoise, at, at, key)
}

// SeenOrDeletedAfter returns those of the entries that a poll after a time has had
// or deleted. It need not return one that the feed's latest poll has.
func (r *Reader) SeenOrDeletedAfter(keys []model.Key, at time.Time) ([]model.Key, error) {
	return column[model.Key](r, `SELECT key FROM revisions WHERE key IN ?* AND (at > ? OR last_seen > ?)
		UNION SELECT key FROM changes WHERE key IN ?* AND kind = 'deleted' AND at > ?`, list(keys), at, at, list(keys), at)
}

// InsertRevision gives an entry a revision under that number, and leaves its
// current text alone. Later revisions move up by one, wherever they are referred to.
func (t *Tx) InsertRevision(feed model.FeedID, key model.Key, number int, content *Content, at time.Time) error {
	shift := func(column string) string {
		return column + ` = ` + column + ` + CASE WHEN ` + column + ` >= ? THEN 1 ELSE 0 END`
	}
	return t.execAll(
		// In two steps, since the primary key is checked after each row.
		sqlOf(`UPDATE revisions SET number = -number WHERE key = ? AND number >= ?`, key, number),
		sqlOf(`UPDATE revisions SET number = 1 - number WHERE key = ? AND number < 0`, key),
		sqlOf(`INSERT INTO revisions (key, number, at, digest, body) VALUES (?, ?, ?, ?, ?)`, key, number, at, int64(content.Digest), []byte(content.Body)),
		sqlOf(`UPDATE entries SET `+shift("revision")+`, `+shift("shown")+` WHERE key = ?`, number, number, key),
		sqlOf(`UPDATE changes SET revision = revision + 1 WHERE key = ? AND revision >= ?`, key, number),
		sqlOf(`UPDATE states SET `+shift("seen")+`, `+shift("seen_before")+`
			WHERE key = ? AND account_id IN (SELECT account_id FROM subscriptions WHERE feed_id = ?)`, number, number, key, feed))
}
