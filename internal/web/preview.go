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

// segment is a piece of plain text. Found reports that it matches a search term.
type segment struct {
	Text  string
	Found bool
}

// searchTerms has the words and phrases of a search, for highlighting.
type searchTerms []query.Phrase

func parseSearchTerms(text string, now time.Time) searchTerms {
	parsed, _ := query.Parse(text, now) // an invalid query highlights nothing
	var terms searchTerms
	for clause, negated := range parsed.Clauses() {
		if !negated && len(clause.Phrase.Tokens) > 0 && slices.Contains([]query.Field{query.Anywhere, query.Title, query.Text}, clause.Field) {
			terms = append(terms, clause.Phrase)
		}
	}
	return terms
}

// preview returns the first words of a text, or those around the first match.
func (s searchTerms) preview(text feed.Text) []segment {
	if len(s) == 0 {
		text.Value = firstBytes(text.Value, previewSource)
	}
	text.Value = firstBytes(text.Value, searchedSource)
	plain := text.Plain()
	if start, _ := s.find(plain); start > 2*previewLead {
		plain = "… " + lastWords(plain[:start], previewLead) + plain[start:]
	}
	if len(plain) > previewLength {
		plain = firstWords(plain, previewLength) + " …"
	}
	return s.highlight(plain)
}

// highlight splits a text into matching and other segments.
func (s searchTerms) highlight(text string) []segment {
	var segments []segment
	for text != "" {
		start, end := s.find(text)
		if start < 0 {
			return append(segments, segment{Text: text})
		}
		segments = append(segments, segment{Text: text[:start]}, segment{Text: text[start:end], Found: true})
		text = text[end:]
	}
	return segments
}

// find returns the offsets of the first word that is in one of the terms, or -1.
func (s searchTerms) find(text string) (start, end int) {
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

// findInWord is find for a run of letters. In a script without spaces, a run
// has several tokens, and only the matching one is returned.
func (s searchTerms) findInWord(word string) (start, end int) {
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
