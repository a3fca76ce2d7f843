// Package picture passes feeds' pictures through the server. Each address is
// signed, so the server fetches only what a feed has named.
package picture

import (
	"bytes"
	"net/http"
	"strconv"
	"strings"
)

const svgType = "image/svg+xml"

// Picture is an image file that is safe to serve with [Picture.Write].
type Picture struct {
	Type string
	Data []byte
}

// Detect returns a file as a picture, or false if it is none that browsers show.
// The type that its server declared counts only for SVG, which has no signature.
func Detect(data []byte, declaredType string) (Picture, bool) {
	detected := http.DetectContentType(data)
	switch {
	case strings.HasPrefix(detected, "image/"):
		return Picture{detected, data}, true
	case len(data) >= 12 && (string(data[4:12]) == "ftypavif" || string(data[4:12]) == "ftypavis"):
		return Picture{"image/avif", data}, true
	case declaredType == svgType && bytes.Contains(data, []byte("<svg")):
		return Picture{svgType, data}, true
	}
	return Picture{}, false
}

// Write answers a request with the picture. An SVG file can hold scripts. The
// policy keeps them from running when the file is opened as a page.
func (p Picture) Write(w http.ResponseWriter, cacheControl string) {
	header := w.Header()
	header.Set("Content-Type", p.Type)
	header.Set("Content-Length", strconv.Itoa(len(p.Data)))
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", cacheControl)
	_, _ = w.Write(p.Data) // a client that has left needs no answer
}
