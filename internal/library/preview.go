package library

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/poller"
)

const (
	previewEntries = 20
	previewExcerpt = 200 // bytes
)

// Preview is what subscribing to an address would give.
type Preview struct {
	// Feeds has the feed that would be taken, and then the others that a page links.
	Feeds []Choice `json:"feeds"`
	// Items is the CSS selector by which the address is read, if it is a page without a feed.
	Items string `json:"items,omitempty"`
	// Total counts the first feed's entries, and Entries has the first 20.
	Total   int            `json:"total"`
	Entries []PreviewEntry `json:"entries,omitempty"`

	// These are for AddPreviewed.
	address  string
	settings model.Settings
	found    poller.Found
}

// Choice is a feed that can be subscribed to.
type Choice struct {
	Address string `json:"feed"`
	Title   string `json:"title,omitempty"`
	// SameHost reports that a password for the given address may be sent to this one.
	SameHost bool `json:"-"`
}

// PreviewEntry is an entry that is not stored. Its texts are plain.
type PreviewEntry struct {
	Title   string    `json:"title"`
	Link    string    `json:"link,omitempty"`
	Date    time.Time `json:"date,omitzero"`
	Excerpt string    `json:"excerpt,omitempty"`
}

// Preview fetches what Add would subscribe to, and stores nothing.
func (l *Library) Preview(ctx context.Context, address string, settings model.Settings) (Preview, error) {
	c, err := l.newCandidate(ctx, address, settings)
	if err != nil {
		return Preview{}, err
	}
	found, err := l.find(ctx, c)
	if err != nil {
		return Preview{}, err
	}
	return previewOf(c, found), nil
}

// Credentials returns those with which the address was requested, or nil.
func (p Preview) Credentials() *model.Credentials { return p.settings.Credentials }

// AddPreviewed is Add for what Preview has fetched, and makes no request.
func (l *Library) AddPreviewed(ctx context.Context, preview Preview) (Added, error) {
	c, err := l.newCandidate(ctx, preview.address, preview.settings)
	if err != nil {
		return Added{}, err
	}
	return l.addCandidate(ctx, c, preview.found, nil)
}

func previewOf(c candidate, found poller.Found) Preview {
	document := found.Document()
	preview := Preview{Items: found.Items, Total: len(document.Entries), address: c.address, settings: c.settings, found: found}
	first := model.LinkedFeed{Address: found.Address, Title: model.Clip(document.Title.Plain(), model.MaxTitle)}
	for _, f := range append([]model.LinkedFeed{first}, found.Others...) {
		preview.Feeds = append(preview.Feeds, Choice{f.Address, f.Title, fetch.SharesCredentials(c.address, f.Address)})
	}
	for _, entry := range document.Entries[:min(len(document.Entries), previewEntries)] {
		text := content.Text(&entry).Plain()
		if len(text) > previewExcerpt {
			text = strings.ToValidUTF8(text[:previewExcerpt], "") + "…"
		}
		preview.Entries = append(preview.Entries, PreviewEntry{
			Title: model.Clip(content.Title(&entry), model.MaxTitle), Link: entry.Link, Date: cmp.Or(entry.Published, entry.Updated), Excerpt: text,
		})
	}
	return preview
}
