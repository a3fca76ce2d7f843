package fetch

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// maxMessage is the length, in characters, of what is quoted from a server.
const maxMessage = 160

// serverMessage finds what an error page says beyond its status.
func (x *exchange) serverMessage(answer *http.Response, body []byte) string {
	var text string
	switch mediaType, charset := contentType(answer.Header); {
	case mediaType == "text/html", mediaType == "application/xhtml+xml":
		text = headline(html.NewTokenizer(DecodePage(body, charset)))
	case mediaType == "text/plain", mediaType == "", strings.HasSuffix(mediaType, "json"):
		text = string(bytes.ToValidUTF8(body, nil))
	}
	text = oneLine(x.redact(text))
	rest := strings.TrimSpace(strings.TrimPrefix(text, strconv.Itoa(answer.StatusCode)))
	if rest == "" || strings.EqualFold(rest, http.StatusText(answer.StatusCode)) {
		return ""
	}
	return shorten(text)
}

// headline returns a page's title, or else its first text.
func headline(page *html.Tokenizer) string {
	hidden := false
	for {
		switch page.Next() {
		case html.ErrorToken:
			return ""
		case html.StartTagToken:
			name, _ := page.TagName()
			hidden = string(name) == "script" || string(name) == "style"
		case html.EndTagToken:
			hidden = false
		case html.TextToken:
			if text := bytes.TrimSpace(page.Text()); len(text) > 0 && !hidden {
				return string(text)
			}
		}
	}
}

// redact removes the secrets of the request from text in which a server may have repeated them.
func (x *exchange) redact(text string) string {
	var secrets []string
	// Hiding a very short secret would give it away, and garble the rest.
	add := func(minLength int, texts ...string) {
		for _, secret := range texts {
			for _, spelling := range []string{secret, unescape(secret)} {
				if len(secret) >= minLength && utf8.ValidString(spelling) {
					secrets = append(secrets, spelling)
				}
			}
		}
	}
	parts := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("/&=;, ", r) })
	}
	if r := &x.request; r.hasPassword() { // the user name too, which is often a token
		add(4, base64.RawStdEncoding.EncodeToString([]byte(r.Username+":"+r.Password)), r.Password, r.Username)
	}
	if proxy, err := ParseProxy(x.request.Proxy); err == nil {
		password, _ := proxy.User.Password()
		add(4, password)
	}
	for name, values := range x.request.Header {
		if name != "Content-Type" {
			add(6, parts(strings.Join(values, " "))...)
		}
	}
	for _, address := range []*url.URL{x.origin, x.address} {
		for _, segment := range parts(address.EscapedPath()) {
			shortest := 8 // a shorter word may be in the message by chance
			if strings.ContainsAny(segment, "0123456789-_") {
				shortest = 5
			}
			add(shortest, segment, strings.TrimSuffix(segment, path.Ext(segment)))
		}
		for pair := range strings.SplitSeq(address.RawQuery, "&") {
			value := pair[strings.IndexByte(pair, '=')+1:]
			if add(6, parts(value)...); len(value) >= 3 && len(value) < 6 {
				add(0, pair)
			}
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		text = regexp.MustCompile("(?i)"+regexp.QuoteMeta(secret)).ReplaceAllLiteralString(text, "***")
	}
	return text
}

// oneLine makes text safe to print: single spaces, and nothing unprintable.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, ""), func(r rune) bool {
		return r == ' ' || !unicode.IsPrint(r)
	}), " ")
}

func shorten(text string) string {
	if runes := []rune(text); len(runes) > maxMessage {
		return string(runes[:maxMessage-1]) + "…"
	}
	return text
}
