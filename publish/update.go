package publish

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
	"github.com/idemfeed/idem/match"
)

// update is what a draft says of one entry.
type update struct {
	entry *entry
	rows  []*draftRow
	// served is the row that subscribers get.
	served *draftRow
	// listing is the feed's listing of the entry, or nil if it has had none.
	listing *listing
	// fallbackDate is the date to publish if the entry is new and has none.
	fallbackDate time.Time
	// text is nil unless the previous draft listed the entry too. An older
	// version may differ by any change of the template since.
	text *textChange
	// redated reports that the author has given the entry another date.
	redated bool
}

// updateListings gives the ledger the drafts' content, and moves the dates of edits.
func (b *build) updateListings() {
	updates, changes := make([][]*update, len(b.drafts)), make([][]*textChange, len(b.drafts))
	for i, d := range b.drafts {
		updates[i] = d.groupRows()
		changes[i] = d.findChanges(updates[i])
	}
	markEdits(changes)
	for i, d := range b.drafts {
		for _, u := range updates[i] {
			if u.listing != nil {
				d.updateListing(u)
			}
		}
	}
	// New listings come second, since they take their dates from the others.
	for i, d := range b.drafts {
		d.addListings(filter(updates[i], func(u *update) bool { return u.listing == nil }))
		d.recordOrder()
	}
	b.recordAliases()
}

// groupRows groups the draft's rows by entry.
func (d *draft) groupRows() []*update {
	var updates []*update
	byEntry, fallbacks := map[*entry]*update{}, d.fallbackDates()
	for i := range d.rows {
		r := &d.rows[i]
		u := byEntry[r.entry]
		if u == nil {
			u = &update{entry: r.entry, served: r, listing: r.entry.listing(d.feed), fallbackDate: fallbacks[i]}
			byEntry[r.entry], updates = u, append(updates, u)
		}
		u.rows = append(u.rows, r)
		if cmp.Or(r.Updated.Compare(u.served.Updated), u.priority(r)-u.priority(u.served)) > 0 {
			u.served = r
		}
	}
	return updates
}

// priority decides between rows of one date: the one that continues the served row
// goes on being served, and of two such the one that brings a change.
func (u *update) priority(r *draftRow) int {
	continues := u.listing != nil && r.former == &u.listing.rows[u.listing.served]
	return 2*countTrue(continues) + countTrue(r.Action != match.Keep)
}

// findChanges compares the updates with their listings.
func (d *draft) findChanges(updates []*update) (changes []*textChange) {
	inPrevious := make(map[*entry]bool, len(d.previous))
	for _, e := range d.previous {
		inPrevious[e] = true
	}
	known := filter(updates, func(u *update) bool { return u.listing != nil })
	redatings := 0
	for _, u := range known {
		before, after := u.listing.content(), u.served.Entry
		if inPrevious[u.entry] && u.listing.withdrawn.IsZero() {
			u.text = newTextChange(u.entry.iri, before, after)
			changes = append(changes, u.text)
		}
		u.redated = redated(before, after)
		redatings += countTrue(u.redated)
	}
	// Dates that change in most entries at once are those of the build.
	for _, u := range known {
		u.redated = u.redated && 2*redatings <= len(known)
	}
	return changes
}

// setRows replaces the listing's content by the update's.
func (u *update) setRows(l *listing, format feed.Format) {
	l.format, l.served, l.rows = format, slices.Index(u.rows, u.served), make([]row, len(u.rows))
	for i, r := range u.rows {
		l.rows[i] = r.row
	}
}

func (d *draft) updateListing(u *update) {
	l, before := u.listing, u.listing.content()
	u.setRows(l, d.doc.Format)
	after := l.content()
	u.entry.moves.add(before.Link, after.Link)

	edit := u.text != nil && u.text.edit
	o := outcome{change: Updated, reason: u.served.Reason}
	switch {
	case u.entry.tombstone != nil:
		o.change = Unchanged
	case !l.withdrawn.IsZero():
		if redated(before, after) {
			l.follow(before, after)
		}
		l.restore(l.withdrawn, d.Now)
		o = outcome{change: Restored, reason: "it is back in the draft", notable: true}
	case (edit || u.redated) && d.Minor:
		o.reason = sentences(o.reason, "a minor edit, so its dates stay")
	case edit && !u.entry.isEpisode():
		l.updated, l.edited = advance(l.updated, dateOfEdit(l), d.Now), true
		o.reason, o.notable = sentences(o.reason, "edited, so its date moves"), true
	case u.redated && l.follow(before, after):
		o.reason, o.notable = "the draft gives it another date", true
	case edit:
		o.reason, o.notable = sentences(o.reason, "edited, but an episode keeps its date"), true
	case u.text != nil && u.text.differs:
		o.reason = sentences(o.reason, "many entries changed at once, so its dates stay")
	case reflect.DeepEqual(before, after): // the usual case, without the copies below
		o.change = Unchanged
	case !sameValue(withoutIDAndDates(before), withoutIDAndDates(after)):
		o.reason = sentences(o.reason, "no edit, so its dates stay")
	case before.ID != after.ID:
		o.change = Reidentified
	default:
		o.change = Unchanged
	}
	d.outcomes[u.entry] = o
}

