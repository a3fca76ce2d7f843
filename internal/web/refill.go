package web

import (
	"bytes"
	"net/url"
	"slices"

	"golang.org/x/net/html"

	"github.com/idemfeed/idem/internal/content"
)

// refill puts the values of a refused form back into the page that shows the form
// again. path is where the form was sent. A page without that form is unchanged.
func refill(page []byte, path string, sent url.Values) ([]byte, error) {
	document, err := html.Parse(bytes.NewReader(page))
	if err != nil {
		return nil, err
	}
	form := sentForm(document, path, sent)
	if form == nil {
		return page, nil
	}
	used := map[string]int{}
	for _, control := range controlsOf(form) {
		name := attribute(control, "name")
		if refillControl(control, sent[name], used[name]) {
			openDetails(control)
		}
		used[name]++
	}
	var result bytes.Buffer
	err = html.Render(&result, document)
	return result.Bytes(), err
}

// sentForm returns the form that posts to a path. Of several, it is the one whose
// fields agree best with those that were sent.
func sentForm(document *html.Node, path string, sent url.Values) (best *html.Node) {
	bestScore := 0
	for form := range document.Descendants() {
		if form.Type != html.ElementNode || form.Data != "form" || !postsTo(form, path) {
			continue
		}
		score := 0
		for _, control := range controlsOf(form) {
			values, found := sent[attribute(control, "name")]
			switch {
			case attribute(control, "type") == "hidden" && !slices.Contains(values, attribute(control, "value")):
				score--
			case found:
				score += 2
			}
		}
		if score > bestScore {
			best, bestScore = form, score
		}
	}
	return best
}

// postsTo reports whether a form, or one of its buttons, posts to a path.
func postsTo(form *html.Node, path string) bool {
	actions := []string{attribute(form, "action")}
	for n := range form.Descendants() {
		actions = append(actions, attribute(n, "formaction"))
	}
	return attribute(form, "method") == "post" && slices.ContainsFunc(actions, func(action string) bool {
		address, err := url.Parse(action)
		return err == nil && address.Path == path
	})
}

func controlsOf(form *html.Node) (controls []*html.Node) {
	for n := range form.Descendants() {
		if n.Type == html.ElementNode && (n.Data == "input" || n.Data == "select" || n.Data == "textarea") && attribute(n, "name") != "" {
			controls = append(controls, n)
		}
	}
	return controls
}

// refillControl gives a control its value, and reports whether that changed it.
// values are those that were sent under its name, and index counts the controls
// of that name before it.
func refillControl(control *html.Node, values []string, index int) (changed bool) {
	switch kind := attribute(control, "type"); {
	case kind == "hidden", kind == "file", hasAttribute(control, "disabled"):
		return false
	case attribute(control, "autocomplete") == "current-password": // it may be what was wrong
		return false
	case kind == "checkbox", kind == "radio":
		value := "on"
		if hasAttribute(control, "value") {
			value = attribute(control, "value")
		}
		return setFlag(control, "checked", slices.Contains(values, value))
	case index >= len(values):
		return false
	case control.Data == "select":
		return refillSelect(control, values[index])
	case control.Data == "textarea":
		if control.FirstChild == nil {
			control.AppendChild(&html.Node{Type: html.TextNode})
		}
		changed = control.FirstChild.Data != values[index]
		control.FirstChild.Data = values[index]
		return changed
	}
	changed = attribute(control, "value") != values[index]
	removeAttribute(control, "value")
	control.Attr = append(control.Attr, html.Attribute{Key: "value", Val: values[index]})
	return changed
}

// refillSelect selects an option. If the page no longer offers it, it is added,
// since the browser would otherwise choose the first, such as "All feeds".
func refillSelect(control *html.Node, value string) (changed bool) {
	options, found := 0, false
	for option := range control.Descendants() {
		if option.Type != html.ElementNode || option.Data != "option" {
			continue
		}
		chosen := !found && optionValue(option) == value
		// The first option is selected without the attribute too.
		changed = setFlag(option, "selected", chosen) && (!chosen || options > 0) || changed
		options, found = options+1, found || chosen
	}
	if !found {
		option := &html.Node{Type: html.ElementNode, Data: "option", Attr: []html.Attribute{{Key: "value", Val: value}, {Key: "selected"}}}
		option.AppendChild(&html.Node{Type: html.TextNode, Data: "(no longer there)"})
		control.AppendChild(option)
	}
	return changed || !found
}

func optionValue(option *html.Node) string {
	if !hasAttribute(option, "value") && option.FirstChild != nil {
		return option.FirstChild.Data
	}
	return attribute(option, "value")
}

// openDetails opens the details elements around a control.
func openDetails(control *html.Node) {
	for n := range control.Ancestors() {
		if n.Data == "details" {
			setFlag(n, "open", true)
		}
	}
}

func attribute(n *html.Node, name string) string { return content.Attribute(n.Attr, name) }

func hasAttribute(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func removeAttribute(n *html.Node, name string) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

// setFlag adds or removes an attribute that has no value, and reports whether that was a change.
func setFlag(n *html.Node, name string, on bool) (changed bool) {
	changed = hasAttribute(n, name) != on
	removeAttribute(n, name)
	if on {
		n.Attr = append(n.Attr, html.Attribute{Key: name})
	}
	return changed
}
