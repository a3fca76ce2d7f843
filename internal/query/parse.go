package query

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Parse reads a query. Relative dates count back from now, and days begin in
// now's time zone, so a stored query is parsed again for each use. Any error is
// an [*Error].
func Parse(text string, now time.Time) (Query, error) {
	switch {
	case utf8.RuneCountInString(text) > MaxLength:
		return Query{}, errorf("it is longer than the limit of %d characters", MaxLength)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return Query{}, errorf("it is not UTF-8 text")
	case strings.TrimSpace(text) == "":
		return Query{}, errorf("it is empty; give a word, a \"phrase\" or a filter such as is:starred")
	}
	p := parser{lexer: lexer{text: text}, now: now}
	all, err := p.sequence([]Field{Anywhere})
	if err != nil {
		return Query{}, err
	}
	if len(all) == 0 {
		return Query{}, errorf("it has no letters or digits to search for")
	}
	return join(And, all), nil
}

func errorf(format string, arguments ...any) error {
	return &Error{Reason: fmt.Sprintf(format, arguments...)}
}

// UnknownFieldError explains why a clause with an UnknownField finds nothing.
func UnknownFieldError(clause Clause) error {
	return errorf("%s: is not a field, and no entry has the text %s; the fields are %s. To look for the text all the same, put it in quotes",
		clause.UnknownField, Quote(clause.Value), joinFields(slices.Concat(textFields, filterFields), ", "))
}

func missingOperand(operator string) error {
	return errorf(`%s needs a word or phrase on each side; to search for the word itself, write "%[1]s"`, operator)
}

type parser struct {
	lexer
	now          time.Time
	terms        int
	instructions int // of all regular expressions
}

func join(operator Operator, operands []Query) Query {
	if len(operands) == 1 {
		return operands[0]
	}
	return Query{Operator: operator, Operands: operands}
}

// sequence reads the queries that must all hold, up to the end of the group or
// of the text. A parenthesis without a partner is no error, since searches have
// such text as ":)". fields are those of a value that names none.
func (p *parser) sequence(fields []Field) (all []Query, err error) {
	var alternatives []Query
	pending := "" // an operator that waits for its right side
	for p.skipSpace(); p.rest() != "" && (p.depth == 0 || !p.take(")")); p.skipSpace() {
		switch operator := p.operator(); {
		case operator == "NOT":
			return nil, errorf(`to leave a word out, write -word; to search for NOT, write "NOT"`)
		case operator != "" && (pending != "" || alternatives == nil):
			return nil, missingOperand(operator)
		case operator != "":
			pending = operator
			continue
		}
		operand, err := p.operand(fields)
		if err != nil {
			return nil, err
		}
		if operand == nil {
			continue
		}
		if pending != "OR" && alternatives != nil {
			all, alternatives = append(all, join(Or, alternatives)), nil
		}
		alternatives, pending = append(alternatives, *operand), ""
	}
	if pending != "" {
		return nil, missingOperand(pending)
	}
	if alternatives != nil {
		all = append(all, join(Or, alternatives))
	}
	return all, nil
}

// operand reads a clause or a group. It returns nil for mere punctuation.
func (p *parser) operand(fields []Field) (*Query, error) {
	negated := p.minus()
	named, unknown := p.fields()
	if named != nil {
		fields = named
	}
	operator, read := Or, func() ([]Query, error) { return p.clauses(fields, named != nil, unknown) }
	if p.take("(") {
		operator, read = And, func() ([]Query, error) { return p.group(fields) }
	}
	operands, err := read()
	if err != nil || len(operands) == 0 {
		return nil, err
	}
	query := join(operator, operands)
	query.Negated = query.Negated != negated
	return &query, nil
}

func (p *parser) group(fields []Field) ([]Query, error) {
	if p.depth++; p.depth > MaxDepth {
		return nil, errorf("its parentheses are nested deeper than the limit of %d", MaxDepth)
	}
	defer func() { p.depth-- }()
	return p.sequence(fields)
}

// clauses reads one value, and returns a clause for it in each of the fields.
func (p *parser) clauses(fields []Field, named bool, unknown string) ([]Query, error) {
	v, err := p.value(fields[0])
	if err != nil {
		return nil, err
	}
	if named && strings.TrimSpace(v.text) == "" {
		return nil, errorf("%s: needs a value right after the colon, as in %[1]s:%s", fields[0], exampleOf(fields[0]))
	}
	clause, err := p.clause(fields[0], v)
	if err != nil || fields[0] == Anywhere && clause.Pattern == nil && len(clause.Phrase.Tokens) == 0 {
		return nil, err
	}
	if p.terms++; p.terms > MaxTerms {
		return nil, errorf("it has more than the limit of %d words, phrases and filters", MaxTerms)
	}
	var queries []Query
	for _, field := range fields {
		clause.Field, clause.UnknownField = field, unknown
		queries = append(queries, Query{Clause: clause})
	}
	return queries, nil
}

func exampleOf(field Field) string {
	examples := map[Field]string{
		Feed: `"Harbour News"`, Folder: "Work", Author: "Mori", Is: Unread, Has: Audio, After: "2026-03-01", Before: "7d",
		URL: "example.org/sport",
	}
	if example, ok := examples[field]; ok {
		return example
	}
	return "ferry"
}

var keywords = map[Field][]string{
	Is:  {Unread, Read, Starred, Updated, Future},
	Has: {Audio, Video, Picture, Enclosure},
}

func (p *parser) clause(field Field, v value) (clause Clause, err error) {
	clause = Clause{Value: v.text, start: v.start, end: v.end}
	switch {
	case field == Feed, field == Folder:
	case field == Is, field == Has:
		if clause.Value = strings.ToLower(v.text); field == Has && clause.Value == "image" {
			clause.Value = Picture
		}
		if !slices.Contains(keywords[field], clause.Value) {
			err = errorf("%q is not a value of %s:; use %[2]s:%s", v.text, field, strings.Join(keywords[field], ", "+string(field)+":"))
		}
	case field == After, field == Before:
		var ok bool
		if clause.Time, ok = ParseDate(v.text, p.now); !ok {
			err = errorf("%q is not a date; write %s:2026-03-01, or an age such as 12h, 7d, 2w, 6m or 1y", v.text, field)
		}
	case v.kind == patternValue:
		clause.Pattern, err = p.compile(v.text)
	case v.kind == bareValue && strings.HasPrefix(v.text, "/") && field != Anywhere && field != URL && field != Comments:
		err = errorf("the regular expression after %s: is not closed; add / at its end", field)
	default:
		clause.Phrase = newPhrase(v.text, v.prefix)
	}
	return clause, err
}
