package library

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/query"
	"github.com/idemfeed/idem/internal/store"
)

// Confirmed returns a library on which a call that failed with a
// [*model.ConfirmationError] can be repeated, once the user has agreed.
func (l *Library) Confirmed() *Library {
	confirmed := *l
	confirmed.confirmed = true
	return &confirmed
}

// reorganization describes a change to feeds or folders. The function that makes it fills this in.
type reorganization struct {
	model.ConfirmationError
	// intended, unless nil, applies to a subscription the part of the change that is
	// a request to share it, such as joining a folder. That needs no confirmation.
	intended func(*store.FeedSummary)
	// checkRules also asks if a rule would apply to more feeds.
	checkRules bool
}

// reorganize makes a change in one transaction. Unless the library is Confirmed, it
// rolls the change back if that has consequences, or lets a share or a hook send more.
func (l *Library) reorganize(ctx context.Context, change func(*store.AccountTx, *reorganization) error) error {
	return l.data.Write(ctx, func(tx *store.AccountTx) error { return l.reorganizeIn(tx, change) })
}

// reorganizeIn is reorganize within a transaction. After a ConfirmationError, the caller must undo the change.
func (l *Library) reorganizeIn(tx *store.AccountTx, change func(*store.AccountTx, *reorganization) error) error {
	before, err := l.data.loadConsumers(tx, true)
	if err != nil {
		return err
	}
	var r reorganization
	if err := change(tx, &r); err != nil || l.confirmed {
		return err
	}
	after, err := l.data.loadConsumers(tx, false)
	if err != nil {
		return err
	}
	for i, c := range before.all {
		if gained := gainedFeeds(before, after, i, r.intended); len(gained) > 0 && (!c.isRule || r.checkRules) {
			r.Consequences = append(r.Consequences, c.describeGain(gained))
		}
	}
	if len(r.Consequences) > 0 {
		return &r.ConfirmationError
	}
	return nil
}

// consumer is a share, a hook or a rule.
type consumer struct {
	resolvedScope
	name   string
	isRule bool
}

// consumers is what an account's consumers select at one time.
type consumers struct {
	all   []consumer
	feeds []store.FeedSummary
	// listings is indexed by the number of a feed.
	listings map[model.FeedID]*store.FeedSummary
}

// loadConsumers returns them in a fixed order. With bind it first binds the saved
// queries, which may select feeds that were added after they were saved.
func (d Data) loadConsumers(tx *store.AccountTx, bind bool) (c consumers, err error) {
	shares, errShares := tx.Shares()
	hooks, errHooks := tx.Hooks()
	views, errViews := tx.Views()
	rules, errRules := tx.Rules()
	if err := errors.Join(errShares, errHooks, errViews, errRules); err != nil || len(shares)+len(hooks)+len(views)+len(rules) == 0 {
		return c, err
	}
	parser := &searchParser{reader: tx.AccountReader}
	if c.feeds, err = parser.loadFeeds(); err != nil {
		return c, err
	}
	if c.listings = listings(c.feeds); bind {
		if err := d.bindSavedQueries(tx, c.feeds); err != nil {
			return c, err
		}
	}
	add := func(name string, scope model.Scope, rule string) {
		resolved, problem := d.resolveScope(parser, scope, rule)
		if errors.Is(problem, model.ErrInvalid) { // a query that cannot be parsed selects nothing, before and after
			return
		}
		c.all, err = append(c.all, consumer{resolved, name, rule != ""}), errors.Join(err, problem)
	}
	for _, share := range shares {
		add(fmt.Sprintf("Share %d (%q)", share.ID, share.Title), share.Scope, "")
	}
	for _, hook := range hooks {
		add(fmt.Sprintf("Hook %d (to %s)", hook.ID, fetch.HostName(hook.Address)), hook.Scope, "")
	}
	for _, rule := range rules {
		if !rule.Removed {
			add(fmt.Sprintf("Rule %d (%s)", rule.ID, rule.Action), model.Scope{}, rule.Query)
		}
	}
	return c, err
}

// gainedFeeds returns the feeds of which the consumer with that index selects more than before.
func gainedFeeds(before, after consumers, index int, intended func(*store.FeedSummary)) (gained []*store.FeedSummary) {
	old, now := before.all[index], after.all[index]
	for i := range before.feeds {
		f := &before.feeds[i]
		if f.MergedInto != 0 || !selectsMore(old, f, now, after.listings[f.ID]) {
			continue
		}
		if intended != nil {
			expected := *f
			if intended(&expected); !selectsMore(old.withFolders(&expected), &expected, now, after.listings[f.ID]) {
				continue
			}
		}
		gained = append(gained, f)
	}
	return gained
}

// selectsMore reports whether an entry of a feed may be selected now that was not before.
func selectsMore(old consumer, was *store.FeedSummary, now consumer, is *store.FeedSummary) bool {
	before, after := old.coverageOf(was), now.coverageOf(is)
	if before != someEntries || after != someEntries {
		return after > before
	}
	// Both select by text too. The queries differ only in their values, so their clauses can be compared in pairs.
	for i, s := range old.searches {
		for j, held := range s.feedConditions(was.ID) {
			if !held && now.searches[i].feedConditions(is.ID)[j] {
				return true
			}
		}
	}
	return false
}

// coverageOf returns how much of a feed the consumer selects.
func (c consumer) coverageOf(f *store.FeedSummary) coverage {
	if !c.isRule && c.withholds(f) {
		return noEntries
	}
	return c.covers(f)
}

// feedConditions says for each clause whether it is a condition on feeds that lets a feed's entries match.
func (s *search) feedConditions(id model.FeedID) (held []bool) {
	for clause, negated := range s.Clauses() {
		held = append(held, s.names(&clause, id) != negated)
	}
	return held
}

// withFolders returns the consumer as it would be if a feed had joined its present folders.
func (c consumer) withFolders(f *store.FeedSummary) consumer {
	c.searches = slices.Clone(c.searches)
	for i, s := range c.searches {
		joined := *s
		joined.feeds = maps.Clone(s.feeds)
		for reference, ids := range s.feeds {
			if reference.field == query.Folder && f.InFolder(reference.name) {
				joined.feeds[reference] = slices.Sorted(slices.Values(append(slices.Clip(ids), f.ID)))
			}
		}
		c.searches[i] = &joined
	}
	return c
}

// maxNamedFeeds bounds the feeds that one consequence lists.
const maxNamedFeeds = 100

func (c consumer) describeGain(feeds []*store.FeedSummary) string {
	var names []string
	for _, f := range feeds[:min(len(feeds), maxNamedFeeds)] {
		names = append(names, describeFeed(*f))
	}
	if len(feeds) > maxNamedFeeds {
		names = append(names, fmt.Sprintf("and %d more feeds", len(feeds)-maxNamedFeeds))
	}
	if c.isRule {
		return fmt.Sprintf("%s would also apply to %s.", c.name, strings.Join(names, ", "))
	}
	return fmt.Sprintf("%s would also send entries of %s.", c.name, strings.Join(names, ", "))
}

// describeFeed names a feed without its address, which may hold a token.
func describeFeed(f store.FeedSummary) string { return fmt.Sprintf("%q (feed %d)", f.Title, f.ID) }
