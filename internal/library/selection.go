package library

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/idemfeed/idem/internal/index"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/query"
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
	terms, err := d.termsOf(reader, filter)
	switch {
	case err != nil:
	case slices.ContainsFunc(terms, func(term store.Term) bool { return term.Test == store.HasPhrase }):
		err = cmp.Or(d.updateIndex(ctx), d.applyRules(ctx))
	case filter.Unread:
		err = d.applyRules(ctx)
	}
	return store.Selection{Filter: filter, Terms: terms}, err
}

func (d Data) termsOf(reader *store.AccountReader, filter model.Filter) ([]store.Term, error) {
	var terms []store.Term
	if filter.Feed != 0 {
		if _, err := reader.Subscription(filter.Feed); err != nil {
			return nil, err
		}
		terms = append(terms, store.Term{Test: store.InFeeds, Feeds: []model.FeedID{filter.Feed}})
	}
	if filter.Feeds != nil {
		terms = append(terms, store.Term{Test: store.InFeeds, Feeds: filter.Feeds})
	}
	if filter.Folder != "" {
		feeds, err := reader.AllSubscriptions()
		if err != nil {
			return nil, err
		}
		within := inFolder(feeds, filter.Folder)
		if len(within) == 0 {
			return nil, noFolder(filter.Folder)
		}
		terms = append(terms, store.Term{Test: store.InFeeds, Feeds: within})
	}
	queries := []string{filter.Query}
	if filter.View != "" {
		saved, err := reader.View(filter.View)
		if err != nil {
			return nil, err
		}
		queries = append(queries, saved.Query)
	}
	for _, text := range queries {
		if text == "" {
			continue
		}
		more, err := d.compile(reader, text)
		if err != nil {
			return nil, err
		}
		terms = append(terms, more...)
	}
	return terms, nil
}

// compile turns a query into terms. A feed or folder that does not exist selects
// nothing, since a saved query may outlive it.
func (d Data) compile(reader *store.AccountReader, text string) ([]store.Term, error) {
	parsed, err := query.Parse(text, d.parts.Now())
	if err != nil {
		return nil, model.Invalidf("%w", err)
	}
	var feeds []store.Subscription
	if slices.ContainsFunc(parsed.Clauses, func(c query.Clause) bool { return c.Field == query.Feed || c.Field == query.Folder }) {
		if feeds, err = reader.AllSubscriptions(); err != nil {
			return nil, err
		}
	}
	terms := make([]store.Term, len(parsed.Clauses))
	for i, clause := range parsed.Clauses {
		terms[i] = termOf(clause, feeds)
		terms[i].Not = terms[i].Not != clause.Negated
	}
	return terms, nil
}

func termOf(clause query.Clause, feeds []store.Subscription) store.Term {
	switch clause.Field {
	case query.Feed:
		return store.Term{Test: store.InFeeds, Feeds: resembling(feeds, clause.Value)}
	case query.Folder:
		return store.Term{Test: store.InFeeds, Feeds: inFolder(feeds, clause.Value)}
	case query.After, query.Before:
		return store.Term{Test: store.DatedFrom, Time: clause.Time, Not: clause.Field == query.Before}
	case query.Is:
		return stateTerms[clause.State]
	}
	if len(clause.Terms) == 0 {
		return store.Term{Test: store.InFeeds} // of none: there is no word to find
	}
	term := store.Term{Test: store.HasPhrase}
	for _, alternative := range clause.Terms {
		phrase := store.Phrase{Words: alternative.Tokens, Prefix: alternative.Prefix}
		if clause.Field == query.Author {
			phrase.Words = index.AuthorWords(phrase.Words)
		}
		term.Phrases = append(term.Phrases, phrase)
	}
	return term
}

var stateTerms = map[query.State]store.Term{
	query.Unread:  {Test: store.IsUnread},
	query.Read:    {Test: store.IsUnread, Not: true},
	query.Starred: {Test: store.IsStarred},
	query.Updated: {Test: store.IsUpdated},
}

// resembling returns the feed with that address, number or title, or else those
// that have it as part of their title or address.
func resembling(feeds []store.Subscription, name string) []model.FeedID {
	if named := exactlyNamed(feeds, name); len(named) > 0 {
		return idsWhere(named, func(store.Subscription) bool { return true })
	}
	name = strings.ToLower(name)
	return idsWhere(feeds, func(f store.Subscription) bool {
		return strings.Contains(strings.ToLower(f.Title+"\n"+f.Address), name)
	})
}

// inFolder returns the feeds of a folder. Case, and the escape before a slash that
// is part of a name, count only where they tell folders apart.
func inFolder(feeds []store.Subscription, name string) []model.FeedID {
	if exact := idsWhere(feeds, func(f store.Subscription) bool { return f.InFolder(name) }); len(exact) > 0 {
		return exact
	}
	loosely := func(folder string) string {
		return strings.ToLower(normalizeFolder(strings.ReplaceAll(folder, `\/`, "/")))
	}
	name = loosely(name)
	return idsWhere(feeds, func(f store.Subscription) bool {
		return slices.ContainsFunc(f.Folders, func(folder string) bool { return model.WithinFolder(loosely(folder), name) })
	})
}

func idsWhere(feeds []store.Subscription, wanted func(store.Subscription) bool) []model.FeedID {
	var ids []model.FeedID
	for _, f := range feeds {
		if wanted(f) {
			ids = append(ids, f.ID)
		}
	}
	return ids
}
