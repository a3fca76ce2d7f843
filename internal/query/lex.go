package query

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// valueKind says how a value was written.
type valueKind uint8

const (
	bareValue valueKind = iota
	quotedValue
	patternValue
)

// value is a word, a phrase or a regular expression.
type value struct {
	kind       valueKind
	text       string
	prefix     bool // it ends in *
	start, end int
}

// lexer reads the parts of a query from left to right.
type lexer struct {
	text  string
	at    int
	depth int // of open parentheses
}

func (l *lexer) rest() string { return l.text[l.at:] }

func (l *lexer) skipSpace() {
	l.at = len(l.text) - len(strings.TrimLeftFunc(l.rest(), unicode.IsSpace))
}

func (l *lexer) take(prefix string) bool {
	found := strings.HasPrefix(l.rest(), prefix)
	if found {
		l.at += len(prefix)
	}
	return found
}

// operator reads OR, AND or NOT, if one comes next.
func (l *lexer) operator() string {
	for _, word := range []string{"OR", "AND", "NOT"} {
		if rest, found := strings.CutPrefix(l.rest(), word); found && (endsValue(rest) || rest[0] == '(') {
			l.at += len(word)
			return word
		}
	}
	return ""
}

func endsValue(rest string) bool {
	first, _ := utf8.DecodeRuneInString(rest)
	return rest == "" || first == ')' || unicode.IsSpace(first)
}

// minus reads a negation. Two hyphens begin a word such as --verbose.
func (l *lexer) minus() bool { return !strings.HasPrefix(l.rest(), "--") && l.take("-") }

var fieldNames = regexp.MustCompile(`^[A-Za-z][A-Za-z_,]*:`)

// fields reads the name of a field, or those of several text fields, with the
// colon. A name that is no field's is not read, but returned as unknown.
func (l *lexer) fields() (fields []Field, unknown string) {
	written := fieldNames.FindString(l.rest())
	if written == "" {
		return nil, ""
	}
	names := strings.Split(strings.ToLower(written[:len(written)-1]), ",")
	for _, name := range names {
		if slices.Contains(textFields, Field(name)) || len(names) == 1 && slices.Contains(filterFields, Field(name)) {
			if !slices.Contains(fields, Field(name)) {
				fields = append(fields, Field(name))
			}
			continue
		}
		// These are no attempts at a filter: "Note: this", std::vector, https://...
		if after := l.rest()[len(written):]; endsValue(after) || after[0] == ':' || strings.HasPrefix(after, "//") {
			return nil, ""
		}
		return nil, name
	}
	l.at += len(written)
	return fields, ""
}

// These find the end of a regular expression. After a field's name it may have
// spaces or unescaped slashes, but not both. Without a name it must have a
// special character, since /usr/ is more likely a path.
var (
	fieldPattern   = regexp.MustCompile(`^/((?s:\\.|[^\\/])+|(?:\\.|[^\\\s])+?)/(i?)\)*(?:$|[\s\pZ])`)
	unnamedPattern = regexp.MustCompile(`^/((?s:\\.|[^\\/])*(?:\\.|[|^$*+?\[({])(?s:\\.|[^\\/])*)/(i?)(?:$|[\s\pZ)])`)
)

// value reads the value of a field.
func (l *lexer) value(field Field) (v value, err error) {
	start := l.at
	pattern := fieldPattern
	if field == Anywhere {
		pattern = unnamedPattern
	}
	switch found := pattern.FindStringSubmatch(l.rest()); {
	case found != nil && !slices.Contains(filterFields, field):
		v = value{kind: patternValue, text: found[1]}
		if l.at += len(found[1]) + len("//") + len(found[2]); found[2] == "i" {
			v.text = "(?i)" + v.text
		}
	case l.take(`"`):
		v, err = l.quoted(`"`)
	case l.take("“"), l.take("”"), l.take("„"): // as phones and word processors write them
		v, err = l.quoted(`"“”`)
	default:
		v = l.word()
	}
	v.start, v.end = start, l.at
	return v, err
}

// word reads up to a space, or to a parenthesis that closes a group.
func (l *lexer) word() value {
	text, inner := l.rest(), 0
	for i, r := range text {
		if unicode.IsSpace(r) || r == ')' && inner == 0 && l.depth > 0 {
			text = text[:i]
			break
		}
		if r == '(' {
			inner++
		} else if r == ')' && inner > 0 {
			inner--
		}
	}
	l.at += len(text)
	return value{text: text, prefix: strings.HasSuffix(strings.TrimRight(text, ")"), "*")}
}

// quoted reads up to one of the closing quotes.
func (l *lexer) quoted(closing string) (value, error) {
	var text strings.Builder
	for l.rest() != "" {
		r, size := utf8.DecodeRuneInString(l.rest())
		l.at += size
		switch {
		case strings.ContainsRune(closing, r):
			return value{kind: quotedValue, text: text.String(), prefix: l.take("*")}, nil
		case r == '\\' && l.take(`"`):
			r = '"'
		case r == '\\':
			l.take(`\`)
		}
		text.WriteRune(r)
	}
	return value{}, errorf(`a quote is not closed; add " at the end of the phrase`)
}
