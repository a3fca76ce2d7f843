package query

import (
	"regexp"
	"strings"
	"time"
)

// releasedPart matches a part of a query as the first release read it: opening
// parentheses, which meant nothing; a minus sign; a field; and a phrase or a word.
var releasedPart = regexp.MustCompile(`\(*(--\S*)|\(*(-?)((?i:feed|folder|author|is|after|before):)?` +
	`(?:("(?s:\\.|[^"\\])*"\*?|[“”„](?s:\\.|[^"“”\\])*["“”]\*?)|(\S+))`)

// Upgrade returns a query that the first release saved in a form that Parse
// accepts. If it has to be changed, as `title: x` has, its words are put in
// quotes, which keeps the meaning that they had.
func Upgrade(text string) string {
	if _, err := Parse(text, time.Now()); err == nil {
		return text
	}
	return releasedPart.ReplaceAllStringFunc(text, func(part string) string {
		found := releasedPart.FindStringSubmatch(part)
		minus, field, phrase, word := found[2], found[3], found[4], found[1]+found[5]
		switch {
		case part == "OR", part == "AND":
			return part
		case phrase != "":
			return minus + field + phrase
		case strings.HasSuffix(strings.TrimRight(word, ")"), "*"):
			return minus + field + Quote(word) + "*"
		}
		return minus + field + Quote(word)
	})
}
