package greader

import (
	"io"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

// These limits have room for the longest page of ids, in their longest spelling.
const (
	maxFormSize   = 8 << 20
	maxParameters = maxIDs + 100
)

// form is the parameters of a request's body, and then those of its query.
type form struct{ url.Values }

func readForm(w http.ResponseWriter, r *http.Request, limit int64) (form, error) {
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType == "multipart/form-data" {
		if err := r.ParseMultipartForm(limit); err != nil {
			return form{}, frontend.BadBody(err)
		}
		return form{r.Form}, nil
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return form{}, frontend.BadBody(err)
	}
	return parseForm(string(body) + "&" + r.URL.RawQuery)
}

// parseForm accepts what apps send and url.ParseQuery refuses: a semicolon, more
// than 10,000 parameters, and a value that was not escaped, such as "100% Go".
func parseForm(text string) (form, error) {
	values, count := url.Values{}, 0
	for parameter := range strings.SplitSeq(text, "&") {
		if count++; count > maxParameters {
			return form{}, frontend.Refusef(http.StatusRequestEntityTooLarge, "the request has more than the limit of %d parameters", maxParameters)
		}
		name, value, _ := strings.Cut(parameter, "=")
		values.Add(unescape(name), unescape(value))
	}
	return form{values}, nil
}

var escapes = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)

// unescape keeps a percent sign that starts no escape. An app that leaves
// one may still escape spaces, as in "100%%20Go".
func unescape(text string) string {
	decoded, err := url.QueryUnescape(text)
	if err == nil {
		return decoded
	}
	return escapes.ReplaceAllStringFunc(text, unescape)
}

// required returns the values of a parameter that must have one.
func (f form) required(name, meaning string) ([]string, error) {
	if f.Get(name) == "" {
		return nil, model.Invalidf("the parameter %s, %s, is missing", name, meaning)
	}
	return f.Values[name], nil
}

// number returns a parameter that is a whole number, or 0 if it is absent.
func (f form) number(name string) (int64, error) {
	if f.Get(name) == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(f.Get(name), 10, 64)
	if err != nil || n < 0 {
		return 0, model.Invalidf("the parameter %s must be a whole number from 0 up, which %.40q is not", name, f.Get(name))
	}
	return n, nil
}

// instant returns the first and the last microsecond of a parameter that counts
// from 1970, or zero times if it is absent or 0. The unit follows from its size.
func (f form) instant(name string) (first, last time.Time, err error) {
	n, err := f.number(name)
	if n == 0 {
		return first, last, err
	}
	unit := time.Second
	if n >= 1e15 {
		unit = time.Microsecond
	} else if n >= 1e12 {
		unit = time.Millisecond
	}
	first = time.UnixMicro(n * unit.Microseconds())
	return first, first.Add(unit - time.Microsecond), nil
}

// keys returns the entries that the parameters i name, whether or not they exist.
func (f form) keys() ([]model.Key, error) {
	ids, err := f.required("i", "an item id")
	if err != nil {
		return nil, err
	}
	keys := make([]model.Key, len(ids))
	for i, id := range ids {
		if keys[i], err = parseItemID(id); err != nil {
			return nil, err
		}
	}
	return keys, nil
}
