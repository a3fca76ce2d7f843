package match

import "slices"

// maxNearby is how many vanished entries a row is compared with for no better
// reason than their place.
const maxNearby = 6

// comparePairs compares each open row with the candidates that it might be.
func (m *matcher) comparePairs() (pairs []*pair) {
	var vanished []*candidate
	index := make(map[Signal][]*candidate, len(m.candidates)*len(pairedKinds))
	add := func(signal Signal, c *candidate) {
		if signal != 0 && len(index[signal]) <= maxPerSignal {
			index[signal] = append(index[signal], c)
		}
	}
	open := m.openRows()
	for _, c := range m.candidates {
		if len(open) == 0 || m.isTaken(c) {
			continue
		}
		for _, f := range pairedKinds {
			add(c.signal(f), c)
		}
		for _, id := range c.Aliases {
			if id != c.entry.ID {
				add(signalOf(byID, id), c)
			}
		}
		if c.lastIndex >= 0 {
			vanished = append(vanished, c)
		}
	}
	if len(index) == 0 {
		return nil
	}
	for _, i := range open {
		found := m.lookUp(&m.rows[i], index)
		if len(found) == 0 {
			found = m.nearby(i, vanished)
		}
		for _, c := range found {
			if c.mayCompare() {
				pairs = append(pairs, m.compare(i, c))
			}
		}
	}
	return pairs
}

func (m *matcher) openRows() (open []int) {
	for i := range m.rows {
		if m.isOpen(i) {
			open = append(open, i)
		}
	}
	return open
}

// lookUp follows the row's rare signals. Common ones are followed only for want
// of those.
func (m *matcher) lookUp(r *row, index map[Signal][]*candidate) []*candidate {
	var rare, common []*candidate
	for _, f := range pairedKinds {
		if holders := index[r.signal(f)]; len(holders) <= maxPerSignal {
			rare = appendNew(rare, holders...)
		} else {
			common = appendNew(common, holders...)
		}
	}
	for _, key := range m.found[r.signal(byText)] {
		if c := m.byKey[key]; c != nil && c.pruned && !m.isTaken(c) {
			rare = appendNew(rare, c)
		}
	}
	if len(rare) == 0 {
		return common
	}
	return rare
}

func appendNew(list []*candidate, more ...*candidate) []*candidate {
	for _, c := range more {
		if !slices.Contains(list, c) {
			list = append(list, c)
		}
	}
	return list
}

// nearby returns the vanished entries that stood closest to the row's place and
// have a similar title. That finds an entry of which every value changed a little.
func (m *matcher) nearby(i int, vanished []*candidate) (found []*candidate) {
	at, _ := slices.BinarySearchFunc(vanished, i, func(c *candidate, i int) int { return c.lastIndex - i })
	from := max(0, min(at-maxNearby/2, len(vanished)-maxNearby))
	title := m.rows[i].title()
	for _, c := range vanished[from:min(from+maxNearby, len(vanished))] {
		if title.folded == "" || title.shingles().Similarity(c.title().shingles()) >= related {
			found = append(found, c)
		}
	}
	return found
}

// neighbours returns the nearest other entries of the document, at most two.
// What they share with a row is the feed's template, and no evidence.
func (m *matcher) neighbours(i int) (found []*row) {
	for _, j := range [...]int{i - 1, i + 1, i - 2, i + 2} {
		if j >= 0 && j < len(m.rows) && m.rows[j].lead == j && len(found) < 2 {
			found = append(found, &m.rows[j])
		}
	}
	return found
}
