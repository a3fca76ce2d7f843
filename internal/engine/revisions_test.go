package engine_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

func TestKeysFollowTheOrderOfPublication(t *testing.T) {
	f := newFixture(t)
	equal(t, "keys", f.poll(blog, posts("blog.example", 0, 3)...), keys{3, 2, 1})
	equal(t, "keys", f.poll(blog, posts("blog.example", 1, 5)...), keys{5, 4, 3, 2})
	equal(t, "unread, with the entry that left the document", f.unread(), keys{1, 2, 3, 4, 5})
}

func TestAnEditAddsARevisionAndLeavesTheEntryRead(t *testing.T) {
	f := newFixture(t)
	first := post("blog.example", 0)
	f.poll(blog, first)
	f.mark(library.Read, 1)

	poll := f.ingest(blog, atom("", edited(first, "A correction follows.")))
	equal(t, "changes", kindsOf(poll.Changes), kinds{model.Updated})
	equal(t, "unread", f.unread(), nil)
	equal(t, "updated", f.list(model.Filter{Updated: true}), keys{1})
	history := f.history(1)
	equal(t, "revisions", len(history), 2)
	equal(t, "the first text", history[0].Content.Content.Value, first.Text)

	f.mark(library.Read, 1)
	equal(t, "updated after reading again", f.list(model.Filter{Updated: true}), nil)
}

func TestAReturnToAnEarlierRevisionAddsNone(t *testing.T) {
	f := newFixture(t)
	first := post("blog.example", 0)
	f.poll(blog, first)
	f.mark(library.Read, 1)
	f.poll(blog, edited(first, "This will be taken back."))

	equal(t, "changes", kindsOf(f.ingest(blog, atom("", post("blog.example", 1), first)).Changes), kinds{model.Updated, model.New})
	equal(t, "revisions", len(f.history(1)), 2)
	equal(t, "current revision", f.entry(1).Revision, 1)
	equal(t, "updated, though the text is the one that was read", f.list(model.Filter{Updated: true}), nil)
}

func TestNoiseDoesNotGrowTheStore(t *testing.T) {
	noises := map[string]func(item, int) item{
		"an id on every poll": func(i item, n int) item { i.ID += fmt.Sprint("?session=", n); return i },
		"a tracking parameter": func(i item, n int) item {
			i.Link += fmt.Sprint("?utm_campaign=", n)
			return i
		},
		"a moving date": func(i item, n int) item { i.Date = i.Date.AddDate(0, 0, n); return i },
		"a counter":     func(i item, n int) item { return edited(i, fmt.Sprintf("%d comments", n)) },
	}
	for name, noise := range noises {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			var seqAfterLearning model.Seq
			for n := range 60 {
				f.poll(blog, noise(post("blog.example", 1), n), noise(post("blog.example", 0), n))
				if n == 40 {
					seqAfterLearning, _ = f.LastSeq(f.ctx)
				}
			}
			last, err := f.LastSeq(f.ctx)
			f.ok(err)
			equal(t, "the end of the log", last, seqAfterLearning)
			equal(t, "entries", f.listed(), keys{1, 2})
			explanation, err := f.Explain(f.ctx, 1)
			f.ok(err)
			if revisions, aliases := len(f.history(1)), len(explanation.Aliases); revisions > 5 || aliases > 16 {
				t.Errorf("60 polls left %d revisions and %d aliases", revisions, aliases)
			}
		})
	}
}

func TestExplainGivesEachIDAndReason(t *testing.T) {
	f := newFixture(t)
	before := post("blog.example", 0)
	after := before
	after.ID = "urn:new:0"
	f.poll(blog, before)
	f.poll(blog, after)

	explanation, err := f.Explain(f.ctx, 1)
	f.ok(err)
	equal(t, "aliases", []string{explanation.Aliases[0].ID, explanation.Aliases[1].ID}, []string{before.ID, after.ID})
	equal(t, "changes", kindsOf(explanation.Changes), kinds{model.New, model.Reidentified})
	if reason := explanation.Changes[1].Reason; !strings.Contains(reason, "another id") {
		t.Errorf("the reason is %q", reason)
	}
	equal(t, "duplicates spared", f.feed(blog).Spared, 1)
}

func TestAStrictFeedGoesByIDsAlone(t *testing.T) {
	f := newFixture(t)
	first := post("blog.example", 0)
	f.poll(blog, first)
	_, err := f.Edit(f.ctx, f.feed(blog).ID, model.Settings{Strict: new(true)})
	f.ok(err)

	renamed, other := first, post("blog.example", 7)
	renamed.ID, other.ID = "urn:new:0", first.ID
	equal(t, "keys", f.poll(blog, renamed, other), keys{2, 1})
}

func TestAnyBytesOfAFeedCanBeStored(t *testing.T) {
	f := newFixture(t)
	long := strings.Repeat("long/", 5000)
	document := `{"version":"https://jsonfeed.org/version/1.1","title":"a\u0000b","items":[
		{"id":"a\u0000b","title":"nul \u0000 here","content_text":"bad ` + "\xff" + ` byte"},
		{"id":"` + long + `","url":"https://blog.example/` + long + `","title":"` + long + `","content_text":"x"}]}`
	equal(t, "first poll", kindsOf(f.ingest(blog, []byte(document)).Changes), kinds{model.New, model.New})
	equal(t, "second poll", kindsOf(f.ingest(blog, []byte(document)).Changes), nil)
	equal(t, "the long id", f.entry(1).ID, long)
	equal(t, "search", f.list(model.Filter{Query: "byte"}), keys{2})
}

func TestABadDocumentChangesNothing(t *testing.T) {
	f := newFixture(t)
	for _, document := range []string{"", "plain words", "<html><body>a page</body></html>", `{"a":1}`} {
		if _, err := f.Ingest(f.ctx, blog, []byte(document), f.now()); !errors.Is(err, model.ErrInvalid) {
			t.Errorf("ingesting %q gave %v", document, err)
		}
	}
	feeds, err := f.Feeds(f.ctx)
	f.ok(err)
	equal(t, "subscriptions", feeds, nil)
}
