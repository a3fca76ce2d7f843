package match

import "slices"

// Trait is something that was learned about a feed, in words for its owner.
// The wording may change between versions.
type Trait string

// habit is something that a feed does again and again. The numbers are stored.
type habit int

const (
	idsChange habit = iota
	linksChange
	datesChange
	newNames // new entries get new ids or links
	idsReused
	linksReused
	habitCount
)

// habits holds how firmly each habit is believed, from 0 to habitCeiling.
type habits [habitCount]uint8

const (
	// habitFloor is the belief from which a habit counts. One poll is not
	// enough: a site that moves changes all its ids once.
	habitFloor = 2
	// habitCeiling bounds how many polls it takes to unlearn a habit.
	habitCeiling = 4
)

var habitTraits = [habitCount]Trait{
	idsChange:   "ids change on every poll",
	linksChange: "links change on every poll",
	datesChange: "dates change on every poll",
	idsReused:   "different entries share an id",
	linksReused: "different entries share a link",
}

// Traits returns what has been learned about the feed, such as "ids change on
// every poll". It is empty for a feed that behaves.
func (m Memory) Traits() (traits []Trait) {
	for h, trait := range habitTraits {
		if trait != "" && m.habits.has(habit(h)) {
			traits = append(traits, trait)
		}
	}
	if slices.ContainsFunc(m.noise, func(p noisyPlace) bool { return p.belief > noiseFloor && p.place >= firstTextPlace }) {
		traits = append(traits, "numbers or tokens in the text change on every poll")
	}
	return traits
}

func (hs habits) has(h habit) bool { return hs[h] >= habitFloor }

// haveStableIDs reports a feed whose new entries get new ids, and whose old ones keep theirs.
func (hs habits) haveStableIDs() bool { return hs.has(newNames) && hs[idsChange] == 0 }

// observe moves the belief in a habit towards what one poll showed.
func (hs *habits) observe(h habit, t tally, step uint8) {
	if t.mostChanged() {
		hs[h] = min(hs[h]+step, habitCeiling)
	} else if t.mostKept() && hs[h] > 0 {
		hs[h]--
	}
}

// noticeSharedIDs learns from the document itself, before any pair is scored. If
// a tenth of its entries share their ids, the others' ids are in doubt too.
func (m *matcher) noticeSharedIDs() {
	ids, rows := make(map[uint64]struct{}, len(m.rows)), 0
	for i := range m.rows {
		if r := &m.rows[i]; r.lead == i && r.id != 0 {
			ids[r.id] = struct{}{}
			rows++
		}
	}
	if 10*(rows-len(ids)) > rows {
		m.habits[idsReused] = habitCeiling
	}
}

// noticeReusedIDs looks for ids that are positions, or that a reset site gives out
// again: most of the ids that stayed now have another page, title and date.
func (m *matcher) noticeReusedIDs(pairs []*pair) {
	var ids tally
	for i := range m.rows {
		if r := &m.rows[i]; r.matchedBy == inLastDocument && r.id == m.memory.lastDocument[r.lastIndex].id {
			ids.kept++
		}
	}
	for _, p := range pairs {
		if p.id.agreement == equal {
			ids.add(p.page.agreement == different && p.title.agreement != equal && !p.title.unique && p.date.agreement < similar && !p.hasOwnText(), 1)
		}
	}
	if ids.changed > 1 && ids.mostChanged() {
		m.habits[idsReused] = habitCeiling
	}
}

// learn updates the habits from the decided poll.
func (m *matcher) learn() {
	var values [valueLimit]tally
	// An id or link is reused if it goes to a new entry with another title, and
	// not if it stays with an entry that changed.
	var idReuse, linkReuse tally
	refilled := false
	for i := range m.rows {
		r := &m.rows[i]
		switch r.matchedBy {
		case inLastDocument, inRevisions:
			m.countUnchanged(r, &values)
		case byScore:
			r.pair.countIn(&values, 1)
		default:
		}
		if p := r.pair; p != nil && (p.id.agreement == equal || p.link.agreement == equal) {
			reuse := &linkReuse
			if p.id.agreement == equal {
				reuse = &idReuse
			}
			reuse.add(r.key == 0 && !p.title.unique, 1)
			refilled = refilled || p.later && p.shift > newsSpan && p.text.isUnrelated()
		}
	}
	m.habits.observe(idsChange, values[idValue], 1)
	m.habits.observe(linksChange, values[linkValue], 1)
	m.habits.observe(datesChange, values[dateValue], 1)
	// Reuse is believed at once, since missing it loses entries. Every ten rows
	// count against it, or one mistake would put all ids of a long document in doubt.
	others := len(m.rows)/10 + count(m.stats.newNames && idReuse.changed == 0)
	m.habits.observe(idsReused, tally{idReuse.kept + others, idReuse.changed}, habitFloor)
	m.habits.observe(linksReused, tally{linkReuse.kept + len(m.rows)/10, linkReuse.changed}, habitFloor)
	m.habits.observe(newNames, tally{kept: count(refilled && m.stats.unchanged == 0 && !m.stats.newNames), changed: count(m.stats.newNames)}, habitFloor)
}
