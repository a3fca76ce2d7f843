package feed

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/idemfeed/idem/internal/xmlscan"
)

// markup turns the elements inside a text back into text that stands alone: it
// declares the namespaces that it uses, and XHTML has no prefix.
type markup struct {
	*reader
	kind  TextType
	scope scope
	out   []byte
	open  []openElement
	// declared gives the namespace of each prefix at this point of out.
	declared map[string]string
}

type openElement struct {
	name    string // empty if no end tag is to be written
	html    bool
	content int    // where it starts in out
	hidden  []Attr // the declarations that its own replaced
}

// restore undoes the element's namespace declarations.
func (el *openElement) restore(declared map[string]string) {
	for _, was := range slices.Backward(el.hidden) {
		declared[was.Prefix] = was.Space
	}
}

// read starts at the first child of the element at offset, after the text lead.
func (m *markup) read(offset int, lead string) string {
	m.out, m.declared = m.buffer[:0], map[string]string{"": nsXHTML, "xml": nsXML}
	if m.kind.isXML() {
		m.declared[""] = ""
	}
	m.characterData(trimLeft(lead), false)
	wrapped := m.kind == XHTML && len(m.out) == 0 && m.Name.Local == "div"
	inner := m.enter(m.scope)
	var from, to int // the content of the first element
	for kind := xmlscan.Start; kind != xmlscan.End || len(m.open) > 0; kind = m.Next() {
		if kind == xmlscan.Start && len(m.open) == 0 && m.endsUnclosed(offset) {
			break
		}
		switch kind {
		case xmlscan.EOF:
			return ""
		case xmlscan.Text:
			wrapped = wrapped && (to == 0 || trimLeft(m.Data) == "")
			m.characterData(m.Data, m.CDATA)
		case xmlscan.Start:
			wrapped = wrapped && to == 0
			m.start()
		case xmlscan.End:
			if len(m.open) == 1 && to == 0 {
				from, to = m.open[0].content, len(m.out)
			}
			m.end()
		}
	}
	if m.buffer = m.out; wrapped {
		m.scope = inner
		return string(m.out[from:max(from, min(to, len(m.out)))])
	}
	return string(m.out)
}

// characterData escapes text, except where it is HTML already: beside the
// elements of an HTML text, or in its CDATA sections.
func (m *markup) characterData(text string, cdata bool) {
	if m.kind == HTML && (cdata || len(m.open) == 0) {
		m.out = append(m.out, text...)
	} else {
		m.out = appendEscaped(m.out, text, false)
	}
}

func (m *markup) start() {
	space, prefix := spaceOf(&m.Name), m.Name.Prefix
	if !m.kind.isXML() && (space == "" || space == m.core || space == m.root.Space || space == nsXHTML) {
		space, prefix = nsXHTML, ""
	}
	el := openElement{name: qualify(prefix, localName(&m.Name)), html: space == nsXHTML}
	unclosed := el.html && m.unclosed[m.Offset]
	if unclosed && !m.isHTMLTag(el.name) {
		m.out = appendEscaped(m.out, m.Text[m.Offset:m.EndOffset()], false)
		m.open = append(m.open, openElement{})
		return
	}
	m.out = append(append(m.out, '<'), el.name...)
	m.declare(&el, prefix, space)
	for i := range m.Attrs {
		a := &m.Attrs[i]
		if a.Prefix != "" {
			m.declare(&el, a.Prefix, spaceOf(&a.Name))
		}
		m.out = appendAttr(m.out, qualify(a.Prefix, localName(&a.Name)), a.Value)
	}
	m.out = append(m.out, '>')
	el.content = len(m.out)
	if m.open = append(m.open, el); unclosed && isVoid(strings.ToLower(el.name)) {
		m.end()
		m.open = append(m.open, openElement{})
	}
}

// isHTMLTag decides whether a start tag without an end tag is HTML, or words
// that the publisher did not escape, as in "Vec<T>" and "the <div> element".
func (m *markup) isHTMLTag(name string) bool {
	if name = strings.ToLower(name); m.kind.isHTML() {
		return atom.Lookup([]byte(name)) != 0
	}
	return name == "br" || len(m.Attrs) > 0 && m.Attrs[0].Value != ""
}

func (m *markup) declare(el *openElement, prefix, space string) {
	if was := m.declared[prefix]; was != space {
		m.countRepeat(space)
		el.hidden = append(el.hidden, Attr{Prefix: prefix, Space: was})
		m.declared[prefix] = space
		m.out = appendDeclaration(m.out, prefix, space)
	}
}

func (m *markup) end() {
	el := m.open[len(m.open)-1]
	m.open = m.open[:len(m.open)-1]
	el.restore(m.declared)
	// An HTML reader takes <a/> for a start tag, and </br> for a second break.
	switch void := el.html && isVoid(strings.ToLower(el.name)); {
	case el.name == "":
	case len(m.out) == el.content && (void || !el.html):
		m.out = append(m.out[:len(m.out)-1], "/>"...)
	case !void || m.kind == XHTML || m.kind.isXML():
		m.out = append(append(append(m.out, "</"...), el.name...), '>')
	}
}

func isVoid(name string) bool {
	switch name {
	case "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr":
		return true
	}
	return false
}

// isWellFormed reports whether text can stand inside an element as it is.
func isWellFormed(text string) bool {
	s := xmlscan.New(xmlscan.Decode([]byte("<div>"+text+"</div>"), "utf-8"))
	s.Next()
	return s.Skip() && s.Next() == xmlscan.EOF && len(s.Problems()) == 0
}

func qualify(prefix, name string) string {
	return xmlscan.Name{Prefix: prefix, Local: name}.String()
}

func appendDeclaration(out []byte, prefix, space string) []byte {
	return appendAttr(out, strings.TrimSuffix("xmlns:"+prefix, ":"), space)
}

func appendAttr(out []byte, name, value string) []byte {
	out = append(append(append(out, ' '), name...), '=', '"')
	return append(appendEscaped(out, value, true), '"')
}

var (
	textEscapes = [256]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '\r': "&#13;"}
	attrEscapes = [256]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '\r': "&#13;", '"': "&quot;", '\n': "&#10;", '\t': "&#9;"}
)

func appendEscaped(out []byte, text string, inAttr bool) []byte {
	escapes := &textEscapes
	if inAttr {
		escapes = &attrEscapes
	}
	start := 0
	for i := range len(text) {
		if escape := escapes[text[i]]; escape != "" {
			out = append(append(out, text[start:i]...), escape...)
			start = i + 1
		}
	}
	return append(out, text[start:]...)
}
