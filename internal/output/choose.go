package output

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/copies"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// choose returns the entries of a feed in its order: each article once, and each id once.
func choose(reader *store.AccountReader, r request) ([]item, error) {
	r.selection.Copies = false
	newest, err := reader.Select(r.selection)
	if err != nil {
		return nil, err
	}
	pinned := model.KeySet(model.KeysAt(newest))
	wanted := maps.Clone(pinned)
	if !r.since.IsZero() {
		if err := addArholders(reader, r, wanted); err != nil {
			return nil, err
		}
	}
	keys := slices.Sorted(maps.Keys(wanted))
	c, err := newChoice(reader, r, keys)
	if err != nil {
		return nil, err
	}
	var items []item
	for _, key := range keys {
		// A late copy must not bring back an entry that readers may have forgotten.
		if it, found := c.pick(key); found && (pinned[key] || !it.Arrived.Before(r.since)) {
			items = append(items, it)
		}
	}
	if items, err = resolveSharedIDs(reader, items); err != nil {
		return nil, err
	}
	slices.SortFunc(items, func(a, b item) int { return cmp.Or(a.Date.Compare(b.Date), cmp.Compare(a.Key, b.Key)) })
	if r.selection.Order != model.OldestFirst {
		slices.Reverse(items)
	}
	return items, nil
}

// addArholders goes back from the last arother, so that its time depends on the
// window and not on the history. It ends at a page with nothing in the window.
func addArholders(reader *store.AccountReader, r request, wanted map[model.Key]bool) error {
	selection := r.selection
	selection.Order, selection.Limit = model.LastArrivedFirst, pageSize
	for {
		page, err := reader.Select(selection)
		if err != nil {
			return err
		}
		entries, err := reader.OutputEntries(model.KeysAt(page))
		maps.DeleteFunc(entries, func(_ model.Key, s store.OutputEntry) bool { return s.Arrived.Before(r.since) })
		for key := range entries {
			wanted[key] = true
		}
		if err != nil || len(entries) == 0 || len(page) < pageSize {
			return err
		}
		selection.After = page[len(page)-1]
	}
}

// choice picks the copy to serve for each article. Copies may differ in their
// ids, so the one that readers have been given must stay.
type choice struct {
	format   feed.Format
	copiesOf map[model.Key][]model.Key
	entries  map[model.Key]store.OutputEntry
	// selected has the copies that the request's selection has too.
	selected, delivered map[model.Key]bool
}

func newChoice(reader *store.AccountReader, r request, keys []model.Key) (*choice, error) {
	pairs, err := reader.Copies(keys)
	if err != nil {
		return nil, err
	}
	c := &choice{format: r.format, copiesOf: map[model.Key][]model.Key{}}
	var involved []model.Key
	for _, pair := range pairs {
		c.copiesOf[pair.Key] = append(c.copiesOf[pair.Key], pair.Copy)
		involved = append(involved, pair.Key, pair.Copy)
	}
	if c.selected, err = selectedAmong(reader, r.selection, involved); err != nil {
		return nil, err
	}
	delivered, err := reader.Delivered(r.recipient, involved)
	if err != nil {
		return nil, err
	}
	c.delivered = model.KeySet(delivered)
	c.entries, err = reader.OutputEntries(slices.Concat(keys, involved))
	return c, err
}

func selectedAmong(reader *store.AccountReader, selection store.Selection, keys []model.Key) (map[model.Key]bool, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	selection.Keys, selection.Copies, selection.Limit = keys, true, len(keys)
	positions, err := reader.Select(selection)
	return model.KeySet(model.KeysAt(positions)), err
}

// pick returns what to serve for a listed entry: the copy that the recipient knows,
// else the first to arrive. Under an equal id, the listed one has the better text.
func (c *choice) pick(listed model.Key) (item, bool) {
	all := slices.Sorted(slices.Values(append(c.copiesOf[listed], listed)))
	eligible := slices.DeleteFunc(slices.Clone(all), func(key model.Key) bool {
		s, found := c.entries[key]
		return !found || s.Status == model.StatusDeleted || key != listed && !c.selected[key] && !c.delivered[key]
	})
	if len(eligible) == 0 {
		return item{}, false
	}
	chosen := c.entries[eligible[max(0, slices.IndexFunc(eligible, func(key model.Key) bool { return c.delivered[key] }))]]
	id := cleanID(chosen, c.format)
	if slices.Contains(eligible, listed) && cleanID(c.entries[listed], c.format) == id {
		chosen = c.entries[listed]
	}
	return item{OutputEntry: chosen, id: id, copies: all}, true
}

