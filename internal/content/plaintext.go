package content

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/idemfeed/idem/feed"
)

// PlainText returns the words of a text, with a blank line between paragraphs.
// Unlike Paragraphs, it leaves out the addresses of links and pictures.
func PlainText(text feed.Text) string {
	if !isMarkup(text) {
		return strings.Join(Paragraphs(text), "\n\n")
	}
	var paragraphs []string
	var current strings.Builder
	endParagraph := func() {
		paragraphs = append(paragraphs, feed.Text{Value: current.String()}.Plain())
		current.Reset()
	}
	for token := range tokensOf(text, true) {
		switch {
		case token.Type == html.TextToken:
			current.WriteString(token.Data)
		case token.DataAtom == atom.Td, token.DataAtom == atom.Th:
			current.WriteByte(' ')
		case endsParagraph(token.Data):
			endParagraph()
		}
	}
	endParagraph()
	return strings.Join(withoutEmpty(paragraphs), "\n\n")
}
