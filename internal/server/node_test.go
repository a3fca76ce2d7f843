package server

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

const (
	password   = "open-sesame"
	formHeader = "Content-Type: application/x-www-form-urlencoded"
)

// node is a running server.
type node struct {
	t      *testing.T
	engine *enginetest.Engine
	// url has no sub-path.
	url       string
	logFile   string
	transport *http.Transport
	// stop returns once the server has stopped.
	stop func()
}

func startNode(t *testing.T, database string, config Config) *node {
	t.Helper()
	n := &node{
		t: t, engine: enginetest.Open(t, database, engine.Options{}),
		logFile: filepath.Join(t.TempDir(), "log"), transport: &http.Transport{MaxIdleConnsPerHost: 100},
	}
	log, err := os.Create(n.logFile)
	must(t, err)
	config.Listen, config.User = "127.0.0.1:0", "idem"
	config.Logger = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	s, err := Listen(config)
	must(t, err)
	n.url = strings.TrimSuffix(s.URL(), config.Base.Path())
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- s.Serve(ctx, n.engine.Engine) }()
	n.stop = sync.OnceFunc(func() {
		n.transport.CloseIdleConnections()
		cancel()
		if err := cmp.Or(<-done, log.Close()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(n.stop)
	return n
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func baseOf(t *testing.T, address string) frontend.Base {
	t.Helper()
	base, err := frontend.ParseBase(address)
	must(t, err)
	return base
}

// answer has the status 0 if the request failed, and then the error as its body.
type answer struct {
	status int
	header http.Header
	body   string
}

// send takes a method and a path, and headers as lines. It follows no redirect.
func (n *node) send(request, body string, headers ...string) answer {
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequest(method, n.url+path, strings.NewReader(body))
	if err != nil {
		return answer{body: err.Error()}
	}
	for _, line := range headers {
		name, value, _ := strings.Cut(line, ": ")
		r.Header.Set(name, value)
	}
	r.Host = r.Header.Get("Host")
	response, err := n.transport.RoundTrip(r)
	if err != nil {
		return answer{body: err.Error()}
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return answer{body: err.Error()}
	}
	return answer{response.StatusCode, response.Header, string(text)}
}

// expect sends a request, and checks its status and that its body has some words.
func (n *node) expect(status int, words, request, body string, headers ...string) answer {
	n.t.Helper()
	a := n.send(request, body, headers...)
	if a.status != status || !strings.Contains(a.body, words) {
		n.t.Errorf("%s %.80q: %d %.300q, want %d and %q", request, headers, a.status, a.body, status, words)
	}
	return a
}

// logins returns a header for the web reader, one for the JSON API and one for apps.
func (n *node) logins() (web, api, app string) { n.t.Helper(); return n.loginsOf("idem", password) }

func (n *node) loginsOf(name, password string) (web, api, app string) {
	n.t.Helper()
	account, err := n.engine.Accounts.Named(n.t.Context(), name)
	must(n.t, err)
	cookie, _, _ := strings.Cut(n.expect(303, "", "POST /login", "username="+name+"&password="+password, formHeader).header.Get("Set-Cookie"), ";")
	_, secret, _ := strings.Cut(n.expect(200, "", "POST /accounts/ClientLogin", "Email="+name+"&Passwd="+password).body, "Auth=")
	_, token, err := n.engine.Accounts.NewToken(n.t.Context(), account.ID, model.ForAPI, "test", 0)
	must(n.t, err)
	return "Cookie: " + cookie, "Authorization: Bearer " + token, "Authorization: GoogleLogin auth=" + strings.TrimSpace(secret)
}

func (n *node) log() string {
	text, err := os.ReadFile(n.logFile)
	must(n.t, err)
	return string(text)
}

func (n *node) ingest(posts int) {
	n.t.Helper()
	_, err := n.engine.Ingest(n.t.Context(), "a", enginetest.Atom("", enginetest.Posts("a.example", 0, posts)...), time.Time{})
	must(n.t, err)
}

func waitFor(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

// importFeeds subscribes to the paths /0, /1 and so on of an origin.
func importFeeds(t *testing.T, e *enginetest.Engine, origin *enginetest.Origin, feeds int) {
	t.Helper()
	var outlines strings.Builder
	for f := range feeds {
		fmt.Fprintf(&outlines, `<outline xmlUrl="%s/%d"/>`, origin.URL, f)
	}
	_, err := e.Import(t.Context(), []byte("<opml><body>"+outlines.String()+"</body></opml>"))
	must(t, err)
}
