package xmlscan

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// slowCleanPrefix is the obvious version of cleanPrefix.
func slowCleanPrefix(data []byte) int {
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		if r == utf8.RuneError && size == 1 || r == '\r' || !IsChar(r) {
			return i
		}
		i += size
	}
	return len(data)
}

// TestSearches puts each byte at each place of a text, and compares the searches
// with their obvious versions.
func TestSearches(t *testing.T) {
	indexAny := func(text, chars string) int { return strings.IndexAny(text+chars, chars) }
	for _, filler := range []string{"a\n \t", "=';", "é\u0800語\uD7FF\uFFFD😀 "} {
		for c := range 256 {
			for at := range 48 {
				data := slices.Repeat([]byte(filler), 30)
				data[at] = byte(c)
				if got, want := cleanPrefix(data), slowCleanPrefix(data); got != want {
					t.Fatalf("cleanPrefix(%q) = %d, want %d", data, got, want)
				}
				text := string(data[:slowCleanPrefix(data)])
				if got, want := plainTextEnd(text, 0), indexAny(text, "<&]"); got != want {
					t.Fatalf("plainTextEnd(%q) = %d, want %d", text, got, want)
				}
				if got, want := plainValueEnd(text, 0, '"'), indexAny(text, "\"<&\t\n"); got != want {
					t.Fatalf("plainValueEnd(%q) = %d, want %d", text, got, want)
				}
				if c != '&' {
					continue
				}
				for _, gap := range []int{0, 7, 8, 50} {
					to, end := []byte(strings.Repeat("-", gap)+text), indexAny(text, "&")
					if n := moveUpToAmpersand(to, to[gap:]); string(to[:n]) != text[:end] || string(to[gap+n:]) != text[end:] {
						t.Fatalf("moveUpToAmpersand moves %d bytes of %q by %d: %q", n, text, gap, to)
					}
				}
			}
		}
	}
}
