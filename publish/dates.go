package publish

import (
	"slices"
	"time"

	"github.com/idemfeed/idem/feed"
)

// dates are what subscribers are told of an entry. Neither is ever zero.
type dates struct {
	published, updated time.Time
	// edited reports that an edit has moved updated, and restored that a return
	// from a tombstone has. Only an edit moves RSS's pubDate too.
	edited, restored bool
}

// datesOf returns the dates of an entry that is published for the first time.
func datesOf(e *feed.Entry, fallback time.Time) dates {
	return dates{published: firstDate(publicationDate(e), fallback), updated: firstDate(ownDate(e), fallback)}
}

// fallbackDates returns, for each row, the date to give it if it has none. In a
// feed's first draft that is its neighbour's: the entry is not new, and the
// present would put it above all the others.
func (d *draft) fallbackDates() []time.Time {
	fallbacks := slices.Repeat([]time.Time{d.Now}, len(d.rows))
	firstDated := slices.IndexFunc(d.rows, func(r draftRow) bool { return !ownDate(r.Entry).IsZero() })
	if !d.first || firstDated < 0 {
		return fallbacks
	}
	var neighbour time.Time
	for i := range d.rows {
		neighbour = datesOf(d.rows[max(i, firstDated)].Entry, neighbour).published
		fallbacks[i] = neighbour
	}
	return fallbacks
}

// publicationDate returns when the generator says that the entry appeared, or zero.
func publicationDate(e *feed.Entry) time.Time { return firstDate(e.Published, e.Created, e.Updated) }

// ownDate returns when the generator says that the entry last changed, or zero.
func ownDate(e *feed.Entry) time.Time { return firstDate(e.Updated, e.Published, e.Created) }

func firstDate(candidates ...time.Time) time.Time {
	for _, t := range candidates {
		if !t.IsZero() {
			return t
		}
	}
	return time.Time{}
}

// later compares whole seconds, which is all that RSS can tell apart.
func later(a, b time.Time) bool { return a.Unix() > b.Unix() }

func latest(a, b time.Time) time.Time {
	if later(b, a) {
		return b
	}
	return a
}

// advance returns a date that is later than from: the generator's if that is,
// and otherwise the present.
func advance(from, claimed, now time.Time) time.Time {
	if later(claimed, from) {
		return claimed
	}
	return latest(now, from.Add(time.Second))
}

// redated reports whether the generator gave the entry another date.
func redated(before, after *feed.Entry) bool {
	moved := func(a, b time.Time) bool { return !a.IsZero() && !b.IsZero() && a.Unix() != b.Unix() }
	return moved(before.Published, after.Published) || moved(ownDate(before), ownDate(after))
}

// follow takes over dates that the publisher has changed on purpose. It never
// takes back an edit, and reports whether anything moved.
func (d *dates) follow(before, after *feed.Entry) bool {
	was := *d
	if !after.Published.IsZero() && !after.Published.Equal(before.Published) && (!d.edited || after.Published.Unix() != d.updated.Unix()) {
		d.published = after.Published
	}
	if !d.edited && !d.restored || later(ownDate(after), d.updated) {
		d.updated = ownDate(after)
	}
	return !d.published.Equal(was.published) || !d.updated.Equal(was.updated)
}

// updateFeedDates moves the feed's own dates, but only if subscribers have
// something to see: many generators stamp them with the time of the build.
func (d *draft) updateFeedDates() {
	claimed, changed := d.doc.Updated, d.first
	for _, l := range d.feed.listings {
		if d.outcomes[l.entry].notable {
			claimed, changed = latest(claimed, l.updated), true
		}
		// Another feed's run may have removed or restored an entry of this one.
		when := l.entry.restored
		if t := l.tombstone(); t != nil {
			when = t.When
		}
		if later(when, d.feed.updated) {
			claimed, changed = latest(claimed, when), true
		}
	}
	if changed {
		d.feed.published, d.feed.updated = d.doc.Published, advance(d.feed.updated, claimed.UTC(), d.Now)
	}
}
