package engine_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

// BenchmarkPoll stores polls of 50 entries, of which one is new and one has
// another id, in a feed with a long history.
func BenchmarkPoll(b *testing.B) {
	const site, window = "blog.example", 50
	e := enginetest.New(b)
	known := 0
	ingest := func(b *testing.B, document []byte) model.Poll {
		poll, err := e.Ingest(b.Context(), "blog", document, time.Time{})
		if err != nil {
			b.Fatal(err)
		}
		return poll
	}
	for _, size := range []int{10_000, 100_000} {
		for ; known < size; known += 1000 {
			ingest(b, atom("", posts(site, known, known+1000)...))
		}
		b.Run(fmt.Sprint("known=", size), func(b *testing.B) {
			for b.Loop() {
				known++
				items := posts(site, known-window, known)
				items[window-1].ID += "/moved"
				equal(b, "changes", kindsOf(ingest(b, atom("", items...)).Changes), kinds{model.Reidentified, model.New})
			}
		})
	}
}

// BenchmarkRead asks what the first page of idem list and idem show ask, each
// time from an engine that has just been opened.
func BenchmarkRead(b *testing.B) {
	database := enginetest.Database(b)
	filler := enginetest.Open(b, database, engine.Options{})
	for _, size := range []int{100_000, 1_000_000} {
		enginetest.Grow(b, filler, size)
		runReopened := func(name string, ask func(*library.Library) error) {
			b.Run(fmt.Sprintf("%s/entries=%d", name, size), func(b *testing.B) {
				for b.Loop() {
					e, err := engine.OpenSQLite(b.Context(), database, engine.Options{})
					if err != nil {
						b.Fatal(err)
					}
					owner, err := e.Owner(b.Context())
					if err := errors.Join(err, ask(owner), e.Close()); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		runReopened("list", func(e *library.Library) error {
			page, err := e.List(b.Context(), model.Filter{Unread: true, Limit: 50})
			equal(b, "entries", len(page), 50)
			_, countErr := e.Counts(b.Context())
			return errors.Join(err, countErr)
		})
		runReopened("show", func(e *library.Library) error {
			key := model.Key(1 + rand.IntN(size))
			_, err := e.Entry(b.Context(), key)
			_, threadErr := e.Thread(b.Context(), key)
			_, copiesErr := e.Copies(b.Context(), key)
			return errors.Join(err, threadErr, copiesErr)
		})
	}
}
