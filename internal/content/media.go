package content

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/idemfeed/idem/feed"
)

// videoPage matches the pages and players of the large video sites and of PeerTube.
var videoPage = regexp.MustCompile(`^(?:https?:)?//(?:(?:\w+\.)?(?:youtube(?:-nocookie)?\.com/(?:watch|shorts/|embed/|live/)|youtu\.be/|vimeo\.com/(?:video/)?\d)|[^/]+/videos/(?:watch|embed)/)`)

// MediaOf returns the media that an entry has, among its files or in its text.
// A link to a video site's page, or its player, counts as video.
func MediaOf(entry *feed.Entry) (media []Medium) {
	add := func(medium Medium) {
		if medium != "" && !slices.Contains(media, medium) {
			media = append(media, medium)
		}
	}
	for _, file := range Files(entry) {
		add(file.Medium)
	}
	if videoPage.MatchString(entry.Link) {
		add(Video)
	}
	// Searching for each tag first spares most texts the tokenizer.
	text := Text(entry)
	for _, tag := range []string{"<img", "<IMG", "<audio", "<video", "<iframe"} {
		start := strings.Index(text.Value, tag)
		if start < 0 || !isMarkup(text) {
			continue
		}
		for token := range tokensOf(feed.Text{Value: text.Value[start:]}, false) {
			if medium := embeddedMedium(token); medium != "" && strings.EqualFold(token.Data, tag[1:]) {
				add(medium)
				break
			}
		}
	}
	return media
}

func embeddedMedium(token html.Token) Medium {
	switch {
	case token.DataAtom == atom.Audio:
		return Audio
	case token.DataAtom == atom.Video, token.DataAtom == atom.Iframe && videoPage.MatchString(embedAddress(token)):
		return Video
	case token.DataAtom == atom.Img && embedAddress(token) != "":
		return Picture
	}
	return ""
}
