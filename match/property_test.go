package match_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/labelled"
	"github.com/idemfeed/idem/match"
)

// wildPolls invents polls whose every value is drawn from a few, so that rows
// collide in all ways.
func wildPolls(random *rand.Rand) []match.Poll {
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	polls := make([]match.Poll, 10)
	for n := range polls {
		polls[n] = match.Poll{Format: feed.Format(pick(string(feed.RSS20), string(feed.Atom10))), Time: labelled.Noon(n),
			Strict: random.IntN(10) == 0, Damaged: random.IntN(10) == 0}
		for range random.IntN(6) {
			story := labelled.Post("en", random.IntN(3))
			polls[n].Entries = append(polls[n].Entries, feed.Entry{
				ID:        pick("", "1", "2", story.ID, story.Link),
				Link:      pick("", "https://village.example/", story.Link, story.Link+"?utm_source=a"),
				Title:     feed.Text{Value: pick("", "Part 1", "Part 2", "\xff", story.Title.Value)},
				Summary:   feed.Text{Type: feed.HTML, Value: pick("", "<img src=a>", "3 views", "4 views", story.Summary.Value)},
				Published: []time.Time{{}, story.Published, labelled.Noon(n)}[random.IntN(3)],
				Updated:   []time.Time{{}, labelled.Noon(random.IntN(2))}[random.IntN(2)],
			})
		}
	}
	return polls
}

func forSeeds(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	t.Helper()
	for seed := range uint64(400) {
		if test(t, rand.New(rand.NewPCG(seed, 0))); t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

func TestRepeatedPollChangesNothing(t *testing.T) {
	forSeeds(t, func(t *testing.T, random *rand.Rand) {
		a := newArchive(t)
		for _, poll := range wildPolls(random) {
			a.record(poll) // which repeats the poll, and checks
		}
	})
}

// The two archives return entries in different orders, and only one of them
// takes the memory through its encoding.
func TestSamePollsGiveSameDecisions(t *testing.T) {
	forSeeds(t, func(t *testing.T, random *rand.Rand) {
		var history match.History
		a := newArchive(t)
		for n, poll := range wildPolls(random) {
			if diff := cmp.Diff(history.Record(poll), a.apply(poll)); diff != "" {
				t.Errorf("poll %d: %s", n+1, diff)
				return
			}
		}
	})
}

func FuzzMatch(f *testing.F) {
	f.Add("https://a.example/x-1?b=2#3", "Part 1", "<p>3 views <img src=a.png?w=1>", "第三回")
	f.Add("//", "\xff", "<", "tag:")
	f.Fuzz(func(t *testing.T, a, b, c, d string) {
		entry := func(id, link, title, text string) feed.Entry {
			return feed.Entry{ID: id, Link: link, Title: feed.Text{Value: title}, Summary: feed.Text{Type: feed.HTML, Value: text}}
		}
		archive := newArchive(t)
		archive.record(match.Poll{Entries: []feed.Entry{entry(a, a, b, c)}})
		archive.record(match.Poll{Entries: []feed.Entry{entry(a, a, d, c+b)}})
		archive.record(match.Poll{Entries: []feed.Entry{entry(d, c, b, a), entry(a, b, b+d, c)}})
	})
}
