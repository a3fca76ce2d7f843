package enginetest

import (
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// RareWord is in the text of ten entries of a grown database, whatever its size.
const RareWord = "quokka"

const (
	grownFeeds = 100
	grownPoll  = 100
	// GrowthStep divides every size that Grow reaches.
	GrowthStep = grownFeeds * grownPoll
)

// Grow ingests polls of a hundred feeds until a database that holds nothing else
// has at least that many entries, all unread. A benchmark measures, grows the
// same database further, and measures again.
func Grow(tb testing.TB, e *Engine, entries int) {
	tb.Helper()
	have, err := e.LastKey(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	for first := int(have) / grownFeeds; first*grownFeeds < entries; first += grownPoll {
		var polls errgroup.Group
		for f := range grownFeeds {
			polls.Go(func() error {
				site := fmt.Sprintf("site%d.example", f)
				items := Posts(site, first, first+grownPoll)
				if first == 0 && f < 10 {
					items[0].Text += RareWord
				}
				_, err := e.Ingest(tb.Context(), fmt.Sprintf("site%d", f), Atom("<title>"+site+"</title>", items...), time.Time{})
				return err
			})
		}
		if err := polls.Wait(); err != nil {
			tb.Fatal(err)
		}
	}
}
