package greader

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

func TestStreamsAndFilters(t *testing.T) {
	a := newApp(t).logIn("")
	address := enginetest.NewOrigin(t).URL + "/a//feed"
	a.ingest(address, enginetest.Posts("a.example", 0, 2), "Tech")
	a.clock.Add(10)
	a.ingest("b", enginetest.Posts("b.example", 0, 2), "Tech/Go")
	a.clock.Add(10)
	a.ingest("c", enginetest.Posts("c.example", 0, 2), "Tech")
	a.mark(library.Read, 1, 3)
	a.mark(library.Star, 3, 4)
	for query, want := range map[string]string{
		"":                                    "6 5 4 3 2 1",
		"r=o&n=4":                             "1 2 3 4 5 6",
		"n=9223372036854775807":               "6 5 4 3 2 1",
		"s=feed/" + address:                   "2 1",
		"s=user/-/label/Tech":                 "6 5 2 1",
		"s=user/-/label/Tech/Go":              "4 3",
		"s=user/-/label/Empty":                "",
		"s=user/-/label/Tech&xt=feed/1":       "6 5",
		"s=user/-/label/Tech&it=feed/2":       "",
		"xt=user/-/label/Tech":                "4 3",
		"s=" + isKept:                         "6 5 4 2",
		"s=" + isStarred + "&xt=" + isRead:    "4",
		"xt=" + isRead + "&xt=" + isStarred:   "6 5 2",
		"it=" + isRead + "&it=" + isStarred:   "3",
		"s=" + isRead + "&xt=" + isRead:       "",
		"s=user/-/state/com.google/broadcast": "",
		"xt=user/-/state/com.google/like":     "6 5 4 3 2 1",
		"ot=1700000010":                       "6 5 4 3",
		"ot=1700000011":                       "6 5",
		"nt=1700000010":                       "4 3 2 1",
		"nt=1700000009999&ot=0":               "2 1",
	} {
		a.expectIDs(query, want)
	}
	expect(t, "items of an address in the path", len(ask[itemsAnswer](a, "GET stream/contents/feed/"+address, "").Items), 2)

	a.write("mark-all-as-read", "s=user/-/label/Tech&ts=1700000010")
	a.expectIDs("xt="+isRead, "6 5 4")
}

func TestPagesSkipNothingWhileStatesChange(t *testing.T) {
	a := newApp(t).logIn("")
	a.ingest("a", enginetest.Posts("a.example", 0, 4))
	first := ask[idsAnswer](a, "GET stream/items/ids?n=2&xt="+isRead, "")
	a.mark(library.Read, 4, 3)
	a.ingest("a", enginetest.Posts("a.example", 0, 5))
	a.expectIDs("n=2&xt="+isRead+"&c="+*first.Continuation, "2 1")
}

func TestAnItem(t *testing.T) {
	a := newApp(t).logIn("")
	a.ingest("a", []enginetest.Item{{
		ID: "tag:a.example,2020:1", Title: "Q&A <1>", Link: "https://a.example/posts/1", Date: enginetest.Epoch,
		Text: `<img src="p.png" onerror="x()"><script>x()</script>`,
		XML: `<author><name>Ann</name></author><summary>Short</summary>
			<link rel="enclosure" href="https://a.example/1.mp3" type="audio/mpeg" length="12"/><link rel="enclosure" href="javascript:x()"/>`,
	}, {Link: "javascript:x()", Text: "Bare"}})
	items := ask[itemsAnswer](a, "POST stream/items/contents", "i=1&i=2").Items
	if text := items[0].Summary.Content; !strings.Contains(text, `src="https://a.example/posts/p.png"`) || strings.Contains(text, "x()") {
		t.Errorf("the text is %q", text)
	}
	links := []hrefAnswer{{Href: "https://a.example/posts/1", Type: "text/html"}}
	want := itemAnswer{
		ID: long + "0000000000000001", Title: "Q&amp;A &lt;1&gt;", Author: "Ann", Published: enginetest.Epoch.Unix(), Updated: enginetest.Epoch.Unix(),
		CrawlTimeMsec: "1700000000000", TimestampUsec: "1700000000000005", Summary: items[0].Summary, Canonical: links, Alternate: links,
		Categories: []string{all}, Enclosure: []hrefAnswer{{"https://a.example/1.mp3", "audio/mpeg", 12}},
	}
	want.Origin.StreamID, want.Origin.Title, want.Origin.HTMLURL = "feed/1", "A", "https://site.example/"
	expect(t, "item", items[0], want)
	expect(t, "links of an entry with no safe one", items[1].Alternate, []hrefAnswer{{Href: a.url + "/entries/2", Type: "text/html"}})
	expect(t, "whether Atom has the title escaped once", strings.Contains(a.do("GET /reader/atom/feed%2F1", ""), "<title>Q&amp;A &lt;1"), true)
}

