package query

import (
	"regexp"
	"strings"
	"time"
)

var escapeQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// Quote returns a value in quotes, as it can follow the colon of any field.
func Quote(value string) string { return `"` + escapeQuotes.Replace(value) + `"` }

// patternParts matches quoted text, an escape sequence or a slash.
var patternParts = regexp.MustCompile(`(?s)\\Q.*?(?:\\E|$)|\\.|/`)

// FormatPattern returns the clause that looks for a regular expression in one
// or more text fields. It tells case apart as package regexp does.
func FormatPattern(pattern string, fields ...Field) string {
	if ignoresCase(pattern) && !strings.HasPrefix(pattern, "(?i)") {
		pattern = "(?-i)" + pattern
	}
	return joinFields(fields, ",") + ":/" + patternParts.ReplaceAllStringFunc(pattern, escapeSlashes) + "/"
}

func escapeSlashes(part string) string {
	if quoted, found := strings.CutPrefix(part, `\Q`); found {
		part = regexp.QuoteMeta(strings.TrimSuffix(quoted, `\E`))
	} else if part != "/" {
		return part
	}
	return strings.ReplaceAll(part, "/", `\/`)
}

func joinFields(fields []Field, separator string) string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = string(field)
	}
	return strings.Join(names, separator)
}

// plainValue matches values that need no quotes after a colon.
var plainValue = regexp.MustCompile(`^[\pL\d][\pL\d./:_-]*$`)

// Rewrite returns a query's text with other values for its feed: and folder:
// clauses. All else stays as it was typed.
func Rewrite(text string, replace func(field Field, value string) string) (string, error) {
	parsed, err := Parse(text, time.Now())
	if err != nil {
		return "", err
	}
	var out strings.Builder
	done := 0
	for clause := range parsed.Clauses() {
		if clause.Field != Feed && clause.Field != Folder {
			continue
		}
		if value := replace(clause.Field, clause.Value); value != clause.Value {
			if !strings.HasSuffix(text[:clause.start], ":") || !plainValue.MatchString(value) {
				value = Quote(value)
			}
			out.WriteString(text[done:clause.start] + value)
			done = clause.end
		}
	}
	return out.String() + text[done:], nil
}
