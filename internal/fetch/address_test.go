package fetch

import (
	"strings"
	"testing"
)

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]Address{
		"https://A.test/É?b=%7e&a=1 2#x":  {URL: "https://A.test/É?b=%7e&a=1 2"},
		"https://a.test/100%.xml #50%":    {URL: "https://a.test/100%.xml"},
		"\uFEFF <HTTP://a.test>\u00a0\n":  {URL: "http://a.test"},
		"a.test/feed?from=http://b.test":  {URL: "https://a.test/feed?from=http://b.test"},
		"//a.test/@mori.rss":              {URL: "https://a.test/@mori.rss"},
		"a.test:8443/feed":                {URL: "https://a.test:8443/feed"},
		"localhost:8080":                  {URL: "http://localhost:8080"},
		"[::1]:8080/feed":                 {URL: "http://[::1]:8080/feed"},
		"https:/a.test/":                  {URL: "https://a.test/"},
		"feed://a.test/":                  {URL: "http://a.test/"},
		"feed:https://a.test/":            {URL: "https://a.test/"},
		"feed://https://a.test/":          {URL: "https://a.test/"},
		"https://例え.test/":                {URL: "https://例え.test/"},
		"https://mori:p%40ss@a.test/":     {"https://a.test/", "mori", "p@ss"},
		"https://m@b.test:100%:x@a.test/": {"https://a.test/", "m@b.test", "100%:x"},
		"mori:seaweed@a.test/feed":        {"https://a.test/feed", "mori", "seaweed"},
	} {
		if got, err := ParseAddress(text); err != nil || got != want {
			t.Errorf("ParseAddress(%q) = %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestParseAddressErrors(t *testing.T) {
	for text, want := range map[string]string{
		" ":                                 "empty",
		"ftp://mori:seaweed@a.test/":        "ftp: addresses are not supported",
		"javascript:alert(1)":               "javascript: addresses",
		"mailto:mori@a.test":                "mailto: addresses",
		"https://mori:seaweed/x@a.test/":    "write / as %2F",
		"mori:seaweed/x@a.test/":            "write / as %2F",
		"https://mori:seaweed@a.test:port/": "not a web address",
		"https://a.test:70000/":             "not a web address",
		"https://":                          "not a web address",
		"tide tables":                       "not a web address",
		"./feed.xml":                        "not a web address",
		"/srv/feed.xml":                     "not a web address",
		"https://a.test/\x1b[2J":            "control character",
		strings.Repeat("a", MaxAddress+1):   "limit of 8192",
	} {
		_, err := ParseAddress(text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "seaweed") {
			t.Errorf("ParseAddress(%.40q) gives %v, want %q", text, err, want)
		}
	}
}

func FuzzParseAddress(f *testing.F) {
	f.Add(" feed:https://mori:x@a.test:8/é?a=1#b")
	f.Fuzz(func(t *testing.T, text string) {
		first, err := ParseAddress(text)
		if err != nil {
			return
		}
		if second, err := ParseAddress(first.URL); err != nil || second != (Address{URL: first.URL}) {
			t.Fatalf("%q gives %q, and that gives %+v, %v", text, first.URL, second, err)
		}
	})
}
