package feed

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// TextType says how to read a Text: one of the constants, or a media type.
type TextType string

// The kinds of text that every format can express.
const (
	PlainText TextType = "text"
	HTML      TextType = "html"
	XHTML     TextType = "xhtml"
)

// Text is human-readable content. Its markup is as published, not sanitised.
type Text struct {
	Type TextType `json:"type,omitempty"` // empty means PlainText
	// Value is trimmed. XHTML comes without its outer div, and content of a
	// media type that is neither text nor XML is Base64.
	Value string `json:"value,omitempty"`
	// Base is what relative addresses in the markup refer to.
	Base string `json:"base,omitempty"`
	// Language is the text's own. If empty, that of the entry or feed applies.
	Language string `json:"language,omitempty"`
	// Src is the address of content that is not in the document.
	Src string `json:"src,omitempty"`
}

func (t TextType) isPlain() bool { return t == "" || t == PlainText }
func (t TextType) isHTML() bool  { return t == HTML || t == XHTML }

// isXML follows RFC 4287, 4.1.3.3, which takes its list from RFC 3023.
func (t TextType) isXML() bool {
	essence, _, _ := strings.Cut(string(t), ";")
	return strings.HasSuffix(essence, "+xml") || strings.HasSuffix(essence, "/xml") ||
		strings.HasSuffix(essence, "/xml-dtd") || strings.HasSuffix(essence, "/xml-external-parsed-entity")
}

func (t TextType) isBinary() bool {
	return strings.Contains(string(t), "/") && !t.isXML() && !strings.HasPrefix(string(t), "text/")
}

// Plain returns the words of the text on one line, without markup. Scripts,
// styles and binary content have no words.
func (t Text) Plain() string {
	switch {
	case t.Type.isBinary():
		return ""
	case (t.Type.isHTML() || t.Type.isXML()) && (strings.Contains(t.Value, "<") || strings.Contains(t.Value, "&")):
		return wordsOfHTML(t.Value)
	case isOneLine(t.Value):
		return t.Value
	}
	var w words
	w.Grow(len(t.Value))
	w.add(t.Value)
	return w.String()
}

// isOneLine reports whether text has only single spaces, between words.
func isOneLine(text string) bool {
	afterSpace := true
	for _, r := range text {
		if (r <= ' ' || r >= utf8.RuneSelf) && unicode.IsSpace(r) {
			if afterSpace || r != ' ' {
				return false
			}
			afterSpace = true
		} else {
			afterSpace = false
		}
	}
	return !afterSpace || text == ""
}

// words collects text with each run of white space made one space.
type words struct {
	strings.Builder
	gap bool
}

func (w *words) add(text string) {
	start := 0 // of the run that can be copied as it is
	for i := 0; i < len(text); {
		c, size := rune(text[i]), 1
		if c > ' ' && c < utf8.RuneSelf || c == ' ' && i > start && i+1 < len(text) && text[i+1] > ' ' && text[i+1] < utf8.RuneSelf {
			i++
			continue
		}
		if c >= utf8.RuneSelf {
			c, size = utf8.DecodeRuneInString(text[i:])
		}
		if unicode.IsSpace(c) {
			w.put(text[start:i])
			w.gap, start = true, i+size
		}
		i += size
	}
	w.put(text[start:])
}

func (w *words) put(run string) {
	if run == "" {
		return
	}
	if w.gap && w.Len() > 0 {
		w.WriteByte(' ')
	}
	w.gap = false
	w.WriteString(run)
}

// wordsOfHTML needs neither attributes nor a tree, and so does not use the
// HTML tokenizer, which would take most of the time of matching an entry.
func wordsOfHTML(markup string) string {
	var w words
	w.Grow(len(markup))
	for markup != "" {
		text, tag, rest := cutTag(markup)
		w.add(html.UnescapeString(text))
		switch markup = rest; {
		case (tag.name == atom.Script || tag.name == atom.Style) && !tag.end && !tag.empty:
			markup = skipRawText(markup, tag.name.String())
			w.gap = true
		case separatesWords(tag.name):
			w.gap = true
		}
	}
	return w.String()
}

// htmlTag is a tag or a comment. Only names that HTML knows are set.
type htmlTag struct {
	name       atom.Atom
	end, empty bool
	attrs      bool // it has an attribute with a value
}

// cutTag splits markup around its first tag or comment.
func cutTag(markup string) (text string, tag htmlTag, rest string) {
	for from := 0; ; {
		i := strings.IndexByte(markup[from:], '<')
		if i < 0 || from+i+1 == len(markup) {
			return markup, tag, ""
		}
		from += i + 1
		text, rest = markup[:from-1], markup[from:]
		switch {
		case strings.HasPrefix(rest, "!--"):
			_, rest, _ = strings.Cut(rest[1:], "-->")
		case rest[0] == '!' || rest[0] == '?':
			_, rest, _ = strings.Cut(rest, ">")
		case rest[0] == '/':
			tag, rest = readTag(rest[1:])
			tag.end = true
		case isLetter(rest[0]):
			tag, rest = readTag(rest)
		default:
			continue
		}
		return text, tag, rest
	}
}

