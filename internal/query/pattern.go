package query

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"
)

// maxInstructions bounds the compiled size of a query's regular expressions,
// and so the time that they take for each byte of text.
const maxInstructions = 10_000

var escapeSequence = regexp.MustCompile(`\\.`)

// ignoresCase reports whether a regular expression has no capital letter.
func ignoresCase(pattern string) bool {
	return !strings.ContainsFunc(escapeSequence.ReplaceAllString(pattern, ""), unicode.IsUpper)
}

func (p *parser) compile(pattern string) (*regexp.Regexp, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	var program *syntax.Prog
	if err == nil {
		program, err = syntax.Compile(tree.Simplify())
	}
	if err != nil {
		return nil, errorf("/%s/ is not a regular expression: %s", pattern, strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	if p.instructions += len(program.Inst); p.instructions > maxInstructions {
		return nil, errorf("its regular expressions are too large; use smaller counts in {}")
	}
	if ignoresCase(pattern) {
		pattern = "(?i)" + pattern
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return nil, errorf("%v", err)
	}
	return compiled, nil
}
