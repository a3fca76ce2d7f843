package sanitize

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/idemfeed/idem/internal/uri"
)

// maxBase bounds the address that relative ones are resolved against, since
// each of them repeats it.
const maxBase = 2048

// URL returns address in a form that is safe to link to, or "" unless it is an
// absolute http, https or mailto address. A user name and password are removed.
func URL(address string) string {
	return resolve(nil, address)
}

// appSchemes are those of links that open another program, and run nothing in the page.
var appSchemes = []string{"ftp", "gemini", "geo", "magnet", "sms", "tel", "xmpp"}

// appLink returns an address with one of appSchemes in a form that is safe to link to, or "".
func appLink(address string) string {
	u, err := url.Parse(escapeInvalid(strings.TrimSpace(address)))
	if err != nil || !slices.Contains(appSchemes, u.Scheme) {
		return ""
	}
	u.User = nil
	return u.String()
}

// resolve is URL for an address that may be relative to base, which may be nil.
func resolve(base *url.URL, address string) string {
	if u := parse(base, address); u != nil {
		return u.String()
	}
	return ""
}

// rebase returns the base that address sets, or the old one if it sets none.
func rebase(base *url.URL, address string) *url.URL {
	if address == "" {
		return base
	}
	if u := parse(base, address); u != nil && u.Host != "" && len(u.String()) <= maxBase {
		return u
	}
	return base
}

func parse(base *url.URL, address string) *url.URL {
	address, baseScheme := escapeInvalid(strings.TrimSpace(address)), ""
	if base != nil {
		baseScheme = base.Scheme
	}
	if address = uri.RepairSlashes(address, baseScheme); base != nil && strings.HasPrefix(address, "www.") {
		address = "//" + address
	}
	u, err := url.Parse(address)
	if address == "" || err != nil {
		return nil
	}
	if base != nil && !u.IsAbs() {
		u = base.ResolveReference(u)
	}
	u.User = nil
	// A browser would take "http:path", which has no host, for relative to the reader.
	if (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" || u.Scheme == "mailto" && u.Host == "" {
		return u
	}
	return nil
}

// escapeInvalid repairs what a browser accepts in an address and net/url
// refuses or passes on: line breaks, spaces, quotes, a lone percent sign,
// and backslashes in the path.
func escapeInvalid(address string) string {
	var out strings.Builder
	pathEnd := strings.IndexAny(address+"?", "?#")
	for i := range len(address) {
		switch c := address[i]; {
		case c == '\\' && i < pathEnd:
			out.WriteByte('/')
		case c == '\t', c == '\n', c == '\r':
		case c <= ' ', c == 0x7f, c == '"', c == '<', c == '>', c == '%' && !startsWithHexPair(address[i+1:]):
			fmt.Fprintf(&out, "%%%02X", c)
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

func startsWithHexPair(s string) bool {
	return len(s) >= 2 && strings.Trim(s[:2], "0123456789abcdefABCDEF") == ""
}

func isWebAddress(address string) bool { return strings.HasPrefix(address, "http") }

// ResolveWeb returns the http or https address to which a link in a page leads, or "".
func ResolveWeb(base *url.URL, address string) string {
	if address = resolve(base, address); isWebAddress(address) {
		return address
	}
	return ""
}

// resolveSrcSet resolves the addresses of a srcset, and leaves out the unsafe ones.
func resolveSrcSet(base *url.URL, set string) string {
	return mapSrcSet(set, func(address string) string { return ResolveWeb(base, address) })
}

// mapSrcSet replaces each address of a srcset, and leaves out those that become
// "". An address may hold commas (HTML Standard, "parse a srcset attribute").
func mapSrcSet(set string, replace func(address string) string) string {
	var kept []string
	set = strings.Join(strings.Fields(set), " ")
	for set = strings.TrimLeft(set, ", "); set != ""; set = strings.TrimLeft(set, ", ") {
		var address, size string
		address, set, _ = strings.Cut(set, " ")
		if !strings.HasSuffix(address, ",") {
			size, set, _ = strings.Cut(set, ",")
		}
		address = replace(strings.TrimRight(address, ","))
		if address != "" && !strings.HasSuffix(address, ",") && strings.Trim(size, "0123456789.whx ") == "" {
			kept = append(kept, strings.TrimSpace(address+" "+size))
		}
	}
	return strings.Join(kept, ", ")
}
