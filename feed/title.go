package feed

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"
)

// title reads the title of a feed or an entry.
func (r *reader) title(n *node, kind TextType, sc scope) {
	offset, isFirst := r.Offset, *n.title == (Text{})
	if r.text(n.title, kind, n.extra, sc); !isFirst || n.title.Type != HTML {
		return
	}
	escaped := escapeNamedTags(n.title.Value)
	if escaped == n.title.Value {
		return
	}
	r.addProblem(offset, "the title names a tag without escaping it for HTML; the tag is read as text")
	if escaped == escapeText(n.title.Value) { // it has no real markup
		n.title.Type, n.title.Base = PlainText, ""
	} else {
		n.title.Value = escaped
	}
}

// escapeNamedTags escapes the tags that an HTML title talks about, as in "The
// <dialog> element" and "Vec<T>". Tags that come in pairs are markup, and so are
// the single ones that isMarkup accepts.
func escapeNamedTags(title string) string {
	if !strings.Contains(title, "<") {
		return title
	}
	type tagSpan struct {
		start, end int
		markup     bool
	}
	var spans []tagSpan
	open := map[string][]int{} // by name, the spans of start tags that have no end tag yet
	for rest := title; rest != ""; {
		text, tag, after := cutTag(rest)
		span := tagSpan{start: len(title) - len(rest) + len(text), end: len(title) - len(after)}
		if rest = after; span.start == span.end {
			break
		}
		written := title[span.start:span.end]
		name := strings.TrimLeft(written, "</")
		name = strings.ToLower(name[:strings.IndexAny(name+">", " \t\r\n/>")])
		if starts := open[name]; tag.end && len(starts) > 0 {
			spans[starts[len(starts)-1]].markup, span.markup = true, true
			open[name] = starts[:len(starts)-1]
		} else if span.markup = tag.isMarkup(title[:span.start], written, after); !tag.end {
			open[name] = append(starts, len(spans))
		}
		spans = append(spans, span)
	}
	var out strings.Builder
	done := 0
	for _, span := range spans {
		if !span.markup {
			out.WriteString(title[done:span.start])
			out.WriteString(escapeAngleBrackets(title[span.start:span.end]))
			done = span.end
		}
	}
	return out.String() + title[done:]
}

var escapeAngleBrackets = strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace

// isMarkup decides about a tag without a partner, given the text around it.
func (tag htmlTag) isMarkup(before, written, after string) bool {
	switch tag.name {
	case atom.Br, atom.Wbr, atom.Hr:
		return tag.empty || tag.attrs || !strings.HasSuffix(before, " ") || !strings.HasPrefix(after, " ")
	case atom.Img:
		return strings.Contains(strings.ToLower(written), "src")
	case atom.A, atom.B, atom.I, atom.U, atom.Em, atom.Strong, atom.Span, atom.Font, atom.Small, atom.Sub, atom.Sup, atom.Code, atom.P, atom.Div:
		// A title that was shortened loses the partner, but the tag still touches its words.
		if tag.end {
			return before != "" && !strings.HasSuffix(before, " ")
		}
		next, _ := utf8.DecodeRuneInString(after)
		return unicode.IsLetter(next) || unicode.IsDigit(next) || next == '<'
	}
	return strings.HasPrefix(written, "<!--") || strings.HasPrefix(written, "<![")
}
