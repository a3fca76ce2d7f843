package match

import (
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/idemfeed/idem/internal/content"
)

// withoutTokens drops the fragment, and the parameters that look like a hash, a
// nonce or a Unix time.
func withoutTokens(link content.Link) content.Link {
	const minTokenLength = 10
	link.Fragment = ""
	if link.Query != "" {
		link.Query = strings.Join(slices.DeleteFunc(strings.Split(link.Query, "&"), func(parameter string) bool {
			name, value, found := strings.Cut(parameter, "=")
			if !found {
				value = name
			}
			return strings.Contains(name, "token") || len(value) >= minTokenLength && hasNumeral(value) && !strings.Contains(value, "/")
		}), "&")
	}
	return link
}

// fileName names the file that an address points at, wherever it is kept. The
// query counts where a script, such as "embed?v=1", serves the file.
func fileName(link content.Link) string {
	if link.Path == "" {
		return ""
	}
	name := path.Base(link.Path)
	if link.Query != "" && slices.Contains([]string{"", ".php", ".asp", ".aspx", ".cgi", ".jsp"}, content.Extension(name)) && !hasNumeral(name) {
		name += "?" + link.Query
	}
	return strings.ToLower(name)
}

// datedFolders returns the folders that are numbers, as in "/2024/03/noon.jpg".
func datedFolders(link content.Link) string {
	return strings.Join(slices.DeleteFunc(strings.Split(path.Dir(link.Path), "/"), func(folder string) bool {
		return folder == "" || strings.Trim(folder, "0123456789-") != ""
	}), "/")
}

// hasWordySlug reports a path that ends in several words. They name an article,
// so that a parameter after them is unlikely to.
func hasWordySlug(link content.Link) bool {
	const minLength = 16
	return len(link.Slug()) >= minLength
}

// articleNumber returns the number in a link such as "/some-title-48213", which
// stays when the words before it follow a new title.
func articleNumber(link content.Link) string {
	const minLength = 5
	parts := strings.FieldsFunc(withoutTokens(link).Local(), func(r rune) bool { return !content.IsAlphanumeric(r) })
	for _, part := range slices.Backward(parts) {
		if len(part) < minLength || !strings.ContainsAny(part, "0123456789") {
			continue
		}
		if _, err := time.Parse("20060102"[:min(len(part), 8)], part); err != nil {
			return part
		}
	}
	return ""
}

// hasSpecificLink tells a permalink, which has a number or the title's words,
// from a page such as "/today" that shows whatever is current.
func (p *profile) hasSpecificLink() bool {
	link := p.addresses().link
	slug := link.Slug()
	_, inTitle := content.NewShingles(slug).Compare(p.title().shingles())
	return p.hasNumberedLink() || inTitle >= alike || len(slug) > 2 && strings.Contains(p.title().folded, slug)
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

// numbersIn returns the digits of an address, but for those of an escaped space.
func numbersIn(link content.Link) string {
	local := strings.ReplaceAll(link.Local(), "%20", "")
	if rest, found := strings.CutPrefix(local, "/tag:"); found {
		_, local, _ = strings.Cut(rest, ":") // the date belongs to the authority (RFC 4151, 2.1)
	}
	return strings.Join(strings.FieldsFunc(local, func(r rune) bool { return r < '0' || r > '9' }), "")
}

// hasSerialID reports an id with a number that is too long for a position in the document.
func (p *profile) hasSerialID() bool { return len(numbersIn(p.addresses().id)) >= 3 }

// hasNumberedID tells an id with a number from one such as "latest".
func (p *profile) hasNumberedID() bool { return numbersIn(p.addresses().id) != "" }

func (p *profile) hasNumberedLink() bool { return numbersIn(p.addresses().link) != "" }
