package feed

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/xmlscan"
)

func (r *reader) rssRoot(sc scope) {
	f, rdf := r.feed, r.Name.Local == "RDF"
	sc = r.enter(sc)
	language := sc.takeLanguage()
	tag := r.scopedStartTag()
	if rdf {
		r.setRDFFormat(r.Namespace(""))
	} else if f.Format = Format("rss-" + tag.takeAttr("version")); f.Format.isRDF() || !slices.Contains(Formats(), f.Format) {
		f.Format = RSS20
	}
	keepAttrs(&f.Outer, "", tag.Attrs...)
	n := feedNode(f)
	for r.child() {
		r.rssRootChild(&n, sc)
	}
	f.Damaged = r.Truncated()
	for r.afterRoot() {
		if local := r.Name.Local; local == "item" || local == "channel" {
			r.rssRootChild(&n, sc)
		}
	}
	r.finish(&n, sc)
	setString(&f.Language, language)
}

func (r *reader) setRDFFormat(space string) {
	switch space {
	case nsRSS090:
		r.feed.Format = RSS090
	case nsRSS10:
		r.feed.Format = RSS10
	}
	r.core = r.feed.Format.space()
}

func (r *reader) rssRootChild(n *node, sc scope) {
	name := strings.ToLower(r.Name.Local)
	if r.feed.Format == "" && (name == "channel" || name == "item") {
		r.feed.Format = RSS10
		r.setRDFFormat(r.Name.Space)
	}
	if name == "channel" && r.Name.Prefix == "" && r.space() != r.core {
		r.root = r.Name // the channel has a default namespace of its own
	}
	switch space := r.space(); {
	case space == r.core && name == "channel":
		r.channel(n, sc)
	case space == r.core && (name == "item" || name == "image" || name == "textinput" || !r.feed.Format.isRDF()):
		if !r.feed.Format.isRDF() {
			r.addProblem(r.Offset, "<"+xmlscan.Excerpt(r.Name.Local)+"> belongs inside <channel>")
		}
		r.channelField(n, sc)
	default:
		if el := r.unknown(space); !r.Truncated() {
			keepElement(&r.feed.Outer, &el)
		}
	}
}

func (r *reader) channel(n *node, sc scope) {
	sc = r.enter(sc)
	language := sc.takeLanguage()
	r.readNodeAttrs(n)
	for r.child() {
		if space := r.space(); space == r.core {
			r.channelField(n, sc)
		} else {
			r.module(n, space, sc)
		}
	}
	setString(n.language, language)
}

// rssName returns the current element's name in lower case, since publishers
// write pubdate and PubDate too.
func (r *reader) rssName() string {
	switch name := r.Name.Local; name { // the commonest need no conversion
	case "item", "title", "link", "description", "guid", "category", "enclosure", "author":
		return name
	case "pubDate":
		return "pubdate"
	default:
		return strings.ToLower(name)
	}
}

func (r *reader) channelField(n *node, sc scope) {
	f := n.feed
	switch name := r.rssName(); name {
	case "item":
		r.entry(sc)
	case "entry":
		if r.startsWithChild() {
			r.entry(sc)
		} else {
			r.undefined(n)
		}
	case "items":
		r.entriesWithin("item", sc)
	case "channel":
		r.channel(n, sc)
	case "description":
		r.text(&f.Subtitle, untyped, n.extra, sc)
	case "copyright":
		r.text(&f.Rights, untyped, n.extra, sc)
	case "language":
		r.stringField(n, &f.Language)
	case "rating":
		r.stringField(n, &f.Rating)
	case "docs":
		r.address(n, &f.Docs, sc)
	case "lastbuilddate":
		r.date(n, &f.Updated)
	case "managingeditor":
		r.rssPerson(&f.Authors)
	case "webmaster":
		el := r.known(r.core)
		if f.WebMaster != nil || el.text() == "" {
			keepUnused(n, &el, false)
		} else {
			f.WebMaster = new(personOf(&el))
		}
	case "generator":
		r.generator(n, sc)
	case "ttl":
		r.ttl(n)
	case "skiphours", "skipdays":
		r.skipList(f)
	case "cloud":
		decodeOnce(n, &f.Cloud, r.known(r.core))
	case "image", "textinput":
		r.imageOrTextInput(n, name == "image", sc)
	default:
		r.rssField(n, name, sc)
	}
}

