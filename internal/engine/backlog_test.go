package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/model"
)

const oneDay = 24 * time.Hour

// aged returns posts that are so many days old, in that order.
func aged(f *fixture, days ...int) []item {
	var items []item
	for _, age := range days {
		entry := post("blog.example", 10_000-age)
		entry.Title, entry.Date = fmt.Sprint(age), f.now().Truncate(oneDay).AddDate(0, 0, -age)
		items = append(items, entry)
	}
	return items
}

func TestOldEntriesBehindKnownOnesAreBacklog(t *testing.T) {
	for name, c := range map[string]struct {
		first, second []int
		news          []string
	}{
		"a longer window":              {[]int{2, 4, 6}, []int{1, 2, 4, 6, 8, 3000}, []string{"1"}},
		"one known entry":              {[]int{2}, []int{2, 3000}, nil},
		"a backdated post at the top":  {[]int{2, 4, 6}, []int{3000, 2, 4, 6, 8}, []string{"3000"}},
		"a pinned post":                {[]int{900, 2, 4, 6}, []int{900, 1, 2, 4, 6, 8, 3000}, []string{"1"}},
		"a planet's late member":       {[]int{2, 4, 6}, []int{2, 3, 4, 5, 6}, []string{"5", "3"}},
		"oldest first":                 {[]int{6, 4, 2}, []int{3000, 8, 6, 4, 2, 1}, []string{"1"}},
		"oldest first, and backdated":  {[]int{6, 4, 2}, []int{6, 4, 2, 3000}, []string{"3000"}},
		"two backdated posts":          {[]int{900, 2}, []int{3000, 900, 2}, []string{"3000"}},
		"a ranking":                    {[]int{4, 2, 9, 3, 7}, []int{2, 9, 4, 3, 7, 3000}, []string{"3000"}},
		"nothing known to come behind": {[]int{2, 4}, []int{8, 3000}, []string{"3000", "8"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.poll(blog, aged(f, c.first...)...)
			var news []string
			for _, change := range f.ingest(blog, atom("", aged(f, c.second...)...)).Changes {
				if change.IsNews() {
					news = append(news, change.Title)
				}
			}
			equal(t, "news", news, c.news)
			equal(t, "unread", len(f.unread()), len(c.first)+len(c.news))
			equal(t, "the last poll's entries are listed", len(f.listed()) >= len(c.second), true)
		})
	}
}

func TestAnEntryBehindKnownOnesIsNewsUnlessItIsFromBeforeTheFirstPoll(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, aged(f, 2)...)
	f.wait(30 * oneDay)
	items := aged(f, 1, 3, 20)
	undated := item{ID: "urn:undated", Title: "No date", Text: "It may be new."}
	f.poll(blog, items[:2]...)
	changes := f.ingest(blog, atom("", append(items, undated)...)).Changes
	equal(t, "changes", kindsOf(changes), kinds{model.New, model.New})
	equal(t, "both are news", changes[0].IsNews() && changes[1].IsNews(), true)
}
