// Package xmlscan is a tolerant XML tokenizer that knows positions.
//
// It reads past every fault that it can, and lists each as a [Problem]: a
// document without problems is well-formed XML 1.0 with namespaces. Most tokens
// are slices of the document's text, so scanning allocates little. External entities are never read.
//
//	s := xmlscan.New(xmlscan.Decode(data, charset))
//	for kind := s.Next(); kind != xmlscan.EOF; kind = s.Next() { ... }
//	if err := s.Err(); err != nil { ... }
//	for _, p := range s.Problems() { line, column := s.Position(p.Offset) }
package xmlscan

import (
	"fmt"
	"strings"
)

// Kind is the kind of a token.
type Kind uint8

// The kinds of token. Comments and processing instructions give none.
const (
	EOF   Kind = iota // the end of the text, or a limit: see Err
	Start             // a start tag; an empty element gives Start, then End
	End               // an end tag, written or implied
	Text              // character data or a CDATA section; several may be adjacent
)

// Name is the name of an element or attribute. A name whose prefix is
// undeclared has a Prefix and no Space.
type Name struct {
	Space  string // the namespace's URI
	Prefix string
	Local  string
	// Malformed means that the colons in the name, which is all in Local, do not
	// separate a prefix from a name.
	Malformed bool
}

// String returns the name as it was written.
func (n Name) String() string {
	if n.Prefix == "" {
		return n.Local
	}
	return n.Prefix + ":" + n.Local
}

// Attr is an attribute. Namespace declarations are not attributes.
type Attr struct {
	Name
	Value  string
	Offset int
}

// Scanner splits a Source into tokens. Every End matches a Start, but a
// document that is cut short reaches EOF with elements still open.
type Scanner struct {
	*Source

	// These describe the current token. Strings stay valid; the
	// Attrs slice only until the next call of Next.
	Offset  int    // where it starts in the Source's Text
	Name    Name   // of a Start
	Attrs   []Attr // of a Start
	Data    string // of a Text, with references replaced
	CDATA   bool   // the Text is a CDATA section
	Implied bool   // the End is missing from the document

	// ProperSpace, if set, replaces the URI of each namespace declaration.
	ProperSpace func(uri string) string

	// These are known once the root element has started.
	Declaration Declaration
	Doctype     Doctype
	Stylesheets []string // the text after the target of each xml-stylesheet instruction

	pos     int
	err     error
	open    []element
	closing int  // how many Ends are due before reading on
	empty   bool // the Start was an empty-element tag
	rooted  bool // the root element has started
	done    bool
	cut     bool

	// openNames counts the open elements by lower-case name. It is made at the
	// first stray end tag, so that such tags do not each search the stack.
	openNames map[string]int
	// unterminated holds the terminators that the rest of the text lacks.
	unterminated map[string]bool
	unclosed     map[int]bool

	namespaces
	entities
}

type element struct {
	offset, nameEnd int
	bindings        int // how many were in force outside it
}

// nameOf returns an open element's name as written.
func (s *Scanner) nameOf(e element) string { return s.Text[e.offset+len("<") : e.nameEnd] }

func (s *Scanner) innermost() element { return s.open[len(s.open)-1] }

// New returns a Scanner at the start of source.
func New(source *Source) *Scanner {
	s := &Scanner{Source: source, open: make([]element, 0, 8), Attrs: make([]Attr, 0, 8)}
	s.prefixes = map[string]*namespace{"xml": {prefix: "xml", uri: XMLNamespace}}
	return s
}

// Err returns the limit that stopped the Scanner, if one did.
func (s *Scanner) Err() error { return s.err }

// Stop ends the scanning at a limit of the caller's, which Err then returns.
func (s *Scanner) Stop(err error) { s.err = err }

// Depth returns how many elements are open, counting a current Start.
func (s *Scanner) Depth() int { return len(s.open) }

// EndOffset returns the offset just past the current token.
func (s *Scanner) EndOffset() int { return s.pos }

// Truncated reports whether the text ended inside an element or a tag.
func (s *Scanner) Truncated() bool { return s.cut }

// Attr returns the value of the current Start's attribute without a prefix.
func (s *Scanner) Attr(local string) (value string, ok bool) {
	for i := range s.Attrs {
		if a := &s.Attrs[i]; a.Local == local && a.Prefix == "" {
			return a.Value, true
		}
	}
	return "", false
}

// Next reads the next token.
func (s *Scanner) Next() Kind {
	if s.empty {
		s.empty, s.Implied, s.Offset = false, false, s.pos
		s.pop()
		return End
	}
	if s.closing > 0 {
		return s.closeUnclosed()
	}
	for s.pos < len(s.Text) && s.err == nil {
		s.Offset = s.pos
		if kind := s.token(); kind != EOF && s.err == nil {
			return kind
		}
	}
	s.finish()
	return EOF
}

// NextTag is Next for element content: it passes over white space between tags.
func (s *Scanner) NextTag() Kind {
	if !s.empty && s.closing == 0 {
		s.pos = skipSpace(s.Text, s.pos)
	}
	return s.Next()
}

