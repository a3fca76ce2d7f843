package web_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
)

func TestAButtonFetchesTheWholeArticle(t *testing.T) {
	s, origin := newSite(t), enginetest.NewOrigin(t)
	post := enginetest.Item{ID: "1", Title: "Tides", Link: origin.URL + "/tides", Text: "Only a teaser."}
	must(s.engine.Add(t.Context(), origin.Serve("/feed", enginetest.Atom("", post)), model.Settings{}))
	refused := s.get(entryPath(1)).press("Fetch the whole article").hasStatus(http.StatusUnprocessableEntity).says("404", post.Text)

	origin.Serve("/tides", []byte(`<article><p onclick="steal()">The new tables cover the outer harbour, for the first time since the flood.</p></article>`))
	refused.press("Fetch the whole article").says("outer harbour").omits(post.Text).follow("Show the feed’s text").says(post.Text).omits("outer harbour")

	s.get("/feeds/1/edit").press("Save", "selector", "article")
	if f := s.feed(1); !f.FullText || f.Selector != "article" {
		t.Errorf("the settings are %+v", f)
	}
	s.get("/settings").says("Save disk space")
	s.post("/pruning", url.Values{"after": {"1y"}}).says("Saved.")
	if after := must(s.engine.Maintenance.PruneAfter(t.Context())); after != "1y" {
		t.Errorf("entries are pruned after %q", after)
	}
}
