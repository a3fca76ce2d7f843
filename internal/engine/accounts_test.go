package engine_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

// as returns the fixture as another account uses it.
func (f *fixture) as(name string) *fixture {
	f.t.Helper()
	other := &fixture{t: f.t, ctx: f.ctx, database: f.database, elapsed: f.elapsed}
	other.Engine = &enginetest.Engine{Engine: f.Engine.Engine, Library: f.AddAccount(f.t, name)}
	return other
}

func (f *fixture) changes() []model.Change {
	f.t.Helper()
	changes, err := f.ChangePage(f.ctx, 0, 1000)
	f.ok(err)
	return changes
}

func TestAFeedIsPolledOnceAndEachAccountHasItsOwnMarks(t *testing.T) {
	owner, origin := newFixture(t), enginetest.NewOrigin(t)
	other := owner.as("other")
	address := origin.Serve("/feed", atom("", posts("blog.example", 0, 2)...))
	owner.add(address)
	origin.Serve("/feed", atom("", posts("blog.example", 1, 3)...))
	added := other.add(address)
	equal(t, "the feed", added.Subscription.ID, owner.feed(address).ID)
	equal(t, "a new subscriber's entries", other.unread(), keys{2, 3})
	equal(t, "they are backlog for it", []bool{other.changes()[1].Backlog, owner.changes()[2].Backlog}, []bool{true, false})

	owner.mark(library.Read, 2)
	other.mark(library.Star, 3)
	origin.Serve("/feed", atom("", edited(post("blog.example", 1), "And one more thing."), post("blog.example", 2), post("blog.example", 3)))
	requests := len(origin.Requests("/feed"))
	owner.sync()
	equal(t, "requests for one sync", len(origin.Requests("/feed")), requests+1)
	equal(t, "the owner's unread", owner.unread(), keys{1, 3, 4})
	equal(t, "the other's unread", other.unread(), keys{2, 3, 4})
	equal(t, "updated", [2]keys{owner.list(model.Filter{Updated: true}), other.list(model.Filter{Updated: true})}, [2]keys{{2}, nil})
	equal(t, "starred", [2]keys{owner.list(model.Filter{Starred: true}), other.list(model.Filter{Starred: true})}, [2]keys{nil, {3}})

	owner.ok(owner.Remove(owner.ctx, added.Subscription.ID))
	origin.Serve("/feed", atom("", posts("blog.example", 3, 5)...))
	equal(t, "new for the one that stays", other.sync().New, 1)
	equal(t, "the unread of the one that left", owner.unread(), nil)
	equal(t, "the other's log", kindsOf(other.changes()), kinds{model.New, model.New, model.Updated, model.New, model.New})
	owner.add(address)
	equal(t, "unread on coming back", owner.unread(), keys{1, 3, 4, 5})
}

func TestAnAccountFindsNothingOfAnother(t *testing.T) {
	owner := newFixture(t)
	other := owner.as("other")
	secret := owner.poll(blog, article)[0]
	owner.mark(library.Read, secret)
	reply := post("planet.example", 1)
	reply.XML = `<thr:in-reply-to ref="` + article.ID + `"/>`
	own := other.poll(planet, reply)[0]

	_, errEntry := other.Entry(other.ctx, secret)
	_, errHistory := other.History(other.ctx, secret)
	_, errSplit := other.Split(other.ctx, secret, 0)
	_, errFeed := other.Feed(other.ctx, owner.feed(blog).ID)
	_, errAddress := other.FindFeed(other.ctx, blog)
	for i, err := range []error{errEntry, errHistory, errSplit, errFeed, errAddress, other.Mark(other.ctx, library.Star, secret)} {
		if !errors.Is(err, model.ErrNotFound) {
			t.Errorf("attempt %d gave %v", i, err)
		}
	}
	thread, err := other.Thread(other.ctx, own)
	other.ok(err)
	equal(t, "the thread", thread, nil)
	equal(t, "found by search", other.list(model.Filter{Query: `"` + article.Title + `"`}), nil)

	poll := other.ingest(planet, atom("", article, reply))
	equal(t, "an article that only another account had is news", poll.Changes[0].IsNews(), true)
	equal(t, "unread", other.unread(), keys{own, poll.Changes[0].Key})
	copies, err := owner.Copies(owner.ctx, secret)
	owner.ok(err)
	equal(t, "the owner's copies", copies, nil)
}

