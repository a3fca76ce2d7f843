package episode

import (
	"net/url"
	"regexp"
	"strings"
)

// YouTubePlayer begins the address of each player on YouTube.
const YouTubePlayer = "https://www.youtube-nocookie.com/embed/"

var (
	youTubeID   = regexp.MustCompile(`^[\w-]{11}$`)
	youTubePath = regexp.MustCompile(`^/(?:shorts|live|embed)/([^/]+)/?$`)
	// A PeerTube server can have any name. It numbers a video with a UUID, or with that in base 58.
	peerTubePath = regexp.MustCompile(`^/(?:w|videos/watch)/([1-9a-km-zA-HJ-NP-Z]{22}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$`)
	// plainHost matches a host and port that are safe to put in a content security policy.
	plainHost = regexp.MustCompile(`^[a-z0-9.-]+(?::\d+)?$`)
)

// Player returns the address of the embedded player for a link to a video on
// YouTube or PeerTube, and "" for any other link.
func Player(link string) string {
	address, err := url.Parse(link)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return ""
	}
	host := strings.ToLower(address.Host)
	if id := youTubeVideo(host, address); youTubeID.MatchString(id) {
		return YouTubePlayer + id
	}
	if match := peerTubePath.FindStringSubmatch(address.Path); match != nil && plainHost.MatchString(host) && !isPageName(match[1]) {
		return address.Scheme + "://" + host + "/videos/embed/" + match[1]
	}
	return ""
}

func youTubeVideo(host string, address *url.URL) (id string) {
	switch host {
	case "youtu.be":
		return strings.TrimPrefix(address.Path, "/")
	case "youtube.com", "www.youtube.com", "m.youtube.com":
		if address.Path == "/watch" {
			return address.Query().Get("v")
		}
		if match := youTubePath.FindStringSubmatch(address.Path); match != nil {
			return match[1]
		}
	}
	return ""
}

// isPageName tells a word of 22 letters from a number in base 58. Wikis have their pages below /w/ too.
func isPageName(name string) bool {
	return !strings.Contains(name, "-") && name[1:] == strings.ToLower(name[1:])
}
