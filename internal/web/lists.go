package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/model"
)

// pageSize is the number of entries on a page of a list.
const pageSize = 50

type listPage struct {
	listing
	// Subscription is set for the list of a feed.
	Subscription *model.Subscription
	Rows         []row
	// UpTo is the last entry that had arrived when the list was first loaded.
	UpTo model.Key
	// Here is the address of this page, and More that of the next, if there is one.
	Here, More string
	Continued  bool
	// Count is the list's number in the sidebar, where Counter names one.
	Counter, Count string
}

// row is an entry in a list.
type row struct {
	model.Entry
	Address string
	Heading []segment
	Preview []segment
	// Recording describes the entry's audio or video, if it has any.
	Recording string
	Copies    []model.Entry
}

func list(state show) action {
	return func(h *reader, w http.ResponseWriter, r *http.Request) error {
		l, err := listingOf(r)
		if err != nil {
			return err
		}
		return h.showList(w, r, l.Showing(state))
	}
}

func (h *reader) search(w http.ResponseWriter, r *http.Request) error {
	if field(r, "q") == "" {
		return h.render(w, r, page{Template: "search", Title: "Search"})
	}
	return list(showAll)(h, w, r)
}

func (h *reader) showList(w http.ResponseWriter, r *http.Request, l listing) error {
	ctx := r.Context()
	filter, err := h.pageFilter(r, l)
	if err != nil {
		return err
	}
	entries, err := h.library.List(ctx, filter)
	if errors.Is(err, model.ErrInvalid) && l.Query != "" {
		return h.render(w, r, page{Template: "search", Title: "Search", List: &l, Problem: err})
	}
	if err != nil {
		return err
	}
	body := listPage{listing: l, UpTo: filter.UpTo, Here: pageAddress(l, filter), Continued: filter.After.Key != 0}
	if len(entries) > pageSize {
		entries = entries[:pageSize]
		filter.After = entries[pageSize-1].Position()
		body.More = pageAddress(l, filter)
	}
	if body.Rows, err = h.rows(ctx, l, entries); err != nil {
		return err
	}
	p := page{Template: "list", List: &l}
	if p.Title, body.Subscription, err = h.titleOf(ctx, l); err != nil {
		return err
	}
	if p.Sidebar, err = h.sidebar(ctx, &l); err != nil {
		return err
	}
	body.Counter, body.Count = l.counter(), p.Sidebar.counts[l.counter()]
	if p.Body = body; len(entries) == 0 && p.Sidebar.Feeds == 0 && l == (listing{Show: showUnread}) {
		p.Template, p.Title, p.Body = "welcome", "Welcome", subscribePage{}
	}
	keepForBackButton(w)
	return h.render(w, r, p)
}

// pageFilter selects a page of a list, and one entry more to tell whether another
// follows. Later pages keep the first one's UpTo, so that "mark all read" on any of them
// skips the entries that arrived after the first page was loaded.
func (h *reader) pageFilter(r *http.Request, l listing) (filter model.Filter, err error) {
	filter = l.filter(h.preferences(r))
	filter.Limit, filter.Content = pageSize+1, true
	if filter.After, err = model.ParsePosition(r.FormValue("after")); err != nil {
		return filter, err
	}
	if filter.UpTo, err = optionalNumber[model.Key](r, "up_to"); err != nil || filter.UpTo != 0 {
		return filter, err
	}
	filter.UpTo, err = h.library.LastKey(r.Context())
	return filter, err
}

func pageAddress(l listing, filter model.Filter) string {
	if filter.After.Key == 0 {
		return l.Address()
	}
	return withQuery(l.after(filter.After), url.Values{"up_to": {decimal(filter.UpTo)}})
}

func (h *reader) rows(ctx context.Context, l listing, entries []model.Entry) ([]row, error) {
	keys := make([]model.Key, len(entries))
	for i, entry := range entries {
		keys[i] = entry.Key
	}
	copies, err := h.library.CopiesOf(ctx, keys)
	if err != nil {
		return nil, err
	}
	terms := parseSearchTerms(l.Query, h.now())
	rows := make([]row, len(entries))
	for i, entry := range entries {
		rows[i] = row{
			Entry: entry, Address: l.Entry(entry.Key), Copies: copies[entry.Key],
			Heading: terms.highlight(entry.Heading()), Recording: describeRecording(entry),
		}
		if entry.Title != "" { // otherwise the heading is the start of the text
			rows[i].Preview = terms.preview(content.Text(entry.Content))
		}
		if slices.Equal(rows[i].Preview, rows[i].Heading) {
			rows[i].Preview = nil
		}
	}
	return rows, nil
}

// titleOf names a list, and returns its feed if it is that of one.
func (h *reader) titleOf(ctx context.Context, l listing) (string, *model.Subscription, error) {
	switch {
	case l.Feed != 0:
		subscription, err := h.library.Feed(ctx, l.Feed)
		return subscription.Title, &subscription, err
	case l.Query != "":
		return "Search: " + l.Query, nil, nil
	}
	return cmp.Or(l.View, folderTitle(l.Folder), showTitles[l.Show]), nil, nil
}
