package engine_test

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
)

// heapMeter is a writer that notes how far the live heap grows while it is written to.
type heapMeter struct {
	writes     int
	base, peak uint64
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func (m *heapMeter) Write(data []byte) (int, error) {
	if m.writes++; m.writes%500 == 1 {
		m.peak = max(m.peak, liveHeap(), m.base)
	}
	return len(data), nil
}

// BenchmarkShare measures a 304 and a page of a share, at two sizes that differ tenfold.
func BenchmarkShare(b *testing.B) {
	check := func(b *testing.B, err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	e, stored := enginetest.New(b), 0
	for _, size := range []int{10_000, 100_000} {
		for ; stored < size; stored += 1000 {
			host := fmt.Sprintf("site%d.example", stored)
			poll, err := e.Ingest(b.Context(), host, atom("", posts(host, -stored-1000, -stored)...), time.Time{})
			check(b, err)
			check(b, e.Refile(b.Context(), poll.FeedID, []string{"All"}, nil))
		}
		for name, scope := range map[string]model.Scope{"all": {}, "folder": {Folder: "All"}} {
			share, err := e.Outputs.AddShare(b.Context(), e.Library, "", scope)
			check(b, err)
			serve := func(b *testing.B, w io.Writer) {
				page, err := e.Outputs.Shared(b.Context(), share.Secret, feed.Atom10, 0)
				check(b, err)
				if page.Version(); w != nil {
					_, err = page.Write(w, clean.Links{})
					check(b, err)
				}
			}
			meter := &heapMeter{base: liveHeap()}
			serve(b, meter)
			b.Run(fmt.Sprint(name, "/unchanged/", size), func(b *testing.B) {
				for b.Loop() {
					serve(b, nil)
				}
			})
			b.Run(fmt.Sprint(name, "/page/", size), func(b *testing.B) {
				for b.Loop() {
					serve(b, io.Discard)
				}
				b.ReportMetric(float64(meter.peak-meter.base), "live-B")
			})
		}
	}
}

// BenchmarkFolders lists folders of one feed each, at two sizes that differ tenfold.
func BenchmarkFolders(b *testing.B) {
	for _, size := range []int{500, 5000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			var outlines strings.Builder
			for i := range size {
				fmt.Fprintf(&outlines, `<outline text="Folder %d"><outline xmlUrl="https://site%[1]d.example/feed"/></outline>`, i)
			}
			e := enginetest.New(b)
			if _, err := e.Import(b.Context(), []byte("<opml><body>"+outlines.String()+"</body></opml>")); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if folders, err := e.Folders(b.Context()); err != nil || len(folders) != size {
					b.Fatal(len(folders), err)
				}
			}
		})
	}
}
