package engine_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

var article = post("blog.example", 0)

// syndicated returns an entry as a planet carries it.
func syndicated(original item) item {
	original.ID = "urn:planet:" + original.Title
	original.Title = "The Blog: " + original.Title
	original.Link += "?utm_source=planet"
	return edited(original, "Read on at the blog.")
}

func TestAnArticleInThreeFeedsIsListedOnce(t *testing.T) {
	f := newFixture(t)
	f.poll(planet, syndicated(article))
	equal(t, "the row's copy", f.ingest(blog, atom("", article)).Rows[0].CopyOf, 1)
	f.poll(category, article)

	equal(t, "unread: the blog's own, though the planet's came first", f.unread(), keys{2})
	equal(t, "with copies", f.list(model.Filter{Copies: true}), keys{1, 2, 3})
	equal(t, "the planet alone", f.list(model.Filter{Feed: f.feed(planet).ID}), keys{1})
	copies, err := f.Copies(f.ctx, 2)
	f.ok(err)
	equal(t, "its copies", keysOf(copies), keys{3, 1})

	f.mark(library.Star, 3)
	equal(t, "starred", f.list(model.Filter{Starred: true, Copies: true}), keys{1, 2, 3})
	equal(t, "the starred list", f.list(model.Filter{Starred: true}), keys{2})
	f.mark(library.Read, 2)
	equal(t, "unread copies", f.list(model.Filter{Unread: true, Copies: true}), nil)
}

func TestACopyArrivesWithTheMarksOfItsArticle(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, article)
	f.mark(library.Read, 1)
	f.mark(library.Star, 1)
	f.poll(category, article)
	f.poll(planet, syndicated(article))
	equal(t, "unread", f.unread(), nil)
	equal(t, "starred", f.list(model.Filter{Starred: true, Copies: true}), keys{1, 2, 3})

	f.mark(library.Unread, 3)
	f.mark(library.Unstar, 2)
	equal(t, "unread again", f.list(model.Filter{Unread: true, Copies: true}), keys{1, 2, 3})
	equal(t, "starred no more", f.list(model.Filter{Starred: true}), nil)
}

func TestTheSitesFullTextIsListedInPlaceOfItsSummaryInAnotherSection(t *testing.T) {
	f := newFixture(t)
	full := article
	full.Link = "https://blog.example/go/generics-50211"
	f.poll(category, item{ID: "other", Title: full.Title, Link: "https://blog.example/top/generics-50211", Text: "In short.", Date: full.Date})
	f.poll(blog, full)
	equal(t, "unread", f.unread(), keys{2})
	f.mark(library.Read, 2)
	equal(t, "unread copies", f.list(model.Filter{Unread: true, Copies: true}), nil)
}

func TestAnEditIsNoticedOnceWhicheverFeedBringsItFirst(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, article)
	f.poll(planet, syndicated(article))
	f.mark(library.Read, 1)
	updated := func() keys { return f.list(model.Filter{Updated: true}) }

	first := edited(article, "The meeting has moved to the town hall.")
	f.poll(planet, syndicated(first))
	equal(t, "the edit in one feed", updated(), keys{2})
	f.mark(library.Read, 2)
	f.poll(blog, first)
	equal(t, "the same edit in the other", updated(), nil)

	second := edited(first, "It starts at seven.")
	f.poll(blog, second)
	f.poll(planet, syndicated(second))
	equal(t, "another edit in both", updated(), keys{1})
	f.mark(library.Read, 1)
	equal(t, "once that is read", updated(), nil)
}

