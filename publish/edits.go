package publish

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

// textChange is how the title, text and pictures of one entry differ between two
// versions of a feed. An edit is told from a change of the generator or its
// template by comparing the changes of all entries.
type textChange struct {
	// entry is the same for one entry in all feeds.
	entry string
	// differs reports that a reader would see a difference.
	differs bool
	// words is empty if only their order differs, or what wordsOf leaves out.
	words []wordChange
	// quotable has the words that a template may repeat in the entry's text.
	quotable map[string]bool
	// edit is the verdict of markEdits.
	edit bool
}

// wordChange is a word that has become more or less frequent in an entry.
type wordChange struct {
	word  string
	added bool
}

// pictureChange stands for any change of pictures or files. Their names are left
// out, since a generator that renames them gives each a different one.
var pictureChange = wordChange{word: "(picture)"}

const (
	// manyEntries is how many changed entries point to the generator, even if they
	// are a minority: a new Markdown renderer changes only the posts with code.
	manyEntries = 5
	// minRewritten is how many entries with different changes do so, if they are
	// the majority.
	minRewritten = 3
)

func newTextChange(entry string, before, after *feed.Entry) *textChange {
	c := &textChange{entry: entry}
	var counts map[string]int
	for _, pair := range comparableTexts(before, after) {
		if sameWords(pair[0], pair[1]) {
			continue
		}
		if c.differs = true; counts == nil {
			counts = map[string]int{}
		}
		for side, text := range pair {
			for _, word := range wordsOf(text) {
				counts[word] += 2*side - 1
			}
		}
	}
	for word, n := range counts {
		if n != 0 {
			c.words = append(c.words, wordChange{word, n > 0})
		}
	}
	if c.differs {
		c.quotable = quotableWords(before, after)
	}
	if picturesDiffer(before, after) {
		c.differs, c.words = true, append(c.words, pictureChange)
	}
	return c
}

// quotableWords returns the words of an entry's link, and of its title unless those have changed.
func quotableWords(before, after *feed.Entry) map[string]bool {
	words := wordsOf(feed.Text{Value: after.Link})
	if title := wordsOf(after.Title); slices.Equal(wordsOf(before.Title), title) {
		words = append(words, title...)
	}
	quotable := make(map[string]bool, len(words))
	for _, word := range words {
		quotable[word] = true
	}
	return quotable
}

// comparableTexts pairs the titles, and then the texts of the same kind: a feed
// that adds the full text to its summaries has edited nothing.
func comparableTexts(before, after *feed.Entry) [][2]feed.Text {
	pairs := [][2]feed.Text{{before.Title, after.Title}}
	for _, pair := range [][2]feed.Text{{before.Content, after.Content}, {content.Summary(before), content.Summary(after)}} {
		if pair[0].Value != "" && pair[1].Value != "" {
			pairs = append(pairs, pair)
		}
	}
	if len(pairs) == 1 {
		pairs = append(pairs, [2]feed.Text{content.Text(before), content.Text(after)})
	}
	return pairs
}

func sameWords(a, b feed.Text) bool { return a == b || content.Normalize(a) == content.Normalize(b) }

// wordsOf leaves out case, punctuation and numbers. A template may give each entry
// another number, such as its reading time.
func wordsOf(t feed.Text) []string {
	return slices.DeleteFunc(content.Words(strings.ToLower(content.Normalize(t))), func(word string) bool {
		r, _ := utf8.DecodeRuneInString(word)
		return !content.IsAlphanumeric(r) || unicode.IsDigit(r)
	})
}

// picturesDiffer compares the names of pictures and files, which survive a move
// to another host or folder.
func picturesDiffer(before, after *feed.Entry) bool {
	sameName := func(a, b string) bool { return a == b || content.ParseLink(a).Slug() == content.ParseLink(b).Slug() }
	return !slices.EqualFunc(before.Enclosures, after.Enclosures, func(a, b feed.Enclosure) bool { return sameName(a.URL, b.URL) }) ||
		slices.ContainsFunc(comparableTexts(before, after)[1:], func(pair [2]feed.Text) bool {
			return pair[0] != pair[1] && !slices.EqualFunc(content.Embeds(pair[0]), content.Embeds(pair[1]), sameName)
		})
}

// markEdits decides which changes are edits. Each list has a change for every
// entry that one feed has in both versions, differing or not. What one feed shows
// to be a change of the template counts in all, since a small feed has too few entries to tell.
func markEdits(feeds [][]*textChange) {
	groups := append(slices.Clone(feeds), oneForEachEntry(feeds))

	// Where many entries change at once, the words that many share are the template's.
	inMassChange, templateWords := map[string]bool{}, map[wordChange]bool{}
	for _, group := range groups {
		isMany := func(n int) bool { return n >= manyEntries || n > 1 && 2*n > len(group) }
		changed := filter(group, func(c *textChange) bool { return c.differs })
		if !isMany(len(changed)) {
			continue
		}
		counts := map[wordChange]int{}
		for _, c := range changed {
			inMassChange[c.entry] = true
			for _, word := range c.words {
				if counts[word]++; isMany(counts[word]) {
					templateWords[word] = true
				}
			}
		}
	}
	hasOwnWords := func(c *textChange) bool {
		return slices.ContainsFunc(c.words, func(word wordChange) bool { return !templateWords[word] && !c.quotable[word.word] })
	}

	// If many entries differ beyond that too, the generator has rewritten them.
	rewritten := map[string]bool{}
	for _, group := range groups {
		if changed := filter(group, hasOwnWords); len(changed) >= manyEntries || len(changed) >= minRewritten && 2*len(changed) > len(group) {
			for _, c := range changed {
				rewritten[c.entry] = true
			}
		}
	}
	for _, c := range slices.Concat(feeds...) {
		c.edit = c.differs && (!inMassChange[c.entry] || hasOwnWords(c) && !rewritten[c.entry])
	}
}

// oneForEachEntry joins the feeds' lists, and prefers a change that differs.
func oneForEachEntry(feeds [][]*textChange) []*textChange {
	var joined []*textChange
	place := map[string]int{}
	for _, c := range slices.Concat(feeds...) {
		if i, seen := place[c.entry]; !seen {
			place[c.entry], joined = len(joined), append(joined, c)
		} else if !joined[i].differs {
			joined[i] = c
		}
	}
	return joined
}