func TestNewCredentialsGiveAnAccountItsOwnFeedWithItsMarks(t *testing.T) {
	owner, origin := newFixture(t), enginetest.NewOrigin(t)
	other := owner.as("other")
	address := origin.Serve("/feed", atom("", posts("blog.example", 0, 2)...))
	shared := owner.add(address).Subscription.ID
	other.add(address)
	origin.Serve("/feed", atom("", post("blog.example", 2), edited(post("blog.example", 1), "Corrected.")))
	owner.sync()
	other.mark(library.Read, 2)
	other.mark(library.Star, 3)

	own, err := other.Edit(other.ctx, shared, model.Settings{Credentials: &model.Credentials{Username: "me", Password: "sesame"}})
	other.ok(err)
	equal(t, "the feeds", [2]bool{own.ID == shared, owner.feed(address).HasCredentials}, [2]bool{false, false})
	equal(t, "its next poll", other.sync(), model.Summary{Feeds: 1})
	equal(t, "listed under it", other.list(model.Filter{Feed: own.ID}), keys{1, 4, 5})
	equal(t, "unread", other.unread(), keys{1, 5})
	equal(t, "starred", other.list(model.Filter{Starred: true}), keys{5})
	equal(t, "revisions", len(other.history(4)), 2)
	equal(t, "the owner's unread", owner.unread(), keys{1, 2, 3})

	third := owner.as("third")
	equal(t, "the feed of one with other credentials", third.add(strings.Replace(address, "://", "://me:other@", 1)).Subscription.ID, own.ID+1)
}

func TestACorrectionKeepsAnotherSubscribersUnreadEntriesAndStars(t *testing.T) {
	owner := newFixture(t)
	other := owner.as("other")
	first := posts("blog.example", 0, 2)
	owner.poll(blog, first...)
	other.subscribe(blog)
	owner.mark(library.Read, 1)
	other.mark(library.Read, 1)
	other.mark(library.Star, 2)

	_, err := owner.Merge(owner.ctx, 1, 2)
	owner.ok(err)
	equal(t, "unread after the merge", [2]keys{owner.unread(), other.unread()}, [2]keys{nil, {1}})
	equal(t, "starred", other.list(model.Filter{Starred: true}), keys{1})

	split, err := owner.Split(owner.ctx, 1, 0)
	owner.ok(err)
	equal(t, "unread after the split", other.unread(), keys{1, split})
}

func TestOnlyAnAdministratorMakesTheServerRequestAPrivateAddress(t *testing.T) {
	owner, origin := newFixture(t), enginetest.NewOrigin(t)
	address := origin.Serve("/feed", atom("", post("blog.example", 0)))
	owner.add(address)
	nonAdmin := owner.Libraries.For(owner.as("visitor").Account())
	if _, err := nonAdmin.Add(owner.ctx, address, model.Settings{}); !errors.Is(err, model.ErrUnreachable) {
		t.Errorf("subscribing gave %v", err)
	}
	_, err := nonAdmin.Import(owner.ctx, enginetest.OPML(address))
	owner.ok(err)
	summary, err := nonAdmin.Sync(owner.ctx, library.SyncOptions{All: true})
	owner.ok(err)
	counts, err := nonAdmin.Counts(owner.ctx)
	owner.ok(err)
	equal(t, "failed polls, entries and requests", [3]int{summary.Failed, counts.Unread, len(origin.Requests("/feed"))}, [3]int{1, 0, 1})
}

func TestMarkingAllReadSkipsOlderEntriesThatArrivedAfterTheListWasLoaded(t *testing.T) {
	owner := newFixture(t)
	other := owner.as("other")
	owner.poll(blog, article)
	other.poll(planet, post("planet.example", 0))
	loaded, err := other.LastKey(other.ctx)
	other.ok(err)
	other.subscribe(blog)
	_, _, err = other.MarkAllRead(other.ctx, model.Filter{UpTo: loaded})
	other.ok(err)
	equal(t, "unread", other.unread(), keys{1})
	_, _, err = other.MarkAllRead(other.ctx, model.Filter{})
	other.ok(err)
	equal(t, "unread after marking all again", other.unread(), nil)
}
