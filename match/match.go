package match

import (
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/scoring"
)

// Poll is one document of one feed at one time.
type Poll struct {
	// Entries are the rows of the document, in its order. Match does not change them.
	Entries []feed.Entry
	// Format tells whether rows that share an id are Atom revisions.
	Format feed.Format
	// Time is when the document was fetched.
	Time time.Time
	// Strict lets only ids count. A row without an id is then known only while
	// its content stays exactly the same.
	Strict bool
	// Damaged says that the document may have been cut short, so that text
	// missing from its last row is no edit.
	Damaged bool
}

// Match decides which entry each row of the poll is. The memory is the one
// that [Result.Settle] returned for the feed's previous poll.
//
// Match changes nothing. It calls Find and Load at most once each, and neither
// if the document holds the same content as the last. It fails only when the
// archive does.
func Match(poll Poll, memory Memory, archive Archive) (*Result, error) {
	if len(poll.Entries) == 0 {
		return &Result{memory: memory, unchanged: true}, nil
	}
	m := newMatcher(poll, memory)

	// Rows that the last document had too need no archive (exact.go).
	m.matchLastDocument()
	if m.repeatsLastDocument() {
		return m.unchangedResult(), nil
	}
	// Rows that are one entry are joined (fold.go).
	m.fold()
	m.noticeSharedIDs()
	// The entries that the other rows might be are looked up (candidate.go).
	if err := m.loadCandidates(archive); err != nil {
		return nil, err
	}
	m.matchRevisions()
	m.matchMerged()
	if poll.Strict {
		m.matchIDs()
	} else {
		// Each remaining row is compared with its candidates (pairs.go, compare.go),
		// in the light of what the other rows did (anchor.go, stats.go, context.go). A rule
		// (policy.go) or the score (features.go) decides each pair (assign.go).
		pairs := m.comparePairs()
		m.disregardCounters(pairs)
		m.noticeReusedIDs(pairs)
		m.stats = m.collectStats(pairs)
		m.assign(pairs, judgeOf(archive))
	}
	// What each row does to its entry, and why (decide.go, noise.go, reason.go).
	m.decide()
	// What the next poll should know (habit.go, result.go).
	m.learn()
	m.fileVanished()
	return m.result(), nil
}

// judgeOf lets tools/matcheval put other weights in the place of the fitted ones.
func judgeOf(archive Archive) scoring.Judge {
	if judge, ok := archive.(scoring.Judge); ok {
		return judge
	}
	return &scoring.Fitted
}

// matcher is the state of one call of Match.
type matcher struct {
	poll   Poll
	memory Memory
	habits habits       // the memory's, as this poll revises them
	noise  []noisyPlace // likewise

	rows      []row
	decisions []Decision
	claimed   []bool      // for each row of the last document, whether one of this poll equals it
	mainRows  map[Key]int // for each recognised entry, the one row that may change it

	candidates []*candidate // those from the last document first, in its order
	byKey      map[Key]*candidate
	found      map[Signal][]Key
	counts     [signalKindLimit]map[Signal]valueCount
	linkOwners map[string]Digest
	dateOwners map[int64]Digest
	stats      pollStats
	// idsKept reports that the rows have their ids of the last document.
	idsKept     bool
	hasNewEntry bool

	filings []Filing
}

// row is one entry element of the document.
type row struct {
	profile
	digest Digest
	id     uint64

	// lead is the row that stands for this one: itself, unless it was folded.
	lead int
	// key is the entry, or 0 while the row is not recognised.
	key Key
	// lastIndex is the row's place in the last document, or -1.
	lastIndex int
	matchedBy matchedBy
	// pair is the comparison that decided, or for a new row the closest one.
	pair *pair
	// difference is set if the row may change a known entry.
	difference difference
	recent     *recent
}

// matchedBy is the step that recognised a row.
type matchedBy uint8

const (
	unrecognised   matchedBy = iota
	inLastDocument           // it equals a row of the last document, perhaps but for the id
	inRevisions              // it equals a revision
	inGroup                  // it was folded with a recognised row
	byOwner                  // it continues a row of an entry that the owner merged
	byStrictID
	byScore
)

const day = 24 * time.Hour

func newMatcher(poll Poll, memory Memory) *matcher {
	m := &matcher{
		poll:      poll,
		memory:    memory,
		habits:    memory.habits,
		rows:      make([]row, len(poll.Entries)),
		decisions: make([]Decision, len(poll.Entries)),
		claimed:   make([]bool, len(memory.lastDocument)),
		mainRows:  make(map[Key]int, min(len(poll.Entries), len(memory.lastDocument))),
	}
	var hash digester
	for i := range poll.Entries {
		entry := &poll.Entries[i]
		m.rows[i] = row{profile: profile{entry: entry}, digest: hash.digest(entry), id: hashID(entry.ID), lead: i, lastIndex: -1}
	}
	return m
}

// isOpen reports whether the row still needs an entry of its own.
func (m *matcher) isOpen(i int) bool {
	return m.rows[i].key == 0 && m.rows[i].lead == i
}

func (m *matcher) isTaken(c *candidate) bool {
	_, taken := m.mainRows[c.Key]
	return taken
}

// take makes row i the entry. The first row to take an entry is its main row.
func (m *matcher) take(i int, key Key, lastIndex int, step matchedBy) {
	m.rows[i].key, m.rows[i].lastIndex, m.rows[i].matchedBy = key, lastIndex, step
	if _, taken := m.mainRows[key]; !taken {
		m.mainRows[key] = i
	}
}
