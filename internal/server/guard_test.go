package server

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

// everyFrontend has a request for each.
var everyFrontend = []string{"GET /", "GET /api/v1/feeds", "GET /reader/api/0/token", "GET /clean/X.atom", "GET /metrics", "GET /healthz"}

func TestOnlyThisMachineIsServedWithoutAPassword(t *testing.T) {
	for _, test := range []struct {
		listen, base string
		refused      bool
	}{
		{"127.0.0.1:1", "", false}, {"[::1]:1", "", false}, {"1", "http://localhost/idem", false},
		{":1", "", true}, {"", "", true}, {"0.0.0.0:1", "", true}, {"[::]:1", "", true}, {"192.0.2.1:1", "", true},
		{"127.0.0.1:1", "https://example.org", true}, {"127.0.0.1:1", "http://localhost.example.org", true},
	} {
		config := Config{Listen: test.listen, Base: baseOf(t, test.base)}
		_, without := config.address()
		config.Password = password
		_, with := config.address()
		if errors.Is(without, ErrNeedsPassword) != test.refused || with != nil {
			t.Errorf("%+v: %v without a password, %v with one", test, without, with)
		}
	}
}

func TestForeignHostsAndProxiesAreRefused(t *testing.T) {
	n := startNode(t, enginetest.Database(t), Config{Role: Web})
	for _, host := range []string{"localhost:8080", "LOCALHOST.", "idem.localhost", "127.0.0.2", "[::1]:8080"} {
		n.expect(200, "", "GET /", "", "Host: "+host)
	}
	for _, request := range everyFrontend {
		for _, host := range []string{"example.org", "localhost.example.org", "127.0.0.1.example.org:8080", "0.0.0.0"} {
			n.expect(403, "--base-url", request, "", "Host: "+host)
		}
		for _, header := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP", "Via"} {
			n.expect(403, "IDEM_PASSWORD", request, "", header+": x")
		}
	}
	n.expect(403, `{"error":`, "GET /api/v1/feeds", "", "Host: example.org")

	reachable, err := newGuard(Config{Password: password}, nil, false)
	must(t, err)
	must(t, reachable.check(httptest.NewRequest(http.MethodGet, "http://nas.example/", nil), false))
}

func TestASecondAccountClosesAServerWithoutAPassword(t *testing.T) {
	n := startNode(t, enginetest.Database(t), Config{Role: Web})
	_, secret, _ := strings.Cut(n.expect(200, "", "POST /accounts/ClientLogin", "Email=anybody&Passwd=anything").body, "Auth=")
	app := "Authorization: GoogleLogin auth=" + strings.TrimSpace(secret)
	n.expect(200, `"idem"`, "GET /reader/api/0/user-info", "", app)

	_, err := n.engine.Accounts.Add(t.Context(), account.Draft{Name: "ann", Password: password})
	must(t, err)
	n.expect(303, "", "GET /", "")
	n.expect(401, "", "GET /api/v1/feeds", "")
	n.expect(401, "", "GET /metrics", "")
	n.expect(401, "", "GET /reader/api/0/user-info", "", app)
	n.expect(401, "", "POST /login", "username=idem&password=", formHeader)
	n.expect(401, "", "POST /accounts/ClientLogin", "Email=idem&Passwd="+password)
	_, _, hers := n.loginsOf("ann", password)
	n.expect(200, `"userId":"2","userName":"ann"`, "GET /reader/api/0/user-info", "", hers, "X-Forwarded-For: 192.0.2.1")
}

