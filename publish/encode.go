package publish

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
)

// The ledger is an Atom document with every entry ever published, oldest first.
// Its own elements are:
//
//	scope     in the root: the text from which UUIDs are derived
//	feed      in the root: a ledgerFeed, with its head, dates, each habit, and a
//	          drafted for each entry of its last draft
//	moved     in a feed or an entry: a former address, with the current one
//	id        in an entry: the published id, if that is not an IRI
//	alias     in an entry: another id that a draft gave it
//	restored  in an entry: when it was brought back
//	merged    in an entry: the entry that it is a duplicate of
//	listing   in an entry: its dates and state in one feed
//	row       in a listing: the entry as the draft had it. further marks a repeat
//	          within the draft, and overruled the publisher's decision
//	field     in a row: a value that differs from the Atom entry's; see fields.go
//
// Their namespace ends in the version of the format. Whatever this version would
// misread needs the next number, and all earlier ones must stay readable. Version
// 2 only added elements and attributes to version 1.
const (
	namespaceStem = "https://github.com/idemfeed/idem/ledger/"
	version       = "2"
	namespace     = namespaceStem + version
)

// element returns an element of the ledger's namespace. Attributes are given as
// names and values, and those without a value are left out.
func element(name string, attrs ...string) feed.Element {
	el := feed.Element{Space: namespace, Prefix: "idem", Name: name}
	for pair := range slices.Chunk(attrs, 2) {
		if pair[1] != "" {
			el.Attrs = append(el.Attrs, feed.Attr{Name: pair[0], Value: quote(pair[1])})
		}
	}
	return el
}

func textElement(name, text string) feed.Element {
	el := element(name)
	el.Text = quote(text)
	return el
}

func formatDate(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339Nano)
}

func flag(set bool) string {
	if set {
		return "true"
	}
	return ""
}

// encode returns the ledger as an Atom document, having made sure that it reads back.
func (l *ledger) encode() ([]byte, error) {
	doc := &feed.Feed{
		Format:   feed.Atom10,
		ID:       feedid.Derive(l.scope, "ledger"),
		Title:    feed.Text{Value: "Ledger of " + l.feeds[0].title},
		Subtitle: feed.Text{Value: "What idem publish has published. Keep this file in version control, and do not serve it."},
		Authors:  []feed.Person{{Name: "idem publish"}},
		Extra:    &feed.Extra{Elements: []feed.Element{textElement("scope", l.scope)}},
	}
	for _, f := range l.feeds {
		doc.Updated = latest(doc.Updated, f.updated)
		doc.Extra.Elements = append(doc.Extra.Elements, f.encode())
	}
	doc.Entries = make([]feed.Entry, 0, len(l.entries))
	for _, e := range l.entries {
		stored, err := e.encode()
		if err != nil {
			return nil, fmt.Errorf("the entry %s: %w", e.id, err)
		}
		if doc.Entries = append(doc.Entries, stored); e.tombstone != nil {
			doc.Deleted = append(doc.Deleted, *e.tombstone)
		}
	}
	var out bytes.Buffer
	// Write would read the document back to list its losses, which decodeLedger makes needless.
	if err := feed.WriteStream(&out, doc, feed.Atom10, func(func(feed.Entry, error) bool) {}); err != nil {
		return nil, err
	}
	if _, err := decodeLedger(out.Bytes()); err != nil {
		return nil, errors.Join(errors.New("the ledger would be unreadable"), err)
	}
	return out.Bytes(), nil
}

func (f *ledgerFeed) encode() feed.Element {
	el := element("feed", "name", f.name, "id", f.id, "podcast-guid", f.podcastGUID, "url", f.url, "gone", flag(f.gone))
	el.Children = append(el.Children,
		element("head", "title", f.title, "address", f.address),
		element("dates", "published", formatDate(f.published), "updated", formatDate(f.updated)))
	el.Children = append(el.Children, f.moves.encode()...)
	for _, name := range slices.Sorted(maps.Keys(f.habits)) {
		el.Children = append(el.Children, element("habit", "name", name, "belief", strconv.Itoa(f.habits[name])))
	}
	for _, e := range f.lastDraft {
		el.Children = append(el.Children, element("drafted", "ref", e.iri))
	}
	return el
}

