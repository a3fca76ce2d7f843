package fetch

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxAddress is the length, in bytes, of the longest address that is accepted.
const MaxAddress = 8192

// Address is a feed's address, with its credentials set apart.
type Address struct {
	URL      string
	Username string
	Password string
}

// WithCredentials returns the text that ParseAddress reads as this address.
func (a Address) WithCredentials() string {
	if a.Username == "" && a.Password == "" {
		return a.URL
	}
	return strings.Replace(a.URL, "://", "://"+url.UserPassword(a.Username, a.Password).String()+"@", 1)
}

var (
	schemePrefix = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*):`)
	// What follows the colon of host:port or of user:password@host.
	portOrPassword = regexp.MustCompile(`^(\d+([/?#]|$)|[^/?#]*@)`)
)

// ParseAddress reads an address as a person types or pastes it. It drops
// surrounding space and a #fragment, turns feed: and similar schemes into web
// addresses, supplies a missing scheme (http for localhost and IP addresses,
// otherwise https), and splits off user:password@. All else stays as given. An
// error never quotes credentials.
func ParseAddress(text string) (Address, error) {
	text = strings.TrimFunc(text, isInvisible)
	if strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">") {
		text = text[1 : len(text)-1]
	}
	switch {
	case text == "":
		return Address{}, errors.New("the address is empty")
	case len(text) > MaxAddress:
		return Address{}, fmt.Errorf("the address is longer than the limit of %d bytes", MaxAddress)
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return Address{}, errors.New("the address contains a control character or is not UTF-8")
	}
	scheme, rest, err := splitScheme(text)
	if err != nil {
		return Address{}, err
	}

	var address Address
	authority := rest[:strings.IndexAny(rest+"/", "/?#")]
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		user, password, _ := strings.Cut(authority[:at], ":")
		address.Username, address.Password = unescape(user), unescape(password)
		rest = rest[at+1:]
	}
	parsed, err := parseURL(nil, "http://"+rest)
	if err != nil || !isWeb(parsed) || strings.HasPrefix(parsed.Host, ".") {
		return Address{}, invalidAddress(rest)
	}
	if scheme == "" {
		scheme = likelyScheme(parsed)
	}
	rest, _, _ = strings.Cut(rest, "#")
	address.URL = scheme + "://" + strings.TrimRightFunc(rest, isInvisible)
	return address, nil
}

func isInvisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// splitScheme returns http, https or, where the text leaves it open, nothing.
func splitScheme(text string) (scheme, rest string, err error) {
	match := schemePrefix.FindStringSubmatch(text)
	if match == nil {
		return "", strings.TrimPrefix(text, "//"), nil
	}
	scheme, rest = strings.ToLower(match[1]), text[len(match[0]):]
	switch scheme {
	case "http", "https":
		return scheme, strings.TrimLeft(rest, "/"), nil
	case "feeds":
		return "https", strings.TrimLeft(rest, "/"), nil
	case "feed", "itpc", "pcast", "podcast":
		// Both feed://host/ and feed:https://host/ are in use.
		rest = strings.TrimLeft(rest, "/")
		if lower := strings.ToLower(rest); strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://") {
			return splitScheme(rest)
		}
		return "http", rest, nil
	}
	if scheme != "mailto" && portOrPassword.MatchString(rest) {
		return "", text, nil
	}
	if strings.Contains(rest, "@") && !strings.HasPrefix(rest, "//") && scheme != "mailto" {
		return "", "", invalidAddress(text) // the "scheme" may be a user name
	}
	return "", "", fmt.Errorf("%s: addresses are not supported; give one that starts with http:// or https://", scheme)
}

func invalidAddress(text string) error {
	if strings.Contains(text, "@") {
		return errors.New("the address is not valid; in a user name or password, write / as %2F, ? as %3F and # as %23")
	}
	return fmt.Errorf("%q is not a web address; one looks like https://example.org/feed.xml", shorten(text))
}

func likelyScheme(address *url.URL) string {
	host := strings.ToLower(address.Hostname())
	_, err := netip.ParseAddr(host)
	if port := address.Port(); port == "80" || port != "443" && (err == nil || host == "localhost") {
		return "http"
	}
	return "https"
}

// unescape leaves a % that starts no escape as the person typed it.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
