package feed

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/idemfeed/idem/internal/xmlscan"
)

// jsonScanner reads JSON value by value. Unlike encoding/json, it knows
// positions, keeps what came before a fault, and reads past misplaced commas,
// unescaped quotes and values of the wrong type. After any other fault it is at
// the end.
type jsonScanner struct {
	*xmlscan.Source
	valueReader
	pos     int
	depth   int
	stopped bool
	err     error
	buffer  []byte // for unescape
}

// peek returns the first byte of the next token, or 0 at the end.
func (s *jsonScanner) peek() byte {
	for ; s.pos < len(s.Text); s.pos++ {
		if c := s.Text[s.pos]; !isSpace(c) {
			return c
		}
	}
	return 0
}

func (s *jsonScanner) stop(expected string) {
	switch {
	case s.stopped:
	case s.peek() == 0:
		s.Report(s.pos, xmlscan.CutShort, "the document is cut short")
	default:
		s.Report(s.pos, xmlscan.BadSyntax, "invalid JSON: expected "+expected+"; the rest is not read")
	}
	s.pos, s.stopped = len(s.Text), true
}

// fail ends the reading at a limit.
func (s *jsonScanner) fail(err error) { s.pos, s.stopped, s.err = len(s.Text), true, err }

// is reports whether the next value starts with c. Any other value is skipped,
// and is a problem unless it is null.
func (s *jsonScanner) is(c byte, expected string) bool {
	if s.peek() == c {
		return true
	}
	s.reject(expected)
	return false
}

func (s *jsonScanner) reject(expected string) {
	if start := s.pos; s.skip() != "null" && !s.stopped {
		s.addProblem(start, "expected "+expected)
	}
}

// each runs once for each item of the array or object that starts here.
func (s *jsonScanner) each(closer byte, item func() bool) {
	if s.depth++; s.depth > xmlscan.MaxDepth {
		s.fail(ErrTooDeep)
	} else {
		s.pos++
	}
	for first := true; !s.stopped; first = false {
		comma := s.peek() == ','
		if comma {
			s.pos++
		}
		end := s.peek() == closer
		if comma == (first || end) && s.peek() != 0 {
			s.Report(s.pos, xmlscan.BadSyntax, "a comma is missing or in excess")
		}
		if end {
			s.pos++
			break
		}
		if s.addParts(1); !item() {
			break
		}
	}
	s.depth--
}

// items yields before each value of an array. The loop's body reads the value.
func (s *jsonScanner) items(yield func() bool) {
	if s.is('[', "an array") {
		s.each(']', yield)
	}
}

// members yields the names in an object. The loop's body reads each value.
func (s *jsonScanner) members() iter.Seq[string] {
	return func(yield func(string) bool) {
		if !s.is('{', "an object") {
			return
		}
		s.each('}', func() bool {
			if s.peek() != '"' {
				s.stop("a name in quotes")
				return false
			}
			name := s.quoted()
			if s.peek() != ':' {
				s.stop("a colon")
				return false
			}
			s.pos++
			return yield(name)
		})
	}
}

// skip reads any value. It returns a number or a literal as written, and else "".
func (s *jsonScanner) skip() string {
	switch s.peek() {
	case '{':
		for range s.members() {
			s.skip()
		}
	case '[':
		for range s.items {
			s.skip()
		}
	case '"':
		s.quoted()
	default:
		start := s.pos
		for s.pos < len(s.Text) && (isLetter(s.Text[s.pos]) || isDigit(s.Text[s.pos]) || strings.IndexByte("+-.", s.Text[s.pos]) >= 0) {
			s.pos++
		}
		if s.pos == start || s.pos == len(s.Text) {
			s.stop("a value")
		}
		return s.Text[start:s.pos]
	}
	return ""
}

// keep reads any value into extra.
func (s *jsonScanner) keep(extra **Extra, name string) {
	start := s.pos
	s.skip()
	s.keepFrom(start, extra, name)
}

