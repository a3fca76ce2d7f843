// Package importer reads what another reader has stored for a user: Miniflux, a
// server of the Google Reader API, newsboat, or the export of another Idem. It
// changes nothing there, and stores nothing itself. Package library does that.
package importer

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
)

// Source is one user's data in another reader.
type Source struct {
	// Name tells this reader and user from others. It is not shown.
	Name string
	// Feeds may grow while Pages is read.
	Feeds []Feed
	// Rules are those that are not limited to one feed.
	Rules []model.Rule
	Views []model.View
	// Cursors has the names of those that follow the change log.
	Cursors []string
	// Preferences are those of Idem's web reader.
	Preferences string
	// Total is the number of entries, as far as it is known beforehand.
	Total int
	// HasNoDuplicates means that entries which look alike are known to be different ones.
	HasNoDuplicates bool
	// Pages yields the entries, and is nil for a mere list of feeds. It can be read once.
	Pages func(context.Context) iter.Seq2[[]Entry, error]
	// Warnings name what cannot be carried over. They may grow while Pages is read.
	Warnings []string

	close func()
}

// Close releases the connections or files of the source.
func (s *Source) Close() {
	if s.close != nil {
		s.close()
	}
}

func (s *Source) warnf(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// feedAdder returns a function that adds a feed without an address for each ID that
// is not among the feeds. Servers keep starred entries of feeds that they no longer list.
func (s *Source) feedAdder() (ensure func(id, title string)) {
	known := map[string]bool{}
	for _, f := range s.Feeds {
		known[f.ID] = true
	}
	return func(id, title string) {
		if !known[id] {
			known[id], s.Feeds = true, append(s.Feeds, Feed{ID: id, Title: cmp.Or(title, "Imported entries")})
		}
	}
}

// Feed is a subscription. Its JSON is part of the format of an export.
type Feed struct {
	// ID is what the source's entries call the feed.
	ID string `json:"id"`
	// Address is as the source has it, and may be nothing that Idem can poll.
	Address string `json:"address"`
	Title   string `json:"title,omitempty"`
	Site    string `json:"site,omitempty"`
	// Folders are paths, as opml.JoinFolder makes them.
	Folders []string `json:"folders,omitempty"`
	// Removed marks a feed that is no longer followed, and is there for its entries.
	Removed bool `json:"removed,omitempty"`

	Username        string        `json:"username,omitempty"`
	Password        string        `json:"password,omitempty"`
	Headers         model.Headers `json:"headers,omitempty"`
	Proxy           string        `json:"proxy,omitempty"`
	Certificate     string        `json:"certificate,omitempty"`
	UserAgent       string        `json:"user_agent,omitempty"`
	Items           string        `json:"items,omitempty"`
	FullText        bool          `json:"full_text,omitempty"`
	Selector        string        `json:"selector,omitempty"`
	Strict          bool          `json:"strict,omitempty"`
	Public          bool          `json:"public,omitempty"`
	Paused          bool          `json:"paused,omitempty"`
	Hidden          bool          `json:"hidden,omitempty"`
	IntervalSeconds int64         `json:"interval_seconds,omitempty"`

	// Mutes are queries that mute entries of this feed. They do not name the feed.
	Mutes []string `json:"-"`
	// LastPoll is when the source last polled the feed with success, if that is known.
	LastPoll time.Time `json:"-"`
}

// Label returns what a message calls the feed. It shows no more of the address than the host.
func (f Feed) Label() string {
	if f.Title == f.Address {
		f.Title = ""
	}
	return model.Clip(cmp.Or(model.FeedTitle(f.Title, "", f.Address), "a feed"), 100)
}

// Option is one setting of a feed.
type Option struct {
	// Name is what a message calls it.
	Name  string
	Apply func(*model.Settings)
}

// Options returns the settings that differ from the defaults, each by itself, so
// that one which is refused does not cost the others.
func (f Feed) Options() (options []Option) {
	add := func(isSet bool, name string, apply func(*model.Settings)) {
		if isSet {
			options = append(options, Option{name, apply})
		}
	}
	// A reader that has no title for a feed gives its address.
	add(f.Title != "" && f.Title != f.Address, "title", func(s *model.Settings) { s.Title = &f.Title })
	add(len(f.Folders) > 0, "folder", func(s *model.Settings) { s.Folders = new(slices.Clone(f.Folders)) })
	add(f.Username != "" || f.Password != "", "user name and password", func(s *model.Settings) {
		s.Credentials = &model.Credentials{Username: f.Username, Password: f.Password}
	})
	add(len(f.Headers) > 0, "cookie or headers", func(s *model.Settings) { s.Headers = &f.Headers })
	add(f.Proxy != "", "proxy", func(s *model.Settings) { s.Proxy = &f.Proxy })
	add(f.Certificate != "", "certificate", func(s *model.Settings) { s.Certificate = &f.Certificate })
	add(f.UserAgent != "", "user agent", func(s *model.Settings) { s.UserAgent = &f.UserAgent })
	add(f.Items != "", "selector for items", func(s *model.Settings) { s.Items = &f.Items })
	add(f.FullText, "fetching of whole articles", func(s *model.Settings) { s.FullText = &f.FullText })
	add(f.Selector != "", "selector for articles", func(s *model.Settings) { s.Selector, s.FullText = &f.Selector, &f.FullText })
	add(f.Strict, "strict matching", func(s *model.Settings) { s.Strict = &f.Strict })
	add(f.Public, "mark as public", func(s *model.Settings) { s.Public = &f.Public })
	add(f.Paused, "pause", func(s *model.Settings) { s.Paused = &f.Paused })
	add(f.Hidden, "hiding", func(s *model.Settings) { s.Hidden = &f.Hidden })
	add(f.IntervalSeconds != 0, "interval", func(s *model.Settings) { s.Interval = new(time.Duration(f.IntervalSeconds) * time.Second) })
	return options
}

// Entry is a stored entry with the user's marks. Its JSON is part of the format of an export.
type Entry struct {
	// ID identifies the entry when the source is read again. It is not the publisher's id.
	ID     string `json:"id"`
	FeedID string `json:"feed"`
	// Hash is Miniflux's SHA-256, in hex, of the publisher's id or else of the link.
	// Other sources leave it empty, and fill in Content.ID if they know it.
	Hash string `json:"-"`
	// Stored is when the source first had the entry, or zero.
	Stored time.Time `json:"stored,omitzero"`
	// LastSeen is the last poll that had Content. It is zero if the source has rewritten the text.
	LastSeen time.Time  `json:"last_seen,omitzero"`
	Content  feed.Entry `json:"content"`
	// Earlier has the entry's other revisions, oldest first.
	Earlier []model.Revision `json:"earlier,omitempty"`
	// Article is the text of the entry's page, if the source keeps that apart from the feed's.
	Article *model.Article `json:"article,omitempty"`

	Read    bool `json:"read,omitempty"`
	Starred bool `json:"starred,omitempty"`
	// Updated means that it was edited after it was read.
	Updated bool `json:"updated,omitempty"`
	// Deleted entries are stored so that a poll does not bring them back, and are not listed.
	Deleted bool `json:"deleted,omitempty"`
	// PlayedSeconds is the position in its audio or video.
	PlayedSeconds int64   `json:"played_seconds,omitempty"`
	Pending       Pending `json:"pending,omitzero"`
}

// Pending names the cursors that have yet to get an entry as new.
type Pending struct {
	Cursors []string `json:"cursors"`
	// IsNews is model.Change.IsNews for that change.
	IsNews bool `json:"news,omitempty"`
}

// contentOf returns an entry with what all readers store. title is plain text.
func contentOf(title, link, author, html string, date time.Time) feed.Entry {
	entry := feed.Entry{Link: strings.TrimSpace(link)}
	if title != "" {
		entry.Title = feed.Text{Type: "text", Value: title}
	}
	if html != "" {
		entry.Content = feed.Text{Type: "html", Value: html}
	}
	if author != "" {
		entry.Authors = []feed.Person{{Name: author}}
	}
	if date.Unix() > 0 && date.Year() <= 9999 {
		entry.Published = date.UTC()
	}
	return entry
}

func unixTime(seconds int64) time.Time {
	if seconds <= 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}

// plural returns a number with a noun.
func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
