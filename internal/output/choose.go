package output

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/copies"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// keysAtOnce is how many arrivals are read at a time.
const keysAtOnce = 500

// chooser selects the entries and tombstones of a Feed.
type chooser struct {
	*Presenter
	library.Outgoing
	request
	// since is the start of the retention time.
	since time.Time
}

// choose returns the entries in their order, each article and each id once, and the start of the next page.
func (c *chooser) choose() (items []item, next model.Key, err error) {
	c.Copies = false
	positions, err := c.reader.Select(c.Selection)
	if err != nil {
		return nil, 0, err
	}
	newest := model.KeySet(model.KeysAt(positions))
	since, limit := c.arrivalLimits()
	listed := map[model.Key]store.OutputEntry{}
	if c.polled {
		if listed, next, err = c.arrivals(since, limit); err != nil {
			return nil, 0, err
		}
	}
	// The newest by date are on the first page, whenever they arrived.
	if c.before == 0 {
		err = c.load(listed, model.KeysAt(positions))
	} else {
		maps.DeleteFunc(listed, func(key model.Key, _ store.OutputEntry) bool { return newest[key] })
	}
	if err != nil {
		return nil, 0, err
	}
	keys := slices.Sorted(maps.Keys(listed))
	picker, err := c.newCopyPicker(keys, listed)
	if err != nil {
		return nil, 0, err
	}
	for _, key := range keys {
		// A late copy must not bring back an entry that readers may have forgotten.
		if it, found := picker.pick(key); found && (newest[key] || !it.Arrived.Before(since)) {
			items = append(items, it)
		}
	}
	if items, err = c.resolveSharedIDs(items, next != 0 || c.before != 0); err != nil {
		return nil, 0, err
	}
	slices.SortFunc(items, func(a, b item) int { return cmp.Or(a.Date.Compare(b.Date), cmp.Compare(a.Key, b.Key)) })
	if c.Order != model.OldestFirst {
		slices.Reverse(items)
	}
	return items, next, nil
}

// arrivalLimits returns how far back a polled feed goes, and how many arrivals a page of it has.
func (c *chooser) arrivalLimits() (since time.Time, limit int) {
	since, limit = c.since, sharePageSize
	if c.AsksForStars { // an entry joins such a view when it is starred, however old it is
		since, limit = time.Time{}, starredPageSize
	}
	if !c.paged {
		limit = math.MaxInt32
	}
	return since, limit
}

// arrivals returns the last entries to arrive before the page's start, at most limit
// of them. It stops at a batch in which all arrived before since, so its time does
// not depend on the length of the history.
func (c *chooser) arrivals(since time.Time, limit int) (found map[model.Key]store.OutputEntry, next model.Key, err error) {
	found = map[model.Key]store.OutputEntry{}
	selection := c.Selection
	selection.Order, selection.After = model.LastArrivedFirst, model.Position{Key: c.before}
	for {
		// On a full page, one more entry shows whether there is a next page.
		selection.Limit = min(keysAtOnce, max(1, limit-len(found)))
		batch, err := c.reader.Select(selection)
		if err != nil {
			return nil, 0, err
		}
		entries, err := c.reader.OutputEntries(model.KeysAt(batch))
		maps.DeleteFunc(entries, func(_ model.Key, s store.OutputEntry) bool { return s.Arrived.Before(since) })
		switch {
		case err != nil || len(entries) == 0:
			return found, 0, err
		case len(found) == limit:
			return found, selection.After.Key, nil
		}
		if maps.Copy(found, entries); len(batch) < selection.Limit {
			return found, 0, nil
		}
		selection.After = batch[len(batch)-1]
	}
}

// load adds the entries with those keys that the map lacks.
func (c *chooser) load(entries map[model.Key]store.OutputEntry, keys []model.Key) error {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key model.Key) bool { _, found := entries[key]; return found })
	more, err := c.reader.OutputEntries(keys)
	maps.Copy(entries, more)
	return err
}

// copyPicker picks the copy to serve for each article. Copies may differ in their
// ids, so the one that readers have been given must stay.
type copyPicker struct {
	*chooser
	copiesOf map[model.Key][]model.Key
	entries  map[model.Key]store.OutputEntry
	// selected has the copies that the selection has too.
	selected, delivered map[model.Key]bool
}

func (c *chooser) newCopyPicker(keys []model.Key, entries map[model.Key]store.OutputEntry) (*copyPicker, error) {
	pairs, err := c.reader.Copies(keys)
	if err != nil {
		return nil, err
	}
	p := &copyPicker{chooser: c, copiesOf: map[model.Key][]model.Key{}, entries: entries}
	var involved []model.Key
	for _, pair := range pairs {
		p.copiesOf[pair.Key] = append(p.copiesOf[pair.Key], pair.Copy)
		involved = append(involved, pair.Key, pair.Copy)
	}
	if p.selected, err = c.selectedAmong(c.Selection, involved); err != nil {
		return nil, err
	}
	delivered, err := c.reader.Delivered(c.recipient, involved)
	if err != nil {
		return nil, err
	}
	p.delivered = model.KeySet(delivered)
	return p, c.load(entries, involved)
}

