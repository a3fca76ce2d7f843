package sanitize

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/idemfeed/idem/internal/content"
)

// builder writes markup in which every element is closed where a browser would
// close it. It works on tokens, in time that is linear in the input: a tree
// parser refuses deep nesting, and can be made to multiply formatting elements.
type builder struct {
	out     strings.Builder
	open    []openElement
	scope   scope
	anchors anchors
	// These keep a fallback from showing the same thing again: noscript after a
	// lazy picture, embed within object, and styled text after MathML. Any text
	// resets them.
	lastLazyImage, lastEmbed string
	afterFormula             bool
}

// scope is what an element passes on to its content.
type scope struct {
	base   *url.URL
	lines  lineMode
	hidden bool
	inMath bool
}

type openElement struct {
	name    string // as the rules of nesting know it
	closing string // written at its end
	outer   scope
	// separator, in an mfenced element, goes between the children. hasChild is set after the first.
	separator string
	hasChild  bool
}

// rebuild returns markup with only the allowed elements, well nested, and with
// absolute addresses.
func rebuild(markup string, page, base *url.URL, isXML bool) string {
	markup = strings.ToValidUTF8(markup, "\ufffd")
	b := builder{scope: scope{base: base}, anchors: findAnchors(markup, page)}
	if !isXML && strings.Contains(markup, "\n") && !lineMarkup.MatchString(markup) {
		b.scope.lines = typedLines
	}
	b.out.Grow(len(markup))
	tokens := html.NewTokenizer(strings.NewReader(markup))
	tokens.AllowCDATA(isXML)
	for tokens.Next() != html.ErrorToken {
		switch token := tokens.Token(); token.Type {
		case html.TextToken:
			b.text(token.Data)
		case html.EndTagToken:
			b.end(allowedName(token.Data))
		case html.StartTagToken, html.SelfClosingTagToken:
			b.startTag(tokens, token)
		}
	}
	b.closeTo(0)
	return b.out.String()
}

func localName(name string) string {
	if prefix, local, found := strings.Cut(name, ":"); found && prefix != "o" { // Word's <o:p> is no paragraph.
		return local
	}
	return name
}

func allowedName(name string) string {
	name = localName(name)
	return cmp.Or(renamed[name], name)
}

// startTag handles a start tag, and the content of an element that is not kept.
func (b *builder) startTag(tokens *html.Tokenizer, token html.Token) {
	name, attrs, empty := allowedName(token.Data), token.Attr, token.Type == html.SelfClosingTagToken
	if empty || name == "noscript" {
		tokens.NextIsNotRawText()
	}
	switch {
	case name == "svg" && !empty:
		b.drawing(tokens, attrs)
	case name == "script" && !empty && strings.HasPrefix(content.Attribute(attrs, "type"), "math/tex"):
		// MathJax would typeset it. Its source is better than nothing.
		b.start("code", nil)
		b.text(readText(tokens, token.Data))
		b.endInnermost("code")
	case name == "mjx-math" && !empty && content.Attribute(attrs, "aria-hidden") == "true":
		readText(tokens, token.Data) // MathJax's styled text, which its MathML follows
	case name == "lite-youtube":
		b.embed(URL("https://www.youtube.com/watch?v=" + url.QueryEscape(content.Attribute(attrs, "videoid"))))
	case name == "input":
		b.input(attrs)
	case (name == "progress" || name == "meter") && content.Attribute(attrs, "value") != "":
		if b.text(content.Attribute(attrs, "value") + "/" + cmp.Or(content.Attribute(attrs, "max"), "1")); !empty {
			readText(tokens, token.Data) // the same, for browsers that lack the element
		}
	case empty:
		b.start(name, attrs)
		b.endInnermost(name)
	default:
		if b.start(name, attrs); dropped[name] {
			readText(tokens, token.Data)
		}
	}
}

// readText reads up to the end of the element that has just started, and
// returns its text.
func readText(tokens *html.Tokenizer, name string) string {
	var text strings.Builder
	for depth := 1; depth > 0 && tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); {
		case token.Type == html.TextToken:
			text.WriteString(token.Data)
		case token.Type == html.SelfClosingTagToken:
			tokens.NextIsNotRawText()
		case token.Type == html.StartTagToken && token.Data == name:
			depth++
		case token.Type == html.EndTagToken && token.Data == name:
			depth--
		}
	}
	return text.String()
}

func (b *builder) emit(markup string) {
	if !b.scope.hidden {
		b.out.WriteString(markup)
	}
}

func (b *builder) text(text string) {
	if !b.scope.hidden && strings.Trim(text, " \t\n\f\r") != "" {
		b.makeRoomForContent()
		b.lastLazyImage, b.lastEmbed, b.afterFormula = "", "", false
	}
	b.emit(b.scope.lines.markBreaks(html.EscapeString(strings.ReplaceAll(text, "\x00", ""))))
}

// inputSigns stand for the inputs that have a state.
var inputSigns = map[string]struct{ on, off string }{"checkbox": {"☑ ", "☐ "}, "radio": {"◉ ", "○ "}}

func (b *builder) input(attrs []html.Attribute) {
	switch sign := inputSigns[strings.ToLower(content.Attribute(attrs, "type"))]; {
	case isHidden(attrs), content.HasClass(attrs, "margin-toggle"): // Tufte CSS opens its side notes so
	case slices.ContainsFunc(attrs, func(a html.Attribute) bool { return a.Key == "checked" }):
		b.text(sign.on)
	default:
		b.text(sign.off)
	}
}

