package xmlscan

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// entities holds the general entities that a document declares.
type entities struct {
	declared map[string]*entity
	expanded int // bytes charged against MaxExpansion
	nesting  int
}

type entity struct {
	value    string
	external bool
	active   bool // being expanded
}

// unescape replaces the references in raw, which starts at offset. With
// overwrite, the result may take the place of raw in the Source's Text.
func (s *Scanner) unescape(raw string, offset int, overwrite bool) string {
	if strings.IndexByte(raw, '&') < 0 {
		return raw
	}
	var text []byte
	if overwrite && s.writable != nil {
		text = s.writable[offset : offset+len(raw)]
	} else {
		text = []byte(raw)
	}
	written, read := unescapeInPlace(text)
	if read < len(raw) {
		out := append(make([]byte, 0, len(raw)), text[:written]...)
		return asString(s.expand(out, raw[read:], offset+read))
	}
	return asString(text[:written])
}

// unescapeInPlace replaces references until it meets one that is not a
// predefined entity or a valid character, since only these are sure to be longer
// than their value. It leaves text[read:] as it was.
func unescapeInPlace(text []byte) (written, read int) {
	for read < len(text) {
		n := moveUpToAmpersand(text[written:], text[read:])
		if written, read = written+n, read+n; read == len(text) {
			break
		}
		if c, n := predefinedEntity(text[read:]); n > 0 {
			text[written] = c
			written, read = written+1, read+n
		} else if r, n := characterReference(asString(text[read:])); IsChar(r) {
			written, read = written+utf8.EncodeRune(text[written:], r), read+n
		} else {
			break
		}
	}
	return written, read
}

// predefinedEntity reads "&lt;" or one of the other four. Its length is 0 if
// text starts with none of them.
func predefinedEntity(text []byte) (c byte, length int) {
	switch {
	case len(text) < 4:
	case string(text[:4]) == "&lt;":
		return '<', 4
	case string(text[:4]) == "&gt;":
		return '>', 4
	case len(text) > 4 && string(text[:5]) == "&amp;":
		return '&', 5
	case len(text) < 6:
	case string(text[:6]) == "&quot;":
		return '"', 6
	case string(text[:6]) == "&apos;":
		return '\'', 6
	}
	return 0, 0
}

// expand appends raw to out with references of every kind replaced.
func (s *Scanner) expand(out []byte, raw string, offset int) []byte {
	for rest := raw; s.err == nil; {
		i := strings.IndexByte(rest, '&')
		if i < 0 {
			return append(out, rest...)
		}
		at := offset // within an entity's value, that of the reference to the entity
		if s.nesting == 0 {
			at += len(raw) - len(rest) + i
		}
		out, rest = s.reference(append(out, rest[:i]...), rest[i:], at)
	}
	return out
}

// reference appends what the reference at the start of text stands for, and
// returns the text after it.
func (s *Scanner) reference(out []byte, text string, offset int) ([]byte, string) {
	if c, n := predefinedEntity([]byte(text[:min(len(text), 6)])); n > 0 {
		return append(out, c), text[n:]
	}
	if r, n := characterReference(text); n > 0 {
		if IsChar(r) {
			return utf8.AppendRune(out, r), text[n:]
		}
		s.Report(offset, BadCharacter, Excerpt(text[:n])+" is not a character that XML allows")
		// Some generators write one character as its two UTF-16 halves.
		low, m := characterReference(text[n:])
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return utf8.AppendRune(out, pair), text[n+m:]
		}
		return out, text[n:]
	}
	end := nameEnd(text, 1)
	if end == 1 || end == len(text) || text[end] != ';' {
		s.Report(offset, BadEntity, `a bare "&"; write "&amp;"`)
		return append(out, '&'), text[1:]
	}
	reference, rest := text[:end+1], text[end+1:]
	if e := s.declared[text[1:end]]; e != nil {
		return s.expandDeclared(out, e, reference, offset), rest
	}
	return append(out, s.htmlEntity(reference, offset)...), rest
}

// characterReference reads "&#10;" or "&#xA;". Its length is 0 if text starts
// with neither.
func characterReference(text string) (r rune, length int) {
	if !strings.HasPrefix(text, "&#") {
		return 0, 0
	}
	start, base := 2, rune(10)
	if strings.HasPrefix(text, "&#x") {
		start, base = 3, 16
	}
	for i := start; i < len(text); i++ {
		var digit rune
		switch c := rune(text[i]); {
		case c == ';' && i > start:
			return r, i + 1
		case '0' <= c && c <= '9':
			digit = c - '0'
		case base == 16 && 'a' <= c|0x20 && c|0x20 <= 'f':
			digit = c | 0x20 - 'a' + 10
		default:
			return 0, 0
		}
		r = min(r*base+digit, unicode.MaxRune+1)
	}
	return 0, 0
}

// expandDeclared treats an entity's value as text: tags in it start no elements.
func (s *Scanner) expandDeclared(out []byte, e *entity, reference string, offset int) []byte {
	s.expanded += len(e.value)
	switch {
	case e.external:
		s.Report(offset, BadEntity, Excerpt(reference)+" is an external entity, which is never read")
	case e.active || s.expanded > MaxExpansion || s.nesting == MaxDepth:
		s.err = ErrEntityExpansion
	default:
		e.active = true
		s.nesting++
		out = s.expand(out, e.value, offset)
		s.nesting--
		e.active = false
	}
	return out
}

// htmlEntity returns what an undeclared entity means in HTML, or else the
// reference itself.
func (s *Scanner) htmlEntity(reference string, offset int) string {
	value := html.UnescapeString(reference)
	// HTML also reads "&notes;" as "&not" and "es;".
	if value != ";" && strings.HasSuffix(value, ";") {
		s.Report(offset, BadEntity, "the entity "+Excerpt(reference)+" is not declared")
		return reference
	}
	if r, _ := utf8.DecodeRuneInString(value); s.Doctype.PublicID != NetscapeDTD || r < 0xA0 || r > 0xFF {
		s.Report(offset, BadEntity, reference+" is an HTML entity that XML does not declare; write the character itself")
	}
	return value
}
