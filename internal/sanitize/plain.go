package sanitize

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// paragraphs marks up plain text. A blank line ends a paragraph.
func paragraphs(text string) string {
	var out strings.Builder
	open := false
	for line := range strings.Lines(strings.ToValidUTF8(text, "\ufffd")) {
		line = strings.TrimSpace(line)
		switch {
		case line == "" && open:
			out.WriteString("</p>")
		case line != "" && open:
			out.WriteString("<br/>")
		case line != "":
			out.WriteString("<p>")
		}
		out.WriteString(withLinks(line))
		open = line != ""
	}
	if open {
		out.WriteString("</p>")
	}
	return out.String()
}

// lineMode says which line feeds in the text of markup are line breaks.
type lineMode uint8

const (
	markupLines lineMode = iota // none: the markup has its own
	// typedLines is for text that was typed with a few tags in it, as in show
	// notes. A blank line breaks, and so does one that starts like a list item or a sentence.
	typedLines
	allLines // as under white-space: pre-wrap
)

var (
	lineMarkup = regexp.MustCompile(`(?i)<(?:br|p|div|li|tr|dd|h[1-6]|pre|blockquote|figure|section)\b`)
	blankLine  = regexp.MustCompile(`\n\s*\n\s*`)
	listLine   = regexp.MustCompile(`\n[ \t]*([\d•*–-]|[(\[]\d|https?://)|\n([\p{Lu}\p{So}])`)
)

// markBreaks puts br elements into escaped text.
func (m lineMode) markBreaks(text string) string {
	switch m {
	case typedLines:
		return listLine.ReplaceAllString(blankLine.ReplaceAllString(text, "<br/><br/>"), "<br/>$1$2")
	case allLines:
		return strings.ReplaceAll(text, "\n", "<br/>")
	}
	return text
}

// bareAddress finds a web address in prose. It leaves out the punctuation that
// follows, and a parenthesis that it did not open. It stops at the scripts that
// put no space after an address.
var bareAddress = regexp.MustCompile(`\bhttps?://(?:[.,:;!?'*]*(?:` + inAddress + `|\(` + `(?:[.,]|` + inAddress + `)*\)))+`)

const inAddress = `[\w#$%&+/=@~\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}-]`

// withLinks escapes a line, and makes links of its addresses.
func withLinks(line string) string {
	var out strings.Builder
	done := 0
	for _, found := range bareAddress.FindAllStringIndex(line, -1) {
		if written := line[found[0]:found[1]]; URL(written) != "" {
			out.WriteString(html.EscapeString(line[done:found[0]]) + link(URL(written), written))
			done = found[1]
		}
	}
	return out.String() + html.EscapeString(line[done:])
}

func link(address, text string) string {
	return `<a href="` + html.EscapeString(address) + `">` + html.EscapeString(text) + "</a>"
}
