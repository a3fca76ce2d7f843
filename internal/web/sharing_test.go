package web_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
)

func TestWideningAShareAsksAndNamesTheFeeds(t *testing.T) {
	s, post := newSite(t), enginetest.Post(host, 1)
	s.ingest("Salaries", post)
	s.check(s.engine.Refile(t.Context(), 1, []string{"Paid"}, nil))
	s.check(s.engine.SaveView(t.Context(), model.View{Name: "Open", Query: "-folder:Paid"}))
	share := must(s.engine.Outputs.AddShare(t.Context(), s.engine.Library, "", model.Scope{View: "Open"}))
	isShared := func() bool { return strings.Contains(s.get(share.Path("")).source, post.Title) }

	s.get("/feeds/1/edit").press("Save", "folders", "Later").says("Share 1", "Salaries")
	// The general question about dissolving is no answer to this one.
	question := s.get("/feeds?folder=Paid").press("Rename", "name", "").press("Dissolve").says("Share 1", "Salaries")
	equal(t, "shared before the answer", isShared(), false)
	question.press("Go ahead")
	equal(t, "shared after the answer", isShared(), true)
}

func TestAHookWithATemplateIsSentATest(t *testing.T) {
	s, receiver := newSite(t), enginetest.NewOrigin(t)
	address, received := receiver.URL+"/hook", make(chan string, 1)
	page := s.get("/sharing").press("Add webhook", "address", address, "body", "{{.Titel}}").says("unknown field").
		press("Add webhook", "body", "{{.Feed}}", "on", "starred", "headers", "X-Key: sesame\r\n").says("starred entries", "X-Key").omits("sesame")
	page = page.press("Send a test to " + address).says("404")
	receiver.Handle("/hook", func(_ http.ResponseWriter, r *http.Request) {
		received <- r.Header.Get("X-Key") + " " + string(must(io.ReadAll(r.Body)))
	})
	page.press("Send a test to " + address).says("accepted the test")
	equal(t, "the request", <-received, "sesame Idem")
}
