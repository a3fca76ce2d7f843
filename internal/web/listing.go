package web

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/idemfeed/idem/internal/model"
)

// show is the state of the entries in a list.
type show string

const (
	showUnread  show = "unread"
	showAll     show = "all"
	showStarred show = "starred"
	showUpdated show = "updated"
)

var showTitles = map[show]string{showUnread: "Unread", showAll: "All entries", showStarred: "Starred", showUpdated: "Updated"}

// scope is the part of the subscriptions that a list is limited to. The zero value is all of them.
type scope model.Scope

// listing names a list of entries. An entry's address carries it too, so that
// "next" and "previous" stay within the list.
type listing struct {
	scope
	Show  show
	Query string
}

func listingOf(r *http.Request) (l listing, err error) {
	l.Show = cmp.Or(show(r.FormValue("show")), showUnread)
	if showTitles[l.Show] == "" {
		return l, model.Invalidf("there is no list of “%s” entries", l.Show)
	}
	l.Query = field(r, "q")
	l.scope, err = scopeOf(r.Form)
	return l, err
}

// scopeOf reads what scope.fields wrote.
func scopeOf(fields url.Values) (s scope, err error) {
	s.Folder, s.View = fields.Get("folder"), fields.Get("view")
	if feed := fields.Get("feed"); feed != "" {
		s.Feed, err = parseNumber[model.FeedID]("feed", feed)
	}
	return s, err
}

// Scoped reports whether the list is that of a feed, a folder or a view.
func (s scope) Scoped() bool { return s != scope{} }

func (s scope) fields() url.Values {
	fields := url.Values{}
	if s.Feed != 0 {
		fields.Set("feed", decimal(s.Feed))
	}
	if s.Folder != "" {
		fields.Set("folder", s.Folder)
	}
	if s.View != "" {
		fields.Set("view", s.View)
	}
	return fields
}

// String encodes the scope as the value of one field.
func (s scope) String() string { return s.fields().Encode() }

// Address returns the address of the list's first page.
func (l listing) Address() string {
	fields, path := l.fields(), "/"+string(l.Show)
	if l.Query != "" {
		fields.Set("q", l.Query)
	}
	switch {
	case l.Show == showUnread:
		path = "/"
	case l.Show == showAll && l.Query != "":
		path = "/search"
	}
	return withQuery(path, fields)
}

// after returns the address of the list's page that follows a position.
func (l listing) after(position model.Position) string {
	return withQuery(l.Address(), url.Values{"after": {position.String()}})
}

// Showing returns the same list with entries in another state.
func (l listing) Showing(state show) listing {
	l.Show = state
	return l
}

// Within adds the list to an address, for listingOf to find.
func (l listing) Within(address string) string {
	fields := l.fields()
	if l.Show != showUnread {
		fields.Set("show", string(l.Show))
	}
	if l.Query != "" {
		fields.Set("q", l.Query)
	}
	return withQuery(address, fields)
}

// Entry returns the address of an entry as part of the list.
func (l listing) Entry(key model.Key) string { return l.Within(entryAddress(key)) }

// Revision is Entry for a page whose history begins with that revision.
func (l listing) Revision(key model.Key, number int) string {
	return withQuery(l.Entry(key), url.Values{"revision": {decimal(number)}})
}

func entryAddress(key model.Key) string { return "/entries/" + decimal(key) }

func (l listing) filter(p preferences) model.Filter {
	filter := model.Filter{
		Feed: l.Feed, Folder: l.Folder, View: l.View, Query: l.Query,
		Unread: l.Show == showUnread, Starred: l.Show == showStarred, Updated: l.Show == showUpdated,
	}
	if filter.Unread && p.OldestFirst {
		filter.Order = model.OldestFirst
	}
	return filter
}
