package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

func atHour(n int) time.Time { return enginetest.Epoch.Add(time.Duration(n) * time.Hour) }

// version returns poll n of a feed of four entries. Each poll brings one, and edits the third.
func version(n int, withIDs bool) library.Saved {
	items := posts("blog.example", n, n+4)
	for i := range items {
		if i >= 2 {
			items[i] = edited(items[i], "Corrected: "+post("errata.example", n+3-i).Title)
		}
		if !withIDs {
			items[i].ID = ""
		}
	}
	return library.Saved{Feed: blog, Data: atom("", items...), At: atHour(n + 1)}
}

func (f *fixture) ingestAll(documents ...library.Saved) (polls []model.Poll) {
	f.t.Helper()
	all := func(yield func(library.Saved, error) bool) {
		for _, document := range documents {
			if !yield(document, nil) {
				return
			}
		}
	}
	f.ok(f.IngestAll(f.ctx, all, func(poll model.Poll) { polls = append(polls, poll) }))
	return polls
}

// revisionLines describes every revision without its key, which depends on the order of ingestion.
func (f *fixture) revisionLines() (lines []string) {
	f.t.Helper()
	f.ok(f.ExportRevisions(f.ctx, func(r library.RevisionRow) error {
		lines = append(lines, fmt.Sprint(r.Entry.Link, " #", r.Revision, " ", r.FirstSeen.Sub(atHour(0)), "-", r.LastSeen.Sub(atHour(0)),
			" current=", r.Current, " corrected=", strings.Contains(r.Entry.Content.Value, "Corrected")))
		return nil
	}))
	slices.Sort(lines)
	return lines
}

func TestPollsGiveTheSameHistoriesInAnyOrder(t *testing.T) {
	const count = 8
	var want []string
	for n := range count + 3 {
		line := func(number, first, last int, current, corrected bool) {
			want = append(want, fmt.Sprint("https://blog.example/posts/", n, " #", number, " ", time.Duration(first+1)*time.Hour, "-", time.Duration(last+1)*time.Hour,
				" current=", current, " corrected=", corrected))
		}
		number := 1
		if n >= 2 {
			line(1, max(n-3, 0), min(n-2, count-1), n > count, false)
			number++
		}
		if n <= count {
			line(number, max(n-1, 0), min(n, count-1), true, true)
		}
	}
	slices.Sort(want)
	orders := [][]int{{0, 1, 2, 3, 4, 5, 6, 7}, {7, 6, 5, 4, 3, 2, 1, 0}, {7, 0, 1, 2, 3, 4, 5, 6}}
	for seed := range uint64(5) {
		orders = append(orders, rand.New(rand.NewPCG(seed, 1)).Perm(count))
	}
	for i, order := range orders {
		t.Run(fmt.Sprint(order), func(t *testing.T) {
			f := newFixture(t)
			var documents []library.Saved
			for _, n := range order {
				if documents = append(documents, version(n, i < 6)); i%2 == 1 {
					f.ingestAll(version(n, i < 6)) // each in a run of its own
				}
			}
			f.ingestAll(documents...)
			equal(t, "revisions", f.revisionLines(), want)
			for _, poll := range f.ingestAll(documents...) {
				equal(t, "a second run repeats", poll.Repeated && len(poll.Changes) == 0, true)
			}
			// The next poll knows the entries, whichever poll brought them.
			first := version(0, i < 6)
			equal(t, "changes when the first entries return", slices.Contains(kindsOf(f.ingest(blog, first.Data).Changes), model.New), false)
		})
	}
}

func TestAnOlderPollIsMatchedAgainstTheNearestOne(t *testing.T) {
	first := posts("blog.example", 0, 5)
	for i := range first {
		first[i].ID = ""
	}
	// Only its place, and that it leaves as the other comes, show that this is the same entry.
	second := slices.Clone(first)
	second[2].Link, second[2].Date = "https://blog.example/drafts/published", first[0].Date.Add(time.Minute)
	documents := []library.Saved{
		{Feed: blog, Data: atom("", first...), At: first[0].Date},
		{Feed: blog, Data: atom("", second...), At: first[0].Date.Add(time.Hour)},
		{Feed: blog, Data: atom("", posts("blog.example", 20, 25)...), At: first[0].Date.Add(100 * time.Hour)},
	}
	for _, order := range [][]int{{0, 1, 2}, {2, 1, 0}, {2, 0, 1}} {
		t.Run(fmt.Sprint(order), func(t *testing.T) {
			f := newFixture(t)
			for _, n := range order {
				f.ingestAll(documents[n])
			}
			equal(t, "entries", len(f.list(model.Filter{})), 10)
		})
	}
}

