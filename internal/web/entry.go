package web

import (
	"cmp"
	"context"
	"errors"
	"html/template"
	"net/http"

	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/face"
	"github.com/idemfeed/idem/internal/model"
)

// deepestReply bounds the indentation of a thread.
const deepestReply = 5

type entryPage struct {
	model.Entry
	In        listing
	ListTitle string
	// Here is the entry's address. Previous and Next are those of its
	// neighbours in the list, where it has them.
	Here, Previous, Next string
	Language             string
	Text                 template.HTML
	Attachments          []attachment
	Thread               []model.Post
	Copies               []model.Entry
	history
}

func (h *reader) pathEntry(r *http.Request) (model.Entry, error) {
	key, err := pathNumber[model.Key](r, "key")
	if err != nil {
		return model.Entry{}, err
	}
	return h.library.Entry(r.Context(), key)
}

func (h *reader) entry(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	entry, err := h.pathEntry(r)
	if err != nil {
		return err
	}
	l, err := listingOf(r)
	if err != nil {
		return err
	}
	body := entryPage{
		Entry: entry, In: l, Here: l.Entry(entry.Key), Language: cmp.Or(content.Text(entry.Content).Language, entry.Content.Language),
		Text: template.HTML(face.HTML(entry)),
	}
	body.Attachments = attachmentsOf(entry.Content)
	if body.ListTitle, _, err = h.titleOf(ctx, l); err != nil {
		return err
	}
	if body.Previous, body.Next, err = h.neighbours(ctx, l, preferencesOf(r), entry); err != nil {
		return err
	}
	if body.Thread, err = h.library.Thread(ctx, entry.Key); err != nil {
		return err
	}
	for i := range body.Thread {
		body.Thread[i].Depth = min(body.Thread[i].Depth, deepestReply)
	}
	if body.Copies, err = h.library.Copies(ctx, entry.Key); err != nil {
		return err
	}
	if body.history, err = h.history(r, entry); err != nil {
		return err
	}
	keepForBackButton(w)
	return h.render(w, r, page{Template: "entry", Title: entry.Heading(), List: &l, Body: body})
}

// neighbours returns the addresses of the entries before and after one in a
// list. A folder or view that has gone since the link was made gives none.
func (h *reader) neighbours(ctx context.Context, l listing, p preferences, entry model.Entry) (previous, next string, err error) {
	forward := l.filter(p)
	forward.After, forward.Limit = entry.Position(), 1
	backward := forward
	if backward.Order = model.OldestFirst; forward.Order == model.OldestFirst {
		backward.Order = model.NewestFirst
	}
	first := func(filter model.Filter) (string, error) {
		positions, err := h.library.Positions(ctx, filter)
		switch {
		case errors.Is(err, model.ErrNotFound):
			return "", nil
		case err != nil || len(positions) == 0:
			return "", err
		}
		return l.Entry(positions[0].Key), nil
	}
	if previous, err = first(backward); err != nil {
		return "", "", err
	}
	next, err = first(forward)
	return previous, next, err
}
