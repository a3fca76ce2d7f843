package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

func equal[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		tb.Errorf("%s (-want +got):\n%s", what, difference)
	}
}

func titlesOf(items ...enginetest.Item) []string {
	var titles []string
	for _, item := range items {
		titles = append(titles, item.Title)
	}
	return titles
}

func TestListsComeInPages(t *testing.T) {
	s, posts := newSite(t), enginetest.Posts(host, 0, 60)
	s.ingest("Harbour News", posts...)
	first := s.get("/")
	equal(t, "first page", first.texts("h2"), titlesOf(posts[:50]...))
	equal(t, "second page", first.follow("More entries").omits("More entries").texts("h2"), titlesOf(posts[50:]...))
	equal(t, "after the first is marked", first.press("Mark this page read").texts("h2"), titlesOf(posts[50:]...))

	s.get("/settings").press("Save", "order", "oldest")
	equal(t, "oldest first", s.get("/").texts("h2")[0], posts[59].Title)
	s.get("/").follow(posts[59].Title).follow("Next entry").says(posts[58].Title).follow("Previous entry").says(posts[59].Title)
}

func TestSidebarCountsAnArticleOnce(t *testing.T) {
	s, posts := newSite(t), enginetest.Posts(host, 0, 3)
	key := s.ingest("Harbour News", posts...)[0]
	s.ingest("Coast Digest", posts[0])
	s.check(s.engine.Refile(t.Context(), 1, []string{"Local/Port"}, nil))
	s.check(s.engine.Refile(t.Context(), 2, []string{"Local"}, nil))
	s.check(s.engine.Mark(t.Context(), library.Star, key))
	s.check(s.engine.SaveView(t.Context(), model.View{Name: "One", Query: `"` + posts[1].Title + `"`}))
	page := s.get("/").says("also in Coast Digest")
	equal(t, "entries", page.texts("h2"), titlesOf(posts...))
	equal(t, "links", page.sidebar()[2:11],
		[]string{"Unread 3", "Updated", "Starred 1", "All entries", "One 1", "Local 3", "Port 3", "Harbour News 3", "Coast Digest 1"})
	page.follow(posts[0].Title).says("Copies in other feeds", "Coast Digest")
}

func TestSidebarOfManyFeedsStaysShort(t *testing.T) {
	s := newSite(t)
	var addresses []string
	for i := range 100 {
		addresses = append(addresses, fmt.Sprintf("https://site%03d.example/feed", i))
	}
	must(s.engine.Import(t.Context(), []byte(opmlOf(addresses...))))
	s.check(s.engine.Refile(t.Context(), 1, []string{"Filed"}, nil))
	for path, want := range map[string][2]bool{"/": {false, false}, "/?feed=1": {true, false}, "/?feed=100": {false, true}} {
		links := s.get(path).sidebar()
		equal(t, path, [2]bool{slices.Contains(links, "site000.example"), slices.Contains(links, "site099.example")}, want)
		equal(t, "a link to the rest", slices.Contains(links, "59 more…"), true)
	}
}

func TestMarkAllSkipsLaterArrivalsAndCanBeUndone(t *testing.T) {
	s := newSite(t)
	s.ingest("Harbour News", enginetest.Posts(host, 100, 160)...)
	first := s.get("/")
	late := enginetest.Post(host, 1) // its date puts it on the second page
	s.ingest("Harbour News", late)
	marked := first.follow("More entries").press("Mark all read").says("Marked 60 entries as read.")
	equal(t, "left", marked.texts("h2"), titlesOf(late))
	marked.press("Undo")
	equal(t, "unread after undoing", s.unread(), 61)
}

func TestMarkAllStaysWithinItsList(t *testing.T) {
	s := newSite(t)
	s.ingest("Harbour News", enginetest.Posts(host, 0, 2)...)
	s.ingest("Coast Digest", enginetest.Posts("digest.example", 0, 3)...)
	s.get("/?feed=1").press("Mark all read").says("Harbour News", "Nothing is unread")
	equal(t, "unread", s.unread(), 3)
}

func TestMarkingEditsAsSeenCanBeUndone(t *testing.T) {
	s, posts := newSite(t), enginetest.Posts(host, 0, 2)
	s.check(s.engine.Mark(t.Context(), library.Read, s.ingest("Harbour News", posts...)...))
	posts[0].Text += "<p>Corrected on Monday.</p>"
	s.ingest("Harbour News", posts...)
	page := s.get("/updated")
	posts[1].Text += "<p>Corrected later.</p>"
	s.ingest("Harbour News", posts...)
	marked := page.press("Mark these as seen")
	equal(t, "left", marked.texts("h2"), titlesOf(posts[1]))
	marked.press("Undo").follow(posts[0].Title).says("Edited since you read it", "Corrected on Monday.")
	equal(t, "unread", s.unread(), 0)
}