func TestAnOlderPollIsNoNewsAndKeepsWhatWasRead(t *testing.T) {
	f := newFixture(t)
	f.ingestAll(version(2, true))
	f.mark(library.Read, f.listed()...)
	for _, change := range f.ingestAll(version(0, true))[0].Changes {
		equal(t, "it is backlog", change.Kind == model.New && change.Backlog, true)
	}
	seen, err := f.SeenRevision(f.ctx, 1)
	f.ok(err)
	entry := f.entry(1)
	equal(t, "the current and the read revision", [2]int{entry.Revision, seen}, [2]int{2, 2})
	equal(t, "it is read and not updated", entry.Read && !entry.Updated, true)
	equal(t, "its text is the later one", strings.Contains(entry.Content.Content.Value, "Corrected"), true)
}

func TestAPollIsNotTakenAgainAfterAMerge(t *testing.T) {
	f := newFixture(t)
	f.ingestAll(version(0, true))
	_, err := f.Merge(f.ctx, 1, 2)
	f.ok(err)
	again := f.ingestAll(version(0, true))[0]
	equal(t, "repeated", again.Repeated, true)
	equal(t, "the keys of the merged rows", keys{again.Rows[2].Key, again.Rows[3].Key}, keys{1, 1})
}

func TestAFileFromTheFutureDoesNotMakeLaterPollsOlder(t *testing.T) {
	f, future := newFixture(t), version(0, true)
	future.At = f.now().AddDate(10, 0, 0)
	f.ingestAll(future)
	equal(t, "older", f.ingest(blog, version(1, true).Data).Older, false)
	equal(t, "repeated", f.ingestAll(future)[0].Repeated, true)
}

func TestOrdinaryPollsAndNotModifiedCountAsSeen(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	lastSeen := func(key model.Key) time.Time { return f.history(key)[0].LastSeen }
	f.add(origin.Serve("/feed", atom("", posts("blog.example", 0, 2)...)))
	f.sync()
	notModified := f.now()
	equal(t, "after a 304", lastSeen(1), notModified)
	origin.Serve("/feed", atom("", posts("blog.example", 1, 3)...))
	f.sync()
	changed := f.now()
	origin.Serve("/feed", atom(""))
	f.sync()
	f.sync()
	equal(t, "an entry that left, and one that stayed until the feed was empty", []time.Time{lastSeen(1), lastSeen(2)}, []time.Time{notModified, changed})
}

func TestAnOlderPollDeletesWhatNoLaterOneHad(t *testing.T) {
	f, old, latest := newFixture(t), posts("blog.example", 0, 3), post("blog.example", 9)
	tombstone := func(i item) string {
		return fmt.Sprintf(`<at:deleted-entry ref="%s" when="%s"/>`, i.ID, atHour(1).Format(time.RFC3339))
	}
	poll := func(hour int, head string, items ...item) []model.Row {
		return f.ingestAll(library.Saved{Feed: blog, Data: atom(head, items...), At: atHour(hour)})[0].Rows
	}
	poll(9, "", latest)
	rows := poll(1, "", old...)
	statuses := func() []model.Status {
		return []model.Status{f.entry(rows[0].Key).Status, f.entry(rows[1].Key).Status}
	}
	poll(6, "", old[1:]...)
	poll(4, tombstone(old[0])+tombstone(old[1]), old[2])
	equal(t, "after the tombstones", statuses(), []model.Status{model.StatusDeleted, model.StatusLive})
	poll(2, "", old...)
	equal(t, "after a poll from before them", statuses(), []model.Status{model.StatusDeleted, model.StatusLive})
	poll(5, "", old...)
	equal(t, "after a poll that has it again", statuses(), []model.Status{model.StatusLive, model.StatusLive})
}

func TestAnArchiveIsOnlyForTheAccountThatIngestsIt(t *testing.T) {
	f := newFixture(t)
	other := f.as("other")
	other.subscribe(blog)
	f.ingestAll(version(8, true), version(0, true))
	equal(t, "unread", [2]int{len(f.unread()), len(other.unread())}, [2]int{8, 4})
}