func (c *chooser) selectedAmong(selection store.Selection, keys []model.Key) (map[model.Key]bool, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	selection.Keys, selection.Copies, selection.Limit = keys, true, len(keys)
	positions, err := c.reader.Select(selection)
	return model.KeySet(model.KeysAt(positions)), err
}

// pick returns what to serve for a listed entry: the copy that the recipient has,
// else the first to arrive. Under an equal id, the listed one has the better text.
func (p *copyPicker) pick(listed model.Key) (item, bool) {
	all := slices.Sorted(slices.Values(append(p.copiesOf[listed], listed)))
	eligible := slices.DeleteFunc(slices.Clone(all), func(key model.Key) bool {
		s, found := p.entries[key]
		_, known := p.feeds[s.FeedID] // one that was added a moment ago has no redactor yet
		return !found || !known || s.Status == model.StatusDeleted || p.Withheld[s.FeedID] || key != listed && !p.selected[key] && !p.delivered[key]
	})
	if len(eligible) == 0 {
		return item{}, false
	}
	chosen := p.entries[eligible[max(0, slices.IndexFunc(eligible, func(key model.Key) bool { return p.delivered[key] }))]]
	id := p.cleanID(chosen, p.format)
	if chosen.Key != listed && slices.Contains(eligible, listed) && p.cleanID(p.entries[listed], p.format) == id {
		chosen = p.entries[listed]
	}
	return item{OutputEntry: chosen, id: id, copies: all}, true
}

// resolveSharedIDs leaves each id to one entry. Two can have the same if they arrived
// as copies and one was then rewritten. With otherPages, the second may be on another page.
func (c *chooser) resolveSharedIDs(items []item, otherPages bool) ([]item, error) {
	byID, covered := make(map[string][]item, len(items)), map[model.Key]bool{}
	entries := make([]store.OutputEntry, len(items))
	for i, it := range items {
		byID[it.id], entries[i] = append(byID[it.id], it), it.OutputEntry
		for _, key := range it.copies {
			covered[key] = true
		}
	}
	if otherPages {
		others, err := c.liveWithSameID(entries)
		if err != nil {
			return nil, err
		}
		for _, other := range others {
			if !covered[other.Key] && byID[other.id] != nil {
				byID[other.id] = append(byID[other.id], other)
			}
		}
	}
	resolved := make([]item, 0, len(items))
	for _, holders := range byID {
		if len(holders) > 1 {
			candidates, err := c.reader.Shared.CopyCandidates(keysOfItems(holders))
			if err != nil {
				return nil, err
			}
			holders = slices.DeleteFunc(assignSharedID(holders, candidates), func(it item) bool { return !covered[it.Key] })
		}
		resolved = append(resolved, holders...)
	}
	return resolved, nil
}

// liveWithSameID returns the scope's other live entries that may have the id of one of these.
func (c *chooser) liveWithSameID(entries []store.OutputEntry) ([]item, error) {
	hashes, given := make([]store.Hash, len(entries)), make(map[model.Key]bool, len(entries))
	for i, s := range entries {
		hashes[i], given[s.Key] = store.HashOf(s.FirstID), true
	}
	holders, err := c.reader.WithID(hashes, ingest.MaxCandidates)
	if err != nil {
		return nil, err
	}
	keys := slices.DeleteFunc(slices.Concat(slices.Collect(maps.Values(holders))...), func(key model.Key) bool { return given[key] })
	selected, err := c.selectedAmong(store.Selection{Terms: c.Terms}, keys)
	if err != nil {
		return nil, err
	}
	others, err := c.reader.OutputEntries(slices.Collect(maps.Keys(selected)))
	var live []item
	for _, s := range others {
		if s.Status != model.StatusDeleted {
			live = append(live, item{OutputEntry: s, id: c.cleanID(s, c.format)})
		}
	}
	return live, err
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
	owner := holders[max(0, slices.IndexFunc(holders, func(it item) bool {
		return slices.ContainsFunc(holders, func(other item) bool { return owns(it, other) })
	}))]
	resolved := []item{owner}
	for _, it := range holders {
		if it.Key != owner.Key && (!owns(owner, it) || !copies.SimilarTitles(it.Title, owner.Title)) {
			it.id = clean.Derive(it.id + " " + strconv.FormatInt(int64(it.Key), 10))
			resolved = append(resolved, it)
		}
	}
	return resolved
}
