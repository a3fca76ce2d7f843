package publish

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// withdrawVanished withdraws each entry from the feeds that it has vanished from,
// unless it is in kept. If no draft lists it any more, it leaves all its feeds:
// in those where it was the oldest, its removal looks like dropping off the end.
func (b *build) withdrawVanished(kept map[*entry]bool) error {
	var listings []*listing
	drafts, unlisted := map[*ledgerFeed]*draft{}, map[*entry]bool{}
	for _, d := range b.drafts {
		drafts[d.feed] = d
		for _, l := range filter(d.vanished(), func(l *listing) bool { return !kept[l.entry] }) {
			listings, unlisted[l.entry] = append(listings, l), true
		}
	}
	if err := b.limitWithdrawals(listings, drafts); err != nil {
		return err
	}
	for _, f := range b.ledger.feeds {
		if d := drafts[f]; !f.gone && (d == nil || len(d.rows) > 0) {
			for _, e := range f.lastDraft {
				delete(unlisted, e)
			}
		}
	}
	for e := range unlisted {
		listings = append(listings, e.listings...)
	}
	for _, l := range listings {
		if !l.withdrawn.IsZero() {
			continue
		}
		l.withdrawn = latest(b.Now, l.updated)
		if d := drafts[l.feed]; d != nil {
			d.outcomes[l.entry] = withdrawal
		}
	}
	return nil
}

// limitWithdrawals counts each entry once. It does not count the page of a feed
// that is gone: Hugo lists a site's tags in a feed, and removing one post may remove several tags.
func (b *build) limitWithdrawals(listings []*listing, drafts map[*ledgerFeed]*draft) error {
	gonePages, seen := map[string]bool{}, map[*entry]bool{}
	for _, f := range b.ledger.feeds {
		// A feed at the root is not its page's own: every entry may link there.
		if folder, _ := path.Split(f.url); f.gone && strings.Contains(f.name, "/") {
			gonePages[folder] = true
		}
	}
	var counted []Decision
	for _, l := range listings {
		if !seen[l.entry] && !gonePages[l.content().Link] {
			seen[l.entry], counted = true, append(counted, drafts[l.feed].decision(-1, l.entry, l.content(), withdrawal))
		}
	}
	if limit := cmp.Or(b.MaxWithdrawals, DefaultMaxWithdrawals); limit >= 0 && len(counted) > limit {
		return &WithdrawalError{Entries: counted}
	}
	return nil
}

var withdrawal = outcome{change: Withdrawn, reason: "it has vanished from the draft, while older entries remain", notable: true}

// vanished returns the listings of the previous draft that this one lacks,
// although it reaches further back. How far it reaches is read from the row at
// its old end, so an old entry that is pinned to the top does not count.
func (d *draft) vanished() []*listing {
	if len(d.rows) == 0 || d.doc.Damaged {
		return nil
	}
	previous, current := d.listingsOf(d.previous), d.listingsOf(d.feed.lastDraft)
	if isOldestFirst(previous, current) {
		slices.Reverse(previous)
		slices.Reverse(current)
	}
	listed, place := d.listedEntries(), make(map[*listing]int, len(previous))
	firstStayed, lastStayed := len(previous), -1
	for i, l := range previous {
		if place[l] = i; listed[l.entry] {
			firstStayed, lastStayed = min(firstStayed, i), i
		}
	}
	// A draft of nothing but new entries, such as a page of an archive, shows nothing.
	if !slices.ContainsFunc(current, func(l *listing) bool { return d.outcomes[l.entry].change != New }) {
		return nil
	}
	// Generators put undated pages last, so these say nothing about dated entries.
	last := current[len(current)-1]
	lastDated := last
	for _, l := range current {
		if isDated(l) {
			lastDated = l
		}
	}
	var vanished []*listing
	for i, l := range previous {
		if listed[l.entry] || l.tombstone() != nil || place[l] != i {
			continue
		}
		end := last
		if isDated(l) {
			end = lastDated
		}
		reachesPast := later(l.published, end.published)
		if j, stayed := place[end]; stayed {
			// The feed may be ordered by either date, and entries may share one.
			reachesPast = j > i && (!later(end.published, l.published) || later(ownDate(l.content()), ownDate(end.content())))
		} else if !later(end.published, l.published) && i < lastStayed {
			// Among entries of one date, a new one at the end may mean that the oldest are first.
			reachesPast = reachesPast || i > firstStayed || d.outcomes[end.entry].change != New
		}
		if reachesPast {
			vanished = append(vanished, l)
		}
	}
	return append(vanished, d.skipped(current, previous)...)
}

// skipped returns the listings that had dropped off the end of earlier drafts, and
// that this one lacks although it now reaches past them. Both lists are newest first.
func (d *draft) skipped(current, previous []*listing) []*listing {
	current, previous = filter(current, isDated), filter(previous, isDated)
	newestFirst := func(a, b *listing) int { return b.published.Compare(a.published) }
	if len(current) == 0 || len(previous) == 0 || !slices.IsSortedFunc(current, newestFirst) {
		return nil
	}
	listed, end, formerEnd := d.listedEntries(), current[len(current)-1].published, slices.MaxFunc(previous, newestFirst).published
	return filter(d.feed.listings, func(l *listing) bool {
		return !listed[l.entry] && l.tombstone() == nil && l.entry.restored.IsZero() &&
			isDated(l) && later(formerEnd, l.published) && later(l.published, end) && later(current[0].published, l.published)
	})
}

func (d *draft) listingsOf(entries []*entry) []*listing {
	listings := make([]*listing, len(entries))
	for i, e := range entries {
		listings[i] = e.listing(d.feed)
	}
	return listings
}

func isDated(l *listing) bool { return !ownDate(l.content()).IsZero() }

// isOldestFirst reports whether the dates rise clearly more often than they fall.
func isOldestFirst(drafts ...[]*listing) bool {
	var rises, falls int
	for _, listings := range drafts {
		for i := 1; i < len(listings); i++ {
			rises += countTrue(later(listings[i].published, listings[i-1].published))
			falls += countTrue(later(listings[i-1].published, listings[i].published))
		}
	}
	return rises > 3*falls
}
