package clean

import (
	"cmp"
	"mime"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/sanitize"
)

// Entry is an entry as others may see it. Its title is plain text, its summary
// and content are sanitised HTML, and its addresses are safe to link.
type Entry struct {
	feed.Entry
	// Member is the subscription that brought it.
	Member Member
	// Redacted reports that its link or an enclosure was left out, since it holds
	// the subscription's address or a token.
	Redacted bool
}

// Entry returns one of the member's entries under its id in the clean feed.
// edited is when its content last changed, if it has. The references of its
// content's InReplyTo are taken to be ids of the clean feed.
//
// Only the fields named here are passed on, so nothing unknown gets through.
func (m Member) Entry(stored model.Entry, id string, edited time.Time) Entry {
	e := stored.Content
	m.redactor = m.redactor.ForEntry(e)
	out := feed.Entry{
		ID:           id,
		Title:        m.plain(content.Title(e)),
		Link:         m.Address(e.Link),
		Links:        m.links(e.Links),
		Summary:      m.markup(stored, content.Summary(e)),
		Content:      m.markup(stored, e.Content),
		Published:    stored.Date.Truncate(time.Second),
		Updated:      updatedOf(stored, edited).Truncate(time.Second),
		Authors:      m.people(e.Authors),
		Contributors: m.people(e.Contributors),
		Categories:   m.categories(e.Categories),
		Enclosures:   m.enclosures(e.Enclosures),
		Comments:     m.Address(e.Comments),
		Rights:       m.plain(e.Rights.Plain()),
		InReplyTo:    m.parents(e.InReplyTo),
		Image:        m.Address(cmp.Or(e.Image, pictureOf(e))),
		ITunes:       m.episode(e.ITunes),
	}
	if tag, err := language.Parse(cmp.Or(e.Language, e.Content.Language)); err == nil {
		out.Language = tag.String()
	}
	if e.TotalReplies != nil && *e.TotalReplies >= 0 {
		out.TotalReplies = e.TotalReplies
	}
	if len(out.Authors) == 0 { // few readers show atom:source, and Atom requires an author
		out.Authors = []feed.Person{{Name: m.Text(cmp.Or(stored.Author, m.Title))}}
	}
	out.Source = m.source(e.Source, out.Updated)
	redacted := m.redactor.Reveals(e.Link) || slices.ContainsFunc(e.Enclosures, func(e feed.Enclosure) bool { return m.redactor.Reveals(e.URL) })
	return Entry{Entry: out, Member: m, Redacted: redacted}
}

// updatedOf uses the publisher's date, unless that was in the future when it was read.
func updatedOf(stored model.Entry, edited time.Time) time.Time {
	updated := stored.Content.Updated.UTC()
	if updated.IsZero() || updated.After(cmp.Or(edited, stored.Arrived)) {
		updated = edited
	}
	if updated.Before(stored.Date) {
		return stored.Date
	}
	return updated
}

func (m Member) plain(text string) feed.Text { return feed.Text{Value: m.Text(text)} }

func (m Member) markup(stored model.Entry, text feed.Text) feed.Text {
	markup := strings.TrimSpace(m.redactor.HTML(sanitize.EntryText(stored.Content, text, cmp.Or(webAddress(stored.Feed), m.Site))))
	if markup == "" {
		return feed.Text{}
	}
	return feed.Text{Type: feed.HTML, Value: markup}
}

// pictureOf returns the address of the first picture that is not an enclosure.
func pictureOf(e *feed.Entry) string {
	for _, file := range content.Files(e) {
		if file.Medium == content.Picture && file.Role != content.Enclosure {
			return file.URL
		}
	}
	return ""
}

// links keeps the relations that mean the same in another feed.
func (m Member) links(links []feed.Link) (kept []feed.Link) {
	for _, l := range links {
		href := m.Address(l.Href)
		if href != "" && slices.Contains([]string{"replies", "related", "via", "license"}, l.Rel) {
			kept = append(kept, feed.Link{Href: href, Rel: l.Rel, Type: mediaType(l.Type), Title: m.Text(l.Title), Count: max(l.Count, 0)})
		}
	}
	return kept
}

func (m Member) people(people []feed.Person) (kept []feed.Person) {
	for _, p := range people {
		if name := m.Text(content.Name(p)); name != "" {
			kept = append(kept, feed.Person{Name: name, URI: m.Address(p.URI), Avatar: m.Address(p.Avatar)})
		}
	}
	return kept
}

func (m Member) categories(categories []feed.Category) (kept []feed.Category) {
	for _, c := range categories {
		if c.Term != "" && !m.redactor.Reveals(c.Term) {
			kept = append(kept, feed.Category{Term: c.Term, Scheme: m.Address(c.Scheme), Label: m.Text(c.Label)})
		}
	}
	return kept
}

func (m Member) enclosures(enclosures []feed.Enclosure) (kept []feed.Enclosure) {
	for _, e := range enclosures {
		if address := m.Address(e.URL); address != "" {
			kept = append(kept, feed.Enclosure{
				URL: address, Length: max(e.Length, 0), Type: mediaType(e.Type), Title: m.Text(e.Title), Duration: max(e.Duration, 0),
			})
		}
	}
	return kept
}

// mediaType returns a valid type without its parameters, or "".
func mediaType(text string) string {
	if kind, _, err := mime.ParseMediaType(text); err == nil && strings.Contains(kind, "/") {
		return kind
	}
	return ""
}

// parents names a parent by its address where its id will not do, since RFC
// 4685 asks for an IRI in every format.
func (m Member) parents(parents []feed.InReplyTo) (kept []feed.InReplyTo) {
	for _, p := range parents {
		parent := feed.InReplyTo{Ref: p.Ref, Href: m.Address(p.Href), Type: mediaType(p.Type)}
		if !feedid.Valid(p.Ref) || m.redactor.Reveals(p.Ref) {
			parent.Ref = parent.Href
		}
		if parent.Ref != "" {
			kept = append(kept, parent)
		}
	}
	return kept
}

var duration = regexp.MustCompile(`^\d+(:[0-5]?\d){0,2}$`)

func (m Member) episode(e *feed.ITunes) *feed.ITunes {
	if e == nil {
		return nil
	}
	return &feed.ITunes{Duration: duration.FindString(e.Duration), Season: max(e.Season, 0), Episode: max(e.Episode, 0), Image: m.Address(e.Image)}
}

// source names the member, unless the entry already says where it first
// appeared (RFC 4287, 4.2.11).
func (m Member) source(stated *feed.Source, updated time.Time) *feed.Source {
	source := &feed.Source{ID: m.ID, Title: m.Title, Link: m.Site, URL: m.Feed, Feed: &feed.Feed{Updated: updated}}
	if stated != nil && stated.Title != "" {
		source.Title, source.Link, source.URL = m.Text(stated.Title), m.Address(stated.Link), m.Address(stated.URL)
		if source.ID = stated.ID; !feedid.Valid(stated.ID) || m.redactor.Reveals(stated.ID) {
			source.ID = Derive("source " + source.Title + " " + source.Link)
		}
	}
	return source
}
