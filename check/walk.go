package check

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/xmlscan"
)

// validator holds an XML document against a tree of elements, in one pass.
type validator struct {
	*reporter
	scanner *xmlscan.Scanner
	modules map[string]module
	// inModule is set within an extension, whose vocabulary may have grown.
	inModule bool

	// What the rules remember across elements.
	authorless   []authorlessEntry
	sequence     []reference
	warnedScheme bool
	// podcast is nil unless that profile applies.
	podcast *podcastProfile
}

// node is an element that is being read or has been. It keeps the first child
// of each name and no other, so memory does not follow the number of entries.
type node struct {
	name    xmlscan.Name
	offset  int
	attrs   []xmlscan.Attr
	parent  *node
	spec    *element
	section string

	text  string
	found []found // by row of spec.children
	// markup describes the children of an element that holds markup.
	markup inlineMarkup
	// notes holds what the rules of its children have noted, such as the
	// relations of its links.
	notes map[note]bool
	// deferred holds the children whose rules left them to this node's.
	deferred []*node
}

type found struct {
	count int
	first *node
	last  int // the offset of the latest
}

type note struct{ kind, value string }

// tag writes a name for a message.
func tag(name xmlscan.Name) string {
	if name.Prefix == "" {
		return "<" + xmlscan.Excerpt(name.Local) + ">"
	}
	return "<" + xmlscan.Excerpt(name.Prefix) + ":" + xmlscan.Excerpt(name.Local) + ">"
}

func (n *node) String() string { return tag(n.name) }

// value returns the text without the white space around it.
func (n *node) value() string { return strings.Trim(n.text, xmlSpace) }

// attr returns an attribute that has no prefix.
func (n *node) attr(name string) (string, bool) { return n.attrOf("", name) }

func (n *node) attrOf(space, name string) (string, bool) {
	for _, a := range n.attrs {
		if a.Local == name && a.Space == space && (space != "" || a.Prefix == "") {
			return a.Value, true
		}
	}
	return "", false
}

func (e *element) row(name string) int {
	return slices.IndexFunc(e.children, func(c child) bool { return c.name == name })
}

// child returns the first child of that name read so far, or nil.
func (n *node) child(name string) *node {
	if i := n.spec.row(name); i >= 0 {
		return n.found[i].first
	}
	return nil
}

// note records a fact, and reports whether it was known.
func (n *node) note(kind, value string) (known bool) {
	if n.notes == nil {
		n.notes = map[note]bool{}
	}
	known = n.noted(kind, value)
	n.notes[note{kind, value}] = true
	return known
}

func (n *node) noted(kind, value string) bool { return n.notes[note{kind, value}] }

// at reports a fault of n, under the section that defines n.
func (v *validator) at(n *node, f *fault) { v.report(n.offset, n.section, f) }

// element reads and checks the element that has just started. Its own
// children are in the given namespace.
func (v *validator) element(parent *node, spec *element, space string) *node {
	s := v.scanner
	n := &node{
		name: s.Name, offset: s.Offset, attrs: slices.Clone(s.Attrs), parent: parent,
		spec: spec, section: spec.section, found: make([]found, len(spec.children)),
	}
	if n.section == "" {
		n.section = parent.section
	}
	if spec != unchecked {
		v.attributes(n)
	}
	v.content(n, cmp.Or(spec.space, space))
	if spec.value != nil && n.markup.elements == 0 {
		v.value(n.offset, n.section, n.String, n.text, spec.value, spec.exact)
	}
	v.missingChildren(n)
	if spec.rules != nil {
		spec.rules(v, n)
	}
	if v.podcast != nil && v.format == feed.RSS20 {
		v.podcastRules(n)
	}
	return n
}

func (v *validator) content(n *node, space string) {
	s, kind := v.scanner, n.spec.content
	var text strings.Builder
	stray := false
	for token := s.Next(); token == xmlscan.Start || token == xmlscan.Text; token = s.Next() {
		switch {
		case token == xmlscan.Text && kind != elementsOnly:
			text.WriteString(s.Data)
		case token == xmlscan.Text:
			stray = stray || v.strayText(n)
		case kind == markup || kind == textOnly:
			v.inlineElement(n)
		case s.Name.Space == space && (space != "" || s.Name.Prefix == ""):
			v.child(n, space)
		default:
			v.extension(n)
		}
	}
	n.text = text.String()
	if kind == textOnly {
		v.forbidMarkup(n, `escape the markup ("&lt;" for "<") or put it in a CDATA section`)
	}
}

// strayText reports the current text, unless it is white space.
func (v *validator) strayText(n *node) bool {
	s := v.scanner
	text := strings.Trim(s.Data, xmlSpace)
	if text == "" {
		return false
	}
	offset := len(s.Text) - len(strings.TrimLeft(s.Text[s.Offset:], xmlSpace))
	v.report(offset, n.section, errorf(ruleUnexpectedText, "%s holds the text %s, but takes none", n, quote(text)).
		fix("remove the text, or move it to the element or attribute that it belongs in").as(v.vocabularySeverity()))
	return true
}

