package copies

import (
	"slices"
	"strings"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

// Covers reports whether someone who has read seen has also read its copy other.
// That is so unless other has an enclosure that seen lacks, or seen is another
// site's and has changed the wording: a forgery must not hide the article.
func Covers(seen Entry, other *feed.Entry) bool {
	if !hasEnclosures(seen.Entry, other) {
		return false
	}
	return OnSite(seen.Feed, other.Link) || keepsWording(wordsOf(seen.Entry), wordsOf(other))
}

func wordsOf(entry *feed.Entry) []string {
	words := content.Words(content.Normalize(content.Text(entry)))
	for i, word := range words {
		words[i] = content.Fold(word)
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// keepsWording reports whether two texts have the same words, apart from typos, from the start
// of one of them until one ends or they diverge permanently, as at a footer.
func keepsWording(ours, theirs []string) bool {
	if at := indexOfOpening(ours, theirs); at >= 0 {
		ours = ours[at:]
	} else if at := indexOfOpening(theirs, ours); at >= 0 {
		theirs = theirs[at:]
	} else {
		return false
	}
	for len(ours) > 0 && len(theirs) > 0 && sameWord(ours[0], theirs[0]) {
		ours, theirs = ours[1:], theirs[1:]
	}
	_, resumed := content.NewShingles(strings.Join(ours, "")).Compare(content.NewShingles(strings.Join(theirs, "")))
	return resumed < 0.5
}

// indexOfOpening returns where the first words of other stand in words, or -1.
func indexOfOpening(words, other []string) int {
	opening := other[:min(len(other), 4)]
	for at := 0; at+len(opening) <= len(words); at++ {
		if slices.EqualFunc(words[at:at+len(opening)], opening, sameWord) {
			return at
		}
	}
	return -1
}

// sameWord allows for a typo: one wrong letter in a short word or two in a long
// one. It allows none in a number, and no prefix such as "un".
func sameWord(a, b string) bool {
	short, long := min(len(a), len(b)), max(len(a), len(b))
	return a == b || short >= 4 && long <= short+1 && !numbers.MatchString(a+b) && content.EditSimilarity(a, b) >= 0.7
}

// HasEdit reports whether the copy other already shows the edit from before to after:
// it has what was added, and lacks what was taken out.
func HasEdit(other, before, after *feed.Entry) bool {
	was, is, theirs := shinglesOf(before), shinglesOf(after), shinglesOf(other)
	added, removed := is.Without(was), was.Without(is)
	agreeing := added.Overlap(theirs) + len(removed) - removed.Overlap(theirs)
	return agreeing > 0 && 4*agreeing >= 3*(len(added)+len(removed))
}

func shinglesOf(entry *feed.Entry) content.Shingles {
	return content.NewShingles(content.Fold(entry.Title.Plain(), content.Normalize(content.Text(entry))))
}
