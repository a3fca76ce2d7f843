package publish

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
)

// ledgerVersion returns "" for a document that is no ledger.
func ledgerVersion(doc *feed.Feed) string {
	if doc.Extra != nil {
		if i := slices.IndexFunc(doc.Extra.Elements, isLedgerElement); i >= 0 {
			return strings.TrimPrefix(doc.Extra.Elements[i].Space, namespaceStem)
		}
	}
	return ""
}

// decodeLedger rejects any fault: whatever it skipped would be missing from the
// next ledger, and a missing entry would be published again under another id.
func decodeLedger(data []byte) (*ledger, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("it is empty")
	}
	// The ledger's own text has every "<" escaped.
	if i := bytes.Index(data, []byte("\n<<<<<<< ")); i >= 0 {
		return nil, fmt.Errorf("line %d: it has the markers of a merge conflict", bytes.Count(data[:i], []byte("\n"))+2)
	}
	doc, err := feed.Parse(data, feed.WithMaxSize(math.MaxInt64))
	if err != nil {
		return nil, err
	}
	switch found := ledgerVersion(doc); {
	case found != "" && found != "1" && found != version:
		return nil, fmt.Errorf("its format has version %s, and this program reads up to version %s", found, version)
	case len(doc.Problems) > 0 && (found != "" || doc.Damaged):
		return nil, fmt.Errorf("line %d, column %d: %s", doc.Problems[0].Line, doc.Problems[0].Column, doc.Problems[0].Message)
	case found == "" || doc.Format != feed.Atom10:
		return nil, errors.New("it is a feed, but no ledger")
	}
	d := decoder{version: ledgerVersion(doc), ledger: &ledger{}, byID: map[string]*entry{}, feeds: map[string]*ledgerFeed{}}
	d.document(doc)
	return d.ledger, d.err
}

// decoder goes on after a fault, and keeps the first.
type decoder struct {
	version string
	ledger  *ledger
	byID    map[string]*entry
	feeds   map[string]*ledgerFeed
	// place is the feed or entry being read.
	place string
	last  decodedRow
	err   error
}

// decodedRow is the content that some fields gave to an atom:entry.
type decodedRow struct {
	base    *feed.Entry
	fields  []feed.Element
	content *feed.Entry
}

func (d *decoder) fail(format string, args ...any) {
	if d.err == nil {
		d.err = errors.New(d.place + fmt.Sprintf(format, args...))
	}
}

func attr(el *feed.Element, name string) string { return unquote(el.Attr(name)) }

func (d *decoder) date(el *feed.Element, name string, absent time.Time) time.Time {
	date := absent
	if text := el.Attr(name); text != "" && date.UnmarshalText([]byte(text)) != nil {
		d.fail("%q is no date", text)
	}
	return date
}

func (d *decoder) entry(id string) *entry {
	if d.byID[id] == nil {
		d.fail("the entry %s is referred to, but missing", id)
		return &entry{}
	}
	return d.byID[id]
}

func (d *decoder) unknown(el *feed.Element) { d.fail("the element <%s> is unknown there", el.Name) }

func (d *decoder) document(doc *feed.Feed) {
	for i := range doc.Entries {
		id := doc.Entries[i].ID
		if !feedid.Valid(id) {
			d.fail("entry %d has no valid id", i+1)
		} else if d.byID[id] != nil {
			d.fail("two entries have the id %s", id)
		}
		d.byID[id] = &entry{id: id, iri: id}
		d.ledger.add(d.byID[id])
	}
	for i := range doc.Deleted {
		d.entry(doc.Deleted[i].Ref).tombstone = &doc.Deleted[i]
	}
	for i := range doc.Extra.Elements {
		switch el := &doc.Extra.Elements[i]; {
		case isLedgerElement(*el) && el.Name == "scope":
			d.ledger.scope = unquote(el.Text)
		case isLedgerElement(*el) && el.Name == "feed":
			d.feed(el)
		default:
			d.unknown(el)
		}
	}
	if len(d.ledger.feeds) == 0 {
		d.fail("it names no feed")
	}
	for i, e := range d.ledger.entries {
		d.place = "the entry " + e.iri + ": "
		d.entryElements(e, &doc.Entries[i])
	}
	d.place = ""
	for _, f := range d.ledger.feeds {
		if slices.ContainsFunc(f.lastDraft, func(e *entry) bool { return e.listing(f) == nil }) {
			d.fail("the last draft of the feed %q has an entry that is not listed for it", f.name)
		}
	}
}

