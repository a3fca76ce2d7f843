package feed

import "slices"

func writeAtom(f *Feed) []byte {
	w := newWriter(f)
	root := w.el("feed")
	if f.Format == Atom03 {
		root.Attrs = attr("version", "0.3")
	}
	w.atomHead(root, f)
	w.tombstones(f)
	for i := range f.Entries {
		w.atomEntry(&f.Entries[i])
	}
	w.end()
	return w.bytes()
}

// atomName returns the name of an Atom 1.0 element in the format being written.
func (w *writer) atomName(name string) string {
	if w.format != Atom03 {
		return "atom:" + name
	}
	switch name {
	case "subtitle":
		return "tagline"
	case "rights":
		return "copyright"
	case "updated":
		return "modified"
	case "published":
		return "issued"
	case "category", "source", "icon":
		return "atom:" + name
	}
	return name
}

// atomHead opens a feed or a source, and writes all but its entries.
func (w *writer) atomHead(tag Element, f *Feed) {
	n := feedNode(f)
	w.atomStart(tag, &n)
	w.atomText(w.atomName("subtitle"), f.Subtitle, f.Extra)
	if f.Generator != nil {
		el := encode(w.el(w.atomName("generator")), f.Generator)
		if i := el.attrIndex("uri"); i >= 0 && w.format == Atom03 {
			el.Attrs[i].Name = "url"
		}
		w.element(el)
	}
	w.optional(w.atomName("icon"), f.Icon, f.Extra)
	if f.Image != nil {
		w.optional(w.atomName("logo"), f.Image.URL, f.Extra)
	}
	w.optional("dcterms:issued", rfc3339(f.Published), nil)
	w.modules(&n)
}

// atomStart opens a feed, source or entry, and writes what they have in common.
func (w *writer) atomStart(tag Element, n *node) {
	extra := *n.extra
	tag.Attrs = slices.Concat(tag.Attrs, attr("xml:lang", *n.language), extra.attrs(""))
	w.start(tag)
	w.optional(w.atomName("id"), *n.id, extra)
	if w.atomText(w.atomName("title"), *n.title, extra); *n.title == (Text{}) && tag.Name != "source" {
		w.required("title", "", nil)
	}
	for _, l := range withMainLink(*n.links, *n.link) {
		w.atomLink(w.atomName("link"), l)
	}
	w.optional(w.atomName("updated"), rfc3339(*n.updated), extra)
	if n.entry != nil {
		w.optional(w.atomName("published"), rfc3339(*n.published), extra)
	}
	if n.entry != nil && w.format == Atom03 {
		w.optional("created", rfc3339(*n.created), extra)
	} else {
		w.optional("dcterms:created", rfc3339(*n.created), nil)
	}
	for i, p := range *n.authors {
		if i > 0 && w.format == Atom03 && p.fitsLine() { // it has room for one
			w.personLine("dc:creator", p)
		} else {
			w.atomPerson(w.atomName("author"), p)
		}
	}
	for _, p := range *n.contributors {
		w.atomPerson(w.atomName("contributor"), p)
	}
	for _, c := range *n.categories {
		w.category(c)
	}
	if n.entry != nil && w.format == Atom03 && n.rights.Type.isPlain() && n.rights.Language == "" {
		w.optional("dc:rights", n.rights.untyped(), nil)
	} else {
		w.atomText(w.atomName("rights"), *n.rights, extra)
	}
}

func (w *writer) atomEntry(e *Entry) {
	n := entryNode(e)
	w.atomStart(w.el("entry"), &n)
	for _, l := range enclosureLinks(e.Enclosures, e.Links) {
		w.atomLink("link", l)
	}
	if e.Source != nil {
		w.atomSource(e.Source)
	}
	// Where Atom insists on an element and the model has none, it is empty.
	if w.atomText("summary", e.Summary, e.Extra); e.Summary == (Text{}) && (e.Content.Src != "" || e.Content.Type.isBinary()) {
		w.required("summary", "", nil)
	}
	if w.atomText("content", e.Content, e.Extra); e.Content == (Text{}) && e.Link == "" && mainLink(e.Links) < 0 {
		w.required("content", "", nil)
	}
	w.modules(&n)
	w.end()
}