// entriesWithin reads the entries in a wrapper, and nothing else of it. RSS
// 1.0's table of contents has none; Write makes it anew.
func (r *reader) entriesWithin(name string, sc scope) {
	for r.child() {
		if r.Name.Local == name {
			r.entry(sc)
		} else {
			r.Skip()
		}
	}
}

func (r *reader) itemField(n *node, sc scope) {
	e := n.entry
	switch name := r.rssName(); name {
	case "description":
		r.text(&e.Summary, HTML, n.extra, sc)
	case "guid":
		r.guid(n)
	case "author":
		r.rssPerson(&e.Authors)
	case "comments":
		r.address(n, &e.Comments, sc)
	case "enclosure":
		r.enclosure(n, sc)
	case "expirationdate":
		r.date(n, &e.Expires)
	case "source":
		sc = r.enter(sc)
		if el := r.known(r.core); e.Source != nil {
			keepElement(n.extra, &el)
		} else if source := (Source{Title: el.text(), URL: r.resolve(sc, el.takeAttr("url"))}); source != (Source{}) {
			e.Source = &source
			keepUnused(n, &el, true)
		}
	case "cloud":
		r.addProblem(r.Offset, "<cloud> belongs inside <channel>, not <item>")
		decodeOnce(n, &r.feed.Cloud, r.known(r.core))
	default:
		r.rssField(n, name, sc)
	}
}

// rssField reads the elements that channel and item share.
func (r *reader) rssField(n *node, name string, sc scope) {
	switch name {
	case "title":
		r.title(n, untyped, sc)
	case "pubdate":
		r.date(n, n.published)
	case "link":
		r.rssLink(n, sc)
	case "category":
		el := r.known(r.core)
		if c := (Category{Term: el.text(), Scheme: el.takeAttr("domain")}); c.Term != "" {
			keepAttrs(&c.Extra, "", el.Attrs...)
			*n.categories = append(*n.categories, c)
		} else if el.Attr("term") != "" {
			decodeAppend(n.categories, &el)
		}
	default:
		r.undefined(n)
	}
}

// rssLink puts the first link element before any Atom links.
func (r *reader) rssLink(n *node, sc scope) {
	if _, ok := r.Attr("href"); ok {
		r.atomLink(n.links, sc)
		return
	}
	sc = r.enter(sc)
	el := r.known(r.core)
	// A feed that went through an HTML library has <link/>, and then the address.
	if el.isEmpty() && isWebAddress(trimLeft(r.Text[r.EndOffset():])) && !r.Implied && r.Next() == xmlscan.Text {
		r.addProblem(r.Offset, "the address belongs inside <link>")
		el.Text = trim(r.Data)
	}
	link := Link{Href: r.resolve(sc, el.text()), Rel: relAlternate}
	keepAttrs(&link.Extra, "", el.Attrs...)
	if setString(n.link, link.Href) && len(*n.links) > 0 {
		*n.links = slices.Insert(*n.links, 0, link)
	} else if link.Href != "" {
		*n.links = append(*n.links, link)
	}
}

func (r *reader) guid(n *node) {
	e, offset := n.entry, r.Offset
	el := r.known(r.core)
	if !setString(&e.ID, el.text()) {
		keepUnused(n, &el, false)
		return
	}
	claimed := true
	el.Attrs = slices.DeleteFunc(el.Attrs, func(a Attr) bool {
		found := strings.EqualFold(a.Name, "isPermaLink")
		claimed = claimed && (!found || strings.EqualFold(trim(a.Value), "true"))
		return found
	})
	if e.IsPermaLink = claimed && isWebAddress(e.ID); claimed && !e.IsPermaLink {
		r.addProblem(offset, `the guid is no web address, so it needs isPermaLink="false"`)
	}
	el.Name = "guid"
	keepUnused(n, &el, true)
}

