package xmlscan

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

// The limits of a Scanner.
const (
	// MaxDepth is how many elements may be open at once.
	MaxDepth = 1000
	// MaxExpansion is how many bytes the entities that a document declares
	// may add to it, all references together.
	MaxExpansion = 4 << 20
	// MaxAttrs is how many attributes one tag may have.
	MaxAttrs = 1 << 20
	// MaxProblems is how many problems are listed. One more says that the
	// list was cut; reading goes on.
	MaxProblems = 10000
)

// The errors that stop a Scanner.
var (
	ErrTooDeep         = errors.New("elements are nested deeper than the limit of 1000 levels")
	ErrTooManyAttrs    = errors.New("a tag exceeds the limit of 1048576 attributes")
	ErrEntityExpansion = errors.New("entity expansion exceeds the limit of 4 MiB")
)

// Fault is the kind of a Problem.
type Fault string

// The kinds of problem. Each of them makes a document ill-formed.
const (
	BadEncoding  Fault = "encoding"  // unknown label, or bytes outside the encoding
	BadCharacter Fault = "character" // a character that XML forbids
	BadEntity    Fault = "entity"    // bare ampersand, undeclared or external entity
	BadNamespace Fault = "namespace" // undeclared prefix, illegal declaration
	BadNesting   Fault = "nesting"   // unclosed element, stray end tag
	BadSyntax    Fault = "syntax"    // anything else
	CutShort     Fault = "truncated" // the document ends too early
)

// Problem is a fault that was read past.
type Problem struct {
	Offset  int // in the Source's Text
	Fault   Fault
	Message string
}

// Report adds a problem to the source's list.
func (s *Source) Report(offset int, fault Fault, message string) {
	switch {
	case len(s.problems) < MaxProblems:
		s.problems = append(s.problems, Problem{offset, fault, message})
	case len(s.problems) == MaxProblems:
		s.problems = append(s.problems, Problem{offset, fault, "more than 10000 problems; the rest are not listed"})
	}
}

// Problems returns the problems found so far, in document order.
func (s *Source) Problems() []Problem {
	slices.SortStableFunc(s.problems, func(a, b Problem) int { return cmp.Compare(a.Offset, b.Offset) })
	s.problems = slices.Compact(s.problems) // a tag may have been read twice
	return s.problems
}

// cursor is the last position asked for, with line and column counted from 0.
type cursor struct{ offset, line, column int }

// Position returns the line and the column, in characters, of an offset in
// Text. Both count from 1. It resumes from the previous call, so asking in
// ascending order takes linear time in all.
func (s *Source) Position(offset int) (line, column int) {
	offset = min(max(offset, 0), len(s.Text))
	if offset < s.cursor.offset {
		s.cursor = cursor{}
	}
	passed := s.Original()[s.cursor.offset:offset]
	if lines := strings.Count(passed, "\n"); lines > 0 {
		s.cursor.line += lines
		s.cursor.column = 0
		passed = passed[strings.LastIndexByte(passed, '\n')+1:]
	}
	s.cursor.column += utf8.RuneCountInString(passed)
	s.cursor.offset = offset
	return s.cursor.line + 1, s.cursor.column + 1
}

// Excerpt shortens a piece of a document for use in a message.
func Excerpt(text string) string {
	const most = 60
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
