package ingest

import (
	"cmp"
	"slices"
	"time"
)

// lateArrival is how long after its date an entry may reach its feed and still be news.
const lateArrival = 24 * time.Hour

// datedRow is a row of a document with its date, which is zero if it has none.
type datedRow struct {
	index int
	date  time.Time
	known bool
}

// findOldRows returns the new rows that are old entries, such as a publisher
// reveals by listing more of them. These are dated before the feed's first poll,
// and come behind all known entries of a document that is sorted by date.
// Anything else is news, since a new entry that is taken for an old one is lost.
func (c *committer) findOldRows() (map[int]bool, error) {
	if len(c.newEntries) == 0 || c.Source.AwaitsFirstPoll {
		return nil, nil
	}
	rows := make([]datedRow, len(c.Entries)-c.PagedRows)
	for i := range rows {
		rows[i] = datedRow{index: i, known: !c.isNew(i)}
		if date := cmp.Or(c.Entries[i].Published, c.Entries[i].Updated); date.Year() > 1970 {
			rows[i].date = date
		}
	}
	behind := rowsBehindKnown(rows)
	if len(behind) == 0 {
		return nil, nil
	}
	firstPoll, err := c.tx.FirstPoll(c.Source.ID)
	old := map[int]bool{}
	for _, row := range behind {
		old[row.index] = row.date.Before(firstPoll.Add(-lateArrival))
	}
	return old, err
}

// rowsBehindKnown returns the rows that lie beyond the oldest end of the known rows, and are older than it.
func rowsBehindKnown(rows []datedRow) []datedRow {
	if isOldestFirst(rows) {
		slices.Reverse(rows)
	}
	var dates []time.Time
	last := 0
	for i, row := range rows {
		if row.known {
			dates, last = append(dates, row.date), i
		}
	}
	if len(dates) == 0 || !isNewestFirst(dates) {
		return nil
	}
	oldest := rows[last].date
	return slices.DeleteFunc(rows[last+1:], func(row datedRow) bool { return row.date.IsZero() || !row.date.Before(oldest) })
}

// isOldestFirst needs two known rows and four in all, since fewer may be backdated entries at the top.
func isOldestFirst(rows []datedRow) bool {
	known := slices.DeleteFunc(slices.Clone(rows), func(row datedRow) bool { return !row.known })
	return len(rows) >= 4 && len(known) >= 2 && known[0].date.Before(known[len(known)-1].date) &&
		slices.IsSortedFunc(rows, func(a, b datedRow) int { return a.date.Compare(b.date) })
}

// isNewestFirst allows for pinned entries at the top, and for one in ten being
// out of order. In a ranking, about half are.
func isNewestFirst(dates []time.Time) bool {
	pinned := slices.IndexFunc(dates, func(date time.Time) bool { return !date.Before(dates[len(dates)-1]) })
	outOfOrder := 0
	for i := pinned + 1; i < len(dates); i++ {
		if dates[i].After(dates[i-1]) {
			outOfOrder++
		}
	}
	return 2*pinned < len(dates) && 10*outOfOrder <= len(dates)
}
