package publish

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
	"github.com/idemfeed/idem/match"
)

// addNewEntries gives an entry to each row that is new to its feed: the one that
// another feed has for it, or else a new one with an id that no other has had.
func (b *build) addNewEntries() {
	hasNewRows := func(d *draft) bool {
		return slices.ContainsFunc(d.rows, func(r draftRow) bool { return r.entry == nil })
	}
	if !slices.ContainsFunc(b.drafts, hasNewRows) {
		return
	}
	index, taken := b.newEntryIndex(), map[string]bool{}
	for _, e := range b.ledger.entries {
		for _, id := range e.ids() {
			taken[id] = true
		}
	}
	for _, d := range b.drafts {
		for i := range d.rows {
			if r := &d.rows[i]; r.entry != nil {
				taken[r.ID] = true
			}
		}
	}
	for _, d := range b.drafts {
		if hasNewRows(d) {
			d.assignEntries(index, taken)
		}
	}
}

func (d *draft) assignEntries(index entryIndex, taken map[string]bool) {
	var added []*entry
	listed, byKey := d.listedEntries(), map[match.Key]*entry{}
	for i := range d.rows {
		r := &d.rows[i]
		if r.entry != nil {
			continue
		}
		if r.entry = byKey[r.Key]; r.entry != nil {
			continue
		}
		r.entry = index.find(r.Entry, func(candidate indexedRow) bool {
			// The matcher has ruled out the feed's own entries, but a withdrawn one
			// may return rewritten, and another feed may have recognised the row.
			l := candidate.entry.listing(d.feed)
			return !listed[candidate.entry] && (candidate.current || r.overruled != asNew && (l == nil || !l.withdrawn.IsZero()))
		})
		if r.entry != nil {
			r.Reason = ""
		} else {
			id, note := d.idFor(r.Entry, taken)
			r.entry = &entry{id: id, iri: iriOf(d.ledger.scope, id)}
			r.Reason, added = sentences(r.Reason, note), append(added, r.entry)
			taken[id], taken[r.entry.iri] = true, true
			index.add(indexedRow{entry: r.entry, content: r.Entry, current: true})
		}
		byKey[r.Key], listed[r.entry], taken[r.ID] = r.entry, true, true
	}
	// Drafts list the newest entry first, and the ledger last.
	for _, e := range slices.Backward(added) {
		d.ledger.add(e)
	}
}

// listedEntries returns the entries that the draft's rows are known to be.
func (d *draft) listedEntries() map[*entry]bool {
	listed := make(map[*entry]bool, len(d.rows))
	for i := range d.rows {
		listed[d.rows[i].entry] = true
	}
	return listed
}

// idFor also says why the id is not the draft's, if it is not.
func (b *build) idFor(e *feed.Entry, taken map[string]bool) (id, note string) {
	switch {
	case e.ID != "" && !taken[e.ID]:
		return e.ID, ""
	case e.ID != "":
		note = "id minted, since another entry has had the draft's"
	case b.adopting && readerID(e) != "" && !taken[readerID(e)]:
		return readerID(e), "the address by which readers know it is its id"
	case b.LinkAsID && e.Link != "" && !taken[e.Link]:
		return e.Link, "its link is its id"
	default:
		note = "id minted, since the draft has none"
	}
	seed := strings.Join([]string{e.ID, e.Link, e.Title.Value, ownDate(e).UTC().Format(time.RFC3339), e.Summary.Value, e.Content.Value}, "\n")
	for id = b.mint(e.Title.Plain(), seed); taken[id]; {
		id = b.mint(e.Title.Plain(), seed+id)
	}
	return id, note
}

// readerID returns what readers know an entry by: its id, or without one the
// address of its recording (as in Apple Podcasts) or its link.
func readerID(e *feed.Entry) string {
	if e.ID != "" {
		return e.ID
	}
	if recording := recordingOf(e); recording != "" && hasEnclosure(e) {
		return recording
	}
	return e.Link
}

// feedID returns the id for a feed that is new to the ledger. The feeds of a site
// keep theirs even if they share it, since one may be another in a second format.
func (b *build) feedID(name string, document *feed.Feed) string {
	if document.ID != "" && (b.site || !slices.ContainsFunc(b.ledger.feeds, func(f *ledgerFeed) bool { return f.id == document.ID })) {
		return document.ID
	}
	return b.mint(name, strings.Join([]string{name, document.Title.Value, selfOf(document)}, "\n"))
}

// mint derives an id instead of drawing one, so that a dry run shows the id that
// the real run gives.
func (b *build) mint(title, seed string) string {
	id := feedid.Derive(b.ledger.scope, seed)
	if b.Authority == "" {
		return id
	}
	tag, _ := b.tag(slug(title) + id[len(id)-8:]) // newBuild has tried the authority
	return tag
}

// tag dates the URI today at the latest, as RFC 4151 requires.
func (b *build) tag(name string) (string, error) {
	day := slices.MinFunc([]time.Time{b.Now, time.Now().UTC()}, time.Time.Compare)
	return feedid.NewTag(b.Authority, day.Format(time.DateOnly), name)
}

// slug returns the first words of a title that are ASCII, each with a hyphen.
func slug(title string) string {
	const longest = 40
	var out string
	for word := range strings.FieldsFuncSeq(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(out)+len(word) > longest {
			break
		}
		if !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
			out += word + "-"
		}
	}
	return out
}

// iriOf returns the id if it is an IRI, and otherwise a UUID derived from it.
func iriOf(scope, id string) string {
	if feedid.Valid(id) {
		return id
	}
	return feedid.Derive(scope, id)
}

// warnOfIDs tells of entries that subscribers will see twice or never.
func (d *draft) warnOfIDs(decisions []Decision) {
	// A feed that joins a published site has no subscribers yet.
	mayBeLive := d.first && (!d.site || d.newLedger)
	var missing, renamed, hidden int
	for _, decision := range decisions[:len(d.rows)] {
		r := &d.rows[decision.Index]
		switch {
		case !d.first && decision.Change == New && !decision.Served:
			hidden++
		case !mayBeLive, decision.ID == readerID(r.Entry), r.ID == "" && decision.ID == r.Link:
		case r.ID == "" && r.entry.id != r.Link:
			missing++
		// Nor has another format at an address of its own.
		case decision.Change != New || d.format == d.doc.Format || d.Self == "":
			renamed++
		}
	}
	const ifLive = "if this feed is already live, its subscribers will see"
	remedyForMissing, remedyForRenamed := "LinkAsID", ""
	if d.site {
		remedyForMissing, remedyForRenamed = "Live", "Live"
	}
	if missing > 0 {
		d.warn(remedyForMissing, "the draft gives no id to %s; %s each again under its minted id", count(missing, "entry", "entries"), ifLive)
	}
	if renamed > 0 {
		d.warn(remedyForRenamed, "the draft's id cannot be kept for %s; %s each again", count(renamed, "entry", "entries"), ifLive)
	}
	if hidden > 0 {
		d.warn("Window", "the window leaves out %s, which subscribers will not see", count(hidden, "new entry", "new entries"))
	}
}
