package library

import (
	"context"
	"maps"
	"slices"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/query"
	"github.com/idemfeed/idem/internal/store"
)

// CheckScope checks that what a scope names exists, and returns it with its folder spelled as the feeds spell it.
func (d Data) CheckScope(reader *store.AccountReader, scope model.Scope) (model.Scope, error) {
	if _, _, err := d.termsOf(reader, scope.Filter()); err != nil || scope.Folder == "" {
		return scope, err
	}
	feeds, err := reader.FeedSummaries()
	folders := folderNames(feeds)
	if scope.Folder = folderNamed(folders, scope.Folder); err == nil && !slices.Contains(folders, scope.Folder) {
		err = noFolder(scope.Folder)
	}
	return scope, err
}

// resolvedScope is a scope with its queries parsed, which says what it selects of each feed.
type resolvedScope struct {
	model.Scope
	searches []*search
	// named has the feeds that the scope names one by one.
	named []model.FeedID
}

// resolveScope parses a scope's view, and a further query unless that is empty.
func (d Data) resolveScope(parser *searchParser, scope model.Scope, more string) (resolvedScope, error) {
	r, queries := resolvedScope{Scope: scope, named: []model.FeedID{scope.Feed}}, []string{more}
	if scope.View != "" {
		view, err := parser.reader.View(scope.View)
		if err != nil {
			return r, err
		}
		queries = append(queries, view.Query)
	}
	for _, text := range slices.DeleteFunc(queries, func(text string) bool { return text == "" }) {
		s, err := parser.parse(text, d.parts.Now())
		if err != nil {
			return r, err
		}
		r.searches = append(r.searches, s)
		for clause, negated := range s.Clauses() {
			if clause.Field != query.Feed || negated {
				continue
			}
			if v := parseFeedValue(clause.Value).bind(parser.feeds); !v.partial {
				r.named = append(r.named, v.bound...)
			}
		}
	}
	return r, nil
}

// withholds reports whether a feed is left out because it needs a secret, and is neither public nor named.
func (r resolvedScope) withholds(f *store.FeedSummary) bool {
	return f.Protected && !f.Public && !slices.Contains(r.named, f.ID)
}

// coverage is how much of a feed is selected.
type coverage int

const (
	noEntries coverage = iota
	someEntries
	allEntries
)

// covers returns how much of a feed the scope's conditions select.
func (r resolvedScope) covers(f *store.FeedSummary) coverage {
	if r.Feed != 0 && r.Feed != f.ID || r.Folder != "" && !f.InFolder(r.Folder) {
		return noEntries
	}
	covered := allEntries
	for _, s := range r.searches {
		covered = min(covered, s.covers(&s.Query, f.ID))
	}
	return covered
}

// covers evaluates a part of the search with only its feed: and folder: clauses known.
func (s *search) covers(q *query.Query, id model.FeedID) (covered coverage) {
	switch {
	case q.Operator == query.And:
		covered = allEntries
		for i := range q.Operands {
			covered = min(covered, s.covers(&q.Operands[i], id))
		}
	case q.Operator == query.Or:
		for i := range q.Operands {
			covered = max(covered, s.covers(&q.Operands[i], id))
		}
	case q.Field != query.Feed && q.Field != query.Folder:
		covered = someEntries
	case s.names(&q.Clause, id):
		covered = allEntries
	}
	if q.Negated {
		return allEntries - covered
	}
	return covered
}

func (s *search) names(clause *query.Clause, id model.FeedID) bool {
	_, found := slices.BinarySearch(s.feedsOf(clause), id)
	return found
}

// Withheld returns the feeds that a filter selects, but that are not passed on to
// others because they need a password, a cookie or another secret header.
func (l *Library) Withheld(ctx context.Context, filter model.Filter) (withheld []model.Subscription, err error) {
	parser := &searchParser{reader: l.data.readAsStored(ctx)}
	scope, err := l.data.CheckScope(parser.reader, filter.Scope())
	if err != nil {
		return nil, err
	}
	resolved, err := l.data.resolveScope(parser, scope, filter.Query)
	if err != nil {
		return nil, err
	}
	feeds, err := parser.loadFeeds()
	for _, f := range feeds {
		if f.Followed && resolved.withholds(&f) && resolved.covers(&f) != noEntries {
			s, err := parser.reader.Subscription(f.ID)
			if err != nil {
				return nil, err
			}
			withheld = append(withheld, s.Subscription)
		}
	}
	return withheld, err
}

// Outgoing selects the entries that may be passed on to others.
type Outgoing struct {
	store.Selection
	// Withheld has the feeds that are left out because they need a secret.
	Withheld map[model.FeedID]bool
	// AsksForStars reports that a query has is:starred.
	AsksForStars bool
}

// ReadOutgoing calls read with what a share, a planet or a hook may pass on. If a
// folder is renamed or a subscription replaced meanwhile, a stored name may have been
// looked up among the wrong feeds, so both functions are called again.
//
// The filter's folder must be spelled exactly. One that has no feeds selects nothing.
func (d Data) ReadOutgoing(ctx context.Context, filterOf func(*store.AccountReader) (model.Filter, error), read func(*store.AccountReader, Outgoing) error) error {
	reader := d.readAsStored(ctx)
	for {
		before, err := reader.Shared.ScopesVersion()
		if err != nil {
			return err
		}
		filter, err := filterOf(reader)
		if err != nil {
			return err
		}
		outgoing, err := d.outgoing(ctx, filter)
		if err != nil {
			return err
		}
		if err := read(reader, outgoing); err != nil {
			return err
		}
		if after, err := reader.Shared.ScopesVersion(); err != nil || after == before {
			return err
		}
	}
}

func (d Data) outgoing(ctx context.Context, filter model.Filter) (o Outgoing, err error) {
	parser := &searchParser{reader: d.readAsStored(ctx)}
	scope, err := d.resolveScope(parser, filter.Scope(), filter.Query)
	if err != nil {
		return o, err
	}
	feeds, err := parser.loadFeeds()
	if err != nil {
		return o, err
	}
	exact := filter
	if exact.Folder = ""; filter.Folder != "" {
		exact.Feeds = append([]model.FeedID{}, idsWhere(feeds, func(f store.FeedSummary) bool { return f.InFolder(filter.Folder) })...)
	}
	if o.Selection, err = d.Selection(ctx, exact); err != nil {
		return o, err
	}
	o.Filter, o.Withheld = filter, map[model.FeedID]bool{}
	for id, listing := range listings(feeds) {
		if scope.withholds(listing) {
			o.Withheld[id] = true
		}
	}
	if len(o.Withheld) > 0 {
		o.Terms = append(o.Terms, store.Term{Test: store.InFeeds, Not: true, Feeds: slices.Sorted(maps.Keys(o.Withheld))})
	}
	for _, s := range scope.searches {
		for clause, negated := range s.Clauses() {
			o.AsksForStars = o.AsksForStars || clause.Field == query.Is && clause.Value == query.Starred && !negated
		}
	}
	return o, nil
}

// listings maps each feed to the subscription that lists its entries: its own, or
// the one that it was merged into.
func listings(feeds []store.FeedSummary) map[model.FeedID]*store.FeedSummary {
	byID := make(map[model.FeedID]*store.FeedSummary, len(feeds))
	for i := range feeds {
		byID[feeds[i].ID] = &feeds[i]
	}
	for i := range feeds {
		if into := byID[feeds[i].MergedInto]; into != nil {
			byID[feeds[i].ID] = into
		}
	}
	return byID
}
