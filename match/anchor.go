package match

import (
	"slices"
	"time"
)

// dropLookalikes removes the anchors that have only their words in common, since they
// may be new vacancies or chapters that read like old ones. It does so if an entry has
// kept its id, or if ids have been stable and they repeat at most half of the document.
func (m *matcher) dropLookalikes(anchors []*pair) {
	var rows []int
	idKept, repeated := false, 0
	for i, p := range anchors {
		idKept = idKept || p != nil && p.id.isUnique(equal) && p.c.hasSerialID()
		if p != nil && p.later && p.id.agreement == different && !p.link.isUnique(similar) && !p.file.isUnique(similar) {
			rows, repeated = append(rows, i), repeated+count(p.c.lastIndex >= 0)
		}
	}
	if idKept || m.habits.haveStableIDs() && 2*repeated <= max(len(m.rows), len(m.memory.lastDocument)) {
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
