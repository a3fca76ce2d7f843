package face

import (
	"cmp"
	"html"
	"regexp"
	"strings"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/sanitize"
)

var signOfPlainText = regexp.MustCompile(`\S\s*\n\s*\n\s*\S|https?://`)

// HTML returns the sanitised text of an entry that has its Content.
func HTML(entry model.Entry) string {
	text := model.Body(entry.Content)
	// RSS cannot say that a description is plain text, as those of many podcasts are.
	if text.Type == feed.HTML && !strings.Contains(text.Value, "<") && signOfPlainText.MatchString(text.Value) {
		text.Type, text.Value = feed.PlainText, html.UnescapeString(text.Value)
	}
	return sanitize.HTML(text, cmp.Or(entry.Link, entry.Feed))
}

var marks = map[string]library.Mark{"read": library.Read, "unread": library.Unread, "star": library.Star, "unstar": library.Unstar}

// ParseMark returns the mark that a request names.
func ParseMark(name string) (library.Mark, error) {
	mark, known := marks[name]
	if !known {
		return 0, model.Invalidf("an entry can be marked read, unread, star or unstar")
	}
	return mark, nil
}
