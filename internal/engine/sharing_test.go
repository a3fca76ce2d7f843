package engine_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// The feeds of newSharingFixture, and the ids of their entries.
const (
	openFeed model.FeedID = 1
	paidFeed model.FeedID = 2
)

var openID, paidID = post("blog.example", 0).ID, post("planet.example", 1).ID

// newSharingFixture has the feed "Otters" in the folder Open, and "Salaries" in Work/Paid.
func newSharingFixture(t *testing.T) *fixture {
	f := newFixture(t)
	f.ingest(blog, atom("<title>Otters</title>", post("blog.example", 0)))
	f.ingest(planet, atom("<title>Salaries</title>", post("planet.example", 1)))
	f.file(blog, "Open")
	f.file(planet, "Work/Paid")
	return f
}

func (f *fixture) shareQuery(query string) model.Share {
	f.t.Helper()
	f.ok(f.SaveView(f.ctx, model.View{Name: query, Query: query}))
	return f.share(model.Scope{View: query})
}

func (f *fixture) sharedIDs(share model.Share) []string {
	f.t.Helper()
	return f.fetch(share, feed.Atom10).ids()
}

func (f *fixture) editFeed(id model.FeedID, settings model.Settings) {
	f.t.Helper()
	_, err := f.Edit(f.ctx, id, settings)
	f.ok(err)
}

func TestSavedQueriesFollowFoldersAndFeeds(t *testing.T) {
	for typed, displayed := range map[string]string{
		"folder:work/paid": `folder:"Old jobs/Paid"`,
		"feed:Salaries":    "feed:Wages",
		"feed:salar":       "feed:Wages",
		"feed:" + planet:   "feed:Wages",
		"feed:2":           "feed:2",
	} {
		t.Run(typed, func(t *testing.T) {
			f := newSharingFixture(t)
			share := f.shareQuery("-" + typed)
			_, err := f.AddMute(f.ctx, typed)
			f.ok(err)
			f.ingest(planet, atom("<title>Wages</title>", post("planet.example", 1)))
			f.ok(f.RenameFolder(f.ctx, "Work", "Old jobs"))
			_, err = f.Move(f.ctx, paidFeed, "https://moved.example/feed")
			f.ok(err)
			equal(t, "the share", f.sharedIDs(share), []string{openID})
			equal(t, "the unread entries", f.unread(), keys{1})
			views, errViews := f.Views(f.ctx)
			rules, errRules := f.Rules(f.ctx)
			f.ok(errors.Join(errViews, errRules))
			equal(t, "the queries", []string{views[0].Query, rules[0].Query}, []string{"-" + displayed, displayed})
		})
	}
}

func TestANameStaysWithItsFeedAndAPartFindsLaterOnes(t *testing.T) {
	f := newSharingFixture(t)
	exact, partial := f.shareQuery("feed:Otters"), f.shareQuery("feed:otter")
	f.editFeed(openFeed, model.Settings{Title: new("Herons")})
	later := post("hostile.example", 2)
	f.ingest(hostile, atom("<title>Otters</title>", later))
	equal(t, "the share of a title", f.sharedIDs(exact), []string{openID})
	equal(t, "the share of a part of titles", f.sharedIDs(partial), []string{openID, later.ID})
}

