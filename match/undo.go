package match

import "slices"

// Split returns the memory and filings after the owner took a revision out of
// the entry from, as the new entry to. Both are given as they are afterwards.
// Later polls give each of the two the rows that are most like it.
func (m Memory) Split(from, to Known) (Memory, []Filing) {
	var hash digester
	source, target := newCandidate(from, &hash), newCandidate(to, &hash)
	has := func(c *candidate, digest Digest) bool { return digest == c.latestDigest || c.revisionWith(digest) != 0 }

	m.lastDocument, m.filed = slices.Clone(m.lastDocument), true
	for at := range m.lastDocument {
		s := &m.lastDocument[at]
		if s.key != from.Key {
			continue
		}
		// A row that neither has is the split revision with noise, unless it was
		// never the entry's latest state.
		if has(target, s.digest) || !has(source, s.digest) && !s.secondary && !source.pruned {
			s.key = to.Key
		}
		s.recent = nil
	}
	return m, slices.Concat(allFilings(source), allFilings(target))
}

// Merge returns the memory and filings after the owner joined the entry gone to
// the entry into. into is given as it is afterwards, with the revisions and
// aliases of both, and gone as it was before. The caller re-points the filings
// of gone. If the feed goes on listing both, both rows are the one entry.
func (m Memory) Merge(into, gone Known) (Memory, []Filing) {
	var hash digester
	joined, former := newCandidate(into, &hash), newCandidate(gone, &hash)

	m.lastDocument, m.filed = slices.Clone(m.lastDocument), true
	for at := range m.lastDocument {
		s := &m.lastDocument[at]
		if s.key != into.Key && s.key != gone.Key {
			continue
		}
		merged := &recent{merged: true, link: s.recent.get().link, wording: s.recent.get().wording}
		for _, c := range []*candidate{joined, former} {
			if c.latestDigest == s.digest {
				merged.link, merged.wording = c.signal(byLink), c.signal(byWording)
			}
		}
		s.key, s.secondary, s.recent = into.Key, s.digest != joined.latestDigest, merged
	}
	former.Key = into.Key
	return m, slices.Concat(allFilings(joined), allFilings(former))
}

func allFilings(c *candidate) []Filing {
	filings := filingsFor(c, habits{})
	for _, revision := range c.Revisions {
		filings = append(filings, Filing{Signal: revision.Digest.signal(), Key: c.Key})
	}
	return filings
}

// matchMerged follows each row of an entry that the owner merged by its own
// wording, id or link, however unlike the entry's other rows it is.
func (m *matcher) matchMerged() {
	lastIndexes := make(map[Signal]int)
	for at, s := range m.memory.lastDocument {
		if r := s.recent.get(); r.merged && !m.claimed[at] && m.byKey[s.key] != nil {
			lastIndexes[Signal(s.id)], lastIndexes[r.link], lastIndexes[r.wording] = at, at, at
		}
	}
	delete(lastIndexes, 0)
	for i := range m.rows {
		if len(lastIndexes) == 0 || !m.isOpen(i) {
			continue
		}
		r := &m.rows[i]
		values := []Signal{r.signal(byWording)}
		if m.isUnique(byID, &r.profile) && !m.habits.has(idsReused) {
			values = append(values, Signal(r.id))
		}
		if m.isUnique(byLink, &r.profile) && !m.habits.has(linksReused) && !m.poll.Strict {
			values = append(values, r.signal(byLink))
		}
		for _, value := range values {
			if at, ok := lastIndexes[value]; ok && !m.claimed[at] {
				m.claimed[at] = true
				if m.take(i, m.memory.lastDocument[at].key, at, byOwner); m.isEditedRow(r) {
					m.mainRows[r.key] = i
				}
				break
			}
		}
	}
}

// isEditedRow reports whether a row of a merged entry reads otherwise than it did.
func (m *matcher) isEditedRow(r *row) bool {
	s := m.memory.lastDocument[r.lastIndex]
	if s.recent.wording == 0 {
		return !s.secondary
	}
	return s.recent.wording != r.signal(byWording)
}
