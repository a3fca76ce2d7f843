package auth

import (
	"cmp"
	"regexp"
	"strings"
)

// marker is a part of a User-Agent, and the name that it stands for.
type marker struct{ part, name string }

// Browsers and systems also mention those that they derive from, so the most specific come first.
var (
	browsers = []marker{
		{"Edg", "Edge"}, {"OPR/", "Opera"}, {"SamsungBrowser/", "Samsung Internet"}, {"Firefox/", "Firefox"}, {"FxiOS/", "Firefox"},
		{"Chrome/", "Chrome"}, {"CriOS/", "Chrome"}, {"Safari/", "Safari"},
	}
	systems = []marker{
		{"Android", "Android"}, {"iPhone", "iPhone"}, {"iPad", "iPad"}, {"Windows", "Windows"},
		{"Macintosh", "macOS"}, {"CrOS", "ChromeOS"}, {"Linux", "Linux"},
	}
	productName = regexp.MustCompile(`^[A-Za-z][\w -]{0,39}`)
)

// clientName names the browser or app with a User-Agent, for the list of logins.
func clientName(userAgent string) string {
	if product := strings.TrimSpace(productName.FindString(userAgent)); product != "Mozilla" {
		return cmp.Or(product, "unknown")
	}
	name := cmp.Or(firstMarker(browsers, userAgent), "browser")
	if system := firstMarker(systems, userAgent); system != "" {
		return name + " on " + system
	}
	return name
}

func firstMarker(markers []marker, userAgent string) string {
	for _, m := range markers {
		if strings.Contains(userAgent, m.part) {
			return m.name
		}
	}
	return ""
}
