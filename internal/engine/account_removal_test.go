package engine_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/webhook"
)

// rows returns the lines of a dump.
func (f *fixture) rows() []string {
	f.t.Helper()
	var dump strings.Builder
	f.ok(f.Maintenance.Dump(f.ctx, &dump, func(int, int) {}))
	return strings.Split(dump.String(), "\n")
}

func TestRemovingAnAccountDeletesAllThatOnlyItHad(t *testing.T) {
	owner, origin := newFixture(t), enginetest.NewOrigin(t)
	shared := origin.Serve("/shared", atom("", posts("blog.example", 0, 2)...))
	owner.add(shared)
	owner.mark(library.Star, 1)

	other, privatePost := owner.as("xyzzy"), post("private.example", 0)
	privatePost.Title, privatePost.Link = "xyzzy", "https://private.example/xyzzy"
	other.add(shared)
	private := other.add(strings.Replace(origin.Serve("/xyzzy", atom("<title>xyzzy</title>", post("blog.example", 1), privatePost)), "://", "://xyzzy:xyzzy@", 1))
	other.ok(other.SaveView(other.ctx, model.View{Name: "xyzzy", Query: "xyzzy"}))
	_, errRule := other.AddMute(other.ctx, "xyzzy")
	_, errShare := other.Outputs.AddShare(other.ctx, other.Library, "xyzzy", model.Scope{})
	_, errHook := other.Webhooks.Add(other.ctx, other.Library, webhook.Spec{Address: origin.URL + "/xyzzy", On: model.OnStarred})
	_, _, errToken := other.Accounts.NewToken(other.ctx, other.Account().ID, model.ForAPI, "xyzzy", 0)
	other.ok(errors.Join(errRule, errShare, errHook, errToken))
	lastSeq := other.changes()[len(other.changes())-1].Seq
	owner.ok(owner.Libraries.CatchUp(owner.ctx))

	owner.ok(owner.Accounts.Remove(owner.ctx, other.Account().ID))
	for _, row := range owner.rows() {
		if strings.Contains(row, "xyzzy") {
			t.Errorf("a row is left: %.200s", row)
		}
	}
	equal(t, "the owner's unread and starred", [2]keys{owner.unread(), owner.list(model.Filter{Starred: true})}, [2]keys{{1, 2}, {1}})
	if _, err := other.Import(other.ctx, enginetest.OPML(blog)); !errors.Is(err, model.ErrNotFound) {
		t.Errorf("a request that was under way gave %v", err)
	}

	// No number is used again, so the followers of the log miss nothing.
	fresh := post("blog.example", 2)
	origin.Serve("/shared", atom("", fresh))
	owner.sync()
	equal(t, "found by search", owner.list(model.Filter{Query: `"` + fresh.Title + `"`}), keys{5})
	equal(t, "the change's number", owner.changes()[2].Seq, lastSeq+1)
	owner.subscribe(planet)
	equal(t, "the next feed's number", owner.feed(planet).ID, private.Subscription.ID+1)
}

func TestRemovingTheLastSubscribersAccountStopsPollingAFeed(t *testing.T) {
	owner, origin := newFixture(t), enginetest.NewOrigin(t)
	address := strings.Replace(origin.Serve("/feed", atom("", post("blog.example", 0))), "://", "://me:xyzzy@", 1)
	id, other := owner.add(address).Subscription.ID, owner.as("other")
	other.add(address)
	owner.mark(library.Star, 1)
	owner.ok(owner.Remove(owner.ctx, id))
	owner.ok(owner.Accounts.Remove(owner.ctx, other.Account().ID))
	equal(t, "the password is kept", strings.Contains(strings.Join(owner.rows(), ""), "xyzzy"), false)
	equal(t, "the entry that the owner starred", owner.entry(1).Starred, true)
}
