// Package query is the language of searches, saved views and rules, and the
// tokeniser that indexing and searching share. "idem search --help" describes the
// language.
package query

import (
	"iter"
	"regexp"
	"time"
)

// The limits of a query.
const (
	MaxLength = 4000 // characters
	MaxTerms  = 100  // words, phrases, patterns and filters together
	MaxDepth  = 10   // of parentheses
)

// Query is a node in the tree of a query: a clause, or several queries joined
// by an operator.
type Query struct {
	Negated  bool
	Operator Operator
	Operands []Query // two or more, unless it is a clause
	Clause
}

// Operator says how the operands of a query are joined.
type Operator uint8

// The operators.
const (
	Leaf Operator = iota // the query is its Clause
	And
	Or
)

// Clause is one condition. Its Field says which of the other values are set.
type Clause struct {
	Field Field
	// Value is as typed, without quotes, and never empty. For Is and Has it is
	// one of the constants below.
	Value string
	// A field that holds text has a Pattern, or else a Phrase. A Phrase without
	// tokens matches nothing.
	Phrase  Phrase
	Pattern *regexp.Regexp
	// Time is for After, which includes it, and Before, which does not.
	Time time.Time
	// UnknownField is the name in a word such as tag:sport, which looks like a
	// filter but is searched for as text.
	UnknownField string

	start, end int // of the value in the query's text
}

// Phrase is one or more tokens, adjacent and in order.
type Phrase struct {
	Tokens []string
	// Prefix lets the last token match any token that starts with it.
	Prefix bool
}

// Field is what a Clause looks at. Its value is its name in a query.
type Field string

// The fields that hold text.
const (
	Anywhere Field = "" // title, author, categories and text
	Title    Field = "title"
	Text     Field = "text"
	Author   Field = "author"
	Category Field = "category"
	URL      Field = "url"
	Comments Field = "comments" // the address of the comments
	HTML     Field = "html"     // the text with its markup
)

// The other fields.
const (
	Feed   Field = "feed"
	Folder Field = "folder"
	Is     Field = "is"
	Has    Field = "has"
	After  Field = "after"
	Before Field = "before"
)

var (
	textFields   = []Field{Title, Text, Author, Category, URL, Comments, HTML}
	filterFields = []Field{Feed, Folder, Is, Has, After, Before}
)

// The values of Is.
const (
	Unread  = "unread"
	Read    = "read"
	Starred = "starred"
	Updated = "updated"
	Future  = "future" // its publisher dated it later than now
)

// The values of Has.
const (
	Audio     = "audio"
	Video     = "video"
	Picture   = "picture"
	Enclosure = "enclosure"
)

// Clauses yields each clause, and whether an odd number of minus signs apply to it.
func (q Query) Clauses() iter.Seq2[Clause, bool] {
	return func(yield func(Clause, bool) bool) { q.walk(false, yield) }
}

func (q Query) walk(negated bool, yield func(Clause, bool) bool) bool {
	if negated = negated != q.Negated; q.Operator == Leaf {
		return yield(q.Clause, negated)
	}
	for _, operand := range q.Operands {
		if !operand.walk(negated, yield) {
			return false
		}
	}
	return true
}

// Matches evaluates the query, given a function that evaluates a clause.
func (q *Query) Matches(holds func(*Clause) bool) bool {
	if q.Operator == Leaf {
		return holds(&q.Clause) != q.Negated
	}
	decisive := q.Operator == Or
	for i := range q.Operands {
		if q.Operands[i].Matches(holds) == decisive {
			return decisive != q.Negated
		}
	}
	return decisive == q.Negated
}

// Error is a mistake in a query. Its text is for the person who typed it.
type Error struct {
	Reason string
}

func (e *Error) Error() string { return "bad query: " + e.Reason }
