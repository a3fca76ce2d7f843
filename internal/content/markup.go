package content

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/idemfeed/idem/feed"
)

// Attribute returns the value of the first attribute with that name, or "".
func Attribute(attributes []html.Attribute, name string) string {
	for _, attribute := range attributes {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

// HasClass reports whether the attribute "class" lists a class.
func HasClass(attributes []html.Attribute, class string) bool {
	return slices.Contains(strings.Fields(Attribute(attributes, "class")), class)
}

// Image is what an img or source element shows once the site's scripts have run.
type Image struct {
	Src, SrcSet string // as written; either may be empty
	// Lazy means that a script was meant to load it, in place of a placeholder.
	Lazy bool
	// Tracker means that it is too small to be seen, and only reports the reader.
	Tracker bool
}

// The attributes in which lazy-loading scripts keep the real addresses.
var (
	lazySrc    = []string{"data-src", "data-lazy-src", "data-original", "data-lazy", "data-original-src", "data-actualsrc", "data-echo", "data-cfsrc"}
	lazySrcSet = []string{"data-srcset", "data-lazy-srcset", "data-original-set"}
)

var (
	// placeholder matches the address of a picture that stands in until the real one is loaded.
	placeholder = regexp.MustCompile(`(?i)^$|^data:|^about:|(?:blank|placeholder|spacer|lazy|loading|transparent|pixel|1x1|empty|gr[ae]y)[^/]*$`)
	tinyStyle   = regexp.MustCompile(`(?i)(?:^|;)\s*(?:width|height)\s*:\s*[01]px`)
)

// ReadImage reads the attributes of an img or source element.
func ReadImage(attributes []html.Attribute) Image {
	value := func(name string) string { return strings.TrimSpace(Attribute(attributes, name)) }
	lazy := func(names []string) string {
		for _, name := range names {
			if isLazyAddress(value(name)) {
				return value(name)
			}
		}
		return ""
	}
	image := Image{Src: lazy(lazySrc), SrcSet: lazy(lazySrcSet), Lazy: true}
	if image.Src == "" && image.SrcSet == "" && value("srcset") == "" {
		image.Src = pictureBehindPlaceholder(attributes)
	}
	if image.Src != "" || image.SrcSet != "" {
		return image
	}
	tiny := func(name string) bool { return slices.Contains([]string{"0", "1", "0px", "1px"}, value(name)) }
	isTracker := tiny("width") && tiny("height") || len(tinyStyle.FindAllString(value("style"), 2)) == 2
	return Image{Src: value("src"), SrcSet: value("srcset"), Tracker: isTracker}
}

// isLazyAddress is false for a switch, a placeholder, and a pattern that a script fills in.
func isLazyAddress(value string) bool {
	return value != "" && value != "true" && value != "false" && !strings.HasPrefix(value, "data:") && !strings.Contains(value, "{")
}

// pictureBehindPlaceholder looks for the real address in attributes of any name, if src has none.
func pictureBehindPlaceholder(attributes []html.Attribute) string {
	for _, a := range attributes {
		value, namesSource := strings.TrimSpace(a.Val), strings.HasSuffix(a.Key, "-src") || a.Key == "data-url" || a.Key == "data-image"
		if isLazyAddress(value) && (namesSource || strings.HasPrefix(a.Key, "data-") && MediumOf("", value) == Picture) {
			if placeholder.MatchString(strings.TrimSpace(Attribute(attributes, "src"))) {
				return value
			}
			break
		}
	}
	return ""
}

// Address returns Src, else the first address of SrcSet.
func (i Image) Address() string {
	for field := range strings.FieldsSeq(cmp.Or(i.Src, i.SrcSet)) {
		return cmp.Or(i.Src, strings.TrimRight(field, ","))
	}
	return ""
}

// Embeds returns the addresses of the pictures, players and frames in a text,
// as written and in order. Trackers are left out.
func Embeds(text feed.Text) []string {
	return addressesIn(text, embedAddress)
}

// Links returns the addresses that a text links to, as written and in order.
func Links(text feed.Text) []string {
	if text.Src != "" {
		return []string{text.Src}
	}
	return addressesIn(text, linkAddress)
}

func addressesIn(text feed.Text, addressOf func(html.Token) string) (addresses []string) {
	if !isMarkup(text) || !strings.Contains(text.Value, "=") {
		return nil
	}
	for token := range tokensOf(text, false) {
		if address := addressOf(token); address != "" {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

func embedAddress(token html.Token) string {
	switch token.DataAtom {
	case atom.Img, atom.Audio, atom.Video, atom.Source, atom.Iframe, atom.Embed:
		if image := ReadImage(token.Attr); !image.Tracker {
			return image.Address()
		}
	}
	return ""
}

func linkAddress(token html.Token) string {
	if token.DataAtom != atom.A {
		return ""
	}
	return Attribute(token.Attr, "href")
}

// tokensOf yields the tags of HTML and, if withText is set, its visible text.
func tokensOf(text feed.Text, withText bool) iter.Seq[html.Token] {
	return func(yield func(html.Token) bool) {
		tokenizer := html.NewTokenizer(strings.NewReader(text.Value))
		tokenizer.AllowCDATA(text.Type == feed.XHTML)
		for kind := tokenizer.Next(); kind != html.ErrorToken; kind = tokenizer.Next() {
			if kind == html.CommentToken || kind == html.DoctypeToken || kind == html.TextToken && !withText {
				continue
			}
			token := tokenizer.Token()
			if kind == html.StartTagToken && (token.DataAtom == atom.Script || token.DataAtom == atom.Style) {
				tokenizer.Next() // its text
			} else {
				tokenizer.NextIsNotRawText()
			}
			if !yield(token) {
				return
			}
		}
	}
}
