package importer_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/importer"
)

// fakeFreshRSS answers as FreshRSS's greader.php does: ids are microseconds, a
// continuation is the last id, and the reading list leaves out an archived feed.
// It gives 3 ids to a page, and fails like PHP out of memory for more than 4 items.
func fakeFreshRSS(t *testing.T) string {
	const firstID, items, archived = 1578673009998440, 10, 9
	feedOf := func(n int64) string { return map[bool]string{true: "feed/2", false: "feed/1"}[n == archived] }
	mux := http.NewServeMux()
	handle := func(pattern string, answer func(*http.Request) object) {
		mux.HandleFunc("/api/greader.php/reader/api/0/"+pattern, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "GoogleLogin auth=ann/1" {
				w.WriteHeader(http.StatusUnauthorized)
			} else if body := answer(r); body == nil {
				w.WriteHeader(http.StatusInternalServerError)
			} else {
				_ = json.NewEncoder(w).Encode(body)
			}
		})
	}
	mux.HandleFunc("POST /api/greader.php/accounts/ClientLogin", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "SID=ann/1\nLSID=null\nAuth=ann/1\n")
	})
	handle("subscription/list", func(*http.Request) object {
		folders := []object{{"id": "user/-/label/Sea", "label": "Sea"}}
		return object{"subscriptions": []object{
			{"id": "feed/1", "title": "Wind ＆ tide", "url": site + "/1", "categories": folders},
			{"id": "feed/2", "title": "Archived", "url": site + "/2", "categories": folders},
		}}
	})
	handle("stream/items/ids", func(r *http.Request) object {
		after, _ := strconv.ParseInt(r.FormValue("c"), 10, 64)
		refs := []object{}
		for n := max(after+1-firstID, 0); n < items; n++ {
			if stream := r.FormValue("s"); stream == feedOf(n) || strings.HasSuffix(stream, "reading-list") && n != archived {
				if refs = append(refs, object{"id": fmt.Sprint(firstID + n)}); len(refs) == 3 {
					return object{"itemRefs": refs, "continuation": fmt.Sprint(firstID + n)}
				}
			}
		}
		return object{"itemRefs": refs}
	})
	handle("stream/items/contents", func(r *http.Request) object {
		if _ = r.ParseForm(); len(r.PostForm["i"]) > 4 {
			return nil
		}
		var found []object
		for _, id := range r.PostForm["i"] {
			n := must(strconv.ParseInt(path.Base(id), 16, 64)) - firstID
			categories := []string{"user/-/state/com.google/reading-list", "user/-/label/Sea"}
			if n == 0 {
				categories = append(categories, "user/-/state/com.google/read", "user/-/state/com.google/starred", "user/-/label/Later")
			}
			found = append(found, object{
				"id": id, "crawlTimeMsec": "1578673009998", "published": 1578672000 + n, "title": fmt.Sprint("＜b＞ ", n), "categories": categories,
				"alternate": []object{{"href": fmt.Sprint(site, "/", n)}}, "summary": object{"content": "Text"}, "origin": object{"streamId": feedOf(n)},
			})
		}
		return object{"items": found}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + "/api/greader.php"
}

func TestFreshRSS(t *testing.T) {
	u := newUser(t)
	login := importer.Login{Kind: importer.GoogleReader, Address: fakeFreshRSS(t), User: "ann", Password: password}
	imported := u.importFrom(must(importer.Connect(t.Context(), login)))
	expect(t, "counts", []int{imported.Added, imported.Entries, imported.Unread, len(imported.Warnings)}, []int{2, 10, 9, 2})
	expectWarning(t, imported, `the label "Later" of 1 entry`)
	u.expectTitles("starred", starred, "<b> 0")
	expect(t, "feeds", []string{u.entry("<b> 0").FeedTitle, u.entry("<b> 9").FeedTitle}, []string{"Wind & tide", "Archived"})
}
