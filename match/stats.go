package match

import (
	"slices"
	"time"
)

// pollStats is what the rows of one poll show about the feed. It rests on the
// anchors: rows that equal a known entry, or evidently are one. No weight goes
// into it, so the features of a pair do not depend on the model.
type pollStats struct {
	// idsKept reports that most rows are unchanged, ids included.
	idsKept bool
	// unchanged counts the rows that equal a known entry, but for the id.
	unchanged int
	// tallies counts the anchors that kept and changed each value.
	tallies [valueLimit]tally
	// anchors holds each row's evident pair, or nil.
	anchors []*pair
	// slots holds the place in the last window of each row that is an anchor, or -1.
	slots []int
	// lastSlot and oldest are the last place and the oldest date among the anchors.
	lastSlot int
	oldest   time.Time
	// newNames reports a row that is like no known entry, and has a name of its own.
	newNames bool
	// movedOn reports that the poll has a new entry.
	movedOn bool
	// generatedDates reports that the rows are dated when the document was made.
	generatedDates bool
}

// value is something that a feed may change in all its entries at once.
type value int

const (
	idValue value = iota
	linkValue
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
	s := m.stats
	s.anchors, s.slots, s.lastSlot = make([]*pair, len(m.rows)), slices.Repeat([]int{-1}, len(m.rows)), -1
	s.generatedDates = m.datesAreGenerated(pairs)

	// A row that keeps its id and anything else of its own shows that ids are kept.
	familiar, keepsID, keptByID := make([]bool, len(m.rows)), make([]bool, len(m.rows)), map[*candidate]bool{}
	for _, p := range pairs {
		if p.id.isUnique(equal) && (p.support() > 1 || p.title.unique || p.title.likeness >= alike && p.c.hasSerialID()) {
			keepsID[p.row], keptByID[p.c] = true, true
		}
	}
	for _, p := range pairs {
		if p.id.agreement != equal && (keepsID[p.row] || keptByID[p.c]) && p.support() < 2 {
			continue
		}
		familiar[p.row] = familiar[p.row] || p.id.agreement == equal || p.link.isUnique(similar) || p.support() >= 2
		if best := s.anchors[p.row]; p.isEvident(s.generatedDates) && (best == nil || p.support() > best.support()) {
			s.anchors[p.row] = p
		}
	}
	for i := range m.rows {
		r := &m.rows[i]
		switch p := s.anchors[i]; {
		case p != nil:
			s.slots[i] = p.c.slot
			p.countIn(&s.tallies, 1)
		case r.basis == inWindow || r.basis == inRevisions:
			s.slots[i] = r.slot
			s.unchanged++
			m.countUnchanged(r, &s.tallies)
		case keepsID[i]:
			s.tallies[idValue].kept++
		case m.isOpen(i) && !familiar[i] && len(m.memory.window) > 0 && (r.id != 0 || r.entry.Link != "" && m.isUnique(byLink, &r.profile)):
			s.newNames = true
		}
		if date := dateOf(r.entry); s.slots[i] >= 0 && !date.IsZero() && (s.oldest.IsZero() || date.Before(s.oldest)) {
			s.oldest = date
		}
		s.lastSlot = max(s.lastSlot, s.slots[i])
	}
	return s
}

// support counts the values that the two share with no other entry.
func (p *pair) support() int {
	return count(p.id.isUnique(similar) && p.ownIDs, p.link.isUnique(similar), p.file.isUnique(similar),
		p.title.isUnique(equal), p.hasOwnText(), p.date.isUnique(similar))
}

