package feed

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A "feed" tag binds a struct field to a part of an element, for both reading
// and writing:
//
//	"@name"       an attribute; "@prefix:name" is one in a namespace
//	"@name,required"  the same, and written even if it is zero
//	"."           the element's text
//	"name"        a child in the element's own namespace
//	"name/@attr"  the one attribute of such a child
//
// What no field takes, or a field's type cannot hold, goes to the struct's
// Extra, so that it is written back as it came.

type binding struct {
	attrs, children []boundField
	text, extra     []int // field indexes, or nil
}

type boundField struct {
	index         []int
	space, prefix string // of an attribute
	name          string
	attr          string // the child's attribute that has the value
	required      bool
}

var bindings sync.Map // reflect.Type to *binding

func bindingOf(t reflect.Type) *binding {
	if b, ok := bindings.Load(t); ok {
		return b.(*binding)
	}
	b := &binding{}
	for _, field := range reflect.VisibleFields(t) {
		switch tag := field.Tag.Get("feed"); {
		case field.Name == "Extra":
			b.extra = field.Index
		case tag == "":
		case tag == ".":
			b.text = field.Index
		case tag[0] == '@':
			bound := boundField{index: field.Index}
			bound.name, bound.required = strings.CutSuffix(tag[1:], ",required")
			if prefix, name, ok := strings.Cut(bound.name, ":"); ok {
				bound.space, bound.prefix, bound.name = spaceOfPrefix[prefix], prefix, name
			}
			b.attrs = append(b.attrs, bound)
		default:
			name, attr, _ := strings.Cut(tag, "/@")
			b.children = append(b.children, boundField{index: field.Index, name: name, attr: attr})
		}
	}
	bindings.Store(t, b)
	return b
}

func (b *binding) extraOf(v reflect.Value) **Extra {
	return v.FieldByIndex(b.extra).Addr().Interface().(**Extra)
}

// decode fills a struct that has an Extra from an element.
func decode[T any](target *T, el *Element) { decodeStruct(reflect.ValueOf(target).Elem(), el) }

// decodeAppend adds the struct that an element holds to a list.
func decodeAppend[T any](list *[]T, el *Element) *T {
	*list = append(*list, *new(T))
	last := &(*list)[len(*list)-1]
	decode(last, el)
	return last
}

// decodeModule puts an element into the struct of its module, which it
// allocates if need be. It reports false if the struct has no place for it.
func decodeModule[T any](module **T, el *Element) bool {
	was := *module
	v := reflect.ValueOf(ensure(module)).Elem()
	if !bindingOf(v.Type()).decodeChild(v, el) {
		*module = was
		return false
	}
	return true
}

func decodeStruct(v reflect.Value, el *Element) {
	b := bindingOf(v.Type())
	for i := range el.Attrs {
		if a := &el.Attrs[i]; !b.decodeAttr(v, a) {
			keepAttrs(b.extraOf(v), "", *a)
		}
	}
	if b.text != nil {
		if text := el.text(); text != "" && !setScalar(v.FieldByIndex(b.text), text) {
			keepElement(b.extraOf(v), &Element{Text: text})
		}
		return
	}
	if el.Text != "" {
		keepElement(b.extraOf(v), &Element{Text: el.Text})
	}
	for i := range el.Children {
		switch child := &el.Children[i]; {
		case child.Name == "":
			if text := trim(child.Text); text != "" {
				keepElement(b.extraOf(v), &Element{Text: text})
			}
		case child.Space != el.Space || !b.decodeChild(v, child):
			if !child.isEmpty() || child.Space != el.Space {
				keepElement(b.extraOf(v), child)
			}
		}
	}
}

func (b *binding) decodeAttr(v reflect.Value, a *Attr) bool {
	for i := range b.attrs {
		if f := &b.attrs[i]; f.name == a.Name && f.space == a.Space {
			text := trim(a.Value)
			return text == "" || setScalar(v.FieldByIndex(f.index), text) || f.required && strings.Trim(text, "0.") == ""
		}
	}
	return false
}

func (b *binding) decodeChild(v reflect.Value, el *Element) bool {
	for i := range b.children {
		if f := &b.children[i]; f.name == el.Name {
			return b.decodeField(v, f, el)
		}
	}
	return false
}

