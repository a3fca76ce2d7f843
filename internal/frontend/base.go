// Package frontend holds what the HTTP frontends share: where the server is found, how
// an entry is shown, and how an error becomes an answer.
package frontend

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"
)

// Base is the address under which people reach the server. The zero value is
// the root of whichever host a request names.
type Base struct {
	scheme, host, path string
}

// ParseBase reads an address such as https://example.org/idem/. The empty
// string gives the zero Base.
func ParseBase(address string) (Base, error) {
	if address = strings.TrimSpace(address); address == "" {
		return Base{}, nil
	}
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return Base{}, errors.New("the base URL must be a whole http or https address, such as https://example.org/idem")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return Base{}, errors.New("the base URL cannot have a user name, a query or a fragment")
	case u.EscapedPath() != u.Path || strings.Contains(u.Path, ";"):
		return Base{}, errors.New("the path of the base URL cannot have spaces, semicolons or other characters that need escaping")
	}
	// A browser leaves the usual port out of an origin.
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return Base{
		scheme: u.Scheme,
		host:   strings.TrimSuffix(strings.ToLower(u.Host), usualPort),
		path:   strings.TrimSuffix(path.Clean("/"+u.Path), "/"),
	}, nil
}

// Path is the sub-path, such as "/idem", or "". A frontend sees requests without
// it, and puts it before each link and redirect.
func (b Base) Path() string { return b.path }

// Host is the host and port, or "" for the zero Base.
func (b Base) Host() string { return b.host }

// Origin is the scheme, host and port, or "" for the zero Base.
func (b Base) Origin() string {
	if b.host == "" {
		return ""
	}
	return b.scheme + "://" + b.host
}

// URL returns the whole address of a path, such as "/api/v1/feeds", as the
// sender of r would ask for it.
func (b Base) URL(r *http.Request, path string) string {
	switch {
	case b.host != "":
		return b.Origin() + b.path + path
	case b.secure(r):
		return "https://" + r.Host + path
	}
	return "http://" + r.Host + path
}

// SetCookie sets a cookie that scripts, other sites and other paths do not get.
// A negative lifetime deletes it.
func (b Base) SetCookie(w http.ResponseWriter, r *http.Request, name, value string, lifetime time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, MaxAge: int(lifetime.Seconds()), Path: cmp.Or(b.path, "/"),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: b.secure(r),
	})
}

// secure reports whether the sender of r uses TLS, which a proxy may have taken off.
func (b Base) secure(r *http.Request) bool {
	first, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Proto"), ",")
	return b.scheme == "https" || r.TLS != nil || strings.EqualFold(first, "https") ||
		strings.Contains(strings.ToLower(r.Header.Get("Forwarded")), "proto=https")
}
