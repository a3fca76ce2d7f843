package feed

import (
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/xmlscan"
)

// entry reads an item or entry, unless the document ends inside it.
func (r *reader) entry(sc scope) {
	e := r.nextEntry(r.feed, r.Offset, len(r.Text))
	r.entryNode = entryNode(e)
	n, name, offset := &r.entryNode, r.Name.Local, r.Offset
	isAtom := name == "entry"
	if isAtom != r.atom {
		r.addProblem(offset, "Atom has <entry>, and RSS has <item>")
	}
	// The feed's pending elements still refer to the attributes read so far.
	r.attrs = r.attrs[len(r.attrs):]
	defer func() { r.attrs = r.attrs[:0] }()
	n.pending = r.pending[:0]
	sc = r.enter(sc)
	e.Language, sc.inEntry = sc.takeLanguage(), true
	r.readNodeAttrs(n)
	for r.child() {
		space := r.space()
		if space == r.core && isEntryName(r.Name.Local) && (r.unclosed[offset] || r.startsWithChild()) {
			r.Unread()
			break
		}
		switch {
		case space != r.core:
			r.module(n, space, sc)
		case isAtom:
			r.atomField(n, sc)
		default:
			r.itemField(n, sc)
		}
	}
	if r.Truncated() {
		dropLastEntry(r.feed)
		return
	}
	r.finish(n, sc)
	r.pending = n.pending
	if e.Link == "" && e.IsPermaLink {
		if e.Link = r.resolve(sc, e.ID); e.Link != e.ID {
			e.Links = slices.Insert(e.Links, 0, Link{Href: e.Link, Rel: relAlternate})
		}
	}
	addLinkedEnclosures(e)
	if r.feed.Format == Atom10 && e.Updated.IsZero() {
		r.addProblem(offset, "the entry has no <updated>")
	}
}

func isEntryName(name string) bool {
	return name == "entry" || len(name) == len("item") && strings.EqualFold(name, "item")
}

// startsWithChild reports whether the current element starts with a child
// element, as a misplaced entry does and a field of the same name does not.
func (r *reader) startsWithChild() bool {
	next := trimLeft(r.Text[r.EndOffset():])
	return r.Text[r.EndOffset()-2] != '/' && strings.HasPrefix(next, "<") && !strings.HasPrefix(next, "</") && !strings.HasPrefix(next, "<![")
}

// readNodeAttrs takes the attributes of a feed, channel, entry or item.
func (r *reader) readNodeAttrs(n *node) {
	for _, a := range r.scopedStartTag().Attrs {
		switch {
		case a.Name == "about" && (a.Space == nsRDF || a.Space == "" && r.root.Local == "RDF") && *n.id == "":
			n.pending = append(n.pending, Element{Space: nsRDF, Name: a.Name, Text: trim(a.Value)})
		case a.Name == "version" && a.Space == "" && n.feed == r.feed:
		default:
			n.attrs = append(n.attrs, a)
		}
	}
}

// addLinkedEnclosures lists the links with the relation "enclosure" as
// enclosures too.
func addLinkedEnclosures(e *Entry) {
	var listed map[string]bool
	for i := range e.Links {
		l := &e.Links[i]
		if l.Rel != relEnclosure || l.Href == "" {
			continue
		}
		if listed == nil {
			listed = map[string]bool{}
			for _, enclosure := range e.Enclosures {
				listed[enclosure.URL] = true
			}
		}
		if !listed[l.Href] {
			listed[l.Href] = true
			e.Enclosures = append(e.Enclosures, Enclosure{URL: l.Href, Type: l.Type, Length: l.Length, Title: l.Title})
		}
	}
}

// keepUnused adds to the node's Extra what no field holds of an element that
// may occur once: its attributes if its value was taken, or else all of it.
func keepUnused(n *node, el *Element, taken bool) {
	switch {
	case taken:
		keepAttrs(n.extra, el.Name, el.Attrs...)
	case el.text() != "":
		keepElement(n.extra, el)
	}
}

func setString(target *string, text string) bool {
	if *target != "" || text == "" {
		return false
	}
	*target = text
	return true
}

func (r *reader) stringField(n *node, target *string) {
	el := r.known(r.core)
	keepUnused(n, &el, setString(target, el.text()))
}

func (r *reader) address(n *node, target *string, sc scope) {
	sc = r.enter(sc)
	el := r.known(r.core)
	keepUnused(n, &el, setString(target, r.resolve(sc, el.text())))
}

func (r *reader) date(n *node, target *time.Time) {
	offset := r.Offset
	el := r.known(r.core)
	text := el.text()
	standard, parseStandard := "RFC 822", parseRFC822
	if r.atom {
		standard, parseStandard = "RFC 3339", parseRFC3339
	}
	t, ok := parseStandard(text)
	if !ok {
		if t, ok = r.checkDate(text, offset); ok && r.feed.Format != Atom03 { // which allows more forms
			r.addProblem(offset, misspeltDate(text, standard, t))
		}
	}
	taken := ok && target.IsZero()
	if taken {
		*target = t
	}
	keepUnused(n, &el, taken)
}

// checkDate reads a date, and reports text that is none. RSS has no fractions
// of seconds.
func (r *reader) checkDate(text string, offset int) (time.Time, bool) {
	t, ok := r.parseDate(text)
	if !ok && text != "" {
		r.addProblem(offset, notADate(text))
	}
	if !r.atom && t.Nanosecond() != 0 {
		t = t.Truncate(time.Second)
	}
	return t, ok && !t.IsZero()
}

// undefined keeps an element of the format's own namespace that has no field.
func (r *reader) undefined(n *node) {
	offset := r.Offset
	el := r.unknown(r.core)
	if r.Truncated() {
		return
	}
	if r.feed.Format != Atom03 { // which defines <info>, and allows others
		r.addProblem(offset, "<"+xmlscan.Excerpt(el.Name)+"> is not defined here; it is kept as an extension")
	}
	n.pending = append(n.pending, el)
}
