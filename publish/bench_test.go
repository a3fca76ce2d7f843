//go:build unix

package publish_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/publish"
)

// generateSite writes feeds as Hugo does by default: every post is in the main
// feed and in its section's, and here in those of two tags.
func generateSite(b *testing.B, dir string, posts, feeds int) {
	const sections = 4
	tags := feeds - sections - 1
	write := func(name string, has func(n int) bool) {
		var out bytes.Buffer
		must(feed.Write(&out, generatedFeed(name, posts, has), feed.RSS20))
		if err := os.MkdirAll(filepath.Join(dir, name), 0o750); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name, "index.xml"), out.Bytes(), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	write("", func(int) bool { return true })
	for section := range sections {
		write(fmt.Sprint("section-", section), func(n int) bool { return n%sections == section })
	}
	for tag := range tags {
		write(fmt.Sprint("tags/", tag), func(n int) bool { return n%tags == tag || (n+n/tags+1)%tags == tag })
	}
}

// BenchmarkSite publishes one new post, from finding the feeds to replacing them.
func BenchmarkSite(b *testing.B) {
	for _, scale := range []int{1, 10} {
		posts, feeds := 5000*scale, 200*scale
		b.Run(fmt.Sprintf("%d_posts_in_%d_feeds", posts, feeds), func(b *testing.B) {
			dir, ledger := b.TempDir(), filepath.Join(b.TempDir(), "ledger.atom")
			run := func() *publish.SiteResult {
				return must(publish.RunSite(b.Context(), ledger, dir, readSite(b, dir), publish.SiteOptions{}))
			}
			generateSite(b, dir, posts, feeds)
			run()
			var cpu time.Duration
			for b.Loop() {
				b.StopTimer()
				posts++
				generateSite(b, dir, posts, feeds)
				runtime.GC()
				b.StartTimer()
				cpu -= cpuTime()
				if d := run().Feeds[0].Decisions; d[0].Change != publish.New || d[1].Change != publish.Unchanged {
					b.Fatal(d[:2])
				}
				cpu += cpuTime()
			}
			b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
		})
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for a bad argument.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
