package feedid

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// EscapeIRI percent-encodes the characters that an IRI reference may not have,
// such as spaces. It is for links: to readers, an escaped id is another id.
func EscapeIRI(reference string) string { return escapeReference(reference, isUCS).String() }

// EscapeURI is like [EscapeIRI], but the result is all ASCII (RFC 3987, 3.1):
// the host is in Punycode, and other characters beyond ASCII are percent-encoded.
func EscapeURI(reference string) string {
	p := escapeReference(reference, func(rune) bool { return false })
	if !all(p.host, func(c byte) bool { return c < utf8.RuneSelf }) {
		if host, err := idna.Lookup.ToASCII(p.host); err == nil {
			p.host = host
		}
	}
	if !strings.HasPrefix(p.host, "[") {
		p.host = escapeCharacters(p.host, subDelimiters, func(rune) bool { return false })
	}
	return p.String()
}

// escapeReference leaves the host as it is.
func escapeReference(reference string, beyondASCII func(rune) bool) parts {
	p := split(reference)
	if p.user != "" {
		p.user = escapeCharacters(p.user[:len(p.user)-1], subDelimiters+":", beyondASCII) + "@"
	}
	p.path = escapeCharacters(p.path, pathMarks, beyondASCII)
	p.query = escapeCharacters(p.query, queryMarks, beyondASCII)
	if p.fragment != "" {
		p.fragment = "#" + escapeCharacters(p.fragment[1:], queryMarks, beyondASCII)
	}
	return p
}

// escapeCharacters percent-encodes what validateCharacters would reject.
func escapeCharacters(s, marks string, beyondASCII func(rune) bool) string {
	var out strings.Builder
	for {
		i, size := firstInvalid(s, marks, beyondASCII)
		if i < 0 && out.Len() == 0 {
			return s
		} else if i < 0 {
			return out.String() + s
		}
		out.WriteString(s[:i] + escape(s[i:i+size], ""))
		s = s[i+size:]
	}
}
