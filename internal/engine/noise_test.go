package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

// endings returns the last sentence of each of an entry's revisions.
func (f *fixture) endings(key model.Key, common string) (endings []string) {
	f.t.Helper()
	for _, revision := range f.history(key) {
		endings = append(endings, strings.TrimSuffix(strings.TrimPrefix(revision.Content.Content.Value, common+"<p>"), "</p>"))
	}
	return endings
}

func TestNoiseIsKeptAndThinnedOut(t *testing.T) {
	f := newFixture(t)
	a, b := post("blog.example", 0), post("blog.example", 1)
	poll := func(price, visits int) kinds {
		seen := fmt.Sprintf("Seen by %d visitors.", visits)
		return kindsOf(f.ingest(blog, atom("", edited(b, seen), edited(a, fmt.Sprintf("Price %d. %s", price, seen)))).Changes)
	}
	poll(950, 1)
	f.mark(library.Read, 1, 2)
	for visits := 2; visits < 9; visits++ {
		equal(t, "changes of a counter", poll(950, visits), nil)
	}
	equal(t, "changes of the price", poll(700, 9), kinds{model.Updated})
	poll(700, 10)
	equal(t, "updated", f.list(model.Filter{Updated: true}), keys{1})
	var want []string
	for _, v := range [][2]int{{950, 1}, {950, 5}, {950, 6}, {950, 7}, {950, 8}, {700, 9}, {700, 10}} {
		want = append(want, fmt.Sprintf("Price %d. Seen by %d visitors.", v[0], v[1]))
	}
	equal(t, "history", f.endings(1, a.Text), want)

	split, err := f.Split(f.ctx, 1, 0)
	f.ok(err)
	equal(t, "what a split takes by default", f.endings(split, a.Text), want[5:])
}

func TestAStaleDocumentIsSearchedButNotReported(t *testing.T) {
	f := newFixture(t)
	first := edited(post("blog.example", 0), "Marzipan.")
	f.poll(blog, first)
	f.poll(blog, edited(post("blog.example", 0), "Nougat."))
	equal(t, "search", f.list(model.Filter{Query: "nougat"}), keys{1})
	equal(t, "changes", kindsOf(f.ingest(blog, atom("", first)).Changes), nil)
	equal(t, "search", f.list(model.Filter{Query: "marzipan"}), keys{1})
}

func TestSplitTakesLaterRevisionsAndLeavesTheOriginalUnmarked(t *testing.T) {
	f := newFixture(t)
	original := post("blog.example", 0)
	for _, ending := range []string{"Fire.", "Fire is out.", "Budget.", "Budget passes."} {
		f.poll(blog, edited(original, ending))
		f.mark(library.Read, 1)
	}
	split, err := f.Split(f.ctx, 1, 3)
	f.ok(err)
	equal(t, "what stays", f.endings(1, original.Text), []string{"Fire.", "Fire is out."})
	equal(t, "what left", f.endings(split, original.Text), []string{"Budget.", "Budget passes."})
	equal(t, "the current revisions", []int{f.entry(1).Revision, f.entry(split).Revision}, []int{2, 2})
	equal(t, "updated", f.list(model.Filter{Updated: true}), nil)
	equal(t, "unread", f.unread(), nil)
	equal(t, "the same poll again", f.poll(blog, edited(original, "Budget passes.")), keys{split})

	f.poll(blog, edited(original, "Fire is out. Thanks."))
	equal(t, "updated by a later edit", len(f.list(model.Filter{Updated: true})), 1)
}

func TestAnEntryThatArrivesWithItsTombstoneIsNotAnnounced(t *testing.T) {
	f := newFixture(t)
	a, b := post("blog.example", 0), edited(post("blog.example", 1), "Marzipan.")
	f.poll(blog, a)
	deleted := tombstone(b.ID, b.Date.Add(time.Hour))
	f.ingest(blog, atom(deleted, b, a))
	log, err := f.ChangePage(f.ctx, 0, 10)
	f.ok(err)
	equal(t, "the log", kindsOf(log), kinds{model.New})
	equal(t, "unread", f.unread(), keys{1})

	b.Date = b.Date.Add(2 * time.Hour)
	f.ingest(blog, atom(deleted, b, a))
	equal(t, "unread once it is published again", f.unread(), keys{1, 2})
	equal(t, "search", f.list(model.Filter{Query: "marzipan"}), keys{2})
}
