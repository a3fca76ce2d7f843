// Package sanitize turns the text of a feed into HTML that is safe to show.
package sanitize

import (
	"mime"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/windows1252"
)

// HTML returns text as a fragment of HTML that runs nothing, styles nothing,
// and stays inside the block element that it is put in. page is the address of
// the web page that has the same text.
//
// Plain text is escaped and keeps its line breaks, and its addresses become
// links. Markup keeps its structure, links, footnotes, formulas, pictures,
// audio and video. A drawing in SVG becomes a picture, and a frame or an
// embedded object becomes a link. Relative addresses are resolved against
// text.Base, else against page, and are dropped if neither is absolute. Content
// that lies elsewhere (text.Src) becomes a link, and binary content gives "".
func HTML(text feed.Text, page string) string {
	text.Value = windows1252.ReplaceControls(text.Value)
	pageURL := rebase(nil, page)
	base := rebase(pageURL, text.Base)
	if strings.TrimSpace(text.Value) == "" {
		if address := resolve(base, text.Src); address != "" {
			return policy().Sanitize(link(address, address))
		}
		return ""
	}
	kind := string(text.Type)
	if mediaType, _, err := mime.ParseMediaType(kind); err == nil {
		kind = mediaType
	}
	switch {
	case kind == string(feed.HTML), kind == "text/html":
		return policy().Sanitize(rebuild(text.Value, pageURL, base, false))
	case kind == string(feed.XHTML), kind == "application/xhtml+xml", kind == "image/svg+xml":
		return policy().Sanitize(rebuild(text.Value, pageURL, base, true))
	case !strings.Contains(kind, "/"), strings.HasPrefix(kind, "text/"), strings.HasSuffix(kind, "xml"):
		return policy().Sanitize(paragraphs(text.Value))
	}
	return "" // Any other type is Base64 (RFC 4287, 4.1.3.3).
}

// policy filters the output of rebuild once more, so that a bug there can spoil
// the layout but cannot let a script through.
var policy = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowURLSchemes("http", "https", "mailto")
	p.AllowURLSchemes(appSchemes...)
	p.AllowURLSchemeWithCustomPolicy("data", func(u *url.URL) bool { return strings.HasPrefix(u.Opaque, "image/") })
	p.AllowRelativeURLs(true) // the pattern of href admits only anchors
	p.RequireNoReferrerOnFullyQualifiedLinks(true)
	for name := range elements {
		p.AllowNoAttrs().OnElements(name)
	}
	for name, rule := range attributes {
		allowed := p.AllowAttrs(name)
		if rule.pattern != "" {
			allowed.Matching(regexp.MustCompile(rule.pattern))
		}
		if rule.on == nil {
			allowed.Globally()
		} else {
			allowed.OnElements(rule.on...)
		}
	}
	return p
})
