package feed

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/idemfeed/idem/internal/xmlscan"
)

// jsonReader fills a Feed from JSON Feed. Its methods each read one value.
type jsonReader struct {
	jsonScanner
	scope scope
}

// readJSON reads the value at start.
func readJSON(source *xmlscan.Source, start int, o options, h hints) (*Feed, hints, error) {
	r := &jsonReader{jsonScanner: jsonScanner{Source: source, pos: start}, scope: scope{base: o.base}}
	r.valueReader = newValueReader(source, o, h, r.fail)
	f := &Feed{}
	version, hasItems := r.feed(f)
	f.Damaged = r.stopped || !hasItems
	if c := r.peek(); c != 0 {
		// After a stray brace, items may be left unread. A trailing comment has none.
		f.Damaged = f.Damaged || strings.Contains(r.Text[r.pos:], `"id"`)
		r.stop("the end of the document")
	}
	switch {
	case r.err != nil:
		return nil, hints{}, r.err
	case strings.Contains(version, "jsonfeed.org/version/"):
	case hasItems && f.Title.Value != "" && (f.Links != nil || version != ""):
		r.addProblem(0, `"version" does not name JSON Feed`)
	default:
		return nil, hints{}, fmt.Errorf(`%w: it is JSON without the "version" of JSON Feed`, ErrNotFeed)
	}
	if f.Format = JSON11; strings.HasSuffix(strings.TrimSuffix(strings.TrimSuffix(version, "/"), ".0"), "/1") {
		f.Format = JSON10
	}
	if !hasItems && !r.stopped {
		r.addProblem(start, `the feed has no "items"`)
	}
	f.Problems = problemsOf(source)
	return f, r.findHints(f, o.base), nil
}

// readJSONAfterText reads a feed that follows such things as a script's
// warnings. It returns nil if there is none.
func readJSONAfterText(source *xmlscan.Source, o options, h hints) (*Feed, hints) {
	before, _, found := strings.Cut(source.Text, "\n{")
	if !found || strings.Contains(strings.ToLower(before), "<html") {
		return nil, hints{}
	}
	source.Report(0, xmlscan.BadSyntax, "text before the feed")
	f, h, _ := readJSON(source, len(before)+1, o, h) // the caller has an error of its own
	return f, h
}

func (r *jsonReader) feed(f *Feed) (version string, hasItems bool) {
	n := feedNode(f)
	for name := range r.members() {
		switch name {
		case "version":
			version = r.string()
		case "home_page_url":
			r.link(&n, relAlternate)
		case "feed_url":
			r.link(&n, relSelf)
		case "next_url":
			r.link(&n, relNext)
		case "description":
			f.Subtitle = r.plainText()
		case "user_comment":
			f.UserComment = r.string()
		case "icon":
			if url := r.address(); url != "" {
				f.Image = &Image{URL: url}
			}
		case "favicon":
			f.Icon = r.address()
		case "expired":
			f.Expired = r.skip() == "true"
		case "hubs":
			for range r.items {
				r.hub(f)
			}
		case "items":
			hasItems = r.peek() == '['
			for range r.items {
				r.item(f)
			}
		default:
			r.commonMember(&n, name)
		}
	}
	sortLinks(&n)
	return version, hasItems
}

// commonMember reads the members that a feed and an item both have.
func (r *jsonReader) commonMember(n *node, name string) {
	switch name {
	case "title":
		*n.title = r.plainText()
	case "language":
		*n.language = r.string()
	case "author": // version 1.1 prefers "authors"
		if authors := r.people(); *n.authors == nil {
			*n.authors = authors
		}
	case "authors":
		if authors := r.people(); authors != nil {
			*n.authors = authors
		}
	default:
		r.keep(n.extra, name)
	}
}

func (r *jsonReader) item(f *Feed) {
	if !r.is('{', "an item") {
		return
	}
	e, start := r.nextEntry(f, r.pos, len(r.Text)), r.pos
	n := entryNode(e)
	r.scope.inEntry = true
	for name := range r.members() {
		r.itemMember(&n, name)
	}
	if r.scope.inEntry = false; r.stopped {
		dropLastEntry(f)
		return
	}
	if e.Content.Value == "" && e.ContentText != "" {
		e.Content, e.ContentText = Text{Type: PlainText, Value: e.ContentText}, ""
	}
	if sortLinks(&n); e.ID == "" {
		r.addProblem(start, `the item has no "id"`)
	}
}

