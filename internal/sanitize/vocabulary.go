package sanitize

import "strings"

// element says how an allowed element nests. The rules are those by which a
// browser closes elements unasked (HTML Standard, 13.2.6.4).
type element struct {
	void  bool // has no end tag
	block bool // ends an open paragraph
	math  bool // is allowed within a math element, where nothing else is
	// parents are the only elements that this one may be a child of. The first
	// is supplied when none is open.
	parents []string
	// child is set for the parts of a table that can hold no content of their
	// own. It is supplied for content that stands there all the same.
	child string
}

// mathElements are those of presentation MathML that may stand within math.
var mathElements = strings.Fields(`menclose merror mfenced mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts
	mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none semantics`)

func withMath(elements map[string]element) map[string]element {
	for _, name := range mathElements {
		elements[name] = element{math: true}
	}
	return elements
}

var elements = withMath(map[string]element{
	"a": {}, "abbr": {}, "audio": {}, "b": {}, "bdi": {}, "bdo": {}, "cite": {}, "code": {}, "del": {},
	"dfn": {}, "em": {}, "i": {}, "ins": {}, "kbd": {}, "mark": {}, "picture": {}, "q": {}, "ruby": {},
	"s": {}, "samp": {}, "small": {}, "span": {}, "strong": {}, "sub": {}, "sup": {}, "time": {},
	"math": {}, "u": {}, "var": {}, "video": {},

	"br": {void: true}, "img": {void: true}, "source": {void: true}, "wbr": {void: true},
	"hr": {void: true, block: true},

	"blockquote": {block: true}, "details": {block: true}, "div": {block: true}, "dl": {block: true},
	"figcaption": {block: true}, "figure": {block: true}, "h1": {block: true}, "h2": {block: true},
	"h3": {block: true}, "h4": {block: true}, "h5": {block: true}, "h6": {block: true},
	"ol": {block: true}, "p": {block: true}, "pre": {block: true}, "summary": {block: true},
	"ul": {block: true},

	"li": {parents: []string{"ul", "ol"}},
	"dd": {parents: []string{"dl"}},
	"dt": {parents: []string{"dl"}},
	"rp": {parents: []string{"ruby"}},
	"rt": {parents: []string{"ruby"}},

	"table":   {block: true, child: "td"},
	"caption": {parents: []string{"table"}},
	"tbody":   {parents: []string{"table"}, child: "td"},
	"tfoot":   {parents: []string{"table"}, child: "td"},
	"thead":   {parents: []string{"table"}, child: "td"},
	"tr":      {parents: []string{"tbody", "thead", "tfoot"}, child: "td"},
	"td":      {parents: []string{"tr"}},
	"th":      {parents: []string{"tr"}},
})

// renamed maps an element to the allowed one that stands in for it. Landmarks
// become plain blocks, so that they do not compete with the page's own.
var renamed = map[string]string{
	"address": "div", "article": "div", "aside": "div", "center": "div", "fieldset": "div",
	"footer": "div", "form": "div", "header": "div", "hgroup": "div", "main": "div", "nav": "div",
	"section": "div", "acronym": "abbr", "image": "img", "menu": "ul", "strike": "s", "tt": "code",
	"xmp": "pre", "amp-img": "img", "font": "span", "mlabeledtr": "mtr",
}

// dropped are the elements that are left out with their content.
var dropped = map[string]bool{
	"annotation": true, "annotation-xml": true, "iframe": true, "noembed": true, "noframes": true,
	"script": true, "select": true, "style": true, "template": true, "textarea": true,
	"title": true,
}

// embeds maps each element that becomes a link to the attribute with its address.
var embeds = map[string]string{"embed": "src", "frame": "src", "iframe": "src", "object": "data"}

// attribute says where an attribute is allowed (nil is everywhere), and which
// values (all, if there is no pattern).
type attribute struct {
	on      []string
	pattern string
}

const (
	number     = `^\d{1,4}$`
	webAddress = `^https?://`
	keyword    = `^[a-z -]{1,64}$`
	length     = `^-?[\d.]{1,8}[a-z%]{0,2}$`
)

var attributes = map[string]attribute{
	"dir":   {pattern: `^(?i:ltr|rtl|auto)$`},
	"lang":  {pattern: `^[A-Za-z0-9-]{1,35}$`},
	"title": {},
	"id":    {pattern: `^` + anchorPattern + `$`},

	"href":   {on: []string{"a"}, pattern: webAddress + `|^(mailto|` + strings.Join(appSchemes, "|") + `):|^#` + anchorPattern + `$`},
	"src":    {on: []string{"img", "audio", "video", "source"}, pattern: webAddress + `|^data:image/[\w+.-]+;base64,`},
	"srcset": {on: []string{"img", "source"}, pattern: webAddress},
	"poster": {on: []string{"video"}, pattern: webAddress},

	"alt":      {on: []string{"img"}},
	"sizes":    {on: []string{"img", "source"}},
	"media":    {on: []string{"source"}},
	"type":     {on: []string{"source", "ol"}},
	"width":    {on: []string{"img", "video", "mspace"}, pattern: number + `|^[\d.]{1,8}em$`},
	"height":   {on: []string{"img", "video"}, pattern: number},
	"colspan":  {on: []string{"td", "th"}, pattern: `^\d{1,2}$`},
	"rowspan":  {on: []string{"td", "th", "mtd"}, pattern: `^\d{1,3}$`},
	"scope":    {on: []string{"th"}, pattern: `^(?:row|col)(?:group)?$`},
	"start":    {on: []string{"ol"}, pattern: number},
	"value":    {on: []string{"li"}, pattern: number},
	"open":     {on: []string{"details"}},
	"reversed": {on: []string{"ol"}},
	"datetime": {on: []string{"time", "ins", "del"}},

	"display":       {on: []string{"math"}, pattern: `^(?:block|inline)$`},
	"accent":        {on: mathElements, pattern: keyword},
	"accentunder":   {on: mathElements, pattern: keyword},
	"columnalign":   {on: mathElements, pattern: keyword},
	"columnspan":    {on: []string{"mtd"}, pattern: `^\d{1,2}$`},
	"displaystyle":  {on: mathElements, pattern: keyword},
	"fence":         {on: mathElements, pattern: keyword},
	"largeop":       {on: mathElements, pattern: keyword},
	"mathvariant":   {on: mathElements, pattern: keyword},
	"movablelimits": {on: mathElements, pattern: keyword},
	"notation":      {on: mathElements, pattern: keyword},
	"stretchy":      {on: mathElements, pattern: keyword},
	"linethickness": {on: mathElements, pattern: length},
	"lspace":        {on: mathElements, pattern: length},
	"rspace":        {on: mathElements, pattern: length},
	"scriptlevel":   {on: mathElements, pattern: length},

	"loading":  {on: []string{"img"}, pattern: `^lazy$`},
	"controls": {on: []string{"audio", "video"}},
	"preload":  {on: []string{"audio", "video"}, pattern: `^none$`},
}

// forced are attributes that an element always gets, so that nothing is loaded
// before the reader reaches it.
var forced = map[string]string{
	"img":   ` loading="lazy"`,
	"audio": ` controls="" preload="none"`,
	"video": ` controls="" preload="none"`,
}
