package importer_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/library"
)

// BenchmarkImport imports 200,000 entries of 200 feeds from a server that answers
// as Miniflux does. That server's time and memory are part of the result.
func BenchmarkImport(b *testing.B) {
	const entries, feeds = 200_000, 200
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		list := []object{}
		var answer any = object{"id": 1}
		switch r.URL.Path {
		case "/v1/feeds":
			for n := range feeds {
				list = append(list, object{"id": n, "feed_url": fmt.Sprintf("https://site%d.example/feed", n)})
			}
			answer = list
		case "/v1/entries":
			after, _ := strconv.Atoi(r.FormValue("after_entry_id"))
			for id := after + 1; id <= min(after+must(strconv.Atoi(r.FormValue("limit"))), entries); id++ {
				item := enginetest.Post(fmt.Sprintf("site%d.example", id%feeds), id)
				list = append(list, object{
					"id": id, "feed_id": id % feeds, "hash": item.ID, "title": item.Title, "url": item.Link, "published_at": item.Date,
					"content": strings.Repeat(item.Text, 4000/len(item.Text)+1), "status": []string{"read", "unread"}[id%10/9], "starred": id%100 == 0,
				})
			}
			answer = object{"total": entries - after, "entries": list}
		}
		_ = json.NewEncoder(w).Encode(answer)
	}))
	defer server.Close()
	var memory runtime.MemStats
	for b.Loop() {
		source := must(importer.Connect(b.Context(), importer.Login{Kind: importer.Miniflux, Address: server.URL, Password: "key"}))
		imported := must(enginetest.New(b).ImportFrom(b.Context(), source, func(library.Imported) { runtime.ReadMemStats(&memory) }))
		source.Close()
		expect(b, "entries", imported.Entries, entries)
	}
	b.ReportMetric(float64(memory.Sys)/1e6, "MB-from-system")
}
