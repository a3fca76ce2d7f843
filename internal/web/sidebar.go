package web

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/opml"
)

const (
	// Up to fewFeeds, the sidebar lists every feed. With more, it opens only the
	// current folder, and lists at most feedsPerFolder in each, those with unread
	// entries first.
	fewFeeds       = 20
	feedsPerFolder = 40
	// A view is counted up to mostCounted. All views together get viewPatience,
	// since they may have to wait for the search index.
	mostCounted  = 999
	viewPatience = 200 * time.Millisecond
)

type sidebar struct {
	Lists, Views, Tree []branch
	// Feeds and Failing count the subscriptions.
	Feeds, Failing int
	tally          tally
}

// branch is a link of the sidebar, with those below it.
type branch struct {
	Title, Address, Icon string
	// Counter is the name by which the script finds the count to bring it up to date.
	Counter  string
	Count    string
	Current  bool
	Failing  bool
	Children []branch
}

// tally has the counts of the sidebar by their counters. Those of 0 are empty.
type tally map[string]string

func (t tally) set(counter string, count int) {
	if t[counter] = ""; count > 0 {
		t[counter] = formatNumber(count)
	}
}

// counter names the count of a list's entries in a tally, or is empty if it has none.
func (l listing) counter() string {
	switch {
	case l.Query != "", l.Show == showAll, l.Scoped() && l.Show != showUnread:
		return ""
	case l.Scoped():
		return l.String()
	}
	return string(l.Show)
}

// overview is the feeds, views and counts that the sidebar shows.
type overview struct {
	feeds   []model.Subscription
	views   []model.View
	folders []string
	tally   tally
}

func (h *reader) loadOverview(ctx context.Context) (l overview, err error) {
	counts, err := h.library.Counts(ctx)
	if err != nil {
		return l, err
	}
	if l.feeds, err = h.library.Feeds(ctx); err != nil {
		return l, err
	}
	if l.views, err = h.library.Views(ctx); err != nil {
		return l, err
	}
	sortByTitle(l.feeds)
	l.folders, l.tally = foldersOf(l.feeds), tally{}
	l.tally.set(string(showUnread), counts.Unread)
	l.tally.set(string(showStarred), counts.Starred)
	l.tally.set(string(showUpdated), counts.Updated)
	for _, name := range l.folders {
		l.tally.set(scope{Folder: name}.String(), counts.Folders[name])
	}
	for _, f := range l.feeds {
		l.tally.set(scope{Feed: f.ID}.String(), f.Unread)
	}
	h.countViews(ctx, l.views, l.tally)
	return l, nil
}

// countViews leaves a view without a count if that fails or takes long. Its own page says why.
func (h *reader) countViews(ctx context.Context, views []model.View, t tally) {
	ctx, cancel := context.WithTimeout(ctx, viewPatience)
	defer cancel()
	for _, view := range views {
		counter := scope{View: view.Name}.String()
		switch count, err := h.library.Count(ctx, model.Filter{View: view.Name, Unread: true, Limit: mostCounted + 1}); {
		case err != nil:
		case count > mostCounted:
			t[counter] = formatNumber(mostCounted) + "+"
		default:
			t.set(counter, count)
		}
	}
}

func sortByTitle(feeds []model.Subscription) {
	titles := make(map[model.FeedID]string, len(feeds))
	for _, f := range feeds {
		titles[f.ID] = strings.ToLower(f.Title)
	}
	slices.SortStableFunc(feeds, func(a, b model.Subscription) int { return cmp.Compare(titles[a.ID], titles[b.ID]) })
}

// foldersOf returns the feeds' folders and those around them, in order.
func foldersOf(feeds []model.Subscription) []string {
	folders := map[string]bool{}
	for _, f := range feeds {
		for _, name := range f.Folders {
			for ; name != "" && !folders[name]; name, _ = cutFolder(name) {
				folders[name] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(folders), func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a), strings.ToLower(b)), cmp.Compare(a, b))
	})
}

