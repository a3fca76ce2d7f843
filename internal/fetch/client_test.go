package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestConditionalGet(t *testing.T) {
	const modified = "Friday, 06-Mar-26 12:00:00 GMT"
	server := serve(t, privateIP, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "visitor=1")
		if r.Header.Get("Cookie") != "" || r.UserAgent() != "Test/1" || r.RequestURI != "/f?b=1&a=%7e;c=%C3%A9%20x" {
			t.Errorf("request for %s with %v", r.RequestURI, r.Header)
		}
		if r.Header.Get("If-None-Match") == `W/"1"` && r.Header.Get("If-Modified-Since") == modified {
			w.Header().Set("ETag", `"2"`)
			w.Header().Set("Cache-Control", "max-age=60")
			w.WriteHeader(http.StatusNotModified)
			return
		}
		w.Header().Set("ETag", `W/"1"`)
		w.Header().Set("Last-Modified", modified)
		w.Header().Set("Content-Type", `Text/XML; Charset="Shift_JIS"`)
		_, _ = io.WriteString(w, document)
	})
	c, _ := newClient(t, Options{UserAgent: "Test/1"})
	address := server.URL + "/f?b=1&a=%7e;c=é x"

	ignoreHeader := cmpopts.IgnoreFields(Response{}, "Header")
	first := mustGet(t, c, Request{URL: address})
	want := &Response{Status: 200, Body: []byte(document), ContentType: "text/xml", Charset: "Shift_JIS", URL: address, Reach: ReachPrivate, ETag: `W/"1"`, LastModified: modified}
	if diff := cmp.Diff(want, first, ignoreHeader); diff != "" {
		t.Error(diff)
	}
	second := mustGet(t, c, Request{URL: address, ETag: first.ETag, LastModified: first.LastModified})
	want = &Response{Status: 304, NotModified: true, URL: address, Reach: ReachPrivate, ETag: `"2"`, LastModified: modified, Lifetime: time.Minute}
	if diff := cmp.Diff(want, second, ignoreHeader); diff != "" {
		t.Error(diff)
	}
}

func TestRedirects(t *testing.T) {
	base := serve(t, privateIP, func(w http.ResponseWriter, r *http.Request) {
		if r.Referer() != "" {
			t.Error("a Referer was sent")
		}
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusPermanentRedirect)
		case "/gone":
			w.WriteHeader(http.StatusGone)
		default:
			hops(w, r)
		}
	}).URL
	end := base + "/end"
	c, _ := newClient(t, Options{})
	for address, want := range map[string]string{
		via(base, end):                 "",
		moved(base, "/end#top"):        end,
		moved(base, moved(base, end)):  end,
		moved(base, via(base, end)):    via(base, end),
		via(base, moved(base, end)):    "",
		moved(base, "//me:x@"+end[7:]): end,
	} {
		if got := mustGet(t, c, Request{URL: address}); got.PermanentURL != want || got.URL != end {
			t.Errorf("%s: moved to %q and ended at %q, want %q", address, got.PermanentURL, got.URL, want)
		}
	}
	for address, want := range map[string]Kind{
		base + "/loop":             TooManyRedirects,
		via(base, "file:///feed"):  BadRedirect,
		moved(base, "/gone"):       Gone,
		via(base, "/gone"):         BadStatus,
		"ftp" + base[len("http"):]: BadAddress,
	} {
		_ = mustFail(t, c, Request{URL: address}, want)
	}
}

func TestCredentials(t *testing.T) {
	other := serve(t, privateIP, func(_ http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("another host got the credentials")
		}
	}).URL
	own := serve(t, privateIP, func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); password != "seaweed" || r.UserAgent() != "Own/1" {
			http.Error(w, fmt.Sprint("bad: ", user, password, r.Header["Authorization"]), http.StatusUnauthorized)
			return
		}
		hops(w, r)
	}).URL
	c, _ := newClient(t, Options{})
	request := func(address string) Request {
		return Request{URL: address, Username: "mori", Password: "seaweed", UserAgent: "Own/1"}
	}

	if got := mustGet(t, c, request(moved(own, "/new"))).PermanentURL; got != own+"/new" {
		t.Errorf("moved to %q", got)
	}
	if got := mustGet(t, c, request(moved(own, other))).PermanentURL; got != "" {
		t.Errorf("a feed with credentials moved to %q", got)
	}
	text := mustFail(t, c, Request{URL: "http://mori:driftwood@" + own[7:] + "/?token=1"}, BadStatus).Error()
	if want := own[7:] + " answered 401 Unauthorized (“bad: ******[Basic ***=]”): check the feed's user name and password"; text != want {
		t.Errorf("got %q, want %q", text, want)
	}
}

