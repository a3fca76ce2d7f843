package feed

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/idemfeed/idem/internal/xmlscan"
)

// reader fills a Feed from XML. Unless they say otherwise, its methods start
// at an element's start tag and read to its end.
type reader struct {
	*xmlscan.Scanner
	valueReader
	feed       *Feed
	root       xmlscan.Name
	rootOffset int
	core       string // the namespace of the format's own elements
	atom       bool

	// Scratch space, which is used again for each entry or element.
	entryNode node
	pending   []Element // the entry's
	attrs     []Attr    // the entry's attributes, to which its Elements refer
	stack     []Element // the children of the elements being read
	buffer    []byte    // markup being written
}

func newReader(source *xmlscan.Source, o options, h hints) *reader {
	s := xmlscan.New(source)
	s.ProperSpace = properSpace
	return &reader{Scanner: s, valueReader: newValueReader(source, o, h, s.Stop), feed: &Feed{}}
}

// document reads the whole document, and returns the hints for a better reading.
func (r *reader) document(base string) (*Feed, hints, error) {
	found := r.findRoot()
	if found == "" {
		r.readRoot(scope{base: base})
	}
	if err := r.Err(); errors.Is(err, xmlscan.ErrTooManyAttrs) {
		return nil, hints{}, fmt.Errorf("%w: %w", ErrTooLarge, err)
	} else if err != nil {
		return nil, hints{}, err
	}
	if found == "" && r.feed.Format == "" {
		found = "it is RDF without a channel"
	}
	if found != "" {
		return nil, hints{}, fmt.Errorf("%w: %s", ErrNotFeed, found)
	}
	r.feed.Stylesheets = r.Stylesheets
	r.feed.Problems = problemsOf(r.Source)
	r.feed.Damaged = r.feed.Damaged || r.hasUnreadEntries()
	h := r.findHints(r.feed, base)
	h.unclosed = r.Unclosed()
	return r.feed, h, nil
}

// hasUnreadEntries reports whether the markup is broken and has more end tags of
// entries than were read.
func (r *reader) hasUnreadEntries() bool {
	broken := len(r.feed.Problems) > xmlscan.MaxProblems ||
		slices.ContainsFunc(r.Problems(), func(p xmlscan.Problem) bool {
			return p.Offset >= r.rootOffset && (p.Fault == xmlscan.BadNesting || p.Fault == xmlscan.BadSyntax)
		})
	if !broken {
		return false
	}
	text := strings.ToLower(r.Original()[r.rootOffset:])
	entry := qualify(strings.ToLower(r.root.Prefix), "entry")
	return strings.Count(text, "</item>")+strings.Count(text, "</"+entry+">") > len(r.feed.Entries)
}

// findRoot reads up to a feed's root element, past such things as a script's
// warnings. If there is none, it says what the document is instead.
func (r *reader) findRoot() (found string) {
	found = "it is neither XML nor JSON"
	for first := true; ; {
		switch r.Next() {
		case xmlscan.EOF:
			if first && r.Truncated() {
				return "it is cut short before its first element"
			}
			return found
		case xmlscan.Start:
			if r.Depth() == 1 && r.isRoot() {
				return ""
			}
			// Inside another element, the name alone could mean anything.
			if _, versioned := r.Attr("version"); r.isRoot() && (versioned || r.Name.Space == nsAtom || r.Namespace("") == nsRSS10) {
				r.addProblem(r.Offset, "<"+xmlscan.Excerpt(r.Name.String())+"> should be the root element")
				return ""
			}
			if strings.EqualFold(r.Name.Local, "html") {
				return "it is a web page"
			}
			if first && strings.EqualFold(r.Doctype.Name, "html") { // HTML may leave out <html>
				found, first = "it is a web page", false
			} else if first {
				found, first = "its root element is <"+xmlscan.Excerpt(r.Name.String())+">", false
			}
		}
	}
}

func (r *reader) isRoot() bool {
	switch space := spaceOf(&r.Name); r.Name.Local {
	case "rss", "RSS", "RDF", "feed":
		return true
	case "entry":
		return space == nsAtom || space == nsAtom03
	case "deleted-entry":
		return space == nsDeleted
	}
	return false
}

func (r *reader) readRoot(sc scope) {
	r.root, r.rootOffset = r.Name, r.Offset
	if local := r.Name.Local; local == "feed" || strings.HasSuffix(local, "entry") {
		r.atomRoot(sc)
	} else {
		r.rssRoot(sc)
	}
}

// child moves to the next child of the current element. It reports false at
// the element's end.
func (r *reader) child() bool {
	for {
		if kind := r.NextTag(); kind != xmlscan.Text {
			return kind == xmlscan.Start
		}
	}
}

// afterRoot moves to the next element beyond the root's end, where a stray end
// tag may have left entries.
func (r *reader) afterRoot() bool {
	for {
		if kind := r.Next(); kind == xmlscan.Start || kind == xmlscan.EOF {
			return kind == xmlscan.Start
		}
	}
}

// enter applies the current start tag's xml:base and xml:lang to a scope.
func (r *reader) enter(sc scope) scope {
	sc.offset = r.Offset
	for i := range r.Attrs {
		switch a := &r.Attrs[i]; {
		case a.Prefix != "xml":
		case a.Local == "base" && trim(a.Value) != "":
			sc.hasXMLBase = true
			sc.base = r.resolve(sc, trim(a.Value))
		case a.Local == "lang":
			sc.language = trim(a.Value)
		}
	}
	return sc
}

