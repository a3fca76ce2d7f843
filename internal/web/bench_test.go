package web_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
)

// BenchmarkPages asks a server for whole pages, sidebar included, as its database grows.
func BenchmarkPages(b *testing.B) {
	s := newSite(b)
	for _, size := range []int{100_000, 1_000_000} {
		enginetest.Grow(b, s.engine, size)
		s.check(s.engine.Indexer.Update(b.Context(), nil))
		search := "/search?q=" + enginetest.RareWord
		equal(b, "entries found", len(s.get(search).texts("h2")), 10)
		for _, page := range []struct {
			name string
			path func() string
		}{
			{"unread", func() string { return "/" }},
			{"entry", func() string { return entryPath(model.Key(1 + rand.IntN(size))) }},
			{"search", func() string { return search }},
		} {
			b.Run(fmt.Sprintf("%s/entries=%d", page.name, size), func(b *testing.B) {
				for b.Loop() {
					response, err := s.client.Get(s.url + page.path())
					if err != nil || response.StatusCode != http.StatusOK {
						b.Fatal(response, err)
					}
					must(io.Copy(io.Discard, response.Body))
					response.Body.Close()
				}
			})
		}
	}
}
