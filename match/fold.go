package match

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

const (
	// maxFoldTries is how many earlier rows with its id or title a row is compared with.
	maxFoldTries = 3
	// How alike the texts of two rows with one id must be to make them one
	// entry. Atom allows several revisions in a document; RSS does not.
	atomRevisionLikeness = 0.4
	rssRevisionLikeness  = 0.7
)

// fold groups the rows of the document that are one entry, and gives each group
// a lead. Rows that the last document showed to be different entries stay apart.
func (m *matcher) fold() {
	if !slices.ContainsFunc(m.rows, func(r row) bool { return r.key == 0 }) {
		return
	}
	id, digest := func(r *row) uint64 { return r.id }, func(r *row) uint64 { return uint64(r.digest) }
	if m.poll.Strict {
		m.foldBy(id, func(int, int) bool { return true })
		m.foldBy(digest, func(i, j int) bool { return m.rows[i].id|m.rows[j].id == 0 })
	} else {
		m.foldBy(digest, m.isListedTwice)
		m.foldBy(id, m.areRevisions)
		m.foldBy(titleAndDate, m.isListedTwiceWithNoise)
	}
	for i := range m.rows {
		m.rows[i].lead = m.leadOf(i)
	}
}

// foldBy joins rows that have the same nonzero bucket and pass the test.
func (m *matcher) foldBy(bucket func(*row) uint64, areOne func(i, j int) bool) {
	// Rows of one bucket form a chain. Indexes count from 1, so that 0 ends it.
	last, previous := make(map[uint64]int, len(m.rows)), make([]int, len(m.rows))
	for i := range m.rows {
		b := bucket(&m.rows[i])
		if b == 0 {
			continue
		}
		previous[i], last[b] = last[b], i+1
		for j, tries := previous[i]-1, 0; j >= 0 && tries < maxFoldTries; j, tries = previous[j]-1, tries+1 {
			earlier, later := m.leadOf(j), m.leadOf(i)
			if earlier == later {
				break
			}
			if (m.rows[earlier].key == 0 || m.rows[later].key == 0) && areOne(j, i) {
				m.join(earlier, later)
				break
			}
		}
	}
}

func (m *matcher) leadOf(i int) int {
	for m.rows[i].lead != i {
		m.rows[i].lead = m.rows[m.rows[i].lead].lead
		i = m.rows[i].lead
	}
	return i
}

// join makes one group of two. The latest revision leads; on a tie, the one that
// the last document lacked, and then the first.
func (m *matcher) join(lead, other int) {
	a, b := &m.rows[lead], &m.rows[other]
	order := latestDate(b.entry).Compare(latestDate(a.entry))
	if a.digest == b.digest && b.key != 0 || a.digest != b.digest && (order > 0 || order == 0 && a.lastIndex >= 0) {
		lead, a, b = other, b, a
	}
	b.lead = lead
	if a.key == 0 && b.key != 0 {
		a.key, a.matchedBy = b.key, inGroup
		m.mainRows[a.key] = lead
	}
}

// isListedTwice reports whether two rows with the same content are one entry.
func (m *matcher) isListedTwice(i, j int) bool {
	return m.rows[i].id == m.rows[j].id || !m.hasOnlyID(i) || !m.hasOnlyID(j)
}

func titleAndDate(r *row) uint64 {
	if r.entry.Title.Value == "" {
		return 0
	}
	return xxh3.HashStringSeed(r.entry.Title.Value, uint64(dateOf(r.entry).Unix()))
}

// isListedTwiceWithNoise finds a story that a feed lists once for each of its
// sections, with that section's category or tracking parameters, or without its text.
func (m *matcher) isListedTwiceWithNoise(i, j int) bool {
	a, b := &m.rows[i], &m.rows[j]
	linkA, linkB := a.addresses().link, b.addresses().link
	if hasWordySlug(linkA) && (linkA.Query == "" || linkB.Query == "") {
		linkA.Query, linkB.Query = "", ""
	}
	if a.entry.Link == "" || linkA != linkB || a.signal(byFile) != b.signal(byFile) || authorsDiffer(a.entry, b.entry) {
		return false
	}
	permalink := hasWordySlug(linkA) || a.hasNumberedLink() || a.hasSpecificLink() && dateOf(a.entry).Second() != 0
	if (a.signal(byText) == 0) != (b.signal(byText) == 0) {
		return permalink
	}
	sameText := a.text().plain == b.text().plain && a.pictureNames() == b.pictureNames() &&
		slices.Equal(content.Links(content.Text(a.entry)), content.Links(content.Text(b.entry)))
	return sameText && (permalink || a.id == b.id)
}

// areRevisions tells two versions of an entry from two entries that were given
// one id (RFC 4287, 4.1.1).
func (m *matcher) areRevisions(i, j int) bool {
	a, b := &m.rows[i], &m.rows[j]
	published := firstPublished(a.entry)
	if !published.Equal(firstPublished(b.entry)) || authorsDiffer(a.entry, b.entry) || a.signal(byFile) != b.signal(byFile) {
		return false
	}
	sameLink, sameTitle := a.signal(byPath) == b.signal(byPath), a.signal(byTitle) == b.signal(byTitle)
	if !sameTitle && (!sameLink || titleLikeness(a.title(), b.title()) < alike || variationOf(a.title(), b.title()) == otherNumbers) {
		return false
	}
	revised := (m.poll.Format == feed.Atom10 || m.poll.Format == feed.Atom03) && !a.entry.Updated.Equal(b.entry.Updated)
	if revised && sameLink && !published.IsZero() {
		return true
	}
	// What other entries have too, such as a footer, does not count.
	others := slices.DeleteFunc(m.neighbours(i), func(n *row) bool { return n.id == a.id && firstPublished(n.entry).Equal(published) })
	likeness, _ := textLikeness(a.text(), b.text(), others)
	if revised {
		return likeness >= atomRevisionLikeness && (sameLink && !m.habits.has(idsReused) || !published.IsZero())
	}
	return sameLink && sameTitle && likeness >= rssRevisionLikeness && a.entry.Updated.Equal(b.entry.Updated) &&
		variationOf(a.text(), b.text()) != otherNumbers && a.pictureNames() == b.pictureNames()
}
