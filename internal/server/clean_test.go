package server

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

func TestCleanFeedsAnswer(t *testing.T) {
	e := enginetest.New(t)
	base, _ := frontend.ParseBase("https://example.org/idem")
	share, err := e.Outputs.AddShare(t.Context(), e.Library, "Ours", model.Scope{})
	if err != nil {
		t.Fatal(err)
	}
	ask := func(method, path, tag string, status int, words string) http.Header {
		t.Helper()
		request, answer := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
		request.Header.Set("If-None-Match", tag)
		cleanFeeds(e.Outputs, base, slog.New(slog.DiscardHandler)).ServeHTTP(answer, request)
		if got := answer.Header().Get("Content-Type") + answer.Body.String(); answer.Code != status || !strings.Contains(got, words) {
			t.Errorf("%s %s gave %d and %s, want %d and %q", method, path, answer.Code, got, status, words)
		}
		return answer.Header()
	}
	atom := share.Path("atom")
	tag := ask("GET", atom, "", 200, `href="https://example.org/idem`+atom).Get("ETag")
	ask("GET", atom, `"other", `+tag, 304, "")
	ask("HEAD", atom, strings.TrimPrefix(tag, "W/"), 304, "")
	ask("GET", share.Path("rss"), tag, 200, "application/rss+xml; charset=utf-8<?xml")
	ask("GET", share.Path("json"), tag, 200, "application/feed+json")
	ask("GET", share.Path("html"), "", 404, ".atom, .rss or .json")
	ask("GET", model.SharePrefix, "", 404, "mistyped")
	ask("GET", atom+"?before=7", "", 200, atom+`" rel="first"`)
	ask("GET", atom+"?before=x", "", 404, "no such page")
	ask("POST", atom, "", 405, "use GET")

	post := enginetest.Post("blog.example", 0)
	if _, err := e.Ingest(t.Context(), "blog", enginetest.Atom("", post), time.Time{}); err != nil {
		t.Fatal(err)
	}
	tag = ask("GET", atom, tag, 200, post.ID).Get("ETag")
	if _, err := e.Ingest(t.Context(), "busy", enginetest.Atom("", enginetest.Posts("busy.example", 1, 1001)...), time.Time{}); err != nil {
		t.Fatal(err)
	}
	ask("GET", share.Path("json"), "", 200, `"next_url": "https://example.org/idem`+share.Path("json")+`?before=2"`)
	ask("GET", atom+"?before=2", "", 200, post.ID)
	if err := e.Outputs.RevokeShare(t.Context(), e.Library, share.ID); err != nil {
		t.Fatal(err)
	}
	ask("GET", atom, tag, 404, "revoked")
}
