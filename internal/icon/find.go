package icon

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/picture"
	"github.com/idemfeed/idem/internal/store"
)

const (
	// maxSize bounds an icon, in bytes.
	maxSize = 256 << 10
	// findTimeout bounds all the requests for one icon.
	findTimeout = 20 * time.Second
	// maxLinks is how many of the icons that a page links are tried.
	maxLinks = 2
	// idealWidth, in pixels, is enough for an app's list on a dense screen.
	idealWidth = 96
)

// source is all that decides which icon is found for a feed.
type source struct {
	// icon is the address that the feed gives, if any, and home is the root of its site.
	icon, home string
	// onlyHost, unless empty, is the one host that may be asked.
	onlyHost string

	reach                         int
	userAgent, proxy, certificate string
	publicProxy                   bool
}

func sourceOf(f store.Feed) source {
	s := source{reach: f.Reach, userAgent: f.UserAgent, proxy: f.Proxy, certificate: f.Certificate, publicProxy: f.PublicProxy}
	// A feed on a private network causes no request to the outside that nobody asked for.
	if fetch.Reach(f.Reach) == fetch.ReachPrivate {
		s.onlyHost = hostOf(f.Address)
	}
	s.icon = s.resolve(f.Address, f.Icon)
	s.home = s.resolve(cmp.Or(s.resolve(f.Address, f.Site), f.Address), "/")
	return s
}

func (s source) hash() store.Hash { return store.HashOf(fmt.Sprintf("%#v", s)) }

// resolve returns the address of a link, or "" unless that may be asked.
func (s source) resolve(base, link string) string {
	address, err := fetch.Resolve(base, link)
	if link == "" || err != nil || s.onlyHost != "" && hostOf(address) != s.onlyHost {
		return ""
	}
	return address
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Hostname())
}

// find tries the feed's own icon, those that its site's home page links, and /favicon.ico.
func (s *Service) find(ctx context.Context, f store.Feed, from source) (picture.Picture, bool) {
	ctx, cancel := context.WithTimeout(ctx, findTimeout)
	defer cancel()
	tried := map[string]bool{"": true}
	first := func(addresses ...string) (picture.Picture, bool) {
		for _, address := range addresses {
			if tried[address] {
				continue
			}
			tried[address] = true
			if response, err := s.poller.GetLinked(ctx, f, fetch.Request{URL: address, Resource: fetch.Icon, MaxSize: maxSize}); err == nil {
				if found, ok := picture.Detect(response.Body, response.ContentType); ok {
					return found, true
				}
			}
		}
		return picture.Picture{}, false
	}
	if found, ok := first(from.icon); ok {
		return found, true
	}
	var addresses []string
	if page, err := s.poller.GetLinked(ctx, f, fetch.Request{URL: from.home, Resource: fetch.Page}); err == nil {
		for _, link := range linkedIcons(page.Body) {
			if address := from.resolve(page.URL, link); address != "" && len(addresses) < maxLinks {
				addresses = append(addresses, address)
			}
		}
	}
	return first(append(addresses, from.resolve(from.home, "/favicon.ico"))...)
}

// linkedIcons returns the icons that the head of a page links, as written, the best first.
func linkedIcons(page []byte) []string {
	var links []string
	costs := map[string]int{}
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.StartTagToken && token.Data == "body" {
			break
		}
		if cost, isIcon := costOf(token); isIcon {
			link := content.Attribute(token.Attr, "href")
			links, costs[link] = append(links, link), cost
		}
	}
	slices.SortStableFunc(links, func(a, b string) int { return costs[a] - costs[b] })
	return links
}

// costOf says how far a link element's icon is from the ideal. Too small is worse
// than too large, and SVG is worst, since many apps cannot show it.
func costOf(link html.Token) (cost int, isIcon bool) {
	attribute := func(name string) string { return strings.ToLower(content.Attribute(link.Attr, name)) }
	var width int
	switch rel := strings.Fields(attribute("rel")); {
	case link.Data != "link":
		return 0, false
	case slices.Contains(rel, "icon"):
		width = 32
	case slices.Contains(rel, "apple-touch-icon"):
		width = 180
	default:
		return 0, false
	}
	if strings.Contains(attribute("type")+attribute("href"), "svg") {
		return 1 << 20, true
	}
	stated, _, _ := strings.Cut(attribute("sizes"), "x")
	if n, err := strconv.ParseUint(stated, 10, 16); err == nil {
		width = int(n)
	}
	return max(width-idealWidth, 3*(idealWidth-width)), true
}
