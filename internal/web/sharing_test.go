package web_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/webhook"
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

func TestChromiumAsksBeforeItRevokesAShareOrRemovesAHook(t *testing.T) {
	b := newSite(t).newTab()
	must(b.engine.Outputs.AddShare(t.Context(), b.engine.Library, "Ours", model.Scope{}))
	must(b.engine.Webhooks.Add(t.Context(), b.engine.Library, webhook.Spec{Address: enginetest.NewOrigin(t).URL}))
	left := func() int {
		return len(must(b.engine.Outputs.Shares(t.Context(), b.engine.Library))) + len(must(b.engine.Webhooks.List(t.Context(), b.engine.Library)))
	}
	for i, action := range []string{"/shares/1/revoke", "/hooks/1/remove"} {
		b.open("/sharing")
		b.click("[action='" + action + "'] button")
		b.sees(".question", "cannot be undone")
		equal(t, "shares and hooks before the answer", left(), 2-i)
		b.click(".question button")
		b.sees(".notice", "Re")
		equal(t, "shares and hooks after it", left(), 1-i)
	}
}
