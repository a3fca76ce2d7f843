package sanitize

import (
	"regexp"
	"slices"

	"golang.org/x/net/html"

	"github.com/idemfeed/idem/internal/content"
)

// Style attributes are dropped. These are the declarations that carry meaning.
var (
	styleHidden    = regexp.MustCompile(`(?i)(?:^|;)\s*display\s*:\s*none`)
	styleKeepLines = regexp.MustCompile(`(?i)(?:^|;)\s*white-space\s*:\s*pre`)
	styleNotBold   = regexp.MustCompile(`(?i)font-weight\s*:\s*(?:normal|400)`)
	styleWidth     = regexp.MustCompile(`(?i)(?:^|;)\s*width\s*:\s*(\d+)px`)
	styleElements  = []struct {
		pattern *regexp.Regexp
		name    string
	}{
		{regexp.MustCompile(`(?i)vertical-align\s*:\s*super`), "sup"},
		{regexp.MustCompile(`(?i)vertical-align\s*:\s*sub`), "sub"},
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

// styledName returns the element that looks like one of that name with that style.
func styledName(name, style string) string {
	switch {
	case style == "":
	case name == "b" && styleNotBold.MatchString(style): // Google Docs puts one around all that is copied
		return "span"
	case name == "span":
		for _, element := range styleElements {
			if element.pattern.MatchString(style) {
				return element.name
			}
		}
	}
	return name
}

// styledSize returns the width attribute that stands for a picture's style, if that has one.
func styledSize(attrs []html.Attribute) []html.Attribute {
	width := styleWidth.FindStringSubmatch(content.Attribute(attrs, "style"))
	if width == nil {
		return nil
	}
	return []html.Attribute{{Key: "width", Val: width[1]}}
}

// repeatsFormula reports whether an element is the styled text or picture that
// KaTeX, MathJax and MediaWiki give beside a formula's MathML or source.
func repeatsFormula(attrs []html.Attribute, afterFormula bool) bool {
	return content.HasClass(attrs, "MathJax_Preview") ||
		afterFormula && (content.Attribute(attrs, "aria-hidden") == "true" || content.HasClass(attrs, "katex-html"))
}
