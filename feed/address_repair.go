package feed

import (
	"regexp"
	"slices"
	"strings"
)

var escapedAmpersand = regexp.MustCompile(`&(amp;|#0*38;|#[xX]0*26;)+`)

var lineBreak = regexp.MustCompile(`\s*\n\s*`)

// unescapeAmpersands undoes the HTML escaping that templates apply even inside
// CDATA and JSON. Other references stay, since "&copy;" may be a parameter.
func unescapeAmpersands(address string) string {
	if strings.IndexByte(address, ';') < 0 {
		return address
	}
	return escapedAmpersand.ReplaceAllLiteralString(address, "&")
}

// missingScheme returns the scheme to put before an address that starts with a
// host, as "www.a.example/b" does. For any other address it returns "".
func missingScheme(address, base string) string {
	authority := address[:strings.IndexAny(address+"/", "/?#")]
	host, port, hasPort := strings.Cut(strings.ToLower(authority), ":")
	if !isHostName(host) || hasPort && (port == "" || strings.Trim(port, "0123456789") != "") {
		return ""
	}
	switch suffix := host[strings.LastIndexByte(host, '.')+1:]; {
	case sameHost(host, hostOf(base)):
		return base[:schemeEnd(base)] + "//"
	case slices.Contains(pageExtensions, suffix):
		return ""
	case strings.HasPrefix(host, "www."), strings.HasPrefix(address[len(authority):], "/"), suffix == "com", suffix == "org", suffix == "net":
		return "https://"
	}
	return "" // a file name, such as "notes.md"
}

// pageExtensions end the names of files that a path may continue after, as in
// "index.php/2025/tides". None is a top-level domain.
var pageExtensions = []string{"asp", "aspx", "cfm", "cgi", "htm", "html", "js", "jsp", "php", "xml"}

// hostName matches two or more labels, of which the last is a word.
var hostName = regexp.MustCompile(`^([\pL\pN][\pL\pM\pN-]*\.)+(\pL[\pL\pM]+|xn--[a-z0-9-]+)$`)

func isHostName(text string) bool {
	const longest = 253 // RFC 1035, 2.3.4
	return len(text) <= longest && strings.Contains(text, ".") && hostName.MatchString(text)
}

// hostOf returns the host of an http or https address, or else "".
func hostOf(address string) string {
	if !isWebAddress(address) {
		return ""
	}
	rest := address[schemeEnd(address)+len("//"):]
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	host, _, _ := strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], ":")
	return strings.ToLower(host)
}

func sameHost(a, b string) bool {
	return strings.TrimPrefix(a, "www.") == strings.TrimPrefix(b, "www.")
}
