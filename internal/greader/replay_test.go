package greader

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
)

// Each of these tests sends what one app sends, in its order and spelling.

func TestNetNewsWireSyncs(t *testing.T) {
	a := newApp(t).logIn("")
	expect(t, "tags of an empty account", a.do("GET tag/list?output=json", ""), `{"tags":[{"id":"`+isStarred+`"}]}`+"\n")
	expect(t, "its subscriptions", a.subscriptions(), nil)
	a.expectIDs("n=1000&output=json&s="+all, "")
	token := a.do("GET token", "")
	if !regexp.MustCompile(`^\w{57}$`).MatchString(token) {
		t.Errorf("the write token %q is not fit to send unescaped", token)
	}

	a.ingest("a", enginetest.Posts("a.example", 0, 1164))
	unread := "n=1000&output=json&s=" + all + "&xt=" + isRead
	expect(t, "unread, over two pages", len(strings.Fields(a.ids(unread))), 1164)
	var batch strings.Builder
	for key := 1; key <= 1000; key++ {
		fmt.Fprintf(&batch, "&i=%s%016x", long, key)
	}
	a.write("edit-tag", "T="+token+batch.String()+"&i="+long+"ffffffffffffffff&a="+isRead)
	a.write("edit-tag", "T="+token+"&i="+long+"48c&a="+isStarred)
	expect(t, "unread afterwards", len(strings.Fields(a.ids(unread))), 164)
	a.expectIDs("n=1000&output=json&s="+isStarred, "1164")
	page := ask[itemsAnswer](a, "POST stream/items/contents", "T="+token+"&output=json&i="+long+"a&i="+long+"000000000000048c&i="+long+"fffff")
	if page.ID == "" || page.Updated == 0 || len(page.Items) != 2 || page.Items[1].ID != long+"000000000000048c" {
		t.Errorf("contents: %+v", page)
	}

	// An entry that is dated long ago must still come with the next sync.
	a.clock.Add(60)
	backdated := enginetest.Post("a.example", -500)
	a.ingest("a", []enginetest.Item{backdated})
	a.expectIDs(fmt.Sprintf("n=1000&output=json&ot=%d&s=%s", start+60, all), "1165")
}

func TestNetNewsWireManagesFeeds(t *testing.T) {
	a, origin := newApp(t).logIn(""), enginetest.NewOrigin(t)
	address := origin.Serve("/feed;all", enginetest.Atom("<title>Bees</title>", enginetest.Post("bees.example", 0)))
	type result struct {
		NumResults                  int
		StreamID, StreamName, Query string
	}
	expect(t, "added", ask[result](a, "POST subscription/quickadd", "T=x&quickadd="+strings.ReplaceAll(address, "/", "%2F")), result{1, "feed/1", "Bees", address})
	expect(t, "no feed", ask[result](a, "POST subscription/quickadd", "T=x&quickadd="+origin.URL).NumResults, 0)
	a.expectIDs("n=1000&output=json&ot=1&s=feed/1", "1")

	a.write("subscription/edit", "T=x&s=feed/1&ac=edit&a=user/-/label/Old&t=Bees;%20wasps")
	a.write("subscription/edit", "T=x&s=feed/1&ac=edit&r=user/-/label/Old&a=user/-/label/R%26D")
	a.write("rename-tag", "T=x&s=user/-/label/R%26D&dest=user/-/label/%E6%9D%B1%E4%BA%AC")
	a.write("subscription/import", `<opml version="1.1"><body><outline text="News">
		<outline text="100%; more" xmlUrl="`+origin.URL+`/other"/></outline></body></opml>`)
	expect(t, "subscriptions", a.subscriptions(), []string{"feed/1 Bees; wasps [東京]", "feed/2 100%; more [News]"})
	expect(t, "tags", ask[struct{ Tags []tagAnswer }](a, "GET tag/list?output=json", "").Tags,
		[]tagAnswer{{ID: isStarred}, {"user/-/label/News", "News", "folder"}, {"user/-/label/東京", "東京", "folder"}})

	// It removes a folder's feeds first, and then the folder.
	a.write("subscription/edit", "T=x&s=feed/2&ac=unsubscribe")
	a.write("disable-tag", "T=x&s=user/-/label/News")
	a.write("disable-tag", "T=x&s=user/-/label/東京")
	expect(t, "subscriptions left", a.subscriptions(), []string{"feed/1 Bees; wasps"})
	expect(t, "exported", strings.Contains(a.do("GET subscription/export", ""), address), true)
}

