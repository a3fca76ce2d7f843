package feedid

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"unicode/utf8"
)

// Valid reports whether id is an IRI with a scheme (RFC 3987), and so fit for
// atom:id. The rules of particular schemes are left to [Check].
func Valid(id string) bool { return Validate(id) == nil }

// Validate returns nil if id is [Valid], and otherwise an error that names the
// fault and its fix. The error does not repeat the id.
func Validate(id string) error {
	if id == "" {
		return errors.New("it is empty")
	}
	p := split(id)
	if p.scheme == "" {
		return errors.New("it does not start with a scheme and a colon, as in tag:example.com,2024:a")
	}
	return p.validate()
}

// ValidateReference is like [Validate] but also accepts a relative reference,
// which a link may be and an id may not.
func ValidateReference(reference string) error { return split(reference).validate() }

// parts holds the components of an IRI reference with their delimiters, so
// that joining them gives the input back and an empty component differs from
// an absent one.
type parts struct {
	scheme   string // "http:"
	slashes  string // "//" if there is an authority
	user     string // "name@"
	host     string
	port     string // ":80"
	path     string
	query    string // "?a=b"
	fragment string // "#top"
}

func (p parts) String() string {
	return p.scheme + p.slashes + p.user + p.host + p.port + p.path + p.query + p.fragment
}

// split divides any string as RFC 3986, appendix B does.
func split(s string) parts {
	var p parts
	s, p.fragment = cutBefore(s, "#")
	s, p.query = cutBefore(s, "?")
	if i := strings.IndexByte(s, ':'); i > 0 && isScheme(s[:i]) {
		p.scheme, s = s[:i+1], s[i+1:]
	}
	authority, ok := strings.CutPrefix(s, "//")
	if !ok {
		p.path = s
		return p
	}
	p.slashes = "//"
	authority, p.path = cutBefore(authority, "/")
	at := strings.LastIndexByte(authority, '@') + 1
	p.user, p.host = authority[:at], authority[at:]
	if i := strings.LastIndexByte(p.host, ':'); i > strings.LastIndexByte(p.host, ']') {
		p.host, p.port = p.host[:i], p.host[i:]
	}
	return p
}

// cutBefore divides s before the first delimiter, if there is one.
func cutBefore(s, delimiter string) (before, rest string) {
	if i := strings.Index(s, delimiter); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}

const (
	subDelimiters = "!$&'()*+,;="
	pathMarks     = subDelimiters + ":@/"
	queryMarks    = pathMarks + "?"
)

func (p parts) validate() error {
	if first, _ := cutBefore(p.path, "/"); p.scheme == "" && strings.Contains(first, ":") {
		return errors.New("what stands before its first colon is not a scheme")
	}
	if err := validateCharacters(strings.TrimSuffix(p.user, "@"), subDelimiters+":", isUCS); err != nil {
		return err
	}
	if err := validateHost(p.host); err != nil {
		return err
	}
	if port := strings.TrimPrefix(p.port, ":"); !all(port, isDigit) {
		return errors.New("its port is not a number")
	}
	if err := validateCharacters(p.path, pathMarks, isUCS); err != nil {
		return err
	}
	if err := validateCharacters(p.query, queryMarks, isUCSOrPrivate); err != nil {
		return err
	}
	return validateCharacters(strings.TrimPrefix(p.fragment, "#"), queryMarks, isUCS)
}

func validateHost(host string) error {
	literal, ok := strings.CutPrefix(host, "[")
	if !ok {
		return validateCharacters(host, subDelimiters, isUCS)
	}
	if literal, ok = strings.CutSuffix(literal, "]"); ok {
		if address, err := netip.ParseAddr(literal); err == nil && address.Is6() && address.Zone() == "" {
			return nil
		}
		if isFutureAddress(literal) {
			return nil
		}
	}
	return errors.New("its host starts with a bracket but is not an IPv6 address")
}

// isFutureAddress implements IPvFuture of RFC 3986, 3.2.2.
func isFutureAddress(s string) bool {
	version, address, _ := strings.Cut(s, ".")
	return len(version) > 1 && version[0]|0x20 == 'v' && all(version[1:], isHex) && address != "" &&
		all(address, func(c byte) bool { return isUnreserved(c) || isOneOf(c, subDelimiters+":") })
}

// validateCharacters accepts unreserved characters, percent-encoding, the
// given marks, and whatever beyondASCII allows.
func validateCharacters(s, marks string, beyondASCII func(rune) bool) error {
	switch i, size := firstInvalid(s, marks, beyondASCII); {
	case i < 0:
		return nil
	case s[i] == '%':
		return errors.New("it has a % without two hex digits after it; write that as %25")
	case s[i] == ' ':
		return errors.New("it has a space; remove it or write it as %20")
	default:
		character := s[i : i+size]
		return fmt.Errorf("it has %q where that is not allowed; remove it or write it as %s", character, escape(character, ""))
	}
}

// firstInvalid returns the index and size of the first character that
// validateCharacters rejects, or the index -1.
func firstInvalid(s, marks string, beyondASCII func(rune) bool) (index, size int) {
	for i, r := range s {
		switch {
		case r == '%' && isEscape(s[i:]):
		case r < utf8.RuneSelf && (isUnreserved(byte(r)) || isOneOf(byte(r), marks)):
		case r >= utf8.RuneSelf && beyondASCII(r):
		default:
			_, size := utf8.DecodeRuneInString(s[i:])
			return i, size
		}
	}
	return -1, 0
}

// escape percent-encodes all but unreserved ASCII and the given marks.
func escape(s, marks string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		if isUnreserved(c) || isOneOf(c, marks) {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}

// isUCS implements ucschar of RFC 3987, 2.2, less the bidirectional controls
// that its section 4.1 forbids.
func isUCS(r rune) bool {
	switch {
	case r == 0x200E, r == 0x200F, 0x202A <= r && r <= 0x202E:
		return false
	case r < 0x10000:
		return 0xA0 <= r && r <= 0xD7FF || 0xF900 <= r && r <= 0xFDCF || 0xFDF0 <= r && r <= 0xFFEF
	default:
		return r&0xFFFF <= 0xFFFD && (r < 0xE0000 || 0xE1000 <= r && r < 0xF0000)
	}
}

func isUCSOrPrivate(r rune) bool {
	return isUCS(r) || 0xE000 <= r && r <= 0xF8FF || r >= 0xF0000 && r&0xFFFF <= 0xFFFD
}

func isScheme(s string) bool {
	return isLetter(s[0]) && all(s, func(c byte) bool { return isLetter(c) || isDigit(c) || isOneOf(c, "+-.") })
}

func isEscape(s string) bool { return len(s) >= 3 && s[0] == '%' && isHex(s[1]) && isHex(s[2]) }

func isLetter(c byte) bool            { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool             { return '0' <= c && c <= '9' }
func isHex(c byte) bool               { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isUnreserved(c byte) bool        { return isLetter(c) || isDigit(c) || isOneOf(c, "-._~") }
func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func all(s string, ok func(byte) bool) bool {
	for i := range len(s) {
		if !ok(s[i]) {
			return false
		}
	}
	return true
}
