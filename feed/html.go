package feed

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// wordsOfHTML returns the visible text on one line. It needs neither attributes
// nor a tree, and the HTML tokenizer would take most of the time of matching.
func wordsOfHTML(markup string) string {
	var w words
	w.Grow(len(markup))
	for markup != "" {
		text, tag, rest := cutTag(markup)
		w.add(html.UnescapeString(text))
		switch markup = rest; {
		case (tag.name == atom.Script || tag.name == atom.Style) && !tag.end && !tag.empty:
			markup = skipRawText(markup, tag.name.String())
			w.gap = true
		case separatesWords(tag.name):
			w.gap = true
		}
	}
	return w.String()
}

// htmlTag is a tag or a comment. Only names that HTML knows are set.
type htmlTag struct {
	name       atom.Atom
	end, empty bool
	attrs      bool // it has an attribute with a value
}

// cutTag splits markup around its first tag or comment.
func cutTag(markup string) (text string, tag htmlTag, rest string) {
	for from := 0; ; {
		i := strings.IndexByte(markup[from:], '<')
		if i < 0 || from+i+1 == len(markup) {
			return markup, tag, ""
		}
		from += i + 1
		text, rest = markup[:from-1], markup[from:]
		switch {
		case strings.HasPrefix(rest, "!--"):
			_, rest, _ = strings.Cut(rest[1:], "-->")
		case rest[0] == '!' || rest[0] == '?':
			_, rest, _ = strings.Cut(rest, ">")
		case rest[0] == '/':
			tag, rest = readTag(rest[1:])
			tag.end = true
		case isLetter(rest[0]):
			tag, rest = readTag(rest)
		default:
			continue
		}
		return text, tag, rest
	}
}

// readTag reads a tag from its name to its ">".
func readTag(markup string) (tag htmlTag, rest string) {
	var lower [12]byte // longer than any name that matters here
	i := 0
	for ; i < len(markup) && markup[i] > ' ' && markup[i] != '>' && markup[i] != '/'; i++ {
		if i < len(lower) {
			lower[i] = markup[i] | 0x20
		}
	}
	tag.name = atom.Lookup(lower[:min(i, len(lower))])
	for ; i < len(markup); i++ {
		switch markup[i] {
		case '>':
			tag.empty = markup[i-min(i, 1)] == '/'
			return tag, markup[i+1:]
		case '=':
			tag.attrs = true
			if value := trimLeft(markup[i+1:]); value != "" && (value[0] == '"' || value[0] == '\'') {
				_, after, _ := strings.Cut(value[1:], value[:1])
				i = len(markup) - len(after) - 1
			}
		}
	}
	return htmlTag{}, ""
}

// skipRawText returns markup from the end tag of a script or style on.
func skipRawText(markup, name string) string {
	for {
		i := strings.Index(markup, "</")
		if i < 0 {
			return ""
		}
		if hasPrefixFold(markup[i+2:], name) {
			return markup[i:]
		}
		markup = markup[i+2:]
	}
}

func separatesWords(name atom.Atom) bool {
	switch name {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Caption, atom.Center,
		atom.Dd, atom.Details, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure,
		atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hr,
		atom.Iframe, atom.Li, atom.Main, atom.Nav, atom.Ol, atom.Option, atom.P, atom.Pre, atom.Section,
		atom.Summary, atom.Table, atom.Td, atom.Th, atom.Title, atom.Tr, atom.Ul:
		return true
	}
	return false
}

// looksLikeHTML guesses the type of an RSS title, which RSS does not define. HTML
// has a character reference, a tag with an attribute, an end tag or a line
// break. "a < b", "Vec<T>" and "the <p> tag" are text.
func looksLikeHTML(text string) bool {
	namesBreak := strings.Contains(text, " <br> ")
	for rest := text; rest != ""; {
		var tag htmlTag
		if _, tag, rest = cutTag(rest); tag.name != 0 && (tag.end || tag.attrs || tag.name == atom.Br && (tag.empty || !namesBreak)) {
			return true
		}
	}
	for {
		_, rest, found := strings.Cut(text, "&")
		if !found {
			return false
		}
		if continuesReference(rest) {
			return true
		}
		text = rest
	}
}

// continuesReference reports whether the "&" before text starts a character
// reference of HTML.
func continuesReference(text string) bool {
	const longestName = 32
	name, _, ok := strings.Cut(text[:min(len(text), longestName)], ";")
	return ok && !strings.ContainsAny(name, "& ") && !strings.HasSuffix(html.UnescapeString("&"+name+";"), ";")
}

// looksEscaped reports whether text could be what escaping for HTML made of
// another text: it has references, and nothing that escaping would have replaced.
func looksEscaped(text string) bool {
	_, rest, found := strings.Cut(text, "&")
	if !found || strings.ContainsAny(text, "<>") {
		return false
	}
	for piece := range strings.SplitSeq(rest, "&") {
		if !continuesReference(piece) {
			return false
		}
	}
	return true
}

var (
	escapeText   = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	unescapeText = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">").Replace
)
