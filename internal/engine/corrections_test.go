package engine_test

import (
	"errors"
	"testing"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

func TestSplitTakesARevisionOutAndLaterPollsRespectIt(t *testing.T) {
	f := newFixture(t)
	first := post("blog.example", 0)
	second := edited(first, "In truth, this is another announcement.")
	f.poll(blog, first)
	f.mark(library.Read, 1)
	f.mark(library.Star, 1)
	f.poll(blog, second)

	split, err := f.Split(f.ctx, 1, 2)
	f.ok(err)
	equal(t, "the new key", split, 2)
	equal(t, "the text that stays", f.entry(1).Content.Content.Value, first.Text)
	equal(t, "the text that left", f.entry(2).Content.Content.Value, second.Text)
	equal(t, "unread", f.unread(), keys{2})
	equal(t, "starred", f.list(model.Filter{Starred: true}), keys{1, 2})
	equal(t, "search", f.list(model.Filter{Query: "announcement"}), keys{2})

	equal(t, "the same poll again", f.poll(blog, second), keys{2})
	equal(t, "a further edit", f.poll(blog, edited(second, "And a postscript.")), keys{2})
	equal(t, "a stale cache", f.poll(blog, first), keys{1})
}

func TestSplitOfAnEarlierRevision(t *testing.T) {
	f := newFixture(t)
	first := post("blog.example", 0)
	second := edited(first, "In truth, this is another announcement.")
	f.poll(blog, first)
	f.poll(blog, second)

	_, err := f.Split(f.ctx, 1, 1)
	f.ok(err)
	equal(t, "the text that left", f.entry(2).Content.Content.Value, first.Text)
	equal(t, "the same poll again", f.poll(blog, second), keys{1})
	equal(t, "a further edit", f.poll(blog, edited(second, "And a postscript.")), keys{1})
}

func TestMergeLosesNothingAndLaterPollsRespectIt(t *testing.T) {
	f := newFixture(t)
	a, b := post("blog.example", 0), post("blog.example", 1)
	f.poll(blog, a)
	f.poll(blog, b)
	f.mark(library.Read, 1)
	f.mark(library.Star, 2)

	merged, err := f.Merge(f.ctx, 2, 1)
	f.ok(err)
	equal(t, "the key that goes on", merged, 1)
	entry := f.entry(2)
	equal(t, "what the merged key gives", entry.Key, 1)
	equal(t, "read and starred", [2]bool{entry.Read, entry.Starred}, [2]bool{true, true})
	history := f.history(2)
	equal(t, "texts", []string{history[0].Content.Content.Value, history[1].Content.Content.Value}, []string{a.Text, b.Text})
	equal(t, "entries", f.listed(), keys{1})
	equal(t, "the feed's count", f.feed(blog).Entries, 1)
	changes, err := f.ChangePage(f.ctx, 2, 10)
	f.ok(err)
	equal(t, "the log", changes, []model.Change{{
		Seq: 3, Key: 2, Feed: blog, FeedID: 1, Kind: model.Merged, Into: 1, Title: b.Title, Link: b.Link,
		At: f.now(), Reason: "It was merged by hand with “" + a.Title + "”.", Revision: 1,
	}})

	equal(t, "the same poll again", f.poll(blog, b), keys{1})
	equal(t, "an edit", f.poll(blog, edited(b, "And a postscript.")), keys{1})
	equal(t, "both in one document", f.poll(blog, b, a), keys{1, 1})
	equal(t, "both again", kindsOf(f.ingest(blog, atom("", b, a)).Changes), nil)
	f.mark(library.Unread, 2)
	equal(t, "unread, by the merged key", f.unread(), keys{1})
}

func TestMergesChainAndCanBeSplitAgain(t *testing.T) {
	f := newFixture(t)
	items := posts("blog.example", 0, 3)
	f.poll(blog, items...)
	for _, pair := range [][2]model.Key{{2, 3}, {1, 2}} {
		_, err := f.Merge(f.ctx, pair[0], pair[1])
		f.ok(err)
	}
	equal(t, "what the first merged key gives", f.entry(3).Key, 1)

	split, err := f.Split(f.ctx, 1, 3)
	f.ok(err)
	equal(t, "the title that left", f.entry(split).Title, items[0].Title)
	equal(t, "the next poll", f.poll(blog, items...), keys{split, 1, 1})
}

func TestImpossibleCorrectionsChangeNothing(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, post("blog.example", 0))
	f.poll(planet, post("planet.example", 0))
	errorOf := func(_ model.Key, err error) error { return err }
	for name, c := range map[string]struct{ got, want error }{
		"the only revision":   {errorOf(f.Split(f.ctx, 1, 1)), model.ErrInvalid},
		"an unknown revision": {errorOf(f.Split(f.ctx, 1, 9)), model.ErrNotFound},
		"an unknown key":      {errorOf(f.Merge(f.ctx, 1, 9)), model.ErrNotFound},
		"itself":              {errorOf(f.Merge(f.ctx, 1, 1)), model.ErrInvalid},
		"another feed":        {errorOf(f.Merge(f.ctx, 1, 2)), model.ErrInvalid},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
	last, err := f.LastSeq(f.ctx)
	f.ok(err)
	equal(t, "the end of the log", last, 2)
}

func TestASplitEntryIsListedWhereItsFeedHasMoved(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, article)
	f.poll(blog, edited(article, "Nougat."))
	f.poll(category)
	joined, err := f.Confirmed().Move(f.ctx, f.feed(blog).ID, category)
	f.ok(err)
	split, err := f.Split(f.ctx, 1, 0)
	f.ok(err)
	equal(t, "listed", f.list(model.Filter{Feed: joined.ID}), keys{1, split})
	equal(t, "unread", f.feed(category).Unread, 2)
}