// PlainContent is a shortcut for the commonest content of an element: none, or
// text without markup or references. If the current Start has such content, it
// reads to the element's End and returns the text. Otherwise it reads nothing.
func (s *Scanner) PlainContent() (text string, ok bool) {
	if s.empty {
		s.Next()
		return "", true
	}
	start := s.pos
	end := plainTextEnd(s.Text, start)
	if s.err != nil || !s.closeAt(end) {
		return "", false
	}
	return s.Text[start:end], true
}

// Skip reads to the end of the innermost open element. It reports false if
// the document ends first.
func (s *Scanner) Skip() bool {
	for depth := len(s.open); len(s.open) >= depth; {
		if s.Next() == EOF {
			return false
		}
	}
	return true
}

// token reads one construct. It returns EOF for those that give no token.
func (s *Scanner) token() Kind {
	rest := s.Text[s.pos:]
	switch {
	case rest[0] != '<':
		return s.characters(s.pos)
	case len(rest) == 1:
		return s.cutShort()
	case rest[1] == '/':
		return s.endTag()
	case rest[1] == '?':
		return s.instruction()
	case rest[1] != '!':
		return s.startTag()
	case strings.HasPrefix(rest, "<![CDATA["):
		return s.cdata()
	case strings.HasPrefix(rest, "<!--"):
		return s.comment()
	case len(s.open) == 0 && len(rest) > 9 && strings.EqualFold(rest[:9], "<!DOCTYPE"):
		return s.doctype()
	}
	return s.notMarkup(s.pos + 1)
}

// characters reads text up to the first "<" at or after from.
func (s *Scanner) characters(from int) Kind {
	end := plainTextEnd(s.Text, s.Offset)
	if end >= from && end < len(s.Text) && s.Text[end] == '<' && len(s.open) > 0 {
		s.Data, s.CDATA, s.pos = s.Text[s.Offset:end], false, end
		return Text
	}
	from, end = max(from, end), len(s.Text)
	if i := strings.IndexByte(s.Text[from:], '<'); i >= 0 {
		end = from + i
	}
	raw := s.Text[s.Offset:end]
	s.pos = end
	if len(s.open) == 0 {
		if i := skipSpace(raw, 0); i < len(raw) {
			s.Report(s.Offset+i, BadSyntax, "text outside the root element")
		}
		return EOF
	}
	if i := strings.Index(raw, "]]>"); i >= 0 {
		s.Report(s.Offset+i, BadSyntax, `"]]>" in text; write "]]&gt;"`)
	}
	s.Data, s.CDATA = s.unescape(raw, s.Offset, true), false
	return Text
}

// notMarkup reads what began like a tag as text, at least up to from.
func (s *Scanner) notMarkup(from int) Kind {
	s.Report(s.Offset, BadSyntax, `"<" does not start a tag; write "&lt;"`)
	return s.characters(from)
}

func (s *Scanner) cdata() Kind {
	body, ok := s.section("<![CDATA[", "]]>")
	if !ok {
		return EOF
	}
	if len(s.open) == 0 {
		s.Report(s.Offset, BadSyntax, "CDATA section outside the root element")
		return EOF
	}
	s.Data, s.CDATA = body, true
	return Text
}

func (s *Scanner) comment() Kind {
	if body, _ := s.section("<!--", "-->"); strings.Contains(body, "--") || strings.HasSuffix(body, "-") {
		s.Report(s.Offset, BadSyntax, `"--" inside a comment`)
	}
	return EOF
}

// section reads from an opener to its terminator. If there is none, either the
// document is cut short or, where it still ends in the root's end tag, the
// opener is a mistake and is passed over.
func (s *Scanner) section(opener, terminator string) (body string, ok bool) {
	s.pos += len(opener)
	rest := s.Text[s.pos:]
	if !s.unterminated[terminator] {
		if i := strings.Index(rest, terminator); i >= 0 {
			s.pos += i + len(terminator)
			return rest[:i], true
		}
		if len(s.open) == 0 || !strings.HasSuffix(strings.TrimSpace(rest), "</"+s.nameOf(s.open[0])+">") {
			s.cutShort()
			return "", false
		}
		if s.unterminated == nil {
			s.unterminated = map[string]bool{}
		}
		s.unterminated[terminator] = true
	}
	s.Report(s.Offset, BadSyntax, `"`+opener+`" is never closed by "`+terminator+`"`)
	return "", false
}

func (s *Scanner) cutShort() Kind {
	s.pos, s.cut = len(s.Text), true
	return EOF
}

func (s *Scanner) finish() {
	if s.done || s.err != nil {
		return
	}
	s.done, s.Offset = true, len(s.Text)
	switch {
	case len(s.open) > 0:
		s.cut = true
		s.Report(s.Offset, CutShort, fmt.Sprintf("the document is cut short inside <%s>", Excerpt(s.nameOf(s.innermost()))))
	case s.cut:
		s.Report(s.Offset, CutShort, "the document is cut short inside markup")
	case !s.rooted:
		s.Report(s.Offset, BadSyntax, "the document has no root element")
	}
}