func (d *decoder) feed(el *feed.Element) {
	f := &ledgerFeed{
		name: attr(el, "name"), id: attr(el, "id"), podcastGUID: attr(el, "podcast-guid"),
		url: attr(el, "url"), gone: el.Attr("gone") == "true", habits: map[string]int{},
	}
	if f.name == "" || f.id == "" || d.feeds[f.name] != nil {
		d.fail("each feed needs an id and a name of its own")
	}
	for i := range el.Children {
		switch child := &el.Children[i]; child.Name {
		case "head":
			f.title, f.address = attr(child, "title"), attr(child, "address")
		case "dates":
			f.published, f.updated = d.date(child, "published", time.Time{}), d.date(child, "updated", time.Time{})
		case "moved":
			f.moves = append(f.moves, decodeMove(child))
		case "habit":
			belief, err := strconv.Atoi(child.Attr("belief"))
			if f.habits[attr(child, "name")] = belief; err != nil {
				d.fail("%q is no number", child.Attr("belief"))
			}
		case "drafted":
			f.lastDraft = append(f.lastDraft, d.entry(attr(child, "ref")))
		default:
			d.unknown(child)
		}
	}
	if f.updated.IsZero() {
		d.fail("the feed %q has no date", f.name)
	}
	d.ledger.feeds, d.feeds[f.name] = append(d.ledger.feeds, f), f
}

func decodeMove(el *feed.Element) Redirect {
	return Redirect{From: attr(el, "from"), To: attr(el, "to")}
}

// entryElements reads what the ledger's namespace adds to an atom:entry.
func (d *decoder) entryElements(e *entry, stored *feed.Entry) {
	own := takeLedgerElements(stored)
	for i := range own {
		switch el := &own[i]; el.Name {
		case "id":
			e.id = unquote(el.Text)
		case "alias":
			e.aliases = append(e.aliases, unquote(el.Text))
		case "moved":
			e.moves = append(e.moves, decodeMove(el))
		case "restored":
			e.restored = d.date(el, "when", time.Time{})
		case "merged":
			if into := d.entry(attr(el, "into")); into.survivor() != e && e.mergedInto == nil {
				e.mergedInto = into
			} else {
				d.fail("it is merged twice, or into itself")
			}
		case "listing":
			d.listing(e, el, stored)
		default:
			d.unknown(el)
		}
	}
	if e.id == "" || len(e.listings) == 0 {
		d.fail("it needs an id and an idem:listing")
		return
	}
	e.stored, e.storedRow = stored, e.listings[0].content()
}

func takeLedgerElements(stored *feed.Entry) (own []feed.Element) {
	if stored.Extra == nil {
		return nil
	}
	rest := feed.Extra{Attrs: stored.Extra.Attrs}
	for _, el := range stored.Extra.Elements {
		if isLedgerElement(el) {
			own = append(own, el)
		} else {
			rest.Elements = append(rest.Elements, el)
		}
	}
	if stored.Extra = &rest; len(rest.Attrs)+len(rest.Elements) == 0 {
		stored.Extra = nil
	}
	return own
}

func (d *decoder) listing(e *entry, el *feed.Element, stored *feed.Entry) {
	l := &listing{
		entry: e, feed: d.feeds[attr(el, "feed")], id: attr(el, "id"), format: feed.Format(el.Attr("format")),
		seen: d.date(el, "seen", time.Time{}), withdrawn: d.date(el, "withdrawn", time.Time{}),
		dates: dates{
			published: d.date(el, "published", stored.Published),
			updated:   d.date(el, "updated", stored.Updated),
			edited:    el.Attr("edited") == "true",
			restored:  el.Attr("restored") == "true",
		},
	}
	for i := range el.Children {
		child := &el.Children[i]
		if child.Name != "row" {
			d.unknown(child)
		}
		if child.Attr("further") != "true" {
			l.served = i
		}
		// Most feeds of a site give an entry alike.
		if d.last.base != stored || !reflect.DeepEqual(d.last.fields, child.Children) {
			d.last = decodedRow{stored, child.Children, d.row(child.Children, stored)}
		}
		l.rows = append(l.rows, row{Entry: d.last.content, overruled: override(child.Attr("overruled"))})
	}
	switch {
	case l.feed == nil || e.listing(l.feed) != nil:
		d.fail("it is listed twice, or for the unknown feed %q", attr(el, "feed"))
	case len(l.rows) == 0 || l.published.IsZero() || l.updated.IsZero():
		d.fail("it needs an idem:row and two dates")
	default:
		e.listings, l.feed.listings = append(e.listings, l), append(l.feed.listings, l)
	}
}

// row returns an atom:entry with the fields of an idem:row.
func (d *decoder) row(fields []feed.Element, stored *feed.Entry) *feed.Entry {
	content := *stored
	for i := range fields {
		if err := decodeField(&fields[i], &content); err != nil {
			d.fail("%v", err)
		}
		// Version 1 had the podcast namespace's elements among the extensions.
		if d.version == "1" && fields[i].Attr("name") == "extra" {
			content.Podcast = nil
			content.DecodeExtra()
		}
	}
	return &content
}