func (m moves) encode() (elements []feed.Element) {
	for _, move := range m {
		elements = append(elements, element("moved", "from", move.From, "to", move.To))
	}
	return elements
}

func (e *entry) encode() (feed.Entry, error) {
	stored := e.asAtom()
	var own []feed.Element
	if e.id != e.iri {
		own = append(own, textElement("id", e.id))
	}
	for _, alias := range e.aliases {
		own = append(own, textElement("alias", alias))
	}
	own = append(own, e.moves.encode()...)
	if !e.restored.IsZero() {
		own = append(own, element("restored", "when", formatDate(e.restored)))
	}
	if e.mergedInto != nil {
		own = append(own, element("merged", "into", e.mergedInto.iri))
	}
	for i, l := range e.listings {
		el, err := l.encode(&stored)
		if err != nil {
			return feed.Entry{}, err
		}
		if i > 0 && reflect.DeepEqual(el.Children, own[len(own)-1].Children) { // as in most feeds of a site; this saves memory
			el.Children = own[len(own)-1].Children
		}
		own = append(own, el)
	}
	extra := *cmp.Or(stored.Extra, &feed.Extra{})
	extra.Elements = slices.Concat(extra.Elements, own)
	stored.Extra = &extra
	return stored, nil
}

func (l *listing) encode(stored *feed.Entry) (feed.Element, error) {
	unless := func(date, usual time.Time) string {
		if formatDate(date) == formatDate(usual) {
			return ""
		}
		return formatDate(date)
	}
	el := element("listing", "feed", l.feed.name, "id", l.id, "format", string(l.format), "seen", formatDate(l.seen),
		"published", unless(l.published, stored.Published), "updated", unless(l.updated, stored.Updated),
		"edited", flag(l.edited), "restored", flag(l.restored), "withdrawn", formatDate(l.withdrawn))
	for i := range l.rows {
		r := &l.rows[i]
		child := element("row", "further", flag(i != l.served), "overruled", string(r.overruled))
		var err error
		if child.Children, err = encodeFields(r.Entry, stored); err != nil {
			return el, err
		}
		el.Children = append(el.Children, child)
	}
	return el, nil
}

// asAtom returns the entry of its first feed, as it reads back from Atom. If Atom
// cannot hold it without a fault, that is little more than its id.
func (e *entry) asAtom() feed.Entry {
	l := e.listings[0]
	if e.stored != nil && e.stored.Published.Equal(l.published) && e.stored.Updated.Equal(l.updated) && sameValue(e.storedRow, l.content()) {
		return *e.stored
	}
	bare := feed.Entry{ID: e.iri, Published: l.published, Updated: l.updated}
	full := *l.content()
	full.ID, full.Published, full.Updated = bare.ID, bare.Published, bare.Updated
	if full.Extra != nil {
		// A draft must not be able to write in the ledger's namespace.
		full.Extra = &feed.Extra{Attrs: full.Extra.Attrs, Elements: slices.DeleteFunc(slices.Clone(full.Extra.Elements), isLedgerElement)}
	}
	from := l.format
	if from == feed.Atom10 {
		from = "" // so that what Atom does not define is dropped
	}
	var out bytes.Buffer
	if _, err := feed.Write(&out, &feed.Feed{Format: from, Entries: []feed.Entry{full}}, feed.Atom10); err != nil {
		return bare
	}
	read, err := feed.Parse(out.Bytes(), feed.WithMaxSize(math.MaxInt64))
	if err != nil || len(read.Problems) > 0 || len(read.Entries) != 1 {
		return bare
	}
	return read.Entries[0]
}

func isLedgerElement(el feed.Element) bool { return strings.HasPrefix(el.Space, namespaceStem) }
