package content

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/idemfeed/idem/feed"
)

// Transcript returns all that a reader sees of an entry, as plain text in which
// to show differences: title, link, summary, content and files, with a blank
// line between paragraphs.
func Transcript(entry *feed.Entry) string {
	parts := []string{Title(entry), entry.Link}
	text := strings.Join(Paragraphs(Text(entry)), "\n\n")
	if summary := strings.Join(Paragraphs(entry.Summary), "\n\n"); !strings.HasPrefix(text, summary) {
		parts = append(parts, summary)
	}
	parts = append(parts, text)
	for _, file := range Files(entry) {
		if file.Role == Enclosure {
			parts = append(parts, "[enclosure "+file.URL+"]")
		} else {
			parts = append(parts, "[media "+file.URL+"]")
		}
	}
	return strings.Join(withoutEmpty(parts), "\n\n")
}

// Paragraphs returns a text as plain paragraphs of one line each. The addresses
// of links, pictures and players are written out, since an edit may change
// nothing else.
func Paragraphs(text feed.Text) []string {
	var paragraphs []string
	if isMarkup(text) {
		paragraphs = markupParagraphs(text)
	} else {
		paragraphs = strings.Split(cmp.Or(text.Value, text.Src), "\n")
	}
	for i, paragraph := range paragraphs {
		paragraphs[i] = feed.Text{Value: paragraph}.Plain()
	}
	return withoutEmpty(paragraphs)
}

func markupParagraphs(text feed.Text) (paragraphs []string) {
	var current strings.Builder
	href := "" // of the open link
	for token := range tokensOf(text, true) {
		switch address := embedAddress(token); {
		case token.Type == html.TextToken:
			current.WriteString(token.Data)
		case token.DataAtom == atom.A:
			if href != "" && !strings.HasSuffix(current.String(), href) {
				current.WriteString(" <" + href + ">")
			}
			href = linkAddress(token)
		case token.DataAtom == atom.Img && address != "":
			current.WriteString(" [image " + strings.TrimSpace(Attribute(token.Attr, "alt")+" "+withoutPayload(address)) + "] ")
		case address != "":
			current.WriteString(" [media " + withoutPayload(address) + "] ")
		case token.DataAtom == atom.Td, token.DataAtom == atom.Th:
			current.WriteByte(' ')
		case endsParagraph(token.Data):
			paragraphs = append(paragraphs, current.String())
			current.Reset()
		}
	}
	return append(paragraphs, current.String())
}

// endsParagraph asks Plain whether a tag separates words, so that the two agree.
func endsParagraph(tag string) bool {
	return feed.Text{Type: feed.HTML, Value: "a</" + tag + ">b"}.Plain() == "a b"
}

// withoutPayload shortens a data: address to its media type.
func withoutPayload(address string) string {
	if head, _, found := strings.Cut(address, ","); found && strings.HasPrefix(head, "data:") {
		return head
	}
	return address
}

func withoutEmpty(parts []string) []string {
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}
