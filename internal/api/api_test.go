package api

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/worddiff"
)

func TestEveryOperation(t *testing.T) {
	succeeded := map[string]bool{}
	for name, scenario := range map[string]func(*client){
		"episodes": playEpisode,
		"empty":    emptyLists, "feeds": manageFeeds, "folders": manageFolders, "reading": readAndMark,
		"paging": pageWhileMarking, "identity": correctIdentity, "rules": manageRules, "outputs": manageOutputs,
		"articles": fetchAndPrune, "users": manageUsers, "import": moveInAndOut, "hooks": testAndSkip,
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t)
			scenario(c)
			maps.Copy(succeeded, c.succeeded)
		})
	}
	for _, rt := range routes {
		if !succeeded[rt.name] {
			t.Errorf("no test uses %s", rt.name)
		}
	}
}

// emptyLists shows that none of them is null.
func emptyLists(c *client) {
	for _, rt := range routes {
		if rt.method == http.MethodGet && !strings.Contains(rt.path, "{") {
			c.do("GET "+rt.path, "")
		}
	}
}

func manageFeeds(c *client) {
	t, origin := c.t, enginetest.NewOrigin(c.t)
	address := origin.Serve("/feed", enginetest.Atom("<title>Bees</title>", enginetest.Posts("bees.example", 0, 2)...))
	page := origin.Handle("/", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><link rel=alternate type=application/atom+xml href=/feed><link rel=alternate type=application/atom+xml href=/more>`)
	})
	expect(t, "feeds of a preview", len(ask[library.Preview](c, "POST /preview", `{"feed":"`+page+`"}`).Feeds), 2)
	added := ask[subscribed](c, "POST /feeds", `{"feed":"`+page+`","folders":["Nature"]}`)
	expect(t, "subscribed", []any{added.Address, added.Title, added.Unread, added.Already, len(added.Others)}, []any{address, "Bees", 2, false, 1})
	expect(t, "again", ask[subscribed](c, "POST /feeds", `{"feed":"`+address+`"}`).Already, true)
	expect(t, "no feed there", c.send("POST /feeds", `{"feed":"`+origin.URL+`/none"}`).Code, http.StatusUnprocessableEntity)

	edited := c.send("PATCH /feeds/1", `{"title":"Hives","username":"ann","password":"hunter2","headers":{"Cookie":"hunter2"},"interval_seconds":600}`).Body.String()
	expect(t, "the password shows", strings.Contains(edited, "hunter2"), false)
	f := ask[model.Subscription](c, "GET /feeds/1", "")
	expect(t, "edited", []any{f.Title, f.Folders, f.HasCredentials, f.Headers, f.IntervalSeconds}, []any{"Hives", []string{"Nature"}, true, []string{"Cookie"}, int64(600)})
	expect(t, "older pages", ask[fetchedOlder](c, "POST /feeds/1/older", "").Pages, 0)

	expect(t, "moved", ask[model.Subscription](c, "POST /feeds/1/move", `{"feed":"`+origin.URL+`/new"}`).Address, origin.URL+"/new")
	expect(t, "a failing poll", strings.Contains(ask[polled](c, "POST /feeds/1/poll", "").Error, "404"), true)
	origin.Serve("/new", enginetest.Atom("", enginetest.Posts("bees.example", 0, 3)...))
	expect(t, "changes of a poll", len(ask[polled](c, "POST /feeds/1/poll", "").Changes), 1)
	expect(t, "a poll of every feed", ask[model.Summary](c, "POST /poll", ""), model.Summary{Feeds: 1})
	expect(t, "days", len(ask[activityList](c, "GET /feeds/1/activity?days=7", "").Days), 7)

	opml, err := io.ReadAll(c.do("GET /opml", ""))
	c.must(err)
	c.do("DELETE /feeds/1", "")
	expect(t, "feeds left", len(ask[feedList](c, "GET /feeds", "").Feeds), 0)
	expect(t, "imported", ask[library.Imported](c, "POST /opml", string(opml)), library.Imported{Added: 1})
	c.expectKeys("folder=Nature", 3, 2, 1)
}

func manageFolders(c *client) {
	c.ingest("a", enginetest.Posts("a.example", 0, 2)...)
	c.do("PATCH /feeds/1", `{"folders":["Tech/Go & C++"]}`)
	c.do("PATCH /folders/Tech%2FGo%20&%20C++", `{"name":"Tech/東京"}`)
	expect(c.t, "renamed", ask[folderList](c, "GET /folders", "").Folders, []folder{{"Tech", 2}, {"Tech/東京", 2}})
	c.do("DELETE /folders/Tech", "")
	expect(c.t, "dissolved", ask[folderList](c, "GET /folders", "").Folders, []folder{{"東京", 2}})
}

func readAndMark(c *client) {
	t := c.t
	items := enginetest.Posts("a.example", 0, 3)
	items[0].Text = `<p onclick="x()">東京の<a href="/more">話</a><script>x()</script></p>`
	c.ingest("a", items...)
	e := ask[entry](c, "GET /entries/3", "")
	if !strings.Contains(e.HTML, `href="https://a.example/more"`) || strings.Contains(e.HTML, "x()") || e.Content.Content.Value != items[0].Text {
		t.Errorf("html is %q, and content %q", e.HTML, e.Content.Content.Value)
	}
	c.expectKeys("query=東京", 3)
	c.expectKeys("order=oldest&feed_id=1&content=true", 1, 2, 3)

	c.do("POST /marks", `{"keys":[1,2],"mark":"read"}`)
	c.do("POST /marks", `{"keys":[2],"mark":"unread"}`)
	c.do("POST /marks", "\ufeff"+`{"keys":[1,3],"mark":"star"}`+"\r\n")
	c.do("POST /marks", `{"keys":[3],"mark":"unstar"}`)
	c.expectKeys("state=read", 1)
	c.expectKeys("state=starred", 1)
	counts := ask[model.Counts](c, "GET /counts", "")
	expect(t, "counts", []int{counts.Unread, counts.Starred}, []int{2, 1})

	shown := ask[entryPage](c, "GET /entries?state=unread", "")
	c.ingest("a", enginetest.Post("a.example", 3))
	expect(t, "marked before any arrived", ask[markedAll](c, "POST /marks/all", `{"up_to":0}`).Marked, 0)
	all := ask[markedAll](c, "POST /marks/all", fmt.Sprintf(`{"feed_id":1,"up_to":%d}`, shown.UpTo))
	c.expectKeys("state=unread", 4)
	expect(t, "undone", ask[undone](c, "POST /marks/undo", fmt.Sprintf(`{"batch":%d}`, all.Batch)).Marked, 2)
	c.expectKeys("state=unread", 4, 3, 2)
}

func pageWhileMarking(c *client) {
	items := enginetest.Posts("a.example", 0, 9)
	for i := range items {
		items[i].Date = enginetest.Epoch
	}
	c.ingest("a", items...)
	for order := range orders {
		var seen []model.Key
		for pages, after := 0, ""; pages == 0 || after != ""; pages++ {
			page := ask[entryPage](c, "GET /entries?state=unread&limit=3&order="+order+"&after="+after, "")
			expect(c.t, "length of a page", len(page.Entries), 3)
			for _, e := range page.Entries {
				seen = append(seen, e.Key)
				c.must(c.engine.Mark(c.t.Context(), library.Read, e.Key))
			}
			after = page.Next
		}
		expect(c.t, order, slices.Sorted(slices.Values(seen)), []model.Key{1, 2, 3, 4, 5, 6, 7, 8, 9})
		c.must(c.engine.Mark(c.t.Context(), library.Unread, seen...))
	}
	first := ask[changePage](c, "GET /changes?limit=5", "")
	rest := ask[changePage](c, fmt.Sprint("GET /changes?after=", first.Next), "")
	end := ask[changePage](c, fmt.Sprint("GET /changes?after=", rest.Next), "")
	expect(c.t, "pages of changes", []int{len(first.Changes), len(rest.Changes), len(end.Changes), int(end.Next)}, []int{5, 4, 0, 9})
}

func correctIdentity(c *client) {
	t, post, reply := c.t, enginetest.Post("a.example", 0), enginetest.Post("a.example", 1)
	reply.XML = `<thr:in-reply-to ref="` + post.ID + `"/>`
	c.ingest("a", reply, post)
	c.ingest("planet", reply)
	for key, want := range map[int][]model.Key{1: {1, 2}, 3: {1, 3}} {
		var got []model.Key
		for _, post := range ask[thread](c, fmt.Sprintf("GET /entries/%d/thread", key), "").Posts {
			got = append(got, post.Entry.Key)
		}
		expect(t, "a thread, with a copied reply once", got, want)
	}
	expect(t, "copies", len(ask[copyList](c, "GET /entries/2/copies", "").Copies), 1)
	c.expectKeys("", 2, 1)
	c.expectKeys("copies=true", 3, 2, 1)

	post.ID, post.Title = "tag:new.example,2021:0", post.Title+" again"
	c.ingest("a", reply, post)
	revisions := ask[history](c, "GET /entries/1/history", "").Revisions
	if len(revisions) != 2 || !slices.ContainsFunc(revisions[1].Difference, func(s worddiff.Span) bool {
		return s.Kind == worddiff.Added && strings.TrimSpace(s.Text) == "again"
	}) {
		t.Errorf("history: %+v", revisions)
	}
	expect(t, "aliases", len(ask[model.Explanation](c, "GET /entries/1/explanation", "").Aliases), 2)
	split := ask[entry](c, "POST /entries/1/split", "")
	expect(t, "split", []any{split.Key, split.Title}, []any{model.Key(4), post.Title})
	expect(t, "merged", ask[entry](c, "POST /entries/4/merge", `{"with":1}`).Key, 1)
	expect(t, "a merged key", ask[entry](c, "GET /entries/4", "").Key, 1)
}

func manageRules(c *client) {
	items := enginetest.Posts("a.example", 0, 2)
	items[0].Title = "Sponsored"
	c.ingest("a", items...)
	c.do("PUT /views/ads%2Fall", `{"query":"sponsored"}`)
	expect(c.t, "views", ask[viewList](c, "GET /views", "").Views, []model.View{{Name: "ads/all", Query: "sponsored"}})
	c.expectKeys("view=ads/all", 2)
	c.do("DELETE /views/ads%2Fall", "")
	expect(c.t, "views left", len(ask[viewList](c, "GET /views", "").Views), 0)

	mute := ask[model.Rule](c, "POST /mutes", `{"query":"sponsored"}`)
	expect(c.t, "mutes", ask[muteList](c, "GET /mutes", "").Mutes, []model.Rule{mute})
	c.expectKeys("state=unread", 1)
	c.do(fmt.Sprint("DELETE /mutes/", mute.ID), "")
	c.expectKeys("state=unread", 2, 1)

	preview := ask[rulePreview](c, "POST /rule-preview", `{"query":"/sponsor(ed)?/"}`)
	expect(c.t, "preview", []int{preview.Matches, int(preview.Newest[0].Key)}, []int{1, 2})
	star := ask[model.Rule](c, "POST /rules", `{"query":"/sponsor(ed)?/","action":"star","existing":true}`)
	expect(c.t, "rules", ask[ruleList](c, "GET /rules", "").Rules, []model.Rule{star})
	c.do(fmt.Sprint("DELETE /rules/", star.ID), "")
	c.expectKeys("state=starred", 2)
}

func manageOutputs(c *client) {
	c.ingest("a", enginetest.Post("a.example", 0))
	added := ask[share](c, "POST /shares", `{"feed_id":1}`)
	if !regexp.MustCompile(`^https://example\.org/idem/clean/\w{20,}\.atom$`).MatchString(added.Atom) {
		c.t.Errorf("the address is %q", added.Atom)
	}
	expect(c.t, "shares", ask[shareList](c, "GET /shares", "").Shares, []share{added})
	c.do("DELETE /shares/1", "")
	expect(c.t, "shares left", len(ask[shareList](c, "GET /shares", "").Shares), 0)

	hook := ask[model.Hook](c, "POST /hooks", `{"address":"`+enginetest.NewOrigin(c.t).URL+`/hook"}`)
	listed := ask[hookList](c, "GET /hooks", "").Hooks
	if hook.Secret == "" || len(listed) != 1 || listed[0].Secret != "" {
		c.t.Errorf("added %+v, listed %+v; the secret must show just once", hook, listed)
	}
	c.do("POST /hooks/1/retry", "")
	c.do("DELETE /hooks/1", "")
	expect(c.t, "hooks left", len(ask[hookList](c, "GET /hooks", "").Hooks), 0)
}