func TestAnAppSeesEachEntryOnce(t *testing.T) {
	a, origin := newApp(t).logIn(""), enginetest.NewOrigin(t)
	posts := enginetest.Posts("a.example", 0, 3)
	a.ingest(origin.URL+"/old", posts)
	a.mark(library.Read, 1)
	for i := range posts {
		posts[i].ID += ":moved"
	}
	a.ingest(origin.URL+"/old", posts)
	a.expectIDs("xt="+isRead, "3 2")

	a.ingest(origin.URL+"/planet", posts[:1])
	a.expectIDs("xt="+isRead, "3 2")
	a.write("edit-tag", "i=3&a="+isRead)
	a.expectIDs("s="+isRead, "4 3 1")

	_, err := a.engine.AddMute(t.Context(), fmt.Sprintf("%q", posts[1].Title))
	a.must(err)
	a.expectIDs("xt="+isRead, "")
	a.expectIDs("s="+isRead, "4 3 2 1")
	_, err = a.engine.Confirmed().Move(t.Context(), 1, origin.URL+"/planet")
	a.must(err)
	muted := ask[itemsAnswer](a, "POST stream/items/contents", "i=2").Items[0]
	expect(t, "a muted entry looks read", slices.Contains(muted.Categories, isRead), true)
	expect(t, "the origin after two subscriptions became one", muted.Origin.StreamID, "feed/2")
}

func TestSubscribingByEdit(t *testing.T) {
	a := newApp(t).logIn("")
	address := enginetest.NewOrigin(t).Serve("/feed", enginetest.Atom("<title>Bees</title>"))
	a.write("subscription/edit", "ac=subscribe&s=feed/"+address+"&t=Hives&a=user/-/label/Nature")
	a.write("subscription/edit", "ac=edit&s=feed/"+address+"&a=user/-/label/Food&t=")
	expect(t, "subscriptions", a.subscriptions(), []string{"feed/1 Hives [Food]"})
}

func TestEditingKeepsTheFoldersThatAreNotNamed(t *testing.T) {
	a := newApp(t).logIn("")
	a.ingest("a", nil, "Inbox", "Friends")
	a.write("subscription/edit", "ac=edit&s=feed/1&t=Plot")
	a.write("subscription/edit", "ac=edit&s=feed/1&r=user/-/label/Inbox&a=user/-/label/100% C++")
	expect(t, "subscriptions", a.subscriptions(), []string{"feed/1 Plot [100% C++] [Friends]"})
}

func TestEverySubscriptionHasAnIcon(t *testing.T) {
	a := newApp(t).logIn("")
	a.ingest("a", nil)
	for _, name := range []string{"https://b.example/rss?token=sesame", "notes"} {
		_, err := a.engine.Ingest(t.Context(), name, enginetest.Atom(""), enginetest.Epoch)
		a.must(err)
	}
	type icon struct{ IconURL string }
	expect(t, "icons", ask[struct{ Subscriptions []icon }](a, "GET /api/greader.php//reader/api/0/subscription/list", "").Subscriptions,
		[]icon{{"https://site.example/favicon.ico"}, {"https://b.example/favicon.ico"}, {a.url + "/static/logo.svg"}})
}

func TestAWholePageOfIDsCanBeMarked(t *testing.T) {
	a := newApp(t).logIn("")
	a.ingest("a", enginetest.Posts("a.example", 0, 3))
	a.write("edit-tag", "a="+isRead+"&i=1"+strings.Repeat("&i=9", maxIDs-2)+"&i=3")
	a.expectIDs("xt="+isRead, "2")
}

func TestALabelMayBeEscapedInPart(t *testing.T) {
	for _, written := range []string{"100% C++", "100%%20C%2B%2B", "100%25+C%2B%2B"} {
		a := newApp(t).logIn("")
		a.ingest("a", enginetest.Posts("a.example", 0, 1))
		a.write("subscription/edit", "ac=edit&s=feed/1&a=user/-/label/"+written)
		a.expectIDs("s=user/-/label/100%25+C%2B%2B", "1")
	}
}

