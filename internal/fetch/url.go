package fetch

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"github.com/idemfeed/idem/internal/uri"
)

// pathBounds returns where the path lies in a reference that has no fragment.
func pathBounds(text string) (start, end int) {
	text, _, _ = strings.Cut(text, "?")
	scheme, rest, hasAuthority := strings.Cut(text, "//")
	if !hasAuthority || strings.Contains(scheme, "/") || scheme != "" && !strings.HasSuffix(scheme, ":") {
		return 0, len(text)
	}
	authority, _, _ := strings.Cut(rest, "/")
	return len(text) - len(rest) + len(authority), len(text)
}

// parseURL reads an address as a browser does, relative to base unless that is
// nil, and drops its fragment. Given a path with a character that it wants
// escaped, url.Parse would decode the existing escapes, and it refuses a bare %.
func parseURL(base *url.URL, text string) (*url.URL, error) {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "#")
	beforeQuery := strings.IndexByte(text+"?", '?')
	text = strings.ReplaceAll(text[:beforeQuery], `\`, "/") + text[beforeQuery:]
	if base != nil {
		text = uri.RepairSlashes(text, base.Scheme)
	}
	if first := text[:strings.IndexAny(text+"/", "/?")]; strings.Contains(first, ":") && !schemePrefix.MatchString(first) {
		text = "./" + text // url.Parse refuses "12:30.xml"
	}
	start, end := pathBounds(text)
	parsed, err := url.Parse(text[:start] + percentEncode(text[start:end], isUnsafeInPath) + text[end:])
	if err != nil {
		return nil, err
	}
	if name := parsed.Hostname(); strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		// net/http would encode the Host header without first mapping it to lower case.
		ascii, err := idna.Lookup.ToASCII(name)
		if err != nil {
			return nil, err
		}
		parsed.Host = ascii + strings.TrimPrefix(parsed.Host, name)
	}
	if base == nil {
		base = parsed // resolving also removes the segments "." and ".."
	}
	return base.ResolveReference(parsed), nil
}

// Resolve returns the http or https address that a link in the document at base
// leads to, without its fragment and credentials.
func Resolve(base, link string) (string, error) {
	from, err := parseURL(nil, base)
	if err != nil {
		return "", err
	}
	target, err := parseURL(from, link)
	if err != nil || !isWeb(target) {
		return "", errors.New("not an http or https address")
	}
	target.User = nil
	return target.String(), nil
}

// percentEncode escapes each byte for which unsafe, given the text from there on, is true.
func percentEncode(text string, unsafe func(rest string) bool) string {
	var encoded []byte
	done := 0
	for i := range len(text) {
		if unsafe(text[i:]) {
			encoded, done = fmt.Appendf(encoded, "%s%%%02X", text[done:i], text[i]), i+1
		}
	}
	if done == 0 {
		return text
	}
	return string(encoded) + text[done:]
}

// isUnsafeInQuery holds only for the bytes that cannot stand in a request line.
func isUnsafeInQuery(rest string) bool { return rest[0] <= ' ' || rest[0] > '~' }

func isUnsafeInPath(rest string) bool {
	if rest[0] == '%' {
		_, err := url.PathUnescape(rest[:min(len(rest), 3)])
		return err != nil
	}
	return isUnsafeInQuery(rest) || strings.IndexByte("\"<>\\^`{|}", rest[0]) >= 0
}

func isWeb(address *url.URL) bool {
	return (address.Scheme == "http" || address.Scheme == "https") && hasHost(address)
}

func hasHost(address *url.URL) bool {
	if port := address.Port(); port != "" {
		if _, err := strconv.ParseUint(port, 10, 16); err != nil {
			return false
		}
	}
	return address.Hostname() != ""
}

// HostName returns the [Host] name under which an address is paced, or "" if
// the address is not valid.
func HostName(address string) string {
	parsed, err := parseURL(nil, address)
	if err != nil {
		return ""
	}
	return hostName(parsed)
}

func hostName(address *url.URL) string {
	defaultPort := ":80"
	if address.Scheme == "https" {
		defaultPort = ":443"
	}
	return strings.TrimSuffix(strings.ToLower(address.Host), defaultPort)
}

// SharesCredentials reports whether credentials given for the address from may
// be sent to the address to, such as a feed that the page at from links.
func SharesCredentials(from, to string) bool {
	origin, err := parseURL(nil, from)
	if err != nil {
		return false
	}
	target, err := parseURL(nil, to)
	return err == nil && sharesCredentials(origin, target)
}

// sharesCredentials allows the same host and port, and the step up to https.
func sharesCredentials(from, to *url.URL) bool {
	return hostName(from) == hostName(to) && (from.Scheme == to.Scheme || to.Scheme == "https")
}
