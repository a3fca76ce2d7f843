package feedid

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Comparison is the result of [Compare].
type Comparison struct {
	// Equal reports whether the two are one id. Nothing else makes them so.
	Equal bool
	// Index counts the characters before the first that differs. It is 0 for
	// equal ids.
	Index int
	// Differences tells look-alikes apart: but for these they would be equal.
	// It is empty for equal ids and for unrelated ones.
	Differences []Difference
}

// A Difference is one way in which look-alikes differ. Its value is a phrase
// that completes "they differ in".
type Difference string

// The differences that [Compare] recognizes.
const (
	Invisible       Difference = "white space or invisible characters"
	SchemeCase      Difference = "the case of the scheme"
	HostCase        Difference = "the case of the host or namespace"
	PercentEncoding Difference = "percent-encoding"
	UnicodeForm     Difference = "Unicode normalization"
	DotSegments     Difference = "dot segments in the path"
	DefaultPort     Difference = "a default port or authority"
	HTTPS           Difference = "http and https"
	WWW             Difference = "a leading www"
	Tracking        Difference = "session or tracking parameters"
	EmptyPart       Difference = "an empty query or fragment"
	TrailingSlash   Difference = "a trailing slash"
	TagDate         Difference = "the date of the tag"
	LetterCase      Difference = "the case of letters"
)

// A normalizer removes one kind of difference from an id.
type normalizer struct {
	difference Difference
	normalize  func(*parts)
}

// normalizers go from the specific to the general.
var normalizers = []normalizer{
	{Invisible, func(p *parts) { *p = split(strings.TrimSpace(strings.Map(visible, p.String()))) }},
	{SchemeCase, lowerScheme},
	{HostCase, lowerHost},
	{PercentEncoding, func(p *parts) { p.rewrite(func(s string) string { return mapPieces(s, unchanged, unescape) }) }},
	{UnicodeForm, func(p *parts) { p.rewrite(norm.NFKC.String) }},
	{DotSegments, removeDotSegments},
	{DefaultPort, func(p *parts) { dropDefaultPort(p); dropDefaultAuthority(p) }},
	{HTTPS, dropTLS},
	{WWW, dropWWW},
	{Tracking, dropVolatile},
	{EmptyPart, func(p *parts) {
		p.query, p.fragment = strings.TrimSuffix(p.query, "?"), strings.TrimSuffix(p.fragment, "#")
	}},
	{TrailingSlash, func(p *parts) { p.path = strings.TrimSuffix(p.path, "/") }},
	{TagDate, dropTagDate},
	{LetterCase, func(p *parts) { *p = split(strings.ToLower(p.String())) }},
}

// Compare compares two ids character by character, as RFC 4287, 4.2.6.1
// requires of readers, and says why look-alikes differ. They need not be
// [Valid].
func Compare(a, b string) Comparison {
	if a == b {
		return Comparison{Equal: true}
	}
	c := Comparison{Index: commonCharacters(a, b)}
	if !equalWithout(a, b, normalizers) {
		return c
	}
	// Drop each normalizer that is not needed, the most general first.
	needed := normalizers
	for i := len(normalizers) - 1; i >= 0; i-- {
		if fewer := slices.Concat(needed[:i], needed[i+1:]); equalWithout(a, b, fewer) {
			needed = fewer
		}
	}
	for _, e := range needed {
		c.Differences = append(c.Differences, e.difference)
	}
	return c
}

func equalWithout(a, b string, normalizers []normalizer) bool {
	for _, e := range normalizers {
		a, b = apply(a, e.normalize), apply(b, e.normalize)
	}
	return a == b
}

func commonCharacters(a, b string) int {
	for count := 0; ; count++ {
		_, size := utf8.DecodeRuneInString(a)
		if size == 0 || !strings.HasPrefix(b, a[:size]) {
			return count
		}
		a, b = a[size:], b[size:]
	}
}

// visible keeps the plain space, which an id's other spelling may hold as %20.
func visible(r rune) rune {
	if r != ' ' && unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Cc) {
		return -1
	}
	return r
}

func dropTLS(p *parts) {
	if p.hasScheme("https:") {
		p.scheme = p.scheme[:4] + ":"
	}
}

func dropWWW(p *parts) {
	if len(p.host) > 4 && strings.EqualFold(p.host[:4], "www.") {
		p.host = p.host[4:]
	}
}

func dropTagDate(p *parts) {
	if authority, _, specific, err := splitTag(p.path); err == nil && p.hasScheme("tag:") {
		p.path = authority + ",:" + specific
	}
}
