package match

// pairContext is what the rest of the poll, and the feed's habits, say about one pair.
type pairContext struct {
	// others tallies the anchors besides the pair's own row.
	others [valueLimit]tally
	// steady is for each value from 0, if the feed is changing it throughout, to 1.
	steady [valueLimit]float64
	// sameID reports the same unique id, and otherID ids that disagree and are
	// more than links, in a feed that neither changes nor reuses its ids.
	sameID, otherID bool
	// named reports the same id, or the same unique link without another id.
	named bool
	// growing reports a feed whose new entries get new names. Its names stand for
	// entries, and not for fixed pages that get new content.
	growing bool
	// later reports a date that could be a new entry's, in a feed that keeps its dates.
	later bool
	// leftEarly reports that the entry vanished while older ones stayed.
	leftEarly bool
}

func (x *pairContext) isSteady(v value) bool { return x.steady[v] > 0.5 }

func (m *matcher) contextOf(p *pair) pairContext {
	x := pairContext{others: m.stats.tallies}
	if own := m.stats.anchors[p.row]; own != nil && !own.isOwnEvidence(m.stats.generatedDates) {
		own.countIn(&x.others, -1)
	}
	changing := [valueLimit]bool{idValue: m.habits.has(idsChange), linkValue: m.habits.has(linksChange), pageValue: m.habits.has(linksChange), dateValue: m.habits.has(datesChange)}
	for v, t := range x.others {
		// The habit counts as a quarter of an anchor. Ids that have proved sound outweigh one.
		weight := 0.25
		if value(v) == idValue && m.habits.haveStableIDs() && !p.sameTime && p.c.hasSerialID() {
			weight = 1.25
		}
		x.steady[v] = (float64(t.kept) + weight*indicator(!changing[v])) / (float64(t.kept+t.changed) + weight)
	}

	if p.page.agreement == different {
		x.steady[linkValue] = x.steady[pageValue] // a new host or token in the others does not explain it
	}

	x.later = p.later && x.isSteady(dateValue)
	x.sameID = p.id.isUnique(equal) && x.isSteady(idValue) && !m.habits.has(idsReused)
	x.otherID = p.id.agreement == different && p.ownIDs && x.isSteady(idValue)
	x.named = x.sameID || p.link.isUnique(equal) && !x.otherID && !m.isLinkReused(p)
	x.growing = m.isGrowing(p, &x)
	x.leftEarly = p.c.lastIndex >= 0 && m.leftEarly(p, &x)
	return x
}

// leftEarly reports whether the earlier of the two vanished while older entries
// stayed. That is the known entry, or in an older poll the row.
func (m *matcher) leftEarly(p *pair, x *pairContext) bool {
	earlier, isAboveOthers := p.c.entry, p.c.lastIndex < m.stats.highestIndex
	if !m.poll.Time.IsZero() && p.c.FirstSeen.After(m.poll.Time) {
		earlier, isAboveOthers = m.rows[p.row].entry, p.row < m.stats.highestRow
	}
	if date := dateOf(earlier); !date.IsZero() && x.isSteady(dateValue) {
		return !m.stats.oldest.IsZero() && date.After(m.stats.oldest)
	}
	return isAboveOthers
}

func (m *matcher) isLinkReused(p *pair) bool {
	isID := p.id.agreement == equal && !p.ownIDs
	return m.habits.has(linksReused) || isID && m.habits.has(idsReused)
}

// isGrowing reports whether the pair's name stands for one entry, and not for a
// page that gets new content.
func (m *matcher) isGrowing(p *pair, x *pairContext) bool {
	seenToGrow := m.stats.newNames || m.stats.reordered || m.habits.has(newNames) || p.c.isAdopted()
	numberedName := x.sameID && p.c.hasNumberedID() || x.named && p.c.hasNumberedLink()
	if numberedName {
		// It counts for some hours even before the feed is seen to grow.
		return seenToGrow || x.others[titleValue].mostKept() && p.shift <= newsSpan
	}
	// A name without a number may be a fixed page among the entries, such as
	// "/walk-of-the-month", or the address of a planet's member.
	otherContent := p.title.agreement == different && p.title.variation != otherNumbers && p.text.isUnrelated()
	genericName := (!p.ownIDs || !x.sameID) && !p.c.hasSpecificLink() && p.title.isUnrelated()
	refilled := x.later && p.c.lastIndex >= 0 && otherContent && (p.shift > newsSpan || genericName)
	return seenToGrow && !refilled
}