// dateOfEdit returns the date that another feed gave the same edit, or else the
// generator's.
func dateOfEdit(l *listing) time.Time {
	for _, other := range l.entry.listings {
		if other.edited && later(other.updated, l.updated) && !newTextChange("", other.content(), l.content()).differs {
			return other.updated
		}
	}
	return ownDate(l.content())
}

func withoutIDAndDates(e *feed.Entry) *feed.Entry {
	rest := *e
	rest.ID, rest.IsPermaLink, rest.Published, rest.Updated = "", false, time.Time{}, time.Time{}
	rest.Extra = withoutSecondIDsAndDates(e.Extra)
	return &rest
}

// addListings enters the entries that the feed has not had.
func (d *draft) addListings(updates []*update) {
	if len(updates) == 0 {
		return
	}
	usedIDs := map[string]bool{}
	for _, l := range d.feed.listings {
		usedIDs[d.idOf(l.entry)] = true
	}
	for _, u := range updates {
		e, l := u.entry, &listing{entry: u.entry, feed: d.feed, seen: d.Drafted}
		u.setRows(l, d.doc.Format)
		l.dates = datesOf(l.content(), u.fallbackDate)
		o := outcome{change: New, reason: u.served.Reason, notable: true}
		if len(e.listings) > 0 {
			first := e.listings[0]
			if ownDate(l.content()).IsZero() || first.edited && !d.adopting {
				l.dates = first.dates
			}
			o.reason = sentences("the same entry as in the feed "+first.feed.name, o.reason)
		}
		switch live := readerID(l.content()); {
		case d.adopting && live != "" && live != d.idOf(e) && !usedIDs[live] && (feedid.Valid(live) || !needsIRIs(d.format)):
			l.id = live
		case usedIDs[d.idOf(e)]: // by another entry, which was adopted under it
			l.id = feedid.Derive(e.iri, d.feed.id)
		}
		e.listings, d.feed.listings = append(e.listings, l), append(d.feed.listings, l)
		d.outcomes[e], usedIDs[d.idOf(e)] = o, true
	}
	slices.SortFunc(d.feed.listings, func(a, b *listing) int { return a.entry.index - b.entry.index })
}

// Of an entry whose id or link changes in every draft, the ledger keeps the
// first and the latest ones, and the ids that a reply refers to.
const keptFirst, keptLatest = 8, 4

func (b *build) recordAliases() {
	referred := map[string]bool{}
	for _, e := range b.ledger.entries {
		for _, l := range e.listings {
			for _, parent := range l.content().InReplyTo {
				referred[parent.Ref] = true
			}
		}
	}
	for _, d := range b.drafts {
		for i := range d.rows {
			r := &d.rows[i]
			e, id := r.entry, r.ID
			if id == "" || r.former != nil && r.former.ID == id || slices.Contains(e.ids(), id) {
				continue
			}
			e.aliases = append(e.aliases, id)
			if oldest := len(e.aliases) - keptLatest - 1; oldest >= keptFirst && !referred[e.aliases[oldest]] {
				e.aliases = slices.Delete(e.aliases, oldest, oldest+1)
			}
		}
	}
}

// recordOrder notes the rows of the draft for the next one to be matched against.
// Neither an empty draft nor a damaged one shows that an entry has left.
func (d *draft) recordOrder() {
	if len(d.rows) == 0 {
		return
	}
	var order []*entry
	for i := range d.rows {
		order = append(order, d.rows[i].entry)
	}
	for _, e := range d.previous {
		switch _, concerned := d.outcomes[e]; {
		case concerned || e.listing(d.feed).tombstone() != nil:
		case d.doc.Damaged:
			order = append(order, e)
		default:
			d.outcomes[e] = outcome{change: Absent, reason: "it has left the draft, which deletes nothing"}
		}
	}
	d.feed.lastDraft = order
}
