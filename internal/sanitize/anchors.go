package sanitize

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/zeebo/xxh3"
	"golang.org/x/net/html"

	"github.com/idemfeed/idem/internal/content"
)

// anchorPattern matches the ids that anchors makes.
const anchorPattern = `e[0-9a-f]{8}-\d+`

// anchors keeps the links within one text working, such as those of footnotes.
// Their targets get new ids, which clash neither with those of the page around
// the text nor with those of another text on it. All other ids are dropped.
type anchors struct {
	page    *url.URL
	ids     map[string]string // from the publisher's id to the new one
	written map[string]bool
}

var targetAttribute = regexp.MustCompile(`(?i)\s(?:id|name)\s*=`)

func findAnchors(markup string, page *url.URL) anchors {
	a := anchors{page: page}
	if !strings.Contains(markup, "#") || !targetAttribute.MatchString(markup) {
		return a
	}
	var linked []string
	targets := map[string]bool{}
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.SelfClosingTagToken {
			tokens.NextIsNotRawText()
		}
		name := allowedName(token.Data)
		targets[targetID(name, token.Attr)] = true
		if fragment := a.ownFragment(content.Attribute(token.Attr, "href")); name == "a" && fragment != "" {
			linked = append(linked, fragment)
		}
	}
	a.ids, a.written = map[string]string{}, map[string]bool{}
	prefix := uint32(xxh3.HashString(markup))
	for _, id := range linked {
		if targets[id] && a.ids[id] == "" {
			a.ids[id] = fmt.Sprintf("e%08x-%d", prefix, len(a.ids)+1)
		}
	}
	return a
}

func targetID(element string, attrs []html.Attribute) string {
	id := content.Attribute(attrs, "id")
	if id == "" && element == "a" {
		id = content.Attribute(attrs, "name")
	}
	return decodeFragment(id)
}

// decodeFragment makes a link's fragment equal to its target's id, either of which may be percent-encoded.
func decodeFragment(fragment string) string {
	if decoded, err := url.PathUnescape(fragment); err == nil {
		return decoded
	}
	return fragment
}

// ownFragment returns the fragment of a link to the text's own page, or "".
// Generators that make links absolute often take the home page or the feed for it.
func (a anchors) ownFragment(href string) string {
	address, fragment, _ := strings.Cut(strings.TrimSpace(href), "#")
	if address != "" && fragment != "" {
		if a.page == nil {
			return ""
		}
		link, page := content.ParseLink(resolve(a.page, address)), content.ParseLink(a.page.String())
		if page.Fragment = ""; link != page && (link.Host != page.Host || link.Local() != "/" && !feedPath.MatchString(link.Path)) {
			return ""
		}
	}
	return decodeFragment(fragment)
}

// href returns the new address of a link within the text, or "" for any other.
func (a anchors) href(href string) string {
	if len(a.ids) == 0 {
		return ""
	}
	if id := a.ids[a.ownFragment(href)]; id != "" {
		return "#" + id
	}
	return ""
}

// takeID returns the new id of an element that a link leads to, once, or "".
func (a anchors) takeID(element string, attrs []html.Attribute) string {
	id := a.ids[targetID(element, attrs)]
	if id == "" || a.written[id] {
		return ""
	}
	a.written[id] = true
	return id
}
