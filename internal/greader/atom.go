package greader

import (
	"bytes"
	"html"
	"slices"
	"time"

	"github.com/idemfeed/idem/feed"
)

// stateScheme is where newsboat looks for an item's state.
const stateScheme = "http://www.google.com/reader/"

// streamAtom is streamContents for the "feedhq" source of newsboat.
func (c *call) streamAtom() error {
	p, err := c.streamPage()
	if err != nil {
		return err
	}
	document := &feed.Feed{ID: "tag:google.com,2005:reader/stream", Title: feed.Text{Value: p.ID}, Updated: time.Unix(p.Updated, 0).UTC()}
	for _, it := range p.Items {
		document.Entries = append(document.Entries, atomEntry(it))
		if it.Origin.StreamID == p.ID {
			document.Title.Value, document.Link = it.Origin.Title, it.Origin.Site
		}
	}
	var body bytes.Buffer
	if _, err := feed.Write(&body, document, feed.Atom10); err != nil {
		return err
	}
	c.w.Header().Set("Content-Type", "application/atom+xml; charset=utf-8")
	_, _ = body.WriteTo(c.w) // it fails only if the client has disconnected
	return nil
}

func atomEntry(it item) feed.Entry {
	entry := feed.Entry{
		ID:        it.ID,
		Title:     feed.Text{Value: html.UnescapeString(it.Title)},
		Content:   feed.Text{Type: feed.HTML, Value: it.Summary.Content},
		Published: time.Unix(it.Published, 0).UTC(),
		Updated:   time.Unix(it.Updated, 0).UTC(),
	}
	if it.Author != "" {
		entry.Authors = []feed.Person{{Name: it.Author}}
	}
	for _, link := range it.Alternate {
		entry.Link = link.Href
	}
	for _, file := range it.Enclosures {
		entry.Enclosures = append(entry.Enclosures, feed.Enclosure{URL: file.Href, Type: file.Type, Length: file.Length})
	}
	// With neither "read" nor "fresh", newsboat would keep a state of its own.
	states := []state{fresh}
	if slices.Contains(it.Categories, read.id()) {
		states[0] = read
	}
	if slices.Contains(it.Categories, starred.id()) {
		states = append(states, starred)
	}
	for _, s := range states {
		entry.Categories = append(entry.Categories, feed.Category{Term: s.id(), Scheme: stateScheme, Label: string(s)})
	}
	return entry
}