func (b *builder) start(name string, attrs []html.Attribute) {
	rule, allowed := elements[name]
	if b.scope.inMath && rule.block {
		b.end("math") // as a browser does
	}
	switch {
	case embeds[name] != "":
		address := resolve(b.scope.base, cmp.Or(content.Attribute(attrs, "data-src"), content.Attribute(attrs, embeds[name])))
		if content.MediumOf(content.Attribute(attrs, "type"), address) == content.Picture && isWebAddress(address) && address != b.lastEmbed {
			b.writeImage(address, "", attrs)
			b.lastEmbed = address
		}
		b.embed(address)
	case !allowed, rule.math != b.scope.inMath:
		if id := b.anchors.takeID(name, attrs); id != "" && !b.scope.inMath {
			b.makeRoomForContent()
			b.emit(`<span id="` + id + `"></span>`)
		}
	case name == "img":
		b.image(attrs)
	case b.place(name, rule):
		b.write(name, attrs)
	case rule.block || rule.parents != nil:
		b.emit(" ")
	}
}

func (b *builder) embed(address string) {
	if address == "" || address == b.lastEmbed {
		return
	}
	b.start("p", nil)
	b.start("a", []html.Attribute{{Key: "href", Val: address}})
	b.text(address)
	b.end("a")
	b.end("p")
	b.lastEmbed = address
}

// write writes a start tag with those attributes that are allowed on it.
func (b *builder) write(name string, attrs []html.Attribute) {
	style, outer := content.Attribute(attrs, "style"), b.scope
	tag := styledName(name, style)
	b.separateOperand()
	b.scope = b.scopeWithin(name, style, attrs)
	opening, closing, separator := ">", "</"+tag+">", ""
	switch {
	case elements[name].void:
		opening = "/>"
	case name == "mfenced": // which browsers no longer know
		opening = "><mo>" + html.EscapeString(cmp.Or(content.Attribute(attrs, "open"), "(")) + "</mo>"
		closing = "<mo>" + html.EscapeString(cmp.Or(content.Attribute(attrs, "close"), ")")) + "</mo>" + closing
		separator = separatorOf(attrs)
	}
	b.emit("<" + tag + b.attributeList(name, attrs) + forced[name] + opening)
	if elements[name].void {
		b.scope = outer
	} else {
		b.open = append(b.open, openElement{name: name, closing: closing, outer: outer, separator: separator})
	}
}

// separatorOf returns the first separator of an mfenced element (MathML 3, 3.3.8.2).
func separatorOf(attrs []html.Attribute) string {
	i := slices.IndexFunc(attrs, func(a html.Attribute) bool { return a.Key == "separators" })
	if i < 0 {
		return ","
	}
	for _, first := range strings.TrimSpace(attrs[i].Val) {
		return string(first)
	}
	return ""
}

// separateOperand writes the separator before a further child of an mfenced element.
func (b *builder) separateOperand() {
	if len(b.open) == 0 {
		return
	}
	parent := &b.open[len(b.open)-1]
	if parent.hasChild && parent.separator != "" {
		b.emit("<mo>" + html.EscapeString(parent.separator) + "</mo>")
	}
	parent.hasChild = true
}

func (b *builder) scopeWithin(name, style string, attrs []html.Attribute) scope {
	within := b.scope
	within.base = rebase(within.base, content.Attribute(attrs, "xml:base"))
	within.inMath = within.inMath || name == "math"
	within.hidden = within.hidden || repeatsFormula(attrs, b.afterFormula)
	if name == "pre" || name == "math" {
		within.lines = markupLines
	} else if style != "" && styleKeepLines.MatchString(style) && b.find("pre") < 0 {
		within.lines = allLines
	}
	return within
}

func (b *builder) attributeList(name string, attrs []html.Attribute) string {
	var list strings.Builder
	if id := b.anchors.takeID(name, attrs); id != "" {
		list.WriteString(` id="` + id + `"`)
	}
	if name == "source" || name == "video" || name == "audio" {
		source := content.ReadImage(attrs)
		attrs = append([]html.Attribute{
			{Key: "src", Val: ResolveWeb(b.scope.base, source.Src)}, {Key: "srcset", Val: resolveSrcSet(b.scope.base, source.SrcSet)},
		}, attrs...)
	}
	seen := []string{"id", "loading", "controls", "preload"} // These are never the publisher's.
	for _, attr := range attrs {
		key := strings.TrimPrefix(attr.Key, "xml:")
		rule, ok := attributes[key]
		if !ok || rule.on != nil && !slices.Contains(rule.on, name) || slices.Contains(seen, key) {
			continue
		}
		seen = append(seen, key)
		if value, ok := b.attributeValue(key, attr.Val); ok {
			list.WriteString(" " + key + `="` + html.EscapeString(value) + `"`)
		}
	}
	return list.String()
}

func (b *builder) attributeValue(key, value string) (string, bool) {
	switch key {
	case "href":
		base := b.scope.base
		if strings.HasPrefix(value, "#") { // on the entry's page, whatever xml:base says
			base = cmp.Or(b.anchors.page, base)
		}
		value = cmp.Or(b.anchors.href(value), resolve(base, value), appLink(value))
	case "poster":
		value = ResolveWeb(b.scope.base, value)
	case "width", "height":
		value = strings.TrimSuffix(value, "px")
	case "src", "srcset": // resolved by the caller
	default:
		return value, true
	}
	return value, value != ""
}
