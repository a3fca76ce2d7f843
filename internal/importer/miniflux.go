package importer

import (
	"context"
	"fmt"
	"html"
	"iter"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/opml"
)

// minifluxPageSize is half of what Miniflux allows, since a page is held in memory twice.
const minifluxPageSize = 500

type minifluxUser struct {
	ID int64 `json:"id"`
	minifluxFilters
}

type minifluxFeed struct {
	ID        int64     `json:"id"`
	Address   string    `json:"feed_url"`
	Site      string    `json:"site_url"`
	Title     string    `json:"title"`
	CheckedAt time.Time `json:"checked_at"`
	Failures  int       `json:"parsing_error_count"`
	Category  struct {
		Title  string `json:"title"`
		Hidden bool   `json:"hide_globally"`
	} `json:"category"`
	Username string `json:"username"`
	Password string `json:"password"`
	minifluxOptions
}

type minifluxEntry struct {
	ID         int64     `json:"id"`
	FeedID     int64     `json:"feed_id"`
	Status     string    `json:"status"`
	Starred    bool      `json:"starred"`
	Hash       string    `json:"hash"`
	Title      string    `json:"title"`
	Link       string    `json:"url"`
	Comments   string    `json:"comments_url"`
	Author     string    `json:"author"`
	Content    string    `json:"content"`
	Language   string    `json:"language"`
	Published  time.Time `json:"published_at"`
	Created    time.Time `json:"created_at"`
	Tags       []string  `json:"tags"`
	ShareCode  string    `json:"share_code"`
	Enclosures []struct {
		URL    string `json:"url"`
		Type   string `json:"mime_type"`
		Size   int64  `json:"size"`
		Played int64  `json:"media_progression"`
	} `json:"enclosures"`
}

type minifluxPage struct {
	// Total counts the entries from this page on.
	Total   int             `json:"total"`
	Entries []minifluxEntry `json:"entries"`
}

// minifluxPaths are the last segments of the addresses that people copy from Miniflux.
var minifluxPaths = []string{"/v1", "/unread", "/feeds", "/starred", "/history", "/settings", "/keys"}

func readMiniflux(ctx context.Context, s *server, source *Source) error {
	for _, path := range minifluxPaths {
		s.base = strings.TrimSuffix(s.base, path)
	}
	refused := "check the user name and password"
	if s.auth.Username, s.auth.Password = s.User, s.Password; s.User == "" {
		s.auth.Password, s.auth.Header = "", http.Header{"X-Auth-Token": {strings.TrimSpace(s.Password)}}
		refused = "check the API key, or give a user name to log in with a password"
	}
	user, err := requestJSON[minifluxUser](ctx, s, "/v1/me", nil)
	if err == nil && user.ID == 0 {
		err = errNotTheAPI
	}
	if err != nil {
		return s.loginError(ctx, err, refused, "Miniflux at that address; give the address of Miniflux's first page")
	}
	source.Name = fmt.Sprint(Miniflux, " ", s.host, " ", user.ID)

	feeds, err := requestJSON[[]minifluxFeed](ctx, s, "/v1/feeds", nil)
	if err != nil {
		return s.readError(ctx, "feeds", err)
	}
	first, err := requestJSON[minifluxPage](ctx, s, "/v1/entries?limit=1", nil)
	if err != nil {
		return s.readError(ctx, "entries", err)
	}
	addMinifluxFeeds(source, user, feeds)
	source.Total = first.Total
	source.Pages = func(ctx context.Context) iter.Seq2[[]Entry, error] { return minifluxPages(ctx, s, source) }

	// Older versions do not have this path.
	if status, err := requestJSON[map[string]bool](ctx, s, "/v1/integrations/status", nil); err == nil && status["has_integrations"] {
		source.warnf("Miniflux's integrations with other services were not carried over; a hook can take their place")
	}
	return ctx.Err()
}

func addMinifluxFeeds(source *Source, user minifluxUser, feeds []minifluxFeed) {
	filters := source.translateFilters("all feeds", user.minifluxFilters)
	var withOwnKeepRules []string
	for _, m := range feeds {
		f := Feed{ID: strconv.FormatInt(m.ID, 10), Address: m.Address, Title: m.Title, Site: m.Site, Username: m.Username, Password: m.Password}
		if m.Category.Title != "" {
			f.Folders = []string{opml.JoinFolder(m.Category.Title)}
		}
		if m.Failures == 0 {
			f.LastPoll = m.CheckedAt
		}
		m.Hidden = m.Hidden || m.Category.Hidden
		if hasKeepRules := source.addWithOptions(f, m.minifluxOptions, filters.keep); hasKeepRules {
			withOwnKeepRules = append(withOwnKeepRules, f.Address)
		}
	}
	source.addUserRules(filters, withOwnKeepRules)
}

// minifluxPages pages by id, which skips nothing while Miniflux goes on polling.
func minifluxPages(ctx context.Context, s *server, source *Source) iter.Seq2[[]Entry, error] {
	return func(yield func([]Entry, error) bool) {
		ensureFeed, shared := source.feedAdder(), 0
		for after, size := int64(0), minifluxPageSize; ; {
			page, err := requestJSON[minifluxPage](ctx, s, fmt.Sprintf("/v1/entries?order=id&direction=asc&limit=%d&after_entry_id=%d", size, after), nil)
			if needsSmallerPage(err) && size > 1 {
				size /= 2
				continue
			}
			if err == nil && len(page.Entries) > 0 && page.Entries[len(page.Entries)-1].ID <= after {
				err = fmt.Errorf("%w: it repeats a page", errNotTheAPI)
			}
			if err != nil {
				yield(nil, s.readError(ctx, "entries", err))
				return
			}
			if len(page.Entries) == 0 {
				break
			}
			entries := make([]Entry, len(page.Entries))
			for i, m := range page.Entries {
				entries[i], after = m.entry(), m.ID
				if ensureFeed(entries[i].FeedID, ""); m.ShareCode != "" {
					shared++
				}
			}
			if !yield(entries, nil) {
				return
			}
		}
		if shared > 0 {
			source.warnf("Miniflux's public links to %s were not carried over", plural(shared, "entry", "entries"))
		}
	}
}

func (m minifluxEntry) entry() Entry {
	e := Entry{
		ID: fmt.Sprint(Miniflux, " ", m.ID, " ", m.Hash), FeedID: strconv.FormatInt(m.FeedID, 10), Hash: m.Hash, Stored: m.Created,
		Content: contentOf(m.Title, m.Link, m.Author, withoutProxy(m.Content, html.EscapeString), m.Published),
		// Earlier versions keep a purged entry with the status "removed".
		Read: m.Status != "unread", Starred: m.Starred, Deleted: m.Status == "removed",
	}
	e.Content.Comments, e.Content.Language = m.Comments, m.Language
	for _, tag := range m.Tags {
		e.Content.Categories = append(e.Content.Categories, feed.Category{Term: tag})
	}
	for _, file := range m.Enclosures {
		e.Content.Enclosures = append(e.Content.Enclosures, enclosureOf(file.URL, file.Type, file.Size))
		e.PlayedSeconds = max(e.PlayedSeconds, file.Played)
	}
	return e
}

func enclosureOf(address, mediaType string, size int64) feed.Enclosure {
	return feed.Enclosure{URL: withoutProxy(address, strings.TrimSpace), Type: mediaType, Length: max(size, 0)}
}