func TestReadYouSyncs(t *testing.T) {
	a := newApp(t).logIn("&output=json&client=ReadYou&accountType=HOSTED_OR_GOOGLE&service=reader")
	expect(t, "user", ask[map[string]string](a, "GET user-info?output=json", ""),
		map[string]string{"userId": "1", "userName": "idem", "userProfileId": "1", "userEmail": "idem"})
	a.ingest("a", enginetest.Posts("a.example", 0, 12), "News")
	a.ingest("b", enginetest.Posts("b.example", 0, 2))

	a.write("edit-tag?output=json", url.Values{"i": {"10", "11", "9999"}, "a": {isRead}, "T": {a.do("GET token", "")}}.Encode())
	a.write("edit-tag?output=json", url.Values{"i": {"11"}, "r": {isRead}}.Encode())
	a.expectIDs("output=json&s="+isRead+"&ot=1&n=1000", "10")
	a.expectIDs("output=json&s="+all+"&it="+isRead+"&ot=1&n=1000", "10")
	a.expectIDs("output=json&s=feed/2&xt="+isRead, "14 13")
	expect(t, "contents", ask[itemsAnswer](a, "POST stream/items/contents?output=json", "i=10").Items[0].Categories,
		[]string{all, isRead, "user/-/label/News"})

	a.write("mark-all-as-read?output=json", url.Values{"s": {"user/-/label/News"}}.Encode())
	a.expectIDs("output=json&s="+all+"&xt="+isRead, "14 13")
}

func TestReederSyncs(t *testing.T) {
	a := newApp(t).logIn("")
	a.ingest("a", enginetest.Posts("a.example", 0, 17))
	// Sixteen digits are hex, even if none of them is a letter.
	a.write("edit-tag", "T=x&i=0000000000000010&i=000000000000000a&a="+isStarred)
	a.expectIDs("output=json&n=1&s="+isStarred, "16 10")
	page := ask[itemsAnswer](a, "POST stream/items/contents?output=json", "T=x&i=0000000000000010")
	expect(t, "id", page.Items[0].ID, long+"0000000000000010")
	a.write("edit-tag", "T=x&i=0000000000000010&r=user/1/state/com.google/starred")
	a.expectIDs("s=user/1/state/com.google/starred", "10")
}

func TestFeedMeSyncs(t *testing.T) {
	a := newApp(t).logIn("")
	expect(t, "user", ask[map[string]string](a, "GET user-info", "")["userName"], "idem")
	a.ingest("a", enginetest.Posts("a.example", 0, 2), "News/World")
	a.clock.Add(10)
	a.ingest("b", enginetest.Posts("b.example", 0, 1), "News/World")

	type count struct {
		ID                      string
		Count                   int
		NewestItemTimestampUsec string
	}
	counts := ask[struct {
		Max          int
		UnreadCounts []count
	}](a, "GET unread-count?output=json", "")
	earlier, later := "1700000000000005", "1700000010000005"
	expect(t, "counts", counts.UnreadCounts, []count{{"feed/1", 2, earlier}, {"feed/2", 1, later}, {"user/-/label/News/World", 3, later}, {all, 3, later}})
	expect(t, "max", counts.Max, 3)

	first := ask[itemsAnswer](a, "GET stream/contents/user/-/label/News/World?ot=0&n=2&xt="+isRead+"&ck=1&client=FeedMe", "")
	rest := ask[itemsAnswer](a, "GET stream/contents?s=user/-/label/News/World&ot=0&n=2&c="+first.Continuation, "")
	expect(t, "pages", []any{len(first.Items), len(rest.Items), rest.Continuation}, []any{2, 1, ""})
	a.write("edit-tag", "i="+rest.Items[0].ID+"&a="+isRead)
	a.write("mark-all-as-read", "s="+all+"&ts="+earlier)
	a.expectIDs("s="+all+"&xt="+isRead+"&ot=0", "3")
}

func TestNewsboatSyncsAsWithFreshRSS(t *testing.T) {
	a := newApp(t).logIn("&service=reader&source=newsboat%2F2.38&accountType=HOSTED_OR_GOOGLE&continue=http://www.google.com/")
	a.ingest("a", enginetest.Posts("a.example", 0, 2))
	wasRead := func() bool {
		return slices.Contains(ask[itemsAnswer](a, "GET stream/contents/feed%2F1?n=20", "").Items[0].Categories, isRead)
	}
	token, id := a.do("GET token", ""), long+"0000000000000002"
	a.write("edit-tag", "i="+id+"&a="+isRead+"&r="+isKept+"&ac=edit&T="+token)
	expect(t, "read", wasRead(), true)
	a.write("edit-tag", "i="+id+"&r="+isRead+"&a="+isKept+"&a=user/-/state/com.google/tracking-kept-unread&ac=edit&T="+token+"\n")
	expect(t, "read", wasRead(), false)
	a.mark(library.Star, 2)
	a.write("edit-tag", "i="+id+"&a=user/-/state/com.google/broadcast&ac=edit&T="+token)
	a.write("mark-all-as-read", "s=feed/1&T="+token)
	a.expectIDs("s="+isRead, "2 1")
	a.expectIDs("s="+isStarred, "2")
}
