package feed

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/feedid"
)

// converter makes a model fit a format other than its own: it adds what the
// format requires, and removes what the writer would otherwise force into it.
type converter struct {
	from, to Format
	feed     *Feed
	scope    string          // of derived ids
	used     map[string]bool // the ids of the entries
	repeats  map[string]int  // how many further entries had each derived id
}

// convert returns a copy of f for another format.
func convert(source *Feed, to Format) *Feed {
	f := *source
	c := converter{from: f.Format, to: to, feed: &f, used: map[string]bool{}, repeats: map[string]int{}}
	f.Format, f.Outer, f.Entries = to, c.extra(f.Outer), slices.Clone(f.Entries)
	n := feedNode(&f)
	c.node(&n)
	c.scope = cmp.Or(f.ID, hrefOf(f.Links, relSelf), f.Link, f.Title.Value)
	for i := range f.Entries {
		c.used[f.Entries[i].ID] = true
		n := entryNode(&f.Entries[i])
		c.node(&n)
	}
	switch {
	case to.isJSON():
		c.toJSON()
	case to.isAtom():
		c.toAtom()
	default:
		c.toRSS()
	}
	return &f
}

// node gives a feed or entry lists of its own, which later steps may change.
func (c *converter) node(n *node) {
	*n.extra = c.extra(*n.extra)
	*n.links = mapped(withMainLink(*n.links, *n.link), func(l *Link) { l.Extra = c.extra(l.Extra) })
	*n.link = mainHref(*n.links)
	*n.authors = mapped(*n.authors, c.person)
	*n.contributors = mapped(*n.contributors, c.person)
	*n.categories = mapped(*n.categories, func(category *Category) {
		if category.Extra = c.extra(category.Extra); (c.to.isAtom() || c.to.isRDF()) && feedid.Validate(category.Scheme) != nil {
			category.Scheme = "" // RSS allows any word as a domain
		}
	})
	if e := n.entry; e != nil {
		addLinked := Entry{Links: e.Links, Enclosures: slices.Clone(e.Enclosures)}
		addLinkedEnclosures(&addLinked)
		e.Enclosures = mapped(addLinked.Enclosures, func(enclosure *Enclosure) {
			if enclosure.Extra = c.extra(enclosure.Extra); c.to != Atom10 {
				enclosure.Type = cmp.Or(enclosure.Type, "application/octet-stream")
			}
		})
	}
}

func mapped[T any](list []T, change func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		change(&list[i])
	}
	return list
}

func (c *converter) person(p *Person) {
	p.Extra = c.extra(p.Extra)
	if c.to.isJSON() && p.URI == "" && p.Email != "" {
		p.URI = "mailto:" + p.Email
	}
	if c.to.isAtom() || p.URI != "" && !c.to.isJSON() {
		p.Name = cmp.Or(p.Name, p.Email, p.URI)
	}
}

// extra keeps what is foreign to both formats. Anything else would be
// undefined in the new one, or take on a new meaning there.
func (c *converter) extra(x *Extra) *Extra {
	if x == nil {
		return nil
	}
	native := func(space string) bool { return space == "" || space == c.from.space() || space == c.to.space() }
	return &Extra{
		Attrs:    slices.DeleteFunc(slices.Clone(x.Attrs), func(a Attr) bool { return native(a.Space) || a.Space == nsRDF }),
		Elements: slices.DeleteFunc(slices.Clone(x.Elements), func(el Element) bool { return native(el.Space) }),
		Members:  x.Members,
	}
}

// ensureID fills in a missing id, from the link if that is the entry's alone.
func (c *converter) ensureID(e *Entry) {
	if e.ID != "" {
		return
	}
	if e.ID = e.Link; !feedid.Valid(e.ID) || c.used[e.ID] {
		e.ID = feedid.Derive(c.scope, strings.Join([]string{e.Link, e.Title.Value, e.Summary.Value, e.Content.Value}, "\n"))
	}
	for original := e.ID; c.used[e.ID]; {
		c.repeats[original]++
		e.ID = feedid.Derive(original, strconv.Itoa(c.repeats[original]))
	}
	c.used[e.ID] = true
}

