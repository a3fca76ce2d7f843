package publish

import (
	"fmt"
	"slices"
	"time"

	"github.com/idemfeed/idem/feed"
)

// applyRemovals deletes what the drafts' tombstones and the publisher say,
// withdraws what has vanished, and restores what the publisher says.
func (b *build) applyRemovals() error {
	for _, d := range b.drafts {
		d.applyTombstones()
	}
	deleted := map[*entry]bool{}
	for _, name := range b.Delete {
		e, err := b.ledger.find(name)
		if err != nil {
			return fmt.Errorf("cannot delete: %w", err)
		}
		b.deleteEntry(e, feed.Tombstone{}, "deleted by the publisher")
		deleted[e] = true
	}
	kept := map[*entry]bool{}
	for _, name := range b.Restore {
		e, err := b.ledger.find(name)
		if err != nil {
			return fmt.Errorf("cannot restore: %w", err)
		}
		if deleted[e] {
			return fmt.Errorf("cannot both delete and restore %s", e.id)
		}
		b.restoreEntry(e)
		kept[e] = true
	}
	return b.withdrawVanished(kept)
}

// applyTombstones deletes what the generator has declared deleted, unless the
// entry has been published again since (RFC 6721, 3).
func (d *draft) applyTombstones() {
	for _, t := range d.doc.Deleted {
		entries := d.entriesByID()[t.Ref]
		if len(entries) == 0 {
			d.unknownTombstones = append(d.unknownTombstones, t)
		}
		// A draft that is an earlier output has the ledger's own tombstones.
		isOwn := func(e *entry) bool {
			l := e.listingOrFirst(d.feed)
			own := l.tombstone()
			return (e.id == t.Ref || e.iri == t.Ref || l.id == t.Ref) && own != nil && !later(t.When, own.When)
		}
		if slices.ContainsFunc(entries, isOwn) {
			continue
		}
		// Of the entries that have had the id, it means the last before its date.
		for _, e := range slices.Backward(entries) {
			e = e.survivor()
			l := e.listingOrFirst(d.feed)
			since := latest(e.restored, ownDate(l.content()))
			if l.restored {
				since = latest(since, l.updated)
			}
			if !later(since, t.When) || t.When.IsZero() && e.restored.IsZero() {
				d.deleteEntry(e, t, "the draft has a tombstone for it")
				break
			}
		}
	}
}

// deleteEntry gives the entry a tombstone that is no older than any feed's copy
// of it, since readers would ignore such a one.
func (b *build) deleteEntry(e *entry, t feed.Tombstone, reason string) {
	if e.tombstone != nil {
		return
	}
	t.Ref, t.When = e.iri, firstDate(t.When, b.Now)
	for _, l := range e.listings {
		t.When = latest(t.When, l.updated)
	}
	e.tombstone = &t
	b.setOutcome(e, outcome{change: Deleted, reason: reason, notable: true})
}

// restoreEntry undoes a deletion, or else the entry's withdrawal from any feed.
func (b *build) restoreEntry(e *entry) {
	removed := filter(e.listings, func(l *listing) bool { return l.tombstone() != nil })
	for _, l := range removed {
		l.restore(l.tombstone().When, b.Now)
		e.restored = latest(e.restored, l.updated)
	}
	if e.tombstone = nil; len(removed) > 0 {
		b.setOutcome(e, outcome{change: Restored, reason: "restored by the publisher", notable: true})
	}
}

// restore dates the listing after its tombstone, which readers may have kept.
func (l *listing) restore(removed, now time.Time) {
	l.updated, l.restored, l.withdrawn = advance(removed, l.updated, now), true, time.Time{}
}

// setOutcome reports an outcome in every feed that has the entry, and in a
// single draft's result in any case.
func (b *build) setOutcome(e *entry, o outcome) {
	for _, d := range b.drafts {
		if !b.site || e.listing(d.feed) != nil {
			d.outcomes[e] = o
		}
	}
}
