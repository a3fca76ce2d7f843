package content

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/idemfeed/idem/feed"
)

// Title returns an entry's title as plain text, else the one in its iTunes or
// Media RSS elements. The title of an attached picture is not the entry's.
func Title(entry *feed.Entry) string {
	title := entry.Title.Plain()
	if title == "" && entry.ITunes != nil {
		title = untypedText(entry.ITunes.Title).Plain()
	}
	if title != "" {
		return title
	}
	for media := range MediaGroups(entry) {
		title = cmp.Or(title, mediaText(media.Title).Plain())
		for i := range media.Contents {
			if file := mediaObject(&media.Contents[i]); file.Medium.Plays() {
				title = cmp.Or(title, file.Title)
			}
		}
	}
	return title
}

// Name returns a person's name as plain text, else the e-mail address.
func Name(person feed.Person) string {
	return untypedText(cmp.Or(person.Name, person.Email)).Plain()
}

// Text returns the fullest text of an entry: its content, else its summary,
// else the description in its iTunes or Media RSS elements, which is all that
// many podcasts and video sites give. If the entry has none of these, the
// result has no Value but may have a Src.
func Text(entry *feed.Entry) feed.Text {
	if entry.Content.Value != "" {
		return entry.Content
	}
	if summary := Summary(entry); summary.Value != "" {
		return summary
	}
	return entry.Content
}

// Summary returns the entry's summary, else the description in its iTunes or
// Media RSS elements.
func Summary(entry *feed.Entry) feed.Text {
	if entry.Summary.Value != "" {
		return entry.Summary
	}
	return description(entry)
}

// description returns the text of an entry's iTunes or Media RSS elements.
func description(entry *feed.Entry) feed.Text {
	if entry.ITunes != nil {
		if value := cmp.Or(entry.ITunes.Summary, entry.ITunes.Subtitle); value != "" {
			return untypedText(value)
		}
	}
	for media := range MediaGroups(entry) {
		if text := mediaText(media.Description); text.Value != "" {
			return text
		}
	}
	return feed.Text{}
}

func mediaText(text *feed.MediaText) feed.Text {
	switch {
	case text == nil:
		return feed.Text{}
	case text.Type == "html":
		return feed.Text{Type: feed.HTML, Value: text.Value}
	case text.Type == "plain":
		return feed.Text{Value: text.Value}
	}
	return untypedText(text.Value)
}

// untypedText reads an element that is specified as plain text, but in which
// many publishers write HTML.
func untypedText(value string) feed.Text {
	for _, sign := range [...]string{"</", "<br", "<img ", "&amp;", "&nbsp;", "&#"} {
		if strings.Contains(value, sign) {
			return feed.Text{Type: feed.HTML, Value: value}
		}
	}
	return feed.Text{Value: value}
}

// Displayed returns the texts that a reader is shown, in order. That is [Text],
// with what the entry's other texts add to it: a summary that is the only
// picture goes first, and words go last if Text has none, or just a caption.
func Displayed(entry *feed.Entry) []feed.Text {
	main := Text(entry)
	texts := []feed.Text{asMeant(main)}
	if summary := entry.Summary; summary != main && summary.Plain() == "" && len(Embeds(summary)) > 0 && len(Embeds(main)) == 0 {
		texts = slices.Insert(texts, 0, summary)
	}
	for _, other := range []feed.Text{entry.Summary, description(entry), recordingCaption(entry)} {
		if other == main || other.Value == "" {
			continue
		}
		if words, more := main.Plain(), other.Plain(); len(more) > len(words) && (words == "" || !strings.Contains(more, words) && isFigure(main)) {
			return append(texts, asMeant(other))
		}
	}
	return texts
}

var caption = regexp.MustCompile(`(?is)<figcaption.*?</figcaption>`)

// isFigure reports whether all the words of a text are captions.
func isFigure(text feed.Text) bool {
	text.Value = caption.ReplaceAllString(text.Value, "")
	return text.Plain() == ""
}

func recordingCaption(entry *feed.Entry) feed.Text {
	for _, file := range Files(entry) {
		if file.Medium.Plays() {
			return feed.Text{Value: file.Caption}
		}
	}
	return feed.Text{}
}

var (
	// tagStart matches the start of a tag or comment, with the name of a start tag that has no attribute.
	tagStart = regexp.MustCompile(`<(?:([a-zA-Z][^\s<>=]*[^\s<>=/]|[a-zA-Z])>|[a-zA-Z/!?])`)
	// wholeMarkup matches a text that consists of paragraphs or other blocks.
	wholeMarkup = regexp.MustCompile(`(?s)^\s*<(?:p|div)[ >].*</(?:p|div)>\s*$`)
)

// hasTag does not take "Vec<T>" or "<ann@a.example>" for a tag.
func hasTag(text string) bool {
	for {
		found := tagStart.FindStringSubmatchIndex(text)
		if found == nil {
			return false
		}
		if found[2] < 0 || atom.Lookup([]byte(strings.ToLower(text[found[2]:found[3]]))) != 0 {
			return true
		}
		text = text[found[1]:]
	}
}

// asMeant reads HTML that has no tag. That is plain text, whose lines are kept,
// since RSS has no way to say so; or it is HTML that was escaped once too often.
func asMeant(text feed.Text) feed.Text {
	if text.Type != feed.HTML || hasTag(text.Value) {
		return text
	}
	if text.Value = html.UnescapeString(text.Value); !wholeMarkup.MatchString(text.Value) {
		text.Type, text.Value = feed.PlainText, joinWrappedLines(text.Value)
	}
	return text
}

// wrappedLine matches a long line that stops within a sentence.
var wrappedLine = regexp.MustCompile(`(?m)^[^\n]{55,}[\p{L},]\r?\n`)

// joinWrappedLines undoes the wrapping of an editor or a mail program.
func joinWrappedLines(text string) string {
	joined := []byte(text)
	for _, line := range wrappedLine.FindAllStringIndex(text, -1) {
		next := strings.TrimLeft(text[line[1]:], " \t")
		if first, _ := utf8.DecodeRuneInString(next); unicode.IsLower(first) && !strings.HasPrefix(next, "http") {
			joined[line[1]-1] = ' '
		}
	}
	return string(joined)
}

// Searchable returns the plain text in which a search or a rule looks for
// words, apart from title, author and categories: all that is displayed, and
// the summary. Each part is one line.
func Searchable(entry *feed.Entry) string {
	text := entry.Content.Plain()
	add := func(part string) {
		if text == "" {
			text = part
		} else if !strings.Contains(text, part) {
			text += "\n" + part
		}
	}
	if add(Summary(entry).Plain()); text == "" {
		add(description(entry).Plain())
	}
	for _, file := range Files(entry) {
		add(file.Caption)
	}
	return text
}

// pictureSize is how many letters a picture counts for in Size.
const pictureSize = 200

// Size measures how much a text gives a reader, so that two versions of it can be compared.
func Size(text feed.Text) int { return len(Fold(Normalize(text))) + pictureSize*len(Embeds(text)) }

func isMarkup(text feed.Text) bool { return text.Type == feed.HTML || text.Type == feed.XHTML }
