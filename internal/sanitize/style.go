package sanitize

import (
	"regexp"
	"slices"

	"golang.org/x/net/html"
)

// Style attributes are dropped. These are the declarations that carry meaning.
var (
	styleHidden    = regexp.MustCompile(`(?i)(?:^|;)\s*display\s*:\s*none`)
	styleKeepLines = regexp.MustCompile(`(?i)(?:^|;)\s*white-space\s*:\s*pre`)
	styleElements  = []struct {
		pattern *regexp.Regexp
		name    string
	}{
		{regexp.MustCompile(`(?i)text-decoration[^;]*line-through`), "s"},
		{regexp.MustCompile(`(?i)font-weight\s*:\s*(?:bold|[6-9]00)`), "b"},
		{regexp.MustCompile(`(?i)font-style\s*:\s*italic`), "i"},
	}
)

// isHidden reports whether an element is not shown on its site. Text is
// kept all the same, since sites fold away text that a script then opens.
func isHidden(attrs []html.Attribute) bool {
	return slices.ContainsFunc(attrs, func(a html.Attribute) bool {
		return a.Key == "hidden" && a.Val != "until-found" || a.Key == "style" && styleHidden.MatchString(a.Val)
	})
}

// styledName returns the element that looks like a span with that style.
func styledName(style string) string {
	for _, element := range styleElements {
		if style != "" && element.pattern.MatchString(style) {
			return element.name
		}
	}
	return "span"
}
