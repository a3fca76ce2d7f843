package clean

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Redactor finds and removes a feed's addresses and tokens. The zero value removes nothing.
type Redactor struct {
	// All are in the form that fold gives. An address does not match the start of a longer path.
	addresses, directories, tokens []string
	// parts are removed unless the publisher uses them in public.
	parts []part
}

// omission replaces a word that is removed.
const omission = "[…]"

var word = regexp.MustCompile(`\S+`)

// NewRedactor returns the Redactor for a feed's addresses. site is the feed's web
// page, whose address is taken to be public unless it holds a token.
func NewRedactor(site string, addresses ...string) Redactor {
	var r Redactor
	for _, address := range addresses {
		u, err := url.Parse(address)
		if err != nil || u.Host == "" {
			continue
		}
		host := strings.TrimPrefix(fold(u.Host), "www.")
		if target := strings.TrimSuffix(u.RequestURI(), "/"); target != "" {
			r.addresses = append(r.addresses, host+fold(target))
		}
		if r.Reveals(site) {
			site = ""
		}
		sitePath, _, _ := strings.Cut(fold(site), "?")
		r.addQuery(u.RawQuery, sitePath)
		r.addPath(host, u.Path, sitePath+"/")
	}
	return r
}

// AddressHasToken reports whether an address seems to hold a token.
func AddressHasToken(address string) bool {
	r := NewRedactor("", address)
	return len(r.tokens)+len(r.directories) > 0 ||
		slices.ContainsFunc(r.parts, func(p part) bool { return len(p.text) >= minToken || !p.isWord })
}

// RedactAddress returns an address as a warning or a log may have it. Of one that
// seems to hold a token, that is only the scheme and the host.
func RedactAddress(address string) string {
	u, err := url.Parse(address)
	if err != nil || !AddressHasToken(address) {
		return address
	}
	return u.Scheme + "://" + u.Host + "/" + omission
}

// Except returns the Redactor without the parts of an address that is public.
func (r Redactor) Except(public string) Redactor {
	public = fold(public)
	without := func(secrets []string) []string {
		return slices.DeleteFunc(slices.Clone(secrets), func(secret string) bool { return strings.Contains(public, secret) })
	}
	r.addresses, r.directories, r.tokens = without(r.addresses), without(r.directories), without(r.tokens)
	return r.withoutParts(func(p part) bool { return strings.Contains(public, p.text) })
}

// With returns a Redactor that also removes the parts of secrets, such as a password or the values in a cookie.
func (r Redactor) With(secrets ...string) Redactor {
	r.tokens = slices.Clip(r.tokens)
	for _, secret := range secrets {
		for _, part := range strings.FieldsFunc(secret, func(c rune) bool { return c == ';' || c == ' ' }) {
			if _, value, named := strings.Cut(strings.TrimRight(part, "="), "="); named {
				part = value
			}
			if len(part) >= minToken {
				r.tokens = append(r.tokens, fold(part))
			}
		}
	}
	return r
}

// Reveals reports whether a text, an id or an address holds something that must be removed.
func (r Redactor) Reveals(text string) bool {
	if len(r.addresses)+len(r.directories)+len(r.tokens)+len(r.parts) == 0 {
		return false
	}
	text = fold(text)
	contains := func(part string) bool { return strings.Contains(text, part) }
	return slices.ContainsFunc(r.tokens, contains) || slices.ContainsFunc(r.directories, contains) ||
		slices.ContainsFunc(r.addresses, func(address string) bool { return endsIn(text, address) }) ||
		slices.ContainsFunc(r.parts, func(p part) bool { return p.revealedBy(text) })
}

// endsIn reports whether text has the address other than as the start of a longer path.
func endsIn(text, address string) bool {
	for {
		var found bool
		if _, text, found = strings.Cut(text, address); !found {
			return false
		}
		rest := strings.TrimLeft(text, "/.")
		if rest == "" || rest[0] < 0x80 && !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789-_~@", rune(rest[0])) {
			return true
		}
	}
}

// Text returns plain text without the words that reveal something.
func (r Redactor) Text(text string) string {
	if !r.Reveals(text) {
		return text
	}
	return word.ReplaceAllStringFunc(text, func(word string) string {
		if r.Reveals(word) {
			return omission
		}
		return word
	})
}

// HTML returns sanitised markup without the words and attributes that reveal something.
func (r Redactor) HTML(markup string) string {
	if !r.Reveals(html.UnescapeString(markup)) {
		return markup
	}
	var out strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.TextToken {
			token.Data = r.Text(token.Data)
		}
		token.Attr = slices.DeleteFunc(token.Attr, func(a html.Attribute) bool { return r.Reveals(a.Val) })
		out.WriteString(token.String())
	}
	return out.String()
}

// fold makes the spellings of one address equal: it decodes twice, and lowers the case.
func fold(text string) string { return strings.ToLower(unescape(unescape(text))) }

var escapes = regexp.MustCompile(`(%[0-9A-Fa-f]{2})+`)

// unescape decodes percent-encoding, and leaves a stray percent sign.
func unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(run string) string {
		decoded, _ := url.PathUnescape(run) // the pattern admits only what it accepts
		return decoded
	})
}
