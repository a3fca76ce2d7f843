package sanitize

import "slices"

// maxDepth bounds nesting. Deeper elements are dropped, and their text is kept.
const maxDepth = 64

// place closes and opens elements until one called name may start. It reports
// false if that would nest too deeply.
func (b *builder) place(name string, rule element) bool {
	if rule.parents != nil {
		if i := b.find(rule.parents...); i >= 0 {
			b.closeTo(i + 1)
			return true
		}
		parent := rule.parents[0]
		if !b.place(parent, elements[parent]) {
			return false
		}
		b.write(parent, nil)
		return true
	}
	if rule.block {
		b.end("p")
	}
	if name == "a" || isHeading(name) {
		b.end(name)
	}
	b.makeRoomForContent()
	return rule.void || len(b.open) < maxDepth
}

// makeRoomForContent opens a cell if the innermost element is part of a table's frame.
func (b *builder) makeRoomForContent() {
	if len(b.open) > 0 {
		if child := elements[b.open[len(b.open)-1].name].child; child != "" {
			b.start(child, nil)
		}
	}
}

// find returns the position of the innermost open element with one of the
// names, or -1. Like a browser, it does not look outside the current table.
func (b *builder) find(names ...string) int {
	for i, e := range slices.Backward(b.open) {
		if slices.Contains(names, e.name) {
			return i
		}
		if e.name == "table" {
			break
		}
	}
	return -1
}

func (b *builder) end(name string) {
	i := b.find(name)
	if isHeading(name) {
		i = b.find("h1", "h2", "h3", "h4", "h5", "h6")
	}
	if i >= 0 {
		b.closeTo(i)
	}
}

func isHeading(name string) bool {
	return len(name) == 2 && name[0] == 'h' && name[1] >= '1' && name[1] <= '6'
}

func (b *builder) endInnermost(name string) {
	if last := len(b.open) - 1; last >= 0 && b.open[last].name == name {
		b.closeTo(last)
	}
}

// closeTo closes elements until depth of them are left.
func (b *builder) closeTo(depth int) {
	for _, e := range slices.Backward(b.open[depth:]) {
		b.emit(e.closing)
		b.scope, b.afterFormula = e.outer, b.afterFormula || e.name == "math" && !b.scope.hidden
	}
	b.open = b.open[:depth]
}
