package importer_test

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

// must returns a result that is needed to go on.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expect[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if g, w := fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want); g != w {
		tb.Errorf("%s:\n got %s\nwant %s", what, g, w)
	}
}

func expectWarning(t *testing.T, imported library.Imported, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !slices.ContainsFunc(imported.Warnings, func(warning string) bool { return strings.Contains(warning, part) }) {
			t.Errorf("no warning has %q: %q", part, imported.Warnings)
		}
	}
}

type iterOfPages = iter.Seq2[[]importer.Entry, error]

// user is an account of Idem.
type user struct {
	t *testing.T
	*library.Library
}

func newUser(t *testing.T) user { return user{t, enginetest.New(t).Library} }

func (u user) importFrom(source *importer.Source) library.Imported {
	defer source.Close()
	return must(u.ImportFrom(u.t.Context(), source, nil))
}

// titles returns the sorted titles of a list.
func (u user) titles(filter model.Filter) []string {
	titles := []string{}
	for _, entry := range must(u.List(u.t.Context(), filter)) {
		titles = append(titles, entry.Heading())
	}
	slices.Sort(titles)
	return titles
}

func (u user) expectTitles(what string, filter model.Filter, want ...string) {
	u.t.Helper()
	expect(u.t, what, u.titles(filter), slices.Sorted(slices.Values(want)))
}

func (u user) entry(title string) model.Entry {
	u.t.Helper()
	entries := must(u.List(u.t.Context(), model.Filter{Copies: true, Content: true}))
	entries = slices.DeleteFunc(entries, func(e model.Entry) bool { return e.Title != title })
	if len(entries) != 1 {
		u.t.Fatalf("%d entries have the title %q", len(entries), title)
	}
	return entries[0]
}

func (u user) text(title string) string { return content.Text(u.entry(title).Shown()).Value }

func (u user) sync() model.Summary {
	return must(u.Sync(u.t.Context(), library.SyncOptions{All: true}))
}

var (
	all     = model.Filter{Copies: true}
	unread  = model.Filter{Unread: true, Hidden: true}
	starred = model.Filter{Starred: true}
	updated = model.Filter{Updated: true}
)

// post returns an entry of a site, dated that many days after the epoch of tests.
func post(site, title string, day int) enginetest.Item {
	slug := strings.ToLower(strings.ReplaceAll(title, " ", "-"))
	return enginetest.Item{
		ID: "tag:example.org,2020:" + slug, Title: title, Link: site + "/" + slug,
		Text: "<p>All about " + slug + ".</p>", Date: enginetest.Epoch.AddDate(0, 0, day),
	}
}

// stored returns a post as a reader has it that gives no ids.
func stored(item enginetest.Item, marks string) importer.Entry {
	return importer.Entry{
		ID: item.ID + item.Date.String(), FeedID: "1", Stored: item.Date.Add(time.Hour),
		Read: strings.Contains(marks, "read"), Starred: strings.Contains(marks, "star"),
		Content: feed.Entry{
			Title: feed.Text{Type: "text", Value: item.Title}, Link: item.Link, Published: item.Date,
			Content: feed.Text{Type: "html", Value: item.Text},
		},
	}
}

// sourceOf returns a reader with one feed, which gives one entry to a page.
func sourceOf(address string, entries ...importer.Entry) *importer.Source {
	return &importer.Source{
		Name: "test", Feeds: []importer.Feed{{ID: "1", Address: address}}, Total: len(entries),
		Pages: func(ctx context.Context) iterOfPages {
			return func(yield func([]importer.Entry, error) bool) {
				for page := range slices.Chunk(entries, 1) {
					if !yield(page, ctx.Err()) {
						return
					}
				}
			}
		},
	}
}
