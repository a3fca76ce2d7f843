package content

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/text/unicode/norm"

	"github.com/idemfeed/idem/feed"
)

// Normalize returns the words of a text on one line, without the differences
// that publishers make by accident: markup, white space, a second level of
// escaping, and the Unicode form (the result is NFKC).
func Normalize(text feed.Text) string {
	return norm.NFKC.String(html.UnescapeString(text.Plain()))
}

// Words splits plain text into runs of letters and digits. Every other visible
// character is a word of its own, as is each character of a script that is
// written without spaces.
func Words(text string) []string {
	words := make([]string, 0, len(text)/5)
	start := -1
	for i, r := range text {
		if IsAlphanumeric(r) && !IsUnspaced(r) {
			if start < 0 {
				start = i
			}
			continue
		}
		if start >= 0 {
			words, start = append(words, text[start:i]), -1
		}
		if !unicode.IsSpace(r) {
			_, size := utf8.DecodeRuneInString(text[i:])
			words = append(words, text[i:i+size])
		}
	}
	if start >= 0 {
		words = append(words, text[start:])
	}
	return words
}

// Fold joins plain texts or words, without case, spaces and punctuation.
// Symbols such as emoji stay, since some posts consist of nothing else.
func Fold(texts ...string) string {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	var out strings.Builder
	out.Grow(size)
	for _, text := range texts {
		for _, r := range text {
			if 'a' <= r && r <= 'z' {
				out.WriteByte(byte(r))
			} else if IsAlphanumeric(r) || r >= utf8.RuneSelf && r != utf8.RuneError && unicode.Is(unicode.So, r) {
				out.WriteRune(unicode.ToLower(r))
			}
		}
	}
	return out.String()
}

// IsAlphanumeric reports whether r is a letter, a digit or a combining mark.
func IsAlphanumeric(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// IsUnspaced reports whether r is of a script that is written without spaces
// between words.
func IsUnspaced(r rune) bool {
	return r >= 0x0e00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}
