package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

const complete = "<fh:complete/>"

func tombstone(id string, when time.Time) string {
	return fmt.Sprintf(`<at:deleted-entry ref="%s" when="%s"/>`, id, when.Format(time.RFC3339))
}

func TestADeletedEntryKeepsItsTextAndCanReturn(t *testing.T) {
	f := newFixture(t)
	a, b := post("blog.example", 0), post("blog.example", 1)
	f.poll(blog, b, a)
	deletion := tombstone(a.ID, a.Date.Add(time.Hour))

	equal(t, "changes", kindsOf(f.ingest(blog, atom(deletion, b)).Changes), kinds{model.Deleted})
	equal(t, "the same poll again", kindsOf(f.ingest(blog, atom(deletion, b)).Changes), nil)
	equal(t, "unread", f.unread(), keys{2})
	equal(t, "deleted", f.list(model.Filter{Deleted: true}), keys{1})
	equal(t, "its text", f.entry(1).Content.Content.Value, a.Text)

	a.Date = a.Date.Add(2 * time.Hour)
	equal(t, "published again after the tombstone", f.ingest(blog, atom(deletion, b, a)).Rows[1].Kind, model.Restored)
	equal(t, "unread", f.unread(), keys{1, 2})
}

func TestTombstones(t *testing.T) {
	a, b := post("blog.example", 0), post("blog.example", 1)
	renamed := a
	renamed.ID = "urn:new:0"
	later := a.Date.Add(time.Hour)
	cut := func(document []byte) []byte { return document[:len(document)-30] }
	for name, c := range map[string]struct {
		feed  string
		polls [][]byte
		left  keys
	}{
		"beside its entry":        {blog, [][]byte{atom(tombstone(a.ID, later), b, a)}, keys{2}},
		"at the entry's own time": {blog, [][]byte{atom(tombstone(a.ID, a.Date), b, a)}, keys{2}},
		"older than its entry":    {blog, [][]byte{atom(tombstone(a.ID, a.Date.Add(-time.Hour)), b, a)}, keys{1, 2}},
		"for an unknown id":       {blog, [][]byte{atom(tombstone("urn:unknown", later), b)}, keys{1, 2}},
		"with no entry left":      {blog, [][]byte{atom(tombstone(a.ID, later))}, keys{2}},
		"in another feed":         {hostile, [][]byte{atom(tombstone(a.ID, later))}, keys{1, 2}},
		"in a cut document":       {blog, [][]byte{cut(atom(tombstone(a.ID, later), b))}, keys{1, 2}},
		"for an earlier id":       {blog, [][]byte{atom("", b, renamed), atom(tombstone(a.ID, later), b)}, keys{2}},
		"for the old id of a live entry": {blog, [][]byte{
			atom(tombstone(a.ID, later), b, renamed), atom(tombstone(a.ID, later), b),
		}, keys{1, 2}},
		"absent from a complete feed": {blog, [][]byte{atom(complete, b)}, keys{2}},
		"back in a complete feed":     {blog, [][]byte{atom(complete, b), atom(complete, b, a)}, keys{1, 2}},
		"renamed in a complete feed":  {blog, [][]byte{atom(complete, b, renamed)}, keys{1, 2}},
		"an empty complete feed":      {blog, [][]byte{atom(complete)}, keys{1, 2}},
		"a cut complete feed":         {blog, [][]byte{cut(atom(complete, b, a))}, keys{1, 2}},
		"an empty feed":               {blog, [][]byte{atom("")}, keys{1, 2}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.poll(blog, b, a)
			for _, document := range c.polls {
				_, _ = f.Ingest(f.ctx, c.feed, document, f.now()) // one that is cut before its first entry is refused
			}
			equal(t, "unread", f.unread(), c.left)
		})
	}
}

func TestAStarOutlastsADeletion(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, posts("blog.example", 0, 2)...)
	f.mark(library.Star, 1)
	f.ingest(blog, atom(complete, post("blog.example", 1)))
	equal(t, "status", f.entry(1).Status, model.StatusDeleted)
	equal(t, "starred", f.list(model.Filter{Starred: true}), keys{1})
}

func TestDeletionsDoNotDependOnTheOrderOfIngesting(t *testing.T) {
	a, b := post("blog.example", 0), post("blog.example", 1)
	again := a
	again.Date = a.Date.Add(2 * time.Hour)
	deletion := tombstone(a.ID, a.Date.Add(time.Hour))
	for name, c := range map[string]struct {
		polls  [3][]byte
		unread int
	}{
		"a tombstone":             {[3][]byte{atom("", a), atom("", b, a), atom(deletion, b)}, 1},
		"one that leaves again":   {[3][]byte{atom("", a), atom(deletion, b), atom("", b)}, 1},
		"one without a time":      {[3][]byte{atom("", a), atom("", b, a), atom(`<at:deleted-entry ref="`+a.ID+`"/>`, b)}, 1},
		"a complete feed":         {[3][]byte{atom(complete, a), atom(complete, b, a), atom(complete, b)}, 1},
		"published again":         {[3][]byte{atom("", a), atom(deletion, b), atom("", b, again)}, 2},
		"back in a complete feed": {[3][]byte{atom(complete, a), atom(complete, b), atom(complete, b, a)}, 2},
	} {
		for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
			t.Run(fmt.Sprint(name, order), func(t *testing.T) {
				f := newFixture(t)
				for _, i := range order {
					f.ingestAll(library.Saved{Feed: blog, Data: c.polls[i], At: atHour(i + 1)})
				}
				equal(t, "unread", len(f.unread()), c.unread)
			})
		}
	}
}

func TestATombstoneAppliesToAnOlderPage(t *testing.T) {
	f, origin, all := newFixture(t), enginetest.NewOrigin(t), posts("blog.example", 0, 4)
	deletion := func(i int) string { return tombstone(all[i].ID, all[i].Date.Add(time.Hour)) }
	address := origin.Serve("/feed", atom(deletion(2), all[0]))
	f.add(address)
	origin.Serve("/feed", atom(`<link rel="prev-archive" href="/1"/>`, all[0]))
	origin.Serve("/1", atom(`<link rel="prev-archive" href="/2"/>`+deletion(0)+deletion(3), all[1]))
	origin.Serve("/2", atom("", all[2:]...))
	_, err := f.FetchOlder(f.ctx, f.feed(address).ID)
	f.ok(err)
	var unread []string
	for _, key := range f.unread() {
		unread = append(unread, f.entry(key).Title)
	}
	equal(t, "unread", unread, []string{all[0].Title, all[1].Title})
}
