package greader

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/idemfeed/idem/internal/auth"
	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/picture"
)

// The names are repeated here, so that a typo in the code's constants fails the tests.
const (
	all       = "user/-/state/com.google/reading-list"
	isRead    = "user/-/state/com.google/read"
	isStarred = "user/-/state/com.google/starred"
	isKept    = "user/-/state/com.google/kept-unread"
	long      = "tag:google.com,2005:reader/item/"
)

// app talks to a server on a fresh database. It sends what it is given, unescaped.
type app struct {
	t      *testing.T
	engine *enginetest.Engine
	url    string
	auth   string
	// clock is the engine's, in seconds since 1970.
	clock atomic.Int64
}

const start = 1_700_000_000

func newApp(t *testing.T) *app {
	t.Helper()
	a := &app{t: t}
	a.clock.Store(start)
	a.engine = enginetest.Open(t, enginetest.Database(t), engine.Options{Now: func() time.Time { return time.Unix(a.clock.Load(), 5000) }})
	gate := auth.New(a.engine.Accounts, auth.Options{User: "idem", Password: "open sesame&="})
	server := httptest.NewServer(New(a.engine.Libraries, gate, frontend.Base{}, picture.Proxy{}, slog.New(slog.NewTextHandler(t.Output(), nil))))
	t.Cleanup(server.Close)
	a.url = server.URL
	return a
}

func (a *app) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

// send takes a method and a path, which is below /reader/api/0/ unless it starts with a slash.
func (a *app) send(request, body string) (int, string) {
	a.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	if !strings.HasPrefix(path, "/") {
		path = "/reader/api/0/" + path
	}
	r, err := http.NewRequestWithContext(a.t.Context(), method, a.url+path, strings.NewReader(body))
	a.must(err)
	if a.auth != "" {
		r.Header.Set("Authorization", "GoogleLogin auth="+a.auth)
	}
	if r.Header.Set("Content-Type", "application/x-www-form-urlencoded"); strings.HasPrefix(body, "<") {
		r.Header.Set("Content-Type", "text/xml")
	}
	answer, err := http.DefaultTransport.RoundTrip(r) // which follows no redirect
	a.must(err)
	defer func() { _ = answer.Body.Close() }()
	text, err := io.ReadAll(answer.Body)
	a.must(err)
	return answer.StatusCode, string(text)
}

func (a *app) do(request, body string) string {
	a.t.Helper()
	status, text := a.send(request, body)
	if status != http.StatusOK {
		a.t.Fatalf("%s %.80s: %d %s", request, body, status, text)
	}
	return text
}

func (a *app) write(path, body string) {
	a.t.Helper()
	expect(a.t, path, a.do("POST "+path, body), "OK")
}

// logIn reads the answer as strictly as NetNewsWire does.
func (a *app) logIn(more string) *app {
	a.t.Helper()
	for line := range strings.SplitSeq(a.do("POST /accounts/ClientLogin", "Email=idem&Passwd=open%20sesame%26%3D"+more), "\n") {
		if parts := strings.Split(line, "="); len(parts) == 2 && parts[0] == "Auth" {
			a.auth = parts[1]
		}
	}
	return a
}

// ask decodes an answer. No answer may hold a null, and T's types must fit.
func ask[T any](a *app, request, body string) (answer T) {
	a.t.Helper()
	text := a.do(request, body)
	if strings.Contains(text, ":null") {
		a.t.Errorf("%s has a null: %s", request, text)
	}
	a.must(json.Unmarshal([]byte(text), &answer))
	return answer
}

// The answers as apps decode them.
type (
	idsAnswer struct {
		ItemRefs     []struct{ ID string }
		Continuation *string
	}
	itemsAnswer struct {
		ID           string
		Updated      int64
		Items        []itemAnswer
		Continuation string
	}
	itemAnswer struct {
		ID, Title, Author            string
		Published, Updated           int64
		CrawlTimeMsec, TimestampUsec string
		Summary                      struct{ Content string }
		Canonical, Alternate         []hrefAnswer
		Categories                   []string
		Origin                       struct{ StreamID, Title, HTMLURL string }
		Enclosure                    []hrefAnswer
	}
	hrefAnswer struct {
		Href, Type string
		Length     int
	}
	tagAnswer struct{ ID, Label, Type string }
)

// ids follows the continuations of stream/items/ids, and joins the ids by spaces.
func (a *app) ids(query string) string {
	a.t.Helper()
	var ids []string
	for next := ""; ; {
		page := ask[idsAnswer](a, "GET stream/items/ids?"+query+next, "")
		for _, ref := range page.ItemRefs {
			ids = append(ids, ref.ID)
		}
		if page.Continuation == nil {
			return strings.Join(ids, " ")
		}
		next = "&c=" + *page.Continuation
	}
}

func (a *app) expectIDs(query, want string) {
	a.t.Helper()
	expect(a.t, query, a.ids(query), want)
}

// subscriptions formats each subscription as its id, title and labels.
func (a *app) subscriptions() (list []string) {
	a.t.Helper()
	type subscription struct {
		ID, Title  string
		Categories []tagAnswer
	}
	for _, s := range ask[struct{ Subscriptions []subscription }](a, "GET subscription/list?output=json", "").Subscriptions {
		line := s.ID + " " + s.Title
		for _, category := range s.Categories {
			expect(a.t, "a category's id", category.ID, "user/-/label/"+category.Label)
			line += " [" + category.Label + "]"
		}
		list = append(list, line)
	}
	return list
}

// ingest makes one poll of a feed, which it files in the folders.
func (a *app) ingest(name string, items []enginetest.Item, folders ...string) {
	a.t.Helper()
	head := `<title>` + strings.ToUpper(name[:1]) + `</title><link href="https://site.example/"/>`
	poll, err := a.engine.Ingest(a.t.Context(), name, enginetest.Atom(head, items...), time.Time{})
	a.must(err)
	a.must(a.engine.Refile(a.t.Context(), poll.FeedID, folders, nil))
}

func (a *app) mark(mark library.Mark, keys ...model.Key) {
	a.t.Helper()
	a.must(a.engine.Mark(a.t.Context(), mark, keys...))
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
