package feed

import (
	"reflect"
	"slices"
	"strings"
)

func (r *reader) atomRoot(sc scope) {
	f, offset := r.feed, r.Offset
	space := spaceOf(&r.Name)
	version, _ := r.Attr("version")
	if f.Format = Atom10; space == nsAtom03 || space != nsAtom && strings.HasPrefix(version, "0.") {
		f.Format = Atom03
	}
	r.atom, r.core = true, f.Format.space()
	n := feedNode(f)
	switch r.Name.Local {
	case "entry":
		r.entry(sc)
	case "deleted-entry":
		r.tombstone(f, sc)
	default:
		r.atomHead(&n, sc)
		if f.Format == Atom10 && f.Updated.IsZero() && !r.Truncated() {
			r.addProblem(offset, "the feed has no <updated>")
		}
	}
	f.Damaged = r.Truncated()
	for r.afterRoot() {
		if r.Name.Local == "entry" {
			r.entry(sc)
		}
	}
}

// atomHead reads a feed or a source.
func (r *reader) atomHead(n *node, sc scope) {
	sc = r.enter(sc)
	*n.language = sc.takeLanguage()
	r.readNodeAttrs(n)
	own, offset := r.space(), r.Offset
	for r.child() {
		switch space := r.space(); {
		case n.feed != r.feed && r.unclosed[offset] && r.Name.Local == "entry":
			r.Unread()
			r.finish(n, sc)
			return
		case space == own:
			r.atomField(n, sc)
		default:
			r.module(n, space, sc)
		}
	}
	r.finish(n, sc)
}

// atomField reads the elements of both versions, since feeds mix them.
func (r *reader) atomField(n *node, sc scope) {
	switch r.Name.Local {
	case "id":
		r.stringField(n, n.id)
	case "title":
		r.title(n, PlainText, sc)
	case "rights", "copyright":
		r.text(n.rights, PlainText, n.extra, sc)
	case "updated", "modified":
		r.date(n, n.updated)
	case "published", "issued":
		r.date(n, n.published)
	case "created":
		r.date(n, n.created)
	default:
		if !r.atomList(n, sc) && !r.atomFeedField(n, sc) && !r.atomEntryField(n, sc) {
			r.undefined(n)
		}
	}
}

// atomList reads the elements that may repeat, which RSS feeds use too. It and
// the next two methods report false, and read nothing, for other elements.
func (r *reader) atomList(n *node, sc scope) bool {
	switch r.Name.Local {
	case "link":
		r.atomLink(n.links, sc)
	case "author":
		r.atomPerson(n.authors, sc)
	case "contributor":
		r.atomPerson(n.contributors, sc)
	case "category":
		el := r.known(r.space())
		if el.Text != "" && el.attrIndex("term") < 0 {
			el.Attrs, el.Text = append(el.Attrs, Attr{Name: "term", Value: el.Text}), ""
		}
		appendDecoded(n.categories, &el)
	default:
		return false
	}
	return true
}

// appendDecoded adds what an element holds to a list, unless that is nothing.
func appendDecoded[T comparable](list *[]T, el *Element) *T {
	var zero T
	if last := decodeAppend(list, el); *last != zero {
		return last
	}
	if *list = (*list)[:len(*list)-1]; len(*list) == 0 {
		*list = nil
	}
	return nil
}

func (r *reader) atomFeedField(n *node, sc scope) bool {
	switch f, name := n.feed, r.Name.Local; {
	case f == nil:
		return false
	case (name == "entry" || name == "item" && r.startsWithChild()) && f == r.feed:
		r.entry(sc)
	case name == "entries" && f == r.feed:
		r.entriesWithin("entry", sc)
	case name == "subtitle", name == "tagline":
		r.text(&f.Subtitle, PlainText, n.extra, sc)
	case name == "generator":
		r.generator(n, sc)
	case name == "icon":
		r.address(n, &f.Icon, sc)
	case name == "logo":
		if r.address(n, &ensure(&f.Image).URL, sc); f.Image.URL == "" {
			f.Image = nil
		}
	default:
		return false
	}
	return true
}

func (r *reader) atomEntryField(n *node, sc scope) bool {
	switch e, name := n.entry, r.Name.Local; {
	case e == nil:
		return false
	case name == "summary":
		r.text(&e.Summary, PlainText, n.extra, sc)
	case name == "content":
		r.atomContent(n, sc)
	case name == "source" && e.Source == nil:
		e.Source = r.source(sc)
	default:
		return false
	}
	return true
}

// atomContent takes the first of Atom 0.3's alternatives, and keeps the others.
func (r *reader) atomContent(n *node, sc scope) {
	if kind, _ := r.Attr("type"); kind != "multipart/alternative" {
		r.text(&n.entry.Content, PlainText, n.extra, sc)
		return
	}
	for sc = r.enter(sc); r.child(); {
		r.text(&n.entry.Content, PlainText, n.extra, sc)
	}
}