func TestSharesCredentials(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"http://a.test/", "http://A.test:80/x"}:    true,
		{"http://a.test/", "https://a.test/"}:       true,
		{"https://a.test/", "http://a.test/"}:       false,
		{"https://a.test:8/", "http://a.test:8/"}:   false,
		{"https://a.test/", "https://a.test:8443/"}: false,
		{"https://a.test/", "https://www.a.test/"}:  false,
	} {
		if got := SharesCredentials(pair[0], pair[1]); got != want {
			t.Errorf("SharesCredentials%q = %v", pair, got)
		}
	}
}

func TestStatuses(t *testing.T) {
	for _, test := range []struct {
		status                 int
		retryAfter, kind, body string
		message                string
		wait                   time.Duration
		held                   bool
	}{
		{status: 404, kind: "text/plain", body: "404 Not Found\n"},
		{status: 304},
		{status: 206},
		{status: 302},
		{status: 403, kind: "text/html", body: "<style>p{}</style><title>No &amp;\n never</title>x", message: "No & never"},
		{status: 500, kind: "text/plain", body: "\x1b[2Jdisk\u202efull\xff", message: "[2Jdisk full"},
		{status: 500, kind: "text/plain", body: strings.Repeat("é", 9000), message: strings.Repeat("é", 159) + "…"},
		{status: 500, kind: "image/png", body: "PNG"},
		{status: 503},
		{status: 503, retryAfter: "120", wait: 2 * time.Minute, held: true},
		{status: 429, wait: time.Minute, held: true},
		{status: 429, retryAfter: "0"},
		{status: 429, retryAfter: "Fri, 06 Mar 2026 13:00:00 GMT", wait: time.Hour, held: true},
		{status: 429, retryAfter: "99999999999999999999", wait: maxHold, held: true},
		{status: 403, retryAfter: "600", wait: 10 * time.Minute},
	} {
		t.Run(strconv.Itoa(test.status), func(t *testing.T) {
			server := serve(t, privateIP, func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/other" {
					return
				}
				w.Header().Set("Date", "Fri, 06 Mar 2026 12:00:00 GMT")
				w.Header().Set("Retry-After", test.retryAfter)
				w.Header().Set("Content-Type", test.kind)
				w.WriteHeader(test.status)
				_, _ = io.WriteString(w, test.body)
			})
			c, _ := newClient(t, Options{})
			got := mustFail(t, c, Request{URL: server.URL}, BadStatus)
			wait := max(time.Until(got.RetryAt), 0).Round(time.Minute)
			if got.Status != test.status || got.Detail != test.message || wait != test.wait || got.Reach != ReachPrivate {
				t.Errorf("got %#v", got)
			}
			if other := (Request{URL: server.URL + "/other"}); !test.held {
				mustGet(t, c, other)
			} else if held := mustFail(t, c, other, Held); !held.RetryAt.Equal(got.RetryAt) {
				t.Errorf("held until %v, want %v", held.RetryAt, got.RetryAt)
			}
		})
	}
}

