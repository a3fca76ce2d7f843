package sanitize

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

// Entry returns all that is displayed of an entry as safe HTML: its text, and
// the pictures that come with it which the text does not show. A single picture
// goes above the text, and several go below it.
func Entry(entry *feed.Entry, feedAddress string) string {
	var markup string
	for _, text := range content.Displayed(entry) {
		markup += EntryText(entry, text, feedAddress)
	}
	pictures := attachedPictures(entry, markup)
	var figures strings.Builder
	for _, picture := range pictures {
		writeFigure(&figures, picture, entry.Link)
	}
	safeFigures := HTML(feed.Text{Type: feed.HTML, Value: figures.String()}, pageOf(entry, feedAddress))
	if len(pictures) == 1 {
		return safeFigures + markup
	}
	return markup + safeFigures
}

// EntryText is [HTML] for one text of an entry. Publishers copy that text from
// the entry's page, so its relative addresses refer to that page unless the
// feed gives an xml:base.
func EntryText(entry *feed.Entry, text feed.Text, feedAddress string) string {
	page := pageOf(entry, feedAddress)
	if rebase(nil, page) != nil && isFeedAddress(text.Base, feedAddress) {
		text.Base = ""
	}
	return HTML(text, page)
}

// pageOf returns the address of the page that has the entry's text. In a link
// blog that is the id, since the link leads to another site.
func pageOf(entry *feed.Entry, feedAddress string) string {
	host := content.ParseLink(feedAddress).Host
	if host != "" && content.ParseLink(entry.ID).Host == host && content.ParseLink(entry.Link).Host != host {
		return entry.ID
	}
	return cmp.Or(entry.Link, feedAddress)
}

var feedPath = regexp.MustCompile(`(?i)(?:/(?:feed|rss|atom)|\.(?:xml|rss|atom|rdf|json))$`)

// isFeedAddress reports whether base is the document's own address, which the
// parser gives a text that has no xml:base. After a redirect or a move it
// differs from the address that is subscribed to.
func isFeedAddress(base, feedAddress string) bool {
	link := content.ParseLink(base)
	return link == content.ParseLink(feedAddress) || feedPath.MatchString(link.Path)
}

// attachedPictures returns the entry's pictures that markup does not show. A
// thumbnail or an episode's artwork is only for an entry that has no other picture and no video.
func attachedPictures(entry *feed.Entry, markup string) []content.File {
	files := content.Files(entry)
	if artwork := entry.Artwork(); artwork != "" && !slices.ContainsFunc(files, func(f content.File) bool { return f.Medium == content.Picture }) {
		files = append(files, content.File{URL: artwork, Medium: content.Picture, Role: content.Thumbnail})
	}
	if len(files) == 0 {
		return nil
	}
	// A site often serves one picture from several hosts and folders.
	name := func(address string) string { return path.Base(content.ParseLink(address).PictureKey()) }
	shown := map[string]bool{}
	for _, address := range content.Embeds(feed.Text{Type: feed.HTML, Value: markup}) {
		shown[name(address)] = true
	}
	illustrated := strings.Contains(markup, "<img ") || slices.ContainsFunc(files, func(f content.File) bool { return f.Medium == content.Video })
	return slices.DeleteFunc(files, func(f content.File) bool {
		return f.Medium != content.Picture || shown[name(f.URL)] || f.Role == content.Thumbnail && illustrated
	})
}

// writeFigure writes a picture with its caption. A thumbnail links to the entry.
func writeFigure(out *strings.Builder, picture content.File, entryLink string) {
	image := `<img src="` + html.EscapeString(picture.URL) + `" alt="` + html.EscapeString(picture.Title) + `">`
	if picture.Role == content.Thumbnail && entryLink != "" {
		image = `<a href="` + html.EscapeString(entryLink) + `" title="Open the original">` + image + "</a>"
	}
	out.WriteString("<figure>" + image)
	if picture.Caption != "" {
		out.WriteString("<figcaption>" + html.EscapeString(picture.Caption) + "</figcaption>")
	}
	out.WriteString("</figure>")
}
