package engine_test

import (
	"fmt"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
)

// BenchmarkCountsWithRules shows what rules add to a request when nothing has changed.
func BenchmarkCountsWithRules(b *testing.B) {
	e, addresses := enginetest.New(b), make([]string, 500)
	for i := range addresses {
		addresses[i] = fmt.Sprintf("https://site%d.example/feed", i)
	}
	if _, err := e.Import(b.Context(), enginetest.OPML(addresses...)); err != nil {
		b.Fatal(err)
	}
	added := 0
	for _, rules := range []int{0, 100} {
		for ; added < rules; added++ {
			if _, err := e.AddMute(b.Context(), "feed:"+addresses[added]+` title,url:/advert|sponsor(ed)?|\bpromo/`); err != nil {
				b.Fatal(err)
			}
		}
		b.Run(fmt.Sprint("rules=", rules), func(b *testing.B) {
			for b.Loop() {
				if _, err := e.Counts(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
