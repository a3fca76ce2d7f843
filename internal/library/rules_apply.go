package library

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/query"
	"github.com/idemfeed/idem/internal/store"
)

// The results of the rules are stored in the account's states, so that lists and
// counts need not evaluate them. A result is out of date when the entry has
// changed, which the log tells, or when the rule has: it is new or removed, it
// names other feeds than before, or its dates have moved with the clock.
//
// Rules are evaluated outside the write transaction, since a regular expression
// may be slow. The transaction checks that they are still the same.

// errRulesChanged means that the results must be computed again.
var errRulesChanged = errors.New("the rules changed while they were applied")

// applyRules brings the results of the rules up to date. It writes only if one may have changed.
func (d Data) applyRules(ctx context.Context) error {
	for {
		run, err := d.newRuleRun(ctx)
		if err != nil || len(run.rules) == 0 {
			return err
		}
		if err = run.evaluateChangedRules(ctx); err == nil {
			err = run.evaluateChangedEntries(ctx)
		}
		if !errors.Is(err, errRulesChanged) {
			return err
		}
	}
}

// readWithRules is read for a query whose result depends on the rules.
func readWithRules[T any](ctx context.Context, l *Library, query func(*store.AccountReader) (T, error)) (T, error) {
	return read(ctx, l, func(reader *store.AccountReader) (result T, err error) {
		if err := unlessUnwritable(l.data.applyRules(ctx)); err != nil {
			return result, err
		}
		return query(reader)
	})
}

// ruleRun is one pass of applyRules.
type ruleRun struct {
	Data
	reader *store.AccountReader
	parser searchParser
	rules  []store.Rule
	// searches has no entry for a rule that is removed or cannot be parsed.
	searches map[model.RuleID]*search
}

func (d Data) newRuleRun(ctx context.Context) (*ruleRun, error) {
	reader := d.readAsStored(ctx)
	rules, err := reader.Rules()
	run := &ruleRun{Data: d, reader: reader, parser: searchParser{reader: reader}, rules: rules, searches: map[model.RuleID]*search{}}
	now := store.Truncate(d.parts.Now())
	for _, rule := range rules {
		s, err := run.parser.parse(rule.Query, now)
		if err != nil && !errors.Is(err, model.ErrInvalid) {
			return nil, err
		}
		if err == nil && !rule.Removed {
			run.searches[rule.ID] = s
		}
	}
	return run, err
}

// evaluateChangedEntries evaluates the entries that have changed. Rules that mark act on the new ones.
func (r *ruleRun) evaluateChangedEntries(ctx context.Context) error {
	done, applied, err := r.reader.RulesProgress()
	for err == nil && done < applied {
		var changes []model.Change
		if changes, err = r.reader.Changes(done, pageSize); err != nil {
			break
		}
		var keys []model.Key
		isNew := map[model.Key]bool{}
		for _, change := range changes {
			keys = append(keys, cmp.Or(change.Into, change.Key))
			isNew[change.Key] = isNew[change.Key] || change.Kind == model.New
		}
		from := done
		if done = applied; len(changes) == pageSize || len(changes) > 0 && changes[len(changes)-1].Seq > applied {
			done = changes[len(changes)-1].Seq
		}
		err = r.evaluate(ctx, keys, func(_ model.RuleID, c *loadedEntry) bool { return isNew[c.Key] }, func(tx *store.AccountTx) error {
			if stored, _, err := tx.RulesProgress(); err != nil || stored != from {
				return cmp.Or(err, errRulesChanged) // a concurrent request has done it
			}
			return tx.SetRulesProgress(done)
		})
	}
	return err
}

