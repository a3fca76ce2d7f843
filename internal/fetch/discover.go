package fetch

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// maxLinks bounds what one page can make a caller try.
const maxLinks = 50

// Link is a feed that a web page points to.
type Link struct {
	URL   string
	Title string // safe to print; may be empty
	Type  string // the media type that the page claims; may be empty
}

// Discover returns the feeds that a web page links, in the page's order and
// each once. They are those of its link elements or, if it has none, the
// anchors that name a feed. No path is guessed. The charset is HTTP's label,
// if any.
//
// The page chose these addresses, not the owner: fetch them with the page's
// [Reach].
func Discover(body []byte, charset, baseURL string) []Link {
	base, err := url.Parse(baseURL)
	if err != nil {
		return nil
	}
	var declared, anchors []Link
	hasBase := false
	page := html.NewTokenizer(pageReader(body, charset))
	for kind := page.Next(); kind != html.ErrorToken; kind = page.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		switch name, _ := page.TagName(); string(name) {
		case "base":
			link, _ := readLink(page)
			if target, err := base.Parse(link.URL); err == nil && link.URL != "" && !hasBase {
				base, hasBase = target, true
			}
		case "link":
			if link, rel := readLink(page); declaresFeed(link, rel) {
				declared = append(declared, link)
			}
		case "a":
			if link, rel := readLink(page); declaresFeed(link, rel) || isFeedType(link.Type) || namesFeed(link.URL) {
				anchors = append(anchors, link)
			}
		}
	}
	if links := resolve(declared, base); len(links) > 0 {
		return links
	}
	return resolve(anchors, base)
}

func readLink(page *html.Tokenizer) (link Link, rel []string) {
	for more := true; more; {
		var name, value []byte
		name, value, more = page.TagAttr()
		switch string(name) {
		case "href":
			link.URL = strings.TrimSpace(string(value))
		case "title":
			link.Title = shorten(oneLine(string(value)))
		case "type":
			mediaType, _, _ := strings.Cut(string(value), ";")
			link.Type = strings.ToLower(oneLine(mediaType))
		case "rel":
			rel = strings.Fields(strings.ToLower(string(value)))
		}
	}
	return link, rel
}

func declaresFeed(link Link, rel []string) bool {
	if slices.Contains(rel, "feed") {
		return true
	}
	if !slices.Contains(rel, "alternate") {
		return false
	}
	switch link.Type {
	case "application/xml", "text/xml":
		return true
	case "application/json", "":
		// JSON Feed 1.0 shares its type with the API links of WordPress.
		return namesFeed(link.URL) || strings.Contains(strings.ToLower(link.Title), "feed")
	}
	return isFeedType(link.Type)
}

func isFeedType(mediaType string) bool {
	switch mediaType {
	case "application/rss+xml", "application/atom+xml", "application/rdf+xml",
		"application/feed+json", "application/x.atom+xml", "application/x-atom+xml":
		return true
	}
	return false
}

// namesFeed reports whether an address ends as those of feeds usually do.
func namesFeed(href string) bool {
	address, err := url.Parse(href)
	if err != nil {
		return false
	}
	name := path.Base(strings.ToLower(address.Path))
	switch name {
	case "feed", "rss", "rss2", "atom", "feed.xml", "rss.xml", "rss2.xml", "atom.xml", "index.xml", "index.rdf", "feed.json":
		return true
	}
	return address.Scheme == "feed" || path.Ext(name) == ".rss" || path.Ext(name) == ".atom"
}

// resolve makes links absolute, and drops repeats and all but web addresses.
func resolve(links []Link, base *url.URL) []Link {
	var resolved []Link
	for _, link := range links {
		target, err := base.Parse(link.URL)
		if err != nil || link.URL == "" || target.Scheme == "" {
			continue
		}
		target.Fragment, target.RawFragment = "", ""
		if target.Scheme != "feed" && !isWeb(target) {
			continue
		}
		address, err := ParseAddress(target.String())
		if err != nil || slices.ContainsFunc(resolved, func(l Link) bool { return l.URL == address.URL }) {
			continue
		}
		link.URL = address.URL
		if resolved = append(resolved, link); len(resolved) == maxLinks {
			break
		}
	}
	return resolved
}
