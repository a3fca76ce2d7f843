package feed

import (
	"strconv"
	"strings"
	"time"
)

// module reads an element from outside the format's own namespace. Those that
// can only fill an empty field are left pending until finish.
func (r *reader) module(n *node, space string, sc scope) {
	switch e, name := n.entry, r.Name.Local; {
	case space == nsAtom && r.atomList(n, sc):
	case space == nsAtom && name == "source" && e != nil && e.Source == nil:
		e.Source = r.source(sc)
	case space == nsAtom && name == "entry" && n.feed == r.feed:
		r.entry(sc)
	case space == nsContent && name == "encoded" && e != nil && !r.atom:
		r.text(&e.Content, HTML, n.extra, sc)
	case space == nsDeleted && name == "deleted-entry" && n.feed == r.feed:
		r.tombstone(n.feed, sc)
	case space == nsThread && name == "in-reply-to" && e != nil:
		sc = r.enter(sc)
		if parent := appendDecoded(&e.InReplyTo, new(r.known(space))); parent != nil {
			parent.Href, parent.Source = r.resolve(sc, parent.Href), r.resolve(sc, parent.Source)
		}
	default:
		offset := r.Offset
		el := r.unknown(space)
		if space == nsDC && el.Name == "date" || space == nsAtom && el.Name == "updated" {
			r.checkDate(el.Text, offset) // only to report a bad date
		}
		switch {
		case r.Truncated():
		case space == nsDC && addDublinCore(n, &el):
		case (space == nsITunes || space == nsMedia) && decodeModules(n, &el): // these never fill other fields
		default:
			n.pending = append(n.pending, el)
		}
	}
}

// addDublinCore takes a creator, contributor or subject.
func addDublinCore(n *node, el *Element) bool {
	switch {
	case el.Text == "":
		return el.isEmpty()
	case el.Name == "creator":
		*n.authors = append(*n.authors, personOf(el))
	case el.Name == "contributor":
		*n.contributors = append(*n.contributors, personOf(el))
	case el.Name == "subject":
		c := Category{Term: el.Text}
		keepAttrs(&c.Extra, "", el.Attrs...)
		*n.categories = append(*n.categories, c)
	default:
		return false
	}
	return true
}

// finish puts the pending elements of a node into its fields or its Extra.
func (r *reader) finish(n *node, sc scope) {
	// dc:date comes last, because it is less specific than the other dates.
	var dates []Element
	unknown := n.pending[:0]
	assign := func(el *Element) {
		// An element with attributes fills its field and is kept as well.
		if taken := r.fillFromModule(n, el, sc); (!taken || len(el.Attrs) > 0) && !decodeModules(n, el) {
			unknown = append(unknown, *el)
		}
	}
	for i := range n.pending {
		if el := &n.pending[i]; el.Name == "date" && el.Space == nsDC {
			dates = append(dates, *el)
		} else {
			assign(el)
		}
	}
	for i := range dates {
		assign(&dates[i])
	}
	keepElements(n.extra, unknown...)
	keepAttrs(n.extra, "", n.attrs...)
	if n.entry != nil {
		r.fillFromUndefined(n.entry, sc)
	}
	setString(n.link, mainHref(*n.links))
}

// fillFromUndefined fills the fields that are still empty from elements whose
// names belong to the other format, or to none.
func (r *reader) fillFromUndefined(e *Entry, sc scope) {
	for i := range e.Extra.elements() {
		el := &e.Extra.Elements[i]
		if el.Space != r.core {
			continue
		}
		switch strings.ToLower(el.Name) {
		case "id", "guid":
			setString(&e.ID, el.Text)
		case "published", "pubdate", "date":
			r.setDate(&e.Published, el)
		case "updated", "modified":
			r.setDate(&e.Updated, el)
		case "summary", "description":
			r.setText(&e.Summary, HTML, el, sc)
		case "content", "fulltext", "full-text":
			r.setText(&e.Content, HTML, el, sc)
		}
	}
}

