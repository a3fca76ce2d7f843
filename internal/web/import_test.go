package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
)

// importReport waits for the end of the import, and returns its page.
func (s *site) importReport(t *testing.T) *document {
	for must(s.engine.ImportStatus(t.Context())).Running {
		time.Sleep(10 * time.Millisecond)
	}
	return s.get("/import")
}

func TestMovingInFromAServerAndOutAgain(t *testing.T) {
	s, miniflux := newSite(t), enginetest.NewOrigin(t)
	form := url.Values{"from": {"miniflux"}, "server": {miniflux.URL}, "server_password": {"key"}}
	s.post("/import/reader", form).hasStatus(http.StatusUnprocessableEntity).says("has no Miniflux at that address", "Move in")

	miniflux.Serve("/v1/me", []byte(`{"id":1}`))
	miniflux.Serve("/v1/feeds", []byte(`[{"id":1,"feed_url":"https://harbour.example/feed","title":"Harbour","rewrite_rules":"nl2br"}]`))
	miniflux.Handle("/v1/entries", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("after_entry_id") == "1" {
			fmt.Fprint(w, `{"total":0,"entries":[]}`)
			return
		}
		fmt.Fprint(w, `{"total":1,"entries":[{"id":1,"feed_id":1,"status":"read","starred":true,"title":"Tides"}]}`)
	})
	s.post("/import/reader", form)
	s.importReport(t).says("1 feed added", "1 entry imported: 0 unread, 1 starred", "nl2br").follow("Check again").says("nl2br")

	other := newSite(t)
	other.upload(s.get("/feeds").follow("Export all").source)
	other.importReport(t).says("1 feed added")
	other.get("/starred").says("Tides")
}
