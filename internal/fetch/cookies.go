package fetch

import (
	"net/http"
	"slices"
	"strings"
)

// cookiesOf returns the cookies that an answer sets. Their names and values are
// as written (RFC 6265, 5.2): net/http would drop one that holds JSON or a
// bracket, and put quotes around one with a space.
func cookiesOf(answer *http.Response) (cookies []*http.Cookie) {
	for _, line := range answer.Header["Set-Cookie"] {
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, named := strings.Cut(pair, "=")
		if cookie, err := http.ParseSetCookie("name=value;" + attributes); err == nil && named {
			cookie.Name, cookie.Value = strings.TrimSpace(name), strings.TrimSpace(value)
			cookies = append(cookies, cookie)
		}
	}
	return cookies
}

// addCookies adds cookies to those that the request has, replacing any of the same name.
func addCookies(request *http.Request, cookies []*http.Cookie) {
	if len(cookies) == 0 {
		return
	}
	var pairs []string
	for pair := range strings.SplitSeq(request.Header.Get("Cookie"), ";") {
		name, _, _ := strings.Cut(strings.TrimSpace(pair), "=")
		if name != "" && !slices.ContainsFunc(cookies, func(c *http.Cookie) bool { return c.Name == name }) {
			pairs = append(pairs, strings.TrimSpace(pair))
		}
	}
	for _, cookie := range cookies {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	request.Header.Set("Cookie", strings.Join(pairs, "; "))
}
