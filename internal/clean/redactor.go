package clean

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// Redactor recognises what would give a subscription's address away. The zero value
// hides nothing.
//
// It cannot hide every part of an address, since a site's links share the host
// and often the directory with its feed. It hides the address as a whole, each
// part that looks like a token, and what lies in a directory that may be one.
type Redactor struct {
	// addresses count only where they end; parts count anywhere. Both are folded.
	addresses, parts []string
}

const (
	// shortestToken keeps a value such as "1" from being sought on its own.
	shortestToken = 8
	// omission stands for a word that was withheld.
	omission = "[…]"
)

var (
	// secretName matches the names of parameters and directories that announce a secret.
	secretName = regexp.MustCompile(`(?i)(^private|token|secret|password|(^|[-_.]|api|auth|access|pass|feed|rss|user)(key|pass|auth))$`)
	// secretParameter matches those that do so only in a query.
	secretParameter = regexp.MustCompile(`(?i)^(k|pw|sig|signature|code|hash)$`)
	// unwordy matches a name that is no plain word: it mixes letters with digits,
	// is in capitals, is very long, or says what it is.
	unwordy = regexp.MustCompile(`\pL.*\d|\d.*\pL|\p{Lu}{4}|\pL{16}|.(token|secret)$`)
	word    = regexp.MustCompile(`\S+`)
)

// NewRedactor returns the redactor for a feed's addresses. site is the feed's web page,
// whose directory is taken to be known.
func NewRedactor(site string, addresses ...string) Redactor {
	var d Redactor
	for _, address := range addresses {
		u, err := url.Parse(address)
		if err != nil || u.Host == "" {
			continue
		}
		host := strings.TrimPrefix(fold(u.Host), "www.")
		if target := strings.TrimSuffix(u.RequestURI(), "/"); target != "" {
			d.addresses = append(d.addresses, host+fold(target))
		}
		d.hideParameters(u.RawQuery)
		if d.Reveals(site) {
			site = ""
		}
		d.hidePath(host, u.Path, fold(site)+"/")
	}
	return d
}

func (d *Redactor) hideParameters(query string) {
	for _, parameter := range strings.FieldsFunc(query, func(r rune) bool { return r == '&' || r == ';' }) {
		name, value, _ := strings.Cut(parameter, "=")
		switch announced := secretName.MatchString(name) || secretParameter.MatchString(name); {
		case announced && len(value) >= shortestToken:
			d.parts = append(d.parts, fold(value))
		case announced && value != "":
			d.parts = append(d.parts, fold(parameter))
		default:
			d.hideRandom(unescape(parameter))
		}
	}
}

func (d *Redactor) hidePath(host, path, site string) {
	d.hideRandom(path)
	directories := strings.Split(path, "/")
	prefix, announced := host+"/", false
	for _, name := range directories[min(1, len(directories)-1) : len(directories)-1] {
		prefix += fold(name) + "/"
		if announced || len(name) >= 6 && unwordy.MatchString(name) && !strings.Contains(site, prefix) {
			d.parts = append(d.parts, prefix)
			return
		}
		announced = secretName.MatchString(name)
	}
}

func (d *Redactor) hideRandom(text string) {
	separates := func(r rune) bool { return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, part := range strings.FieldsFunc(text, separates) {
		if looksRandom(part) {
			d.parts = append(d.parts, fold(part))
		}
	}
}

// looksRandom counts the steps between letters and digits, and from small to
// capital letters. Names have a few; random text has one in every two or three.
func looksRandom(part string) bool {
	steps, last := 0, '-'
	for _, r := range part {
		if unicode.IsDigit(last) && unicode.IsLetter(r) || unicode.IsLetter(last) && unicode.IsDigit(r) || unicode.IsLower(last) && unicode.IsUpper(r) {
			steps++
		}
		last = r
	}
	return len(part) >= shortestToken && (steps >= 6 || steps >= 3 && 5*steps >= len(part))
}

// Except returns the redactor without what a known address has too.
func (d Redactor) Except(known string) Redactor {
	known = fold(known)
	shown := func(secret string) bool { return strings.Contains(known, secret) }
	return Redactor{slices.DeleteFunc(slices.Clone(d.addresses), shown), slices.DeleteFunc(slices.Clone(d.parts), shown)}
}

// Reveals reports whether a text, an id or an address holds something hidden.
func (d Redactor) Reveals(text string) bool {
	if len(d.addresses)+len(d.parts) == 0 {
		return false
	}
	text = fold(text)
	return slices.ContainsFunc(d.parts, func(part string) bool { return strings.Contains(text, part) }) ||
		slices.ContainsFunc(d.addresses, func(address string) bool { return endsIn(text, address) })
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
func (d Redactor) Text(text string) string {
	if !d.Reveals(text) {
		return text
	}
	return word.ReplaceAllStringFunc(text, func(word string) string {
		if d.Reveals(word) {
			return omission
		}
		return word
	})
}

// HTML returns sanitised markup without the words and attributes that reveal something.
func (d Redactor) HTML(markup string) string {
	if !d.Reveals(html.UnescapeString(markup)) {
		return markup
	}
	var out strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.TextToken {
			token.Data = d.Text(token.Data)
		}
		token.Attr = slices.DeleteFunc(token.Attr, func(a html.Attribute) bool { return d.Reveals(a.Val) })
		out.WriteString(token.String())
	}
	return out.String()
}

// fold undoes what lets one address be spelled in many ways.
func fold(text string) string { return strings.ToLower(unescape(unescape(text))) }

var escapes = regexp.MustCompile(`(%[0-9A-Fa-f]{2})+`)

// unescape decodes percent-encoding, and passes over a stray percent sign.
func unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(run string) string {
		decoded, _ := url.PathUnescape(run) // the pattern admits only what it accepts
		return decoded
	})
}
