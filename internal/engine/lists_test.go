package engine_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/maintenance"
	"github.com/idemfeed/idem/internal/model"
)

func TestPagesMissNothingWhileEntriesAreMarked(t *testing.T) {
	f := newFixture(t)
	items := posts("blog.example", 0, 1100)
	for i := range items {
		items[i].Date = items[i].Date.Truncate(time.Hour) // ties across the ends of pages
	}
	f.poll(blog, items...)
	var seen keys
	for entry, err := range f.Entries(f.ctx, model.Filter{Unread: true}) {
		f.ok(err)
		if seen = append(seen, entry.Key); len(seen)%100 == 0 {
			f.mark(library.Read, seen[len(seen)-100:]...)
		}
	}
	slices.Reverse(seen)
	equal(t, "what the pages had", seen, f.listed())
	equal(t, "entries", len(seen), len(items))
}

func TestAnUnknownKeyMarksNothing(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, article)
	if err := f.Mark(f.ctx, library.Read, 1, 99); !errors.Is(err, model.ErrNotFound) {
		t.Errorf("got %v", err)
	}
	equal(t, "unread", f.unread(), keys{1})
}

func TestMarkAllReadSkipsLaterArrivalsAndCanBeUndone(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, posts("blog.example", 1, 4)...)
	f.mark(library.Read, 1)
	f.poll(blog, append(posts("blog.example", 0, 1), posts("blog.example", 1, 4)...)...) // an old date, and a late arrival

	batch, marked, err := f.MarkAllRead(f.ctx, model.Filter{UpTo: 3})
	f.ok(err)
	equal(t, "marked", marked, 2)
	equal(t, "unread", f.unread(), keys{4})
	_, err = f.Undo(f.ctx, batch)
	f.ok(err)
	equal(t, "unread after the undo", f.unread(), keys{2, 3, 4})
}

func TestSearch(t *testing.T) {
	f := newFixture(t)
	day := func(n int) time.Time { return enginetest.Epoch.AddDate(0, 0, -n) }
	f.poll(blog,
		item{ID: "3", Title: "東京の天気", Text: "明日は雨です。", Date: day(1)},
		item{ID: "2", Title: "Café culture", Text: "<b>Green</b> tea is not coffee", Date: day(5), XML: "<author><name>Tea Desk</name></author>"},
		item{ID: "1", Title: "Tea, green and black", Text: `<a href="https://hidden.example/">京都</a>`, Date: day(9)})
	f.poll(planet, item{ID: "4", Title: "Black holes", Date: day(3)})
	f.ok(f.Refile(f.ctx, 2, []string{"Science"}, nil))
	f.mark(library.Read, 1)
	f.mark(library.Star, 2)
	for query, want := range map[string]keys{
		"tea": {1, 2}, `"green tea"`: {2}, "tea -coffee": {1}, "CAFE": {2}, "cof*": {2}, "holes OR coffee": {2, 4},
		"東京": {3}, "京都": {1}, "京": {1, 3}, "雨": {3}, "東都": nil, "hidden": nil,
		"author:tea": {2}, "author:green": nil, "black folder:science": {4}, "black feed:blog.example": {1},
		"tea is:unread": {2}, "is:starred": {2}, "after:2019-12-28": {3, 4}, "before:2019-12-25": {1},
		`'; DROP TABLE entries; --`: nil, `near(a)`: nil,
	} {
		equal(t, query, f.list(model.Filter{Query: query}), want)
	}
	for _, query := range []string{`"open`, "is:purple", "after:soon"} {
		if _, err := f.List(f.ctx, model.Filter{Query: query}); !errors.Is(err, model.ErrInvalid) {
			t.Errorf("%s gave %v", query, err)
		}
	}
}

