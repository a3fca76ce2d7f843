package publish_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/publish"
)

func tombstoneRefs(f *feed.Feed) (refs []string) {
	for _, t := range f.Deleted {
		refs = append(refs, strings.TrimPrefix(t.Ref, oldHost))
	}
	return refs
}

func TestWhatIsWithdrawn(t *testing.T) {
	undated := func(e *feed.Entry) { e.Published = time.Time{} }
	oneDay := func(e *feed.Entry) { e.Published = day(1) }
	undatedPage := func(e *feed.Entry) {
		if e.Title.Value == stories[0].title {
			undated(e)
		}
	}
	for name, c := range map[string]struct {
		drafts [][]int
		change func(*feed.Entry)
		want   []string
	}{
		"from the middle":                   {drafts: [][]int{{3, 2, 1}, {3, 1}}, want: []string{"harvest"}},
		"the newest, as in a preview":       {drafts: [][]int{{2, 1}, {3, 2, 1}, {2, 1}}, want: []string{"wasps"}},
		"beside a new one":                  {drafts: [][]int{{3, 2, 1}, {4, 3, 1}}, want: []string{"harvest"}},
		"an older one fills the window":     {drafts: [][]int{{3, 2, 1}, {3, 2, 0}}, want: []string{"swarm"}},
		"a window of one goes back":         {drafts: [][]int{{1}, {2}, {1}}, want: []string{"harvest"}},
		"oldest first":                      {drafts: [][]int{{0, 1, 2, 3}, {1, 2, 4}}, want: []string{"wasps"}},
		"without dates":                     {drafts: [][]int{{3, 2, 1}, {3, 1}}, change: undated, want: []string{"harvest"}},
		"all on one day":                    {drafts: [][]int{{3, 2, 1}, {3, 1}}, change: oneDay, want: []string{"harvest"}},
		"on one day, and another fills in":  {drafts: [][]int{{3, 2, 1}, {3, 1, 0}}, change: oneDay, want: []string{"harvest"}},
		"on one day, as in a preview":       {drafts: [][]int{{2, 1, 0}, {3, 2, 1}, {2, 1, 0}}, change: oneDay, want: []string{"wasps"}},
		"it rolls on one day, oldest first": {drafts: [][]int{{0, 1, 2}, {1, 2, 3}}, change: oneDay},
		"after it dropped off the end":      {drafts: [][]int{{3, 2, 1}, {4, 3, 2}, {4, 3, 2, 0}}, want: []string{"swarm"}},
		"while the window was short":        {drafts: [][]int{{0, 1, 2, 3}, {3}, {0, 1, 3}}, want: []string{"harvest"}},
		"the window rolls":                  {drafts: [][]int{{2, 1, 0}, {3, 2, 1}, {4, 3, 2}}},
		"the window is replaced":            {drafts: [][]int{{1, 0}, {4, 3}}},
		"the window shrinks and grows":      {drafts: [][]int{{4, 3, 2, 1, 0}, {4}, {4, 3, 2}}},
		"it rolls, oldest first":            {drafts: [][]int{{0, 1, 2}, {1, 2, 3}, {3, 4}}},
		"it rolls without dates":            {drafts: [][]int{{2, 1, 0}, {3, 2, 1}}, change: undated},
		"without dates, oldest first":       {drafts: [][]int{{0, 1, 2}, {1, 2, 3}}, change: undated},
		"it rolls below a pinned post":      {drafts: [][]int{{0, 2, 1}, {0, 3, 2}, {0, 4, 3}}},
		"an old post is bumped to the top":  {drafts: [][]int{{3, 2, 1}, {0, 3, 2}}},
		"it rolls above an undated page":    {drafts: [][]int{{2, 1, 0}, {3, 2, 0}}, change: undatedPage},
		"an empty draft":                    {drafts: [][]int{{2, 1, 0}, {}}},
		"a page of the archive":             {drafts: [][]int{{4, 3}, {1, 0}}},
	} {
		t.Run(name, func(t *testing.T) {
			s, all := &site{T: t}, map[int]bool{}
			var served *feed.Feed
			for _, numbers := range c.drafts {
				draft := blog(oldHost, numbers...)
				for i, n := range numbers {
					if all[n] = true; c.change != nil {
						c.change(&draft.Entries[i])
					}
				}
				served = s.publish(draft, rss)
			}
			same(t, "tombstones", tombstoneRefs(served), c.want)
			same(t, "entries served", len(served.Entries), len(all)-len(c.want))
		})
	}
}

func TestAWithdrawnEntryReturns(t *testing.T) {
	s := &site{T: t}
	s.publish(blog(oldHost, 2, 1, 0), rss)
	served := s.publish(blog(oldHost, 2, 0), rss)
	same(t, "changes", s.changes(), []publish.Change{publish.Unchanged, publish.Unchanged, publish.Withdrawn})
	same(t, "the tombstone and the feed's date", []time.Time{served.Deleted[0].When, served.Updated}, []time.Time{day(11), day(11)})
	s.publish(served, rss) // Its own tombstone must not delete it for good.

	returned := s.publish(blog(newHost, 2, 1, 0), rss)
	e := returned.Entries[1]
	same(t, "the change", s.changes()[1], publish.Restored)
	same(t, "the entry", fmt.Sprint(e.ID, e.Published, e.Updated, len(returned.Deleted)), fmt.Sprint(oldHost+"swarm", day(2), day(13), 0))
}

func TestAPreviewedDraftReturnsRewritten(t *testing.T) {
	s, final := &site{T: t}, blog(oldHost, 3, 1, 0)
	s.publish(blog(oldHost, 2, 1, 0), rss)
	s.publish(blog(oldHost, 1, 0), rss)
	final.Entries[0].ID, final.Entries[0].Link = oldHost+"harvest", oldHost+"harvest"
	e := s.publish(final, rss).Entries[0]
	same(t, "the entry", fmt.Sprint(e.ID, e.Title.Value, e.Published), fmt.Sprint(oldHost+"harvest", stories[3].title, day(4)))
}

func TestRestoreUndoesAWithdrawal(t *testing.T) {
	s := &site{T: t}
	s.publish(blog(oldHost, 2, 1, 0), atom)
	s.publish(blog(oldHost, 2, 0), atom)
	same(t, "ids", ids(s.publish(blog(oldHost, 2, 0), publish.Options{Restore: []string{oldHost + "swarm"}})), ids(blog(oldHost, 2, 1, 0)))
}

func TestManyWithdrawalsAreRefused(t *testing.T) {
	s, draft := &site{T: t}, blog(oldHost, 0)
	s.publish(blog(oldHost, 4, 3, 2, 1, 0), atom)
	_, err := publish.Record(s.ledger, draft, atom)
	if refusal, ok := errors.AsType[*publish.WithdrawalError](err); !ok || len(refusal.Entries) != 4 || refusal.Entries[0].Title != stories[4].title {
		t.Fatalf("got %v", err)
	}
	for _, options := range []publish.Options{{MaxWithdrawals: 4}, {MaxWithdrawals: publish.Unlimited}, {Delete: []string{oldHost + "swarm"}}} {
		same(t, "tombstones", len((&site{T: t, ledger: s.ledger, runs: 1}).publish(draft, options).Deleted), 4)
	}
}
