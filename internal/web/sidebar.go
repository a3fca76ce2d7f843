package web

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/opml"
)

const (
	// Up to fewFeeds, the sidebar lists every feed. With more, it opens only the
	// current folder, and lists at most feedsPerFolder in each, those in trouble
	// or with unread entries first.
	fewFeeds       = 20
	feedsPerFolder = 40
	// A view is counted up to maxViewCount. All views together get viewCountTimeout,
	// since they may have to wait for the search index.
	maxViewCount     = 999
	viewCountTimeout = 200 * time.Millisecond
)

type sidebar struct {
	Lists, Views, Tree []navItem
	// Feeds counts the subscriptions. Those that are incomplete work, but have a warning.
	Feeds, FailingFeeds, IncompleteFeeds int
	// Icons has the path of each feed's icon.
	Icons        map[model.FeedID]string
	FailingHooks int
	counts       counts
}

// Trouble reports whether a feed or a webhook needs attention.
func (s *sidebar) Trouble() bool { return s.FailingFeeds+s.IncompleteFeeds+s.FailingHooks > 0 }

// navItem is a link of the sidebar, with those below it.
type navItem struct {
	Title, Address string
	// Icon names a symbol. SiteIcon is the path of a feed's own icon.
	Icon, SiteIcon string
	// Counter is the name by which the script finds the count to bring it up to date.
	Counter string
	Count   string
	Current bool
	// Trouble is set for a feed that needs attention, and for a closed folder that holds one.
	Trouble  bool
	Children []navItem
}

// counts has the counts of the sidebar by their counters. Those of 0 are empty.
type counts map[string]string

func (t counts) set(counter string, count int) {
	if t[counter] = ""; count > 0 {
		t[counter] = formatNumber(count)
	}
}

// counter names the count of a list's entries in counts, or is empty if it has none.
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
	counts  counts
}

func (h *reader) loadOverview(ctx context.Context) (l overview, err error) {
	totals, err := h.library.Counts(ctx)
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
	l.folders, l.counts = foldersOf(l.feeds), counts{}
	l.counts.set(string(showUnread), totals.Unread)
	l.counts.set(string(showStarred), totals.Starred)
	l.counts.set(string(showUpdated), totals.Updated)
	for _, name := range l.folders {
		l.counts.set(scope{Folder: name}.String(), totals.Folders[name])
	}
	for _, f := range l.feeds {
		l.counts.set(scope{Feed: f.ID}.String(), f.Unread)
	}
	h.countViews(ctx, l.views, l.counts)
	return l, nil
}

// countViews leaves a view without a count if that fails or takes long. Its own page says why.
func (h *reader) countViews(ctx context.Context, views []model.View, t counts) {
	ctx, cancel := context.WithTimeout(ctx, viewCountTimeout)
	defer cancel()
	for _, view := range views {
		counter := scope{View: view.Name}.String()
		switch count, err := h.library.Count(ctx, model.Filter{View: view.Name, Unread: true, Limit: maxViewCount + 1}); {
		case err != nil:
		case count > maxViewCount:
			t[counter] = formatNumber(maxViewCount) + "+"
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

// foldersOf is library.FoldersOf in an order that ignores case.
func foldersOf(feeds []model.Subscription) []string {
	folders := library.FoldersOf(feeds)
	slices.SortStableFunc(folders, func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return folders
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
	s := &sidebar{Feeds: len(t.feeds), Icons: map[model.FeedID]string{}, counts: t.counts}
	for _, state := range []show{showUnread, showUpdated, showStarred, showAll} {
		l := listing{Show: state}
		s.Lists = append(s.Lists, navItem{
			Title: showTitles[state], Address: l.Address(), Icon: string(state),
			Counter: string(state), Count: t.counts[string(state)], Current: t.current == l,
		})
	}
	for _, view := range t.views {
		s.Views = append(s.Views, t.navItem(scope{View: view.Name}, view.Name, "search"))
	}
	for _, f := range t.feeds {
		s.Icons[f.ID] = f.Icon
		switch {
		case f.Paused:
		case f.Error != "":
			s.FailingFeeds++
		case f.Warning != "":
			s.IncompleteFeeds++
		}
		if f.ID == t.current.Feed {
			t.open = append(t.open, f.Folders...)
		}
	}
	t.open = append(t.open, t.current.Folder)
	t.needAttention = foldersOf(slices.DeleteFunc(slices.Clone(t.feeds), func(f model.Subscription) bool { return !needsAttention(f) }))
	s.Tree = t.below("")
	hooks, err := h.Webhooks.List(ctx, h.library)
	for _, hook := range hooks {
		if hook.Failures > 0 {
			s.FailingHooks++
		}
	}
	return s, err
}

// needsAttention reports whether a feed gets the trouble mark. Pausing a feed takes it away.
func needsAttention(f model.Subscription) bool { return f.InTrouble() && !f.Paused }

// tree arranges feeds in their folders.
type tree struct {
	overview
	current listing
	// open has the folders whose content is shown, with those around them.
	open []string
	// needAttention has the folders that hold a feed which needs attention, with those around them.
	needAttention []string
}

func (t tree) navItem(s scope, title, icon string) navItem {
	b := navItem{Title: title, Icon: icon, Counter: s.String(), Current: t.current.scope == s}
	b.Count = t.counts[b.Counter]
	l := listing{scope: s, Show: showUnread}
	if b.Count == "" {
		l.Show = showAll
	}
	b.Address = l.Address()
	return b
}

// below returns the folders and feeds in a folder, or with "" in none.
func (t tree) below(folder string) []navItem {
	var items []navItem
	for _, inner := range t.folders {
		outer, name := cutFolder(inner)
		if outer != folder {
			continue
		}
		b := t.navItem(scope{Folder: inner}, name, "folder")
		if len(t.feeds) <= fewFeeds || slices.ContainsFunc(t.open, func(open string) bool { return model.WithinFolder(open, inner) }) {
			b.Children = t.below(inner)
		} else {
			b.Trouble = slices.Contains(t.needAttention, inner)
		}
		items = append(items, b)
	}
	feeds, omitted := t.feedsIn(folder)
	for _, f := range feeds {
		b := t.navItem(scope{Feed: f.ID}, f.Title, "")
		b.SiteIcon, b.Trouble = f.Icon, needsAttention(f)
		items = append(items, b)
	}
	if omitted > 0 {
		items = append(items, navItem{Title: formatNumber(omitted) + " more…", Address: withQuery("/feeds", scope{Folder: folder}.fields())})
	}
	return items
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
		case needsAttention(f):
			return 1
		case f.Unread > 0:
			return 2
		}
		return 3
	}
	slices.SortStableFunc(feeds, func(a, b model.Subscription) int { return rank(a) - rank(b) })
	sortByTitle(feeds[:feedsPerFolder])
	return feeds[:feedsPerFolder], len(feeds) - feedsPerFolder
}