func TestCrossSiteWritesAreRefused(t *testing.T) {
	n := startNode(t, enginetest.Database(t), Config{Role: Web})
	n.ingest(1)
	for _, header := range []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site", "Origin: https://example.org", "Origin: null"} {
		n.expect(403, "another site", "POST /entries/1/mark", "mark=read", formHeader, header)
		n.expect(403, "another site", "POST /api/v1/marks/all", "", header)
		n.expect(401, "token", "POST /api/v1/marks/all", "", header, "Authorization: Bearer unknown")
		n.expect(401, "GoogleLogin", "POST /api/greader.php/reader/api/0/mark-all-as-read", "s=feed/1", formHeader, header)
		n.expect(403, "idem token add", "POST /accounts/ClientLogin", "Email=idem&Passwd=x", formHeader, header)
		n.expect(403, "idem token add", "GET /accounts/ClientLogin?Email=idem&Passwd=x", "", header)
		n.expect(200, `"unread":1`, "GET /api/v1/counts", "", header)
	}
	n.expect(303, "", "POST /entries/1/mark", "mark=read", formHeader, "Origin: "+n.url)
	n.expect(200, `"unread":0`, "GET /api/v1/counts", "")
}

func TestAPasswordClosesEveryFrontend(t *testing.T) {
	n := startNode(t, enginetest.Database(t), Config{Role: Web, Password: password})
	for i, status := range []int{303, 401, 401, 404, 401, 200} {
		header := n.expect(status, "", everyFrontend[i], "").header
		policy := header.Get("Content-Security-Policy")
		if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") ||
			header.Get("X-Content-Type-Options") != "nosniff" || header.Get("Referrer-Policy") != "same-origin" {
			t.Errorf("%s: %v", everyFrontend[i], header)
		}
	}
}

func TestBehindAProxyUnderASubPath(t *testing.T) {
	for _, strips := range []bool{false, true} {
		n := startNode(t, enginetest.Database(t), Config{Role: Web, Password: password, Base: baseOf(t, "https://example.org/idem/")})
		n.ingest(1)
		web, api, app := n.logins()
		target, err := url.Parse(n.url)
		must(t, err)
		var proxy http.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target) // which replaces the Host
			r.SetXForwarded()
		}}
		if strips {
			proxy = http.StripPrefix("/idem", proxy)
		}
		n.expect(200, "ok", "GET /healthz", "", "Host: example.org")
		n.expect(403, "", "GET /healthz", "", "Host: example.com")
		front := httptest.NewServer(proxy)
		t.Cleanup(front.Close)
		n.url = front.URL

		if to := n.expect(303, "", "GET /idem", "").header.Get("Location"); to != "/idem/login" {
			t.Errorf("redirected to %q", to)
		}
		for _, link := range regexp.MustCompile(`(?:href|src|action)="(/[^"]*)`).FindAllStringSubmatch(n.expect(200, "/idem/entries/1", "GET /idem/", "", web).body, -1) {
			if !strings.HasPrefix(link[1], "/idem/") {
				t.Errorf("a link leads to %q", link[1])
			}
		}
		n.expect(303, "", "POST /idem/entries/1/mark", "mark=read", web, formHeader, "Origin: https://example.org")
		n.expect(200, "item/0000000000000001", "GET /idem/reader/api/0/stream/contents/feed%2F1", "", app)
		n.expect(200, "idem", "GET /idem//reader/api/0/user-info", "", app)
		n.expect(204, "", "PUT /idem/api/v1/views/a%2Fb", `{"query":"is:read"}`, api)
		n.expect(201, `"https://example.org/idem/clean/`, "POST /idem/api/v1/shares", `{"view":"a/b"}`, api)
	}
}

func TestSizeIsBounded(t *testing.T) {
	n := startNode(t, enginetest.Database(t), Config{Role: Web})
	n.expect(431, "", "GET /", "", "X-Padding: "+strings.Repeat("x", 2*maxHeaderSize))
	for name, request := range map[string]string{
		"announced": fmt.Sprintf("Content-Length: %d\r\n\r\n", maxBodySize+1),
		"chunked":   fmt.Sprintf("Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n", maxBodySize+1, strings.Repeat(" ", maxBodySize+1)),
	} {
		conn, err := net.Dial("tcp", strings.TrimPrefix(n.url, "http://"))
		must(t, err)
		if status := exchange(conn, "POST /api/v1/opml HTTP/1.1\r\nHost: localhost\r\n"+request); status != 413 {
			t.Errorf("%s: %d", name, status)
		}
	}
}

