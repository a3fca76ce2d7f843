package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/query"
)

// mergeCandidatesPerSide is how many entries before and after an entry are offered for merging with it.
const mergeCandidatesPerSide = 15

type mergePage struct {
	model.Entry
	Query      string
	Candidates []model.Entry
	// Other is the entry that was chosen, and Difference how the two differ.
	Other      *model.Entry
	Difference *difference
}

func (h *reader) split(w http.ResponseWriter, r *http.Request) error {
	key, err := pathNumber[model.Key](r, "key")
	if err != nil {
		return err
	}
	revision, err := formNumber[int](r, "revision")
	if err != nil {
		return err
	}
	if key, err = h.library.Split(r.Context(), key, revision); err != nil {
		return err
	}
	return h.redirect(w, r, splitOff.at(entryAddress(key)))
}

func (h *reader) merge(w http.ResponseWriter, r *http.Request) error {
	key, err := pathNumber[model.Key](r, "key")
	if err != nil {
		return err
	}
	other, err := formNumber[model.Key](r, "with")
	if err != nil {
		return err
	}
	if key, err = h.library.Merge(r.Context(), key, other); err != nil {
		return err
	}
	return h.redirect(w, r, merged.at(entryAddress(key)))
}

// chooseMerge lists the entries that one could be merged with or, once one is
// chosen, shows how the two differ.
func (h *reader) chooseMerge(w http.ResponseWriter, r *http.Request) error {
	entry, err := h.pathEntry(r)
	if err != nil {
		return err
	}
	with, err := optionalNumber[model.Key](r, "with")
	if err != nil {
		return err
	}
	body := &mergePage{Entry: entry, Query: field(r, "q")}
	p := page{Template: "merge", Title: "Merge with another entry", Body: body}
	if with == 0 {
		body.Candidates, p.Problem = h.candidates(r.Context(), entry, body.Query)
		return h.render(w, r, p)
	}
	other, err := h.library.Entry(r.Context(), with)
	if err != nil {
		return err
	}
	body.Other, body.Difference = &other, differenceOf(entry.Content, other.Content)
	if other.Key < entry.Key {
		body.Difference = differenceOf(other.Content, entry.Content)
	}
	return h.render(w, r, p)
}

// candidates returns the entries of an entry's feed that a search finds, or
// else those near it in time. Titles like its own come first.
func (h *reader) candidates(ctx context.Context, entry model.Entry, search string) ([]model.Entry, error) {
	filters := []model.Filter{{Query: search, Limit: 2 * mergeCandidatesPerSide}}
	if search == "" {
		filters = []model.Filter{
			{After: entry.Position(), Order: model.OldestFirst, Limit: mergeCandidatesPerSide},
			{After: entry.Position(), Order: model.NewestFirst, Limit: mergeCandidatesPerSide},
		}
	}
	var found []model.Entry
	for _, filter := range filters {
		filter.Feed, filter.Copies = entry.FeedID, true
		entries, err := h.library.List(ctx, filter)
		if err != nil {
			return nil, err
		}
		found = append(found, entries...)
	}
	found = slices.DeleteFunc(found, func(e model.Entry) bool { return e.Key == entry.Key || e.FeedID != entry.FeedID })
	words, shared := query.Tokens(entry.Heading()), map[model.Key]int{}
	for _, other := range found {
		for _, word := range query.Tokens(other.Heading()) {
			if slices.Contains(words, word) {
				shared[other.Key] += len(word)
			}
		}
	}
	slices.SortFunc(found, func(a, b model.Entry) int { return cmp.Or(shared[b.Key]-shared[a.Key], b.Date.Compare(a.Date)) })
	return found, nil
}
