package terminal

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// formulaSigns has what stands before each child of a MathML element that
// places its children above or below each other.
var formulaSigns = map[string][]string{
	"mfrac": {"", "/"}, "mroot": {"", "^1/"},
	"msub": {"", "_"}, "msup": {"", "^"}, "msubsup": {"", "_", "^"},
	"munder": {"", "_"}, "mover": {"", "^"}, "munderover": {"", "_", "^"},
}

// formula writes MathML on one line, as in (a+b)/2 or x^2.
func formula(node *html.Node) string {
	if node.Type == html.TextNode {
		return strings.TrimSpace(node.Data)
	}
	var parts []string
	for child := range node.ChildNodes() {
		if part := formula(child); part != "" || child.Type == html.ElementNode {
			parts = append(parts, part)
		}
	}
	for i, sign := range formulaSigns[node.Data] {
		if i < len(parts) {
			parts[i] = sign + grouped(parts[i])
		}
	}
	switch text := strings.Join(parts, ""); node.Data {
	case "msqrt":
		return "√" + grouped(text)
	case "mfrac", "mtext", "mspace": // so that 2½ does not read as 21/2
		return " " + text + " "
	case "mtr":
		return strings.Join(parts, " ")
	case "mtable":
		return strings.Join(parts, "; ")
	default:
		return text
	}
}

// grouped puts parentheses around anything but one number or one character.
func grouped(text string) string {
	if text = strings.TrimSpace(text); len([]rune(text)) <= 1 || !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }) {
		return text
	}
	return "(" + text + ")"
}
