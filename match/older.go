package match

import (
	"slices"
	"time"
)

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

// WithLastDocument returns the memory as if the last document had listed these
// entries at that time. An older poll is best matched against the document nearest to
// it in time. The entries of the real last document must have been filed with [Memory.File].
func (m Memory) WithLastDocument(entries []Known, at time.Time) Memory {
	var hash digester
	rows := make([]row, len(entries))
	m.lastDocument, m.filed = make([]savedRow, len(entries)), true
	for i := range entries {
		entry := &entries[i].Latest
		rows[i].entry = entry
		m.lastDocument[i] = savedRow{key: entries[i].Key, digest: hash.digest(entry), id: hashID(entry.ID)}
	}
	m.newest = newestDate(rows, at)
	return m
}