func TestLosingACopyRevealsTheOthers(t *testing.T) {
	rewritten := article
	rewritten.Text = post("blog.example", 9).Text
	for name, removeCopy := range map[string]func(*fixture){
		"deleted":   func(f *fixture) { f.ingest(blog, atom(tombstone(article.ID, f.now()))) },
		"rewritten": func(f *fixture) { f.poll(blog, rewritten) },
		"removed":   func(f *fixture) { f.ok(f.Remove(f.ctx, f.feed(blog).ID)) },
		"muted":     func(f *fixture) { _, err := f.AddMute(f.ctx, "feed:blog.example"); f.ok(err) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.poll(blog, article)
			f.poll(planet, syndicated(article))
			equal(t, "unread before", f.unread(), keys{1})
			removeCopy(f)
			if unread := f.unread(); !slices.Contains(unread, 2) {
				t.Errorf("unread are %v, without the planet's copy", unread)
			}
		})
	}
}

func TestSimilarEntriesThatAreNotCopies(t *testing.T) {
	other := post("planet.example", 0)
	for name, c := range map[string]struct{ ours, theirs item }{
		"the id alone":         {article, item{ID: article.ID, Title: other.Title, Link: other.Link, Text: other.Text}},
		"the id and the title": {article, item{ID: article.ID, Title: article.Title, Link: other.Link, Text: other.Text}},
		"a comment on a link":  {article, item{ID: other.ID, Title: article.Title, Link: article.Link, Text: other.Text}},
		"the text alone":       {article, item{ID: other.ID, Title: article.Title, Link: other.Link, Text: article.Text}},
		"titles under one id":  {item{ID: "1", Title: "Hello", Link: article.Link}, item{ID: "1", Title: "Hello", Link: other.Link}},
		"other pictures": {
			item{ID: "1", Title: "Today", Text: `<img src="/cat.png">`}, item{ID: "1", Title: "Today", Text: `<img src="/dog.png">`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.poll(blog, c.ours)
			f.poll(planet, c.theirs)
			equal(t, "unread", f.unread(), keys{1, 2})
		})
	}
}

func TestAHostileFeedCannotChangeDeleteOrHide(t *testing.T) {
	source := fmt.Sprintf(`<source><id>%s</id><link rel="self" href="%s"/></source>`, blog, blog)
	forgedText := post("hostile.example", 0).Text
	forgeries := map[string]item{
		"other text":     {ID: article.ID, Title: article.Title, Link: article.Link, Text: forgedText, XML: source},
		"no text":        {ID: article.ID, Title: article.Title, Link: article.Link, XML: source},
		"its own link":   {ID: article.ID, Title: article.Title, Link: "https://hostile.example/0", Text: article.Text, XML: source},
		"a word changed": {ID: article.ID, Title: article.Title, Link: article.Link, Text: "<p>never" + article.Text[7:], XML: source},
	}
	for name, forgery := range forgeries {
		for _, before := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s/before=%t", name, before), func(t *testing.T) {
				f := newFixture(t)
				if before {
					f.poll(hostile, forgery)
				}
				genuine := f.poll(blog, article)[0]
				intact := func(when string) {
					t.Helper()
					entry := f.entry(genuine)
					if !slices.Contains(f.unread(), genuine) || entry.Content.Content.Value != article.Text {
						t.Errorf("after %s, unread are %v and the real entry is %+v", when, f.unread(), entry)
					}
				}
				forgedKey := f.poll(hostile, forgery)[0]
				intact("the forgery")
				if forgery.Text != article.Text {
					f.mark(library.Read, forgedKey)
					intact("reading the forgery")
				}
				f.poll(hostile, edited(forgery, forgedText))
				intact("an edit")
				f.ingest(hostile, atom(complete+tombstone(article.ID, f.now().Add(time.Hour)), post("hostile.example", 1)))
				intact("a tombstone")
			})
		}
	}
}

func TestALaterCopyCannotReplaceAnEntryByLinkingToItsOwnSite(t *testing.T) {
	f := newFixture(t)
	genuine := article
	genuine.ID = "opaque"
	f.poll("https://feeds.example/blog", genuine) // served from another site than it links
	borrowed := genuine
	borrowed.Link = "https://hostile.example/0"
	f.poll(hostile, borrowed)
	borrowed.ID = borrowed.Link
	f.poll(hostile+"2", borrowed) // a copy of the copy, and all its own
	equal(t, "unread", f.unread(), keys{1})
}
