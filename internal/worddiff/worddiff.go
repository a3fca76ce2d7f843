// Package worddiff finds the words by which two revisions of an entry differ.
package worddiff

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/idemfeed/idem/internal/content"
)

// Kind says which of the two texts a span belongs to.
type Kind string

// The kinds of span.
const (
	Same    Kind = "same"
	Removed Kind = "removed"
	Added   Kind = "added"
)

// Span is a run of text of one kind.
type Span struct {
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
}

// budget bounds the work of one Diff, counted as the square of the number of
// pieces compared. A deadline would make the result depend on the machine. It
// also keeps the pieces' numbers below the surrogates, which no rune can hold.
const budget = 12_000 * 12_000

// Diff returns spans that join to before without the Added ones, and to after
// without the Removed ones. Where text was replaced, Removed comes first.
// In scripts without spaces each character counts as a word. A rewrite of many
// thousands of words is reported as one replacement.
func Diff(before, after string) []Span {
	d := differ{budget: budget}
	var edits []edit
	for _, e := range d.compare(before, after, firstSentence) {
		edits = append(edits, edit{same: e.same})
		edits = append(edits, d.compare(e.removed, e.added, firstWord)...)
	}
	return spans(edits)
}

// edit is unchanged text and the replacement that follows it.
type edit struct{ same, removed, added string }

type differ struct{ budget int }

// compare cuts both texts into pieces, and compares those.
func (d *differ) compare(before, after string, first func(string) string) []edit {
	if before == "" || after == "" {
		return []edit{{removed: before, added: after}}
	}
	old, now := cut(before, first), cut(after, first)
	head, tail := 0, 0
	for head < min(len(old), len(now)) && old[head] == now[head] {
		head++
	}
	for head+tail < min(len(old), len(now)) && old[len(old)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	edits := []edit{{same: strings.Join(old[:head], "")}}
	edits = append(edits, d.align(old[head:len(old)-tail], now[head:len(now)-tail])...)
	return append(edits, edit{same: strings.Join(old[len(old)-tail:], "")})
}

func (d *differ) align(old, now []string) []edit {
	size := len(old) + len(now)
	if size > d.budget/max(size, 1) {
		return []edit{{removed: strings.Join(old, ""), added: strings.Join(now, "")}}
	}
	d.budget -= size * size

	var pieces []string
	numbers := map[string]rune{}
	encode := func(text []string) []rune {
		runes := make([]rune, len(text))
		for i, piece := range text {
			if _, ok := numbers[piece]; !ok {
				numbers[piece], pieces = rune(len(pieces)), append(pieces, piece)
			}
			runes[i] = numbers[piece]
		}
		return runes
	}
	library := diffmatchpatch.New()
	library.DiffTimeout = 0
	edits := []edit{{}}
	for _, diff := range library.DiffMainRunes(encode(old), encode(now), false) {
		var text strings.Builder
		for _, number := range diff.Text {
			text.WriteString(pieces[number])
		}
		switch last := &edits[len(edits)-1]; diff.Type {
		case diffmatchpatch.DiffEqual:
			edits = append(edits, edit{same: text.String()})
		case diffmatchpatch.DiffDelete:
			last.removed += text.String()
		case diffmatchpatch.DiffInsert:
			last.added += text.String()
		}
	}
	return edits
}

// spans joins neighbouring edits. One character between two replacements is
// a space or a coincidence, and reads better as part of a single replacement.
func spans(edits []edit) []Span {
	var result []Span
	var same, removed, added strings.Builder
	emit := func(kind Kind, text *strings.Builder) {
		if text.Len() > 0 {
			result = append(result, Span{kind, text.String()})
			text.Reset()
		}
	}
	flush := func() {
		emit(Removed, &removed)
		emit(Added, &added)
		emit(Same, &same)
	}
	for _, e := range edits {
		same.WriteString(e.same)
		if e.removed == "" && e.added == "" {
			continue
		}
		between := same.String()
		if removed.Len()+added.Len() > 0 && utf8.RuneCountInString(between) <= 1 && between != "\n" {
			removed.WriteString(between)
			added.WriteString(between)
			same.Reset()
		} else {
			flush()
		}
		removed.WriteString(e.removed)
		added.WriteString(e.added)
	}
	flush()
	return result
}

func cut(text string, first func(string) string) []string {
	var pieces []string
	for text != "" {
		piece := first(text)
		pieces, text = append(pieces, piece), text[len(piece):]
	}
	return pieces
}

// firstSentence returns text up to its first full stop, with the space or the
// line breaks after it.
func firstSentence(text string) string {
	for end, r := range text {
		if r == '\n' || r == '。' || strings.HasPrefix(text[end:], ". ") {
			return text[:len(text)-len(strings.TrimLeft(text[end:], ". \n。"))]
		}
	}
	return text
}

// firstWord returns a web address, a run of letters and digits, or else one
// character with its combining marks. A number such as 6:40 or 1,200 is one word.
func firstWord(text string) string {
	if strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") {
		if end := strings.IndexFunc(text, endsAddress); end >= 0 {
			return text[:end]
		}
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	for i, r := range text[size:] {
		if !unicode.IsMark(r) && (!isWordCharacter(first) || !isWordCharacter(r) && !withinNumber(text, size+i)) {
			return text[:size+i]
		}
	}
	return text
}

func endsAddress(r rune) bool {
	return r <= ' ' || r >= utf8.RuneSelf || strings.ContainsRune(`)]>"`, r)
}

// withinNumber reports whether the byte at i, which is not the first, separates digits.
func withinNumber(text string, i int) bool {
	isDigit := func(at int) bool { return at < len(text) && '0' <= text[at] && text[at] <= '9' }
	return strings.IndexByte(".,:", text[i]) >= 0 && isDigit(i-1) && isDigit(i+1)
}

// isWordCharacter reports whether r is part of a word that spaces set apart.
func isWordCharacter(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !content.IsUnspaced(r)
}
