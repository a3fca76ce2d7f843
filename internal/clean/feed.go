// Package clean prepares entries for people other than the owner: under ids
// that never change, with sanitised HTML, and without the subscriptions'
// addresses. Clean feeds, planets and webhooks all show what it returns.
package clean

import (
	"cmp"
	"encoding/json"
	"io"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
)

// HomePage is Idem's own web page.
const HomePage = "https://github.com/idemfeed/idem"

// Feed is a clean feed.
type Feed struct {
	Format          feed.Format
	ID              string
	Title, Subtitle string
	// Link is the feed's web page, if it has one.
	Link    string
	Links   Links
	Entries []Entry
	Deleted []feed.Tombstone
	// Changed is the earliest that Updated can be.
	Changed time.Time
}

// Links are a document's own address and, in a paged feed (RFC 5005, 3), those of
// the first and the next page. Any may be empty.
type Links struct{ Self, First, Next string }

// ParseFormat returns the format with this name, if clean feeds come in it.
func ParseFormat(name string) (feed.Format, error) {
	format, _ := feed.ParseFormat(name) // an unknown name gives the zero format
	if format != feed.Atom10 && format != feed.RSS20 && format != feed.JSON11 {
		return "", model.Invalidf("a clean feed comes as atom (atom-1.0), rss (rss-2.0) or json (json-1.1), and not as %q", name)
	}
	return format, nil
}

// Redactions collects the members that have a redacted entry. The zero value is ready to use.
type Redactions struct{ titles map[string]bool }

// Add notes the members of those entries that are redacted.
func (r *Redactions) Add(entries ...Entry) {
	for _, entry := range entries {
		if r.titles == nil {
			r.titles = map[string]bool{}
		}
		if entry.Redacted {
			r.titles[entry.Member.Title] = true
		}
	}
}

// Titles returns the members' titles, in order.
func (r *Redactions) Titles() []string { return slices.Sorted(maps.Keys(r.titles)) }

// Updated returns when an entry was last updated or deleted.
func (f *Feed) Updated() time.Time {
	dates := []time.Time{time.Unix(0, 0).UTC(), f.Changed.Truncate(time.Second)}
	for _, entry := range f.Entries {
		dates = append(dates, entry.Updated)
	}
	for _, tombstone := range f.Deleted {
		dates = append(dates, tombstone.When)
	}
	return slices.MaxFunc(dates, time.Time.Compare)
}

// Write writes the document, and after its Entries those that more yields, unless
// that is nil. The same feed always gives the same bytes.
func (f *Feed) Write(w io.Writer, more iter.Seq2[Entry, error]) (err error) {
	document := &feed.Feed{
		ID: f.ID, Title: feed.Text{Value: f.Title}, Subtitle: feed.Text{Value: f.Subtitle},
		Link: f.Link, Updated: f.Updated(), Deleted: f.Deleted,
		Generator: &feed.Generator{Name: "Idem", URI: HomePage}, Entries: make([]feed.Entry, len(f.Entries)),
	}
	for _, link := range []feed.Link{{Rel: "self", Href: f.Links.Self}, {Rel: "first", Href: f.Links.First}, {Rel: "next", Href: f.Links.Next}} {
		if link.Type = MediaType(f.Format); link.Href != "" {
			document.Links = append(document.Links, link)
		}
	}
	for i, entry := range f.Entries {
		if document.Entries[i], err = entry.in(f.Format); err != nil {
			return err
		}
	}
	switch {
	case f.Format == feed.RSS20:
		document.Link = cmp.Or(f.Link, f.Links.Self, HomePage) // a channel must have one
	case f.Format == feed.JSON11 && len(f.Deleted) > 0:
		if document.Extra, err = (extension{Deleted: f.Deleted}).extra(); err != nil {
			return err
		}
	}
	return feed.WriteStream(w, document, f.Format, func(yield func(feed.Entry, error) bool) {
		if more == nil {
			return
		}
		for entry, err := range more {
			var written feed.Entry
			if err == nil {
				written, err = entry.in(f.Format)
			}
			if !yield(written, err) {
				return
			}
		}
	})
}

// in returns the entry with the extensions that a format needs to hold all of it.
func (e Entry) in(format feed.Format) (_ feed.Entry, err error) {
	if e.Image != "" {
		e.Media = &feed.Media{Thumbnails: []feed.MediaView{{URL: e.Image}}}
	}
	if format == feed.JSON11 {
		source := *e.Source
		source.Feed = nil
		e.Extra, err = extension{Source: &source, InReplyTo: e.InReplyTo}.extra()
	}
	return e.Entry, err
}

// MediaType returns the media type of a format.
func MediaType(format feed.Format) string {
	switch format {
	case feed.RSS20:
		return "application/rss+xml"
	case feed.JSON11:
		return "application/feed+json"
	}
	return "application/atom+xml"
}

// extension is the member "_idem", which holds what JSON Feed has no place for.
type extension struct {
	Source    *feed.Source     `json:"source,omitempty"`
	InReplyTo []feed.InReplyTo `json:"in_reply_to,omitempty"`
	Deleted   []feed.Tombstone `json:"deleted,omitempty"`
}

func (x extension) extra() (*feed.Extra, error) {
	encoded, err := json.Marshal(x)
	return &feed.Extra{Members: []feed.Member{{Name: "_idem", JSON: string(encoded)}}}, err
}