func TestViewsAndMutesFollowEditsAndArrivals(t *testing.T) {
	f := newFixture(t)
	a, b, c := post("blog.example", 0), post("blog.example", 1), post("blog.example", 2)
	f.poll(blog, b, edited(a, "Sponsored."))
	f.ok(f.SaveView(f.ctx, model.View{Name: "paid", Query: "sponsored"}))
	mute, err := f.AddMute(f.ctx, "sponsored")
	f.ok(err)
	equal(t, "unread", f.unread(), keys{2})

	f.poll(blog, edited(c, "Sponsored."), b, a)
	equal(t, "unread after a poll", f.unread(), keys{1, 2})
	equal(t, "the view", f.list(model.Filter{View: "paid"}), keys{3})
	f.ok(f.RemoveRule(f.ctx, mute.ID))
	equal(t, "unread without the rule", f.unread(), keys{1, 2, 3})
}

func TestPruneKeepsStarsAndRecognisesWhatReturns(t *testing.T) {
	f := newFixture(t)
	items := posts("blog.example", 0, 4)
	f.poll(blog, items...)
	f.poll(blog, items[0])
	f.mark(library.Read, 1, 2, 4)
	f.mark(library.Star, 2)
	f.wait(time.Hour)

	pruned, err := f.Maintenance.Prune(f.ctx, maintenance.Pruning{Before: f.now()})
	f.ok(err)
	equal(t, "pruned: not the starred, the unread or the one still in the feed", pruned, 1)
	equal(t, "its text", f.entry(1).Content.Content.Value, "")
	equal(t, "its title", f.entry(1).Title, items[3].Title)

	renamed := edited(items[3], "Back by popular demand.")
	renamed.ID = "urn:new:0"
	equal(t, "returning as it was", f.poll(blog, items[0], items[3]), keys{4, 1})
	equal(t, "returning with another id", f.poll(blog, items[0], renamed), keys{4, 1})
	equal(t, "its text again", f.entry(1).Content.Content.Value, renamed.Text)
}

// prune drops all the text that it can.
func (f *fixture) prune() {
	f.t.Helper()
	f.wait(time.Hour)
	_, err := f.Maintenance.Prune(f.ctx, maintenance.Pruning{Before: f.now(), Unread: true})
	f.ok(err)
}

func TestAPrunedTextThatReturnsIsShownAndFound(t *testing.T) {
	f := newFixture(t)
	first, other := edited(article, "Marzipan."), post("blog.example", 1)
	f.poll(blog, first)
	f.poll(blog, other)
	f.ok(f.Indexer.Update(f.ctx, nil))
	f.prune()
	equal(t, "found while pruned", f.list(model.Filter{Query: "marzipan"}), nil)
	f.poll(blog, other, first)
	equal(t, "found when it is back", f.list(model.Filter{Query: "marzipan"}), keys{1})
	f.poll(blog, other, edited(article, "Nougat."))
	f.poll(blog, other, first)
	equal(t, "the text of the pruned revision, returned to", f.entry(1).Content.Content.Value, first.Text)
}

func TestARemovedFeedComesBackFromAPruneWithItsTexts(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, article)
	f.ok(f.Remove(f.ctx, f.feed(blog).ID))
	f.prune()
	f.poll(blog, article)
	equal(t, "text", f.entry(1).Content.Content.Value, article.Text)
}

func TestSplitAndMergeHandlePrunedText(t *testing.T) {
	f := newFixture(t)
	second := post("blog.example", 1)
	f.poll(blog, article, second)
	f.poll(blog, article, edited(second, "Nougat."))
	f.poll(blog, post("blog.example", 2))
	f.mark(library.Star, 1)
	f.prune()
	split, err := f.Split(f.ctx, 2, 0)
	f.ok(err)
	equal(t, "both halves are pruned", f.entry(2).Pruned && f.entry(split).Pruned, true)
	_, err = f.Merge(f.ctx, 1, 2)
	f.ok(err)
	equal(t, "the text that a merge shows", f.entry(1).Content.Content.Value, article.Text)
}

func TestAFileWithoutATimeKeepsItsEntriesDates(t *testing.T) {
	f := newFixture(t)
	_, err := f.Ingest(f.ctx, blog, atom("", post("blog.example", 0)), time.Unix(0, 0))
	f.ok(err)
	equal(t, "date", f.entry(1).Date, enginetest.Epoch)
}
