package match

import (
	"slices"
	"time"
)

const (
	// staleSpan is how long after an edit a cache may still serve the document from before it.
	staleSpan = day
	// alternationSpan is how long a return to an earlier revision is remembered.
	alternationSpan = 30 * day
)

// decide turns what is known about each row into its decision.
func (m *matcher) decide() {
	for i := range m.rows {
		r := &m.rows[i]
		r.key = m.rows[r.lead].key
		if r.lastIndex >= 0 {
			r.recent = m.memory.lastDocument[r.lastIndex].recent
		}
		if c := m.byKey[r.key]; c != nil && m.mainRow(i) == i && r.matchedBy != inLastDocument && (r.digest != c.latestDigest || c.pruned) && !c.isAdopted() {
			r.difference = m.differenceOf(r, c)
		}
	}
	m.learnNoise()
	m.hasNewEntry = slices.ContainsFunc(m.rows, func(r row) bool { return r.key == 0 })

	firstRows := make([]int, len(m.rows)) // by main row, and counting from 1
	for i := range m.rows {
		r, main := &m.rows[i], m.mainRow(i)
		if firstRows[main] == 0 {
			firstRows[main] = i + 1
		}
		d := &m.decisions[i]
		*d = Decision{Key: r.key, First: firstRows[main] - 1, Change: Unchanged, Digest: r.digest, Reason: reasonListedAgain}
		switch c := m.byKey[r.key]; {
		case r.key == 0:
			if d.First == i {
				d.Change, d.Reason = New, reasonForNew(m.rows[r.lead].pair)
			}
			if r.lead == i {
				d.Action = Add
			}
		case i != main:
		case r.matchedBy == inLastDocument && r.id == m.memory.lastDocument[r.lastIndex].id:
			d.Reason = reasonUnchanged
		case r.matchedBy == inLastDocument:
			d.Change, d.Reason = Reidentified, reasonOnlyID
		case c == nil: // the archive has lost an entry of the last document
			d.Change, d.Action = Updated, Add
		default:
			m.decideKnown(i, c, d)
		}
		if r.recent.get().merged {
			merged := *r.recent
			merged.link, merged.wording = r.signal(byLink), r.signal(byWording)
			r.recent = &merged
		}
	}
}

// mainRow returns the one row of row i's entry that may change it.
func (m *matcher) mainRow(i int) int {
	if key := m.rows[i].key; key != 0 {
		return m.mainRows[key]
	}
	return m.rows[i].lead
}

// isReadDifferently reports changes that a better parser makes in an unchanged
// entry: it resolves an address in another way, or keeps more words of a title.
func isReadDifferently(r *row, c *candidate, changed partSet) bool {
	lostWords, lostNumbers := extraTokens(c.title().tokens(), r.title().tokens())
	return !changed[textPart] && !changed[picturesPart] && !changed[detailsPart] && lostWords == "" && lostNumbers == 0
}

// decideKnown decides about a row whose content is not what the last document had.
func (m *matcher) decideKnown(i int, c *candidate, d *Decision) {
	r := &m.rows[i]
	changed, noise := m.classify(r.difference)
	past, revision := r.recent.get(), c.revisionWith(r.digest)
	if revision == 0 && changed.isVisible() && past.previousWording == r.signal(byWording) &&
		slices.ContainsFunc(c.Revisions, func(v Revision) bool { return v.Number == past.previous }) {
		revision = past.previous // that revision, with other dates or addresses
	}
	otherID := r.entry.ID != c.entry.ID
	if r.matchedBy == byOwner {
		otherID = r.id != m.memory.lastDocument[r.lastIndex].id
	}

	var note string
	switch {
	case c.isAdopted(): // its former store may have kept any part of it
		d.Action, changed, otherID = Add, partSet{}, otherID && c.entry.ID != ""
	case r.digest == c.latestDigest && !c.pruned, r.matchedBy == byOwner && !m.isEditedRow(r):
		changed = partSet{}
	case m.poll.Damaged && i == len(m.rows)-1 && revision == 0 && isCutShort(r.entry, c.entry):
		d.Reason = reasonCutShort
		return
	case changed.isEmpty() || revision != 0 && revision == c.Current:
		d.Action, d.Noise, changed = Refresh, noise.isVisible() && revision == 0, partSet{}
		if noise.isVisible() {
			note = noteNoise
		}
	case m.memory.olderParser && !otherID && isReadDifferently(r, c, changed):
		d.Action, d.Noise, changed = Refresh, changed[titlePart], partSet{}
	case revision != 0:
		d.Action, d.Revision, note = Return, revision, noteReturned
		// Two caches that alternate make one edit look like many.
		since := m.poll.Time.Sub(time.Unix(past.changed, 0))
		if past.returned && since < alternationSpan || !m.hasNewEntry && since < staleSpan {
			changed, note = partSet{}, noteStale
		}
	default:
		d.Action = Add
		m.filings = append(m.filings, Filing{Signal: c.currentDigest().signal(), Key: c.Key})
	}

	d.Edited = changed.isVisible()
	switch {
	case otherID && !d.Edited && !changed[detailsPart]:
		d.Change = Reidentified
	case !changed.isEmpty():
		d.Change = Updated
	}
	if d.Edited || d.Action == Return {
		past.changed, past.returned = m.poll.Time.Unix(), d.Action == Return
		past.previous, past.previousWording = c.Current, c.signal(byWording)
		r.recent = &past
	}
	d.Reason = m.reasonForKnown(r, c, changed, otherID, note)
}
