package match

import "slices"

// File returns the filings by which later polls find the given versions of
// entries, and the memory to store with them. It is for a caller that matches
// a poll from before the last one, and keeps the last one's memory. Each entry
// needs only Key and Latest. The caller may renumber these entries' revisions.
func (m Memory) File(entries []Known) (Memory, []Filing) {
	var hash digester
	var filings []Filing
	filed := make(map[Key]bool, len(entries))
	for _, known := range entries {
		known.Aliases, filed[known.Key] = []string{known.Latest.ID}, true
		filings = append(filings, filingsFor(newCandidate(known, &hash), m.habits)...)
	}
	m.lastDocument, m.filed = slices.Clone(m.lastDocument), m.filed || len(filings) > 0
	for i, s := range m.lastDocument {
		if s.recent != nil && filed[s.key] {
			past := *s.recent
			past.previous = 0
			m.lastDocument[i].recent = &past
		}
	}
	return m, filings
}
