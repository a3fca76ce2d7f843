package output

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/store"
)

// tombstones returns the deletions in the scope, the latest first. An id
// that a live entry of the scope has gets none, so that no feed can delete
// another's entry.
func (c *chooser) tombstones(items []item) ([]feed.Tombstone, error) {
	keys, err := c.reader.DeletedKeys()
	if err != nil || len(keys) == 0 {
		return nil, err
	}
	if keys, err = c.reader.Satisfying(c.Terms, keys); err != nil {
		return nil, err
	}
	entries, err := c.reader.OutputEntries(keys)
	if err != nil {
		return nil, err
	}
	deleted := slices.SortedFunc(maps.Values(entries), func(a, b store.OutputEntry) int {
		return cmp.Or(b.Changed.Compare(a.Changed), cmp.Compare(b.Key, a.Key))
	})
	if old := slices.IndexFunc(deleted, func(s store.OutputEntry) bool { return s.Changed.Before(c.since) }); old >= 0 && !c.Deleted {
		deleted = deleted[:min(len(deleted), max(old, minEntries))]
	}
	live, err := c.liveWithSameID(deleted)
	if err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, it := range slices.Concat(items, live) {
		taken[it.id] = true
	}
	var found []feed.Tombstone
	for _, s := range deleted {
		if id := c.cleanID(s, c.format); !taken[id] {
			taken[id] = true
			// A tombstone that is older than its entry would not count (RFC 6721, 3).
			when := slices.MaxFunc([]time.Time{s.Changed, s.Date}, time.Time.Compare)
			found = append(found, feed.Tombstone{Ref: id, When: when.Truncate(time.Second)})
		}
	}
	return found, nil
}
