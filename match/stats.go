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

// disregardCounters takes titles for equal that differ only in a rank or a count,
// if most of the entries that stayed differ so and in nothing else.
func (m *matcher) disregardCounters(pairs []*pair) {
	var counted []*pair
	rows := map[int]bool{}
	for _, p := range pairs {
		if stem := m.rows[p.row].signal(byTitleStem); p.title.agreement == different && stem != 0 && stem == p.c.signal(byTitleStem) {
			counted = append(counted, p)
			if m.differsOnlyInCounter(p) {
				rows[p.row] = true
			}
		}
	}
	if len(rows) < 2 || len(rows) <= len(m.mainRows) {
		return
	}
	for _, p := range counted {
		if unique := m.isUnique(byTitleStem, &p.c.profile); unique || p.date.agreement == equal {
			p.title, p.otherVersion = field{agreement: equal, unique: unique, likeness: 1}, false
		}
	}
}

// differsOnlyInCounter is for a pair whose titles differ in a rank or a count.
func (m *matcher) differsOnlyInCounter(p *pair) bool {
	// A scraper dates an old entry anew. The next reading of a gauge has a later
	// date too, but it keeps its place and has no text of its own.
	rescraped := p.link.isUnique(equal) && p.text.agreement != different && (p.row != p.c.lastIndex || p.textSize >= ownText)
	dateFits := !p.later || rescraped
	restFits := p.link.agreement != different && p.file.agreement != different && !p.text.isUnrelated()
	unambiguous := p.date.isUnique(equal) || m.isUnique(byTitleStem, &p.c.profile)
	return p.c.lastIndex >= 0 && dateFits && restFits && unambiguous
}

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

// dropLookalikes removes the anchors that have only their words in common, if the
// feed's ids have been sound. They may be new vacancies or chapters that read like
// old ones, unless they make up most of the document.
func (m *matcher) dropLookalikes(anchors []*pair) {
	var rows []int
	for i, p := range anchors {
		if p != nil && p.later && p.id.agreement == different && !p.link.isUnique(similar) && !p.file.isUnique(similar) {
			rows = append(rows, i)
		}
	}
	if m.habits.haveSoundIDs() && 2*len(rows) <= max(len(m.rows), len(m.memory.lastDocument)) {
		for _, i := range rows {
			anchors[i] = nil
		}
	}
}

// areReordered reports whether entries that kept their links and titles changed
// their order. A ranking does that, and a set of fixed pages does not.
func areReordered(pairs []*pair) bool {
	last := -1
	for _, p := range pairs {
		if p.keepsLinkAndTitle() {
			if p.c.lastIndex < last {
				return true
			}
			last = p.c.lastIndex
		}
	}
	return false
}

// keepsLinkAndTitle reports an entry of the last document with its link and, but for numbers, its title.
func (p *pair) keepsLinkAndTitle() bool {
	return p.c.lastIndex >= 0 && p.link.isUnique(equal) && p.title.unique && p.title.variation != otherWords
}

// isAnchor reports a pair that evidently is one entry.
func (p *pair) isAnchor(generatedDates bool) bool {
	samePage := p.link.isUnique(equal) && p.c.hasNumberedLink() && p.title.agreement == equal
	switch {
	case p.nextLink && !p.sameTime:
		return false
	case p.later: // it could be the next edition of a recurring item, such as a forecast
		sameArticle := p.isSameArticle()
		sameHeadline := p.hasOwnTitle() && p.file.agreement != different && p.text.agreement == absent

		edited := samePage && p.shift <= newsSpan
		imported := sameArticle && p.title.agreement == equal && p.link.agreement == different
		rescraped := generatedDates && (sameArticle || sameHeadline && p.datedAtPoll || p.hasSameWording())
		return edited || imported || rescraped
	case p.title.variation == otherNumbers && !p.link.isUnique(similar) && !p.id.isUnique(equal):
		return false
	}
	sharesOneValue := p.date.isUnique(equal) || p.hasOwnTitle() && !p.text.isUnrelated()
	return p.support() >= 2 || samePage || p.c.lastIndex >= 0 && sharesOneValue
}

// isOwnEvidence reports an anchor that counts for its own row too: only its id
// and link changed, or only its id and a generator's date.
func (p *pair) isOwnEvidence(generatedDates bool) bool {
	if p.later {
		return generatedDates && p.hasSameWording()
	}
	return p.sameTime && p.title.agreement != different && p.text.agreement != different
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

// The dates that one run of a generator writes may be generatedSpread apart, or
// spreadPerRow for each row, since a scraper may fetch a page for each.
const generatedSpread, spreadPerRow = 3 * time.Minute, 10 * time.Second

// datesAreGenerated reports whether later dates are the time at which the
// document was made. Most rows must bear one time, or a lone row the time of
// the poll. The next edition of a forecast looks the same, but has other words
// too, or new ids and a round hour.
func (m *matcher) datesAreGenerated(pairs []*pair) bool {
	var wording tally
	for _, p := range pairs {
		recurs := p.link.isUnique(equal) || p.c.lastIndex >= 0 && p.hasOwnTitle() && !p.nextLink || p.hasSameWording()
		if date := dateOf(m.rows[p.row].entry); p.later && recurs {
			edition := p.id.agreement == different && date.Minute()+date.Second() == 0 && !p.datedAtPoll
			wording.add(edition || p.text.agreement == different && !p.hasOwnText(), 1)
		}
	}
	if wording.kept <= 2*wording.changed {
		return false
	}
	var dates []time.Time
	for i := range m.rows {
		if date := dateOf(m.rows[i].entry); !date.IsZero() && m.rows[i].lead == i {
			dates = append(dates, date)
		}
	}
	if len(dates) == 1 {
		dates = append(dates, m.poll.Time)
	}
	slices.SortFunc(dates, time.Time.Compare)
	most := len(dates)/2 + 1
	for i := most - 1; i < len(dates); i++ {
		if dates[i].Sub(dates[i-most+1]) <= max(generatedSpread, time.Duration(most)*spreadPerRow) {
			return true
		}
	}
	return false
}
