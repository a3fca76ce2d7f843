package sanitize

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"image"
	_ "image/gif" // for the size of a placeholder
	_ "image/png" // likewise
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/idemfeed/idem/internal/content"
)

// RewritePictures replaces the web address of each picture in the result of
// [HTML] or [Entry], for example by that of a proxy.
func RewritePictures(markup string, rewrite func(address string) string) string {
	var out strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		for i, attr := range token.Attr {
			switch {
			case attr.Key == "srcset":
				token.Attr[i].Val = mapSrcSet(attr.Val, rewrite)
			case (attr.Key == "poster" || attr.Key == "src" && token.Data == "img") && isWebAddress(attr.Val):
				token.Attr[i].Val = rewrite(attr.Val)
			}
		}
		out.WriteString(token.String())
	}
	return out.String()
}

// image writes an img element, or its description if it has no usable address.
func (b *builder) image(attrs []html.Attribute) {
	source := content.ReadImage(attrs)
	set := resolveSrcSet(b.scope.base, source.SrcSet)
	address := cmp.Or(b.pictureAddress(source.Src), content.Image{SrcSet: set}.Address())
	alt := content.Attribute(attrs, "alt")
	switch {
	case source.Tracker, isHidden(attrs) && !source.Lazy:
	case address == "", alt != "" && (content.HasClass(attrs, "wp-smiley") || content.HasClass(attrs, "emoji")):
		b.text(alt) // only the site's style sheet makes an emoji's picture small
	case address != b.lastLazyImage:
		b.writeImage(address, set, attrs)
		if source.Lazy {
			b.lastLazyImage = address
		}
	}
}

func (b *builder) writeImage(address, set string, attrs []html.Attribute) {
	b.makeRoomForContent()
	b.write("img", slices.Concat([]html.Attribute{{Key: "src", Val: address}, {Key: "srcset", Val: set}}, attrs, styledSize(attrs)))
}

// drawing reads an svg element and writes it as a picture. Icons that are
// marked as decoration are left out.
func (b *builder) drawing(tokens *html.Tokenizer, attrs []html.Attribute) {
	address, title := readDrawing(tokens, attrs)
	if address != "" && content.Attribute(attrs, "aria-hidden") != "true" {
		b.writeImage(address, "", []html.Attribute{{Key: "alt", Val: title}, {Key: "id", Val: content.Attribute(attrs, "id")}})
	}
}

// pictureAddress returns a web address or a checked data: address, or "".
func (b *builder) pictureAddress(address string) string {
	mediaType, data := decodeData(address)
	switch mediaType {
	case "":
		return ResolveWeb(b.scope.base, address)
	case "image/svg+xml":
		tokens := html.NewTokenizer(strings.NewReader(strings.ToValidUTF8(string(data), "\ufffd")))
		tokens.AllowCDATA(true)
		for tokens.Next() != html.ErrorToken {
			if token := tokens.Token(); token.Type == html.StartTagToken && token.Data == "svg" {
				address, _ = readDrawing(tokens, token.Attr)
				return address
			}
		}
	}
	return rasterAddress(mediaType, data)
}

// decodeData reads a data: address (RFC 2397). For any other the type is "".
func decodeData(address string) (mediaType string, data []byte) {
	header, payload, _ := strings.Cut(address, ",")
	header, isData := strings.CutPrefix(strings.ToLower(header), "data:")
	if !isData {
		return "", nil
	}
	if decoded, err := url.PathUnescape(payload); err == nil {
		payload = decoded
	}
	if data = []byte(payload); strings.HasSuffix(header, ";base64") {
		// What precedes a bad character is kept, as of a picture that was cut short.
		data, _ = base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(payload), ""), "="))
	}
	mediaType, _, _ = strings.Cut(header, ";")
	return mediaType, data
}

// rasterAddress returns a data: address for a picture made of pixels, or "" if
// data is something else or a placeholder of one pixel.
func rasterAddress(mediaType string, data []byte) string {
	detected := http.DetectContentType(data)
	if bytes.HasPrefix(data[min(4, len(data)):], []byte("ftypavif")) { // which net/http does not know
		detected = "image/avif"
	}
	if !strings.HasPrefix(mediaType, "image/") || !strings.HasPrefix(detected, "image/") {
		return ""
	}
	if size, _, err := image.DecodeConfig(bytes.NewReader(data)); err == nil && size.Width*size.Height <= 1 {
		return ""
	}
	return "data:" + detected + ";base64," + base64.StdEncoding.EncodeToString(data)
}
