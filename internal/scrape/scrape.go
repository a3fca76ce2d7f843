// Package scrape makes a feed of a web page that has none, from the elements
// that a CSS selector matches or from h-feed markup (microformats.org/wiki/h-feed).
package scrape

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

// HFeed is the selector for a page with h-feed markup.
const HFeed = ".h-entry"

const (
	maxSelector = 1024
	maxItems    = 10_000
	// maxNodes bounds the nodes of all items together, which exceed those of
	// the page when items are nested.
	maxNodes = 1_000_000
)

// ErrNoItems means that the selector matches nothing with text or a link.
var ErrNoItems = errors.New("nothing on the page matches the selector")

// CheckSelector returns an error unless the text is a CSS selector.
func CheckSelector(selector string) error {
	_, err := compile(selector)
	return err
}

func compile(selector string) (cascadia.Selector, error) {
	if len(selector) > maxSelector {
		return nil, fmt.Errorf("a CSS selector can have at most %d bytes", maxSelector)
	}
	compiled, err := cascadia.Compile(selector)
	if err != nil {
		return nil, fmt.Errorf("%q is not a CSS selector: %w", selector, err)
	}
	return compiled, nil
}

// Page is a parsed web page.
type Page struct {
	root    *html.Node
	address string
	base    *url.URL
}

var (
	baseElement  = cascadia.MustCompile("base[href]")
	titleElement = cascadia.MustCompile("head > title")
	hFeedName    = cascadia.MustCompile(".h-feed .p-name:not(.h-entry *, .h-card, .h-card *)")
	hFeedEntry   = cascadia.MustCompile(".h-feed .h-entry")
	topEntry     = cascadia.MustCompile(".h-entry:not(.h-entry *)")
	nestedEntry  = cascadia.MustCompile(".h-entry .h-entry")
)

// Parse reads a page in UTF-8 that was fetched from an address.
func Parse(page io.Reader, address string) (*Page, error) {
	base, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	// Without scripting, what is in <noscript> is markup and not text.
	root, err := html.ParseWithOptions(page, html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, fmt.Errorf("cannot read the page: %w", err)
	}
	if declared, err := base.Parse(attribute(baseElement.MatchFirst(root), "href")); err == nil {
		base = declared
	}
	return &Page{root: root, address: address, base: base}, nil
}

// HasHFeed reports whether the page marks up a list of entries. A lone h-entry
// outside an h-feed is an article's own page.
func (p *Page) HasHFeed() bool {
	return hFeedEntry.MatchFirst(p.root) != nil || len(topEntry.MatchAll(p.root)) > 1
}

// Feed returns an entry for each element that the selector matches, in the
// page's order. If there is none, the error is [ErrNoItems].
func (p *Page) Feed(selector string) (*feed.Feed, error) {
	compiled, err := compile(selector)
	if err != nil {
		return nil, err
	}
	title := cmp.Or(textOf(hFeedName.MatchFirst(p.root)), textOf(titleElement.MatchFirst(p.root)))
	// RSS 2.0 is the format in which entries need no id.
	document := &feed.Feed{Format: feed.RSS20, Title: feed.Text{Value: title}, Link: p.address}
	nodes := 0
	for i, item := range compiled.MatchAll(p.root) {
		for range item.Descendants() {
			nodes++
		}
		if i == maxItems || nodes > maxNodes {
			return nil, fmt.Errorf("the selector %q matches too much: the limits are %d items and %d nodes", selector, maxItems, maxNodes)
		}
		if nestedEntry.Match(item) { // a comment on an entry
			continue
		}
		if entry := p.entry(item); entry.Title.Value != "" || entry.Link != "" || entry.Content.Value != "" {
			document.Entries = append(document.Entries, entry)
		}
	}
	if len(document.Entries) == 0 {
		return nil, fmt.Errorf("%w %q", ErrNoItems, selector)
	}
	return document, nil
}

// attribute returns "" for a nil element.
func attribute(element *html.Node, name string) string {
	if element == nil {
		return ""
	}
	return strings.TrimSpace(content.Attribute(element.Attr, name))
}
