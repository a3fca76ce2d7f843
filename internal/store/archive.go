package store

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/match"
)

// Version counts the writes of a feed's memory.
type Version int64

// ErrStale means that a feed's history changed after decisions were based on it.
var ErrStale = errors.New("the feed changed meanwhile")

// Memory returns what the matcher remembers of a feed.
func (r *Reader) Memory(id model.FeedID) (memory match.Memory, version Version, err error) {
	err = r.each(func(rows *sql.Rows) error {
		var encoded []byte
		if err := rows.Scan(&version, &encoded); err != nil || len(encoded) == 0 {
			return err
		}
		return memory.UnmarshalBinary(encoded)
	}, `SELECT version, memory FROM memories WHERE feed_id = ?`, id)
	return memory, version, err
}

// SaveMemory replaces a feed's memory and adds signals to its index. It returns ErrStale
// unless the memory is still at that version.
func (t *Tx) SaveMemory(id model.FeedID, version Version, memory match.Memory, filings []match.Filing) error {
	encoded, err := memory.MarshalBinary()
	if err != nil {
		return err
	}
	changed, err := t.count(`UPDATE memories SET version = version + 1, memory = ? WHERE feed_id = ? AND version = ?`,
		encoded, id, version)
	if err != nil {
		return err
	}
	if changed == 0 {
		return ErrStale
	}
	return insert(t, `signals (feed_id, signal, key)`, `ON CONFLICT DO NOTHING`, filings,
		func(f *match.Filing) []any { return []any{int64(id), int64(f.Signal), int64(f.Key)} })
}

// Archive returns a feed's history as the matcher reads it.
func (r *Reader) Archive(id model.FeedID) match.Archive { return archive{r, id} }

type archive struct {
	*Reader
	feed model.FeedID
}

func (a archive) Find(signals []match.Signal, limit int) (map[match.Signal][]match.Key, error) {
	return highestKeys(a.Reader, signals, `signals WHERE feed_id = ? AND signal = h.value`, a.feed, limit)
}

func (a archive) Load(keys []match.Key) ([]match.Known, error) { return a.Known(keys) }

// highestKeys looks up each hash in an index, and returns the highest keys of
// each. from is a table with a condition on h.value. The last argument is the
// limit, which keeps the cost apart from how common a value is.
func highestKeys[H ~int64 | ~uint64](r *Reader, hashes []H, from string, args ...any) (map[H][]model.Key, error) {
	found := map[H][]model.Key{}
	if len(hashes) == 0 {
		return found, nil
	}
	err := r.each(func(rows *sql.Rows) error {
		var hash int64
		var joined sql.NullString
		if err := rows.Scan(&hash, &joined); err != nil || !joined.Valid {
			return err
		}
		var keys []model.Key
		for text := range strings.SplitSeq(joined.String, ",") {
			key, err := strconv.ParseInt(text, 10, 64)
			if err != nil {
				return err
			}
			keys = append(keys, model.Key(key))
		}
		slices.Sort(keys)
		slices.Reverse(keys)
		found[H(hash)] = keys
		return nil
	}, `SELECT h.value, (SELECT string_agg(CAST(key AS TEXT), ',')
			FROM (SELECT key FROM `+from+` ORDER BY key DESC LIMIT ?) AS highest)
		FROM ?* AS h`, append(args, list(hashes))...)
	return found, err
}

// recentRevisions is how many revisions up to the current one the matcher is
// given, so that a poll takes no longer for an entry that has thousands.
const recentRevisions = 32

// Known returns entries as the matcher sees them, in the order of their keys.
// Those that were merged into others are left out.
func (r *Reader) Known(keys []model.Key) ([]match.Known, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	var known []match.Known
	indexOf := make(map[model.Key]int, len(keys))
	err := r.each(func(rows *sql.Rows) error {
		var k match.Known
		var id string
		if err := rows.Scan(bodyFields(&k.Latest, &k.Key, &k.Current, timestamp{&k.FirstSeen}, raw{&id})...); err != nil {
			return fmt.Errorf("entry %d: %w", k.Key, err)
		}
		k.Latest.ID = id
		indexOf[k.Key] = len(known)
		known = append(known, k)
		return nil
	}, `SELECT e.key, e.revision, e.first_seen, e.id, `+bodyColumns+`
		FROM entries e JOIN revisions v ON v.key = e.key AND v.number = e.shown
		WHERE e.key IN ?* ORDER BY e.key`, list(keys))
	if err != nil {
		return nil, err
	}
	err = r.each(func(rows *sql.Rows) error {
		var key model.Key
		var number int
		var digest int64
		var alias string
		if err := rows.Scan(&key, &number, &digest, raw{&alias}); err != nil {
			return err
		}
		i, ok := indexOf[key]
		switch {
		case ok && alias != "":
			known[i].Aliases = append(known[i].Aliases, alias)
		case ok:
			known[i].Revisions = append(known[i].Revisions, match.Revision{Number: number, Digest: match.Digest(digest)})
		}
		return nil
	}, `SELECT v.key, v.number, v.digest, NULL FROM entries e CROSS JOIN revisions v
			WHERE e.key IN ?* AND v.key = e.key AND v.number > CASE WHEN e.revision > ? THEN e.revision - ? ELSE 0 END
		UNION ALL SELECT key, number, 0, id FROM aliases WHERE key IN ?* ORDER BY 1, 2`, list(keys), recentRevisions, recentRevisions, list(keys))
	return known, err
}