func TestBadRequestsNameTheCauseAndChangeNothing(t *testing.T) {
	a := newApp(t).logIn("")
	a.ingest("a", enginetest.Posts("a.example", 0, 2), "News")
	for _, test := range []struct {
		request, body string
		status        int
		cause         string
	}{
		{"POST /accounts/ClientLogin", "Email=idem&Passwd=wrong", 401, "Error=BadAuthentication"},
		{"POST /accounts/ClientLogin", "Email=" + strings.Repeat("x", 20<<10), 413, "limit"},
		{"GET nothing", "", 404, "no call"},
		{"GET mark-all-as-read?s=" + all, "", 405, "POST"},
		{"DELETE token", "", 405, "GET"},
		{"GET stream/items/ids?s=news", "", 400, "no stream"},
		{"GET stream/items/ids?s=feed/9", "", 404, "9"},
		{"GET stream/items/ids?n=-1", "", 400, "parameter n"},
		{"GET stream/items/ids?ot=today", "", 400, "parameter ot"},
		{"GET stream/contents?c=x", "", 400, "parameter c"},
		{"POST stream/items/contents", "", 400, "parameter i"},
		{"POST edit-tag", "i=1&i=one&a=" + isRead, 400, `"one" is no item id`},
		{"POST edit-tag", "i=1", 400, "give a tag"},
		{"POST edit-tag", "i=1&a=read", 400, "no stream"},
		{"POST edit-tag", "i=1&a=" + isRead + "&a=" + isStarred + "&r=" + isStarred, 400, "both"},
		{"POST edit-tag", "a=" + isRead + strings.Repeat("&i=1", maxParameters), 413, "limit"},
		{"POST stream/items/contents", strings.Repeat("&i=1", maxItemsByID+1), 400, "at most"},
		{"POST edit-tag", "a=" + isRead + strings.Repeat("&i=1", maxFormSize/4), 413, "limit"},
		{"POST mark-all-as-read", "", 400, "parameter s"},
		{"POST mark-all-as-read", "s=" + all + "&ts=now", 400, "parameter ts"},
		{"POST subscription/quickadd", "quickadd=ftp://a.example/", 400, "http"},
		{"POST subscription/edit", "s=feed/1&ac=delete", 400, "parameter ac"},
		{"POST subscription/edit", "s=feed/1&s=feed/9&ac=unsubscribe", 404, "9"},
		{"POST subscription/edit", "s=feed/1&s=feed/9&ac=edit&t=B", 404, "9"},
		{"POST subscription/edit", "s=feed/1&ac=edit&t=B&a=user/-/label/%01", 400, "control"},
		{"POST subscription/edit", "s=feed/1&ac=edit&a=Sport", 400, "no label"},
		{"POST subscription/import", "<html/>", 400, "OPML"},
		{"POST rename-tag", "s=user/-/label/News", 400, "parameter dest"},
		{"POST rename-tag", "s=user/-/label/News&dest=user/-/label/%20", 400, "no label"},
		{"POST rename-tag", "s=user/-/label/Sport&dest=user/-/label/Games", 404, "Sport"},
	} {
		if status, text := a.send(test.request, test.body); status != test.status || !strings.Contains(text, test.cause) {
			t.Errorf("%s %.60s: %d %q, want %d and %q", test.request, test.body, status, text, test.status, test.cause)
		}
	}

	valid := a.auth
	for _, a.auth = range []string{"", "wrong"} {
		for _, route := range routes[1:] {
			status, _ := a.send("POST "+route.path, "T="+valid+"&s=feed/1&ac=unsubscribe&i=1&a="+isRead)
			expect(t, route.path+" without a login", status, 401)
		}
	}
	a.auth = valid
	a.expectIDs("xt="+isRead, "2 1")
	expect(t, "subscriptions", a.subscriptions(), []string{"feed/1 A [News]"})
}

func TestAnAppCannotWidenAShare(t *testing.T) {
	a := newApp(t).logIn("")
	a.ingest("a", nil, "Open")
	a.ingest("b", nil, "Private")
	_, err := a.engine.Outputs.AddShare(t.Context(), a.engine.Library, "", model.Scope{Folder: "Open"})
	a.must(err)
	status, text := a.send("POST rename-tag", "s=user/-/label/Open&dest=user/-/label/Private")
	expect(t, "the answer", []any{status, strings.Contains(text, `"B" (feed 2)`)}, []any{409, true})
	expect(t, "subscriptions", a.subscriptions(), []string{"feed/1 A [Open]", "feed/2 B [Private]"})
}
