package copies

import (
	"math/bits"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

// OnSite reports whether a feed is served by the site that a link leads to. A
// feed chooses its links but not its address, so it cannot claim another's site.
func OnSite(feedAddress, link string) bool {
	site := siteOf(feedAddress)
	return site != "" && site == siteOf(link)
}

// OwnsID reports whether an id is a web address or tag URI of the feed's own site.
func OwnsID(feedAddress, id string) bool { return OnSite(feedAddress, addressOfID(id)) }

func addressOfID(id string) string {
	if tag, found := strings.CutPrefix(id, "tag:"); found {
		authority, _, _ := strings.Cut(tag, ",")
		return "//" + authority
	}
	return id
}

// siteOf returns the host without a label that a site puts before its own name.
// Other subdomains may belong to different people.
func siteOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	host := strings.ToLower(parsed.Host)
	if label, rest, _ := strings.Cut(host, "."); strings.Contains(rest, ".") && slices.Contains([]string{"www", "feed", "feeds", "rss"}, label) {
		return rest
	}
	return host
}

// TitleKey is equal for the entries that have one title and link to one site. It is
// empty if there is no title or link.
func TitleKey(title, link string) string {
	host, folded := content.ParseLink(link).Host, content.Fold(title)
	if host == "" || folded == "" {
		return ""
	}
	return host + " " + folded
}

// isSpecific reports whether a link seems to be that of one article: it has a
// number, or ends in several words or in the title.
func isSpecific(link content.Link, foldedTitle string) bool {
	last := link.Path[strings.LastIndexByte(link.Path, '/')+1:]
	return numbers.MatchString(link.Local()) || strings.Count(last, "-")+strings.Count(last, "_") >= 2 ||
		link.Slug() != "" && link.Slug() == foldedTitle
}

func shareSlug(a, b content.Link) bool {
	return a.Host == b.Host && a.Slug() != "" && a.Slug() == b.Slug()
}

var (
	longNumbers = regexp.MustCompile(`\d{5,}`)
	dateLike    = regexp.MustCompile(`^(19|20)\d\d(0[1-9]|1[0-2])`)
)

// shareArticleNumber reports whether two links of one site have the same long
// numbers, as those of an article in two sections do.
func shareArticleNumber(a, b content.Link) bool {
	ours, theirs := longNumbers.FindAllString(a.Local(), -1), longNumbers.FindAllString(b.Local(), -1)
	return a.Host == b.Host && slices.Equal(ours, theirs) && a.Fragment == b.Fragment && (a.Path == b.Path || shareSlug(a, b)) &&
		slices.ContainsFunc(ours, func(number string) bool { return !dateLike.MatchString(number) })
}

// Rank orders the copies of an article, of which lists show the lowest.
type Rank int

// The ranks that are not those of a site's own entries.
const (
	borrowedID Rank = 1 // its link is of its feed's site, but its id names another
	OffSite    Rank = 2 // it leads to another site than its feed's
)

// RankOf ranks an entry of a feed. Among the site's own, one that plays comes
// first, then a much longer text, and then one whose id names the site.
func RankOf(feedAddress string, entry *feed.Entry) Rank {
	ownsID := OwnsID(feedAddress, entry.ID)
	switch {
	case !OnSite(feedAddress, entry.Link):
		return OffSite
	case !ownsID && siteOf(addressOfID(entry.ID)) != "":
		return borrowedID
	}
	completeness := 1 + bits.Len(uint(len(content.Text(entry).Value)))
	if slices.ContainsFunc(content.Files(entry), func(file content.File) bool { return file.Medium.Plays() }) {
		completeness += 64
	}
	if ownsID {
		return Rank(-2 * completeness)
	}
	return Rank(-2*completeness + 1)
}