func TestAChangeThatWidensAShareNeedsAConfirmation(t *testing.T) {
	type change = func(*fixture, *library.Library) error
	rename := func(from, to string) change {
		return func(f *fixture, lib *library.Library) error { return lib.RenameFolder(f.ctx, from, to) }
	}
	edit := func(settings model.Settings) change {
		return func(f *fixture, lib *library.Library) error {
			_, err := lib.Edit(f.ctx, paidFeed, settings)
			return err
		}
	}
	move := func(id model.FeedID, to string) change {
		return func(f *fixture, lib *library.Library) error {
			_, err := lib.Move(f.ctx, id, to)
			return err
		}
	}
	for name, test := range map[string]struct {
		query  string
		change change
	}{
		"joining another folder":     {"folder:Open", rename("Open", "Work")},
		"joining the shared folder":  {"folder:Open", rename("Work", "Open/Work")},
		"dissolving an excluded one": {"-folder:Work", rename("Work", "")},
		"leaving an excluded one":    {"-folder:Work", rename("Work/Paid", "Paid")},
		"with text conditions":       {"url:blog OR (url:planet -folder:Work)", rename("Work", "")},
		"refiling":                   {"-folder:Work", edit(model.Settings{Folders: &[]string{"Later"}})},
		"unfiling": {"-folder:Work", func(f *fixture, lib *library.Library) error {
			return lib.Refile(f.ctx, paidFeed, nil, []string{"Work/Paid"})
		}},
		"retitling":             {"feed:otter", edit(model.Settings{Title: new("Otter pay")})},
		"moving":                {"feed:blog.example", move(paidFeed, "https://blog.example/paid")},
		"merging into the feed": {"feed:Otters", move(paidFeed, blog)},
		"merging the feed":      {"feed:Otters", move(openFeed, planet)},
	} {
		t.Run(name, func(t *testing.T) {
			f := newSharingFixture(t)
			share := f.shareQuery(test.query)
			f.hookReceiver(share.Scope)
			before, err := f.Feeds(f.ctx)
			f.ok(err)
			needed, ok := errors.AsType[*model.ConfirmationError](test.change(f, f.Library))
			if !ok {
				t.Fatal("no confirmation was needed")
			}
			for _, consumer := range []string{"Share 1", "Hook 1"} {
				if !slices.ContainsFunc(needed.Consequences, func(text string) bool {
					return strings.HasPrefix(text, consumer) && strings.HasSuffix(text, `of "Salaries" (feed 2).`)
				}) {
					t.Errorf("%q does not say what %s gains", needed.Consequences, consumer)
				}
			}
			after, err := f.Feeds(f.ctx)
			f.ok(err)
			equal(t, "the feeds without a confirmation", after, before)
			equal(t, "the share without a confirmation", f.sharedIDs(share), []string{openID})
			f.ok(test.change(f, f.Confirmed()))
			equal(t, "the share with a confirmation", f.sharedIDs(share), []string{openID, paidID})
		})
	}
}

func TestPuttingAFeedIntoASharedFolderNeedsNoConfirmation(t *testing.T) {
	f := newSharingFixture(t)
	shares := []model.Share{f.share(model.Scope{Folder: "Open"}), f.shareQuery("folder:Open"), f.share(model.Scope{})}
	f.file(planet, "Open/Pay")
	for _, share := range shares {
		equal(t, "the share", f.sharedIDs(share), []string{openID, paidID})
	}
}

func TestOtherChangesThatNeedAConfirmation(t *testing.T) {
	f := newSharingFixture(t)
	asks := func(err error, words string) {
		t.Helper()
		if _, ok := errors.AsType[*model.ConfirmationError](err); !ok || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want a question about %q", err, words)
		}
	}
	_, err := f.Move(f.ctx, paidFeed, blog)
	asks(err, "cannot be undone")
	_, err = f.AddMute(f.ctx, "folder:Work")
	f.ok(err)
	asks(f.RenameFolder(f.ctx, "Work", "Open"), `Rule 1 (mute) would also apply to "Otters"`)
	f.editFeed(openFeed, model.Settings{Public: new(true)})
	for _, address := range []string{blog + "?token=opensesame", "https://ann:sesame@blog.example/members"} {
		_, err = f.Move(f.ctx, openFeed, address)
		asks(err, "is public")
	}
}

func TestAFeedWithASecretIsPassedOnOnlyWhereNamed(t *testing.T) {
	for name, settings := range map[string]model.Settings{
		"password": {Credentials: &model.Credentials{Username: "ann", Password: "sesame"}},
		"cookie":   {Headers: &model.Headers{"Cookie": "session=sesame"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newSharingFixture(t)
			all := f.share(model.Scope{})
			f.editFeed(openFeed, model.Settings{Headers: &model.Headers{"Accept-Language": "de"}})
			f.editFeed(paidFeed, settings)
			equal(t, "the share of all", f.sharedIDs(all), []string{openID})
			equal(t, "a list", f.everything(feed.Atom10).ids(), []string{openID})
			equal(t, "its folder", f.sharedIDs(f.share(model.Scope{Folder: "Work"})), nil)
			equal(t, "a part of its title", f.sharedIDs(f.shareQuery("feed:salar")), nil)
			equal(t, "its title", f.sharedIDs(f.shareQuery("feed:Salaries")), []string{paidID})
			equal(t, "its own share", f.sharedIDs(f.share(model.Scope{Feed: paidFeed})), []string{paidID})
			_, members, err := f.Outputs.Planet(f.ctx, f.Library, model.Scope{}, "", 10)
			f.ok(err)
			equal(t, "the members of a planet", len(members), 1)
			withheld, err := f.Withheld(f.ctx, model.Filter{Folder: "work"})
			f.ok(err)
			equal(t, "the feeds to warn of", len(withheld), 1)

			unnamed, named := f.hookReceiver(model.Scope{}), f.hookReceiver(model.Scope{Feed: paidFeed})
			f.poll(planet, post("planet.example", 2))
			unnamed.expect("to a hook for all")
			named.expect("to its own hook", "new 3")

			f.editFeed(paidFeed, model.Settings{Credentials: &model.Credentials{}, Headers: &model.Headers{}})
			equal(t, "the share of all once the secret is forgotten", f.sharedIDs(all), []string{openID})
			f.editFeed(paidFeed, model.Settings{Public: new(true)})
			equal(t, "the entries of all once it is public", len(f.sharedIDs(all)), 3)
		})
	}
}

