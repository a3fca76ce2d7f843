package match

import (
	"fmt"
	"slices"
)

// Result is the outcome of [Match].
type Result struct {
	// Decisions holds one decision for each row of the poll, in its order.
	Decisions []Decision

	memory   Memory // the rows of new entries have no key yet
	filings  []Filing
	newCount int
	// unchanged reports that there is nothing to store.
	unchanged bool
}

// unchangedResult is the result of a document that repeats the last.
func (m *matcher) unchangedResult() *Result {
	for i := range m.rows {
		r := &m.rows[i]
		m.decisions[i] = Decision{Key: r.key, First: m.mainRows[r.key], Change: Unchanged, Digest: r.digest, Reason: reasonUnchanged}
	}
	return &Result{Decisions: m.decisions, memory: m.memory, unchanged: true}
}

func (m *matcher) result() *Result {
	result := &Result{Decisions: m.decisions, filings: m.filings}
	result.memory = Memory{
		lastDocument: make([]savedRow, len(m.rows)),
		habits:       m.habits,
		noise:        m.noise,
		newest:       newestDate(m.rows, m.poll.Time),
		filed:        m.memory.filed || len(m.filings) > 0,
	}
	for i := range m.rows {
		r := &m.rows[i]
		result.memory.lastDocument[i] = savedRow{key: r.key, digest: r.digest, id: r.id, secondary: m.mainRow(i) != i, recent: r.recent}
		if m.decisions[i].Change == New {
			result.newCount++
		}
	}
	return result
}

// Settle gives the new entries their keys, fills in Decision.Key, and returns
// the feed's next memory and what the archive must file.
//
// newKeys has one key for each decision whose Change is New, in row order;
// Settle panics if the count is wrong. It is cheap, and may be called again
// with other keys, as when a transaction is retried.
func (r *Result) Settle(newKeys []Key) (Memory, []Filing) {
	if len(newKeys) != r.newCount {
		panic(fmt.Sprintf("match: Settle got %d keys for %d new entries", len(newKeys), r.newCount))
	}
	memory := r.memory
	if r.newCount == 0 {
		return memory, r.filings
	}
	memory.lastDocument = slices.Clone(memory.lastDocument)
	for i := range r.Decisions {
		d := &r.Decisions[i]
		switch {
		case d.Change == New:
			d.Key, newKeys = newKeys[0], newKeys[1:]
		case memory.lastDocument[i].key == 0:
			d.Key = r.Decisions[d.First].Key
		}
		memory.lastDocument[i].key = d.Key
	}
	return memory, r.filings
}
