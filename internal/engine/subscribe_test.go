package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

func redirect(to string, status int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, to, status) }
}

func TestAddFindsTheFeedOfAPage(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	address := origin.Serve("/feed", atom("<title>The blog</title>", posts("blog.example", 0, 2)...))
	page := origin.Serve("/", []byte(`<!doctype html><link rel="alternate" type="application/atom+xml" href="/feed">`))

	added := f.add(page)
	equal(t, "address and title", [2]string{added.Subscription.Address, added.Subscription.Title}, [2]string{address, "The blog"})
	equal(t, "the first poll is the back catalogue", added.Poll.Changes[0].Backlog, true)
	equal(t, "adding it again", f.add(page).Already, true)
	equal(t, "unread", f.unread(), keys{1, 2})
}

func TestAFailedAddChangesNothing(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	for _, address := range []string{origin.URL + "/missing", origin.Serve("/page", []byte("<html>no feed</html>")), origin.Serve("/empty", nil)} {
		if _, err := f.Add(f.ctx, address, model.Settings{}); !errors.Is(err, model.ErrUnreachable) {
			t.Errorf("adding %s gave %v", address, err)
		}
	}
	feeds, err := f.Feeds(f.ctx)
	f.ok(err)
	equal(t, "subscriptions", feeds, nil)
}

func TestRemoveKeepsStarsAndAddingAgainRestoresWhatWasRead(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	address := origin.Serve("/feed", atom("", posts("blog.example", 0, 3)...))
	id := f.add(address).Subscription.ID
	f.mark(library.Read, 1)
	f.mark(library.Star, 2)

	f.ok(f.Remove(f.ctx, id))
	equal(t, "listed", f.listed(), keys{2})
	equal(t, "unread", f.unread(), nil)
	equal(t, "feeds polled", f.sync().Feeds, 0)

	origin.Serve("/feed", atom("", posts("blog.example", 0, 4)...))
	f.add(address)
	equal(t, "unread after adding it again", f.unread(), keys{2, 3, 4})
}

func TestCredentialsStayApartAndWithTheirHost(t *testing.T) {
	f, origin, elsewhere := newFixture(t), enginetest.NewOrigin(t), enginetest.NewOrigin(t)
	address := origin.Serve("/feed", atom("", post("blog.example", 0)))
	added := f.add(strings.Replace(address, "://", "://owner:sesame@", 1))
	equal(t, "the stored address", added.Subscription.Address, address)
	f.sync()
	equal(t, "what the origin got", origin.Requests("/feed")[1].Get("Authorization"), "Basic b3duZXI6c2VzYW1l")

	origin.Handle("/feed", redirect(elsewhere.Serve("/feed", atom("", post("blog.example", 0))), http.StatusMovedPermanently))
	f.sync()
	f.sync()
	equal(t, "requests elsewhere", len(elsewhere.Requests("/feed")), 2)
	for _, header := range elsewhere.Requests("/feed") {
		equal(t, "what the other host got", header.Get("Authorization"), "")
	}
	var exported bytes.Buffer
	f.ok(f.Export(f.ctx, &exported))
	if shown := fmt.Sprintf("%+v %s", added, &exported); strings.Contains(shown, "sesame") {
		t.Errorf("the password is in %s", shown)
	}
}

func TestOnlyAPermanentRedirectMovesAFeed(t *testing.T) {
	for status, moves := range map[int]bool{301: true, 308: true, 302: false, 307: false} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			f, origin := newFixture(t), enginetest.NewOrigin(t)
			address := origin.Serve("/old", atom("", posts("blog.example", 0, 2)...))
			f.add(address)
			f.mark(library.Read, 1)
			target := origin.Serve("/new", atom("", posts("blog.example", 0, 3)...))
			origin.Handle("/old", redirect(target, status))

			f.sync()
			equal(t, "moved", f.feed(address).Address == target, moves)
			equal(t, "unread", f.unread(), keys{2, 3})
		})
	}
}

func TestARedirectToWhatIsNoFeedMovesNothing(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	address := origin.Serve("/feed", atom("", post("blog.example", 0)))
	f.add(address)
	origin.Handle("/feed", redirect(origin.Serve("/parked", []byte("<html>For sale</html>")), http.StatusMovedPermanently))
	equal(t, "failed", f.sync().Failed, 1)
	equal(t, "address", f.feed(address).Address, address)
}

