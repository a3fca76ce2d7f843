package scrape

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/sanitize"
)

// maxTitle is the length, in characters, of a title that is taken from an item's text.
const maxTitle = 120

var (
	anchor      = cascadia.MustCompile("a[href]")
	heading     = cascadia.MustCompile("h1, h2, h3, h4, h5, h6")
	timeElement = cascadia.MustCompile("time[datetime]")
	notContent  = cascadia.MustCompile("script, style, template, input, button, select, textarea")
)

// entry reads one item. The properties of an h-entry go before what its elements suggest.
func (p *Page) entry(item *html.Node) feed.Entry {
	var properties properties
	if content.HasClass(item.Attr, "h-entry") {
		properties = propertiesOf(item)
	}
	link, title := p.firstLink(item), cmp.Or(properties.first("p-name"), firstHeading(item))
	entry := feed.Entry{
		ID:        properties.value("u-uid", "href", "value"),
		Link:      cmp.Or(p.resolve(properties.value("u-url", "href", "value")), p.resolve(attribute(link, "href"))),
		Title:     feed.Text{Value: cmp.Or(textOf(title), textOf(link))},
		Published: parseTime(cmp.Or(properties.value("dt-published", "datetime", "title", "value"), attribute(timeElement.MatchFirst(item), "datetime"))),
		Updated:   parseTime(properties.value("dt-updated", "datetime", "title", "value")),
	}
	for _, author := range properties["p-author"] {
		entry.Authors = append(entry.Authors, feed.Person{Name: cmp.Or(propertiesOf(author).value("p-name"), textOf(author))})
	}
	for _, category := range properties["p-category"] {
		entry.Categories = append(entry.Categories, feed.Category{Term: textOf(category)})
	}

	body := cmp.Or(properties.first("e-content"), properties.first("p-summary"), item)
	text := feed.Text{Type: feed.HTML, Value: render(body, title), Base: p.base.String()}
	words := text.Plain()
	if body != item && (body == title || title == nil) { // a note, which has no title of its own
		entry.Title.Value = ""
	}
	if entry.Title.Value == "" {
		entry.Title.Value = shorten(words)
	}
	if body != item || words != "" && words != entry.Title.Value || len(content.Embeds(text)) > 0 {
		entry.Content = text
	}
	return entry
}

// firstLink returns the first anchor in or around an item that leads to a web
// page. Where several lead there, as a picture and a headline do, it returns
// the first that has text.
func (p *Page) firstLink(item *html.Node) *html.Node {
	links := anchor.MatchAll(item)
	for ancestor := range item.Ancestors() {
		if anchor.Match(ancestor) {
			links = append(links, ancestor)
		}
	}
	var first *html.Node
	for _, link := range links {
		if first == nil && p.resolve(attribute(link, "href")) != "" {
			first = link
		}
		if first != nil && attribute(link, "href") == attribute(first, "href") && textOf(link) != "" {
			return link
		}
	}
	return first
}

func firstHeading(item *html.Node) *html.Node {
	for _, element := range heading.MatchAll(item) {
		if textOf(element) != "" {
			return element
		}
	}
	return nil
}

// resolve returns "" for a link that leads to no web page.
func (p *Page) resolve(href string) string {
	if href == "#" {
		return ""
	}
	return sanitize.ResolveWeb(p.base, href)
}

// properties holds the elements of a microformat by class name.
type properties map[string][]*html.Node

// propertiesOf does not look into nested microformats, such as an author's h-card.
func propertiesOf(root *html.Node) properties {
	found := properties{}
	var visit func(parent *html.Node)
	visit = func(parent *html.Node) {
		for child := range parent.ChildNodes() {
			classes := strings.Fields(attribute(child, "class"))
			for _, class := range classes {
				found[class] = append(found[class], child)
			}
			// Not every h- class is a microformat: CSS frameworks have h-full and the like.
			if !slices.ContainsFunc(classes, func(class string) bool { return slices.Contains(microformats, class) }) {
				visit(child)
			}
		}
	}
	visit(root)
	return found
}

var microformats = strings.Fields("h-adr h-card h-cite h-entry h-event h-feed h-geo h-item h-product h-recipe h-review")

func (p properties) first(class string) *html.Node {
	if len(p[class]) == 0 {
		return nil
	}
	return p[class][0]
}

// value returns the first of the attributes that a property's element has, or else its text.
func (p properties) value(class string, attributes ...string) string {
	for _, name := range attributes {
		if value := attribute(p.first(class), name); value != "" {
			return value
		}
	}
	return textOf(p.first(class))
}

// textOf returns "" for a nil element.
func textOf(element *html.Node) string {
	if element == nil {
		return ""
	}
	return feed.Text{Type: feed.HTML, Value: render(element, nil)}.Plain()
}

// render returns the HTML within an element, without the element omit.
func render(element, omit *html.Node) string {
	var markup strings.Builder
	for child := range copyContent(element, omit).ChildNodes() {
		_ = html.Render(&markup, child) // fails only for trees that the parser does not make
	}
	if element.DataAtom == atom.Tr {
		return "<table><tr>" + markup.String() + "</tr></table>"
	}
	return strings.TrimSpace(markup.String())
}

// copyContent copies a tree without scripts and controls. A time such as
// "3 hours ago" is replaced with its date, or every poll would see an edit.
func copyContent(node, omit *html.Node) *html.Node {
	copied := &html.Node{Type: node.Type, DataAtom: node.DataAtom, Data: node.Data, Namespace: node.Namespace, Attr: node.Attr}
	if date := parseTime(attribute(node, "datetime")); node.DataAtom == atom.Time && !date.IsZero() {
		copied.AppendChild(&html.Node{Type: html.TextNode, Data: strings.TrimSuffix(date.Format("2006-01-02 15:04"), " 00:00")})
		return copied
	}
	for child := range node.ChildNodes() {
		if child != omit && child.Type != html.CommentNode && !notContent.Match(child) {
			copied.AppendChild(copyContent(child, omit))
		}
	}
	return copied
}

// parseTime reads the date formats of HTML's datetime attribute, and returns zero for any other.
func parseTime(text string) time.Time {
	text = strings.ReplaceAll(strings.Replace(text, " ", "T", 1), " ", "")
	for _, clock := range []string{"T15:04:05", "T15:04", ""} {
		for _, zone := range []string{"Z07:00", "Z0700", ""} {
			if parsed, err := time.Parse(time.DateOnly+clock+zone, text); err == nil {
				return parsed
			}
		}
	}
	return time.Time{}
}

func shorten(text string) string {
	if runes := []rune(text); len(runes) > maxTitle {
		return string(runes[:maxTitle-1]) + "…"
	}
	return text
}