func (r *reader) enclosure(n *node, sc scope) {
	sc = r.enter(sc)
	el := r.known(r.core)
	if el.Attr("length") == "0" { // the usual way to say "unknown"
		el.takeAttr("length")
	}
	if trim(el.Attr("url")) != "" {
		enclosure := decodeAppend(&n.entry.Enclosures, &el)
		enclosure.URL = r.resolve(sc, enclosure.URL)
	} else if !el.isEmpty() {
		keepElement(n.extra, &el)
	}
}

func (r *reader) rssPerson(list *[]Person) {
	el := r.known(r.core)
	if slices.ContainsFunc(el.Children, func(c Element) bool { return c.Name == "name" }) {
		appendDecoded(list, &el)
	} else if el.text() != "" {
		*list = append(*list, personOf(&el))
	}
}

// personOf reads a person who is named in an element's text.
func personOf(el *Element) Person {
	p := parsePerson(el.text())
	keepAttrs(&p.Extra, "", el.Attrs...)
	return p
}

func (r *reader) ttl(n *node) {
	offset := r.Offset
	el := r.known(r.core)
	minutes, err := strconv.ParseUint(el.text(), 10, 31)
	if err != nil && el.text() != "" {
		r.addProblem(offset, "<ttl> is not a number of minutes")
	}
	taken := err == nil && minutes > 0 && n.feed.TTL == 0
	if taken {
		n.feed.TTL = int(minutes)
	}
	keepUnused(n, &el, taken)
}

func (r *reader) skipList(f *Feed) {
	offset := r.Offset
	for _, el := range r.known(r.core).Children {
		hour, err := strconv.ParseUint(el.Text, 10, 8)
		switch day := weekday(el.Text); {
		case el.Name == "hour" && err == nil && hour <= 24:
			f.SkipHours = append(f.SkipHours, int(hour%24))
		case el.Name == "day" && day != "":
			f.SkipDays = append(f.SkipDays, day)
		default:
			r.addProblem(offset, "the list holds something that is neither an hour nor a weekday")
		}
	}
}

func weekday(text string) string {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if strings.EqualFold(text, day.String()) {
			return day.String()
		}
	}
	return ""
}

func (r *reader) imageOrTextInput(n *node, image bool, sc scope) {
	f := n.feed
	sc = r.enter(sc)
	if name := r.Name.Local; !image && f.Format != RSS091 && (name == "textinput") != f.Format.isRDF() {
		r.addProblem(r.Offset, "RSS 0.90 and 1.0 spell it <textinput>, and RSS 0.92 and later <textInput>")
	}
	el := r.known(r.core)
	// RDF's references to the element repeat its address; Write makes them anew.
	el.Attrs = slices.DeleteFunc(el.Attrs, func(a Attr) bool { return a.Name == "about" || a.Name == "resource" })
	if image && isWebAddress(el.Text) {
		el.Text, el.Children = "", []Element{{Space: el.Space, Name: "url", Text: el.Text}}
	}
	if image && decodeOnce(n, &f.Image, el) {
		f.Image.URL, f.Image.Link = r.resolve(sc, f.Image.URL), r.resolve(sc, f.Image.Link)
	} else if !image && decodeOnce(n, &f.TextInput, el) {
		f.TextInput.Link = r.resolve(sc, f.TextInput.Link)
	}
}

// decodeOnce fills target from the first element that is not empty.
func decodeOnce[T comparable](n *node, target **T, el Element) bool {
	var decoded, zero T
	switch decode(&decoded, &el); {
	case decoded == zero:
		return false
	case *target != nil:
		keepElement(n.extra, &el)
		return false
	}
	*target = &decoded
	return true
}
