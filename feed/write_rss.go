package feed

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

func writeRSS(f *Feed) []byte {
	w := newWriter(f)
	if f.Format.isRDF() {
		w.rdf(f)
		return w.bytes()
	}
	w.start(w.el("rss", append(attr("version", strings.TrimPrefix(string(f.Format), "rss-")), f.Outer.attrs("")...)...))
	w.channel(f)
	w.items(f)
	w.end()
	w.elements(f.Outer.elements())
	w.end()
	return w.bytes()
}

func (w *writer) rdf(f *Feed) {
	w.declared[""], w.declarations = f.Format.space(), appendDeclaration(nil, "", f.Format.space())
	w.start(w.el("rdf:RDF", f.Outer.attrs("")...))
	w.channel(f)
	if f.Format == RSS10 {
		if f.Image != nil {
			w.element(w.el("image", attr("rdf:resource", f.Image.URL)...))
		}
		if f.TextInput != nil {
			w.element(w.el("textinput", attr("rdf:resource", f.TextInput.Link)...))
		}
		w.start(w.el("items"))
		w.start(w.el("rdf:Seq"))
		for i := range f.Entries {
			w.element(w.el("rdf:li", attr("rdf:resource", cmp.Or(f.Entries[i].ID, f.Entries[i].Link))...))
		}
		w.end()
		w.end()
	}
	w.end()
	w.imageAndTextInput(f)
	w.items(f)
	w.elements(f.Outer.elements())
	w.end()
}

// channel opens the channel, and writes what both families have inside it.
func (w *writer) channel(f *Feed) {
	n := feedNode(f)
	w.rssStart("channel", &n)
	w.rssText("description", f.Subtitle.untyped(), f.Subtitle, f.Extra, true)
	if !w.format.isRDF() {
		w.optional("atom:id", f.ID, nil)
	}
	w.optional(w.nativeOr("language", "dc:language"), f.Language, f.Extra)
	w.rssText(w.nativeOr("copyright", "dc:rights"), f.Rights.untyped(), f.Rights, f.Extra, false)
	w.rssDate("lastBuildDate", "dcterms:modified", f.Updated, f.Extra)
	w.rssCommon(&n, "managingEditor")
	if f.WebMaster != nil {
		w.personLine("webMaster", *f.WebMaster)
	}
	if f.Generator != nil {
		w.element(encode(w.el("generator"), f.Generator))
	}
	w.optional("docs", f.Docs, f.Extra)
	w.optional("rating", f.Rating, f.Extra)
	if f.Cloud != nil {
		el := encode(w.el("cloud"), f.Cloud)
		el.Attrs = append(el.Attrs, Attr{Name: "registerProcedure"}) // required, but may be empty
		w.element(el)
	}
	w.schedule(f)
	if !w.format.isRDF() {
		w.imageAndTextInput(f)
	}
	w.optional("atom:icon", f.Icon, nil)
	w.modules(&n)
	w.tombstones(f)
}

// nativeOr chooses between an element of RSS 2.0 and RSS 1.0's stand-in.
func (w *writer) nativeOr(native, module string) string {
	if w.format.isRDF() {
		return module
	}
	return native
}

func (w *writer) schedule(f *Feed) {
	if f.TTL > 0 {
		w.optional("ttl", strconv.Itoa(f.TTL), f.Extra)
	}
	if len(f.SkipHours) > 0 {
		w.start(w.el("skipHours"))
		for _, hour := range f.SkipHours {
			if hour == 0 && (w.format == RSS091 || w.format == RSS092) {
				hour = 24
			}
			w.optional("hour", strconv.Itoa(hour), nil)
		}
		w.end()
	}
	if len(f.SkipDays) > 0 {
		w.start(w.el("skipDays"))
		for _, day := range f.SkipDays {
			w.optional("day", day, nil)
		}
		w.end()
	}
}

func (w *writer) imageAndTextInput(f *Feed) {
	about := func(address string) []Attr {
		if w.format != RSS10 {
			return nil
		}
		return attr("rdf:about", address)
	}
	if f.Image != nil {
		w.element(encode(w.el("image", about(f.Image.URL)...), f.Image))
	}
	if f.TextInput != nil {
		w.element(encode(w.el(w.nativeOr("textInput", "textinput"), about(f.TextInput.Link)...), f.TextInput))
	}
}

func (w *writer) items(f *Feed) {
	for i := range f.Entries {
		w.item(&f.Entries[i])
	}
}