// keepFrom puts the value that has been read since start into extra.
func (s *jsonScanner) keepFrom(start int, extra **Extra, name string) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(s.Original()[start:s.pos])); err == nil {
		ensure(extra).Members = append(ensure(extra).Members, Member{name, compact.String()})
	} else if !s.stopped {
		s.Report(start, xmlscan.BadSyntax, "the value of "+strconv.Quote(xmlscan.Excerpt(name))+" is invalid JSON")
	}
}

// string reads and trims a string. A number counts as its digits.
func (s *jsonScanner) string() string {
	if c := s.peek(); isDigit(c) || c == '-' {
		return s.skip()
	}
	if !s.is('"', "a string") {
		return ""
	}
	return trim(s.quoted())
}

// number reads a positive number, in quotes or not.
func (s *jsonScanner) number() float64 {
	s.peek()
	start := s.pos
	text := s.string()
	if n, err := strconv.ParseFloat(text, 64); err == nil && n >= 0 && n < 1<<53 {
		return n
	}
	if text != "" {
		s.addProblem(start, "expected a number of 0 or more")
	}
	return 0
}

func (s *jsonScanner) quoted() string {
	start := s.pos + 1
	end := start
	for {
		i := strings.IndexByte(s.Text[end:], '"')
		if i < 0 {
			s.pos = len(s.Text)
			s.stop("a closing quote")
			return ""
		}
		end += i
		backslashes := 0
		for s.Text[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			if endsString(s.Text[end+1:]) {
				break
			}
			s.Report(end, xmlscan.BadSyntax, `a quote inside a string; write \"`)
		}
		end++
	}
	s.pos = end + 1
	if raw := s.Text[start:end]; strings.IndexByte(raw, '\\') < 0 {
		return raw
	}
	return s.unescape(start, end)
}

// endsString decides, by what follows it, whether a quote ends its string or
// comes from a template that does not escape, as in "<a href="x">".
func endsString(after string) bool {
	next := trimLeft(after)
	if next == "" {
		return true
	}
	switch next[0] {
	case ':', '}', ']':
		return true
	case ',':
		next = trimLeft(next[1:])
		isLiteral := func(word string) bool { return strings.HasPrefix(next, word[:min(len(word), len(next))]) }
		return next == "" || !isLetter(next[0]) || isLiteral("true") || isLiteral("false") || isLiteral("null")
	}
	return next[0] == '"' && len(next) < len(after) // a comma is missing
}

var jsonEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescape drops NUL, which no other format and few databases can hold.
func (s *jsonScanner) unescape(start, end int) string {
	out := slices.Grow(s.buffer[:0], end-start)
	for rest := s.Text[start:end]; ; {
		i := strings.IndexByte(rest, '\\')
		if i < 0 {
			s.buffer = append(out, rest...)
			return s.Overwrite(start, end, s.buffer)
		}
		out = append(out, rest[:i]...)
		rest = rest[i:]
		if c := jsonEscapes[rest[1]]; c != 0 {
			out = append(out, c)
			rest = rest[2:]
			continue
		}
		r, ok := unicodeEscape(rest)
		if !ok {
			s.Report(end-len(rest), xmlscan.BadSyntax, "invalid escape in a string")
			out = append(out, '\\')
			rest = rest[1:]
			continue
		}
		rest = rest[len(`\u0000`):]
		if low, _ := unicodeEscape(rest); utf16.DecodeRune(r, low) != utf8.RuneError {
			r, rest = utf16.DecodeRune(r, low), rest[len(`\u0000`):]
		}
		if r != 0 {
			out = utf8.AppendRune(out, r)
		}
	}
}

func unicodeEscape(text string) (rune, bool) {
	if len(text) < len(`\u0000`) || text[:2] != `\u` {
		return 0, false
	}
	n, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(n), err == nil
}