// exchange sends a request as it stands, and returns the answer's status, or 0.
func exchange(conn net.Conn, request string) int {
	defer func() { _ = conn.Close() }()
	_, _ = io.WriteString(conn, request) // the server may answer before it has read all
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return 0
	}
	_ = response.Body.Close()
	return response.StatusCode
}

// pipeListener is an in-memory listener, so that a test can use a fake clock.
type pipeListener chan net.Conn

func (p pipeListener) Addr() net.Addr { return &net.UnixAddr{} }
func (p pipeListener) Close() error   { close(p); return nil }
func (p pipeListener) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func TestTimeIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := Config{Logger: slog.New(slog.DiscardHandler)}
		guard, err := newGuard(config, nil, true)
		must(t, err)
		stalling := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, err := io.ReadAll(r.Body)
			if err != nil {
				err = frontend.BadBody(err)
			} else {
				<-r.Context().Done()
				err = r.Context().Err()
			}
			status, message := frontend.Explain(config.Logger, r, err)
			http.Error(w, message, status)
		})
		server := newHTTPServer(&router{config: config, guard: guard, metrics: newMetrics(nil), mounts: []mount{{handler: stalling}}}, config.Logger)
		listener := make(pipeListener)
		go func() { _ = server.Serve(listener) }()
		defer func() { _ = server.Close() }()
		for _, test := range []struct {
			rest   string
			status int
			after  time.Duration
		}{
			{"", 0, headerTimeout},
			{"Content-Length: 2\r\n\r\nx", 408, readTimeout},
			{"Content-Length: 1\r\n\r\nx", 503, workTimeout},
		} {
			ours, theirs := net.Pipe()
			listener <- theirs
			began := time.Now()
			if status := exchange(ours, "POST / HTTP/1.1\r\nHost: localhost\r\n"+test.rest); status != test.status || time.Since(began) != test.after {
				t.Errorf("%+v: %d after %v", test, status, time.Since(began))
			}
		}
	})
}

func TestNoSecretIsLoggedOrCounted(t *testing.T) {
	n, origin := startNode(t, enginetest.Database(t), Config{Role: All, Password: password}), enginetest.NewOrigin(t)
	web, api, app := n.logins()
	address := strings.Replace(origin.URL, "//", "//ann:feed-secret@", 1) + "/path-secret?key=query-secret"
	n.expect(200, `"added":1`, "POST /api/v1/opml", `<opml><body><outline xmlUrl="`+address+`"/></body></opml>`, api)
	n.expect(422, "", "POST /api/v1/feeds", `{"feed":"`+address+`"}`, api)
	n.expect(200, "", "GET /reader/api/0/stream/contents/feed/"+url.PathEscape(address), "", app)
	n.expect(401, "", "GET /accounts/ClientLogin?Email=typed-secret&Passwd=wrong-secret", "")
	n.expect(200, "", "GET /search?q=query-secret", "", web)
	share, err := n.engine.Outputs.AddShare(t.Context(), n.engine.Library, "", model.Scope{})
	must(t, err)
	n.expect(200, "", "GET "+share.Path("atom"), "")
	waitFor(t, "the poll", func() bool {
		return strings.Contains(n.send("GET /metrics", "", api).body, `idem_polls_total{outcome="failed"} 1`)
	})
	metrics := n.expect(200, `idem_feeds{state="failing"} 1`, "GET /metrics", "", api).body

	// Failures are logged at more length than successes.
	must(t, n.engine.Close())
	n.expect(503, "database", "GET /healthz", "")
	n.expect(500, "log", "GET "+share.Path("atom"), "")
	n.expect(500, "", "GET /search?q=query-secret", "", web)
	n.stop()
	log := n.log()
	for _, secret := range []string{"-secret", password, share.Secret, web[len(web)-20:], api[len(api)-20:], app[len(app)-20:]} {
		if strings.Contains(log+metrics, secret) {
			t.Errorf("%q is in:\n%s", secret, log)
		}
	}
	for _, event := range []string{"login failed", "poll failed", "a request failed", "route=/clean/{secret}"} {
		if !strings.Contains(log, event) {
			t.Errorf("%q is not in:\n%s", event, log)
		}
	}
}