func TestBare503HoldsAPublicHost(t *testing.T) {
	server := serve(t, publicIP, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	c, _ := newClient(t, Options{})
	_ = mustFail(t, c, Request{URL: server.URL}, BadStatus)
	_ = mustFail(t, c, Request{URL: server.URL}, Held)
}

func TestLifetime(t *testing.T) {
	const expires = "Expires: Fri, 06 Mar 2026 14:00:00 GMT"
	for lines, want := range map[string]time.Duration{
		"Cache-Control: public, Max-Age=600":                 10 * time.Minute,
		`Cache-Control: max-age="600"|Age: 60`:               9 * time.Minute,
		"Cache-Control: max-age=600|Cache-Control: no-cache": 0,
		"Cache-Control: max-age=-5":                          0,
		"Cache-Control: s-maxage=600":                        0,
		"Cache-Control: max-age=0|" + expires:                0,
		expires:                                              2 * time.Hour,
		expires + "|Date: Fri, 06 Mar 2026 13:00:00 GMT":     time.Hour,
		"Expires: 0": 0,
	} {
		header := http.Header{}
		for line := range strings.SplitSeq(lines, "|") {
			name, value, _ := strings.Cut(line, ": ")
			header.Add(name, value)
		}
		if got := lifetime(header, time.Date(2026, 3, 6, 12, 0, 0, 0, time.UTC)); got != want {
			t.Errorf("%s: lifetime %v, want %v", lines, got, want)
		}
	}
}

func TestFailuresInPlainWords(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(http.HandlerFunc(hops))
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	plain := serve(t, privateIP, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "1000")
		_, _ = io.WriteString(w, document)
	})
	closed := serve(t, privateIP, hops)
	closed.Close()

	c, _ := newClient(t, Options{})
	for _, test := range []struct {
		address string
		kind    Kind
		text    string
	}{
		{untrusted.URL, TLS, "not signed by an authority"},
		{"https" + plain.URL[4:], TLS, "does not speak https"},
		{plain.URL, Connection, "hung up"},
		{closed.URL, Connection, "connection refused"},
		{"http://nowhere.test", DNS, "no such name"},
	} {
		text := mustFail(t, c, Request{URL: test.address + "/?token=seaweed"}, test.kind).Error()
		if !strings.Contains(text, test.text) || strings.Contains(text, "seaweed") {
			t.Errorf("%s: %q, want %q", test.address, text, test.text)
		}
	}
}

func TestHTTP2(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Proto)
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	c, _ := newClient(t, Options{})

	for range 2 { // the second time on a pooled connection
		if got := mustGet(t, c, trusting(t, server)); string(got.Body) != "HTTP/2.0" || got.Reach != ReachPrivate {
			t.Errorf("got %q with reach %d", got.Body, got.Reach)
		}
	}
	_ = mustFail(t, c, Request{URL: server.URL, Reach: ReachPublic}, PrivateAddress)
}

func TestTimeLimit(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"silent": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"dripping": func(w http.ResponseWriter, r *http.Request) {
			for r.Context().Err() == nil {
				_, _ = io.WriteString(w, " ")
				w.(http.Flusher).Flush()
				time.Sleep(5 * time.Millisecond)
			}
		},
		"slow at each hop": func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(30 * time.Millisecond)
			http.Redirect(w, r, "/", http.StatusFound)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c, _ := newClient(t, Options{Timeout: 100 * time.Millisecond})
			err := mustFail(t, c, Request{URL: serve(t, privateIP, handler).URL}, Timeout)
			if !strings.Contains(err.Error(), "time limit of 100ms") || errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
		})
	}
}

type slowPacer struct {
	Pacer
	wait time.Duration
}

func (p slowPacer) Acquire(ctx context.Context, host Host) (func(), error) {
	time.Sleep(p.wait)
	return p.Pacer.Acquire(ctx, host)
}

func TestPacingIsNotTimed(t *testing.T) {
	c, _ := newClient(t, Options{Timeout: time.Second, Pacer: slowPacer{NewPacer(), time.Second}})
	mustGet(t, c, Request{URL: serve(t, privateIP, hops).URL})
}

func TestHungFeedsDelayNoOther(t *testing.T) {
	const hung = 2 * PublicConcurrency
	arrived := make(chan struct{}, hung)
	server := serve(t, privateIP, func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hung" {
			arrived <- struct{}{}
			<-r.Context().Done()
		}
	})
	c, names := newClient(t, Options{Pacer: NewPacer()})
	names.set("intranet.test", privateIP)
	base := strings.Replace(server.URL, privateIP.String(), "intranet.test", 1)

	ctx, cancel := context.WithCancel(t.Context())
	var polls sync.WaitGroup
	defer polls.Wait()
	defer cancel()
	for range hung {
		polls.Go(func() {
			if _, err := c.Get(ctx, Request{URL: base + "/hung"}); !errors.Is(err, context.Canceled) {
				t.Errorf("a hung poll ended before the others, with %v", err)
			}
		})
		<-arrived
	}
	for range 200 { // spaced, these would outlast the time limit of the hung ones
		mustGet(t, c, Request{URL: base})
	}
}