func (w *writer) item(e *Entry) {
	n := entryNode(e)
	w.rssStart("item", &n)
	if permalink := e.IsPermaLink && isWebAddress(e.ID); !w.format.isRDF() || permalink || e.Extra.attrs("guid") != nil {
		w.optional("guid", e.ID, e.Extra, attr("isPermaLink", strconv.FormatBool(permalink))...)
	}
	if w.format == RSS094 && e.Summary.Type.isPlain() && e.Summary.Value != "" {
		w.optional("description", e.Summary.Value, e.Extra, append(attr("type", "text/plain"), e.Summary.scopeAttrs()...)...)
	} else {
		w.rssText("description", e.Summary.html(), e.Summary, e.Extra, e.Title == (Text{}))
	}
	w.rssText("content:encoded", e.Content.html(), e.Content, e.Extra, false)
	w.rssDate("", w.nativeOr("atom:updated", "dcterms:modified"), e.Updated, nil)
	w.rssCommon(&n, "author")
	w.enclosures(e)
	w.optional("comments", e.Comments, e.Extra)
	w.optional("expirationDate", formatDate(e.Expires, time.RFC1123Z), e.Extra)
	w.rssText("dc:rights", e.Rights.untyped(), Text{}, nil, false)
	w.optional("dc:language", e.Language, nil)
	if s := e.Source; s != nil && *s == (Source{Title: s.Title, URL: s.URL}) && s.URL != "" && !w.format.isRDF() {
		w.required("source", s.Title, e.Extra, attr("url", s.URL)...)
	} else if s != nil {
		w.atomSource(s)
	}
	w.modules(&n)
	w.end()
}

// rssStart opens a channel or item, and writes its title and links.
func (w *writer) rssStart(name string, n *node) {
	tag := w.el(name, (*n.extra).attrs("")...)
	if w.format.isRDF() {
		tag.Attrs = append(tag.Attrs, attr("rdf:about", *n.id)...)
	}
	w.start(tag)
	w.rssText("title", n.title.untyped(), *n.title, *n.extra, n.feed != nil || w.format.isRDF() || w.format == RSS091)
	links := *n.links
	if e := n.entry; e == nil || !e.IsPermaLink || e.Link != e.ID || mainLink(links) >= 0 {
		links = withMainLink(links, *n.link)
	}
	if len(links) > 0 && links[0].fitsRSS() {
		w.required("link", links[0].Href, nil, links[0].Extra.attrs("")...)
		links = links[1:]
	} else if n.feed != nil {
		w.required("link", "", nil)
	}
	for _, l := range links {
		w.atomLink("atom:link", l)
	}
}

// fitsRSS reports whether RSS's own link element can hold the link.
func (l Link) fitsRSS() bool {
	return l.isAlternate() && l.Href != "" && l == Link{Href: l.Href, Rel: l.Rel, Extra: l.Extra} && l.Extra.elements() == nil
}

// rssText writes value, which stands for t.
func (w *writer) rssText(name, value string, t Text, extra *Extra, required bool) {
	if t.Type.isBinary() {
		value = ""
	}
	if value != "" {
		w.optional(name, value, extra, t.scopeAttrs()...)
	} else if required {
		w.required(name, "", nil)
	}
}

// rssDate uses the native element if there is one, and otherwise the module's.
func (w *writer) rssDate(native, module string, t time.Time, extra *Extra) {
	if native == "" || w.format.isRDF() {
		w.optional(module, rfc3339(t), nil)
	} else {
		w.optional(native, formatDate(t, time.RFC1123Z), extra)
	}
}

// rssCommon writes the dates, people and categories of a channel or item.
func (w *writer) rssCommon(n *node, firstAuthor string) {
	w.rssDate("pubDate", "dc:date", *n.published, *n.extra)
	w.rssDate("", "dcterms:created", *n.created, nil)
	for i, p := range *n.authors {
		switch {
		case !p.fitsLine():
			w.atomPerson("atom:author", p)
		case i == 0 && (p.Email != "" || w.format == RSS091 && n.feed != nil):
			w.personLine(w.nativeOr(firstAuthor, "dc:creator"), p)
		default:
			w.personLine("dc:creator", p)
		}
	}
	for _, p := range *n.contributors {
		if p.fitsLine() {
			w.personLine("dc:contributor", p)
		} else {
			w.atomPerson("atom:contributor", p)
		}
	}
	for _, c := range *n.categories {
		w.category(c)
	}
}

// fitsLine reports whether the person survives being written as one line.
func (p Person) fitsLine() bool {
	read := parsePerson(trim(p.line()))
	return p.URI == "" && read.Name == p.Name && read.Email == p.Email && p.Extra.elements() == nil &&
		p.Extra.attrs("name") == nil && p.Extra.attrs("email") == nil
}

func (w *writer) personLine(name string, p Person) {
	w.optional(name, p.line(), nil, p.Extra.attrs("")...)
}

// category uses the plainest element that holds all of c.
func (w *writer) category(c Category) {
	simple := c.Term != "" && c.Label == "" && c.Extra.elements() == nil
	switch {
	case simple && w.format.space() == "":
		w.optional("category", c.Term, nil, append(attr("domain", c.Scheme), c.Extra.attrs("")...)...)
	case simple && c.Scheme == "" && w.format != Atom10:
		w.optional("dc:subject", c.Term, nil, c.Extra.attrs("")...)
	default:
		w.element(encode(w.el("atom:category"), &c))
	}
}

// enclosures leaves out those at the end that were written as links.
func (w *writer) enclosures(e *Entry) {
	linked := Entry{Links: e.Links}
	addLinkedEnclosures(&linked)
	own := e.Enclosures
	if n := len(own) - len(linked.Enclosures); n >= 0 && slices.Equal(own[n:], linked.Enclosures) {
		own = own[:n]
	}
	for _, enclosure := range own {
		el := encode(w.el("enclosure"), &enclosure)
		el.Attrs = append(el.Attrs, attr("length", "0")...) // counts only if it is the first
		w.element(el)
	}
}
