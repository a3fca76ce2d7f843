package web

import (
	"cmp"
	"context"
	"errors"
	"html/template"
	"net/http"
	"slices"

	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

const (
	// maxReplyDepth bounds the indentation of a thread.
	maxReplyDepth = 5
	// rowsAbove is how many entries are shown above the current one
	// when "back" leads to a later page of a list.
	rowsAbove = 3
)

type entryPage struct {
	model.Entry
	In        listing
	ListTitle string
	// Here is the entry's address.
	Here string
	// HasArticle is set also where the feed's text is shown in place of Article.
	HasArticle bool
	neighbours
	Language string
	Text     template.HTML
	Media    media
	Thread   []model.Post
	Copies   []model.Entry
	history
}

func (h *reader) pathEntry(r *http.Request) (model.Entry, error) {
	key, err := pathNumber[model.Key](r, "key")
	if err != nil {
		return model.Entry{}, err
	}
	return h.library.Entry(r.Context(), key)
}

func (h *reader) entry(w http.ResponseWriter, r *http.Request) error { return h.showEntry(w, r, nil) }

func (h *reader) showEntry(w http.ResponseWriter, r *http.Request, problem error) error {
	ctx := r.Context()
	entry, err := h.pathEntry(r)
	if err != nil {
		return err
	}
	l, err := listingOf(r)
	if err != nil {
		return err
	}
	hasArticle := entry.Article != nil
	if r.URL.Query().Has("teaser") {
		entry.Article = nil
	}
	body := entryPage{
		Entry: entry, In: l, Here: l.Entry(entry.Key), Language: cmp.Or(content.Text(entry.Content).Language, entry.Content.Language),
		HasArticle: hasArticle,
	}
	if body.Media, err = h.mediaOf(r, entry); err != nil {
		return err
	}
	if body.Media.Recording != nil { // its player shows the artwork
		entry.Content = withoutArtwork(*entry.Content)
	}
	body.Text = template.HTML(h.textOf(r, entry, frontend.HTML(entry)))
	if body.ListTitle, _, err = h.titleOf(ctx, l); err != nil {
		return err
	}
	if body.neighbours, err = h.neighboursOf(ctx, l, h.preferences(r), entry); err != nil {
		return err
	}
	if body.Thread, err = h.library.Thread(ctx, entry.Key); err != nil {
		return err
	}
	for i := range body.Thread {
		body.Thread[i].Depth = min(body.Thread[i].Depth, maxReplyDepth)
	}
	if body.Copies, err = h.library.Copies(ctx, entry.Key); err != nil {
		return err
	}
	if body.history, err = h.history(r, entry); err != nil {
		return err
	}
	h.setEntryPolicy(w, r, body.Media.Player)
	keepForBackButton(w)
	return h.render(w, r, page{Template: "entry", Title: entry.Heading(), List: &l, Body: body, Problem: problem})
}

// neighbours are the addresses of the previous and next entry in a list, if
// any, and of the page of the list that has the entry.
type neighbours struct{ Previous, Next, Back string }

// neighboursOf finds none in a folder or view that has gone since the link was made.
func (h *reader) neighboursOf(ctx context.Context, l listing, p preferences, entry model.Entry) (neighbours, error) {
	n := neighbours{Back: l.Address()}
	filter := l.filter(p)
	filter.After, filter.Limit = entry.Position(), 1
	later, err := h.library.Positions(ctx, filter)
	if errors.Is(err, model.ErrNotFound) {
		return n, nil
	} else if err != nil {
		return n, err
	}
	if filter.Limit = pageSize; filter.Order == model.OldestFirst {
		filter.Order = model.NewestFirst
	} else {
		filter.Order = model.OldestFirst
	}
	earlier, err := h.library.Positions(ctx, filter)
	if err != nil {
		return n, err
	}
	if len(earlier) > 0 {
		n.Previous = l.Entry(earlier[0].Key)
	}
	if len(later) > 0 {
		n.Next = l.Entry(later[0].Key)
	}
	if len(earlier) == pageSize { // the entry is not on the first page
		n.Back = l.after(earlier[rowsAbove])
	}
	// A read entry leaves these lists, so the link scrolls to a neighbour.
	row := entry.Key
	if nearest := slices.Concat(later, earlier); (l.Show == showUnread || l.Show == showUpdated) && len(nearest) > 0 {
		row = nearest[0].Key
	}
	n.Back += "#e" + decimal(row)
	return n, nil
}
