package library

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/idemfeed/idem/internal/index"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/query"
	"github.com/idemfeed/idem/internal/store"
)

// search is a query for one account at one time. The store evaluates what it
// can of it (see term), and matches evaluates all of it on a loaded entry.
type search struct {
	query.Query
	account model.AccountID
	now     time.Time
	// feeds has the sorted feeds that each feed: and folder: clause names.
	feeds map[feedReference][]model.FeedID
	// withoutIndex is set if the index is out of date and cannot be written.
	withoutIndex bool
}

type feedReference struct {
	field query.Field
	name  string
}

// searchParser makes searches, and loads the subscriptions at most once for them.
type searchParser struct {
	reader *store.AccountReader
	feeds  []store.FeedSummary
}

// parse reads a query. A feed or folder that does not exist selects nothing,
// since a saved query may outlive it.
func (p *searchParser) parse(text string, now time.Time) (*search, error) {
	parsed, err := query.Parse(text, now)
	if err != nil {
		return nil, model.Invalidf("%w", err)
	}
	s := &search{Query: parsed, account: p.reader.AccountID(), now: now, feeds: map[feedReference][]model.FeedID{}}
	for clause := range parsed.Clauses() {
		if clause.Field != query.Feed && clause.Field != query.Folder {
			continue
		}
		feeds, err := p.loadFeeds()
		if err != nil {
			return nil, err
		}
		resolve := feedsNamed
		if clause.Field == query.Folder {
			resolve = inFolder
		}
		s.feeds[feedReference{clause.Field, clause.Value}] = slices.Sorted(slices.Values(resolve(feeds, clause.Value)))
	}
	return s, nil
}

func (p *searchParser) loadFeeds() (_ []store.FeedSummary, err error) {
	if p.feeds == nil {
		p.feeds, err = p.reader.FeedSummaries()
	}
	return p.feeds, err
}

func (s *search) feedsOf(clause *query.Clause) []model.FeedID {
	return s.feeds[feedReference{clause.Field, clause.Value}]
}

func (s *search) has(wanted func(query.Clause) bool) bool {
	for clause := range s.Clauses() {
		if wanted(clause) {
			return true
		}
	}
	return false
}

// loadedEntry is an entry on which any number of searches are evaluated.
type loadedEntry struct {
	model.Entry
	document index.Document
}

// loadEntries loads entries with as much as the searches need.
func loadEntries(reader *store.AccountReader, keys []model.Key, searches ...*search) ([]loadedEntry, error) {
	entries, err := reader.Entries(keys, slices.ContainsFunc(searches, func(s *search) bool { return s.has(index.NeedsContent) }))
	candidates := make([]loadedEntry, len(entries))
	for i, e := range entries {
		candidates[i] = loadedEntry{e, index.Document{Title: e.Title, Link: e.Link, Author: e.Author, Content: e.Content, Article: e.Article}}
	}
	return candidates, err
}

func (s *search) matches(c *loadedEntry) bool {
	return s.Matches(func(clause *query.Clause) bool {
		switch clause.Field {
		case query.Feed, query.Folder:
			return s.names(clause, c.ListedIn)
		case query.After, query.Before:
			return c.Date.Before(clause.Time) == (clause.Field == query.Before)
		case query.Is:
			return s.hasState(c, clause.Value)
		}
		return c.document.Matches(clause)
	})
}

func (s *search) hasState(c *loadedEntry, state string) bool {
	switch state {
	case query.Unread, query.Read:
		return c.Read == (state == query.Read)
	case query.Starred:
		return c.Starred
	case query.Updated:
		return c.Updated
	}
	return index.StatedDate(c.Content).After(s.now)
}

// terms returns conditions for the store that hold for every entry that matches.
// Unless exact is set they hold for others too, and matches has to decide.
func (s *search) terms() (terms []store.Term, exact bool) {
	exact = true
	term := s.term(s.Query, false, &exact)
	if term.Test == store.AllOf && !term.Not {
		return term.Operands, exact
	}
	return []store.Term{term}, exact
}

