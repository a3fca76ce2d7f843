package feed

import (
	"cmp"

	"github.com/idemfeed/idem/feedid"
)

// WithValidAddresses returns a copy of f whose links, enclosures and images are
// spelled as the format requires. Characters that an address may not have are
// percent-encoded, which in RSS includes all beyond ASCII. RSS also has no
// relative addresses, so these are resolved against the feed's own, or else the
// site's. Ids and the addresses inside texts stay as they are.
//
// [Write] does this itself when it converts.
func WithValidAddresses(f *Feed, format Format) *Feed {
	a := addressFixer{escape: feedid.EscapeIRI, rss: !format.isAtom() && !format.isJSON()}
	if a.rss {
		a.escape, a.base = feedid.EscapeURI, resolveReference(f.Link, hrefOf(f.Links, relSelf))
		if !isWebAddress(a.base) {
			a.base = ""
		}
	}
	fixed := *f
	a.node(feedNode(&fixed))
	a.fix(&fixed.Icon, &fixed.Docs)
	fixed.Image = changed(f.Image, func(image *Image) { a.fix(&image.URL, &image.Link) })
	fixed.TextInput = changed(f.TextInput, func(input *TextInput) { a.fix(&input.Link) })
	fixed.Entries = mapped(f.Entries, a.entry)
	return &fixed
}

// addressFixer replaces the lists and structs that it changes, since the model
// that they came from still refers to them.
type addressFixer struct {
	rss    bool
	base   string
	escape func(string) string
}

func (a addressFixer) fix(addresses ...*string) {
	for _, address := range addresses {
		if *address != "" {
			*address = a.escape(resolveReference(a.base, trim(*address)))
		}
	}
}

func (a addressFixer) node(n node) {
	a.fix(n.link)
	*n.links = mapped(*n.links, func(l *Link) { a.fix(&l.Href) })
	*n.iTunes = changed(*n.iTunes, func(i *ITunes) { a.fix(&i.Image, &i.NewFeedURL) })
	*n.media = changed(*n.media, a.media)
}

func (a addressFixer) entry(e *Entry) {
	// A guid cannot be respelled, so it gives up its claim to be the link.
	if a.rss && e.IsPermaLink && a.escape(e.ID) != e.ID {
		e.IsPermaLink, e.Link = false, cmp.Or(e.Link, e.ID)
		e.Links = withMainLink(e.Links, e.Link)
	}
	a.node(entryNode(e))
	a.fix(&e.Comments, &e.Image, &e.BannerImage)
	e.Enclosures = mapped(e.Enclosures, func(enclosure *Enclosure) { a.fix(&enclosure.URL) })
	e.Source = changed(e.Source, func(s *Source) { a.fix(&s.URL, &s.Link) })
}

// media resolves nothing, since the model has these addresses as written.
func (a addressFixer) media(m *Media) {
	a.base = ""
	view := func(v *MediaView) { a.fix(&v.URL) }
	m.Groups = mapped(m.Groups, a.media)
	m.Contents = mapped(m.Contents, func(c *MediaContent) { a.fix(&c.URL); a.media(&c.Media) })
	m.Thumbnails, m.Player = mapped(m.Thumbnails, view), changed(m.Player, view)
}

// changed returns a changed copy of *p, or nil if p is.
func changed[T any](p *T, change func(*T)) *T {
	if p == nil {
		return nil
	}
	value := *p
	change(&value)
	return &value
}
