package engine_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/maintenance"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

func (f *fixture) rule(action model.Action, query string) model.Rule {
	f.t.Helper()
	rule, err := f.AddRule(f.ctx, action, query, false)
	f.ok(err)
	return rule
}

// pollVaried stores four entries, which differ in every field of the query language.
func (f *fixture) pollVaried() {
	f.t.Helper()
	f.poll(blog,
		item{ID: "3", Title: "AD: Ferry deals", Link: "https://blog.example/caf%C3%A9/3", Text: `<p class="promo">See tag:sale</p><img src="a.png">`,
			XML: `<category term="Low"/><category term="Tide"/>`},
		item{ID: "2", Title: "Episode 12", Link: "https://blog.example/audio/2", Text: "The ferry at low tide",
			XML: `<link rel="enclosure" href="https://blog.example/2.mp3"/><category term="c1" label="Low tide"/>`},
		item{ID: "1", Title: "An ad-free ferry", Link: "https://blog.example/1", Text: `<img src="p.gif" width="1" height="1">`,
			XML: "<author><name>Zoë Mori</name></author>"})
	f.poll(planet, item{ID: "4", Title: "Launch", Link: "https://www.youtube.com/watch?v=4", Date: enginetest.Epoch.AddDate(0, 0, 3)})
}

var variedQueries = map[string]keys{
	"ferry": {1, 2, 3}, "title:ferry": {1, 3}, "text:ferry": {2}, "title:ferr*": {1, 3}, `"ferry zoe"`: nil,
	`category:"low tide"`: {2}, "category:low": {2, 3}, "category:/^tide$/": {3}, "author:/^zo. /": {1},
	"url:cafe": {3}, "url:blog.example/audio": {2}, `url:/\/[12]$/`: {1, 2}, "html:/class=.promo/": {3}, "comments:x": nil,
	"title:/^ad/": {3}, "title:/^Ad/": nil, `/episode \d+|deals/`: {2, 3}, "-title:/^a/": {2, 4}, "title,category:tide": {2, 3},
	"has:audio": {2}, "has:video": {4}, "has:picture": {3}, "has:enclosure": {2}, "is:future": {4}, "-is:future": {1, 2, 3},
	"has:audio OR (feed:planet launch)": {2, 4}, "-(text:ferry OR -ferry)": {1, 3}, "title:(ad -free)": {3}, "author:?": nil, "tag:sale": {3},
}

func TestFieldsPatternsAndGroups(t *testing.T) {
	f := newFixture(t)
	f.pollVaried()
	for query, want := range variedQueries {
		equal(t, query, f.list(model.Filter{Query: query}), want)
	}
}

// A search asks the index, and a rule evaluates each entry that arrives.
func TestRulesAndSearchesAgree(t *testing.T) {
	f := newFixture(t)
	f.pollVaried()
	clauses := slices.Sorted(maps.Keys(variedQueries))
	random := rand.New(rand.NewPCG(5, 6))
	// combine returns a random query, and which of the four entries it matches.
	var combine func(depth int) (string, map[model.Key]bool)
	combine = func(depth int) (string, map[model.Key]bool) {
		if clause := clauses[random.IntN(len(clauses))]; depth == 0 {
			return "(" + clause + ")", model.KeySet(variedQueries[clause])
		}
		a, inA := combine(depth - 1)
		b, inB := combine(random.IntN(depth))
		or, not := random.IntN(2) == 0, random.IntN(2) == 0
		matches := map[model.Key]bool{}
		for key := range model.Key(5) {
			matches[key] = (inA[key] && inB[key] || or && (inA[key] || inB[key])) != not
		}
		return fmt.Sprintf("%s(%s %s %s)", map[bool]string{true: "-"}[not], a, map[bool]string{true: "OR"}[or], b), matches
	}
	for range 40 {
		query, matches := combine(2)
		all := keys{1, 2, 3, 4}
		equal(t, query, f.list(model.Filter{Query: query}), slices.DeleteFunc(slices.Clone(all), func(k model.Key) bool { return !matches[k] }))
		everything, rule := f.rule(model.MuteAction, "is:unread"), f.rule(model.MuteAction, query)
		f.ok(f.RemoveRule(f.ctx, everything.ID)) // which evaluates every entry
		equal(t, "not muted by "+query, f.unread(), slices.DeleteFunc(all, func(k model.Key) bool { return matches[k] }))
		f.ok(f.RemoveRule(f.ctx, rule.ID))
	}
}

func TestAnUnknownFieldIsRefusedUnlessAnEntryHasItsText(t *testing.T) {
	f := newFixture(t)
	f.pollVaried()
	_, searchErr := f.List(f.ctx, model.Filter{Query: "ferry -tag:sport"})
	_, ruleErr := f.AddMute(f.ctx, "tag:sport")
	for _, err := range []error{searchErr, ruleErr, f.SaveView(f.ctx, model.View{Name: "v", Query: "tag:sport"})} {
		if !errors.Is(err, model.ErrInvalid) || !strings.Contains(err.Error(), "tag: is not a field") {
			t.Errorf("got %v", err)
		}
	}
	f.rule(model.MuteAction, `"tag:sport"`)
}

