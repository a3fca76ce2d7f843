package fetch

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// Response is a successful answer.
type Response struct {
	Status int
	Header http.Header
	// NotModified is set for a 304, which has no Body.
	NotModified bool
	// Body is the document, decompressed.
	Body []byte
	// ContentType is the media type in lower case, without parameters.
	ContentType string
	// Charset is the label that HTTP gave, if any.
	Charset string

	// URL is the address that answered, the base for relative links.
	URL string
	// Redirected reports that a redirect led there.
	Redirected bool
	// PermanentURL is where the leading permanent redirects end, or empty if
	// the feed has not moved. A feed with credentials never moves to a host
	// that may not have them.
	PermanentURL string
	// Reach is what to pass with the next request for this feed, at its
	// PermanentURL if it has one. It is never ReachUnknown.
	Reach Reach

	// ETag and LastModified are the validators to send next time, exactly as
	// received. Where a 304 leaves one out, it is the request's.
	ETag         string
	LastModified string
	// Lifetime is for how much longer the cache headers call the document fresh.
	Lifetime time.Duration
}

// Release hands Body back for later responses to reuse. Calling it is
// optional; nothing may refer to Body afterwards.
func (r *Response) Release() {
	recycle(r.Body)
	r.Body = nil
}

func (x *exchange) newResponse(answer *http.Response) *Response {
	r := &Response{
		Status:       answer.StatusCode,
		Header:       answer.Header,
		NotModified:  answer.StatusCode == http.StatusNotModified,
		URL:          x.address.String(),
		Redirected:   x.hops > 0,
		Reach:        cmp.Or(x.reach, ReachPublic),
		ETag:         answer.Header.Get("Etag"),
		LastModified: answer.Header.Get("Last-Modified"),
		Lifetime:     lifetime(answer.Header, time.Now()),
	}
	// A chain that ends where it began, having set a cookie, is no move.
	if x.permanent != x.origin && !slices.Contains([]string{x.permanent.String(), r.URL}, x.origin.String()) {
		r.PermanentURL = x.permanent.String()
	}
	if r.NotModified {
		r.ETag = cmp.Or(r.ETag, x.request.ETag)
		r.LastModified = cmp.Or(r.LastModified, x.request.LastModified)
	} else {
		r.ContentType, r.Charset = contentType(answer.Header)
	}
	return r
}

// HTML returns the Body of a web page in UTF-8.
func (r *Response) HTML() io.Reader { return DecodePage(r.Body, r.Charset) }

// DecodePage returns a web page as UTF-8, given the charset that it was served with, or "".
func DecodePage(body []byte, label string) io.Reader {
	if label == "" && utf8.Valid(body) { // the library looks only at the first kilobyte
		label = "utf-8"
	}
	encoding, _, _ := charset.DetermineEncoding(body, "text/html; charset="+label)
	return encoding.NewDecoder().Reader(bytes.NewReader(body))
}

// HeaderLink is one link of a Link header (RFC 8288).
type HeaderLink struct {
	URL   string   // as written, so possibly relative
	Rel   []string // in lower case
	Type  string
	Title string
}

var (
	headerLink    = regexp.MustCompile(`<([^>]*)>((?:[^,"]|"(?:[^"\\]|\\.)*")*)`)
	linkParameter = regexp.MustCompile(`;\s*([^\s=;]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s;]*))`)
)

// Links returns the links of the Link headers.
func (r *Response) Links() []HeaderLink {
	var links []HeaderLink
	for _, match := range headerLink.FindAllStringSubmatch(strings.Join(r.Header["Link"], ","), -1) {
		link := HeaderLink{URL: match[1]}
		// Backward, since the first of a repeated parameter counts.
		for _, parameter := range slices.Backward(linkParameter.FindAllStringSubmatch(match[2], -1)) {
			switch value := parameter[2] + parameter[3]; strings.ToLower(parameter[1]) {
			case "rel":
				link.Rel = strings.Fields(strings.ToLower(value))
			case "type":
				link.Type = value
			case "title":
				link.Title = strings.ReplaceAll(value, `\"`, `"`)
			}
		}
		links = append(links, link)
	}
	return links
}

func contentType(header http.Header) (mediaType, charset string) {
	// A bad parameter still yields the type, and a bad type yields nothing.
	mediaType, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return mediaType, parameters["charset"]
}

// lifetime is the freshness that remains to a response (RFC 9111, 4.2).
func lifetime(header http.Header, now time.Time) time.Duration {
	var fresh time.Duration
	found := false
	for directive := range strings.SplitSeq(strings.Join(header["Cache-Control"], ","), ",") {
		name, value, hasValue := strings.Cut(strings.TrimSpace(directive), "=")
		switch name = strings.ToLower(name); {
		case name == "no-store", name == "no-cache" && !hasValue:
			return 0
		case name == "max-age" && !found:
			fresh, _ = seconds(strings.Trim(value, `"`))
			found = true
		}
	}
	if !found {
		fresh, _ = untilDate(header, "Expires", now)
	}
	age, _ := seconds(header.Get("Age"))
	return max(fresh-age, 0)
}

// retryAfter reads the Retry-After header (RFC 9110, 10.2.3).
func retryAfter(header http.Header, now time.Time) (time.Duration, bool) {
	if wait, ok := seconds(header.Get("Retry-After")); ok {
		return wait, true
	}
	return untilDate(header, "Retry-After", now)
}

// seconds reads delta-seconds, which saturate at 2^31 (RFC 9111, 1.2.2).
func seconds(text string) (time.Duration, bool) {
	if text == "" {
		return 0, false
	}
	n, err := strconv.ParseUint(text, 10, 31)
	return time.Duration(n) * time.Second, err == nil || errors.Is(err, strconv.ErrRange)
}

// untilDate measures to a header's date by the server's clock, if it gave it.
func untilDate(header http.Header, name string, now time.Time) (time.Duration, bool) {
	text := header.Get(name)
	if text == "" {
		return 0, false
	}
	date, err := http.ParseTime(text)
	if err != nil {
		return 0, false
	}
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent
	}
	return max(date.Sub(now), 0), true
}
