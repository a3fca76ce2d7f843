package publish

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/feed"
)

const (
	// minWindow is how many entries are served, by default, if the draft has fewer.
	minWindow = 20
	// maxEarlyRSSItems is the limit of RSS 0.90 and 0.91.
	maxEarlyRSSItems = 15
)

// serve writes the feed, and reports on it.
func (d *draft) serve() (FeedResult, error) {
	window := d.window()
	var out bytes.Buffer
	losses, err := feed.Write(&out, feed.WithValidAddresses(d.document(window), d.format), d.format)
	result := FeedResult{Path: d.feed.name, Feed: out.Bytes(), Decisions: d.decisions(window), Losses: losses}
	d.warnOfIDs(result.Decisions)
	return result, err
}

// window returns the listings to serve, newest first. They are ordered by first
// publication: an old entry that came back for an edit would be new to every
// reader that has forgotten it.
func (d *draft) window() []*listing {
	live := filter(d.feed.listings, func(l *listing) bool { return l.tombstone() == nil })
	slices.Reverse(live)
	slices.SortStableFunc(live, func(a, b *listing) int { return b.published.Compare(a.published) })
	drafted := make(map[*entry]bool, len(d.feed.lastDraft))
	for _, e := range d.feed.lastDraft {
		drafted[e] = true
	}
	var window []*listing
	for i, l := range live {
		if d.Window < 0 || i < d.Window || d.Window == 0 && (i < minWindow || drafted[l.entry]) {
			window = append(window, l)
		}
	}
	if (d.format == feed.RSS090 || d.format == feed.RSS091) && d.format != d.doc.Format {
		return window[:min(len(window), maxEarlyRSSItems)]
	}
	return window
}

// document returns the feed to serve: the draft's metadata with the ledger's entries.
func (d *draft) document(window []*listing) *feed.Feed {
	f := *d.doc
	f.ID, f.Published, f.Updated = d.feed.id, d.feed.published, d.feed.updated
	f.PodcastGUID, f.Extra = d.feed.podcastGUID, withoutSecondIDsAndDates(f.Extra)
	f.Deleted = d.tombstones()
	if needsIRIs(d.format) {
		f.ID = iriOf("", f.ID)
	}
	// JSON Feed has none of these, and what was added here is no loss to report.
	if isFamily(d.format, "json") {
		f.ID, f.Published, f.Updated, f.Deleted = "", time.Time{}, time.Time{}, nil
	}
	if d.Self != "" {
		f.Links = slices.DeleteFunc(slices.Clone(f.Links), func(l feed.Link) bool { return l.Rel == "self" })
		f.Links = append(f.Links, feed.Link{Href: d.Self, Rel: "self"})
	} else if d.format != d.doc.Format {
		f.Links = slices.Clone(f.Links)
		for i := range f.Links {
			if f.Links[i].Rel == "self" {
				f.Links[i].Type = "" // it is the draft's
			}
		}
	}
	// Readers take an entry that a complete feed lacks for deleted (RFC 5005, 2).
	f.Complete = f.Complete && (d.Window <= 0 || len(window) < d.Window)

	f.Entries = make([]feed.Entry, len(window))
	for i, l := range window {
		f.Entries[i] = d.servedEntry(l)
	}
	// Converting supplies whatever the format requires. It also drops elements
	// without a namespace, on which the subscribers of an RSS feed may rely.
	asItIs := isFamily(d.format, "rss") && d.format != feed.RSS10 && d.format != feed.RSS090 &&
		!slices.ContainsFunc(window, func(l *listing) bool { return l.format != d.format })
	if f.Format == d.format && !asItIs {
		f.Format = ""
	}
	return &f
}

func isFamily(format feed.Format, family string) bool {
	return strings.HasPrefix(string(format), family+"-")
}

func (d *draft) tombstones() []feed.Tombstone {
	var tombstones []feed.Tombstone
	for _, l := range slices.Backward(d.feed.listings) {
		if t := l.tombstone(); t != nil {
			tombstones = append(tombstones, *t)
			tombstones[len(tombstones)-1].Ref = d.idOf(l.entry)
		}
	}
	return append(tombstones, d.unknownTombstones...)
}

// servedEntry returns the listing with its published id and dates. A date that
// the draft lacks is added only where it tells subscribers something.
func (d *draft) servedEntry(l *listing) feed.Entry {
	e, id := *l.content(), d.idOf(l.entry)
	e.ID, e.IsPermaLink, e.Extra = id, e.IsPermaLink && e.ID == id, withoutSecondIDsAndDates(e.Extra)
	e.InReplyTo = d.publishedParents(l)
	rss, atom := isFamily(d.format, "rss"), isFamily(d.format, "atom")
	if !e.Published.IsZero() || !atom || l.edited || l.restored {
		e.Published = l.published
	}
	if !e.Updated.IsZero() || atom || !rss && l.edited || l.restored {
		e.Updated = l.updated
	}
	// Apps sort episodes by pubDate, which is also RSS's only way to show an edit.
	if rss && l.edited && !l.entry.isEpisode() {
		e.Published = l.updated
	}
	return e
}

// withoutSecondIDsAndDates removes the ids and dates that were kept as
// extensions, being unreadable or repeated. They would be written after those
// that the ledger gives, and most readers take the last.
func withoutSecondIDsAndDates(x *feed.Extra) *feed.Extra {
	if x == nil {
		return nil
	}
	rest := &feed.Extra{
		Attrs: x.Attrs,
		Elements: slices.DeleteFunc(slices.Clone(x.Elements), func(el feed.Element) bool {
			return el.Space == "" && slices.Contains([]string{"guid", "pubdate", "lastbuilddate"}, strings.ToLower(el.Name))
		}),
		Members: slices.DeleteFunc(slices.Clone(x.Members), func(m feed.Member) bool {
			return m.Name == "date_published" || m.Name == "date_modified"
		}),
	}
	if len(rest.Attrs)+len(rest.Elements)+len(rest.Members) == 0 {
		return nil
	}
	return rest
}

// decisions reports on the draft's rows, and then on the other entries concerned.
func (d *draft) decisions(window []*listing) []Decision {
	served := make(map[*entry]bool, len(window))
	for _, l := range window {
		served[l.entry] = true
	}
	var decisions []Decision
	add := func(index int, e *entry, content *feed.Entry, o outcome) {
		decision := d.decision(index, e, content, o)
		decision.Served = served[e]
		decisions = append(decisions, decision)
	}
	firstRow := make(map[*entry]int, len(d.rows))
	for i := range d.rows {
		e := d.rows[i].entry
		o := d.outcomes[e]
		if first, seen := firstRow[e]; seen {
			o = outcome{change: Unchanged, reason: fmt.Sprintf("the same entry as %d", first)}
		} else if firstRow[e] = i; o.change != Deleted && e.tombstone != nil {
			o = outcome{change: Unchanged, reason: "it stays deleted"}
		}
		add(i, e, d.rows[i].Entry, o)
	}
	for _, e := range slices.SortedFunc(maps.Keys(d.outcomes), func(a, b *entry) int { return b.index - a.index }) {
		if _, drafted := firstRow[e]; !drafted {
			add(-1, e, e.listingOrFirst(d.feed).content(), d.outcomes[e])
		}
	}
	return decisions
}

func (d *draft) decision(index int, e *entry, content *feed.Entry, o outcome) Decision {
	return Decision{Index: index, Change: o.change, ID: d.idOf(e), DraftID: content.ID, Title: content.Title.Plain(), Reason: sentences(o.reason)}
}
