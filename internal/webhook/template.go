package webhook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"
)

// Any account may write a template, so its cost is bounded. It has no loops, calls
// or variables, so each action runs at most once; and all that its functions
// produce, which includes all that it prints, counts against maxProduced.
const (
	// MaxTemplate is the size, in bytes, of the longest template.
	MaxTemplate = 16 << 10
	maxProduced = 2 << 20
)

// escaperName is the function that render appends to each action.
const escaperName = "escape"

// allowedBuiltins are the functions of text/template that produce no new text.
var allowedBuiltins = []string{"and", "or", "not", "eq", "ne"}

// render executes a template. Each value that it prints is escaped for the content type.
func render(text, contentType string, m message) ([]byte, error) {
	contentType = strings.ToLower(contentType)
	functions := newFunctions(escaperFor(contentType))
	t, err := template.New("body").Funcs(functions).Parse(text)
	if err != nil {
		return nil, err
	}
	if len(t.Templates()) > 1 || t.Tree == nil {
		return nil, errors.New("a template cannot define other templates")
	}
	if err := prepare(t.Root, functions); err != nil {
		return nil, err
	}
	var body bytes.Buffer
	if err := t.Execute(&body, m); err != nil {
		return nil, err
	}
	if strings.Contains(contentType, "json") {
		if err := json.Unmarshal(body.Bytes(), new(json.RawMessage)); err != nil {
			return nil, fmt.Errorf(`the template does not give valid JSON (%w); put each value inside quotes, as in "{{.Title}}"`, err)
		}
	}
	return body.Bytes(), nil
}

// prepare refuses what a template may not use, and appends the escaper to each action.
func prepare(node parse.Node, functions template.FuncMap) error {
	var children []parse.Node
	switch n := node.(type) {
	case *parse.TextNode, *parse.StringNode, *parse.NumberNode, *parse.DotNode:
	case *parse.FieldNode:
		if _, found := reflect.TypeFor[message]().FieldByName(n.Ident[0]); !found || len(n.Ident) > 1 {
			return fmt.Errorf("the template has the unknown field %.40s", n)
		}
	case *parse.IdentifierNode:
		if functions[n.Ident] == nil && !slices.Contains(allowedBuiltins, n.Ident) {
			return fmt.Errorf("a template cannot use the function %s", n)
		}
	case *parse.ListNode:
		if n != nil {
			children = n.Nodes
		}
	case *parse.ActionNode:
		n.Pipe.Cmds = append(n.Pipe.Cmds, &parse.CommandNode{NodeType: parse.NodeCommand, Pos: n.Pos, Args: []parse.Node{parse.NewIdentifier(escaperName).SetPos(n.Pos)}})
		children = []parse.Node{n.Pipe}
	case *parse.IfNode:
		children = []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.WithNode:
		children = []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.PipeNode:
		for _, variable := range n.Decl {
			children = append(children, variable)
		}
		for _, command := range n.Cmds {
			children = append(children, command.Args...)
		}
	default:
		return fmt.Errorf("a template can use fields, functions, if and with, but not %.40s", node)
	}
	for _, child := range children {
		if err := prepare(child, functions); err != nil {
			return err
		}
	}
	return nil
}

// newFunctions returns the functions for one execution of a template.
func newFunctions(escape func(string) string) template.FuncMap {
	produced := 0
	count := func(text string) (string, error) {
		if produced += len(text); produced > maxProduced {
			return "", fmt.Errorf("the template produces more than the limit of %d MiB", maxProduced>>20)
		}
		return text, nil
	}
	counted := func(convert func(string) string) func(string) (string, error) {
		return func(text string) (string, error) { return count(convert(text)) }
	}
	return template.FuncMap{
		escaperName: func(value any) (string, error) { return count(escape(fmt.Sprint(value))) },
		"clip":      func(limit int, text string) (string, error) { return count(clip(max(limit, 1), text)) },
		"html":      counted(html.EscapeString),
		"xml":       counted(strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace),
		"markdown":  counted(func(text string) string { return markdownSyntax.ReplaceAllString(text, `\$0`) }),
		"urlquery":  counted(url.QueryEscape),
	}
}

var markdownSyntax = regexp.MustCompile("[\\\\*_~`|<>\\[\\]]|^[-#]")

func escaperFor(contentType string) func(string) string {
	switch {
	case strings.Contains(contentType, "json"):
		return escapeJSON
	case strings.Contains(contentType, "urlencoded"):
		return url.QueryEscape
	case strings.Contains(contentType, "xml"), strings.Contains(contentType, "html"):
		return html.EscapeString
	}
	return func(text string) string { return text }
}

// escapeJSON returns text as it stands between the quotes of a JSON string.
func escapeJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string can always be encoded
	return string(quoted[1 : len(quoted)-1])
}