// vocabularySeverity is the severity of something that a table lacks.
func (v *validator) vocabularySeverity() Severity {
	if v.inModule {
		return Warning
	}
	return Error
}

func (v *validator) child(parent *node, space string) {
	i := parent.spec.row(v.scanner.Name.Local)
	if i < 0 {
		v.undefinedChild(parent, space)
		return
	}
	row, seen := parent.spec.children[i], &parent.found[i]
	n := v.element(parent, row.element, space)
	if seen.count++; seen.count == 1 {
		seen.first = n
	}
	seen.last = n.offset
	switch {
	case seen.count > row.must.max:
		v.report(n.offset, parent.section, tooMany(parent, n, row.must.max))
	case row.should.max == 0:
		v.report(n.offset, parent.section, warningf(ruleNotInVersion, "%s in %s is not part of %s", n, parent, v.format).
			fix(`declare version="2.0", which has it`))
	case seen.count-1 == row.should.max:
		v.report(n.offset, parent.section, tooMany(parent, n, row.should.max).as(Warning))
	}
	if most := row.should.length; most > 0 {
		if length := utf8.RuneCountInString(n.value()); length > most {
			v.report(n.offset, parent.section, warningf(ruleTooLong, "%s has %d characters; %s allows %d", n, length, v.format, most).
				fix("shorten it, or move to RSS 2.0, which sets no limit"))
		}
	}
}

func tooMany(parent, n *node, most int) *fault {
	if most == 1 {
		return errorf(ruleRepeatedElement, "%s has more than one %s", parent, n).fix("keep one")
	}
	return errorf(ruleRepeatedElement, "%s has more than %d %s elements", parent, most, n).fix("keep at most %d", most)
}

func (v *validator) undefinedChild(parent *node, space string) {
	s := v.scanner
	if m, ok := parent.spec.mistakes[s.Name.Local]; ok {
		v.report(s.Offset, parent.section, errorf(m.rule, "%s %s", tag(s.Name), m.message).fix("%s", m.fix).as(m.severity))
		v.element(parent, m.meant, space)
		return
	}
	if v.inModule && v.moduleElement(parent) {
		return
	}
	f := errorf(ruleUndefinedElement, "%s is not defined in %s", tag(s.Name), parent).as(v.vocabularySeverity())
	f.fix("remove it, or put it in a namespace of your own")
	v.report(s.Offset, parent.section, f.suggest("<%s>", nearest(s.Name.Local, parent.spec.children, func(c child) string { return c.name })))
	s.Skip()
}

func (v *validator) missingChildren(n *node) {
	for i, row := range n.spec.children {
		if n.found[i].count > 0 || row.should.min+row.must.min == 0 {
			continue
		}
		f := errorf(ruleMissingElement, "%s has no <%s>", n, row.name).fix("add <%s>", row.name)
		if row.must.min == 0 {
			f.as(Warning)
		}
		v.at(n, f)
	}
}

// xmlAttributes may stand on any element.
var xmlAttributes = map[string]struct {
	section string
	value   syntax
}{
	"base": {"XML Base, 3", iriReference},
	"lang": {"XML 1.0, 2.12", orEmpty(languageTag)},
}

func (v *validator) attributes(n *node) {
	rows := n.spec.attributes
	for _, a := range n.attrs {
		subject := func() string { return n.String() + " " + xmlscan.Excerpt(a.String()) }
		i := slices.IndexFunc(rows, func(row attribute) bool { return row.name == a.Local && row.space == a.Space })
		switch {
		case i >= 0 && rows[i].value != nil:
			v.value(a.Offset, n.section, subject, a.Value, rows[i].value, n.spec.exact)
		case a.Space == xmlscan.XMLNamespace:
			if known, ok := xmlAttributes[a.Local]; ok {
				v.value(a.Offset, known.section, subject, a.Value, known.value, true)
			}
		case i < 0 && a.Prefix == "":
			f := errorf(ruleUndefinedAttribute, "the attribute %s is not defined on %s", xmlscan.Excerpt(a.Local), n)
			f.fix("remove it, or put it in a namespace of your own").as(v.vocabularySeverity())
			v.report(a.Offset, n.section, f.suggest("%s", nearest(a.Local, rows, attribute.String)))
		}
	}
	for _, row := range rows {
		if _, ok := n.attrOf(row.space, row.name); row.required && !ok {
			v.at(n, errorf(ruleMissingAttribute, "%s has no %s attribute", n, row).fix(`add %s="..."`, row))
		}
	}
}

// String returns the name with its customary prefix.
func (a attribute) String() string {
	return map[string]string{rdfNamespace: "rdf:", threadNamespace: "thr:"}[a.space] + a.name
}

// value checks the text of an element or attribute, which subject names.
func (v *validator) value(offset int, section string, subject func() string, raw string, s syntax, exact bool) {
	value := strings.Trim(raw, xmlSpace)
	f := s(value)
	if f == nil && exact && value != raw {
		f, value = errorf(ruleInvalidValue, "has white space around it").fix("remove the white space, line breaks included"), raw
	}
	if f != nil {
		v.report(offset, section, f.about(subject(), value))
	}
}