// enclosureLinks returns a link for each enclosure that links lacks.
func enclosureLinks(enclosures []Enclosure, links []Link) (more []Link) {
	linked := linkedEnclosures(links)
	for _, e := range enclosures {
		if !linked[e.URL] {
			more = append(more, Link{Href: e.URL, Rel: relEnclosure, Type: e.Type, Length: e.Length, Title: e.Title, Extra: e.Extra})
		}
	}
	return more
}

func linkedEnclosures(links []Link) map[string]bool {
	linked := map[string]bool{}
	for _, l := range links {
		if l.Rel == relEnclosure {
			linked[l.Href] = true
		}
	}
	return linked
}

// atomSource writes in Atom 1.0, whatever the format.
func (w *writer) atomSource(s *Source) {
	tag, format := w.el("atom:source"), w.format
	if format == Atom03 {
		w.format = RSS20 // which also names Atom 1.0's elements with a prefix
	}
	w.atomHead(tag, s.asFeed())
	w.end()
	w.format = format
}

func (w *writer) atomLink(name string, l Link) {
	el := encode(w.el(name), &l)
	el.Attrs = append(el.Attrs, Attr{Name: "href"}) // required; if empty, it means the document itself
	w.element(el)
}

func (w *writer) atomPerson(name string, p Person) {
	w.element(w.personElement(w.el(name), p))
}

func (w *writer) personElement(el Element, p Person) Element {
	el = encode(el, &p)
	if i := slices.IndexFunc(el.Children, func(c Element) bool { return c.Name == "uri" }); i >= 0 && el.Space == nsAtom03 {
		el.Children[i].Name = "url"
	}
	return el
}

func (w *writer) atomText(name string, t Text, extra *Extra) {
	if t.Value == "" && t.Src == "" {
		return
	}
	el := w.el(name)
	if t.Value = xmlCharacters(t.Value); t.Type == XHTML && !isWellFormed(t.Value) {
		t.Type = HTML
	} else if t.Type.isXML() && !isWellFormed(t.Value) {
		t.Type = PlainText
	}
	el.Attrs = slices.Concat(t.typeAttrs(el.Space), attr("src", t.Src), t.scopeAttrs(), extra.attrs(el.Name))
	if t.Value == "" || t.Type != XHTML && !t.Type.isXML() {
		el.Text = t.Value
		w.element(el)
		return
	}
	w.start(el)
	w.inline++
	if t.Type == XHTML {
		t.Value = `<div xmlns="` + nsXHTML + `">` + t.Value + "</div>"
	}
	w.out = append(w.out, t.Value...)
	w.end()
	w.inline--
}

// typeAttrs returns the attributes that state the type in a version of Atom.
func (t Text) typeAttrs(space string) []Attr {
	switch kind := t.Type; {
	case t.Src != "":
		return attr("type", string(kind))
	case kind.isPlain():
		return nil
	case space != nsAtom03:
		return attr("type", string(kind))
	case kind == HTML:
		return append(attr("type", "text/html"), attr("mode", "escaped")...)
	case kind == XHTML:
		return attr("type", "application/xhtml+xml")
	case kind.isBinary():
		return append(attr("type", string(kind)), attr("mode", "base64")...)
	}
	return attr("type", string(t.Type))
}

func (w *writer) tombstones(f *Feed) {
	for _, t := range f.Deleted {
		tag := encode(w.el("at:deleted-entry"), &t)
		w.start(tag)
		if t.By != nil {
			by, own := w.personElement(w.el(w.atomName("by")), *t.By), w.el("at:by")
			own.Attrs, own.Children = by.Attrs, by.Children
			w.element(own)
		}
		w.atomText("at:comment", t.Comment, t.Extra)
		for _, l := range t.Links {
			w.atomLink(w.atomName("link"), l)
		}
		if t.Source != nil {
			w.atomSource(t.Source)
		}
		w.elements(tag.Children)
		w.end()
	}
}
