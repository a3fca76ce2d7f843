package content

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/idemfeed/idem/internal/content/tracking"
)

// Link is an address without its noise: the scheme, "www.", a default port, a
// final slash or index page, percent-encoding, the order of parameters, and the
// parameters that track a visit. It is for comparing, and cannot be fetched.
// The zero value is no link.
type Link struct {
	Host     string // in lower case; empty if the address has none
	Path     string // starts with "/"
	Query    string // the sorted parameters, joined by "&"
	Fragment string
}

// ParseLink accepts any string. It does not use net/url, which rejects many of
// the links that feeds have.
func ParseLink(address string) Link {
	address = strings.TrimSpace(address)
	if address == "" {
		return Link{}
	}
	address, fragment, _ := strings.Cut(address, "#")
	address, query, _ := strings.Cut(address, "?")
	host, route := splitHost(address)
	if isTracking(fragment) {
		fragment = ""
	}
	return Link{Host: host, Path: cleanPath(route), Query: cleanQuery(query), Fragment: Unescape(fragment)}
}

// LinkKey is equal for the spellings of one link, and empty for none.
func LinkKey(address string) string { return ParseLink(address).String() }

// String returns the host and [Link.Local].
func (l Link) String() string { return l.Host + l.Local() }

// Local returns the path, query and fragment.
func (l Link) Local() string {
	local := l.Path
	if l.Query != "" {
		local += "?" + l.Query
	}
	if l.Fragment != "" {
		local += "#" + l.Fragment
	}
	return local
}

// Slug returns the last segment of the path, without extension, folded.
func (l Link) Slug() string { return Fold(withoutExtension(path.Base(l.Path))) }

// sizeSuffix matches what sites add to the name of a scaled picture.
var sizeSuffix = regexp.MustCompile(`-(?:\d{2,4}x\d{2,4}|scaled|thumb|thumbnail|small|medium|large)$`)

// PictureKey is equal for the addresses of one picture in several sizes or
// formats. The query counts only where a script serves the picture.
func (l Link) PictureKey() string {
	if MediumOf("", l.Path) != Picture {
		return l.String()
	}
	return l.Host + sizeSuffix.ReplaceAllString(withoutExtension(l.Path), "")
}

// Extension is like path.Ext, but does not take the end of "v1.2" for one.
func Extension(name string) string {
	extension := path.Ext(name)
	if len(extension) < 3 || len(extension) > 6 || !unicode.IsLetter(rune(extension[1])) {
		return ""
	}
	return extension
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, Extension(name)) }

func splitHost(address string) (host, route string) {
	scheme, rest, found := strings.Cut(address, "//")
	if !found || strings.Contains(scheme, "/") {
		return "", address
	}
	if slash := strings.IndexByte(rest, '/'); slash >= 0 {
		rest, route = rest[:slash], rest[slash:]
	}
	host = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(rest), ":80"), ":443")
	return strings.TrimPrefix(host, "www."), route
}

func cleanPath(route string) string {
	// Java servers put the session after a semicolon.
	if before, parameter, found := strings.Cut(route, ";"); found && isTracking(parameter) {
		route = before
	}
	if !strings.HasPrefix(route, "/") {
		route = "/" + route
	}
	route = path.Clean(norm.NFC.String(Unescape(route)))
	if folder, name := path.Split(route); withoutExtension(name) == "index" {
		return path.Clean(folder)
	}
	return route
}

func cleanQuery(query string) string {
	if query == "" {
		return ""
	}
	var kept []string
	for parameter := range strings.SplitSeq(strings.ReplaceAll(query, "&amp;", "&"), "&") {
		if parameter != "" && !isTracking(parameter) {
			kept = append(kept, Unescape(parameter))
		}
	}
	slices.Sort(kept)
	return strings.Join(kept, "&")
}

func isTracking(parameter string) bool {
	name, value, found := strings.Cut(parameter, "=")
	return found && tracking.IsParameter(name, value)
}

// Unescape decodes percent-encoding, unless it is malformed.
func Unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
