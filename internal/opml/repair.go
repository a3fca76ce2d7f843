package opml

import (
	"bytes"
	"regexp"
	"strings"
)

const attributeName = `[A-Za-z_][-\w.:]*`

var (
	// structure matches the start of what can follow an outline's start tag.
	structure     = regexp.MustCompile(`(?i)</?outline[\s/>]|</body|</opml|<!--`)
	wellFormedTag = regexp.MustCompile(`^<\w+(\s+` + attributeName + `\s*=\s*("[^"<]*"|'[^'<]*'))*\s*/?>\s*(<|$)`)
	// quotedTag splits a tag at its first and its last double quote.
	quotedTag = regexp.MustCompile(`(?s)^(<\w+\s+` + attributeName + `\s*=\s*")(.*)("\s*/?>\s*)$`)
	// valueToken matches, in this order: an HTML tag within a value, the end of
	// one value with the start of the next, and a character to be escaped.
	valueToken = regexp.MustCompile(`<\w+(\s+` + attributeName + `(\s*=\s*("[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))?)*\s*/?>` +
		`|"\s+` + attributeName + `\s*=\s*"|["<]`)
	valueEscaper = strings.NewReplacer(`"`, "&quot;", "<", "&lt;")
	// These let a tag with single quotes be repaired as one with double quotes.
	doubleQuotes = strings.NewReplacer(`'`, `"`, `"`, "&#34;", "&quot;", "&#34;")
	singleQuotes = strings.NewReplacer(`"`, `'`, "&quot;", "&apos;")
)

// escapeValues repairs the outlines of exporters that copy titles and
// descriptions into attributes without escaping their quotes and markup. Lines
// keep their numbers.
func escapeValues(data []byte) []byte {
	var repaired []byte
	done := 0
	starts := structure.FindAllIndex(data, -1)
	for i := 0; i+1 < len(starts); i++ {
		start, end := starts[i][0], starts[i+1][0]
		if tag := data[start:end]; !wellFormedTag.Match(tag) {
			repaired, done = append(append(repaired, data[done:start]...), escapeTag(tag)...), end
		}
	}
	if done == 0 {
		return data
	}
	return append(repaired, data[done:]...)
}

// escapeTag leaves a tag as it is if a feed's address would end up inside another value.
func escapeTag(tag []byte) []byte {
	if first := bytes.IndexAny(tag, `"'`); first >= 0 && tag[first] == '\'' && !bytes.Contains(tag, []byte(`="`)) {
		return []byte(singleQuotes.Replace(string(escapeTag([]byte(doubleQuotes.Replace(string(tag)))))))
	}
	parts := quotedTag.FindSubmatch(tag)
	if parts == nil {
		return tag
	}
	hidden := len(addressAttribute.FindAll(parts[2], -1))
	values := valueToken.ReplaceAllFunc(parts[2], func(token []byte) []byte {
		if token[0] != '"' || len(token) == 1 {
			return []byte(valueEscaper.Replace(string(token)))
		}
		if addressAttribute.Match(token) {
			hidden--
		}
		return token
	})
	if hidden > 0 {
		return tag
	}
	return bytes.Join([][]byte{parts[1], values, parts[3]}, nil)
}
