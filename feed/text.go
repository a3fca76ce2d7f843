package feed

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/idemfeed/idem/internal/windows1252"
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
// styles and binary content have no words. The control characters U+0080 to
// U+009F are read as Windows-1252.
func (t Text) Plain() string {
	t.Value = windows1252.ReplaceControls(t.Value)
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