// readTag reads a tag from its name to its ">".
func readTag(markup string) (tag htmlTag, rest string) {
	var lower [12]byte // longer than any name that matters here
	i := 0
	for ; i < len(markup) && markup[i] > ' ' && markup[i] != '>' && markup[i] != '/'; i++ {
		if i < len(lower) {
			lower[i] = markup[i] | 0x20
		}
	}
	tag.name = atom.Lookup(lower[:min(i, len(lower))])
	for ; i < len(markup); i++ {
		switch markup[i] {
		case '>':
			tag.empty = markup[i-min(i, 1)] == '/'
			return tag, markup[i+1:]
		case '=':
			tag.attrs = true
			if value := trimLeft(markup[i+1:]); value != "" && (value[0] == '"' || value[0] == '\'') {
				_, after, _ := strings.Cut(value[1:], value[:1])
				i = len(markup) - len(after) - 1
			}
		}
	}
	return htmlTag{}, ""
}

// skipRawText returns markup from the end tag of a script or style on.
func skipRawText(markup, name string) string {
	for {
		i := strings.Index(markup, "</")
		if i < 0 {
			return ""
		}
		if hasPrefixFold(markup[i+2:], name) {
			return markup[i:]
		}
		markup = markup[i+2:]
	}
}

func separatesWords(name atom.Atom) bool {
	switch name {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Caption, atom.Center,
		atom.Dd, atom.Details, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure,
		atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hr,
		atom.Iframe, atom.Li, atom.Main, atom.Nav, atom.Ol, atom.Option, atom.P, atom.Pre, atom.Section,
		atom.Summary, atom.Table, atom.Td, atom.Th, atom.Title, atom.Tr, atom.Ul:
		return true
	}
	return false
}

// looksLikeHTML decides what RSS leaves open. It asks for something that prose
// hardly has: a character reference, an HTML tag with an attribute, an end tag
// or a line break. "a < b", "Vec<T>" and "the <p> tag" are text.
func looksLikeHTML(text string) bool {
	namesBreak := strings.Contains(text, " <br> ")
	for rest := text; rest != ""; {
		var tag htmlTag
		if _, tag, rest = cutTag(rest); tag.name != 0 && (tag.end || tag.attrs || tag.name == atom.Br && (tag.empty || !namesBreak)) {
			return true
		}
	}
	for {
		_, rest, found := strings.Cut(text, "&")
		if !found {
			return false
		}
		if continuesReference(rest) {
			return true
		}
		text = rest
	}
}

// continuesReference reports whether the "&" before text starts a character
// reference of HTML.
func continuesReference(text string) bool {
	const longestName = 32
	name, _, ok := strings.Cut(text[:min(len(text), longestName)], ";")
	return ok && !strings.ContainsAny(name, "& ") && !strings.HasSuffix(html.UnescapeString("&"+name+";"), ";")
}

// looksEscaped reports whether text could be what escaping for HTML made of
// another text: it has references, and nothing that escaping would have replaced.
func looksEscaped(text string) bool {
	_, rest, found := strings.Cut(text, "&")
	if !found || strings.ContainsAny(text, "<>") {
		return false
	}
	for piece := range strings.SplitSeq(rest, "&") {
		if !continuesReference(piece) {
			return false
		}
	}
	return true
}

var (
	escapeText   = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	unescapeText = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">").Replace
)

// untypedText reads a title or the like from a format that does not say
// whether it is HTML. It is the inverse of Text.untyped.
func untypedText(value string) Text {
	if !looksLikeHTML(value) {
		return Text{Type: PlainText, Value: value}
	}
	if plain := unescapeText(value); plain != value && looksLikeHTML(plain) && escapeText(plain) == value {
		return Text{Type: PlainText, Value: plain}
	}
	return Text{Type: HTML, Value: value}
}

// untyped returns the text for a place where readers guess whether it is HTML.
func (t Text) untyped() string {
	switch {
	case t.Type.isHTML() && looksLikeHTML(t.Value):
		return t.Value
	case looksLikeHTML(t.plainText()):
		return escapeText(t.plainText())
	}
	return t.plainText()
}

// plainText is like Plain, but leaves the white space of plain text alone.
func (t Text) plainText() string {
	if t.Type.isHTML() || t.Type.isXML() || t.Type.isBinary() {
		return t.Plain()
	}
	return t.Value
}

// html returns the text as HTML.
func (t Text) html() string {
	if t.Type.isHTML() {
		return t.Value
	}
	return escapeText(t.plainText())
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

func hasPrefixFold(text, prefix string) bool {
	return strings.HasPrefix(text, prefix) || len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func trimLeft(text string) string {
	for text != "" && isSpace(text[0]) {
		text = text[1:]
	}
	return text
}

// trim removes XML's white space, which does not include no-break spaces.
func trim(text string) string {
	for text != "" && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return trimLeft(text)
}
