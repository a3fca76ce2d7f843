package library

import (
	"context"
	"slices"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Selection turns a filter into the store's terms. It first brings the account's
// states up to date, and the search index if the terms need it, so that no entry is missed.
func (d Data) Selection(ctx context.Context, filter model.Filter) (store.Selection, error) {
	if filter.Limit < 0 {
		return store.Selection{}, model.Invalidf("a limit cannot be negative")
	}
	reader, err := d.Read(ctx)
	if err != nil {
		return store.Selection{}, err
	}
	terms, view, err := d.termsOf(reader, filter)
	if err != nil {
		return store.Selection{}, err
	}
	var typed *search
	if filter.Query != "" {
		if typed, err = d.parseTyped(ctx, filter.Query); err != nil {
			return store.Selection{}, err
		}
	}
	if err := unlessUnwritable(d.applyRules(ctx)); err != nil {
		return store.Selection{}, err
	}
	for _, s := range []*search{view, typed} {
		if s == nil {
			continue
		}
		more, err := d.exactTerms(ctx, s, slices.Concat(terms, narrowingTerms(filter)))
		if err != nil {
			return store.Selection{}, err
		}
		terms = append(terms, more...)
	}
	return store.Selection{Filter: filter, Terms: terms}, nil
}

// narrowingTerms returns those conditions of a filter that most
// reduce the entries which a search has to evaluate.
func narrowingTerms(filter model.Filter) (terms []store.Term) {
	if filter.Unread {
		terms = append(terms, store.Term{Test: store.IsUnread})
	}
	if filter.Starred {
		terms = append(terms, store.Term{Test: store.IsStarred})
	}
	if filter.Keys != nil {
		terms = append(terms, store.Term{Test: store.InKeys, Keys: filter.Keys})
	}
	return terms
}

// termsOf returns the terms for a filter's feeds and folder, and its view if it has one.
func (d Data) termsOf(reader *store.AccountReader, filter model.Filter) ([]store.Term, *search, error) {
	var terms []store.Term
	if filter.Feed != 0 {
		if _, err := reader.Subscription(filter.Feed); err != nil {
			return nil, nil, err
		}
		terms = append(terms, store.Term{Test: store.InFeeds, Feeds: []model.FeedID{filter.Feed}})
	}
	if filter.Feeds != nil {
		terms = append(terms, store.Term{Test: store.InFeeds, Feeds: filter.Feeds})
	}
	if filter.Folder != "" {
		feeds, err := reader.FeedSummaries()
		if err != nil {
			return nil, nil, err
		}
		within := inFolder(feeds, filter.Folder)
		if len(within) == 0 {
			return nil, nil, noFolder(filter.Folder)
		}
		terms = append(terms, store.Term{Test: store.InFeeds, Feeds: within})
	}
	if filter.View == "" {
		return terms, nil, nil
	}
	saved, err := reader.View(filter.View)
	if err != nil {
		return nil, nil, err
	}
	view, err := (&searchParser{reader: reader}).parse(saved.Query, d.parts.Now())
	return terms, view, err
}

func idsWhere(feeds []store.FeedSummary, wanted func(store.FeedSummary) bool) []model.FeedID {
	var ids []model.FeedID
	for _, f := range feeds {
		if wanted(f) {
			ids = append(ids, f.ID)
		}
	}
	return ids
}
