package match_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/labelled"
	"github.com/idemfeed/idem/match"
)

// article returns entry n of a well-behaved feed that has one every ten minutes.
func article(n, words int) feed.Entry {
	return feed.Entry{
		ID:        fmt.Sprintf("tag:village.example,2024:%d", n),
		Link:      fmt.Sprintf("https://village.example/news/%d", n),
		Title:     feed.Text{Value: labelled.Words(n, 6)},
		Summary:   feed.Text{Type: feed.HTML, Value: "<p>" + labelled.Words(n, words) + "</p>"},
		Published: labelled.Epoch.Add(time.Duration(n) * 601 * time.Second),
	}
}

// pollOf returns a document of the entries from first on, newest first.
func pollOf(first, count int, entry func(n int) feed.Entry) match.Poll {
	poll := match.Poll{Format: feed.RSS20, Time: article(first+count, 0).Published}
	for n := first + count - 1; n >= first; n-- {
		poll.Entries = append(poll.Entries, entry(n))
	}
	return poll
}

// benchmarkPoll matches one poll over and over against the earlier ones, and
// checks how many of its rows are new.
func benchmarkPoll(b *testing.B, poll match.Poll, wantNew int, earlier ...match.Poll) {
	b.Helper()
	var history match.History
	for _, p := range earlier {
		history.Record(p)
	}
	var result *match.Result
	b.ReportAllocs()
	for b.Loop() {
		var err error
		if result, err = match.Match(poll, history.Memory(), &history); err != nil {
			b.Fatal(err)
		}
	}
	if got := countNew(result.Decisions); got != wantNew {
		b.Fatalf("%d rows are new, want %d", got, wantNew)
	}
}

func countNew(decisions []match.Decision) int {
	n := 0
	for _, d := range decisions {
		if d.Change == match.New {
			n++
		}
	}
	return n
}

// BenchmarkUsualPoll takes 50 entries of 3 KB.
func BenchmarkUsualPoll(b *testing.B) {
	window := func(first int) match.Poll {
		return pollOf(first, 50, func(n int) feed.Entry { return article(n, 600) })
	}
	b.Run("first", func(b *testing.B) { benchmarkPoll(b, window(0), 50) })
	b.Run("unchanged", func(b *testing.B) { benchmarkPoll(b, window(0), 0, window(0)) })
	b.Run("one new", func(b *testing.B) { benchmarkPoll(b, window(2), 1, window(0), window(1)) })
}

// BenchmarkLongHistory takes a poll with 25 new entries and 25 old ones that
// return under new ids.
func BenchmarkLongHistory(b *testing.B) {
	short := func(n int) feed.Entry { return article(n, 40) }
	for _, known := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(known), func(b *testing.B) {
			var earlier []match.Poll
			for first := 0; first < known; first += 500 {
				earlier = append(earlier, pollOf(first, 500, short))
			}
			poll := pollOf(known-25, 50, short)
			earlier = append(earlier, pollOf(known-50, 50, short))
			for i := range 25 {
				returning := short(i * 300)
				returning.ID += "-again"
				poll.Entries = append(poll.Entries, returning)
			}
			benchmarkPoll(b, poll, 25, earlier...)
		})
	}
}

// lookalike returns entry n of a feed whose entries differ in one number.
func lookalike(n int, site string) feed.Entry {
	return feed.Entry{
		ID:        fmt.Sprintf("%s-%d", site, n),
		Link:      "https://" + site + ".example/",
		Title:     feed.Text{Value: fmt.Sprintf("Build %d has finished", n)},
		Summary:   feed.Text{Value: "All steps have passed, and the packages can be fetched from the usual place."},
		Published: labelled.Epoch,
	}
}

// BenchmarkAllIDsChanged takes near-identical entries under new ids, with and
// without a move of the site, which leaves no row as it was.
func BenchmarkAllIDsChanged(b *testing.B) {
	for _, site := range []string{"old", "new"} {
		for _, size := range []int{2_000, 20_000} {
			b.Run(fmt.Sprintf("%s site/%d", site, size), func(b *testing.B) {
				poll := pollOf(0, size, func(n int) feed.Entry {
					e := lookalike(n, site)
					e.ID += "-again"
					return e
				})
				benchmarkPoll(b, poll, 0, pollOf(0, size, func(n int) feed.Entry { return lookalike(n, "old") }))
			})
		}
	}
}

// BenchmarkHostile takes documents that are built to make every row a rival of
// every other. The time should grow like the size.
func BenchmarkHostile(b *testing.B) {
	for _, shape := range hostileShapes {
		for _, size := range []int{1_000, 10_000} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, size), func(b *testing.B) {
				before, after := shape.polls(size)
				for b.Loop() {
					var history match.History
					history.Record(before)
					history.Record(after)
				}
			})
		}
	}
}

var hostileShapes = []struct {
	name  string
	polls func(size int) (before, after match.Poll)
}{
	{"one id and title", func(size int) (before, after match.Poll) {
		entry := func(n int) feed.Entry {
			e := lookalike(0, "old")
			e.Summary.Value += labelled.Words(n, 5)
			return e
		}
		return pollOf(0, size, entry), pollOf(size, size, entry)
	}},
	{"only ids differ", func(size int) (before, after match.Poll) {
		entry := func(n int) feed.Entry { return feed.Entry{ID: fmt.Sprint(n), Title: feed.Text{Value: "Ping"}} }
		return pollOf(0, size, entry), pollOf(size/2, size, entry)
	}},
	{"huge entry and a flood", func(size int) (before, after match.Poll) {
		huge := lookalike(0, "old")
		huge.Title.Value += labelled.Words(0, 10*size)
		huge.Summary.Value += labelled.Words(0, 10*size)
		huge.Link += strings.Repeat("a-1/", size)
		return match.Poll{Entries: []feed.Entry{huge}}, pollOf(1, size, func(n int) feed.Entry { return lookalike(n, "old") })
	}},
	{"huge entry is edited", func(size int) (before, after match.Poll) {
		entry := func(n int) feed.Entry {
			e := lookalike(0, "old")
			e.Summary = feed.Text{Type: feed.HTML, Value: strings.Repeat(fmt.Sprintf("<b><img src=%d>1,2 views &amp ", n), 5*size)}
			e.Link += "?" + strings.Repeat("a=1&", size)
			return e
		}
		return pollOf(0, 1, entry), pollOf(1, 1, entry)
	}},
}
