package importer_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/maintenance"
	"github.com/idemfeed/idem/internal/model"
)

func (u user) ok(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

func (u user) exported() *importer.Source {
	var file bytes.Buffer
	u.ok(u.ExportAll(u.t.Context(), &file, library.ExportOptions{}))
	return must(importer.ReadFile(&file, 0))
}

// history describes each revision of an entry by its text and first sighting.
func (u user) history(title string) (lines []string) {
	for _, r := range must(u.History(u.t.Context(), u.entry(title).Key)) {
		lines = append(lines, fmt.Sprint(r.Content.Content.Value, r.At.UnixMicro(), r.Current))
	}
	return lines
}

func withText(item enginetest.Item, addition string) enginetest.Item {
	item.Text += "<p>" + addition + "</p>"
	return item
}

func TestAMoveKeepsTheRevisionsOfListedEntriesPrivate(t *testing.T) {
	for _, others := range []string{"later", "earlier", "earlier, and the account too"} {
		t.Run("others subscribe "+others, func(t *testing.T) {
			origin, from, ctx := enginetest.NewOrigin(t), newUser(t), t.Context()
			address := origin.Serve("/feed", enginetest.Atom("", withText(tides, "A sentence that was retracted.")))
			must(from.Add(ctx, address, model.Settings{}))
			from.ok(from.Mark(ctx, library.Read, from.entry("Tides").Key))
			for _, version := range []enginetest.Item{withText(tides, "A first correction."), withText(tides, "The final word.")} {
				origin.Serve("/feed", enginetest.Atom("", version))
				from.sync()
			}
			want := from.history("Tides")
			expect(t, "revisions before the move", len(want), 3)

			e := enginetest.New(t)
			owner, ann := user{t, e.Library}, user{t, e.AddAccount(t, "ann")}
			if others != "later" {
				must(owner.Add(ctx, address, model.Settings{}))
			}
			if strings.HasSuffix(others, "too") {
				must(ann.Add(ctx, address, model.Settings{}))
			}
			ann.importFrom(from.exported())
			ann.sync()
			must(owner.Add(ctx, address, model.Settings{}))
			expect(t, "the history", ann.history("Tides"), want)
			expect(t, "the feed", ann.entry("Tides").FeedID, owner.entry("Tides").FeedID)
			expect(t, "another account's revisions", len(owner.history("Tides")), 1)
			ann.expectTitles("edited since it was read", updated, "Tides")

			third := newUser(t)
			third.importFrom(ann.exported())
			third.sync()
			expect(t, "the history after a second move", third.history("Tides"), want)

			origin.Serve("/feed", enginetest.Atom("", ferry))
			ann.sync()
			must(e.Maintenance.Prune(ctx, maintenance.Pruning{Before: time.Now().Add(time.Hour), Unread: true}))
			expect(t, "text after pruning", strings.Contains(fmt.Sprint(ann.history("Tides")), "<p>"), false)

			ann.ok(e.Accounts.Remove(ctx, ann.Account().ID))
			expect(t, "the owner's revisions after the removal", len(owner.history("Tides")), 1)
		})
	}
}

func TestAMovedCursorGetsTheNewsThatItHadMissed(t *testing.T) {
	origin, from, ctx := enginetest.NewOrigin(t), newUser(t), t.Context()
	news := func(u user, cursor string) (titles []string) {
		u.ok(u.Consume(ctx, cursor, "", false, func(change model.Change) error {
			if change.IsNews() {
				titles = append(titles, change.Title)
			}
			return nil
		}))
		return titles
	}
	fresh := func(title string) enginetest.Item {
		item := post(site, title, 0)
		item.Date = time.Now().Add(-time.Minute)
		return item
	}
	first, second := fresh("First"), fresh("Second")
	must(from.Add(ctx, origin.Serve("/feed", enginetest.Atom("", tides)), model.Settings{}))
	origin.Serve("/feed", enginetest.Atom("", first, tides))
	from.sync()
	news(from, "behind")
	origin.Serve("/feed", enginetest.Atom("", second, first, tides))
	from.sync()
	news(from, "current")

	to := newUser(t)
	to.importFrom(from.exported())
	to.sync()
	expect(t, "the cursor that was behind", news(to, "behind"), []string{"Second"})
	expect(t, "the other cursor", news(to, "current"), nil)
	to.importFrom(from.exported())
	expect(t, "after a second import", news(to, "behind"), nil)
}

func TestTheLogSaysWhatBecameOfAnImportedEntry(t *testing.T) {
	for name, isShared := range map[string]bool{"alone": false, "in a shared feed": true} {
		t.Run(name, func(t *testing.T) {
			_, _, source := harbour(t)
			e, ctx := enginetest.New(t), t.Context()
			u := user{t, e.Library}
			if u.importFrom(source()); isShared {
				user{t, e.AddAccount(t, "bob")}.importFrom(source())
			}
			imported, purged := u.entry("Tides").Key, u.entry("Gone").Key
			u.sync()
			key := u.entry("Tides").Key
			for _, change := range must(u.Explain(ctx, key)).Changes {
				expect(t, "the import is named in "+change.Reason, strings.Contains(change.Reason, "imported"), true)
			}
			must(u.Merge(ctx, purged, key))
			expect(t, "revisions after a merge by hand", len(u.history("Tides")), 2)

			into := map[model.Key]model.Key{}
			log := must(u.ChangePage(ctx, 0, 100))
			for _, change := range slices.DeleteFunc(log, func(c model.Change) bool { return c.Kind != model.Merged }) {
				into[change.Key] = change.Into
			}
			if expect(t, "the merge by hand", into[purged], key); isShared {
				expect(t, "the merge at the poll", into[imported], key)
			}
		})
	}
}