// evaluateChangedRules evaluates the entries for which a rule has changed.
func (r *ruleRun) evaluateChangedRules(ctx context.Context) error {
	for _, rule := range r.rules {
		var err error
		switch s := r.searches[rule.ID]; {
		case rule.Removed:
			err = r.finishRemoval(ctx, rule)
		case s == nil:
		case rule.Evaluated.At.IsZero():
			err = r.applyNew(ctx, rule, s)
		default:
			err = r.evaluateChangedContext(ctx, rule, s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *ruleRun) finishRemoval(ctx context.Context, rule store.Rule) error {
	keys, err := r.reader.KeysWhere(store.Term{Test: store.IsMuted})
	if err != nil {
		return err
	}
	never := func(model.RuleID, *loadedEntry) bool { return false }
	if err := r.evaluate(ctx, keys, never, func(tx *store.AccountTx) error { return tx.DeleteRule(rule.ID) }); err != nil {
		return err
	}
	return errRulesChanged
}

func (r *ruleRun) applyNew(ctx context.Context, rule store.Rule, s *search) error {
	keys, err := r.keysMatching(ctx, s)
	if err != nil {
		return err
	}
	return r.evaluate(ctx, keys, func(id model.RuleID, _ *loadedEntry) bool { return id == rule.ID },
		func(tx *store.AccountTx) error { return tx.SetRuleEvaluated(rule.ID, s.context()) })
}

// evaluateChangedContext evaluates a rule again after the feeds that it names have
// changed, or time has passed. A rule that marks acts on the entries that
// have come to match it through the passing of time.
func (r *ruleRun) evaluateChangedContext(ctx context.Context, rule store.Rule, s *search) error {
	if !s.has(isClockClause) && len(s.feeds) == 0 {
		return nil
	}
	earlier := s
	var keys []model.Key
	var err error
	if s.has(isClockClause) {
		if earlier, err = r.parser.parse(rule.Query, rule.Evaluated.At.In(r.parts.Now().Location())); err != nil {
			return err
		}
		if keys, err = r.crossedByClock(ctx, earlier, s); err != nil {
			return err
		}
	}
	moved, anyMoved := inChangedFeeds(rule.Evaluated.Feeds, s.context().Feeds)
	if !anyMoved && len(keys) == 0 {
		return nil
	}
	if anyMoved && rule.Action == model.MuteAction {
		ofMoved, err := r.reader.KeysWhere(moved)
		if keys = append(keys, ofMoved...); err != nil {
			return err
		}
	}
	return r.evaluate(ctx, keys, func(id model.RuleID, c *loadedEntry) bool { return id == rule.ID && !earlier.matches(c) },
		func(tx *store.AccountTx) error { return tx.SetRuleEvaluated(rule.ID, s.context()) })
}

func isClockClause(clause query.Clause) bool {
	return clause.Field == query.After || clause.Field == query.Before || clause.Field == query.Is && clause.Value == query.Future
}

// crossedByClock returns the entries for which a clause has changed between two
// times at which one query was parsed. For is:future it looks at unread ones only.
func (r *ruleRun) crossedByClock(ctx context.Context, earlier, now *search) (keys []model.Key, err error) {
	var before []query.Clause
	for clause := range earlier.Clauses() {
		before = append(before, clause)
	}
	for clause := range now.Clauses() {
		switch from, to := before[0], clause; {
		case isClockClause(clause) && clause.Field == query.Is:
			var future []model.Key
			future, err = r.noLongerFuture(ctx, clause, earlier, now)
			keys = append(keys, future...)
		case !from.Time.Equal(to.Time):
			if from.Time.After(to.Time) { // the clock was set back
				from, to = to, from
			}
			var dated []model.Key
			dated, err = r.reader.KeysWhere(store.Term{Test: store.DatedFrom, Time: from.Time}, store.Term{Test: store.DatedFrom, Time: to.Time, Not: true})
			keys = append(keys, dated...)
		}
		if before = before[1:]; err != nil {
			return nil, err
		}
	}
	return keys, nil
}

func (r *ruleRun) noLongerFuture(ctx context.Context, isFuture query.Clause, earlier, now *search) (keys []model.Key, err error) {
	unread := []store.Term{{Test: store.IsUnread}}
	var future [2][]model.Key
	for i, s := range []*search{earlier, now} {
		terms, err := r.exactTerms(ctx, &search{Query: query.Query{Clause: isFuture}, now: s.now}, unread)
		if err != nil {
			return nil, err
		}
		if future[i], err = r.reader.KeysWhere(terms...); err != nil {
			return nil, err
		}
	}
	return symmetricDifference(future[0], future[1]), nil
}

// context returns what the search's results depend on, besides the entries.
func (s *search) context() store.RuleContext {
	context := store.RuleContext{At: s.now}
	for clause := range s.Clauses() {
		if clause.Field == query.Feed || clause.Field == query.Folder {
			context.Feeds = append(context.Feeds, s.feedsOf(&clause))
		}
	}
	return context
}

// inChangedFeeds returns the term for the entries of the feeds that have joined
// or left one of the lists, and whether there are such feeds.
func inChangedFeeds(before, after [][]model.FeedID) (store.Term, bool) {
	if len(before) != len(after) {
		return store.Term{Test: store.AllOf}, true
	}
	term := store.Term{Test: store.InFeeds}
	for i := range before {
		term.Feeds = append(term.Feeds, symmetricDifference(before[i], after[i])...)
	}
	return term, len(term.Feeds) > 0
}

// symmetricDifference returns the symmetric difference of two sorted lists.
func symmetricDifference[T cmp.Ordered](a, b []T) (difference []T) {
	for _, value := range slices.Concat(a, b) {
		_, inA := slices.BinarySearch(a, value)
		if _, inB := slices.BinarySearch(b, value); inA != inB {
			difference = append(difference, value)
		}
	}
	return difference
}

// evaluate runs the rules on entries and stores the results, a page in each
// transaction. mayMark says whether a rule that marks may act on an entry.
// finish runs in the last transaction.
func (r *ruleRun) evaluate(ctx context.Context, keys []model.Key, mayMark func(model.RuleID, *loadedEntry) bool, finish func(*store.AccountTx) error) error {
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	for last := false; !last; {
		page := keys[:min(len(keys), pageSize)]
		keys, last = keys[len(page):], len(page) == len(keys)
		results, err := r.resultsOf(page, mayMark)
		if err != nil {
			return err
		}
		err = r.Write(ctx, func(tx *store.AccountTx) error {
			stored, err := tx.Rules()
			if err != nil || !slices.EqualFunc(stored, r.rules, func(a, b store.Rule) bool { return a.Rule == b.Rule && a.Removed == b.Removed }) {
				return cmp.Or(err, errRulesChanged)
			}
			if err := results.store(tx, r.parts.Now()); err != nil || !last {
				return err
			}
			return finish(tx)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// ruleResults are the entries whose states the rules change.
type ruleResults struct{ mute, unmute, read, star []model.Key }

func (r *ruleRun) resultsOf(keys []model.Key, mayMark func(model.RuleID, *loadedEntry) bool) (results ruleResults, err error) {
	candidates, err := loadEntries(r.reader, keys, slices.Collect(maps.Values(r.searches))...)
	for i := range candidates {
		c := &candidates[i]
		matched := func(action model.Action) bool {
			return slices.ContainsFunc(r.rules, func(rule store.Rule) bool {
				s := r.searches[rule.ID]
				return rule.Action == action && s != nil && (action == model.MuteAction || mayMark(rule.ID, c)) && s.matches(c)
			})
		}
		if !c.Starred && matched(model.StarAction) {
			c.Starred, results.star = true, append(results.star, c.Key)
		}
		if !c.Read && matched(model.ReadAction) {
			c.Read, results.read = true, append(results.read, c.Key)
		}
		if muted := matched(model.MuteAction); muted && !c.Muted {
			results.mute = append(results.mute, c.Key)
		} else if !muted && c.Muted {
			results.unmute = append(results.unmute, c.Key)
		}
	}
	return results, err
}

// store is the only place where a rule changes an entry. A rule marks an entry
// read without its copies, which it need not match.
func (results ruleResults) store(tx *store.AccountTx, now time.Time) error {
	if err := star(tx, results.star, now); err != nil {
		return err
	}
	if err := tx.MarkRead(results.read, 0); err != nil {
		return err
	}
	if err := tx.SetMuted(results.mute, true); err != nil {
		return err
	}
	return tx.SetMuted(results.unmute, false)
}
