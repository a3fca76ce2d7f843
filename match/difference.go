package match

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

// part is a part of an entry that can change.
type part uint8

const (
	titlePart part = iota
	textPart
	picturesPart
	// A reader does not see a change of the following as an edit.
	linkPart
	filePart
	addressesPart // of links and pictures in the text, and of other links
	detailsPart   // authors, categories and parents
	partLimit
)

// place says where in its entries a feed changes something: in a part without
// words, or, as a hash, beside certain words.
type place uint64

const firstTextPlace = place(partLimit)

// localChange is one difference between a row and its entry.
type localChange struct {
	part part
	// It is noise if one of the starts and one of the ends is a noisy place.
	starts, ends []place
	// slow marks a difference that is noise only if earlier polls had it too.
	slow bool
}

// difference lists how a row departs from what its entry last was. Dates, markup,
// tracking parameters and tokens in addresses do not count.
type difference []localChange

func (m *matcher) differenceOf(r *row, c *candidate) (d difference) {
	d.addWords(titlePart, r.title(), c.title())
	a, b := r.entry, c.entry
	switch textA, textB := content.Text(a), content.Text(b); {
	case c.pruned && textA.Value != "":
		if !m.filedUnder(r.signal(byText), c) {
			d = append(d, localChange{part: textPart})
		}
	case textA != textB || a.Summary != b.Summary || !slices.Equal(filesOf(a), filesOf(b)):
		if d.addWords(textPart, r.text(), c.text()); a.Summary.Value != "" && b.Summary.Value != "" && (r.summary() != r.text() || c.summary() != c.text()) {
			d.addWords(textPart, r.summary(), c.summary())
		}
		d.addIf(picturesPart, r.pictureNames() != c.pictureNames())
		d.addIf(addressesPart, len(d) == 0 && (!slices.EqualFunc(r.pictures(), c.pictures(), samePicture) || !sameAddresses(content.Links(textA), content.Links(textB))))
	}
	d.addIf(linkPart, !sameAddress(a.Link, b.Link))
	d.addIf(filePart, withoutTokens(r.addresses().file) != withoutTokens(c.addresses().file))
	d.addIf(addressesPart, !sameAddresses(otherLinks(a), otherLinks(b)))
	d.addIf(detailsPart, !slices.Equal(detailsOf(a), detailsOf(b)))
	return d
}

func (d *difference) addIf(p part, differs bool) {
	if differs {
		places := []place{place(p)}
		*d = append(*d, localChange{part: p, starts: places, ends: places, slow: p != addressesPart && p != picturesPart})
	}
}

const (
	// maxChangedNumbers is how many numbers may change before the text counts as rewritten.
	maxChangedNumbers = 32
	// maxQuickNoise is how many words may be noise in the first poll that changes them.
	maxQuickNoise = 40
)

// addWords adds a change for each number that changed, and one for the stretch
// from the first other word that changed to the last.
func (d *difference) addWords(p part, now, before *parsedText) {
	if now.plain == before.plain {
		return
	}
	a, b := now.tokens(), before.tokens()
	start, end := commonEnds(a, b)
	var numbers []int
	for i := range a {
		if i < start && a[i] != b[i] || i >= len(a)-end && a[i] != b[i+len(b)-len(a)] {
			numbers = append(numbers, i)
		}
	}
	if len(numbers) > maxChangedNumbers {
		*d = append(*d, localChange{part: p})
		return
	}
	if len(numbers) > 0 {
		// A place that two numbers of the text have tells neither from the other.
		uses := map[place]int{}
		for i := range a {
			if a[i].number {
				for _, at := range numberPlaces(p, a, i) {
					uses[at]++
				}
			}
		}
		for _, i := range numbers {
			places := slices.DeleteFunc(numberPlaces(p, a, i), func(at place) bool { return uses[at] > 1 })
			if len(places) == 0 { // as in a row of figures
				places = append(places, placeOf(p, "number from the end "+strconv.Itoa(len(a)-i), nil, 0, 0))
			}
			*d = append(*d, localChange{part: p, starts: places, ends: places})
		}
	}
	added, removed := a[start:len(a)-end], b[start:len(b)-end]
	if len(added)+len(removed) == 0 {
		return
	}
	if start+end == 0 { // nothing is left of it
		*d = append(*d, localChange{part: p})
		return
	}
	replaced := min(len(added), len(removed))
	s := localChange{
		part: p, slow: max(len(added), len(removed)) > maxQuickNoise || replaced > start+end || replaced > 0 && p == titlePart,
		starts: []place{placeOf(p, "words after", a, start-2, start)},
		ends:   []place{placeOf(p, "words before", a, len(a)-end, len(a)-end+2)},
	}
	for _, words := range [][]token{added, removed} {
		if len(words) > 0 {
			s.starts = append(s.starts, placeOf(p, "words from", words, 0, 2))
			s.ends = append(s.ends, placeOf(p, "words up to", words, len(words)-2, len(words)))
		}
	}
	*d = append(*d, s)
}

// numberPlaces describes where a number stands: by what is before it, what is
// after it, and the start of its unit.
func numberPlaces(p part, tokens []token, i int) []place {
	places := []place{placeOf(p, "number after", tokens, i-2, i), placeOf(p, "number before", tokens, i+1, i+3)}
	if unit := tokens[i].unit; unit != "" {
		places = append(places, placeOf(p, "number of "+unit[:min(len(unit), 4)], nil, 0, 0))
	}
	return places
}

func placeOf(p part, relation string, tokens []token, from, to int) place {
	for _, t := range tokens[max(from, 0):min(to, len(tokens))] {
		relation += " " + t.shape()
	}
	return max(firstTextPlace, place(xxh3.HashStringSeed(relation, uint64(p))))
}

// sameAddress disregards tracking and tokens, but not a move to another host or to HTTPS.
func sameAddress(a, b string) bool {
	if a == b {
		return true
	}
	base := func(address string) string { return address[:strings.IndexAny(address+"?", "?#;")] }
	return base(a) == base(b) && withoutTokens(content.ParseLink(a)) == withoutTokens(content.ParseLink(b))
}

func samePicture(a, b string) bool {
	return sameAddress(a, b) || content.ParseLink(a).PictureKey() == content.ParseLink(b).PictureKey()
}

func sameAddresses(a, b []string) bool { return slices.EqualFunc(a, b, sameAddress) }

// otherLinks returns the entry's addresses besides its link and files.
func otherLinks(e *feed.Entry) []string {
	links := []string{e.Comments}
	for _, link := range e.Links {
		if link.Href != e.Link && link.Rel != "enclosure" {
			links = append(links, link.Href)
		}
	}
	return links
}

func detailsOf(e *feed.Entry) (details []string) {
	for _, author := range e.Authors {
		details = append(details, "author "+author.Name)
	}
	for _, category := range e.Categories {
		details = append(details, "category "+category.Term)
	}
	for _, parent := range e.InReplyTo {
		details = append(details, "parent "+parent.Ref)
	}
	slices.Sort(details)
	return details
}

// isCutShort reports whether the row is a beginning of what the entry was.
func isCutShort(now, before *feed.Entry) bool {
	return strings.HasPrefix(before.Title.Value, now.Title.Value) && strings.HasPrefix(before.Link, now.Link) &&
		strings.HasPrefix(before.Summary.Value, now.Summary.Value) && strings.HasPrefix(before.Content.Value, now.Content.Value)
}
