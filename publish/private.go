package publish

import (
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
	"github.com/idemfeed/idem/internal/content"
)

// privateSuffixes end the names that resolve only on one machine or network
// (RFC 6761, 6762 with its appendix G, and 8375).
var privateSuffixes = []string{".localhost", ".localdomain", ".local", ".test", ".home.arpa", ".internal", ".lan", ".home", ".corp"}

// sharedAddressSpace is that of RFC 6598, which VPNs also use.
var sharedAddressSpace = netip.MustParsePrefix("100.64.0.0/10")

// privateHost returns the host and port of a link that leads nowhere from the
// public Internet, and otherwise "". It makes no DNS query.
func privateHost(link string) string {
	u, err := url.Parse(feedid.EscapeURI(link))
	switch {
	case err != nil:
		return ""
	case u.Scheme == "file", u.Scheme == "localhost": // the second is "localhost:1313/post"
		return u.Scheme + ":"
	case u.Hostname() == "" || u.Scheme != "" && !isWebAddress(link):
		return ""
	}
	name := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	private := !strings.Contains(name, ".") || slices.ContainsFunc(privateSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	if address, err := netip.ParseAddr(name); err == nil {
		address = address.Unmap()
		private = !address.IsGlobalUnicast() || address.IsPrivate() || sharedAddressSpace.Contains(address)
	}
	if !private {
		return ""
	}
	return strings.ToLower(u.Host)
}

func privateHosts(addresses []string) (hosts []string) {
	for _, address := range addresses {
		if host := privateHost(address); host != "" {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// privateHostsOfSite returns those that a site's feeds and entries use.
func privateHostsOfSite(site Site) map[string]bool {
	hosts := map[string]bool{}
	for _, f := range site {
		addresses := feedAddresses(f)
		for i := range f.Entries {
			addresses = append(addresses, entryAddresses(&f.Entries[i])...)
		}
		for _, host := range privateHosts(addresses) {
			hosts[host] = true
		}
	}
	return hosts
}

func feedAddresses(f *feed.Feed) []string {
	addresses := append(commonAddresses(f.Links, f.ITunes, f.Podcast), f.Link, f.Icon)
	if f.Image != nil {
		addresses = append(addresses, f.Image.URL)
	}
	return addresses
}

// entryAddresses leaves out the links in the text, since a tutorial may link to localhost.
func entryAddresses(e *feed.Entry) []string {
	addresses := append(commonAddresses(e.Links, e.ITunes, e.Podcast), e.Link, e.Comments, e.Image)
	for _, file := range content.Files(e) {
		addresses = append(addresses, file.URL)
	}
	return append(addresses, content.Embeds(content.Text(e))...)
}

func commonAddresses(links []feed.Link, iTunes *feed.ITunes, podcast *feed.Podcast) (addresses []string) {
	for _, l := range links {
		addresses = append(addresses, l.Href)
	}
	if iTunes != nil {
		addresses = append(addresses, iTunes.Image, iTunes.NewFeedURL)
	}
	if podcast == nil {
		return addresses
	}
	for _, transcript := range podcast.Transcripts {
		addresses = append(addresses, transcript.URL)
	}
	for _, image := range podcast.Images {
		addresses = append(addresses, image.Href)
	}
	if podcast.Chapters != nil {
		addresses = append(addresses, podcast.Chapters.URL)
	}
	return addresses
}

// formerlyPublicLinks returns the links in an entry's text whose paths were on a public host before.
func formerlyPublicLinks(before, after *feed.Entry) []string {
	if content.Text(before) == content.Text(after) {
		return nil
	}
	pathOf := func(link string) string {
		if parts := webAddress.FindStringSubmatch(link); parts != nil {
			return strings.Trim(parts[3], "/")
		}
		return ""
	}
	wasPublic := map[string]bool{}
	for _, link := range content.Links(content.Text(before)) {
		if path := pathOf(link); path != "" && privateHost(link) == "" {
			wasPublic[path] = true
		}
	}
	return filter(content.Links(content.Text(after)), func(link string) bool { return wasPublic[pathOf(link)] })
}

// findPrivateLinks lets the hosts pass that the old site used, as an intranet's
// feeds do, except in an entry that had only public addresses.
func (c *comparison) findPrivateLinks(knownHosts map[string]bool) {
	byHost := map[string][]int{}
	for _, host := range privateHosts(feedAddresses(c.after)) {
		if !knownHosts[host] {
			byHost[host] = nil
		}
	}
	for i := range c.after.Entries {
		e := &c.after.Entries[i]
		addresses, wasPublic := entryAddresses(e), false
		if old := c.old(i); old != nil {
			addresses, wasPublic = append(addresses, formerlyPublicLinks(old, e)...), len(privateHosts(entryAddresses(old))) == 0
		}
		for _, host := range privateHosts(addresses) {
			if wasPublic || !knownHosts[host] {
				byHost[host] = append(byHost[host], i)
			}
		}
	}
	for _, host := range slices.Sorted(maps.Keys(byHost)) {
		subject, indexes := "the feed links", slices.Compact(byHost[host])
		if len(indexes) > 0 {
			subject = count(len(indexes), "entry links", "entries link")
		}
		c.fault(PrivateLink, indexes, "%s to %s, which is not on the public Internet", subject, host)
	}
}
