package feed

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/idemfeed/idem/internal/xmlscan"
)

// writer writes indented XML that is well-formed whatever it is given. Each
// prefix is declared on the root for the namespace that uses it first.
type writer struct {
	format Format
	out    []byte
	open   []openElement
	inline int // while positive, white space would change the content

	declared     map[string]string // the namespace of each prefix here
	declarations []byte            // for the root
	rootTagEnd   int

	tags    int            // how many start tags there have been
	lastUse map[string]int // the number of the last tag that used each prefix
}

// newWriter starts the document for f, up to its root element.
func newWriter(f *Feed) *writer {
	w := &writer{
		format:   f.Format,
		out:      []byte(`<?xml version="1.0" encoding="utf-8"?>`),
		declared: map[string]string{"": "", "xml": nsXML},
		lastUse:  map[string]int{},
	}
	for _, stylesheet := range f.Stylesheets {
		// An instruction has no way to escape its own end.
		if stylesheet = xmlCharacters(stylesheet); !strings.Contains(stylesheet, "?>") {
			w.out = append(w.out, "\n<?xml-stylesheet "+stylesheet+"?>"...)
		}
	}
	return w
}

func (w *writer) bytes() []byte {
	return append(slices.Insert(w.out, w.rootTagEnd, w.declarations...), '\n')
}

// el returns an empty element. A name without a prefix is the format's own.
func (w *writer) el(name string, attrs ...Attr) Element {
	el := Element{Space: w.format.space(), Name: name, Attrs: attrs}
	if prefix, local, ok := strings.Cut(name, ":"); ok {
		if el.Name = local; spaceOfPrefix[prefix] != el.Space {
			el.Space, el.Prefix = spaceOfPrefix[prefix], prefix
		}
	}
	return el
}

// attr returns an attribute, or none if value is empty.
func attr(name, value string) []Attr {
	if value == "" {
		return nil
	}
	if prefix, local, ok := strings.Cut(name, ":"); ok {
		return []Attr{{Space: spaceOfPrefix[prefix], Prefix: prefix, Name: local, Value: value}}
	}
	return []Attr{{Name: name, Value: value}}
}

// optional writes an element that holds only text, unless there is none.
func (w *writer) optional(name, text string, extra *Extra, attrs ...Attr) {
	if text != "" {
		w.required(name, text, extra, attrs...)
	}
}

// required writes an element that holds only text, even if there is none.
func (w *writer) required(name, text string, extra *Extra, attrs ...Attr) {
	el := w.el(name, attrs...)
	el.Attrs, el.Text = append(el.Attrs, extra.attrs(el.Name)...), text
	w.element(el)
}

func (w *writer) elements(list []Element) {
	for _, el := range list {
		w.element(el)
	}
}

func (w *writer) element(el Element) {
	if el.Name == "" {
		w.characters(el.Text)
		return
	}
	if !xmlscan.IsLocalName(el.Name) {
		return
	}
	w.start(el)
	mixed := el.Text != "" || slices.ContainsFunc(el.Children, func(c Element) bool { return c.Name == "" })
	if mixed {
		w.inline++
	}
	w.characters(el.Text)
	w.elements(el.Children)
	if w.end(); mixed {
		w.inline--
	}
}

func (w *writer) characters(text string) { w.out = appendEscaped(w.out, xmlCharacters(text), false) }

func (w *writer) newLine() {
	if w.inline == 0 {
		w.out = append(w.out, '\n')
		for range min(len(w.open), 10) {
			w.out = append(w.out, ' ', ' ')
		}
	}
}