func TestMoveKeepsHistoryAndState(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	f.poll(blog, posts("blog.example", 0, 2)...)
	f.mark(library.Read, 1)
	moved := posts("blog.example", 0, 3)
	for i := range moved {
		moved[i].ID, moved[i].Link = "new"+moved[i].ID, strings.Replace(moved[i].Link, "blog.", "new.", 1)
	}
	_, err := f.Move(f.ctx, f.feed(blog).ID, origin.Serve("/feed", atom("", moved...)))
	f.ok(err)
	equal(t, "requests before a sync", len(origin.Requests("/feed")), 0)
	equal(t, "new", f.sync().New, 1)
	equal(t, "unread", f.unread(), keys{2, 3})
}

func TestMovingOntoAnotherSubscriptionLosesNothing(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	old := origin.Serve("/old", atom("", posts("blog.example", 0, 2)...))
	target := origin.Serve("/new", atom("", posts("blog.example", 1, 3)...))
	f.add(old)
	f.add(target)
	origin.Handle("/old", redirect(target, http.StatusMovedPermanently))

	f.sync()
	equal(t, "a redirect only offers the merge", [2]string{f.feed(old).Address, f.feed(old).OfferedMove}, [2]string{old, target})
	equal(t, "unread while they are apart", len(f.unread()), 3)

	_, err := f.Confirmed().Move(f.ctx, f.feed(old).ID, target)
	f.ok(err)
	feeds, err := f.Feeds(f.ctx)
	f.ok(err)
	equal(t, "subscriptions", len(feeds), 1)
	equal(t, "unread", f.unread(), keys{1, 3, 4})
	equal(t, "under the one feed", f.list(model.Filter{Feed: f.feed(old).ID}), keys{1, 3, 4})
}

func TestAnAnnouncedMoveIsOfferedAndNotFetched(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	offer := origin.Serve("/new", atom(""))
	address := origin.Serve("/feed", atom("<itunes:new-feed-url>"+offer+"</itunes:new-feed-url>", post("blog.example", 0)))
	f.add(address)
	f.sync()
	equal(t, "the offer", f.feed(address).OfferedMove, offer)
	equal(t, "requests for it", len(origin.Requests("/new")), 0)
}

func TestOPMLKeepsTitlesAndFolders(t *testing.T) {
	f := newFixture(t)
	_, err := f.Import(f.ctx, []byte(`<opml version="2.0"><body>
		<outline text="Tech"><outline text="Go"><outline text="The blog" xmlUrl="`+blog+`"/></outline></outline>
		<outline text="Daily"><outline text="The blog" xmlUrl="`+blog+`"/></outline></body></opml>`))
	f.ok(err)
	var exported bytes.Buffer
	f.ok(f.Export(f.ctx, &exported))

	second := enginetest.New(t)
	_, err = second.Import(f.ctx, exported.Bytes())
	f.ok(err)
	feeds, err := second.Feeds(f.ctx)
	f.ok(err)
	equal(t, "subscriptions", len(feeds), 1)
	equal(t, "title", feeds[0].Title, "The blog")
	equal(t, "folders", feeds[0].Folders, []string{"Daily", "Tech/Go"})
}

func TestFoldersAreRenamedWithThoseBelow(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, article)
	f.ok(f.Refile(f.ctx, 1, []string{"Tech/Go", "Technique"}, nil))
	f.ok(f.RenameFolder(f.ctx, "Tech", "Work"))
	equal(t, "folders", f.feed(blog).Folders, []string{"Technique", "Work/Go"})
	equal(t, "the outer folder's entries", f.list(model.Filter{Folder: "work"}), keys{1})
	f.ok(f.RenameFolder(f.ctx, "Work", ""))
	equal(t, "folders after dissolving one", f.feed(blog).Folders, []string{"Go", "Technique"})
}

func TestAFolderIsFoundWithoutTheEscapeInItsName(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, article)
	f.ok(f.Refile(f.ctx, 1, []string{`Tech \/ Go`}, nil))
	equal(t, "entries", f.list(model.Filter{Query: `folder:"Tech / Go"`}), keys{1})
}

func TestAnImportKeepsTheOwnersTitle(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, article)
	_, err := f.Edit(f.ctx, 1, model.Settings{Title: new("Mine")})
	f.ok(err)
	_, err = f.Import(f.ctx, []byte(`<opml><body><outline text="Daily"><outline text="Theirs" xmlUrl="`+blog+`"/></outline></body></opml>`))
	f.ok(err)
	equal(t, "title", f.feed(blog).Title, "Mine")
	equal(t, "folders", f.feed(blog).Folders, []string{"Daily"})
}
