package clean

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

// A secret may look like any number or name. So every part of a feed's address
// is taken for one, unless the publisher also uses it in public: in the site's
// address, the feed's title, or an entry's link, title, authors or categories.

// minPart is the length of the shortest part that can be a secret.
const minPart = 5

// genericName matches the words that the addresses of unrelated feeds share.
var genericName = regexp.MustCompile(`(?i)^(feed|rss2?|atom|xml|json|index|default|latest|recent|full|all|public|member|export|` +
	`blog|post|article|entries|stories|comment|update|release|new|podcast|episode|show|video|audio|media|file|content|user|channel)s?$`)

// topicName matches the names of parameters and directories that are followed by a subject, and never by a secret.
var topicName = regexp.MustCompile(`(?i)^(q|hl|ceid|url|title|term|utm_.*|(.*[-_.])?(query|search|keyword|tag|tagged|label|cat|category|categories|` +
	`topic|section|board|forum|genre|author|lang|language|locale|country|region|city|format|type|sort|order)s?)(\[\d*\])?$`)

// part is a segment of the path of a feed's address, or the value of a parameter.
type part struct {
	written string
	text    string // in the form that fold gives
	// isWord reports that it is written like a word, which prose may have by chance.
	isWord bool
	// isSection reports that it is a word and the site's top directory, as in
	// "a.example/sport/rss". Other directories of that name do not reveal it.
	isSection bool
}

// addPart adds a part without the generic words around it, and each of its numbers.
// site is the address of the feed's site, with the feed's host.
func (r *Redactor) addPart(text string, isTopDirectory bool, site string) {
	fields := strings.FieldsFunc(text, isSeparator)
	for len(fields) > 0 && genericName.MatchString(fields[0]) {
		_, text, _ = strings.Cut(text, fields[0])
		fields = fields[1:]
	}
	for len(fields) > 0 && genericName.MatchString(fields[len(fields)-1]) {
		text = text[:strings.LastIndex(text, fields[len(fields)-1])]
		fields = fields[:len(fields)-1]
	}
	for _, text := range append(slices.DeleteFunc(fields, isWord), strings.TrimFunc(text, isSeparator)) {
		if p := (part{text, fold(text), isWord(text), isWord(text) && isTopDirectory}); len(text) >= minPart && !p.spelledIn(site) && !slices.Contains(r.parts, p) {
			r.parts = append(r.parts, p)
		}
	}
}

// ForFeed returns the Redactor without the parts that the feed's title shows to be public.
func (r Redactor) ForFeed(title string) Redactor {
	return r.withoutParts(func(p part) bool { return p.namedBy(title) })
}

// ForEntry returns the Redactor without the parts that an entry shows to be public.
func (r Redactor) ForEntry(e *feed.Entry) Redactor {
	return r.withoutParts(func(p part) bool {
		link := content.ParseLink(e.Link)
		return p.spelledIn(link.Host+link.Path) || p.namedBy(e.Title.Plain()) ||
			slices.ContainsFunc(e.Authors, func(a feed.Person) bool { return p.namedBy(a.Name) }) ||
			slices.ContainsFunc(e.Categories, func(c feed.Category) bool { return content.Fold(c.Term) == content.Fold(p.text) })
	})
}

func (r Redactor) withoutParts(isPublic func(part) bool) Redactor {
	r.parts = slices.DeleteFunc(slices.Clone(r.parts), isPublic)
	return r
}

// spelledIn reports whether text has the part, with any case and punctuation.
func (p part) spelledIn(text string) bool {
	return strings.Contains(content.Fold(text), content.Fold(p.text))
}

// namedBy reports whether the part is made from a name, as "harbour-hour" is from
// "The Harbour Hour". A name that only quotes it, as "Feed 48213" does, proves nothing.
func (p part) namedBy(name string) bool {
	quoted := !p.isWord && strings.Contains(name, p.written)
	return !quoted && p.spelledIn(name)
}

// revealedBy reports whether a folded text has the part. A word counts only as a
// whole segment or value of an address or id.
func (p part) revealedBy(text string) bool {
	for from := 0; ; {
		i := strings.Index(text[from:], p.text)
		if i < 0 {
			return false
		}
		before := text[:from+i]
		from += i + len(p.text)
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(text[from:])
		switch {
		case !isSeparator(previous), !isSeparator(next), strings.HasSuffix(before, "//"), p.isSection && next == '/':
		case !p.isWord:
			return true
		case strings.ContainsRune("/=?:", previous) && next != '-' && next != '_' && !endsInTopicName(before):
			return true
		}
	}
}

// endsInTopicName reports whether an address so far ends like "/tag/" or "?utm_campaign=".
func endsInTopicName(address string) bool {
	address = address[:len(address)-1]
	return topicName.MatchString(address[strings.LastIndexAny(address, "/?& ")+1:])
}

func isSeparator(c rune) bool { return !content.IsAlphanumeric(c) }

var plainWord = regexp.MustCompile(`^\pL[\p{Ll}\p{Lo}\pM]*$`)

func isWord(text string) bool { return plainWord.MatchString(text) }
