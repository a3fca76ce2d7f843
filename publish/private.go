package publish

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
)

// privateSuffixes end the names that resolve only on one machine or network
// (RFC 6761, 6762 and 8375, and ICANN's .internal).
var privateSuffixes = []string{".localhost", ".localdomain", ".local", ".home.arpa", ".internal"}

// sharedAddressSpace is that of RFC 6598, which VPNs also use.
var sharedAddressSpace = netip.MustParsePrefix("100.64.0.0/10")

// privateHost returns the host and port of a link that leads nowhere from the
// public Internet, and otherwise "". It makes no DNS query.
func privateHost(link string) string {
	u, err := url.Parse(feedid.EscapeURI(link))
	if err != nil || u.Hostname() == "" || u.Scheme != "" && !isWebAddress(link) {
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

// visitPrivateHosts visits the private hosts in the addresses of a feed itself
// (index -1) and of each entry. Texts are left out: a tutorial may link to localhost.
func visitPrivateHosts(f *feed.Feed, visit func(index int, host string)) {
	add := func(index int, links []feed.Link, iTunes *feed.ITunes, addresses ...string) {
		for _, l := range links {
			addresses = append(addresses, l.Href)
		}
		if iTunes != nil {
			addresses = append(addresses, iTunes.Image, iTunes.NewFeedURL)
		}
		for _, address := range slices.Compact(addresses) {
			if host := privateHost(address); host != "" {
				visit(index, host)
			}
		}
	}
	add(-1, f.Links, f.ITunes, f.Icon, f.Link)
	if f.Image != nil {
		add(-1, nil, nil, f.Image.URL)
	}
	for i := range f.Entries {
		e := &f.Entries[i]
		add(i, e.Links, e.ITunes, e.Comments, e.Image, e.Link)
		for _, enclosure := range e.Enclosures {
			add(i, nil, nil, enclosure.URL)
		}
	}
}