func (b *binding) decodeField(v reflect.Value, f *boundField, el *Element) bool {
	field := v.FieldByIndex(f.index)
	switch kind := field.Kind(); {
	case kind == reflect.Slice && field.Type().Elem().Kind() == reflect.Struct:
		decodeStruct(grow(field), el)
		return true
	case kind == reflect.Slice:
		return el.Text != "" && len(el.Attrs) == 0 && setScalar(grow(field), el.Text)
	case !field.IsZero():
		return false
	case kind == reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		decodeStruct(field.Elem(), el)
		return true
	case f.attr != "" && len(el.Attrs) > 0:
		return len(el.Attrs) == 1 && el.text() == "" && setScalar(field, trim(el.Attr(f.attr)))
	case len(el.Attrs) > 0 && b.extra == nil, !setScalar(field, el.Text):
		return false
	case len(el.Attrs) > 0:
		keepAttrs(b.extraOf(v), el.Name, el.Attrs...)
	}
	return true
}

// grow adds a zero element to a slice, and returns it.
func grow(slice reflect.Value) reflect.Value {
	n := slice.Len()
	slice.Grow(1)
	slice.SetLen(n + 1)
	return slice.Index(n)
}

// setScalar reports false, and sets nothing, unless text is a value of the
// field's type other than zero.
func setScalar(field reflect.Value, text string) bool {
	switch field.Kind() {
	case reflect.String:
		field.SetString(text)
	case reflect.Bool:
		field.SetBool(text == "true")
	case reflect.Int, reflect.Int64:
		if n, err := strconv.ParseInt(text, 10, field.Type().Bits()); err == nil && n > 0 {
			field.SetInt(n)
		}
	case reflect.Float64:
		if n, err := strconv.ParseFloat(text, 64); err == nil && n > 0 && !math.IsInf(n, 0) {
			field.SetFloat(n)
		}
	default:
		*field.Addr().Interface().(*time.Time), _ = parseDate(text)
	}
	return !field.IsZero()
}

func formatScalar(field reflect.Value) string {
	switch field.Kind() {
	case reflect.String:
		return field.String()
	case reflect.Bool:
		return strconv.FormatBool(field.Bool())
	case reflect.Int, reflect.Int64:
		return strconv.FormatInt(field.Int(), 10)
	case reflect.Float64:
		return strconv.FormatFloat(field.Float(), 'f', -1, 64)
	}
	return rfc3339(field.Interface().(time.Time))
}

// rfc3339 returns "" for a date that is absent or cannot be written.
func rfc3339(t time.Time) string { return formatDate(t, time.RFC3339Nano) }

func formatDate(t time.Time, layout string) string {
	if !isWritable(t) {
		return ""
	}
	if _, offset := t.Zone(); offset%60 != 0 || max(offset, -offset) >= 24*3600 {
		t = t.UTC()
	}
	return t.Format(layout)
}

// encode fills the empty element el from a struct.
func encode[T any](el Element, source *T) Element {
	return encodeStruct(el, reflect.ValueOf(source).Elem())
}

func encodeStruct(el Element, v reflect.Value) Element {
	b := bindingOf(v.Type())
	var extra *Extra
	if b.extra != nil {
		extra = v.FieldByIndex(b.extra).Interface().(*Extra)
	}
	for _, f := range b.attrs {
		if field := v.FieldByIndex(f.index); !field.IsZero() {
			el.Attrs = append(el.Attrs, Attr{Space: f.space, Prefix: f.prefix, Name: f.name, Value: formatScalar(field)})
		}
	}
	el.Attrs = append(el.Attrs, extra.attrs("")...)
	for _, f := range b.attrs {
		if f.required && el.attrIndex(f.name) < 0 {
			el.Attrs = append(el.Attrs, Attr{Name: f.name, Value: formatScalar(v.FieldByIndex(f.index))})
		}
	}
	if b.text != nil && !v.FieldByIndex(b.text).IsZero() {
		el.Text = formatScalar(v.FieldByIndex(b.text))
	}
	for _, f := range b.children {
		child := Element{Space: el.Space, Prefix: el.Prefix, Name: f.name, Attrs: extra.attrs(f.name)}
		switch field := v.FieldByIndex(f.index); {
		case field.IsZero():
		case field.Kind() == reflect.Slice:
			for i := range field.Len() {
				el.Children = append(el.Children, encodeField(child, f, field.Index(i)))
			}
		default:
			el.Children = append(el.Children, encodeField(child, f, reflect.Indirect(field)))
		}
	}
	el.Children = append(el.Children, extra.elements()...)
	return el
}

func encodeField(el Element, f boundField, field reflect.Value) Element {
	switch {
	case field.Kind() == reflect.Struct && field.Type() != reflect.TypeFor[time.Time]():
		return encodeStruct(el, field)
	case f.attr != "":
		el.Attrs = append(el.Attrs, Attr{Name: f.attr, Value: formatScalar(field)})
	default:
		el.Text = formatScalar(field)
	}
	return el
}
