package web_test

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/server"
	"github.com/idemfeed/idem/internal/web"
)

var wildcard = regexp.MustCompile(`\{\w+\}`)

// everyRoute returns a request for each of the owner's routes.
func (s *site) everyRoute() []*http.Request {
	var requests []*http.Request
	for _, pattern := range web.Patterns() {
		if method, path, found := strings.Cut(pattern, " "); found && !strings.HasPrefix(path, "/static/") {
			request := formRequest(s.url+wildcard.ReplaceAllString(strings.TrimSuffix(path, "{$}"), "1"), url.Values{"mark": {"read"}, "up_to": {"1"}})
			request.Method = method
			requests = append(requests, request)
		}
	}
	return requests
}

func TestEveryRouteNeedsALogin(t *testing.T) {
	s := startSite(t, server.Config{Role: server.Web, Password: "low tide"})
	s.ingest("Harbour News", enginetest.Post(host, 1))
	for _, request := range s.everyRoute() {
		if page := s.do(request).says("Log in"); strings.Contains(page.source, "Harbour") {
			t.Errorf("%s %s reveals a feed without a login", request.Method, request.URL)
		}
	}
	equal(t, "unread", s.unread(), 1)
}

func TestEveryWriteIsRefusedToOtherSites(t *testing.T) {
	s := newSite(t)
	s.ingest("Harbour News", enginetest.Post(host, 1))
	for _, request := range append(s.everyRoute(), formRequest(s.url+"/login", nil)) {
		request.Header.Set("Sec-Fetch-Site", "cross-site")
		if page := s.do(request); request.Method == http.MethodPost {
			page.hasStatus(http.StatusForbidden)
		}
	}
	equal(t, "unread, also after each GET", s.unread(), 1)
}

func TestRedirectsStayUnderTheSubPath(t *testing.T) {
	s := startSite(t, server.Config{Role: server.Web, Base: must(frontend.ParseBase("http://127.0.0.1/news"))})
	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for then, want := range map[string]string{
		"/all?feed=1#e2": "/news/all?feed=1#e2", "https://other.example/": "/news/", "//other.example": "/news/", "": "/news/",
		`/\other.example`: "/news/%5Cother.example", "///other.example": "/news/other.example", "/../up": "/news/up", "/\t/other.example": "/news/",
	} {
		equal(t, then, s.get("/login?then="+url.QueryEscape(then)).Header.Get("Location"), want)
	}
	for _, path := range []string{"/feeds/", "/a/../feeds"} {
		equal(t, path, s.get(path).Header.Get("Location"), "/news/feeds")
	}
}

func TestEveryLinkWorksUnderASubPath(t *testing.T) {
	s := startSite(t, server.Config{Role: server.Web, Base: must(frontend.ParseBase("http://127.0.0.1/news"))})
	s.addSamples()
	// One address of each shape is followed.
	shape := regexp.MustCompile(`\d+|=[^&]*|#.*`)
	queue, seen := []string{"/"}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		for n := range s.get(queue[0]).hasStatus(http.StatusOK).root.Descendants() {
			for _, a := range n.Attr {
				if !slices.Contains([]string{"href", "src", "action"}, a.Key) || strings.HasPrefix(a.Val, "https://") || strings.HasPrefix(a.Val, "#") {
					continue
				}
				path, found := strings.CutPrefix(a.Val, "/news/")
				if !found {
					t.Fatalf("%s links %s", queue[0], a.Val)
				}
				if name := shape.ReplaceAllString(path, ""); a.Key != "action" && !seen[name] {
					queue, seen[name] = append(queue, "/"+path), true
				}
			}
		}
	}
	if len(seen) < 25 {
		t.Errorf("only %d kinds of page were reached", len(seen))
	}
}

func (d *document) secret() string { return valueOf(d.control("input", "Secret"), "value") }

func TestTokenIsShownOnceAndRevoked(t *testing.T) {
	s := newSite(t)
	made := s.get("/settings").press("Make a token", "name", "phone")
	equal(t, "caching", made.Header.Get("Cache-Control"), "no-store")
	must(s.engine.Accounts.Authenticate(t.Context(), made.secret(), "", model.ForAPI))
	later := s.get("/settings")
	equal(t, "shown again", strings.Contains(later.source, made.secret()), false)
	later.press("Revoke phone").says("Revoke the token “phone”?").press("Revoke").says("Revoked.")
	if _, err := s.engine.Accounts.Authenticate(t.Context(), made.secret(), "", model.ForAPI); err == nil {
		t.Error("a revoked token works")
	}
}

func TestShareIsMadeAndRevoked(t *testing.T) {
	s, post := newSite(t), enginetest.Post(host, 1)
	s.ingest("Harbour News", post)
	page := s.get("/sharing").press("Share", "scope", "feed=1", "title", "For friends").says("Feed: Harbour News")
	path := strings.TrimPrefix(page.secret(), s.url)
	equal(t, "the share has the entry", strings.Contains(s.get(path).source, post.Title), true)
	page = page.press("Revoke For friends").says("cannot be undone")
	s.get(path).hasStatus(http.StatusOK)
	page.press("Revoke")
	s.get(path).hasStatus(http.StatusNotFound)
}

func TestFailingHookShowsItsError(t *testing.T) {
	s, receiver := startSite(t, server.Config{Role: server.All}), enginetest.NewOrigin(t)
	address := receiver.URL + "/hook"
	s.ingest("Harbour News", enginetest.Post(host, 0))
	if s.get("/sharing").press("Add webhook", "address", address).secret() == "" {
		t.Error("the hook's secret is not shown")
	}
	s.ingest("Harbour News", enginetest.Post(host, 1))
	hook := func() model.Hook { return must(s.engine.Webhooks.List(t.Context(), s.engine.Library))[0] }
	s.eventually("the hook fails", func() bool { return hook().Failures > 0 })
	failing := s.get("/sharing").says("failed", "404")
	receiver.Handle("/hook", func(http.ResponseWriter, *http.Request) {})
	failing.press("Try now")
	s.eventually("the hook delivers", func() bool { return hook().Failures == 0 })
	s.get("/sharing").says("last delivery").press("Remove " + address).says("Remove this webhook?").press("Remove").omits(address)
}