// ensureIRI is ensureID for the formats whose ids must be IRIs.
func (c *converter) ensureIRI(e *Entry) {
	if c.ensureID(e); !feedid.Valid(e.ID) {
		e.ID = feedid.Derive(c.scope, e.ID)
	}
}

func (c *converter) ensureFeedIRI() {
	if f := c.feed; !feedid.Valid(f.ID) {
		if f.ID = c.scope; !feedid.Valid(f.ID) {
			f.ID = feedid.Derive("", c.scope)
		}
	}
}

func (c *converter) toJSON() {
	f := c.feed
	for i := range f.Links {
		if l := &f.Links[i]; l.Rel == relHub {
			l.Title = cmp.Or(l.Title, "WebSub")
		}
	}
	if c.to == JSON10 {
		f.Authors, f.Language = first(f.Authors), ""
	}
	for i := range f.Entries {
		e := &f.Entries[i]
		if c.ensureID(e); e.Content == (Text{}) {
			e.Content, e.Summary = e.Summary, Text{}
		}
		if c.to == JSON10 {
			e.Authors, e.Language = first(e.Authors), ""
		}
	}
}

func first[T any](list []T) []T { return list[:min(len(list), 1)] }

func firstDate(dates ...time.Time) time.Time {
	for _, t := range dates {
		if isWritable(t) {
			return t
		}
	}
	return time.Time{}
}

func (c *converter) toAtom() {
	f := c.feed
	c.ensureFeedIRI()
	newest, anonymous := time.Unix(0, 0).UTC(), len(f.Entries) == 0
	for i := range f.Entries {
		e := &f.Entries[i]
		if e.Updated = firstDate(e.Updated, e.Published, e.Created); e.Updated.After(newest) {
			newest = e.Updated
		}
		anonymous = anonymous || len(e.Authors) == 0
	}
	f.Updated = firstDate(f.Updated, f.Published, newest)
	if anonymous && len(f.Authors) == 0 {
		f.Authors = []Person{{Name: cmp.Or(ensure(new(f.ITunes)).Author, f.Title.Plain(), f.ID)}}
	}
	c.atomLinks(f.Links)
	if c.to == Atom03 {
		f.Image = nil
	}
	for i := range f.Entries {
		e := &f.Entries[i]
		c.ensureIRI(e)
		e.Updated = firstDate(e.Updated, f.Updated)
		linkComments(e)
		if c.to == Atom03 {
			e.Published = firstDate(e.Published, e.Updated)
			if e.Content.Src != "" {
				e.Content = Text{}
			}
		}
		c.atomLinks(e.Links)
	}
}

// atomLinks allows one alternate link of each type and language, and gives Atom
// 0.3 the attributes that it requires and no others.
func (c *converter) atomLinks(links []Link) {
	seen := map[[2]string]bool{}
	for i := range links {
		l := &links[i]
		if l.isAlternate() {
			kind := [2]string{l.Type, l.Hreflang}
			if l.Rel = relAlternate; seen[kind] {
				l.Rel = relRelated
			}
			seen[kind] = true
		}
		if c.to == Atom03 {
			if l.Hreflang, l.Length = "", 0; l.Type == "" && l.Rel == relSelf {
				l.Type = "application/atom+xml"
			}
			l.Type = cmp.Or(l.Type, "text/html")
		}
	}
}

// linkComments adds a replies link (RFC 4685) to the page of comments.
func linkComments(e *Entry) {
	if e.Comments != "" && hrefOf(e.Links, relReplies) == "" {
		e.Links = append(e.Links, Link{Href: e.Comments, Rel: relReplies, Type: "text/html"})
	}
}
