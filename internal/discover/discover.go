// Package discover finds the feeds of a web page. It makes no requests.
package discover

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/fetch"
)

const (
	// maxLinks bounds what one page can make a caller try.
	maxLinks = 50
	maxTitle = 160 // characters
)

// usualNames are where publishing programs put a feed: WordPress, Hugo, Jekyll and others.
// The rarer ones are tried only at the site's root.
var (
	usualNames = []string{"feed", "index.xml", "feed.xml", "atom.xml", "rss.xml", "rss"}
	rarerPaths = []string{"/feed/", "/rss/", "/atom", "/feed.json", "/feed.rss", "/feed.atom", "/index.rss", "/?feed=rss2", "/blog/feed", "/blog/index.xml", "/blog/rss.xml"}
)

// Link is an address at which there may be a feed.
type Link struct {
	URL   string
	Title string // safe to print; may be empty
}

// Page is what a web page says about its feeds. The page chose these addresses,
// not the user: fetch them with the page's [fetch.Reach].
type Page struct {
	// Feeds are those that its Link headers and link elements declare or, if
	// there are none, its anchors to feeds on the same host. They are in the
	// page's order, but with feeds of comments last.
	Feeds []Link
	// Refresh is the address to which it forwards the browser, if any.
	Refresh string
	// Guesses are the usual paths of feeds, below the page and at the site's root.
	// Elsewhere has its anchors to feeds on other hosts, which may be other
	// people's, if it declares no feed.
	Guesses, Elsewhere []Link
}

// candidate is a link as it is written.
type candidate struct {
	Link
	rel       []string
	mediaType string
}

// Read examines a response that is not a feed.
func Read(response *fetch.Response) Page {
	tags := readTags(response)
	var inHeader []candidate
	for _, link := range response.Links() {
		if c := newCandidate(link.URL, link.Title, link.Type, link.Rel); c.declaresFeed() {
			inHeader = append(inHeader, c)
		}
	}
	base, err := fetch.Resolve(response.URL, tags.base)
	if err != nil {
		base = response.URL
	}

	page := Page{Feeds: appendResolved(appendResolved(nil, tags.declared, base), inHeader, response.URL)}
	if match := refreshTarget.FindStringSubmatch(cmp.Or(tags.refresh, response.Header.Get("Refresh"))); match != nil {
		page.Refresh, _ = fetch.Resolve(base, match[1])
	}
	if isSitePage(response) {
		page.Guesses = usualPaths(response.URL)
	}
	if len(page.Feeds) == 0 {
		for _, link := range appendResolved(nil, tags.anchors, base) {
			if fetch.HostName(link.URL) == fetch.HostName(response.URL) {
				page.Feeds = append(page.Feeds, link)
			} else {
				page.Elsewhere = append(page.Elsewhere, link)
			}
		}
	}
	main := slices.DeleteFunc(slices.Clone(page.Feeds), isComments)
	page.Feeds = append(main, slices.DeleteFunc(page.Feeds, func(link Link) bool { return !isComments(link) })...)
	return page
}

// isSitePage is false for what was meant to be one particular feed, such as an
// error page at a feed's address. Another feed of the site is no substitute for that.
func isSitePage(response *fetch.Response) bool {
	isHTML := strings.Contains(response.ContentType, "html") || strings.HasPrefix(http.DetectContentType(response.Body), "text/html")
	address, _, _ := strings.Cut(response.URL, "?")
	return isHTML && !namesFeed(address) && path.Ext(address) != ".xml"
}

var (
	refreshTarget = regexp.MustCompile(`(?i)^\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"']+)`)
	commentsPath  = regexp.MustCompile(`(?i)[/=_.-]comments?([/&_.-]|$)`)
	commentsTitle = regexp.MustCompile(`(?i)\b(comments|komm?entar(e|er|ze)?|commentaires|comentarios|comentários|commenti|reacties)\b|комментари|コメント|评论`)
)

func isComments(link Link) bool {
	return commentsPath.MatchString(link.URL) || commentsTitle.MatchString(link.Title)
}

// tags holds what the elements of a page say.
type tags struct {
	declared, anchors []candidate
	base, refresh     string
}

func readTags(response *fetch.Response) tags {
	var t tags
	page := html.NewTokenizer(response.HTML())
	for kind := page.Next(); kind != html.ErrorToken; kind = page.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		tag := page.Token()
		value := func(name string) string { return strings.TrimSpace(content.Attribute(tag.Attr, name)) }
		link := newCandidate(value("href"), value("title"), value("type"), strings.Fields(strings.ToLower(value("rel"))))
		switch {
		case tag.Data == "noscript": // where pages that forward by script put their refresh
			page.NextIsNotRawText()
		case tag.Data == "base":
			t.base = cmp.Or(t.base, link.URL)
		case tag.Data == "meta" && strings.EqualFold(value("http-equiv"), "refresh"):
			t.refresh = cmp.Or(t.refresh, value("content"))
		case tag.Data == "link" && link.declaresFeed():
			t.declared = append(t.declared, link)
		case tag.Data == "a" && (link.declaresFeed() || isFeedType(link.mediaType) || namesFeed(link.URL)):
			t.anchors = append(t.anchors, link)
		}
	}
	return t
}

func newCandidate(href, title, mediaType string, rel []string) candidate {
	mediaType, _, _ = strings.Cut(mediaType, ";")
	printable := []rune(strings.Join(strings.FieldsFunc(title, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
	return candidate{Link{href, string(printable[:min(len(printable), maxTitle)])}, rel, strings.ToLower(strings.TrimSpace(mediaType))}
}

func (c candidate) declaresFeed() bool {
	if slices.Contains(c.rel, "feed") {
		return true
	}
	if !slices.Contains(c.rel, "alternate") {
		return false
	}
	switch c.mediaType {
	case "application/xml", "text/xml":
		return true
	case "application/json", "":
		// JSON Feed 1.0 shares its type with the API links of WordPress.
		return namesFeed(c.URL) || strings.Contains(strings.ToLower(c.Title), "feed")
	}
	return isFeedType(c.mediaType)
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

// appendResolved makes candidates absolute, and appends those that are web addresses and not yet listed.
func appendResolved(links []Link, candidates []candidate, base string) []Link {
	for _, c := range candidates {
		address, err := fetch.Resolve(base, c.URL)
		if strings.HasPrefix(strings.ToLower(c.URL), "feed:") {
			address, err = c.URL, nil
		}
		if err != nil || c.URL == "" || len(links) == maxLinks {
			continue
		}
		parsed, err := fetch.ParseAddress(address)
		if err == nil && !slices.ContainsFunc(links, func(l Link) bool { return l.URL == parsed.URL }) {
			links = append(links, Link{parsed.URL, c.Title})
		}
	}
	return links
}

// usualPaths takes a page's path for a folder unless it ends in a file name.
func usualPaths(address string) []Link {
	page, _, _ := strings.Cut(address, "?")
	if parsed, err := url.Parse(page); err == nil && path.Ext(parsed.Path) == "" && !strings.HasSuffix(page, "/") {
		page += "/"
	}
	var candidates []candidate
	for _, folder := range []string{"", "/"} {
		for _, name := range usualNames {
			candidates = append(candidates, candidate{Link: Link{URL: folder + name}})
		}
	}
	for _, rarer := range rarerPaths {
		candidates = append(candidates, candidate{Link: Link{URL: rarer}})
	}
	return appendResolved(nil, candidates, page)
}
