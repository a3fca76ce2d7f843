// Package copies decides whether entries of different feeds are one article,
// and whether reading one is reading the other.
//
// Anyone can borrow an id or forge a source, so neither counts here. The text
// does: a feed that matches it has published the same article.
package copies

import (
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

const (
	// nearEqual is the share of shingles that two texts must have in
	// common, and similarTitle the same for titles.
	nearEqual    = 0.85
	similarTitle = 0.6
	// A text with a header or footer added is a copy while it is mostOf the whole.
	mostOf = 0.6
	// In a text shorter than captionLength bytes, the pictures are the article.
	captionLength = 200
)

// Fingerprint is equal for entries with exactly the same text and enclosures.
// It is 0 for an entry that has neither.
func Fingerprint(entry *feed.Entry) uint64 {
	text := content.Text(entry).Value
	if text == "" && len(entry.Enclosures) == 0 {
		return 0
	}
	sum := xxh3.HashString(text)
	for _, enclosure := range entry.Enclosures {
		sum = xxh3.HashStringSeed(enclosure.URL, sum)
	}
	return sum
}

// SameTitle reports whether two plain titles are equal but for what an
// aggregator puts around one, such as the author's name.
func SameTitle(a, b string) bool {
	return a == b || a != "" && b != "" && (strings.Contains(a, b) || strings.Contains(b, a))
}

// SimilarTitles reports whether two plain titles can be those of one article.
func SimilarTitles(a, b string) bool {
	return SameTitle(a, b) || resemblance(a, b) >= similarTitle
}

// SimilarTexts reports whether two entries have near-equal text and the same media.
func SimilarTexts(a, b *feed.Entry) bool {
	if len(a.Enclosures) > 0 && len(b.Enclosures) > 0 && !hasEnclosures(a, b) && !hasEnclosures(b, a) {
		return false
	}
	// One feed may carry the whole text and another only the summary.
	return similar(content.Text(a), content.Text(b)) || (a.Content.Value == "") != (b.Content.Value == "") && similar(a.Summary, b.Summary)
}

func similar(a, b feed.Text) bool {
	short, long := a.Plain(), b.Plain()
	if len(short) > len(long) {
		short, long = long, short
	}
	if len(long) < captionLength {
		ours, theirs := pictures(a), pictures(b)
		if long == "" || len(ours) > 0 && len(theirs) > 0 && ours[0] != theirs[0] {
			return len(ours) > 0 && slices.Equal(ours, theirs)
		}
	}
	if float64(len(short)) < mostOf*float64(len(long)) {
		return false
	}
	return strings.Contains(long, short) || resemblance(short, long) >= nearEqual
}

// Covers reports whether someone who has read seen has also read its copy: the
// copy has no words or enclosures of its own. If seen is the original, the copy
// may have words around it, which are the aggregator's.
func Covers(seen, other *feed.Entry, original bool) bool {
	if !SameTitle(seen.Title.Plain(), other.Title.Plain()) || !hasEnclosures(seen, other) {
		return false
	}
	ours, theirs := letters(content.Text(seen)), letters(content.Text(other))
	return strings.Contains(ours, theirs) || theirs == letters(seen.Summary) ||
		original && ours != "" && strings.Contains(theirs, ours)
}

// letters drops the spaces, which differ with the markup.
func letters(text feed.Text) string { return strings.ReplaceAll(text.Plain(), " ", "") }

// hasEnclosures reports whether a has every enclosure that b has.
func hasEnclosures(a, b *feed.Entry) bool {
	have := make(map[string]bool, len(a.Enclosures))
	for _, enclosure := range a.Enclosures {
		have[content.LinkKey(enclosure.URL)] = true
	}
	return !slices.ContainsFunc(b.Enclosures, func(e feed.Enclosure) bool { return !have[content.LinkKey(e.URL)] })
}

// resemblance is the Dice coefficient of two plain texts.
func resemblance(a, b string) float64 {
	dice, _ := content.NewShingles(content.Fold(a)).Compare(content.NewShingles(content.Fold(b)))
	return dice
}

// pictures returns the file names of a text's pictures. Names, not addresses,
// because an aggregator makes relative addresses absolute.
func pictures(text feed.Text) []string {
	names := content.Embeds(text)
	for i, address := range names {
		names[i] = path.Base(address)
	}
	return names
}
