package xmlscan

import (
	"unicode"
	"unicode/utf8"
)

// IsChar reports whether XML 1.0 allows r in a document (section 2.2).
func IsChar(r rune) bool {
	return r >= ' ' && r < 0xD800 || r == '\t' || r == '\n' || r == '\r' ||
		r >= 0xE000 && r <= 0xFFFD || r >= 0x10000 && r <= unicode.MaxRune
}

// nameStart holds the characters that may begin a name (section 2.3).
var nameStart = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: ':', Hi: ':', Stride: 1}, {Lo: 'A', Hi: 'Z', Stride: 1}, {Lo: '_', Hi: '_', Stride: 1}, {Lo: 'a', Hi: 'z', Stride: 1},
		{Lo: 0xC0, Hi: 0xD6, Stride: 1}, {Lo: 0xD8, Hi: 0xF6, Stride: 1}, {Lo: 0xF8, Hi: 0x2FF, Stride: 1}, {Lo: 0x370, Hi: 0x37D, Stride: 1},
		{Lo: 0x37F, Hi: 0x1FFF, Stride: 1}, {Lo: 0x200C, Hi: 0x200D, Stride: 1}, {Lo: 0x2070, Hi: 0x218F, Stride: 1}, {Lo: 0x2C00, Hi: 0x2FEF, Stride: 1},
		{Lo: 0x3001, Hi: 0xD7FF, Stride: 1}, {Lo: 0xF900, Hi: 0xFDCF, Stride: 1}, {Lo: 0xFDF0, Hi: 0xFFFD, Stride: 1},
	},
	R32: []unicode.Range32{{Lo: 0x10000, Hi: 0xEFFFF, Stride: 1}},
}

func isNameRune(r rune) bool {
	return unicode.Is(nameStart, r) || r == '-' || r == '.' || '0' <= r && r <= '9' ||
		r == 0xB7 || 0x300 <= r && r <= 0x36F || r == 0x203F || r == 0x2040
}

// asciiName marks the ASCII characters of names, but for the colon.
var asciiName = func() (table [256]bool) {
	for c := range rune(utf8.RuneSelf) {
		table[c] = isNameRune(c) && c != ':'
	}
	return table
}()

// nameEnd returns where the name that starts at text[start] ends, which is
// start if no name starts there.
func nameEnd(text string, start int) int {
	end, _ := qualifiedNameEnd(text, start)
	return end
}

// qualifiedNameEnd is like nameEnd, and also reports whether the name has a colon.
func qualifiedNameEnd(text string, start int) (end int, hasColon bool) {
	if !startsName(text[start:]) {
		return start, false
	}
	for end = start; ; {
		for uint(end) < uint(len(text)) && asciiName[text[end]] {
			end++
		}
		switch {
		case end < len(text) && text[end] == ':':
			end, hasColon = end+1, true
		case end == len(text) || text[end] < utf8.RuneSelf:
			return end, hasColon
		default:
			r, size := utf8.DecodeRuneInString(text[end:])
			if !isNameRune(r) {
				return end, hasColon
			}
			end += size
		}
	}
}

func startsName(text string) bool {
	return text != "" && ((text[0]|0x20)-'a' < 26 || startsNameSlow(text))
}

func startsNameSlow(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.Is(nameStart, r)
}

// IsLocalName reports whether name is a name without a colon.
func IsLocalName(name string) bool {
	end, hasColon := qualifiedNameEnd(name, 0)
	return name != "" && end == len(name) && !hasColon && utf8.ValidString(name)
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' }

func skipSpace(text string, i int) int {
	for uint(i) < uint(len(text)) && isSpace(text[i]) {
		i++
	}
	return i
}
