package match

import (
	"fmt"
	"slices"

	"github.com/idemfeed/idem/internal/content"
)

// maxPerSignal is how many entries one signal may bring in. A value that more
// entries hold tells little, and following it would make a flood quadratic.
const maxPerSignal = 4

// candidate is a known entry that a row might be.
type candidate struct {
	Known
	profile
	// lastIndex is the entry's first unclaimed place in the last document, or -1.
	lastIndex int
	// latestDigest is that of the row in which the entry was last seen.
	latestDigest Digest
	// pruned reports that the archive may have dropped the text.
	pruned bool
	// compared counts the rows that the entry has been compared with.
	compared int
}

// An entry is compared with minComparisons rows, and with more until
// comparisonBudget bytes of it have been read. Otherwise one huge entry and a
// flood of rows like it would take quadratic time.
const minComparisons, comparisonBudget = 32, 1 << 20

// mayCompare reports whether the entry may be compared with one more row, and counts it.
func (c *candidate) mayCompare() bool {
	e := c.entry
	size := len(e.ID) + len(e.Link) + len(e.Title.Value) + len(e.Summary.Value) + len(content.Text(e).Value) +
		len(e.Authors) + len(e.Enclosures) + len(c.Aliases)
	c.compared++
	return c.compared <= minComparisons || c.compared*size <= comparisonBudget
}

func newCandidate(known Known, hash *digester) *candidate {
	c := &candidate{Known: known, lastIndex: -1}
	c.entry = &c.Latest
	c.latestDigest = hash.digest(c.entry)
	if c.Latest.Summary.Value == "" && c.Latest.Content.Value == "" && c.latestDigest != c.currentDigest() {
		c.pruned = true
	}
	return c
}

// isAdopted reports an entry that came from [Adopt], and that no poll has listed since.
func (c *candidate) isAdopted() bool { return len(c.Revisions) == 0 }

func (c *candidate) currentDigest() Digest {
	for _, revision := range slices.Backward(c.Revisions) {
		if revision.Number == c.Current {
			return revision.Digest
		}
	}
	return c.latestDigest
}

// revisionWith returns the number of the revision with this digest, or 0.
func (c *candidate) revisionWith(digest Digest) int {
	if digest == c.currentDigest() {
		return c.Current
	}
	for _, revision := range slices.Backward(c.Revisions) {
		if revision.Digest == digest {
			return revision.Number
		}
	}
	return 0
}

// loadCandidates loads the entries that have changed or vanished since the last
// document, and those that the archive has under the signals of the open rows.
func (m *matcher) loadCandidates(archive Archive) error {
	var keys []Key
	for at, s := range m.memory.lastDocument {
		if !m.claimed[at] {
			keys = append(keys, s.key)
		}
	}
	for i := range m.rows {
		if m.rows[i].matchedBy == inGroup {
			keys = append(keys, m.rows[i].key)
		}
	}
	if signals := m.wantedSignals(); len(signals) > 0 {
		var err error
		if m.found, err = archive.Find(signals, maxPerSignal); err != nil {
			return fmt.Errorf("match: look up known entries: %w", err)
		}
		for _, filed := range m.found {
			keys = append(keys, filed...)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	slices.Sort(keys)
	loaded, err := archive.Load(slices.Compact(keys))
	if err != nil {
		return fmt.Errorf("match: load known entries: %w", err)
	}
	m.addCandidates(loaded)
	return nil
}

func (m *matcher) wantedSignals() []Signal {
	if !m.memory.filed {
		return nil
	}
	var signals []Signal
	for i := range m.rows {
		if !m.isOpen(i) {
			continue
		}
		r := &m.rows[i]
		signals = append(signals, r.digest.signal(), r.signal(byID))
		if m.poll.Strict {
			continue
		}
		for _, f := range filedKinds {
			signals = append(signals, r.signal(f))
		}
	}
	slices.Sort(signals)
	return slices.DeleteFunc(slices.Compact(signals), func(s Signal) bool { return s == 0 })
}

// addCandidates makes candidates of the loaded entries, in an order that does not
// depend on the archive's: those of the last document, then the others, newest first.
func (m *matcher) addCandidates(loaded []Known) {
	var hash digester
	m.byKey = make(map[Key]*candidate, len(loaded))
	for _, known := range loaded {
		m.byKey[known.Key] = newCandidate(known, &hash)
	}
	m.candidates = make([]*candidate, 0, len(loaded))
	for at, s := range m.memory.lastDocument {
		if c := m.byKey[s.key]; c != nil && !m.claimed[at] && c.lastIndex < 0 {
			c.lastIndex = at
			c.pruned = c.pruned && c.latestDigest != s.digest
			m.candidates = append(m.candidates, c)
		}
	}
	var absent []Key
	for key, c := range m.byKey {
		if c.lastIndex < 0 {
			absent = append(absent, key)
		}
	}
	slices.Sort(absent)
	for _, key := range slices.Backward(absent) {
		m.candidates = append(m.candidates, m.byKey[key])
	}
}

// filedUnder reports whether the archive has the entry under the signal.
func (m *matcher) filedUnder(signal Signal, c *candidate) bool {
	return slices.Contains(m.found[signal], c.Key)
}

// fileVanished files the entries that the last document had and this one lacks.
func (m *matcher) fileVanished() {
	for _, c := range m.candidates {
		if c.lastIndex >= 0 && !m.isTaken(c) {
			m.filings = append(m.filings, filingsFor(c, m.habits)...)
		}
	}
}