func count(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

func (p *pair) hasOwnText() bool {
	return p.text.isUnique(equal) || p.text.likeness >= nearlyEqual && p.textSize >= ownText && p.text.variation != otherNumbers
}

// hasSameWording reports that only id and date tell the two apart.
func (p *pair) hasSameWording() bool {
	differs := func(f field) bool { return f.agreement == different }
	return !differs(p.link) && !differs(p.file) && !differs(p.title) && !differs(p.text) && !p.otherPictures && !p.otherAuthor
}

// isEvident reports a pair that may stand as an anchor. With a later date, the
// row could be the next edition of a recurring item, such as a forecast.
func (p *pair) isEvident(generatedDates bool) bool {
	if p.nextLink && !p.sameTime {
		return false
	}
	if p.later {
		edited := p.link.isUnique(equal) && numbersIn(p.c.addresses().link) != "" && p.title.isUnique(equal) && p.shift <= newsSpan
		imported := (generatedDates || p.link.agreement == different) &&
			p.title.isUnique(equal) && p.hasOwnText() && p.textSize >= ownText && p.file.agreement != different
		return edited || imported || generatedDates && p.hasSameWording()
	}
	if p.title.variation == otherNumbers && !p.link.isUnique(similar) && !p.id.isUnique(equal) {
		return false
	}
	return p.support() >= 2 || p.c.slot >= 0 && (p.date.isUnique(equal) || p.title.isUnique(equal) && !p.text.isUnrelated() || p.hasOwnText())
}

// needsNoWitness reports an anchor that may be evidence for its own row: only
// its names changed, or only its id and a generator's date.
func (p *pair) needsNoWitness(generatedDates bool) bool {
	if p.later {
		return generatedDates && p.hasSameWording()
	}
	return p.sameTime && p.title.agreement != different && p.text.agreement != different
}

func (p *pair) field(v value) field {
	return [...]field{p.id, p.link, p.file, p.date, p.title, p.text}[v]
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
	if r.basis == inWindow {
		formerID = m.memory.window[r.slot].id
	} else {
		latest = m.byKey[r.key].entry
		formerID = hashID(latest.ID)
	}
	if r.id != 0 && formerID != 0 {
		tallies[idValue].add(r.id != formerID, 1)
	}
	tallies[linkValue].add(r.entry.Link != latest.Link, 1)
	tallies[dateValue].add(!dateOf(r.entry).Equal(dateOf(latest)), 1)
	tallies[fileValue].kept++
	tallies[titleValue].kept++
	tallies[textValue].kept++
}

// generatedSpread is how far apart the dates that one run of a generator writes may be.
const generatedSpread = 3 * time.Minute

// datesAreGenerated reports whether later dates are the time at which the
// document was made. Most rows must bear one time, or a lone row the time of
// the poll. The next edition of a forecast looks the same, but has other words
// too, or new ids and a round hour.
func (m *matcher) datesAreGenerated(pairs []*pair) bool {
	var wording tally
	for _, p := range pairs {
		if date := dateOf(m.rows[p.row].entry); p.later && (p.link.isUnique(equal) || p.c.slot >= 0 && p.title.isUnique(equal) && !p.nextLink || p.hasSameWording()) {
			edition := p.id.agreement == different && date.Minute()+date.Second() == 0 && m.poll.Time.Sub(date).Abs() > generatedSpread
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
		if dates[i].Sub(dates[i-most+1]) <= generatedSpread {
			return true
		}
	}
	return false
}

// context is what the rest of the poll, and the feed's habits, say about one pair.
type context struct {
	// others tallies the anchors besides the pair's own row.
	others [valueLimit]tally
	// steady is for each value from 0, if the feed is changing it throughout, to 1.
	steady [valueLimit]float64
	// sameID and sameLink report a unique value that the feed does not reuse.
	// otherID reports ids that disagree, in a feed that keeps its ids.
	sameID, sameLink, otherID bool
	// named reports the same id, or the same link without another id.
	named bool
	// later reports a date that could be a new entry's, in a feed that keeps its dates.
	later bool
	// growing reports a feed whose new entries get new names.
	growing bool
	// leftEarly reports that the entry vanished while older ones stayed.
	leftEarly bool
}

func (m *matcher) contextOf(p *pair) *context {
	s := &m.stats
	x := &context{others: s.tallies}
	if own := s.anchors[p.row]; own != nil && !own.needsNoWitness(s.generatedDates) {
		own.countIn(&x.others, -1)
	}
	habitual := [valueLimit]bool{idValue: m.habits.has(idsChange), linkValue: m.habits.has(linksChange), dateValue: m.habits.has(datesChange)}
	for v, t := range x.others {
		// The past counts as a quarter of an anchor, or for ids that have proved sound as more than one.
		past := 0.25
		if value(v) == idValue && m.habits.has(newNames) && m.habits[idsChange] == 0 && p.c.hasSerialID() && !p.sameTime {
			past = 1.25
		}
		x.steady[v] = (float64(t.kept) + past*indicator(!habitual[v])) / (float64(t.kept+t.changed) + past)
	}
	steadyIDs := x.steady[idValue] > 0.5
	x.sameID = p.id.isUnique(equal) && steadyIDs && !m.habits.has(idsReused)
	x.sameLink = p.link.isUnique(equal)
	x.otherID = p.id.agreement == different && p.ownIDs && steadyIDs
	reply := p.later && p.otherAuthor && p.text.isUnrelated()
	reusedLink := reply || m.habits.has(linksReused) || m.habits.has(idsReused) && p.id.agreement == equal && !p.ownIDs
	x.named = x.sameID || x.sameLink && !x.otherID && !reusedLink
	// Until a feed has been seen to grow, a name with a number counts for some hours.
	numbered := x.sameID && p.c.hasSpecificID() || x.named && x.sameLink && numbersIn(p.c.addresses().link) != ""
	x.growing = s.newNames || m.habits.has(newNames) || p.c.isAdopted() ||
		numbered && p.shift <= newsSpan && (x.others[titleValue].mostKept() || p.title.isUnique(equal) && p.date.agreement != absent)
	x.later = p.later && x.steady[dateValue] > 0.5
	if date := dateOf(p.c.entry); !date.IsZero() && x.steady[dateValue] > 0.5 {
		x.leftEarly = p.c.slot >= 0 && !s.oldest.IsZero() && date.After(s.oldest)
	} else {
		x.leftEarly = p.c.slot >= 0 && p.c.slot < s.lastSlot
	}
	return x
}

// sameNeighbours is from 0 to 1: whether the rows before and after the pair's
// row are the entries that stood before and after its candidate.
func (m *matcher) sameNeighbours(p *pair) float64 {
	if p.c.slot < 0 {
		return 0
	}
	slots, last := m.stats.slots, len(m.memory.window)-1
	before := p.row > 0 && p.c.slot > 0 && slots[p.row-1] == p.c.slot-1
	after := p.row+1 < len(slots) && slots[p.row+1] == p.c.slot+1
	atEnd := after && p.c.slot == 0 || before && p.c.slot == last
	return float64(count(before, after))/2 + indicator(atEnd)/4
}
