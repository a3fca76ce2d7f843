package match

import "time"

// Memory is what the matcher remembers of one feed between polls: the rows of
// the last document that had any, and what it has learned about the feed. It
// takes about 20 bytes a row.
//
// The zero value is a feed that has had no entries. A Memory never changes, so
// it may be copied and shared freely. Store it together with the decisions and
// filings that came with it: entries of the last document are not filed, and
// are found through the memory alone.
type Memory struct {
	lastDocument []savedRow
	habits       habits
	noise        []noisyPlace
	// newest is the latest date in the last document as a Unix time, or 0.
	newest int64
	// filed reports that the archive may hold filings, and is worth asking.
	filed bool
	// olderParser reports a memory of version 1, whose rows an earlier feed.Parse read.
	olderParser bool
}

// savedRow is one row of the last document.
type savedRow struct {
	key    Key
	digest Digest
	id     uint64
	// secondary marks a further row of an entry, which is not Known.Latest.
	secondary bool
	// recent is nil for nearly all rows.
	recent *recent
}

// recent is what is kept about a row that was edited or merged.
type recent struct {
	// changed is the Unix time of the last edit. returned reports that it went
	// back to an earlier revision.
	changed  int64
	returned bool
	// previous is the revision that the last edit replaced, and previousWording its wording.
	previous        int
	previousWording Signal
	// merged marks a row of an entry that the owner made of several. Known.Latest
	// describes only one of them, so each has its own link and wording here.
	merged        bool
	link, wording Signal
}

// get returns a copy, or the zero value for nil.
func (r *recent) get() recent {
	if r == nil {
		return recent{}
	}
	return *r
}

// Keys returns the entries of the last document that had any, each once, in
// document order.
func (m Memory) Keys() []Key {
	keys := make([]Key, 0, len(m.lastDocument))
	seen := make(map[Key]bool, len(m.lastDocument))
	for _, s := range m.lastDocument {
		if !seen[s.key] {
			seen[s.key] = true
			keys = append(keys, s.key)
		}
	}
	return keys
}

// newestDate returns the latest date among the rows, as a Unix time. Dates far
// in the future, by which publishers pin an entry to the top, do not count.
func newestDate(rows []row, now time.Time) int64 {
	var newest int64
	for i := range rows {
		if date := dateOf(rows[i].entry); now.IsZero() || date.Before(now.Add(day)) {
			newest = max(newest, date.Unix())
		}
	}
	return newest
}