// resolveSharedIDs leaves each id to one entry. Two can have the same if they arrived as
// copies and one was then rewritten.
func resolveSharedIDs(reader *store.AccountReader, items []item) ([]item, error) {
	byID := make(map[string][]item, len(items))
	for _, it := range items {
		byID[it.id] = append(byID[it.id], it)
	}
	resolved := make([]item, 0, len(items))
	for _, holders := range byID {
		if len(holders) > 1 {
			candidates, err := reader.Shared.CopyCandidates(keysOfItems(holders))
			if err != nil {
				return nil, err
			}
			holders = assignSharedID(holders, candidates)
		}
		resolved = append(resolved, holders...)
	}
	return resolved, nil
}

// assignSharedID leaves their id to the entry whose site the id or another holder's link
// names, else to the earliest. An entry's own link proves nothing, since a forger
// can change it. The others get ids of their own, so that no feed can hide
// another's entry; only a site's own entry displaces those with a like title.
func assignSharedID(holders []item, candidates map[model.Key]*store.CopyCandidate) []item {
	owns := func(it, other item) bool {
		l := candidates[it.Key]
		return l != nil && it.Key != other.Key && (copies.OwnsID(l.Feed, it.id) || copies.OnSite(l.Feed, other.Link))
	}
	slices.SortFunc(holders, func(a, b item) int { return cmp.Compare(a.Key, b.Key) })
	keeper := holders[max(0, slices.IndexFunc(holders, func(it item) bool {
		return slices.ContainsFunc(holders, func(other item) bool { return owns(it, other) })
	}))]
	resolved := []item{keeper}
	for _, it := range holders {
		if it.Key != keeper.Key && (!owns(keeper, it) || !copies.SimilarTitles(it.Title, keeper.Title)) {
			it.id = clean.Derive(it.id + " " + strconv.FormatInt(int64(it.Key), 10))
			resolved = append(resolved, it)
		}
	}
	return resolved
}

// tombstones returns the deletions in a request's scope, the latest first. An id
// that a live entry of the scope has gets none, so that no feed can delete
// another's entry.
func tombstones(reader *store.AccountReader, r request, items []item, since time.Time) ([]feed.Tombstone, error) {
	scope := store.Selection{Terms: r.selection.Terms}
	selection := scope
	selection.Deleted, selection.Copies, selection.Limit = true, true, math.MaxInt32
	positions, err := reader.Select(selection)
	if err != nil || len(positions) == 0 {
		return nil, err
	}
	entries, err := reader.OutputEntries(model.KeysAt(positions))
	if err != nil {
		return nil, err
	}
	deleted := slices.SortedFunc(maps.Values(entries), func(a, b store.OutputEntry) int {
		return cmp.Or(b.Changed.Compare(a.Changed), cmp.Compare(b.Key, a.Key))
	})
	if old := slices.IndexFunc(deleted, func(s store.OutputEntry) bool { return s.Changed.Before(since) }); old >= 0 && !r.selection.Deleted {
		deleted = deleted[:min(len(deleted), max(old, cleanFloor))]
	}
	taken, err := liveIDs(reader, scope, r.format, deleted)
	if err != nil {
		return nil, err
	}
	for _, it := range items {
		taken[it.id] = true
	}
	var found []feed.Tombstone
	for _, s := range deleted {
		if id := cleanID(s, r.format); !taken[id] {
			taken[id] = true
			// A tombstone that is older than its entry would not count (RFC 6721, 3).
			when := slices.MaxFunc([]time.Time{s.Changed, s.Date}, time.Time.Compare)
			found = append(found, feed.Tombstone{Ref: id, When: when.Truncate(time.Second)})
		}
	}
	return found, nil
}

// liveIDs returns the ids of the scope's live entries that may share one with a deleted entry.
func liveIDs(reader *store.AccountReader, scope store.Selection, format feed.Format, deleted []store.OutputEntry) (map[string]bool, error) {
	hashes := make([]store.Hash, len(deleted))
	for i, s := range deleted {
		hashes[i] = store.HashOf(s.FirstID)
	}
	holders, err := reader.WithID(hashes, ingest.MaxCandidates)
	if err != nil {
		return nil, err
	}
	selected, err := selectedAmong(reader, scope, slices.Concat(slices.Collect(maps.Values(holders))...))
	if err != nil {
		return nil, err
	}
	entries, err := reader.OutputEntries(slices.Collect(maps.Keys(selected)))
	ids := map[string]bool{}
	for _, s := range entries {
		if s.Status != model.StatusDeleted {
			ids[cleanID(s, format)] = true
		}
	}
	return ids, err
}
