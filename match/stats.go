package match

import (
	"slices"
	"time"
)

// pollStats is what the rows of one poll show about the feed. It rests on the
// anchors: rows that equal a known entry, or evidently are one. No weight goes
// into it, so the features of a pair do not depend on the model.
type pollStats struct {
	// unchanged counts the rows that equal a known entry, but for the id.
	unchanged int
	// tallies counts the anchors that kept and changed each value.
	tallies [valueLimit]tally
	// anchors holds each row's evident pair, or nil.
	anchors []*pair
	// lastIndexes holds the place in the last document of each row that is an anchor, or -1.
	lastIndexes []int
	// highestIndex and highestRow are the last place of an anchor in the last
	// document and in this one, and oldest is the oldest date among them.
	highestIndex, highestRow int
	oldest                   time.Time
	// newNames reports a row that is like no known entry, and has a name of its own.
	newNames bool
	// reordered reports that the feed is a ranking.
	reordered bool
	// generatedDates reports that the rows are dated when the document was made.
	generatedDates bool
}

// value is something that a feed may change in all its entries at once.
type value int

const (
	idValue value = iota
	linkValue
	pageValue
	fileValue
	dateValue
	titleValue
	textValue
	valueLimit
)

type tally struct{ kept, changed int }

func (t *tally) add(changed bool, n int) {
	if changed {
		t.changed += n
	} else {
		t.kept += n
	}
}

func (t tally) mostChanged() bool { return t.changed > t.kept }
func (t tally) mostKept() bool    { return t.kept > 0 && !t.mostChanged() }

func (m *matcher) collectStats(pairs []*pair) pollStats {
	s := pollStats{
		anchors: make([]*pair, len(m.rows)), lastIndexes: slices.Repeat([]int{-1}, len(m.rows)), highestIndex: -1,
		generatedDates: m.datesAreGenerated(pairs), reordered: areReordered(pairs),
	}
	// A row that keeps its id and anything else of its own is not a lookalike of another entry.
	keepsID, keptByID := make([]bool, len(m.rows)), map[*candidate]bool{}
	for _, p := range pairs {
		if p.id.isUnique(equal) && (p.support() > 1 || p.title.unique || p.title.likeness >= alike && p.c.hasSerialID()) {
			keepsID[p.row], keptByID[p.c] = true, true
		}
	}
	familiar := make([]bool, len(m.rows))
	for _, p := range pairs {
		if p.id.agreement != equal && (keepsID[p.row] || keptByID[p.c]) {
			continue
		}
		familiar[p.row] = familiar[p.row] || p.id.agreement == equal || p.link.isUnique(similar) || p.support() >= 2
		ranked := s.reordered && p.keepsLinkAndTitle() && p.text.likeness >= alike && p.textSize >= ownText
		if s.anchors[p.row] == nil && (ranked || p.isAnchor(s.generatedDates)) {
			s.anchors[p.row] = p
		}
	}
	m.dropLookalikes(s.anchors)
	for i := range m.rows {
		r := &m.rows[i]
		switch p := s.anchors[i]; {
		case p != nil:
			s.lastIndexes[i] = p.c.lastIndex
			p.countIn(&s.tallies, 1)
		case r.matchedBy == inLastDocument || r.matchedBy == inRevisions:
			s.lastIndexes[i] = r.lastIndex
			s.unchanged++
			m.countUnchanged(r, &s.tallies)
		case keepsID[i]:
			s.tallies[idValue].kept++
		case !s.newNames && m.isOpen(i) && !familiar[i] && len(m.rows) > 1 && len(m.memory.lastDocument) > 0:
			s.newNames = r.id != 0 || r.entry.Link != "" && m.isUnique(byLink, &r.profile)
		}
		if date := dateOf(r.entry); s.lastIndexes[i] >= 0 && !date.IsZero() && (s.oldest.IsZero() || date.Before(s.oldest)) {
			s.oldest = date
		}
		if s.lastIndexes[i] >= 0 {
			s.highestIndex, s.highestRow = max(s.highestIndex, s.lastIndexes[i]), i
		}
	}
	return s
}

func (p *pair) field(v value) field {
	return [...]field{p.id, p.link, p.page, p.file, p.date, p.title, p.text}[v]
}

// countIn adds the pair to the tallies n times.
func (p *pair) countIn(tallies *[valueLimit]tally, n int) {
	for v := range valueLimit {
		if f := p.field(v); f.agreement != absent {
			tallies[v].add(f.agreement != equal, n)
		}
	}
}

// countUnchanged adds a row that equals a revision. If that is not the latest,
// as when two servers alternate, its link and date may still have changed.
func (m *matcher) countUnchanged(r *row, tallies *[valueLimit]tally) {
	latest, formerID := r.entry, uint64(0)
	if r.matchedBy == inLastDocument {
		formerID = m.memory.lastDocument[r.lastIndex].id
	} else {
		latest = m.byKey[r.key].entry
		formerID = hashID(latest.ID)
	}
	if r.id != 0 && formerID != 0 {
		tallies[idValue].add(r.id != formerID, 1)
	}
	tallies[linkValue].add(r.entry.Link != latest.Link, 1)
	tallies[pageValue].add(r.entry.Link != latest.Link, 1)
	tallies[dateValue].add(!dateOf(r.entry).Equal(dateOf(latest)), 1)
	tallies[fileValue].kept++
	tallies[titleValue].kept++
	tallies[textValue].kept++
}
