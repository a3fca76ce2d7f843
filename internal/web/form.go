package web

import (
	"errors"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

// uploadMemory is how much of an upload is kept in memory, and not in a temporary file.
const uploadMemory = 32 << 20

// parseForm reads a request's fields. Request.FormValue would hide an error.
func parseForm(r *http.Request) error {
	if err := r.ParseForm(); err != nil {
		return frontend.BadBody(err)
	}
	if err := r.ParseMultipartForm(uploadMemory); err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return frontend.BadBody(err)
	}
	for _, values := range r.Form {
		for _, value := range values {
			if !utf8.ValidString(value) || strings.ContainsRune(value, 0) {
				return model.Invalidf("the request has a field that is not UTF-8 text")
			}
		}
	}
	return nil
}

// field returns what was typed into a field, without space around it.
func field(r *http.Request, name string) string { return strings.TrimSpace(r.FormValue(name)) }

type integer interface{ ~int | ~int64 }

func positive[N integer](text string) (N, bool) {
	number, err := strconv.ParseInt(text, 10, 64)
	return N(number), err == nil && number > 0
}

// pathNumber returns the key or number in a request's path.
func pathNumber[N integer](r *http.Request, name string) (N, error) {
	number, ok := positive[N](r.PathValue(name))
	if !ok {
		return 0, notFound(nil, nil, r)
	}
	return number, nil
}

// formNumber returns the positive number in a field.
func formNumber[N integer](r *http.Request, name string) (N, error) {
	return parseNumber[N](name, r.FormValue(name))
}

// optionalNumber is formNumber for a field that may be left out, which gives 0.
func optionalNumber[N integer](r *http.Request, name string) (N, error) {
	if r.FormValue(name) == "" {
		return 0, nil
	}
	return formNumber[N](r, name)
}

func parseNumber[N integer](name, text string) (N, error) {
	number, ok := positive[N](text)
	if !ok {
		return 0, model.Invalidf("“%s” must be a number above 0, which “%s” is not", name, text)
	}
	return number, nil
}

// formKeys returns the keys in the fields called "key", or nil if there are none.
func formKeys(r *http.Request) ([]model.Key, error) {
	var keys []model.Key
	for _, text := range r.Form["key"] {
		key, err := parseNumber[model.Key]("key", text)
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, nil
}

// localAddress reduces an address from a request to a path on this server,
// so that a redirect to it cannot lead to another site.
func localAddress(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "" || parsed.Host != "" {
		return "/"
	}
	own := url.URL{Path: path.Join("/", parsed.Path), RawQuery: parsed.Query().Encode(), Fragment: parsed.Fragment}
	return own.String()
}

// withQuery adds fields to an address that has no fragment.
func withQuery(address string, fields url.Values) string {
	switch {
	case len(fields) == 0:
		return address
	case strings.Contains(address, "?"):
		return address + "&" + fields.Encode()
	}
	return address + "?" + fields.Encode()
}

func decimal[N integer](number N) string { return strconv.FormatInt(int64(number), 10) }