// fillFromModule fills an empty field from an element of another vocabulary.
func (r *reader) fillFromModule(n *node, el *Element, sc scope) bool {
	switch el.Space {
	case nsRDF:
		if el.Name == "about" && el.Prefix == "" { // see readNodeAttrs
			if !setString(n.id, el.Text) && *n.id != el.Text {
				n.attrs = append(n.attrs, Attr{Space: nsRDF, Prefix: "rdf", Name: el.Name, Value: el.Text})
			}
			return true
		}
	case nsDC, nsDCTerms:
		return r.fillFromDublinCore(n, el, sc)
	case nsAtom:
		return r.fillFromAtom(n, el, sc)
	case nsContent:
		return el.Name == "encoded" && n.entry != nil && r.setText(&n.entry.Content, HTML, el, sc)
	case nsThread:
		if total, err := strconv.ParseUint(el.Text, 10, 31); err == nil && el.Name == "total" && n.entry != nil && n.entry.TotalReplies == nil {
			n.entry.TotalReplies = new(int(total))
			return true
		}
	case nsHistory:
		return n.feed != nil && (el.Name == "complete" && setFlag(&n.feed.Complete) || el.Name == "archive" && setFlag(&n.feed.Archive))
	case nsPodcast:
		return n.feed != nil && el.Name == "guid" && setString(&n.feed.PodcastGUID, el.Text)
	}
	return false
}

func (r *reader) fillFromDublinCore(n *node, el *Element, sc scope) bool {
	switch el.Name {
	case "title":
		return r.setText(n.title, untyped, el, sc)
	case "description":
		if n.entry != nil {
			return r.setText(n.description, HTML, el, sc)
		}
		return r.setText(n.description, untyped, el, sc)
	case "rights":
		return r.setText(n.rights, untyped, el, sc)
	case "language":
		return setString(n.language, el.Text)
	case "date", "issued":
		return r.setDate(n.published, el)
	case "modified":
		return r.setDate(n.updated, el)
	case "created":
		return r.setDate(n.created, el)
	}
	return false
}

func (r *reader) fillFromAtom(n *node, el *Element, sc scope) bool {
	switch el.Name {
	case "id":
		return setString(n.id, el.Text)
	case "published":
		return r.setDate(n.published, el)
	case "updated":
		return r.setDate(n.updated, el)
	case "icon":
		return n.feed != nil && setString(&n.feed.Icon, r.resolve(sc, el.Text))
	}
	kind := textType(el.Attr("type"), PlainText, false)
	switch {
	case kind != PlainText && kind != HTML:
		return false
	case el.Name == "title":
		return r.setText(n.title, kind, el, sc)
	case n.entry == nil:
		return false
	}
	html := &Element{Text: Text{Type: kind, Value: el.Text}.html()} // as RSS has it
	return el.Name == "summary" && r.setText(n.description, HTML, html, sc) ||
		el.Name == "content" && r.setText(&n.entry.Content, HTML, html, sc)
}

func setFlag(target *bool) bool {
	was := *target
	*target = true
	return !was
}

func (r *reader) setText(target *Text, kind TextType, el *Element, sc scope) bool {
	if *target != (Text{}) || el.Text == "" {
		return false
	}
	*target = Text{Type: kind, Value: el.Text}.withScope(sc, &r.limits)
	return true
}

func (r *reader) setDate(target *time.Time, el *Element) bool {
	if !target.IsZero() {
		return false
	}
	if *target, _ = r.parseDate(el.Text); !r.atom {
		*target = target.Truncate(time.Second)
	}
	return !target.IsZero()
}

// decodeModules gives an element to the struct of its module, if there is one.
func decodeModules(n *node, el *Element) bool {
	switch el.Space {
	case nsITunes:
		return decodeModule(n.iTunes, el)
	case nsMedia:
		return decodeModule(n.media, el)
	case nsPodcast:
		return decodeModule(n.podcast, el)
	case nsDC:
		return decodeModule(n.dublinCore, el)
	case nsSy:
		return n.feed != nil && decodeModule(&n.feed.Syndication, el)
	}
	return false
}
