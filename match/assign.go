package match

import (
	"cmp"
	"slices"

	"github.com/idemfeed/idem/internal/scoring"
)

// assign gives open rows their entries, one to one and the best pairs first. A
// row that gets none keeps its best pair, for the reason.
func (m *matcher) assign(pairs []*pair, judge scoring.Judge) {
	var accepted []*pair
	var scored scoring.Pair
	for _, p := range pairs {
		x := m.contextOf(p)
		scored = scoring.Pair{Row: p.row, Key: int64(p.c.Key), Features: m.features(p, &x), Rule: m.ruleFor(p, &x)}
		var same bool
		if p.rank, same = judge.Judge(&scored); same {
			accepted = append(accepted, p)
		}
		p.rule = scored.Rule
		if r := &m.rows[p.row]; r.pair == nil || p.rank > r.pair.rank {
			r.pair = p
		}
	}
	slices.SortStableFunc(accepted, func(a, b *pair) int { return cmp.Compare(b.rank, a.rank) })
	for _, p := range accepted {
		if m.isOpen(p.row) && !m.isTaken(p.c) {
			m.take(p.row, p.c.Key, p.c.lastIndex, byScore)
			m.rows[p.row].pair = p
		}
	}
}
