package store

import (
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/match"
)

// RevisionDigest returns the digest under which a revision was stored. It
// cannot be computed again once the text has been pruned.
func (r *Reader) RevisionDigest(key model.Key, number int) (match.Digest, error) {
	digest, err := scalar[int64](r, `SELECT digest FROM revisions WHERE key = ? AND number = ?`, key, number)
	return match.Digest(digest), err
}

// MergeEntry moves the revisions, aliases and signals of the entry from to the entry
// into, and leaves its key pointing there. It returns what it added to the
// numbers of the revisions.
func (t *Tx) MergeEntry(feed model.FeedID, into, from model.Key) (shift int, err error) {
	if shift, err = t.lastRevision(into); err != nil {
		return 0, err
	}
	aliases, err := t.Aliases(from)
	if err != nil {
		return 0, err
	}
	for _, alias := range aliases {
		if err := t.AddAlias(into, alias.ID, alias.Since); err != nil {
			return 0, err
		}
	}
	return shift, t.execAll(
		sqlOf(`DELETE FROM revisions WHERE key = ? AND number = 0`, from),
		sqlOf(`UPDATE revisions SET key = ?, number = number + ? WHERE key = ?`, into, shift, from),
		sqlOf(`DELETE FROM aliases WHERE key = ?`, from),
		sqlOf(`DELETE FROM replies WHERE key = ?`, from),
		sqlOf(`DELETE FROM copies WHERE key = ?`, from),
		sqlOf(`INSERT INTO signals (feed_id, signal, key)
			SELECT feed_id, signal, CAST(? AS BIGINT) FROM signals WHERE feed_id = ? AND key = ? ON CONFLICT DO NOTHING`, into, feed, from),
		sqlOf(`DELETE FROM signals WHERE feed_id = ? AND key = ?`, feed, from),
		sqlOf(`UPDATE entries SET status = 'merged', merged_into = ?, link_hash = 0, title_hash = 0
			WHERE key = ? OR merged_into <> 0 AND merged_into = ?`, into, from, from))
}

// MergedInto returns the keys that were merged into an entry.
func (r *Reader) MergedInto(key model.Key) ([]model.Key, error) {
	return column[model.Key](r, `SELECT key FROM entries WHERE merged_into <> 0 AND merged_into = ?`, key)
}