func TestMarksWithoutScript(t *testing.T) {
	s, post := newSite(t), enginetest.Post(host, 1)
	key := s.ingest("Harbour News", post)[0]
	s.get("/all").press("Starred").press("Read").says("All entries")
	equal(t, "marks", [2]bool{s.entry(key).Starred, s.entry(key).Read}, [2]bool{true, true})
	s.get("/starred").follow(post.Title).press("Read").press("Starred").says(post.Title)
	equal(t, "marks", [2]bool{s.entry(key).Starred, s.entry(key).Read}, [2]bool{false, false})
}

func TestEntryShowsItsThread(t *testing.T) {
	s, start, reply := newSite(t), enginetest.Post(host, 1), enginetest.Post("digest.example", 2)
	reply.XML = `<thr:in-reply-to ref="` + start.ID + `"/>`
	s.ingest("Coast Digest", reply)
	s.get(entryPath(s.ingest("Harbour News", start)[0])).says("Thread").follow(reply.Title).says("Thread", start.Title)
}

func TestLongHistoryComesInPages(t *testing.T) {
	s, post := newSite(t), enginetest.Post(host, 1)
	for _, word := range strings.Fields("one two three four five six seven") {
		post.Text += "<p>" + word + "</p>"
		s.ingest("Harbour News", post)
	}
	page := s.get("/entries/1")
	equal(t, "first page", page.texts("ins"), strings.Fields("seven six five four three"))
	equal(t, "second page", page.follow("Earlier revisions").says("The first that Idem saw.").texts("ins"), []string{"two"})
}

func TestADifferenceShowsWhereALongAddressChanged(t *testing.T) {
	s, post := newSite(t), enginetest.Post(host, 1)
	for _, part := range []string{"old", "new"} {
		post.Link = "https://" + host + "/" + strings.Repeat("a", 200) + "/" + part + "/" + strings.Repeat("z", 200)
		post.Text += "<p>" + part + "</p>"
		s.ingest("Harbour News", post)
	}
	removed := s.get("/entries/1").texts("del")[0]
	if len(removed) > 110 || !strings.HasPrefix(removed, "https://"+host) || !strings.Contains(removed, "a/old/z") {
		t.Errorf("the old address is shown as %s", removed)
	}
}

func TestAListCountsItsEntries(t *testing.T) {
	s := newSite(t)
	s.ingest("Harbour News", enginetest.Posts(host, 0, 2)...)
	s.ingest("Coast Digest", enginetest.Post("digest.example", 7))
	for path, want := range map[string]string{"/": "Unread 3", "/?feed=1": "Harbour News 2", "/all?feed=1": "Harbour News", "/?q=is:unread": "Search"} {
		equal(t, path, s.get(path).texts("h1"), []string{want})
	}
}

func TestEnclosuresAndMedia(t *testing.T) {
	const media = `<group xmlns="http://search.yahoo.com/mrss/">`
	for name, c := range map[string]struct{ text, xml, want string }{
		"by type":             {"", `<link rel="enclosure" type="Video/MP4" href="https://x.example/1"/>`, "video"},
		"by extension":        {"", `<link rel="enclosure" href="https://x.example/1.MP3?from=feed"/>`, "audio"},
		"a download":          {"", `<link rel="enclosure" type="application/pdf" href="https://x.example/1.pdf"/>`, ""},
		"a picture once":      {`<img src="https://x.example/1.png">`, `<link rel="enclosure" href="https://x.example/1.png"/>`, "img"},
		"one of many formats": {"", media + `<content url="https://x.example/1.webm"/><content url="https://x.example/1.mp4"/></group>`, "video"},
		"a thumbnail":         {"", media + `<thumbnail url="https://x.example/1"/></group>`, "img"},
	} {
		s := newSite(t)
		var shown []string
		key := s.ingest("Field Recordings", enginetest.Item{ID: "1", Text: c.text, XML: c.xml})[0]
		for _, n := range elements(s.get(entryPath(key)).main(), "audio", "video", "img") {
			shown = append(shown, n.Data)
		}
		equal(t, name, strings.Join(shown, " "), c.want)
	}
}

