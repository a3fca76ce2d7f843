package copies

import (
	"net/url"
	"strings"
)

// OnSite reports whether a feed is served by the site that a link leads to. A
// feed chooses its links but not its address, so it cannot claim another's site.
func OnSite(feedAddress, link string) bool {
	site := siteOf(feedAddress)
	return site != "" && site == siteOf(link)
}

// OwnsID reports whether an id is a web address or tag URI of the feed's own site.
func OwnsID(feedAddress, id string) bool {
	if tag, found := strings.CutPrefix(id, "tag:"); found {
		authority, _, _ := strings.Cut(tag, ",")
		id = "//" + authority
	}
	return OnSite(feedAddress, id)
}

// Rank is the strength of an entry's claim to be the original. Lower is stronger.
type Rank int

// The ranks.
const (
	Original Rank = iota // both its link and its id are of its feed's site
	Hosted               // its link is
	Carried              // it leads to another site
)

// RankOf ranks an entry of a feed.
func RankOf(feedAddress, id, link string) Rank {
	switch {
	case !OnSite(feedAddress, link):
		return Carried
	case OwnsID(feedAddress, id):
		return Original
	}
	return Hosted
}

func siteOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(parsed.Host), "www.")
}
