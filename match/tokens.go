package match

import (
	"strings"
	"unicode/utf8"

	"github.com/idemfeed/idem/internal/content"
)

// token is a word, a sign, or a number such as "1,204" or "2025-03-01". A number
// includes the word after it, which changes with it in "1 comment" and "2 hours".
type token struct {
	text   string
	unit   string // the word after a number
	number bool
}

func tokenize(plain string) []token {
	words := content.Words(plain)
	tokens := make([]token, 0, len(words))
	for i := 0; i < len(words); i++ {
		t := token{text: words[i], number: hasNumeral(words[i])}
		for parts := 1; t.number && parts < 8 && i+2 < len(words) && isSeparator(words[i+1]) && hasNumeral(words[i+2]); parts++ {
			t.text, i = t.text+words[i+1]+words[i+2], i+2
		}
		if t.number && i+1 < len(words) && isWord(words[i+1]) && !hasNumeral(words[i+1]) {
			t.unit, i = words[i+1], i+1
		}
		tokens = append(tokens, t)
	}
	return tokens
}

func isSeparator(word string) bool { return len(word) == 1 && strings.Contains(",.:-/", word) }

func isWord(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return content.IsAlphanumeric(r)
}

// shape is equal for all numbers.
func (t token) shape() string {
	if t.number {
		return "0"
	}
	return t.text
}

// stem returns the folded words without a number at their start and without
// their last number, where sites put a rank and a count. It is empty if there is no number.
func (p *parsedText) stem() string {
	if !hasNumeral(p.folded) {
		return ""
	}
	tokens, last := p.tokens(), 0
	for i, t := range tokens {
		if t.number {
			last = i
		}
	}
	var words []string
	for i, t := range tokens {
		switch {
		case t.number && (i == 0 || i == 1 && !isWord(tokens[0].text)):
			words = append(words, t.unit) // the title's first word
		case i != last:
			words = append(words, t.text, t.unit)
		}
	}
	return content.Fold(words...)
}

// commonEnds returns how many tokens at the start, and then at the end, have the same shape.
func commonEnds(a, b []token) (start, end int) {
	shorter := min(len(a), len(b))
	for start < shorter && a[start].shape() == b[start].shape() {
		start++
	}
	for start+end < shorter && a[len(a)-1-end].shape() == b[len(b)-1-end].shape() {
		end++
	}
	return start, end
}

// variation says how one title or text departs from another that is much like it.
// Authors correct and extend what they wrote, whereas the next item of a series
// has other words or numbers in the same frame.
type variation uint8

const (
	unvaried     variation = iota // or too different to say
	corrected                     // words were respelled, added or removed
	otherWords                    // words stand in the place of others
	otherNumbers                  // numbers do, and little else changed
)

// maxVaried is the length in bytes beyond which a text is not a filled-in frame.
const maxVaried = 3000

func variationOf(a, b *parsedText) variation {
	if max(len(a.plain), len(b.plain)) > maxVaried {
		return unvaried
	}
	if shorter := min(len(a.folded), len(b.folded)); a.folded[:shorter] == b.folded[:shorter] && !hasNumeral(a.folded[shorter:]+b.folded[shorter:]) {
		return corrected // it was cut, perhaps within a word
	}
	added, addedNumbers := extraTokens(a.tokens(), b.tokens())
	removed, removedNumbers := extraTokens(b.tokens(), a.tokens())
	const respelled = 0.55
	switch {
	case addedNumbers > 0 && removedNumbers > 0 && 4*min(len(added), len(removed)) < min(len(a.folded), len(b.folded))+8:
		return otherNumbers
	case added == "" || removed == "" || isTypo(a.folded, b.folded) || content.EditSimilarity(added, removed) >= respelled:
		return corrected
	}
	return otherWords
}

// isTypo reports texts that differ in at most two characters in a row.
func isTypo(a, b string) bool {
	x, y := []rune(a), []rune(b)
	for len(x) > 0 && len(y) > 0 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	for len(x) > 0 && len(y) > 0 && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	return max(len(x), len(y)) <= 2
}

// extraTokens returns the folded words, and the count of numbers, that are in one
// list more often than in the other.
func extraTokens(tokens, others []token) (words string, numbers int) {
	left := make(map[string]int, len(others))
	for _, t := range others {
		left[t.text]++
		left[t.unit]++
	}
	var rest []string
	for _, t := range tokens {
		if left[t.text]--; left[t.text] < 0 && t.number {
			numbers++
		} else if left[t.text] < 0 {
			rest = append(rest, t.text)
		}
		if left[t.unit]--; left[t.unit] < 0 {
			rest = append(rest, t.unit)
		}
	}
	return content.Fold(rest...), numbers
}
