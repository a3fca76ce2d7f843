package extract

import (
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/zeebo/xxh3"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/idemfeed/idem/internal/content"
)

const (
	// A block is dropped once it is on minRecurrences pages, and on half, of the
	// feed's last comparedPages.
	minRecurrences = 3
	comparedPages  = 10
	// A list item shorter than this may well recur in articles, as an ingredient does.
	minListItem = 40
)

var (
	// Headings, code and tables are left alone, since articles of one kind share those.
	blockElement = cascadia.MustCompile("p, div, aside, section, footer, blockquote, figure, li")
	otherElement = cascadia.MustCompile("h1, h2, h3, h4, h5, h6, pre, table")
	picture      = cascadia.MustCompile("img")
)

// eachBlock calls visit with each innermost block below a node and its hash. It
// reports whether there is a block, or an element that must stay, below the node.
func eachBlock(parent *html.Node, visit func(*html.Node, uint64)) (found bool) {
	for node := range parent.ChildNodes() {
		switch {
		case otherElement.Match(node), eachBlock(node, visit):
			found = true
		case blockElement.Match(node):
			found = true
			text := textOf(node)
			if strings.HasSuffix(text, ":") || node.DataAtom == atom.Li && len(text) < minListItem {
				continue
			}
			text = content.Fold(text)
			for _, image := range picture.MatchAll(node) {
				text += " " + content.ReadImage(image.Attr).Address()
			}
			if text != "" {
				visit(node, xxh3.HashString(text))
			}
		}
	}
	return found
}

func parseFragment(markup string) (*html.Node, error) {
	root := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	nodes, err := html.ParseFragment(strings.NewReader(markup), root)
	for _, node := range nodes {
		root.AppendChild(node)
	}
	return root, err
}

// blocksOf returns the hashes of an article's blocks, each once.
func blocksOf(markup string) ([]uint64, error) {
	root, err := parseFragment(markup)
	if err != nil {
		return nil, err
	}
	var hashes []uint64
	eachBlock(root, func(_ *html.Node, hash uint64) { hashes = append(hashes, hash) })
	slices.Sort(hashes)
	return slices.Compact(hashes), nil
}

// recurringBlocks returns the blocks that belong to the site, given those of each of its pages.
func recurringBlocks(pages [][]uint64) map[uint64]bool {
	counts, recurring := map[uint64]int{}, map[uint64]bool{}
	for _, blocks := range pages {
		for _, hash := range blocks {
			if counts[hash]++; counts[hash] >= max(minRecurrences, (min(len(pages), comparedPages)+1)/2) {
				recurring[hash] = true
			}
		}
	}
	return recurring
}

// withoutBlocks returns an article without some blocks.
func withoutBlocks(markup string, unwanted map[uint64]bool) (string, error) {
	root, err := parseFragment(markup)
	if err != nil {
		return "", err
	}
	var dropped []*html.Node
	eachBlock(root, func(node *html.Node, hash uint64) {
		if unwanted[hash] {
			dropped = append(dropped, node)
		}
	})
	if len(dropped) == 0 {
		return markup, nil
	}
	for _, node := range dropped {
		node.Parent.RemoveChild(node)
	}
	return render(slices.Collect(root.ChildNodes())...)
}
