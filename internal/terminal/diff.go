package terminal

import (
	"os"
	"strings"

	"github.com/idemfeed/idem/internal/worddiff"
)

// DiffStyle says how RenderDiff lays out differences.
type DiffStyle struct {
	Width int
	// Colour adds red and green to the brackets, which are always there.
	Colour bool
	// Full keeps the paragraphs in which nothing differs.
	Full bool
}

// diffMarks has what stands around a span: the brackets of git's --word-diff.
var diffMarks = map[worddiff.Kind]struct{ open, close, colour string }{
	worddiff.Removed: {"[-", "-]", "\x1b[31m"},
	worddiff.Added:   {"{+", "+}", "\x1b[32m"},
}

const (
	resetColour = "\x1b[m"
	diffIndent  = "    "
)

// HasColour reports whether to use colours (https://no-color.org). columns is
// the terminal's width, or 0 if the output is not a terminal.
func HasColour(columns int) bool {
	return columns > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// paragraph is one line of the compared texts, with its brackets.
type paragraph struct {
	text    []byte
	changes []change
}

// change is the position of a removed or added span in a paragraph.
type change struct {
	start, end int
	colour     string
}

// RenderDiff lays out differences as indented paragraphs. The only control
// characters in the result are its own.
func RenderDiff(spans []worddiff.Span, style DiffStyle) string {
	var blocks []string
	skipped := false
	for _, p := range paragraphsOf(spans) {
		switch {
		case style.Full || len(p.changes) > 0:
			blocks, skipped = append(blocks, p.render(style)), false
		case !skipped:
			blocks, skipped = append(blocks, diffIndent+"…\n"), true
		}
	}
	return strings.Join(blocks, "\n")
}

func paragraphsOf(spans []worddiff.Span) []paragraph {
	var all []paragraph
	var p paragraph
	end := func() {
		if len(p.text) > 0 {
			all = append(all, p)
		}
		p = paragraph{}
	}
	for _, span := range spans {
		for i, piece := range strings.Split(span.Text, "\n") {
			if i > 0 {
				end()
			}
			p.add(Line(piece), span.Kind)
		}
	}
	end()
	return all
}

func (p *paragraph) add(text string, kind worddiff.Kind) {
	marks, differs := diffMarks[kind]
	if text == "" {
		return
	}
	start := len(p.text)
	p.text = append(p.text, marks.open+text+marks.close...)
	if differs {
		p.changes = append(p.changes, change{start, len(p.text), marks.colour})
	}
}

func (p paragraph) render(style DiffStyle) string {
	var out strings.Builder
	text, at, changes := string(p.text), 0, p.changes
	for _, line := range Wrap(text, max(style.Width-len(diffIndent), minTextWidth)) {
		at += strings.Index(text[at:], line)
		end := at + len(line)
		out.WriteString(diffIndent)
		// A colour ends with each line, as a pager expects.
		for style.Colour && len(changes) > 0 && changes[0].start < end {
			c := changes[0]
			from, to := max(c.start, at), min(c.end, end)
			out.WriteString(text[at:from] + c.colour + text[from:to] + resetColour)
			if at = to; c.end > end {
				break
			}
			changes = changes[1:]
		}
		out.WriteString(text[at:end] + "\n")
		at = end
	}
	return out.String()
}
