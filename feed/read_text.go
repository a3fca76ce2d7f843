package feed

import (
	"encoding/base64"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/idemfeed/idem/internal/xmlscan"
)

// untyped stands for the type of an RSS title until its value is known.
const untyped TextType = "untyped"

// text reads the current element into target. If that is set already, the
// element is kept in extra.
func (r *reader) text(target *Text, kind TextType, extra **Extra, sc scope) {
	space := r.space()
	if *target != (Text{}) {
		if el := r.unknown(space); el.Text != "" || len(el.Children) > 0 {
			keepElement(extra, &el)
		}
		return
	}
	sc = r.enter(sc)
	tag, offset := r.scopedStartTag(), r.Offset
	t, mode := Text{Type: kind}, ""
	// RSS has no types, but for an item's description in version 0.94.
	if len(tag.Attrs) > 0 && (kind == PlainText || kind == HTML && space == r.core && r.feed.Format == RSS094) {
		t.Src, mode = r.resolve(sc, tag.takeAttr("src")), tag.takeAttr("mode")
		t.Type = textType(tag.takeAttr("type"), kind, t.Src != "")
	}
	next := xmlscan.End
	value, plain := r.PlainContent()
	if !plain {
		value, next = r.characters(true)
	}
	if next == xmlscan.Start && r.endsUnclosed(offset) {
		next = xmlscan.End
	}
	switch {
	case next == xmlscan.EOF:
		return
	case next == xmlscan.Start:
		m := markup{reader: r, kind: t.Type, scope: sc}
		if !t.Type.isHTML() && !t.Type.isXML() {
			t.Type = HTML
		}
		value, sc = m.read(offset, value), m.scope
	case mode == "base64" && !t.Type.isBinary():
		value = r.decodeBase64(value, offset)
		fallthrough
	case mode == "escaped":
		if t.Type == XHTML && !isWellFormed(value) {
			t.Type = HTML
		}
	case t.Type == XHTML && looksLikeHTML(value): // escaped, although it should not be
		t.Type = HTML
	case t.Type == XHTML || t.Type.isXML():
		value = escapeText(value)
	}
	if t.Value = trim(value); t.Value == "" && t.Src == "" {
		return
	}
	*target = t.withScope(sc, &r.limits)
	keepAttrs(extra, tag.Name, tag.Attrs...)
}

// withScope sets the base and language that the text inherits.
func (t Text) withScope(sc scope, l *limits) Text {
	if t.Type == untyped {
		t = untypedText(t.Value)
	}
	if t.Language = sc.language; t.Src == "" && (t.Type.isHTML() || t.Type.isXML()) {
		t.Base = sc.base
	}
	l.countRepeat(t.Base)
	l.countRepeat(t.Language)
	return t
}

// textType reads a type attribute. Out-of-line content has only media types.
func textType(attr string, absent TextType, outOfLine bool) TextType {
	kind := strings.ToLower(attr)
	if outOfLine {
		return TextType(kind)
	}
	switch essence, _, _ := strings.Cut(kind, ";"); trim(essence) {
	case "text", "text/plain", "plain":
		return PlainText
	case "html", "text/html":
		return HTML
	case "xhtml", "application/xhtml+xml":
		return XHTML
	}
	if strings.Contains(kind, "/") {
		return TextType(kind)
	}
	return absent
}

func (r *reader) decodeBase64(value string, offset int) string {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(value), ""))
	if err != nil {
		r.addProblem(offset, "the text is not valid Base64")
		return value
	}
	return xmlscan.Decode(data, "utf-8").Text
}

// endsUnclosed closes the text element at offset if it lacks its end tag and
// the current start tag is the feed's, not part of the text.
func (r *reader) endsUnclosed(offset int) bool {
	if !r.unclosed[offset] {
		return false
	}
	switch name := r.Name.Local; {
	case r.Name.Prefix != "", name == "title", name == "link", name == "summary", name == "source", name == "image",
		name == "content", atom.Lookup([]byte(strings.ToLower(name))) == 0, name == "id":
		r.Unread()
		return true
	}
	return false
}
