package match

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
