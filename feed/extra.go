package feed

import "slices"

// Extra holds what the model has no field for: unknown elements, attributes
// and JSON members, repeats of an element that may occur once, and values that
// could not be read. Its methods accept a nil receiver.
type Extra struct {
	Attrs    []Attr    `json:"attrs,omitempty"`
	Elements []Element `json:"elements,omitempty"`
	Members  []Member  `json:"members,omitempty"`
}

// Element is an XML element. In mixed content, each run of text is a child
// without a Name.
type Element struct {
	Space    string    `json:"space,omitempty"` // the namespace's URI
	Prefix   string    `json:"prefix,omitempty"`
	Name     string    `json:"name,omitempty"`
	Attrs    []Attr    `json:"attrs,omitempty"`
	Text     string    `json:"text,omitempty"` // trimmed; empty if there are Children
	Children []Element `json:"children,omitempty"`
}

// Attr is an XML attribute.
type Attr struct {
	Space  string `json:"space,omitempty"` // the namespace's URI
	Prefix string `json:"prefix,omitempty"`
	Name   string `json:"name"`
	Value  string `json:"value"`
	// On names the child element that has the attribute, such as "guid", if
	// that child has no Extra of its own.
	On string `json:"on,omitempty"`
}

// Member is a member of a JSON object, such as an extension "_name".
type Member struct {
	Name string `json:"name"`
	JSON string `json:"json"` // the encoded value
}

// Element returns the first element with this namespace URI and name, or nil.
func (x *Extra) Element(space, name string) *Element {
	for i := range x.elements() {
		if el := &x.Elements[i]; el.Name == name && el.Space == space {
			return el
		}
	}
	return nil
}

// Attr returns the value of the attribute with this name and no namespace.
func (el *Element) Attr(name string) string {
	if i := el.attrIndex(name); i >= 0 {
		return el.Attrs[i].Value
	}
	return ""
}

func (x *Extra) elements() []Element {
	if x == nil {
		return nil
	}
	return x.Elements
}

// attrs returns the attributes of the child named on, or with "" its own.
func (x *Extra) attrs(on string) (attrs []Attr) {
	if x == nil {
		return nil
	}
	for _, a := range x.Attrs {
		if a.On == on {
			a.On = ""
			attrs = append(attrs, a)
		}
	}
	return attrs
}

func (el *Element) attrIndex(name string) int {
	for i := range el.Attrs {
		if a := &el.Attrs[i]; a.Name == name && a.Space == "" {
			return i
		}
	}
	return -1
}

// takeAttr removes an attribute, and returns its trimmed value.
func (el *Element) takeAttr(name string) string {
	i := el.attrIndex(name)
	if i < 0 {
		return ""
	}
	value := el.Attrs[i].Value
	el.Attrs = slices.Delete(el.Attrs, i, i+1)
	return trim(value)
}

// text returns the text of the element and all its descendants.
func (el *Element) text() string {
	if len(el.Children) == 0 {
		return el.Text
	}
	return trim(string(el.appendText(nil)))
}

func (el *Element) appendText(text []byte) []byte {
	text = append(text, el.Text...)
	for i := range el.Children {
		text = el.Children[i].appendText(text)
	}
	return text
}

func (el *Element) isEmpty() bool {
	return el.Text == "" && len(el.Attrs) == 0 && len(el.Children) == 0
}

// ensure returns *p, which it first allocates if need be.
func ensure[T any](p **T) *T {
	if *p == nil {
		*p = new(T)
	}
	return *p
}

func keepElement(x **Extra, el *Element) { keepElements(x, *el) }

func keepElements(x **Extra, elements ...Element) {
	if len(elements) == 0 {
		return
	}
	extra := ensure(x)
	extra.Elements = append(extra.Elements, elements...)
	copyAttrs(extra.Elements[len(extra.Elements)-len(elements):])
}

// copyAttrs copies attributes out of the reader's scratch space.
func copyAttrs(elements []Element) {
	for i := range elements {
		el := &elements[i]
		el.Attrs = append([]Attr(nil), el.Attrs...)
		copyAttrs(el.Children)
	}
}

// keepAttrs keeps attributes in the order of their elements' names, which
// unlike document order is the same after writing.
func keepAttrs(x **Extra, on string, attrs ...Attr) {
	if len(attrs) == 0 {
		return
	}
	extra := ensure(x)
	at := len(extra.Attrs)
	for at > 0 && extra.Attrs[at-1].On > on {
		at--
	}
	extra.Attrs = slices.Insert(extra.Attrs, at, attrs...)
	for i := range attrs {
		extra.Attrs[at+i].On = on
	}
}
