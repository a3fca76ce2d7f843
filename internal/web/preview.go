package web

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/query"
)

// The sizes of a preview, in bytes.
const (
	previewLength = 240
	// previewLead is shown before a word that was searched for.
	previewLead = 60
	// previewSource and searchedSource bound the markup that a preview is cut from.
	previewSource  = 4 << 10
	searchedSource = 32 << 10
)

// passage is a piece of plain text, which may be one that was searched for.
type passage struct {
	Text  string
	Found bool
}

// sought has the words and phrases of a search.
type sought []query.Phrase

func soughtIn(text string, now time.Time) sought {
	parsed, _ := query.Parse(text, now) // what is no query seeks nothing
	var terms sought
	for clause, negated := range parsed.Clauses() {
		if !negated && len(clause.Phrase.Tokens) > 0 && slices.Contains([]query.Field{query.Anywhere, query.Title, query.Text}, clause.Field) {
			terms = append(terms, clause.Phrase)
		}
	}
	return terms
}

// preview returns the first words of a text, or those around the first that is sought.
func (s sought) preview(text feed.Text) []passage {
	if len(s) == 0 {
		text.Value = head(text.Value, previewSource)
	}
	text.Value = head(text.Value, searchedSource)
	plain := text.Plain()
	if start, _ := s.find(plain); start > 2*previewLead {
		plain = "… " + tail(plain[:start], previewLead) + plain[start:]
	}
	if len(plain) > previewLength {
		plain = opening(plain, previewLength) + " …"
	}
	return s.mark(plain)
}

// mark cuts a text into what is sought and what is not.
func (s sought) mark(text string) []passage {
	var passages []passage
	for text != "" {
		start, end := s.find(text)
		if start < 0 {
			return append(passages, passage{Text: text})
		}
		passages = append(passages, passage{Text: text[:start]}, passage{Text: text[start:end], Found: true})
		text = text[end:]
	}
	return passages
}

// find returns where the first word lies that is sought, alone or in a phrase, or -1.
func (s sought) find(text string) (start, end int) {
	for len(s) > 0 {
		gap := strings.IndexFunc(text[end:], inWord)
		if gap < 0 {
			break
		}
		start, end = end+gap, len(text)
		if length := strings.IndexFunc(text[start:], func(r rune) bool { return !inWord(r) }); length >= 0 {
			end = start + length
		}
		if from, to := s.findInWord(text[start:end]); from >= 0 {
			return start + from, start + to
		}
	}
	return -1, -1
}

func inWord(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M) }

// findInWord is find for a run of letters. In a script without spaces that has
// several tokens, and only the part that is sought counts.
func (s sought) findInWord(word string) (start, end int) {
	tokens := query.Tokens(word)
	for _, token := range tokens {
		for _, term := range s {
			last := term.Tokens[len(term.Tokens)-1]
			matched := token
			if !slices.Contains(term.Tokens, token) {
				if matched = last; !term.Prefix || !strings.HasPrefix(token, last) {
					continue
				}
			}
			if at := strings.Index(word, matched); at >= 0 && len(tokens) > 1 {
				return at, at + len(matched)
			}
			return 0, len(word)
		}
	}
	return -1, -1
}
