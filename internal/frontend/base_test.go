package frontend

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestBase(t *testing.T) {
	r := httptest.NewRequest(http.MethodGet, "http://localhost:8080/", nil)
	for address, want := range map[string]string{
		"":                             "http://localhost:8080/x",
		"https://example.org":          "https://example.org/x",
		" HTTPS://Example.ORG:443/a/ ": "https://example.org/a/x",
		"http://example.org:443//a//b": "http://example.org:443/a/b/x",
		"http://[::1]:80/":             "http://[::1]/x",
	} {
		if base, err := ParseBase(address); err != nil || base.URL(r, "/x") != want {
			t.Errorf("%q gives %q and %v, want %q", address, base.URL(r, "/x"), err, want)
		}
	}
	for _, address := range []string{"example.org", "/idem", "ftp://example.org", "https://", "https://a:hunter2@example.org", "https://example.org/?a", "https://example.org/a b"} {
		if _, err := ParseBase(address); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives the error %v", address, err)
		}
	}
}
