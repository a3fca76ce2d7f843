package terminal

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/idemfeed/idem/internal/content"
)

// minTextWidth is what is left for the text however deeply it is indented.
const minTextWidth = 20

// RenderHTML lays out sanitised HTML as text of the given width, without
// control characters. Links, images and media get numbers in brackets, and
// their addresses are listed at the end.
func RenderHTML(markup string, width int) string {
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil { // Only markup that was not sanitised nests so deeply.
		return Clean(markup) + "\n"
	}
	r := renderer{width: width, numbers: map[string]int{}}
	r.children(root)
	r.endParagraph()
	if len(r.addresses) > 0 {
		r.out.WriteByte('\n')
	}
	for i, address := range r.addresses {
		fmt.Fprintf(&r.out, "[%d] %s\n", i+1, Line(address))
	}
	return r.out.String()
}

type renderer struct {
	width int
	out   strings.Builder
	// line is the text since the last break, not yet wrapped.
	line strings.Builder
	// margins start each line, outermost first.
	margins []margin
	// gap asks for a blank line before any more text.
	gap          bool
	preformatted bool
	listDepth    int
	addresses    []string
	numbers      map[string]int
}

// margin is the indentation of one block. Its first line may differ, as a list
// item's does.
type margin struct {
	first, rest string
	used        bool
}

func (r *renderer) children(parent *html.Node) {
	for node := range parent.ChildNodes() {
		switch node.Type {
		case html.TextNode:
			r.line.WriteString(node.Data)
		case html.ElementNode:
			r.element(node)
		}
	}
}

func (r *renderer) element(node *html.Node) {
	switch node.Data {
	case "p", "div", "figure", "details", "dl", "table":
		r.block(node, margin{})
	case "h1", "h2", "h3", "h4", "h5", "h6":
		r.block(node, margin{first: strings.Repeat("#", int(node.Data[1]-'0')) + " "})
	case "blockquote":
		r.block(node, margin{first: "> ", rest: "> "})
	case "pre":
		r.pre(node)
	case "ul", "ol":
		r.list(node)
	case "li", "dt", "tr", "caption", "figcaption", "summary":
		r.lines(node, margin{})
	case "dd":
		r.lines(node, margin{first: "    ", rest: "    "})
	case "br":
		// A break on an empty line is how many editors separate paragraphs.
		r.gap = !r.endLine() || r.gap
	case "hr":
		r.endParagraph()
		r.line.WriteString("* * *")
		r.endParagraph()
	default:
		r.inline(node)
	}
}

func (r *renderer) inline(node *html.Node) {
	switch node.Data {
	case "a":
		start := r.line.Len()
		r.children(node)
		label := strings.TrimSpace(r.line.String()[min(start, r.line.Len()):])
		if address := content.Attribute(node.Attr, "href"); address != label {
			r.line.WriteString(r.reference(address))
		}
	case "img":
		if image := content.ReadImage(node.Attr); !image.Tracker {
			r.media("image", content.Attribute(node.Attr, "alt"), image.Src)
		}
	case "math":
		isBlock := content.Attribute(node.Attr, "display") == "block"
		if isBlock {
			r.endParagraph()
		}
		if r.line.WriteString(formula(node)); isBlock {
			r.endParagraph()
		}
	case "audio", "video":
		address := content.Attribute(node.Attr, "src")
		for source := range node.ChildNodes() {
			address = cmp.Or(address, content.Attribute(source.Attr, "src"))
		}
		r.media(node.Data, content.Attribute(node.Attr, "title"), address)
	case "td", "th":
		if strings.TrimSpace(r.line.String()) != "" {
			r.line.WriteString(" | ")
		}
		r.children(node)
	case "rp":
	case "rt":
		r.enclose(node, "(", ")")
	case "q":
		r.enclose(node, "“", "”")
	case "del", "s":
		r.enclose(node, "~~", "~~")
	case "sup":
		r.enclose(node, "^", "")
	default:
		r.children(node)
	}
}

func (r *renderer) enclose(node *html.Node, before, after string) {
	r.line.WriteString(before)
	r.children(node)
	r.line.WriteString(after)
}

func (r *renderer) media(kind, description, address string) {
	if description = strings.TrimSpace(description); description != "" {
		kind += ": " + description
	}
	r.line.WriteString("[" + kind + "]" + r.reference(address))
}

// reference returns the mark for an address, and lists the address once. An
// anchor within the text, or a picture's own data, is of no use in a terminal.
func (r *renderer) reference(address string) string {
	if address == "" || address[0] == '#' || strings.HasPrefix(address, "data:") {
		return ""
	}
	if r.numbers[address] == 0 {
		r.addresses = append(r.addresses, address)
		r.numbers[address] = len(r.addresses)
	}
	return "[" + strconv.Itoa(r.numbers[address]) + "]"
}

// block renders node between blank lines.
func (r *renderer) block(node *html.Node, m margin) {
	r.endParagraph()
	r.lines(node, m)
	r.endParagraph()
}

// lines renders node on lines of its own.
func (r *renderer) lines(node *html.Node, m margin) {
	r.endLine()
	r.margins = append(r.margins, m)
	r.children(node)
	r.endLine()
	r.margins = r.margins[:len(r.margins)-1]
}

func (r *renderer) pre(node *html.Node) {
	r.endParagraph()
	outer := r.preformatted
	r.preformatted = true
	r.block(node, margin{first: "    ", rest: "    "})
	r.preformatted = outer
}

func (r *renderer) list(node *html.Node) {
	r.endLine()
	r.gap = r.gap || r.listDepth == 0
	number, err := strconv.Atoi(content.Attribute(node.Attr, "start"))
	if err != nil {
		number = 1
	}
	r.listDepth++
	for item := range node.ChildNodes() {
		switch {
		case item.Type == html.TextNode:
			r.line.WriteString(item.Data)
		case item.Data != "li":
			r.element(item)
		case node.Data == "ul":
			r.lines(item, margin{first: "• ", rest: "  "})
		default:
			marker := strconv.Itoa(number) + ". "
			r.lines(item, margin{first: marker, rest: strings.Repeat(" ", len(marker))})
			number++
		}
	}
	r.listDepth--
	r.endLine()
	r.gap = r.gap || r.listDepth == 0
}

func (r *renderer) endParagraph() {
	r.endLine()
	r.gap = true
}

// endLine writes the pending text, and reports whether there was any.
func (r *renderer) endLine() bool {
	text := Clean(r.line.String())
	r.line.Reset()
	if strings.TrimSpace(text) == "" {
		return false
	}
	var started, first, rest string
	for i, m := range r.margins {
		if m.used {
			started += m.rest
			m.first = m.rest
		}
		first, rest = first+m.first, rest+m.rest
		r.margins[i].used = true
	}
	if r.gap && r.out.Len() > 0 {
		r.out.WriteString(strings.TrimRight(started, " ") + "\n")
	}
	r.gap = false
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	if !r.preformatted {
		lines = Wrap(strings.Join(strings.Fields(text), " "), max(r.width-Width(first), minTextWidth))
	}
	for _, line := range lines {
		r.out.WriteString(strings.TrimRight(first+line, " ") + "\n")
		first = rest
	}
	return true
}