func TestSearchViewsAndMutes(t *testing.T) {
	s, posts := newSite(t), enginetest.Posts(host, 0, 3)
	posts[1].Text += "<p>A café opens, sponsored by the ferries.</p>"
	s.ingest("Harbour News", posts...)
	found := s.get("/search").press("Search", "q", "CAFE ferr*")
	equal(t, "found", found.texts("h2"), titlesOf(posts[1]))
	equal(t, "marked", found.texts("mark"), []string{"café", "ferries"})
	s.get("/search").press("Search", "q", "is:new").hasStatus(http.StatusBadRequest).says("unread")

	const name = "Food & drink/ä?"
	view := found.follow("Save as a view").press("Save view", "name", name).says(name)
	equal(t, "view", view.texts("h2"), titlesOf(posts[1]))
	preview := found.follow("Mute").says("It matches 1 of").says(posts[1].Title)
	equal(t, "unread after a preview", s.unread(), 3)
	preview.press("Save rule").says("Muted.")
	equal(t, "unread when muted", s.get("/").texts("h2"), titlesOf(posts[0], posts[2]))
	s.get("/rules").press("Save view", "name", name, "q", "tea").says("Replace the view").says("CAFE ferr*")
	s.get("/rules").press("Remove CAFE ferr*").press("Remove").press("Remove " + name).press("Remove").omits(name)
	equal(t, "unread", s.unread(), 3)
	s.get("/rules").press("Preview", "rule", "after:never").hasStatus(http.StatusBadRequest).says("never")
	s.get("/rules").press("Preview", "rule", "titel:cafe").hasStatus(http.StatusBadRequest).says("titel: is not a field")
	s.get("/rules").press("Preview", "rule", "text:/caf./", "action", "star").press("Save rule", "existing", "1").says("text:/caf./")
	equal(t, "starred by a rule", s.get("/starred").texts("h2"), titlesOf(posts[1]))
}

func TestBadRequestsGetAPageThatExplains(t *testing.T) {
	s := newSite(t)
	s.ingest("Harbour News", enginetest.Post(host, 1))
	for path, want := range map[string]string{
		"/nowhere": "No page has this address", "/entries/x": "No page has this address", "/entries/99": "No entry has the key 99",
		"/feeds/7": "No feed has the number 7", "/?folder=Lost": `No folder is named "Lost"`, "/?view=Lost": "Lost",
	} {
		s.get(path).hasStatus(http.StatusNotFound).says(want).follow("Unread entries").hasStatus(http.StatusOK)
	}
	for path, want := range map[string]string{
		"/?feed=x": "must be a number", "/?after=x": "no position", "/entries/1?show=x": "no list",
		"/search?q=%ff": "not UTF-8", "/?folder=%00": "not UTF-8", "/?q=%zz": "Cannot read the request",
	} {
		s.get(path).hasStatus(http.StatusBadRequest).says(want)
	}
	s.post("/mark-all", nil).hasStatus(http.StatusBadRequest)
	s.post("/entries/1/split", url.Values{"revision": {"1"}}).hasStatus(http.StatusBadRequest).says("only one revision")
	equal(t, "unread", s.unread(), 1)
}

// Screen readers need a name for each control, one main heading, and ids that are unique.
func TestPagesAreLabelled(t *testing.T) {
	s := newSite(t)
	key := s.addSamples()
	must(s.engine.Outputs.AddShare(t.Context(), s.engine.Library, "", model.Scope{}))
	for _, path := range []string{"/", "/updated", "/search", "/search?q=ferry", entryPath(key), entryPath(key) + "/merge",
		"/feeds?folder=Local", "/feeds/1", "/feeds/1/edit", "/subscribe", "/rules", "/settings", "/sharing"} {
		page := s.get(path).hasStatus(http.StatusOK)
		equal(t, path+": main headings", len(page.texts("h1")), 1)
		for _, n := range elements(page.root, "a", "button", "input", "select", "textarea") {
			named := valueOf(n, "aria-label") != "" || n.Parent.Data == "label" || (n.Data == "a" || n.Data == "button") && textOf(n) != ""
			if !named && valueOf(n, "type") != "hidden" {
				t.Errorf("%s: <%s %v> has no name", path, n.Data, n.Attr)
			}
		}
		ids := map[string]bool{}
		for n := range page.root.Descendants() {
			id := valueOf(n, "id")
			if id != "" && ids[id] {
				t.Errorf("%s has the id %q twice", path, id)
			}
			ids[id] = true
		}
	}
}
