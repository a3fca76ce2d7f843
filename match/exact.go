package match

import (
	"slices"

	"github.com/idemfeed/idem/feed"
)

// matchLastDocument recognises the rows that equal a row of the last document.
// It needs no archive, and settles nearly everything.
func (m *matcher) matchLastDocument() {
	type digestAndID struct {
		digest Digest
		id     uint64
	}
	lastDocument := m.memory.lastDocument
	kept := claimEqual(m,
		func(s *savedRow) digestAndID { return digestAndID{s.digest, s.id} },
		func(i int) (digestAndID, bool) { return digestAndID{m.rows[i].digest, m.rows[i].id}, true })
	m.idsKept = !m.habits.has(idsChange) && (2*kept >= min(len(lastDocument), len(m.rows)) || m.expectsSameIDs())
	if m.poll.Strict || kept == len(m.rows) || kept == len(lastDocument) {
		return
	}
	claimEqual(m,
		func(s *savedRow) Digest { return s.digest },
		func(i int) (Digest, bool) { return m.rows[i].digest, !m.needsID(i) })
}

// expectsSameIDs reports a feed whose new entries get ids of their own, unless most rows
// of the last document are back with the same content and none of their ids.
func (m *matcher) expectsSameIDs() bool {
	if !m.habits.has(newNames) || m.habits.has(idsReused) {
		return false
	}
	ids, digests := map[uint64]bool{}, map[Digest]bool{}
	for _, s := range m.memory.lastDocument {
		ids[s.id], digests[s.digest] = s.id != 0, true
	}
	back := 0
	for i := range m.rows {
		if ids[m.rows[i].id] {
			return true
		}
		back += count(digests[m.rows[i].digest])
	}
	return 2*back < min(len(m.rows), len(m.memory.lastDocument))
}

// claimEqual gives each open row the first unclaimed saved row with the same value, and
// returns how many it placed.
func claimEqual[T comparable](m *matcher, ofSaved func(*savedRow) T, ofRow func(int) (T, bool)) int {
	lastDocument := m.memory.lastDocument
	// Saved rows with one value form a chain. Indexes count from 1, so that 0 ends it.
	first, next := make(map[T]int, len(lastDocument)), make([]int, len(lastDocument))
	for at := len(lastDocument) - 1; at >= 0; at-- {
		if !m.claimed[at] {
			value := ofSaved(&lastDocument[at])
			next[at], first[value] = first[value], at+1
		}
	}
	placed := 0
	for i := range m.rows {
		if len(first) == 0 || m.rows[i].key != 0 {
			continue
		}
		if value, ok := ofRow(i); ok && first[value] > 0 {
			at := first[value] - 1
			first[value], m.claimed[at] = next[at], true
			m.take(i, lastDocument[at].key, at, inLastDocument)
			placed++
		}
	}
	return placed
}

// needsID reports whether equal content is not enough to recognise the row.
func (m *matcher) needsID(i int) bool {
	if m.poll.Strict {
		return m.rows[i].id != 0
	}
	return m.idsKept && m.hasOnlyID(i)
}

// hasOnlyID reports whether the row has an id, but no file, and no link or date
// of its own. Two such rows can be separate events that are worded alike.
func (m *matcher) hasOnlyID(i int) bool {
	r := &m.rows[i]
	if r.id == 0 || len(r.entry.Enclosures) > 0 {
		return false
	}
	if m.linkOwners == nil {
		m.linkOwners = owners(m.rows, func(e *feed.Entry) string { return e.Link })
		m.dateOwners = owners(m.rows, func(e *feed.Entry) int64 { return dateOf(e).Unix() })
	}
	date := dateOf(r.entry)
	return (r.entry.Link == "" || m.linkOwners[r.entry.Link] == 0) && (date.IsZero() || m.dateOwners[date.Unix()] == 0)
}

// owners maps each value to the one digest that has it, or to 0 if several do.
func owners[T comparable](rows []row, valueOf func(*feed.Entry) T) map[T]Digest {
	found := make(map[T]Digest, len(rows))
	for i := range rows {
		value, owner := valueOf(rows[i].entry), rows[i].digest
		if earlier, seen := found[value]; seen && earlier != owner {
			owner = 0
		}
		found[value] = owner
	}
	return found
}

func (m *matcher) repeatsLastDocument() bool {
	if len(m.rows) != len(m.memory.lastDocument) {
		return false
	}
	for i := range m.rows {
		if r := &m.rows[i]; r.lastIndex != i || r.id != m.memory.lastDocument[i].id {
			return false
		}
	}
	return true
}

// matchRevisions recognises the rows that equal any revision of an entry: one
// that has come back, or one that a stale cache serves.
func (m *matcher) matchRevisions() {
	if len(m.candidates) == 0 {
		return
	}
	holders := make(map[Digest][]*candidate, len(m.candidates))
	for _, c := range m.candidates {
		holders[c.latestDigest] = append(holders[c.latestDigest], c)
		for _, revision := range c.Revisions {
			if revision.Digest != c.latestDigest {
				holders[revision.Digest] = append(holders[revision.Digest], c)
			}
		}
	}
	// If a document has several revisions of an entry, the current one is its main row.
	for _, currentOnly := range []bool{true, false} {
		for i := range m.rows {
			if !m.isOpen(i) {
				continue
			}
			digest := m.rows[i].digest
			if c := m.bestHolder(i, holders[digest]); c != nil && (!currentOnly || c.currentDigest() == digest) {
				m.take(i, c.Key, c.lastIndex, inRevisions)
			}
		}
	}
}

// bestHolder chooses among the entries that have had the row's content.
func (m *matcher) bestHolder(i int, holders []*candidate) (best *candidate) {
	for _, c := range holders[:min(len(holders), maxPerSignal)] {
		if slices.Contains(c.Aliases, m.rows[i].entry.ID) {
			return c
		}
		if !m.needsID(i) && (best == nil || m.isTaken(best) && !m.isTaken(c)) {
			best = c
		}
	}
	return best
}

// matchIDs recognises rows by their ids alone. An id that several entries have
// had, as after a split, goes to the one in the last document, else the newest.
func (m *matcher) matchIDs() {
	byID := make(map[string]*candidate, len(m.candidates))
	for _, c := range slices.Backward(m.candidates) {
		for _, id := range c.Aliases {
			byID[id] = c
		}
	}
	for i := range m.rows {
		if c := byID[m.rows[i].entry.ID]; c != nil && m.isOpen(i) {
			m.take(i, c.Key, c.lastIndex, byStrictID)
		}
	}
}
