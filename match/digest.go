package match

import (
	"encoding/binary"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

// digester computes digests, reusing one buffer.
//
// Digests are stored, so the fields, their order and their framing are fixed.
// That is why this file does not use package content, whose definitions may improve.
type digester struct{ buf []byte }

// inlineLimit is the length above which a string is hashed in place rather
// than copied into the buffer.
const inlineLimit = 128

func (d *digester) digest(e *feed.Entry) Digest {
	d.buf = d.buf[:0]
	d.strings(e.Title.Value, e.Link, digestedSummary(e), e.Content.Value, e.Content.Src, e.Comments)
	d.dates(e.Published, e.Updated, e.Created)
	d.count(len(e.Links))
	for _, link := range e.Links {
		d.strings(link.Rel, link.Href)
	}
	d.count(len(e.Authors))
	for _, author := range e.Authors {
		d.strings(author.Name, author.Email)
	}
	d.count(len(e.Categories))
	for _, category := range e.Categories {
		d.strings(category.Term)
	}
	others := digestedMedia(e)
	d.count(len(e.Enclosures) + len(others))
	for _, enclosure := range e.Enclosures {
		d.strings(enclosure.URL)
	}
	d.strings(others...)
	d.count(len(e.InReplyTo))
	for _, parent := range e.InReplyTo {
		d.strings(parent.Ref)
	}
	return Digest(xxh3.Hash(d.buf))
}

func (d *digester) count(n int) {
	d.buf = binary.AppendVarint(d.buf, int64(n))
}

func (d *digester) strings(values ...string) {
	for _, s := range values {
		d.count(len(s))
		if len(s) > inlineLimit {
			d.buf = binary.LittleEndian.AppendUint64(d.buf, xxh3.HashString(s))
		} else {
			d.buf = append(d.buf, s...)
		}
	}
}

func (d *digester) dates(values ...time.Time) {
	for _, t := range values {
		d.buf = binary.AppendVarint(d.buf, t.Unix())
	}
}

// hashID returns 0 for an absent id.
func hashID(id string) uint64 {
	if id == "" {
		return 0
	}
	return xxh3.HashString(id)
}

// digestedSummary returns the summary. Video and podcast feeds may have their
// only text in an extension.
func digestedSummary(e *feed.Entry) string {
	if e.Summary.Value != "" || e.Content.Value != "" {
		return e.Summary.Value
	}
	if e.ITunes != nil && e.ITunes.Summary != "" {
		return e.ITunes.Summary
	}
	for group := range content.MediaGroups(e) {
		if group.Description != nil {
			return group.Description.Value
		}
	}
	return ""
}

// digestedMedia returns the addresses of the Media RSS objects, JSON Feed
// picture or thumbnail of an entry that has neither an enclosure nor a text.
func digestedMedia(e *feed.Entry) (addresses []string) {
	if len(e.Enclosures) > 0 || e.Summary.Value != "" || e.Content.Value != "" {
		return nil
	}
	for group := range content.MediaGroups(e) {
		for _, object := range group.Contents {
			addresses = append(addresses, object.URL)
		}
	}
	if e.Image != "" {
		addresses = append(addresses, e.Image)
	}
	for group := range content.MediaGroups(e) {
		if len(addresses) == 0 && len(group.Thumbnails) > 0 {
			addresses = append(addresses, group.Thumbnails[0].URL)
		}
	}
	return addresses
}
