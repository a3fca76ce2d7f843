package engine_test

import (
	"fmt"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

// BenchmarkUnchangedSync polls 1,000 feeds that answer 304.
func BenchmarkUnchangedSync(b *testing.B) {
	e, origin := enginetest.New(b), enginetest.NewOrigin(b)
	addresses := make([]string, 1000)
	for i := range addresses {
		addresses[i] = origin.Serve(fmt.Sprint("/", i), atom("", post(site, i)))
	}
	if _, err := e.Import(b.Context(), enginetest.OPML(addresses...)); err != nil {
		b.Fatal(err)
	}
	sync := func(want model.Summary) {
		summary, err := e.Sync(b.Context(), library.SyncOptions{All: true})
		if err != nil || summary != want {
			b.Fatal(summary, err)
		}
	}
	sync(model.Summary{Feeds: len(addresses), New: len(addresses)})
	b.ReportAllocs()
	for b.Loop() {
		sync(model.Summary{Feeds: len(addresses)})
	}
}
