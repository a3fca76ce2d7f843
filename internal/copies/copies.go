// Package copies decides whether entries of different feeds are one article, and
// whether reading one is reading the other.
//
// Any feed can copy an id, a link or a title, so those only find candidates. The
// text decides, unless both feeds are served by the article's own site.
package copies

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

// Lengths are in bytes of folded text, which is about the number of its shingles.
const (
	// minExcerpt is the shortest text that shows where it was taken from.
	minExcerpt = 40
	// maxFooter is how much a feed may add to a text of any length.
	maxFooter = 80
	// In a text shorter than maxCaption, the pictures are the article.
	maxCaption = 200
	// minOverlap is the fraction of a text that has to be in its copy.
	minOverlap = 0.6
	// maxDelay is how far apart a site may date one article in two of its feeds.
	maxDelay = 48 * time.Hour
)

// Entry is an entry with the address of its feed.
type Entry struct {
	*feed.Entry
	Feed string
}

// Fingerprint is equal for entries with exactly the same text, enclosures and
// comments page. It is 0 for an entry that has neither text nor enclosures.
func Fingerprint(entry *feed.Entry) uint64 {
	text := content.Text(entry).Value
	if text == "" && len(entry.Enclosures) == 0 {
		return 0
	}
	sum := xxh3.HashStringSeed(entry.Comments, xxh3.HashString(text))
	for _, enclosure := range entry.Enclosures {
		sum = xxh3.HashStringSeed(enclosure.URL, sum)
	}
	return sum
}

// SimilarTitles reports whether two plain titles can be those of one article. An
// aggregator may put words around a title, such as the author's name.
func SimilarTitles(a, b string) bool {
	a, b = content.Fold(a), content.Fold(b)
	if a == b || a != "" && b != "" && (strings.Contains(a, b) || strings.Contains(b, a)) {
		return true
	}
	dice, _ := content.NewShingles(a).Compare(content.NewShingles(b))
	return dice >= minOverlap
}

// Same reports whether two entries are one article. They must share an id, a
// link, or a TitleKey, and have SimilarTitles.
func Same(a, b Entry) bool {
	short, long := newText(a), newText(b)
	if len(short.folded) > len(long.folded) {
		short, long = long, short
	}
	sameLink := short.link == long.link && short.link != content.Link{}
	sameID := a.ID != "" && a.ID == b.ID
	switch {
	case otherMedia(short, long), otherDiscussions(a, b), quotes(short, long), quotes(long, short):
		return false
	case long.folded == "" && len(short.pictures)+len(short.Enclosures)+len(long.pictures)+len(long.Enclosures) == 0:
		return sameLink && short.title != "" // there is only a title, which is too little evidence with just an equal id
	case short.folded == long.folded && (sameLink || sameID):
		return long.folded != "" || slices.Equal(short.pictures, long.pictures) && hasEnclosures(a.Entry, b.Entry) && hasEnclosures(b.Entry, a.Entry)
	}
	// A link such as a home page or "/weather" may stand for another text each day.
	specificLink := sameLink && isSpecific(long.link, long.title) || shareArticleNumber(short.link, long.link)
	apart := timeBetween(a, b)
	switch {
	case specificLink && short.onSite && long.onSite && short.title == long.title && apart <= maxDelay:
		return true // both are the site's own, such as a summary and the full text
	case len(short.folded) >= minExcerpt && strings.Contains(long.folded, short.folded):
		return (specificLink || sameID || apart == 0) && addsNoCommentary(long, short)
	case specificLink || sameID:
		return agree(short, long) && (apart == 0 || !numbersConflict(short, long))
	case !sameLink && shareSlug(short.link, long.link):
		return apart == 0 && len(short.folded) >= minExcerpt && agree(short, long) && !numbersConflict(short, long)
	}
	return false
}

// text is an entry in the forms that are compared.
type text struct {
	Entry
	markup        feed.Text
	plain, folded string
	shingles      content.Shingles
	// title is folded.
	title  string
	link   content.Link
	onSite bool
	// pictures has the file names of a short text's pictures. Names, not addresses,
	// because an aggregator makes relative addresses absolute.
	pictures []string
}

func newText(e Entry) *text {
	t := &text{Entry: e, markup: content.Text(e.Entry), title: content.Fold(e.Title.Plain()), link: content.ParseLink(e.Link), onSite: OnSite(e.Feed, e.Link)}
	t.plain = content.Normalize(t.markup)
	t.folded = content.Fold(t.plain)
	t.shingles = content.NewShingles(t.folded)
	if len(t.folded) < maxCaption {
		for _, address := range content.Embeds(t.markup) {
			t.pictures = append(t.pictures, content.ParseLink(address).Slug())
		}
	}
	return t
}

