// Package windows1252 reads the C1 control characters as their writers meant them.
package windows1252

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// ReplaceControls replaces U+0080 to U+009F with the characters that Windows-1252
// has there, so that "don&#146;t" in XML reads "don’t". Browsers do the same for
// references (HTML Standard, "Numeric character reference end state").
func ReplaceControls(text string) string {
	if !hasControl(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r < 0x80 || r > 0x9F {
			return r
		}
		if meant := charmap.Windows1252.DecodeByte(byte(r)); meant != utf8.RuneError {
			return meant
		}
		return r
	}, text)
}

func hasControl(text string) bool {
	for {
		_, rest, found := strings.Cut(text, "\xC2") // how UTF-8 starts U+0080 to U+00BF
		if !found || rest != "" && rest[0] <= 0x9F {
			return found
		}
		text = rest
	}
}
