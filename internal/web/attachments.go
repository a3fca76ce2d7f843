package web

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/sanitize"
)

// attachment is a recording or a download whose address is safe to use.
type attachment struct {
	Address, Name string
	Medium        content.Medium
	Length        int64
}

// attachmentsOf returns an entry's files without its pictures, which are part of its HTML.
func attachmentsOf(entry *feed.Entry) (attachments []attachment) {
	for _, file := range content.Files(entry) {
		address, err := url.Parse(sanitize.URL(file.URL))
		if err != nil || address.Host == "" || file.Medium == content.Picture {
			continue
		}
		name := cmp.Or(file.Title, strings.Trim(path.Base(address.Path), "/."), address.Host)
		attachments = append(attachments, attachment{Address: address.String(), Name: name, Medium: file.Medium, Length: file.Length})
	}
	return attachments
}

// playingMedium returns the medium of the first attachment that plays, or "".
func playingMedium(entry *feed.Entry) content.Medium {
	for _, a := range attachmentsOf(entry) {
		if a.Medium.Plays() {
			return a.Medium
		}
	}
	return ""
}