// folderTitle shows a folder's name without its escapes.
func folderTitle(folder string) string { return strings.Join(opml.SplitFolder(folder), " / ") }

// cutFolder returns the folder that a folder is in, and its own name.
func cutFolder(folder string) (outer, name string) {
	levels := opml.SplitFolder(folder)
	if len(levels) == 0 {
		return "", ""
	}
	return opml.JoinFolder(levels[:len(levels)-1]...), levels[len(levels)-1]
}

// sidebar builds the navigation for a page of a list, or with nil of none.
func (h *reader) sidebar(ctx context.Context, current *listing) (*sidebar, error) {
	all, err := h.loadOverview(ctx)
	if err != nil {
		return nil, err
	}
	t := tree{overview: all}
	if current != nil {
		t.current = *current
	}
	s := &sidebar{Feeds: len(t.feeds), tally: t.tally}
	for _, state := range []show{showUnread, showUpdated, showStarred, showAll} {
		l := listing{Show: state}
		s.Lists = append(s.Lists, branch{
			Title: showTitles[state], Address: l.Address(), Icon: string(state),
			Counter: string(state), Count: t.tally[string(state)], Current: t.current == l,
		})
	}
	for _, view := range t.views {
		s.Views = append(s.Views, t.branch(scope{View: view.Name}, view.Name, "search"))
	}
	for _, f := range t.feeds {
		if f.Failures > 0 {
			s.Failing++
		}
		if f.ID == t.current.Feed {
			t.open = append(t.open, f.Folders...)
		}
	}
	t.open = append(t.open, t.current.Folder)
	s.Tree = t.below("")
	return s, nil
}

// tree arranges feeds in their folders.
type tree struct {
	overview
	current listing
	// open has the folders whose content is shown, with those around them.
	open []string
}

func (t tree) branch(s scope, title, icon string) branch {
	b := branch{Title: title, Icon: icon, Counter: s.String(), Current: t.current.scope == s}
	b.Count = t.tally[b.Counter]
	l := listing{scope: s, Show: showUnread}
	if b.Count == "" {
		l.Show = showAll
	}
	b.Address = l.Address()
	return b
}

// below returns the folders and feeds in a folder, or with "" in none.
func (t tree) below(folder string) []branch {
	var branches []branch
	for _, inner := range t.folders {
		outer, name := cutFolder(inner)
		if outer != folder {
			continue
		}
		b := t.branch(scope{Folder: inner}, name, "folder")
		if len(t.feeds) <= fewFeeds || slices.ContainsFunc(t.open, func(open string) bool { return model.WithinFolder(open, inner) }) {
			b.Children = t.below(inner)
		}
		branches = append(branches, b)
	}
	feeds, omitted := t.feedsIn(folder)
	for _, f := range feeds {
		b := t.branch(scope{Feed: f.ID}, f.Title, "")
		b.Failing = f.Failures > 0
		branches = append(branches, b)
	}
	if omitted > 0 {
		branches = append(branches, branch{Title: formatNumber(omitted) + " more…", Address: withQuery("/feeds", scope{Folder: folder}.fields())})
	}
	return branches
}

func (t tree) feedsIn(folder string) (feeds []model.Subscription, omitted int) {
	for _, f := range t.feeds {
		if slices.Contains(f.Folders, folder) || folder == "" && len(f.Folders) == 0 {
			feeds = append(feeds, f)
		}
	}
	if len(feeds) <= feedsPerFolder {
		return feeds, 0
	}
	rank := func(f model.Subscription) int {
		switch {
		case f.ID == t.current.Feed:
			return 0
		case f.Unread > 0:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(feeds, func(a, b model.Subscription) int { return rank(a) - rank(b) })
	sortByTitle(feeds[:feedsPerFolder])
	return feeds[:feedsPerFolder], len(feeds) - feedsPerFolder
}