// term translates a part of the query, which stands under an odd number of minus signs if negated.
func (s *search) term(q query.Query, negated bool, exact *bool) (term store.Term) {
	negated = negated != q.Negated
	if q.Operator == query.Leaf {
		var isExact bool
		if term, isExact = s.clauseTerm(&q.Clause); !isExact && negated {
			term = store.Term{Test: store.AnyOf} // AnyOf nothing, which is always false
		}
		*exact = *exact && isExact
	} else if term.Test = store.AllOf; q.Operator == query.Or {
		term.Test = store.AnyOf
	}
	for _, operand := range q.Operands {
		term.Operands = append(term.Operands, s.term(operand, negated, exact))
	}
	term.Not = term.Not != q.Negated
	return term
}

var stateTerms = map[string]store.Term{
	query.Unread:  {Test: store.IsUnread},
	query.Read:    {Test: store.IsUnread, Not: true},
	query.Starred: {Test: store.IsStarred},
	query.Updated: {Test: store.IsUpdated},
}

func (s *search) clauseTerm(clause *query.Clause) (term store.Term, exact bool) {
	switch state, isState := stateTerms[clause.Value]; {
	case clause.Field == query.Feed, clause.Field == query.Folder:
		return store.Term{Test: store.InFeeds, Feeds: s.feedsOf(clause)}, true
	case clause.Field == query.After, clause.Field == query.Before:
		return store.Term{Test: store.DatedFrom, Time: clause.Time, Not: clause.Field == query.Before}, true
	case clause.Field == query.Is && isState:
		return state, true
	}
	if phrase, exact := index.Lookup(*clause); len(phrase.Words) > 0 && !s.withoutIndex {
		term = store.Term{Test: store.HasPhrase, Phrase: phrase}
		if clause.Field == query.Anywhere || clause.Field == query.Text || clause.Field == query.Has {
			term = store.Term{Test: store.AnyOf, Operands: []store.Term{term, {Test: store.HasPhrase, Phrase: index.InArticle(s.account, phrase)}}}
		}
		return term, exact
	}
	return store.Term{Test: store.AllOf}, false // AllOf nothing, which is always true
}

// exactTerms returns conditions that hold for just the entries that match, among
// those within some other conditions. What the store cannot evaluate, such as a
// regular expression, is evaluated here on each entry that the rest leaves.
func (d Data) exactTerms(ctx context.Context, s *search, within []store.Term) ([]store.Term, error) {
	terms, exact := s.terms()
	if store.UsesIndex(terms) {
		if err := d.updateIndex(ctx); errors.Is(err, store.ErrUnwritable) {
			s.withoutIndex = true
			terms, exact = s.terms()
		} else if err != nil {
			return nil, err
		}
	}
	if exact {
		return terms, nil
	}
	reader := d.readAsStored(ctx)
	keys, err := reader.KeysWhere(slices.Concat(within, terms)...)
	if err != nil {
		return nil, err
	}
	matching := store.Term{Test: store.InKeys}
	for chunk := range slices.Chunk(keys, pageSize) {
		candidates, err := loadEntries(reader, chunk, s)
		if err != nil {
			return nil, err
		}
		for i := range candidates {
			if s.matches(&candidates[i]) {
				matching.Keys = append(matching.Keys, candidates[i].Key)
			}
		}
	}
	return append(terms, matching), nil
}

// keysMatching returns all of the account's entries that match, listed or not.
func (d Data) keysMatching(ctx context.Context, s *search) ([]model.Key, error) {
	terms, err := d.exactTerms(ctx, s, nil)
	if err != nil {
		return nil, err
	}
	return d.readAsStored(ctx).KeysWhere(terms...)
}

// parseTyped is parse for a query that a person has just typed. It refuses a
// word such as tag:sport unless an entry has that text, since it was probably
// meant as a filter and would silently match nothing.
func (d Data) parseTyped(ctx context.Context, text string) (*search, error) {
	reader, err := d.Read(ctx)
	if err != nil {
		return nil, err
	}
	s, err := (&searchParser{reader: reader}).parse(text, d.parts.Now())
	if err != nil {
		return nil, err
	}
	for clause := range s.Clauses() {
		if clause.UnknownField == "" {
			continue
		}
		keys, err := d.keysMatching(ctx, &search{Query: query.Query{Clause: clause}, account: d.account})
		if err != nil {
			return nil, err
		}
		if len(keys) == 0 {
			return nil, model.Invalidf("%w", query.UnknownFieldError(clause))
		}
	}
	return s, nil
}

func (d Data) updateIndex(ctx context.Context) error {
	return d.parts.Indexer.Update(ctx, d.parts.IndexProgress)
}
