package publish

import (
	"slices"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/match"
)

// entryIndex finds the entry that another feed of the site has for a row. The
// matcher follows one feed over time; giving it every other feed's entries would
// make the work grow with the number of feeds times the number of entries.
type entryIndex map[indexKey][]indexedRow

// indexKey has an id, a link, or a title with its date.
type indexKey struct {
	id, link, title string
	date            int64
}

type indexedRow struct {
	entry   *entry
	content *feed.Entry
	// current reports that the row is in a draft of this build.
	current bool
}

const (
	// maxCandidates bounds the work where many entries share a key.
	maxCandidates = 8
	// comparedBytes is how much of two texts is compared.
	comparedBytes = 2 << 10
	// minTextSimilarity lets a summary pass for its full text.
	minTextSimilarity = 0.6
)

// newEntryIndex indexes the ledger, and the rows of the drafts that the matcher knew.
func (b *build) newEntryIndex() entryIndex {
	x := entryIndex{}
	for _, e := range b.ledger.entries {
		var last *feed.Entry
		for _, l := range e.listings {
			if c := l.content(); last == nil || !sameKeys(last, c) {
				x.add(indexedRow{entry: e.survivor(), content: c})
				last = c
			}
		}
	}
	for _, d := range b.drafts {
		for i := range d.rows {
			if r := &d.rows[i]; r.entry != nil && (r.former == nil || r.Change != match.Unchanged) {
				x.add(indexedRow{entry: r.entry, content: r.Entry, current: true})
			}
		}
	}
	return x
}

func sameKeys(a, b *feed.Entry) bool {
	return a.ID == b.ID && a.Link == b.Link && a.Title == b.Title && publicationDate(a).Equal(publicationDate(b))
}

func keysOf(e *feed.Entry) []indexKey {
	keys := []indexKey{{id: e.ID}, {link: content.LinkKey(e.Link)}, {title: content.Normalize(e.Title), date: publicationDate(e).Unix()}}
	return slices.DeleteFunc(keys, func(key indexKey) bool { return key == indexKey{} })
}

func (x entryIndex) add(r indexedRow) {
	for _, key := range keysOf(r.content) {
		rows := append(x[key], r)
		x[key] = rows[max(0, len(rows)-maxCandidates):]
	}
}

// find returns the allowed entry that agrees best with the row, or nil.
func (x entryIndex) find(e *feed.Entry, allowed func(indexedRow) bool) *entry {
	var best *entry
	bestScore := 0
	for _, key := range keysOf(e) {
		for _, candidate := range slices.Backward(x[key]) {
			if candidate.entry == best || !allowed(candidate) {
				continue
			}
			if score := agreement(e, candidate); score > bestScore {
				best, bestScore = candidate.entry, score
			}
		}
	}
	return best
}

// agreement counts which of id, link, title, date and text two feeds' rows share.
// It is 0 unless that shows them to be one entry: id and link, or any three.
func agreement(a *feed.Entry, candidate indexedRow) int {
	b := candidate.content
	id := a.ID != "" && (a.ID == b.ID || slices.Contains(candidate.entry.ids(), a.ID))
	link := a.Link != "" && (a.Link == b.Link || content.LinkKey(a.Link) == content.LinkKey(b.Link))
	title := a.Title.Value != "" && sameWords(a.Title, b.Title)
	date := !publicationDate(a).IsZero() && publicationDate(a).Unix() == publicationDate(b).Unix()
	textA, textB := content.Text(a), content.Text(b)
	// A feed that gives only titles and links must still be able to agree.
	text := link && title && (textA.Value == "" || textB.Value == "") || similarTexts(textA, textB)
	if score := countTrue(id, link, title, date, text); score >= 3 || id && link {
		return score
	}
	return 0
}

func similarTexts(a, b feed.Text) bool {
	shingles := func(t feed.Text) content.Shingles {
		folded := content.Fold(content.Normalize(t))
		return content.NewShingles(folded[:min(len(folded), comparedBytes)])
	}
	return a.Value != "" && (a == b || shingles(a).Similarity(shingles(b)) >= minTextSimilarity)
}
