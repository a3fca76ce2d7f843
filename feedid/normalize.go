package feedid

import (
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/idemfeed/idem/internal/uri"
)

// Normalize returns the spelling of id to use when minting it, by the rules of
// RFC 4287, 4.2.6:
//
//   - the scheme and the host are in lower case, as are the domain of a tag or
//     mailto URI, the namespace of a URN, and a UUID;
//   - letters, digits and "-._~" are not percent-encoded, and other escapes
//     have upper-case digits;
//   - a path that starts with "/" has no "." or ".." segments;
//   - a default authority (file://localhost) and a default port are left out;
//   - an empty path is "/" where the scheme gives both one meaning;
//   - an empty query or fragment stays;
//   - the text is in Unicode Normalization Form C.
//
// Text beyond ASCII is neither percent-encoded nor decoded (RFC 3987,
// 5.3.2.3), so a URI stays a URI. The error is that of [Validate].
func Normalize(id string) (string, error) {
	if err := Validate(id); err != nil {
		return "", err
	}
	for _, step := range []func(*parts){
		lowerScheme, normalizeEscapes, composeUnicode, lowerHost, composeUnicode,
		removeDotSegments, dropDefaultPort, dropDefaultAuthority, fillEmptyPath,
	} {
		id = apply(id, step)
	}
	return id, nil
}

func apply(id string, step func(*parts)) string {
	p := split(id)
	step(&p)
	return p.String()
}

// defaultPorts lists the schemes in which an empty path also means "/".
var defaultPorts = map[string]string{
	"http:": "80", "https:": "443", "ws:": "80", "wss:": "443", "ftp:": "21",
	"gopher:": "70", "gemini:": "1965", "telnet:": "23", "nntp:": "119", "rtsp:": "554",
}

func (p *parts) hasScheme(scheme string) bool { return strings.EqualFold(p.scheme, scheme) }

// rewrite applies f to each component that may hold escapes.
func (p *parts) rewrite(f func(string) string) {
	for _, component := range []*string{&p.user, &p.host, &p.path, &p.query, &p.fragment} {
		*component = f(*component)
	}
}

// mapPieces rewrites the escapes of s with one function and the text between
// them with another.
func mapPieces(s string, text, escape func(string) string) string {
	var b strings.Builder
	start := 0
	for i := range len(s) {
		if isEscape(s[i:]) {
			b.WriteString(text(s[start:i]))
			b.WriteString(escape(s[i : i+3]))
			start = i + 3
		}
	}
	if start == 0 {
		return text(s)
	}
	b.WriteString(text(s[start:]))
	return b.String()
}

func unchanged(s string) string { return s }

func unescape(escape string) string {
	c, _ := strconv.ParseUint(escape[1:], 16, 8) // The caller found two hex digits.
	return string([]byte{byte(c)})
}

func lowerScheme(p *parts) { p.scheme = strings.ToLower(p.scheme) }

func normalizeEscapes(p *parts) {
	p.rewrite(func(s string) string {
		return mapPieces(s, unchanged, func(escape string) string {
			if c := unescape(escape); isUnreserved(c[0]) {
				return c
			}
			return strings.ToUpper(escape)
		})
	})
}

// composeUnicode works between the escapes, so that no accent combines with a hex
// digit. U+1FEF composes to a backtick, which an IRI cannot hold.
func composeUnicode(p *parts) {
	compose := func(s string) string { return strings.ReplaceAll(norm.NFC.String(s), "`", "%60") }
	p.rewrite(func(s string) string { return mapPieces(s, compose, unchanged) })
}

// lowerHost also covers the case-insensitive names in schemes without a host.
func lowerHost(p *parts) {
	lower := func(s string) string { return mapPieces(s, strings.ToLower, unchanged) }
	p.host = lower(p.host)
	name, rest := "", p.path
	switch {
	case p.hasScheme("tag:") && strings.Contains(p.path, ","):
		name, rest = cutBefore(p.path, ",")
	case p.hasScheme("mailto:") && strings.Count(p.path, "@") == 1:
		name, rest = p.path, ""
	case p.hasScheme("urn:"):
		name, rest = cutBefore(p.path, ":")
		if strings.EqualFold(name, "uuid") && isUUID(strings.TrimPrefix(rest, ":")) {
			name, rest = p.path, ""
		}
	}
	domain := strings.LastIndexByte(name, '@') + 1
	p.path = name[:domain] + lower(name[domain:]) + rest
}

func removeDotSegments(p *parts) {
	path := uri.RemoveDotSegments(p.path)
	if path == p.path {
		return
	}
	p.path = path
	if p.slashes == "" && strings.HasPrefix(p.path, "//") {
		p.path = "/." + p.path // Otherwise it would read as an authority.
	}
}

func dropDefaultPort(p *parts) {
	port, known := defaultPorts[strings.ToLower(p.scheme)]
	if p.port == ":" || known && strings.TrimLeft(p.port, ":0") == port {
		p.port = ""
	}
}

func dropDefaultAuthority(p *parts) {
	if p.hasScheme("file:") && strings.EqualFold(p.user+p.host+p.port, "localhost") {
		p.host = ""
	}
}

func fillEmptyPath(p *parts) {
	_, known := defaultPorts[strings.ToLower(p.scheme)]
	if (known || p.hasScheme("file:")) && p.slashes != "" && p.path == "" {
		p.path = "/"
	}
}