// start writes an element's start tag.
func (w *writer) start(el Element) {
	if free := cap(w.out) - len(w.out); free < len(w.out)/16 {
		w.out = slices.Grow(w.out, len(w.out)) // append alone grows a large slice by only a quarter
	}
	w.newLine()
	w.tags++
	tag := startTag{}
	open := openElement{name: qualify(w.prefix(&tag, el.Prefix, el.Space, false), el.Name)}
	w.out = append(append(w.out, '<'), open.name...)
	seen := map[[2]string]bool{}
	for _, a := range el.Attrs {
		if key := [2]string{a.Space, a.Name}; xmlscan.IsLocalName(a.Name) && a.Name != "xmlns" && !seen[key] {
			seen[key] = true
			w.out = appendAttr(w.out, qualify(w.prefix(&tag, a.Prefix, a.Space, true), a.Name), xmlCharacters(a.Value))
		}
	}
	w.out = append(w.out, tag.declarations...)
	if len(w.open) == 0 {
		w.rootTagEnd = len(w.out)
	}
	w.out = append(w.out, '>')
	open.content, open.hidden = len(w.out), tag.hidden
	w.open = append(w.open, open)
}

// startTag is what the tag being written has done with prefixes.
type startTag struct {
	prefixes     int // how many it uses
	declarations []byte
	hidden       []Attr
}

// prefix returns the prefix to use for a namespace, and declares it if need be.
func (w *writer) prefix(tag *startTag, prefix, space string, isAttr bool) string {
	switch {
	case space == nsXML:
		return "xml"
	case space == "" && isAttr:
		return ""
	case space == "":
		prefix = ""
	case prefix == "" && isAttr, prefix != "" && !xmlscan.IsLocalName(prefix), prefix == "xml", prefix == "xmlns":
		prefix = "ns"
	}
	for n := tag.prefixes; w.lastUse[prefix] == w.tags && w.declared[prefix] != space; n++ {
		prefix = "ns" + strconv.Itoa(n)
	}
	if w.lastUse[prefix] != w.tags {
		w.lastUse[prefix] = w.tags
		tag.prefixes++
	}
	switch was, ok := w.declared[prefix]; {
	case !ok:
		w.declarations = appendDeclaration(w.declarations, prefix, xmlCharacters(space))
	case was != space:
		tag.declarations = appendDeclaration(tag.declarations, prefix, xmlCharacters(space))
		tag.hidden = append(tag.hidden, Attr{Prefix: prefix, Space: was})
	}
	w.declared[prefix] = space
	return prefix
}

func (w *writer) end() {
	el := w.open[len(w.open)-1]
	w.open = w.open[:len(w.open)-1]
	el.restore(w.declared)
	if len(w.out) == el.content {
		w.out = append(w.out[:len(w.out)-1], "/>"...)
		return
	}
	w.newLine()
	w.out = append(append(append(w.out, "</"...), el.name...), '>')
}

// xmlCharacters drops what XML cannot hold, even as a reference.
func xmlCharacters(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' && !isSpace(c) || c == 0xEF {
			return strings.Map(func(r rune) rune {
				if xmlscan.IsChar(r) {
					return r
				}
				return -1
			}, text)
		}
	}
	if utf8.ValidString(text) {
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// scopeAttrs returns the xml:base and xml:lang of a text.
func (t Text) scopeAttrs() []Attr {
	return append(attr("xml:base", t.Base), attr("xml:lang", t.Language)...)
}

// modules writes the vocabularies that any format may borrow, and then the
// node's unknown elements.
func (w *writer) modules(n *node) {
	if f := n.feed; f != nil {
		if f.Complete {
			w.required("fh:complete", "", nil)
		}
		if f.Archive {
			w.required("fh:archive", "", nil)
		}
		w.optional("podcast:guid", f.PodcastGUID, nil)
		writeModule(w, "sy", f.Syndication)
	} else {
		for i := range n.entry.InReplyTo {
			w.element(encode(w.el("thr:in-reply-to"), &n.entry.InReplyTo[i]))
		}
		if total := n.entry.TotalReplies; total != nil {
			w.optional("thr:total", strconv.Itoa(*total), nil)
		}
	}
	writeModule(w, "dc", *n.dublinCore)
	writeModule(w, "itunes", *n.iTunes)
	writeModule(w, "podcast", *n.podcast)
	writeModule(w, "media", *n.media)
	w.elements((*n.extra).elements())
}

func writeModule[T any](w *writer, prefix string, module *T) {
	if module != nil {
		w.elements(encode(w.el(prefix+":"), module).Children)
	}
}
