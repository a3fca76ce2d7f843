package library

import (
	"slices"
	"time"

	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/ingest"
)

// A feed may still list entries that the other reader has purged or blocked. They
// are no news, and can be told from news only by their dates.

const (
	// publishingDelay is how long after its date an entry may first appear in its feed.
	publishingDelay = 24 * time.Hour
	// samePoll is the time within which stored entries may come from one round of polls.
	samePoll = time.Hour
)

// newestEntry has the latest date, and the latest time of storing, among a feed's entries.
type newestEntry struct{ date, stored time.Time }

// retention is what the entries show of how the source purges them.
type retention struct {
	// oldestPurgeable is when the oldest entry was stored that is read and not starred, if there is one.
	oldestPurgeable time.Time
}

func (r *retention) add(newest *newestEntry, e *importer.Entry, prepared *ingest.Imported) {
	stored := prepared.FirstSeen
	if stored.After(newest.stored) {
		newest.stored = stored
	}
	// An entry that was dated ahead says nothing about what came after it was stored.
	if date := slices.MinFunc([]time.Time{prepared.Date, stored}, time.Time.Compare); prepared.HasDate() && date.After(newest.date) {
		newest.date = date
	}
	if e.Read && !e.Starred && (r.oldestPurgeable.IsZero() || stored.Before(r.oldestPurgeable)) {
		r.oldestPurgeable = stored
	}
}

// seenUntil returns the date before which the source had seen all entries of a
// feed. That is the date of the newest that it kept, unless it purges read entries
// that are younger than that one. Then it is about the time of its last poll.
func (r *retention) seenUntil(newest newestEntry, lastPoll time.Time) time.Time {
	mayHavePurgedNewer := r.oldestPurgeable.IsZero() || newest.stored.Add(samePoll).Before(r.oldestPurgeable)
	if polled := lastPoll.Add(-publishingDelay); mayHavePurgedNewer && polled.After(newest.date) {
		return polled
	}
	return newest.date
}