func TestRulesMarkNewEntriesOnce(t *testing.T) {
	f := newFixture(t)
	old, fresh, other := edited(post("blog.example", 0), "Nougat."), edited(post("blog.example", 1), "Nougat."), post("blog.example", 2)
	f.poll(blog, old)
	f.rule(model.StarAction, "nougat")
	f.rule(model.ReadAction, "nougat")
	f.poll(blog, other, fresh, old)
	equal(t, "starred", f.list(model.Filter{Starred: true}), keys{2})
	equal(t, "unread", f.unread(), keys{1, 3})

	f.mark(library.Unstar, 2)
	f.mark(library.Unread, 2)
	f.poll(blog, other, edited(fresh, "More."), old)
	equal(t, "starred after an edit", f.list(model.Filter{Starred: true}), nil)
	_, err := f.AddRule(f.ctx, model.ReadAction, "nougat", true)
	f.ok(err)
	equal(t, "unread after a rule for existing entries", f.unread(), keys{3})
	equal(t, "starred by the earlier rule", f.list(model.Filter{Starred: true}), nil)
}

func TestMutingFollowsFoldersAndMerges(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, post("blog.example", 0))
	f.poll(planet, post("planet.example", 1))
	f.ok(f.Refile(f.ctx, 1, []string{"Noise"}, nil))
	f.rule(model.MuteAction, "folder:Noise")
	equal(t, "unread", f.unread(), keys{2})
	f.ok(f.Refile(f.ctx, 1, nil, []string{"Noise"}))
	f.ok(f.Refile(f.ctx, 2, []string{"Noise"}, nil))
	feeds, err := f.Feeds(f.ctx)
	f.ok(err)
	equal(t, "the feeds' own counts", []int{feeds[0].Unread, feeds[1].Unread}, []int{1, 0})
	equal(t, "unread after refiling", f.unread(), keys{1})
	f.ok(f.Data().Write(f.ctx, func(tx *store.AccountTx) error { return tx.MergeSubscription(1, 2) }))
	equal(t, "unread after a merge into the muted feed", f.unread(), nil)
}

func TestRulesFollowTheClock(t *testing.T) {
	const day = 24 * time.Hour
	f := newFixture(t)
	f.poll(blog, item{ID: "c", Title: "Later", Date: f.now().Add(3 * day)}, item{ID: "b", Title: "Fresh", Date: f.now()}, item{ID: "a", Title: "Stale", Date: f.now()})
	key := func(title string) model.Key { return f.list(model.Filter{Query: title})[0] }
	f.rule(model.MuteAction, "(fresh after:2d) OR is:future")
	f.rule(model.ReadAction, "stale before:2d")
	equal(t, "unread at first", f.unread(), keys{key("stale")})
	f.wait(2 * day)
	equal(t, "unread after two days", f.unread(), keys{key("fresh")})
	f.wait(day)
	equal(t, "unread after three", model.KeySet(f.unread()), model.KeySet(keys{key("fresh"), key("later")}))
}

func TestRulesThatChangeWhileEntriesArrive(t *testing.T) {
	f := newFixture(t)
	var group sync.WaitGroup
	for _, query := range []string{"title:/./", "-kraken", "is:unread"} {
		group.Go(func() {
			for range 5 {
				rule, err := f.AddMute(f.ctx, query)
				if err = cmp.Or(err, f.RemoveRule(f.ctx, rule.ID)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for i := range 10 {
		f.poll(blog, post("blog.example", i))
	}
	group.Wait()
	equal(t, "unread without rules", len(f.unread()), 10)
}

func TestPruneSkipsMutedUnreadEntries(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, edited(article, "Nougat."))
	f.poll(blog, post("blog.example", 1))
	f.rule(model.MuteAction, "nougat")
	f.wait(time.Hour)
	pruned, err := f.Maintenance.Prune(f.ctx, maintenance.Pruning{Before: f.now()})
	f.ok(err)
	equal(t, "pruned", pruned, 0)
}

func TestASyncLeavesNoRuleForTheNextListToApply(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	f.add(origin.Serve("/feed", atom("")))
	_, err := f.AddMute(f.ctx, "url:blog.example")
	f.ok(err)
	origin.Serve("/feed", atom("", post("blog.example", 0)))
	f.sync()
	reader, err := f.Data().Read(f.ctx)
	f.ok(err)
	entry, err := reader.Entry(1)
	f.ok(err)
	equal(t, "muted as stored", entry.Muted, true)
}