func TestEntriesThatNeededASecretStayWithheld(t *testing.T) {
	f := newSharingFixture(t)
	all := f.share(model.Scope{})
	f.editFeed(paidFeed, model.Settings{Credentials: &model.Credentials{Username: "ann", Password: "sesame"}})
	f.mark(library.Star, 2)
	f.ok(f.Remove(f.ctx, paidFeed))
	equal(t, "a starred entry of a removed feed", f.sharedIDs(all), []string{openID})
	f.subscribe(planet)
	_, err := f.Confirmed().Move(f.ctx, paidFeed, blog)
	f.ok(err)
	equal(t, "the entries after a merge", f.sharedIDs(all), nil)
}

func TestAShareIsPagedByArrival(t *testing.T) {
	f := newFixture(t)
	f.poll(hostile, article)
	f.poll(blog, article)
	f.poll(blog, posts("blog.example", 10, 20)...) // the newest by date
	f.poll(planet, posts("planet.example", -1100, 0)...)
	backdated := post("tags.example", -5000)
	f.poll(category, backdated)
	share := f.share(model.Scope{})
	var pages [][]string
	for before := model.Key(0); len(pages) == 0 || before != 0; {
		page, err := f.Outputs.Shared(f.ctx, share.Secret, feed.Atom10, before)
		pages, before = append(pages, f.written(page, err).ids()), page.Next
	}
	all := slices.Sorted(slices.Values(slices.Concat(pages...)))
	equal(t, "pages, entries and ids", []int{len(pages), len(all), len(slices.Compact(all))}, []int{2, 1112, 1112})
	if !slices.Contains(pages[0], backdated.ID) || !slices.Contains(pages[0], post("blog.example", 10).ID) {
		t.Error("the first page lacks the last entry to arrive, or the newest")
	}
}

func TestReleasedQueriesAreBoundWhenTheEngineOpens(t *testing.T) {
	f := newSharingFixture(t)
	f.ok(f.Data().Write(f.ctx, func(tx *store.AccountTx) error {
		return errors.Join(tx.SaveView(model.View{Name: "Pay", Query: "feed:Salaries -text:"}), tx.Shared.Set(store.UnboundQueries, "yes"))
	}))
	enginetest.Open(t, f.database, engine.Options{})
	f.ingest(planet, atom("<title>Wages</title>"))
	equal(t, "the view after its feed took another title", f.list(model.Filter{View: "Pay"}), keys{2})
}

func TestAReleasedAddressLosesItsFragmentUnlessThatJoinsTwoFeeds(t *testing.T) {
	f := newSharingFixture(t)
	f.ok(f.Data().Write(f.ctx, func(tx *store.AccountTx) error {
		return errors.Join(tx.Shared.MoveFeed(openFeed, "https://saved.example/feed#a"), tx.Shared.MoveFeed(paidFeed, "https://saved.example/feed#b"))
	}))
	enginetest.Open(t, f.database, engine.Options{})
	f.subscribe("https://saved.example/feed#a")
	feeds, err := f.Feeds(f.ctx)
	f.ok(err)
	var addresses []string
	for _, s := range feeds {
		addresses = append(addresses, s.Address)
	}
	equal(t, "the addresses", addresses, []string{"https://saved.example/feed", "https://saved.example/feed#b"})
}

func TestASlashWithinAFoldersNameMakesNoOuterFolder(t *testing.T) {
	f := newSharingFixture(t)
	f.file(blog, `AC\/DC`)
	equal(t, "by its name", f.list(model.Filter{Folder: "ac/dc"}), keys{1})
	equal(t, "by a part of it", f.list(model.Filter{Query: "folder:AC"}), nil)
}
