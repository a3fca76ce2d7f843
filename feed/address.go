package feed

import (
	"strings"

	"github.com/idemfeed/idem/internal/uri"
)

// schemeEnd returns the length of an address's scheme with its colon, or 0.
func schemeEnd(address string) int {
	for i := range len(address) {
		switch c := address[i]; {
		case isLetter(c), i > 0 && (isDigit(c) || c == '+' || c == '-' || c == '.'):
		case i > 0 && c == ':':
			return i + 1
		default:
			return 0
		}
	}
	return 0
}

func isWebAddress(address string) bool {
	return hasPrefixFold(address, "https://") || hasPrefixFold(address, "http://")
}

// resolveReference follows RFC 3986, 5.2, on the text itself: net/url would
// percent-encode an IRI. Absolute addresses come back untouched.
func resolveReference(base, reference string) string {
	if base == "" || schemeEnd(reference) > 0 {
		return reference
	}
	base, _, _ = strings.Cut(base, "#")
	if reference == "" || reference[0] == '#' {
		return base + reference
	}
	base, _, _ = strings.Cut(base, "?")
	if reference[0] == '?' {
		return base + reference
	}
	pathStart := schemeEnd(base)
	if strings.HasPrefix(reference, "//") {
		return base[:pathStart] + reference
	}
	directory := base[pathStart:]
	if authority, ok := strings.CutPrefix(directory, "//"); ok {
		host, path, _ := strings.Cut(authority, "/")
		pathStart += len("//") + len(host)
		directory = "/" + path
	}
	directory = directory[:strings.LastIndexByte(directory, '/')+1]
	if reference[0] == '/' {
		directory = ""
	}
	pathEnd := strings.IndexAny(reference+"?", "?#")
	return base[:pathStart] + uri.RemoveDotSegments(directory+reference[:pathEnd]) + reference[pathEnd:]
}

// Link relations.
const (
	relAlternate = "alternate"
	relSelf      = "self"
	relEnclosure = "enclosure"
	relRelated   = "related"
	relNext      = "next"
	relHub       = "hub"
	relReplies   = "replies"
)

func (l *Link) isAlternate() bool { return l.Rel == relAlternate || l.Rel == "" }

// mainLink returns the index of the first alternate link to a web page, else of
// the first alternate link, else -1.
func mainLink(links []Link) int {
	first := -1
	for i := range links {
		if l := &links[i]; l.isAlternate() && l.Href != "" {
			if l.Type == "" || strings.Contains(l.Type, "html") {
				return i
			}
			if first < 0 {
				first = i
			}
		}
	}
	return first
}

func mainHref(links []Link) string {
	if i := mainLink(links); i >= 0 {
		return links[i].Href
	}
	return ""
}

// hrefOf returns the address of the first link with this relation.
func hrefOf(links []Link, rel string) string {
	for i := range links {
		if links[i].Rel == rel {
			return links[i].Href
		}
	}
	return ""
}