func (r *reader) atomLink(links *[]Link, sc scope) {
	sc = r.enter(sc)
	el := r.known(r.space())
	hasHref := el.attrIndex("href") >= 0
	if !hasHref && el.Text != "" {
		r.addProblem(sc.offset, "the link's address belongs in its href attribute")
		el.Attrs, el.Text = append(el.Attrs, Attr{Name: "href", Value: el.Text}), ""
	}
	if el.Attr("length") == "0" {
		el.takeAttr("length")
	}
	if !hasHref && el.isEmpty() {
		return
	}
	l := decodeAppend(links, &el)
	if l.Href = r.resolve(sc, l.Href); l.Href == "" && hasHref {
		l.Href = sc.base
		r.countRepeat(sc.base)
	}
	if l.Rel = strings.TrimPrefix(l.Rel, "http://www.iana.org/assignments/relation/"); l.Rel == "" {
		l.Rel = relAlternate
	}
}

func (r *reader) atomPerson(list *[]Person, sc scope) {
	sc = r.enter(sc)
	el := r.known(r.space())
	if el.Text != "" {
		r.addProblem(sc.offset, "the person's name belongs in a <name> element")
		*list = append(*list, personOf(&el))
		return
	}
	if el.Space == nsDeleted {
		el.Space = r.atomSpace()
	}
	proper := "uri"
	if el.Space == nsAtom03 {
		proper = "url"
	}
	isAddress := func(c Element) bool {
		return c.Space == el.Space && c.Text != "" && (c.Name == "uri" || c.Name == "url" || c.Name == "homepage")
	}
	if i := slices.IndexFunc(el.Children, isAddress); i >= 0 {
		if el.Children[i].Name != proper {
			r.addProblem(sc.offset, "in this version of Atom a person's address is <"+proper+">, not <"+el.Children[i].Name+">")
		}
		el.Children[i].Name = "uri"
	}
	if p := appendDecoded(list, &el); p != nil {
		p.URI = r.resolve(sc, p.URI)
	}
}

// atomSpace returns the namespace that Atom's elements have in this document.
func (r *reader) atomSpace() string {
	if r.atom {
		return r.core
	}
	return nsAtom
}

func (r *reader) generator(n *node, sc scope) {
	sc = r.enter(sc)
	el := r.known(r.core)
	if i := el.attrIndex("url"); i >= 0 && el.attrIndex("uri") < 0 && n.feed.Generator == nil {
		el.Attrs[i].Name = "uri"
	}
	if decodeOnce(n, &n.feed.Generator, el) {
		n.feed.Generator.URI = r.resolve(sc, n.feed.Generator.URI)
	}
}

func (r *reader) source(sc scope) *Source {
	f := &Feed{}
	n := feedNode(f)
	r.atomHead(&n, sc)
	s := &Source{ID: f.ID, Title: f.Title.plainText(), Link: f.Link, URL: hrefOf(f.Links, relSelf)}
	if !reflect.DeepEqual(f, s.asFeed()) {
		s.Feed = f
	}
	return s
}

// asFeed returns the whole source in the form of a feed.
func (s *Source) asFeed() *Feed {
	var f Feed
	if s.Feed != nil {
		f = *s.Feed
	}
	f.ID, f.Link = s.ID, s.Link
	if f.Title.plainText() != s.Title {
		f.Title = Text{Type: PlainText, Value: s.Title}
	}
	f.Links = withMainLink(f.Links, s.Link)
	if i := slices.IndexFunc(f.Links, func(l Link) bool { return l.Rel == relSelf }); i >= 0 && s.URL != "" {
		f.Links[i].Href = s.URL
	} else if s.URL != "" {
		f.Links = append(f.Links, Link{Href: s.URL, Rel: relSelf})
	}
	return &f
}

// withMainLink returns a copy of links whose main link is href, if that is set.
func withMainLink(links []Link, href string) []Link {
	links = slices.Clone(links)
	if i := mainLink(links); href != "" && i >= 0 {
		links[i].Href = href
	} else if href != "" {
		links = slices.Insert(links, 0, Link{Href: href, Rel: relAlternate})
	}
	return links
}

func (r *reader) tombstone(f *Feed, sc scope) {
	sc = r.enter(sc)
	tag, offset := r.scopedStartTag(), r.Offset
	var t Tombstone
	if decode(&t, &tag); t.Ref == "" || t.When.IsZero() {
		r.addProblem(offset, "the tombstone needs a ref and a date in when")
	}
	for r.child() {
		switch space, name := r.space(), r.Name.Local; {
		case space == nsDeleted && name == "comment":
			r.text(&t.Comment, PlainText, &t.Extra, sc)
		case space == nsDeleted && name == "by" && t.By == nil:
			var people []Person
			if r.atomPerson(&people, sc); len(people) > 0 {
				t.By = &people[0]
			}
		case space == r.atomSpace() && name == "link":
			r.atomLink(&t.Links, sc)
		case space == r.atomSpace() && name == "source" && t.Source == nil:
			t.Source = r.source(sc)
		case space == r.core && (name == "entry" || name == "item"):
			r.Unread()
			f.Deleted = append(f.Deleted, t)
			return
		default:
			keepElement(&t.Extra, new(r.unknown(space)))
		}
	}
	if !r.Truncated() {
		f.Deleted = append(f.Deleted, t)
	}
}
