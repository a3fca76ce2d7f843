package publish

import (
	"fmt"
	"maps"
	"slices"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
	"github.com/idemfeed/idem/match"
)

// draftRow is a row of the draft, with what it turned out to be.
type draftRow struct {
	row
	match.Decision
	// entry is nil until addNewEntries if the feed has not had the row.
	entry *entry
	// former is the row of the ledger that this one continues, if there is one.
	former *row
}

// knownRow is the row of the ledger that a key of the matcher stands for.
type knownRow struct {
	*row
	entry *entry
}

// matchRows asks the matcher which of the feed's entries each row of the draft is.
func (d *draft) matchRows() {
	snapshot, known := d.snapshot()
	history := snapshot.History()
	decisions := history.Record(match.Poll{Entries: d.doc.Entries, Format: d.doc.Format, Time: d.Drafted, Damaged: d.doc.Damaged})
	d.feed.habits = history.Habits()

	d.rows = make([]draftRow, len(decisions))
	for i, decision := range decisions {
		r := &d.rows[i]
		r.Entry, r.Decision = &d.doc.Entries[i], decision
		if k, ok := known[decision.Key]; ok {
			r.entry, r.former, r.overruled = k.entry, k.row, k.overruled
		}
	}
}

// snapshot describes the feed's past to the matcher. Each row has a key of its
// own, so that the matcher follows the rows that the publisher has declared one
// entry, however unlike they are.
func (d *draft) snapshot() (match.Snapshot, map[match.Key]knownRow) {
	known, unlisted := map[match.Key]knownRow{}, map[*entry][]match.Known{}
	for _, l := range d.feed.listings {
		for i := range l.rows {
			k := match.Known{Key: match.Key(len(known) + 1), Latest: *l.rows[i].Entry, FirstSeen: l.seen}
			if i == l.served {
				k.Aliases = l.entry.ids()
			}
			known[k.Key], unlisted[l.entry] = knownRow{&l.rows[i], l.entry.survivor()}, append(unlisted[l.entry], k)
		}
	}
	snapshot := match.Snapshot{Habits: d.feed.habits, Time: d.Drafted, Listed: make([]match.Known, 0, len(d.previous))}
	for _, e := range d.previous {
		if rows := unlisted[e]; len(rows) > 0 {
			snapshot.Listed, unlisted[e] = append(snapshot.Listed, rows[0]), rows[1:]
		}
	}
	for _, l := range d.feed.listings {
		snapshot.Absent = append(snapshot.Absent, unlisted[l.entry]...)
	}
	return snapshot, known
}

// applyOverrides replaces the matcher's decisions by those in Same and New.
func (b *build) applyOverrides() error {
	same := slices.Sorted(maps.Keys(b.Same))
	if len(same)+len(b.New) == 0 {
		return nil
	}
	at := slices.IndexFunc(b.drafts, func(d *draft) bool { return d.feed.name == b.Feed })
	if at < 0 {
		return fmt.Errorf("cannot overrule an entry of the feed %q: the site has no such feed", b.Feed)
	}
	d := b.drafts[at]
	for _, i := range slices.Concat(b.New, same) {
		if i < 0 || i >= len(d.rows) {
			return fmt.Errorf("cannot overrule entry %d: the draft has %s, counted from 0", i, count(len(d.rows), "entry", "entries"))
		}
	}
	for _, i := range b.New {
		if _, both := b.Same[i]; both {
			return fmt.Errorf("entry %d of the draft cannot be both new and the same as %s", i, b.Same[i])
		}
		d.overruleAsNew(i)
	}
	for _, i := range same {
		target, err := b.ledger.find(b.Same[i])
		if err != nil {
			return fmt.Errorf("cannot overrule entry %d: %w", i, err)
		}
		d.overruleAsSame(&d.rows[i], target)
	}
	return nil
}

const overruledReason = "The publisher overruled the match."

func (d *draft) overruleAsNew(i int) {
	r := &d.rows[i]
	shared := len(filter(d.rows, func(other draftRow) bool { return other.entry == r.entry })) > 1
	if d.isRecordedAlone(r) && !shared {
		if r.overruled != asNew {
			d.warn("", "entry %d stays %s, as which it is already recorded; to undo that, restore the ledger from before and overrule then",
				i, d.idOf(r.entry))
		}
		return
	}
	// The other feeds of a site that have the same row follow.
	for _, other := range d.drafts {
		for j := range other.rows {
			if twin := &other.rows[j]; other != d && r.entry != nil && twin.entry == r.entry && !other.isRecordedAlone(twin) {
				twin.makeNew(j)
			}
		}
	}
	r.makeNew(i)
}

// makeNew gives the row at index i a key that no other has: the matcher's are positive.
func (r *draftRow) makeNew(i int) {
	r.Decision = match.Decision{Key: match.Key(-1 - i), First: i, Change: match.New, Reason: overruledReason}
	r.entry, r.former, r.overruled = nil, nil, asNew
}

func (d *draft) overruleAsSame(r *draftRow, target *entry) {
	if r.entry == target {
		return
	}
	// If an earlier run published the row as an entry of its own, that is merged too.
	if duplicate := r.entry; d.isRecordedAlone(r) {
		duplicate.mergedInto = target
		d.deleteEntry(duplicate, feed.Tombstone{}, "a duplicate of "+d.idOf(target))
		for _, other := range d.drafts {
			for i := range other.rows {
				if other.rows[i].entry == duplicate {
					other.rows[i].entry = target
				}
			}
		}
	}
	r.Reason = overruledReason
	r.entry, r.former, r.overruled = target, nil, asSame
}

// isRecordedAlone reports whether the ledger has the row just as it is, as the
// only one of its entry in this feed.
func (d *draft) isRecordedAlone(r *draftRow) bool {
	if r.former == nil {
		return false
	}
	l := r.entry.listing(d.feed)
	return l != nil && len(l.rows) == 1 && r.former == &l.rows[0] && sameValue(r.former.Entry, r.Entry)
}

// find returns the one entry that a published id, a draft's id or a link names.
func (l *ledger) find(name string) (*entry, error) {
	hasLink := func(l *listing) bool { return l.content().Link == name }
	for _, fits := range []func(*entry) bool{
		func(e *entry) bool { return e.id == name || e.iri == name },
		func(e *entry) bool { return slices.Contains(e.ids(), name) },
		func(e *entry) bool { return name != "" && slices.ContainsFunc(e.listings, hasLink) },
	} {
		var found *entry
		for _, e := range l.entries {
			if !fits(e) {
				continue
			}
			if found != nil && found != e.survivor() {
				return nil, fmt.Errorf("%q names both %s and %s; give one of these ids", name, found.id, e.survivor().id)
			}
			found = e.survivor()
		}
		if found != nil {
			return found, nil
		}
	}
	return nil, fmt.Errorf("no published entry has the id or link %q%s", name, l.suggestion(name))
}

// suggestion returns a clause about an id or link that looks like name, if any does.
func (l *ledger) suggestion(name string) string {
	for _, e := range slices.Backward(l.entries) {
		for _, known := range append(e.ids(), e.listings[0].content().Link) {
			if len(feedid.Compare(name, known).Differences) > 0 {
				return fmt.Sprintf("; did you mean %q?", known)
			}
		}
	}
	return ""
}