func (r *jsonReader) itemMember(n *node, name string) {
	switch e := n.entry; name {
	case "id":
		e.ID = r.string()
	case "url":
		r.link(n, relAlternate)
	case "external_url":
		r.link(n, relRelated)
	case "content_html":
		e.Content = r.text(HTML, r.string())
	case "content_text":
		e.ContentText = r.string()
	case "summary":
		e.Summary = r.plainText()
	case "image":
		e.Image = r.address()
	case "banner_image":
		e.BannerImage = r.address()
	case "date_published":
		e.Published = r.date(n, name)
	case "date_modified":
		e.Updated = r.date(n, name)
	case "tags":
		r.tags(e)
	case "attachments":
		for range r.items {
			r.attachment(e)
		}
	default:
		r.commonMember(n, name)
	}
}

func (r *jsonReader) tags(e *Entry) {
	add := func(term string) {
		if term != "" {
			e.Categories = append(e.Categories, Category{Term: term})
		}
	}
	if r.peek() != '"' {
		for range r.items {
			add(r.string())
		}
		return
	}
	r.addProblem(r.pos, `"tags" should be an array`)
	for term := range strings.SplitSeq(r.string(), ",") {
		if r.addParts(1); !r.stopped {
			add(trim(term))
		}
	}
}

func (r *jsonReader) address() string {
	r.peek()
	r.scope.offset = r.pos
	return r.resolve(r.scope, r.string())
}

func (r *jsonReader) text(kind TextType, value string) Text {
	if value == "" {
		return Text{}
	}
	return Text{Type: kind, Value: value}.withScope(r.scope, &r.limits)
}

// literalSemicolon marks a text whose references are meant to be seen. To any
// other reader of JSON it is just a semicolon, and no template writes it.
const literalSemicolon = `\u003b`

// plainText reads a title, summary or description. These are plain text, but
// templates that were made for XML escape them all the same.
func (r *jsonReader) plainText() Text {
	r.peek()
	start := r.pos
	value := r.string()
	if looksEscaped(value) && !strings.Contains(r.Original()[start:r.pos], literalSemicolon) {
		r.addProblem(start, "the text is escaped as HTML, but JSON Feed takes plain text here; it is read unescaped")
		value = trim(html.UnescapeString(value))
	}
	return r.text(PlainText, value)
}

func (r *jsonReader) link(n *node, rel string) {
	if href := r.address(); href != "" {
		*n.links = append(*n.links, Link{Href: href, Rel: rel})
	}
}

// sortLinks makes the order of links independent of that of the members.
func sortLinks(n *node) {
	order := []string{relAlternate, relSelf, relRelated, relNext, relHub}
	slices.SortStableFunc(*n.links, func(a, b Link) int { return slices.Index(order, a.Rel) - slices.Index(order, b.Rel) })
	*n.link = mainHref(*n.links)
}

func (r *jsonReader) date(n *node, name string) time.Time {
	r.peek()
	start := r.pos
	text := r.string()
	if t, ok := parseRFC3339(text); ok {
		return t
	}
	t, ok := r.parseDate(text)
	if ok {
		r.addProblem(start, misspeltDate(text, "RFC 3339", t))
	} else if text != "" && !r.stopped {
		r.addProblem(start, notADate(text))
		r.keepFrom(start, n.extra, name)
	}
	return t
}

// people reads one author or an array of them, as objects or as bare names.
func (r *jsonReader) people() (people []Person) {
	if r.peek() == '[' {
		for range r.items {
			people = r.appendPerson(people)
		}
		return people
	}
	return r.appendPerson(nil)
}

func (r *jsonReader) appendPerson(people []Person) []Person {
	var p Person
	if r.peek() == '"' {
		p.Name = r.string()
	} else {
		for name := range r.members() {
			switch name {
			case "name":
				p.Name = r.string()
			case "url":
				p.URI = r.address()
			case "avatar":
				p.Avatar = r.address()
			default:
				r.keep(&p.Extra, name)
			}
		}
	}
	if p == (Person{}) {
		return people
	}
	return append(people, p)
}

func (r *jsonReader) hub(f *Feed) {
	hub := Link{Rel: relHub}
	for name := range r.members() {
		switch name {
		case "type":
			hub.Title = r.string()
		case "url":
			hub.Href = r.address()
		default:
			r.keep(&hub.Extra, name)
		}
	}
	if hub.Href != "" {
		f.Links = append(f.Links, hub)
	}
}

func (r *jsonReader) attachment(e *Entry) {
	var a Enclosure
	for name := range r.members() {
		switch name {
		case "url":
			a.URL = r.address()
		case "mime_type":
			a.Type = r.string()
		case "title":
			a.Title = r.string()
		case "size_in_bytes":
			a.Length = int64(r.number())
		case "duration_in_seconds":
			a.Duration = r.number()
		default:
			r.keep(&a.Extra, name)
		}
	}
	if a != (Enclosure{}) {
		e.Enclosures = append(e.Enclosures, a)
	}
}