// ownLength returns about how much of the text is neither in the other nor the title.
func (t *text) ownLength(other *text) int {
	return len(t.shingles.Without(other.shingles).Without(content.NewShingles(t.title)))
}

// agree reports whether the shorter text is the longer one, or its beginning, but
// for typos, small edits and a footer.
func agree(short, long *text) bool {
	shared := short.shingles.Overlap(long.shingles)
	needed := minExcerpt
	if len(long.folded) <= len(short.folded)+maxFooter {
		needed = min(needed, len(short.shingles)*9/10+1)
	}
	if shared < needed || float64(shared) < minOverlap*float64(shared+short.ownLength(long)) {
		return false
	}
	isExcerpt := float64(shared) < minOverlap*float64(len(long.shingles))
	return !isExcerpt || short.ownLength(long) <= min(maxFooter, shared/2) && addsNoCommentary(long, short)
}

var ellipsis = regexp.MustCompile(`\.\.\.`) // NFKC spells "…" so too

// addsNoCommentary reports whether what the longer text has beyond the shorter
// is the rest of the article or a footer. Another site that has much more than the
// article's own may be commenting on it.
func addsNoCommentary(long, short *text) bool {
	if own := long.ownLength(short); long.onSite || !short.onSite || own <= maxFooter || float64(own) <= (1-minOverlap)*float64(len(long.shingles)) {
		return true
	}
	isCut := ellipsis.MatchString(short.plain[max(0, len(short.plain)-2*maxFooter):])
	return isCut || long.Content.Value != "" && content.Fold(content.Normalize(long.Summary)) == short.folded
}

var blockquotes = regexp.MustCompile(`(?is)<blockquote\b.*?</blockquote>`)

// quotes reports whether a, of another site, quotes b and has words of its own around that.
func quotes(a, b *text) bool {
	outside := a.markup
	if outside.Value = blockquotes.ReplaceAllString(outside.Value, " "); a.onSite || len(outside.Value) == len(a.markup.Value) {
		return false
	}
	own := content.NewShingles(content.Fold(content.Normalize(outside)))
	return len(own) > 0 && 2*own.Overlap(b.shingles) < min(len(own), a.shingles.Overlap(b.shingles))
}

// otherMedia reports whether both have enclosures, or a picture with a caption, and those differ.
func otherMedia(a, b *text) bool {
	if len(a.Enclosures) > 0 && len(b.Enclosures) > 0 && !hasEnclosures(a.Entry.Entry, b.Entry.Entry) && !hasEnclosures(b.Entry.Entry, a.Entry.Entry) {
		return true
	}
	return len(a.pictures) > 0 && len(b.pictures) > 0 && a.pictures[0] != b.pictures[0]
}

// hasEnclosures reports whether a has every enclosure that b has, apart from pictures,
// of which a site gives each feed another size.
func hasEnclosures(a, b *feed.Entry) bool {
	have := make(map[string]bool, len(a.Enclosures))
	for _, enclosure := range a.Enclosures {
		have[content.LinkKey(enclosure.URL)] = true
	}
	return !slices.ContainsFunc(content.Files(b), func(file content.File) bool {
		return file.Role == content.Enclosure && file.Medium != content.Picture && !have[content.LinkKey(file.URL)]
	})
}

// otherDiscussions reports whether either entry is a thread about its link: it names
// a page for comments on another site than the link's, which the other entry does not.
func otherDiscussions(a, b Entry) bool {
	isThread := func(e Entry) bool { return e.Comments != "" && OnSite(e.Feed, e.Comments) && !OnSite(e.Feed, e.Link) }
	return (isThread(a) || isThread(b)) && content.LinkKey(a.Comments) != content.LinkKey(b.Comments)
}

// timeBetween returns how far apart two entries are dated, or 0 if one has no date.
func timeBetween(a, b Entry) time.Duration {
	ours, theirs := cmp.Or(a.Published, a.Updated), cmp.Or(b.Published, b.Updated)
	if ours.IsZero() || theirs.IsZero() {
		return 0
	}
	return ours.Sub(theirs).Abs().Truncate(time.Minute)
}

var numbers = regexp.MustCompile(`\d+`)

// numbersConflict reports whether each text has a number that the other lacks, as two reports from one template do.
func numbersConflict(a, b *text) bool {
	ours, theirs := numberSet(a.plain), numberSet(b.plain)
	shared := 0
	for number := range ours {
		if theirs[number] {
			shared++
		}
	}
	return shared < len(ours) && shared < len(theirs)
}

func numberSet(text string) map[string]bool {
	set := map[string]bool{}
	for _, number := range numbers.FindAllString(text, -1) {
		set[number] = true
	}
	return set
}
