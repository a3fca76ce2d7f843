// Package extract gets an entry's whole article from the page that it links to,
// for feeds that give only a teaser. The article is stored beside the entry for
// one account, and never takes part in matching.
package extract

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"codeberg.org/readeck/go-readability/v2"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/fetch"
)

// maxElements bounds a page, since Readability's time grows faster than its size.
const maxElements = 100_000

// Page is a web page as it was served or saved.
type Page struct {
	Data []byte
	// Charset is the label that it was served with, and Address where it came from. Either may be empty.
	Charset, Address string
}

// Article is the main part of a page.
type Article struct {
	Title string
	// HTML is not sanitised. Relative addresses in it are relative to Base.
	HTML, Base string
}

var (
	errNoArticle = errors.New("no article was found on the page")

	baseElement  = cascadia.MustCompile("base[href]")
	titleElement = cascadia.MustCompile("title")
)

// Article returns what a CSS selector matches on the page, or with "" what Readability takes for its article.
func (p Page) Article(selector string) (Article, error) {
	base, err := url.Parse(p.Address)
	if err != nil {
		return Article{}, err
	}
	root, err := html.Parse(fetch.DecodePage(p.Data, p.Charset))
	if err != nil {
		return Article{}, fmt.Errorf("cannot read the page: %w", err)
	}
	if declared, err := base.Parse(attribute(baseElement.MatchFirst(root), "href")); err == nil {
		base = declared
	}
	article := Article{Base: base.String()}
	if selector != "" {
		article.Title = textOf(titleElement.MatchFirst(root))
		article.HTML, err = selected(root, selector)
		return article, err
	}
	parser := readability.NewParser()
	parser.MaxElemsToParse = maxElements
	if !base.IsAbs() {
		base = nil
	}
	found, err := parser.ParseAndMutate(root, base)
	if err != nil {
		return Article{}, fmt.Errorf("cannot read the page: %w", err)
	}
	if found.Node == nil {
		return Article{}, errNoArticle
	}
	article.Title = found.Title()
	article.HTML, err = render(found.Node)
	return article, err
}

// selected returns the markup of the elements that match, without those that are inside another.
func selected(root *html.Node, selector string) (string, error) {
	compiled, err := cascadia.Compile(selector)
	if err != nil {
		return "", fmt.Errorf("%q is no CSS selector: %w", selector, err)
	}
	var matches []*html.Node
	var search func(*html.Node)
	search = func(parent *html.Node) {
		for node := range parent.ChildNodes() {
			if compiled.Match(node) {
				matches = append(matches, node)
			} else {
				search(node)
			}
		}
	}
	if search(root); len(matches) == 0 {
		return "", fmt.Errorf("the selector %q matches nothing on the page", selector)
	}
	return render(matches...)
}

func render(nodes ...*html.Node) (string, error) {
	var markup strings.Builder
	for _, node := range nodes {
		if err := html.Render(&markup, node); err != nil {
			return "", err
		}
	}
	return markup.String(), nil
}

func attribute(node *html.Node, name string) string {
	if node == nil {
		return ""
	}
	return content.Attribute(node.Attr, name)
}

// textOf returns the words below a node, on one line.
func textOf(node *html.Node) string {
	if node == nil {
		return ""
	}
	var text strings.Builder
	for below := range node.Descendants() {
		if below.Type == html.TextNode {
			text.WriteString(below.Data)
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}
