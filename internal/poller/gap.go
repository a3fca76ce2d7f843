package poller

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/match"
)

// maxGapTries is how many polls try to read the older pages that close a gap.
const maxGapTries = 5

// gap describes what the feed had before entries were missed.
type gap struct {
	// LastKey is the highest key of that time. 0 stands for every known entry.
	LastKey model.Key `json:"last_key,omitempty"`
	// Newest is the date of the newest entry of that time.
	Newest time.Time `json:"newest,omitzero"`
	// Tries counts the polls that have failed to close the gap.
	Tries int `json:"tries,omitempty"`
}

// closeGap reviews a poll's decisions. While the rows do not reach back to what
// the feed had before, it appends an older page and returns errRowsChanged.
func (ps *pages) closeGap(ctx context.Context, decisions []match.Decision) (findings, error) {
	f := ps.source
	if ps.gapClosed || f.AwaitsFirstPoll || f.LastEntry.IsZero() || len(decisions) == 0 {
		return findings{}, nil
	}
	hints, g := hintsOf(f), stateOf(f).Gap
	if g.Tries == 0 {
		g.Newest = hints.Newest
	}
	if end := ps.gapEnd(g, decisions); end >= 0 {
		if ps.lastPage == 0 {
			return findings{}, nil
		}
		ps.gapClosed = true
		// The rest is mostly known or from before the subscription, but a page need not be in order.
		return findings{}, ps.dropRows(end, func(i int) bool { return g.precedes(decisions[i]) || g.predates(&ps.document.Entries[i]) })
	}
	if ps.next == "" || ps.full() {
		// A feed of one entry is replaced by every new one. Without a BodyHash,
		// the last document was not polled from this address with these settings.
		comparable := len(decisions) > 1 && !hints.Empty && f.BodyHash != 0
		return findings{missed: g.Tries > 0 || comparable && !slices.ContainsFunc(decisions, g.precedes)}, nil
	}
	if ps.appendNext(ctx) == nil {
		return findings{}, errRowsChanged
	}
	if g.Tries++; g.Tries == maxGapTries {
		return findings{missed: true}, ctx.Err()
	}
	keys, err := ingest.Window(ps.poller.store.Read(ctx), f.ID)
	if g.LastKey == 0 && len(keys) > 0 {
		g.LastKey = slices.Max(keys)
	}
	return findings{missed: true, gap: g}, cmp.Or(ctx.Err(), err)
}

// precedes reports whether a row is an entry that the feed had before the gap.
func (g gap) precedes(decision match.Decision) bool {
	return decision.Key != 0 && (g.LastKey == 0 || decision.Key <= g.LastKey)
}

// predates reports whether an entry is dated before the gap. Dates around 1970 stand for "unknown".
func (g gap) predates(entry *feed.Entry) bool {
	date := dateOf(entry)
	return date.Year() > 1970 && date.Before(g.Newest)
}

// gapEnd returns the first row of the last page that is from before the gap, or
// -1. If none is a known entry, since those may have been deleted, it goes by their dates.
func (ps *pages) gapEnd(g gap, decisions []match.Decision) int {
	entries, start := ps.document.Entries, ps.lastPage
	if start == 0 && !isOldestFirst(entries) {
		for dateOf(&entries[start]).Before(dateOf(&entries[len(entries)-1])) {
			start++ // an old entry that is pinned to the top
		}
	}
	if i := slices.IndexFunc(decisions[start:], g.precedes); i >= 0 {
		return start + i
	}
	for i := start; i < len(entries); i++ {
		if g.predates(&entries[i]) {
			return i
		}
	}
	return -1
}
