package match

import (
	"cmp"
	"slices"
	"time"
)

// habitNames are stored by callers, and so never change.
var habitNames = map[habit]string{
	idsChange:   "ids-change",
	linksChange: "links-change",
	datesChange: "dates-change",
	newNames:    "new-names",
	idsReused:   "ids-reused",
	linksReused: "links-reused",
}

// Snapshot is a feed's past without any hash or encoding of this package, for
// callers that keep it in a format of their own.
type Snapshot struct {
	// Listed holds the entries of the last document, in its order, and Absent
	// all the others. Each needs only a Key of its own, Latest and FirstSeen.
	Listed, Absent []Known
	// Habits is what [History.Habits] returned. Unknown names are ignored.
	Habits map[string]int
	// Time is that of the last document, or as near to it as is known.
	Time time.Time
}

// History returns the history that the snapshot describes. New entries get keys
// above the highest one given.
func (s Snapshot) History() *History {
	h := historyOf(s.Listed)
	memory := h.memory
	for habit, name := range habitNames {
		memory.habits[habit] = uint8(min(max(s.Habits[name], 0), habitCeiling))
	}
	rows := make([]row, len(s.Listed))
	for i := range rows {
		rows[i].entry = &s.Listed[i].Latest
	}
	memory.newest = newestDate(rows, s.Time)

	var hash digester
	var filings []Filing
	for key, known := range historyOf(s.Absent).entries {
		h.entries[key], h.lastKey = known, max(h.lastKey, key)
		filings = append(filings, filingsFor(newCandidate(*known, &hash), memory.habits)...)
	}
	slices.SortFunc(filings, func(a, b Filing) int { return cmp.Compare(a.Key, b.Key) })
	memory.filed = len(filings) > 0
	h.remember(memory, filings)
	return h
}

// Habits returns how firmly each habit is believed of the feed, under names
// that later versions understand.
func (h *History) Habits() map[string]int {
	beliefs := map[string]int{}
	for habit, name := range habitNames {
		if belief := h.memory.habits[habit]; belief > 0 {
			beliefs[name] = int(belief)
		}
	}
	return beliefs
}
