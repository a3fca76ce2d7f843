package query

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxToken is the most bytes of a word that count. The rest is dropped, alike
// in the index and in a query.
const MaxToken = 64

// AppendTokens appends the tokens of plain text to dst, for indexing, with one
// space between any two. A token holds only lower-case ASCII letters, digits
// and characters beyond ASCII, so it needs no escape in an FTS5 string or in a
// quoted PostgreSQL lexeme, and FTS5's ascii tokenizer leaves it whole.
//
// Text is normalised (NFKC), and loses case and accents. A run in a script
// that does not set words apart gives one token per character: that character
// and the next. So 東京都 gives 東京, 京都 and 都, and any part of the run is a
// phrase of these or, if it is one character, a prefix.
func AppendTokens(dst []byte, text string) []byte {
	t := tokenizer{out: dst}
	t.scan(text)
	return t.out
}

// Tokens returns the tokens that [AppendTokens] would append.
func Tokens(text string) []string {
	return strings.Fields(string(AppendTokens(nil, text)))
}

// newPhrase returns the Phrase that finds text. It has no tokens if text has none.
func newPhrase(text string, prefix bool) Phrase {
	var t tokenizer
	t.scan(text)
	phrase := Phrase{Tokens: strings.Fields(string(t.out)), Prefix: prefix}
	// The run that ends a query may go on in the entry, where its last
	// character then begins a pair.
	switch {
	case t.lastRun == 1:
		phrase.Prefix = true
	case t.lastRun > 1:
		phrase.Tokens, phrase.Prefix = phrase.Tokens[:len(phrase.Tokens)-1], false
	}
	return phrase
}

// asciiFold maps the ASCII letters and digits to lower case, and all else to 0.
var asciiFold = func() (table [256]byte) {
	for _, c := range []byte("0123456789abcdefghijklmnopqrstuvwxyz") {
		table[c], table[unicode.ToUpper(rune(c))] = c, c
	}
	return table
}()

type tokenizer struct {
	out     []byte
	word    int  // the length of the open word, dropped bytes included
	inRun   bool // out ends with the latest character of an open run
	lastRun int  // the length of the run that out ends with, in characters
	scratch []byte
}

// scan splits text at ASCII spaces and punctuation. Only the pieces that hold
// other characters are normalised.
func (t *tokenizer) scan(text string) {
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && asciiFold[text[i]] != 0 {
			i++
		}
		if i < len(text) && text[i] >= utf8.RuneSelf {
			for i < len(text) && (text[i] >= utf8.RuneSelf || asciiFold[text[i]] != 0) {
				i++
			}
			t.addUnicode(text[start:i])
		} else if i > start {
			t.addASCII(text[start:i])
		}
		if t.word == 1 {
			t.addSign(text[i:])
		}
		t.word, t.inRun = 0, false
	}
}

func (t *tokenizer) begin() {
	if len(t.out) > 0 {
		t.out = append(t.out, ' ')
	}
	t.word, t.inRun, t.lastRun = 0, false, 0
}

func (t *tokenizer) addASCII(word string) {
	t.begin()
	t.word = len(word)
	start := len(t.out)
	t.out = append(t.out, word[:min(len(word), MaxToken)]...)
	for i, c := range t.out[start:] {
		t.out[start+i] = asciiFold[c]
	}
}

// addSign keeps C++ and C# apart from C. The signs take their full-width
// forms, which FTS5 does not split at and which NFKC leaves in no other token.
func (t *tokenizer) addSign(rest string) {
	switch {
	case t.out[len(t.out)-1] < 'a':
	case strings.HasPrefix(rest, "++"):
		t.out = append(t.out, "＋＋"...)
	case strings.HasPrefix(rest, "#") && (len(rest) == 1 || asciiFold[rest[1]] == 0):
		t.out = append(t.out, "＃"...)
	}
}

func (t *tokenizer) addUnicode(piece string) {
	// NFKC would turn ™ into two letters of the word before it, and cannot
	// be relied on next to bytes that are not UTF-8.
	piece = strings.ReplaceAll(strings.ToValidUTF8(piece, " "), "™", " ")
	t.scratch = norm.NFKC.AppendString(t.scratch[:0], piece)
	for _, r := range string(t.scratch) {
		switch classify(r) {
		case ignored:
		case letter:
			t.addLetter(r)
		case unspaced:
			t.addToRun(r)
		case pictograph:
			t.begin()
			t.out = utf8.AppendRune(t.out, r)
		case wordBreak:
			t.word = 0
		case separator:
			t.word, t.inRun = 0, false
		}
	}
}

func (t *tokenizer) addLetter(r rune) {
	if t.word == 0 {
		t.begin()
	}
	end := len(t.out)
	t.out = appendFolded(t.out, r)
	if t.word += len(t.out) - end; t.word > MaxToken {
		t.out = t.out[:end]
	}
}

// addToRun completes the previous character's pair, and begins the next one.
func (t *tokenizer) addToRun(r rune) {
	length := 1
	if t.inRun {
		length += t.lastRun
		t.out = utf8.AppendRune(t.out, r)
	}
	t.begin()
	t.out = utf8.AppendRune(t.out, r)
	t.inRun, t.lastRun = true, length
}
