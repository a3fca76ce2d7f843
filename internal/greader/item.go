package greader

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/sanitize"
)

// item is an entry as apps get it. No list may be null.
type item struct {
	ID        string `json:"id"`
	Title     string `json:"title"` // HTML
	Author    string `json:"author"`
	Published int64  `json:"published"`
	Updated   int64  `json:"updated"`
	// Both are the time of arrival.
	CrawlTime int64 `json:"crawlTimeMsec,string"`
	Timestamp int64 `json:"timestampUsec,string"`
	// Summary has the whole text: most apps look nowhere else.
	Summary    itemText    `json:"summary"`
	Canonical  []link      `json:"canonical"`
	Alternate  []link      `json:"alternate"`
	Categories []string    `json:"categories"`
	Origin     origin      `json:"origin"`
	Enclosures []enclosure `json:"enclosure"`
}

type itemText struct {
	Content string `json:"content"`
}

type link struct {
	Href string `json:"href"`
	Type string `json:"type"`
}

type origin struct {
	StreamID string `json:"streamId"`
	Title    string `json:"title"`
	Site     string `json:"htmlUrl"`
}

type enclosure struct {
	Href   string `json:"href"`
	Type   string `json:"type"`
	Length int64  `json:"length,omitempty"`
}

// items returns entries in the order given, without those that no list has any more.
func (c *call) items(keys []model.Key) ([]item, error) {
	entries, err := c.library.List(c.r.Context(), model.Filter{Keys: keys, Copies: true, Content: true, Order: model.LastArrivedFirst})
	if err != nil {
		return nil, err
	}
	place := make(map[model.Key]int, len(keys))
	for i, key := range keys {
		place[key] = i
	}
	slices.SortFunc(entries, func(a, b model.Entry) int { return place[a.Key] - place[b.Key] })
	items := make([]item, len(entries))
	feeds := map[model.FeedID]model.Subscription{}
	for i, entry := range entries {
		if _, known := feeds[entry.ListedIn]; !known {
			if feeds[entry.ListedIn], err = c.library.Feed(c.r.Context(), entry.ListedIn); err != nil {
				return nil, err
			}
		}
		items[i] = c.itemOf(entry, feeds[entry.ListedIn])
	}
	return items, nil
}

var escapeHTML = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

func (c *call) itemOf(entry model.Entry, f model.Subscription) item {
	it := item{
		ID: longID(entry.Key), Title: escapeHTML(entry.Title), Author: entry.Author,
		Published: entry.Date.Unix(), Updated: entry.Date.Unix(),
		CrawlTime: entry.Arrived.UnixMilli(), Timestamp: entry.Arrived.UnixMicro(),
		Summary:    itemText{c.pictures.Rewrite(c.r, entry.FeedID, frontend.HTML(entry))},
		Categories: []string{readingList.id()},
		Origin:     origin{StreamID: feedID(f.ID), Title: f.Title, Site: sanitize.URL(f.Site)},
		Enclosures: []enclosure{},
	}
	if updated := entry.Content.Updated; updated.After(entry.Date) && updated.Before(time.Now()) {
		it.Updated = updated.Unix()
	}
	// Apps take the first link without checking that there is one.
	address := cmp.Or(sanitize.URL(entry.Link), c.base.URL(c.r, "/entries/"+shortID(entry.Key)))
	it.Canonical = []link{{Href: address, Type: "text/html"}}
	it.Alternate = it.Canonical
	// What is not on the unread list must not look unread.
	if entry.Read || entry.Muted || entry.Status != model.StatusLive {
		it.Categories = append(it.Categories, read.id())
	}
	if entry.Starred {
		it.Categories = append(it.Categories, starred.id())
	}
	for _, folder := range f.Folders {
		it.Categories = append(it.Categories, labelPrefix+folder)
	}
	for _, file := range content.Files(entry.Content) {
		if address := sanitize.URL(file.URL); address != "" && (file.Role == content.Enclosure || file.Medium != content.Picture) {
			it.Enclosures = append(it.Enclosures, enclosure{Href: address, Type: file.Type, Length: file.Length})
		}
	}
	return it
}