// takeLanguage removes the language from the scope, for the entry or feed to hold.
func (sc *scope) takeLanguage() (language string) {
	language, sc.language = sc.language, ""
	return language
}

// startTag returns the current start tag as an element, and reads nothing. The
// attributes of a known element leave out xml:base, which enter applies.
func (r *reader) startTag(space string, known bool) Element {
	r.addParts(1 + len(r.Attrs))
	r.countRepeat(space)
	el := Element{Space: space, Name: localName(&r.Name)}
	if space != r.core {
		el.Prefix = r.Name.Prefix
	}
	if len(r.Attrs) == 0 {
		return el
	}
	if cap(r.attrs)-len(r.attrs) < len(r.Attrs) {
		r.attrs = make([]Attr, 0, max(len(r.Attrs), 16, min(2*cap(r.attrs), 2048)))
	}
	start := len(r.attrs)
	for i := range r.Attrs {
		if a := &r.Attrs[i]; !known || a.Prefix != "xml" || a.Local != "base" {
			r.countRepeat(a.Space)
			r.attrs = append(r.attrs, Attr{Space: spaceOf(&a.Name), Prefix: a.Prefix, Name: localName(&a.Name), Value: a.Value})
		}
	}
	el.Attrs = slices.Clip(r.attrs[start:])
	if space == nsAtom || space == nsAtom03 {
		r.unprefixAtomAttrs(&el)
	}
	return el
}

// unprefixAtomAttrs reads atom:href as href, and so on. Atom's attributes have
// no namespace, but some XML libraries give them that of their element.
func (r *reader) unprefixAtomAttrs(el *Element) {
	for i := range el.Attrs {
		if a := &el.Attrs[i]; a.Space == el.Space && slices.Contains(atomAttrs, a.Name) && el.attrIndex(a.Name) < 0 {
			r.addProblem(r.Offset, "the attribute "+xmlscan.Excerpt(qualify(a.Prefix, a.Name))+" should have no prefix")
			a.Space, a.Prefix = "", ""
		}
	}
}

var atomAttrs = []string{"href", "rel", "type", "hreflang", "title", "length", "term", "scheme", "label", "src", "uri", "version"}

// localName repairs a name that has too many colons.
func localName(name *xmlscan.Name) string {
	if name.Malformed {
		return strings.ReplaceAll(name.Local, ":", "_")
	}
	return name.Local
}

// scopedStartTag returns the start tag of a known element without xml:base and
// xml:lang.
func (r *reader) scopedStartTag() Element {
	el := r.startTag(r.core, true)
	if len(el.Attrs) > 0 {
		el.Attrs = slices.DeleteFunc(el.Attrs, func(a Attr) bool { return a.Space == nsXML && a.Name == "lang" })
	}
	return el
}

// known reads an element that the model has a field for.
func (r *reader) known(space string) Element { return r.element(space, true) }

// unknown reads an element in full.
func (r *reader) unknown(space string) Element { return r.element(space, false) }

func (r *reader) element(space string, known bool) Element {
	el := r.startTag(space, known)
	if text, ok := r.PlainContent(); ok {
		el.Text = trim(text)
	} else {
		r.readContent(&el)
	}
	return el
}

// readContent reads the content of the current element into el. If the document ends
// first, el gets none.
func (r *reader) readContent(el *Element) {
	offset, mark, mixed := r.Offset, len(r.stack), false
	for {
		text, kind := r.characters(len(r.stack) == mark)
		if kind == xmlscan.Start && r.unclosed[offset] && !mayContain(el.Name, r.Name.Local) {
			r.Unread()
			kind = xmlscan.End
		}
		if kind == xmlscan.End && len(r.stack) == mark {
			el.Text = trim(text)
			return
		}
		if text != "" {
			mixed = mixed || trimLeft(text) != ""
			r.stack = append(r.stack, Element{Text: text})
		}
		if kind == xmlscan.Start {
			child := r.unknown(r.space())
			r.stack = append(r.stack, child)
			continue
		}
		children := r.stack[mark:]
		if r.stack = r.stack[:mark]; kind == xmlscan.EOF {
			*el = Element{Space: el.Space, Name: el.Name}
			return
		}
		if !mixed {
			children = slices.DeleteFunc(children, func(c Element) bool { return c.Name == "" })
		}
		el.Children = slices.Clone(children)
		return
	}
}

// mayContain reports whether child can belong to a parent that has no end tag.
func mayContain(parent, child string) bool {
	var children string
	switch strings.ToLower(parent) {
	case "image", "textinput":
		children = " title link url description name width height "
	case "author", "contributor", "owner":
		children = " name email uri url "
	case "skiphours", "skipdays":
		children = " hour day "
	}
	return strings.Contains(children, " "+child+" ")
}

// characters reads text up to the next token of another kind. The first text
// of an element, if it is also the last, may come trimmed.
func (r *reader) characters(first bool) (string, xmlscan.Kind) {
	kind := r.Next()
	if kind != xmlscan.Text {
		return "", kind
	}
	text := r.Data
	if kind = r.Next(); kind != xmlscan.Text {
		return text, kind
	}
	var few [4]string
	pieces := append(few[:0], text)
	for ; kind == xmlscan.Text; kind = r.Next() {
		pieces = append(pieces, r.Data)
	}
	if kind == xmlscan.End && first {
		// Dropping the white space around a lone CDATA section avoids a copy.
		if trimLeft(pieces[0]) == "" {
			pieces = pieces[1:]
		}
		if last := len(pieces) - 1; trimLeft(pieces[last]) == "" {
			pieces = pieces[:last]
		}
	}
	return strings.Join(pieces, ""), kind
}
