package feed

import (
	"cmp"
	"slices"
	"time"

	"github.com/idemfeed/idem/feedid"
)

func (c *converter) toRSS() {
	f := c.feed
	if f.Link = cmp.Or(f.Link, hrefOf(f.Links, relSelf)); f.Link == "" && isWebAddress(f.ID) {
		f.Link = f.ID
	}
	if f.Link == "" && len(f.Entries) > 0 && isWebAddress(f.Entries[0].Link) {
		f.Link = resolveReference(f.Entries[0].Link, "/")
	}
	if !feedid.Valid(f.ID) {
		f.ID = "" // it would be an atom:id
	}
	f.Links = withRSSLink(f.Links, f.Link)
	if f.Subtitle == (Text{}) {
		f.Subtitle = f.Title
	}
	if f.Generator != nil {
		f.Generator = &Generator{Name: f.Generator.Name}
	}
	if f.Image != nil && f.Image.URL == "" {
		f.Image = nil
	} else if f.Image != nil {
		image := *f.Image
		image.Title, image.Link = cmp.Or(image.Title, f.Title.Plain()), cmp.Or(image.Link, f.Link)
		image.Extra = c.extra(image.Extra)
		f.Image = &image
	}
	for i := range f.Entries {
		c.toItem(&f.Entries[i])
	}
	if c.to.isRDF() {
		c.toRDF()
	}
	if c.to != RSS20 && c.to != RSS10 {
		c.toEarlyRSS()
	}
}

// withRSSLink puts the main link first, in the form that RSS's link can hold.
func withRSSLink(links []Link, href string) []Link {
	if i := mainLink(links); i >= 0 {
		links = slices.Delete(links, i, i+1)
	}
	if href == "" {
		return links
	}
	return slices.Insert(links, 0, Link{Href: href, Rel: relAlternate})
}

func (c *converter) toItem(e *Entry) {
	e.Links = slices.DeleteFunc(withRSSLink(e.Links, e.Link), func(l Link) bool { return l.Rel == relEnclosure })
	e.IsPermaLink = isWebAddress(e.ID) && (e.IsPermaLink || e.ID == e.Link)
	e.Published = firstDate(e.Published, e.Updated)
	if e.Title == (Text{}) && e.Summary == (Text{}) {
		e.Summary = e.Content
	}
	if c.to != RSS093 && c.to != RSS094 {
		e.Expires = time.Time{}
	}
}

// toRDF leaves out the elements that only the other family defines.
func (c *converter) toRDF() {
	f := c.feed
	c.ensureFeedIRI()
	f.Generator, f.WebMaster, f.Cloud, f.Docs, f.Rating = nil, nil, nil, "", ""
	f.TTL, f.SkipHours, f.SkipDays = 0, nil, nil
	if f.Image != nil {
		f.Image = &Image{URL: f.Image.URL, Title: f.Image.Title, Link: f.Image.Link}
	}
	for i := range f.Entries {
		e := &f.Entries[i]
		c.ensureIRI(e)
		e.Links = append(e.Links, enclosureLinks(e.Enclosures, nil)...)
		linkComments(e)
		e.Enclosures, e.Comments, e.IsPermaLink = nil, "", false
	}
}

// toEarlyRSS keeps only what RSS 0.9x defines, as it has no extensions.
func (c *converter) toEarlyRSS() {
	f := c.feed
	text := func(t Text) Text {
		if c.to == RSS090 || c.to == RSS091 || !t.Type.isHTML() { // the first two allow no HTML
			return Text{Value: t.plainText()}
		}
		return Text{Type: HTML, Value: t.Value}
	}
	early := Feed{
		Format: c.to, Title: text(f.Title), Subtitle: text(f.Subtitle), Link: f.Link,
		Image: f.Image, TextInput: f.TextInput, Entries: f.Entries, Stylesheets: f.Stylesheets,
	}
	if c.to != RSS090 {
		early.Language, early.Rights, early.Rating, early.Docs = f.Language, text(f.Rights), f.Rating, f.Docs
		early.Published, early.Updated, early.WebMaster = f.Published, f.Updated, f.WebMaster
		early.SkipHours, early.SkipDays = f.SkipHours, f.SkipDays
		if len(f.Authors) > 0 && f.Authors[0].Email != "" {
			early.Authors = []Person{parsePerson(f.Authors[0].line())}
		}
	}
	if c.to != RSS090 && c.to != RSS091 {
		early.Cloud = f.Cloud
	}
	for i, e := range f.Entries {
		f.Entries[i] = c.earlyItem(&e, text)
	}
	*f = early
}

func (c *converter) earlyItem(e *Entry, text func(Text) Text) Entry {
	item := Entry{Title: text(e.Title), Link: e.Link}
	if c.to == RSS090 {
		return item
	}
	if item.Summary = text(cmp.Or(e.Summary, e.Content)); c.to == RSS091 {
		return item
	}
	item.Enclosures = mapped(first(e.Enclosures), func(enclosure *Enclosure) { enclosure.Extra = nil })
	item.Categories = mapped(e.Categories, func(category *Category) { category.Label, category.Extra = "", nil })
	if e.Source != nil && e.Source.URL != "" {
		item.Source = &Source{Title: e.Source.Title, URL: e.Source.URL}
	}
	item.Expires = e.Expires
	return item
}
