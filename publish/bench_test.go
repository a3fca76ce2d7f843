package publish_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/publish"
)

// generatedPost returns a post with a title of 5 and a summary of 70 made-up words.
func generatedPost(n int) feed.Entry {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	words := func(count int) string {
		var text strings.Builder
		for range count {
			for range 2 + random.IntN(7) {
				text.WriteByte(byte('a' + random.IntN(26)))
			}
			text.WriteByte(' ')
		}
		return strings.TrimSpace(text.String())
	}
	link := fmt.Sprintf("%sposts/%d/", oldHost, n)
	return feed.Entry{
		ID: link, IsPermaLink: true, Link: link, Published: day(1).AddDate(-10, 0, 0).Add(time.Duration(n) * time.Hour),
		Title: feed.Text{Value: words(5)}, Summary: feed.Text{Type: feed.HTML, Value: words(70)},
	}
}

// generatedFeed returns a feed of those of the posts that it is to have, newest first.
func generatedFeed(name string, posts int, has func(n int) bool) *feed.Feed {
	f := &feed.Feed{Title: feed.Text{Value: "Harbour Bees " + name}, Link: oldHost + name}
	for n := posts - 1; n >= 0; n-- {
		if has(n) {
			f.Entries = append(f.Entries, generatedPost(n))
		}
	}
	return f
}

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
			for b.Loop() {
				b.StopTimer()
				posts++
				generateSite(b, dir, posts, feeds)
				b.StartTimer()
				if d := run().Feeds[0].Decisions; d[0].Change != publish.New || d[1].Change != publish.Unchanged {
					b.Fatal(d[:2])
				}
			}
		})
	}
}
