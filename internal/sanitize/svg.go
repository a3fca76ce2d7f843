package sanitize

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/idemfeed/idem/internal/content"
)

// A drawing is shown as an img element with a data: address. There a browser
// runs no script and loads nothing, and the drawing's ids and styles cannot
// reach the page. It is filtered all the same, since a reader can open it in a
// tab of its own.

const (
	svgNamespace   = "http://www.w3.org/2000/svg"
	xhtmlNamespace = "http://www.w3.org/1999/xhtml"
	// maxIconSize is the widest viewBox that is taken for the size of a drawing
	// that gives none. A wider one fills the column.
	maxIconSize = 64
)

var (
	svgShapes = strings.Fields("circle ellipse foreignObject image line path polygon polyline rect text")
	// svgLabels are the elements of HTML in which diagram tools write labels.
	svgLabels   = strings.Fields("b br div em i p span strong")
	svgElements = byLowerCase(slices.Concat(svgShapes, svgLabels, strings.Fields(`clipPath defs feBlend feColorMatrix feComposite
		feDropShadow feFlood feGaussianBlur feMerge feMergeNode feOffset filter g linearGradient marker mask pattern
		radialGradient stop svg switch symbol textPath tspan use`)))
	svgAttributes = byLowerCase(strings.Fields(`alignment-baseline baseline-shift class clip-path clip-rule clipPathUnits color
		cx cy d display dominant-baseline dx dy fill fill-opacity fill-rule filter filterUnits flood-color flood-opacity
		font-family font-size font-style font-weight fx fy gradientTransform gradientUnits height href id in in2
		lengthAdjust letter-spacing marker-end marker-mid marker-start markerHeight markerUnits markerWidth mask maskUnits
		mode offset opacity operator orient overflow paint-order pathLength patternContentUnits patternTransform
		patternUnits points preserveAspectRatio r refX refY result rotate rx ry spreadMethod startOffset stdDeviation
		stop-color stop-opacity stroke stroke-dasharray stroke-dashoffset stroke-linecap stroke-linejoin stroke-miterlimit
		stroke-opacity stroke-width style text-anchor text-decoration textLength transform transform-origin type values
		vector-effect viewBox visibility width x x1 x2 y y1 y2`))

	// outsideReference matches CSS that may refer to anything outside the drawing.
	outsideReference = regexp.MustCompile(`(?i)url\(\s*['"]?[^#'"\s]|@import|image-set|expression|javascript|\\`)
	// notXML matches the characters that would make a drawing ill-formed.
	notXML = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]`)
)

// byLowerCase maps names as the HTML tokenizer gives them to their spelling in SVG.
func byLowerCase(names []string) map[string]string {
	spellings := make(map[string]string, len(names))
	for _, name := range names {
		spellings[strings.ToLower(name)] = name
	}
	return spellings
}

// drawing writes the allowed part of an svg element as an XML document.
type drawing struct {
	out      strings.Builder
	open     []string
	title    string
	hasShape bool
}

// readDrawing reads an svg element whose start tag has just been read. The
// address is empty if the element draws nothing.
func readDrawing(tokens *html.Tokenizer, attrs []html.Attribute) (address, title string) {
	d := drawing{title: content.Attribute(attrs, "aria-label")}
	d.start("svg", withIconSize(attrs))
	for len(d.open) > 0 && tokens.Next() != html.ErrorToken {
		d.token(tokens, tokens.Token())
	}
	d.closeTo(0)
	if !d.hasShape {
		return "", d.title
	}
	return "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString([]byte(notXML.ReplaceAllString(d.out.String(), ""))), d.title
}

func withIconSize(attrs []html.Attribute) []html.Attribute {
	box := strings.Fields(content.Attribute(attrs, "viewbox"))
	if len(box) != 4 || content.Attribute(attrs, "width") != "" || content.Attribute(attrs, "height") != "" {
		return attrs
	}
	if width, err := strconv.ParseFloat(box[2], 64); err != nil || width > maxIconSize {
		return attrs
	}
	return append(attrs, html.Attribute{Key: "width", Val: box[2]}, html.Attribute{Key: "height", Val: box[3]})
}

func (d *drawing) token(tokens *html.Tokenizer, token html.Token) {
	local := localName(token.Data)
	if local == "a" {
		local = "g" // without its address
	}
	name := svgElements[local]
	switch token.Type {
	case html.TextToken:
		d.out.WriteString(html.EscapeString(token.Data))
	case html.EndTagToken:
		for i, open := range slices.Backward(d.open) {
			if open == name {
				d.closeTo(i)
				break
			}
		}
	case html.StartTagToken, html.SelfClosingTagToken:
		tokens.NextIsNotRawText()
		empty := token.Type == html.SelfClosingTagToken || elements[local].void
		switch {
		case slices.Contains(svgLabels, name) && !slices.Contains(d.open, "foreignObject"):
			d.closeTo(0) // the end tag is missing, and the page goes on
		case name != "" && len(d.open) < maxDepth:
			if d.start(name, token.Attr); empty {
				d.closeTo(len(d.open) - 1)
			}
		case empty:
		case local == "style":
			if css := readText(tokens, token.Data); !outsideReference.MatchString(css) {
				d.out.WriteString("<style>" + html.EscapeString(strings.NewReplacer("<![CDATA[", "", "]]>", "").Replace(css)) + "</style>")
			}
		case local == "title":
			d.title = cmp.Or(d.title, readText(tokens, token.Data))
		case local == "desc", local == "metadata", dropped[local]:
			readText(tokens, token.Data)
		}
	}
}

func (d *drawing) start(name string, attrs []html.Attribute) {
	d.out.WriteString("<" + name)
	if name == "svg" {
		d.out.WriteString(` xmlns="` + svgNamespace + `"`)
	} else if slices.Contains(svgLabels, name) {
		d.out.WriteString(` xmlns="` + xhtmlNamespace + `"`)
	}
	var written []string
	for _, attr := range attrs {
		key, value := svgAttributes[strings.TrimPrefix(attr.Key, "xlink:")], attr.Val
		if key == "href" && !strings.HasPrefix(value, "#") {
			mediaType, data := decodeData(value)
			value = rasterAddress(mediaType, data)
		}
		if key != "" && value != "" && !slices.Contains(written, key) && !outsideReference.MatchString(value) {
			written = append(written, key)
			d.out.WriteString(" " + key + `="` + html.EscapeString(value) + `"`)
		}
	}
	d.out.WriteByte('>')
	// A symbol is drawn only where another svg element of the page uses it.
	d.hasShape = d.hasShape || slices.Contains(svgShapes, name) && !slices.Contains(d.open, "symbol")
	d.open = append(d.open, name)
}

func (d *drawing) closeTo(depth int) {
	for _, name := range slices.Backward(d.open[depth:]) {
		d.out.WriteString("</" + name + ">")
	}
	d.open = d.open[:depth]
}
