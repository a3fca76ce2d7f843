package fetch

import (
	"bytes"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/http2"
)

// trusting returns a request for a TLS server that trusts its certificate.
func trusting(t *testing.T, server *httptest.Server) Request {
	t.Helper()
	certificate, err := ParseCertificates(server.Certificate().Raw)
	if err != nil {
		t.Fatal(err)
	}
	return Request{URL: server.URL, Certificate: certificate}
}

func TestAddressReachesTheServerUnaltered(t *testing.T) {
	server := serve(t, privateIP, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/redirect" {
			w.Header().Set("Location", r.URL.Query().Get("to"))
			w.WriteHeader(http.StatusFound)
		}
		_, _ = io.WriteString(w, r.RequestURI)
	})
	c, _ := newClient(t, Options{})
	for path, want := range map[string]string{
		"/a%2Fb/é":           "/a%2Fb/%C3%A9",
		"/a%2fb|c^d{e} f":    "/a%2fb%7Cc%5Ed%7Be%7D%20f",
		"/100%.xml#50%":      "/100%25.xml",
		"/%7e;a=(b),[c]!*'@": "/%7e;a=(b),[c]!*'@",
		`/a\b/../c/./d?e\f`:  `/a/c/d?e\f`,
		"/a//b?":             "/a//b?",
		"/caf\xe9%3F":        "/caf%E9%3F",
		"/?q=100%&a=b|c+d é": "/?q=100%&a=b|c+d%20%C3%A9",
	} {
		for _, address := range []string{server.URL + path, strings.Replace(via(server.URL, path), "/?", "/redirect?", 1)} {
			if got := string(mustGet(t, c, Request{URL: address}).Body); got != want {
				t.Errorf("%q arrived as %s, want %s", address, got, want)
			}
		}
	}
}

func TestInternationalHostInUpperCase(t *testing.T) {
	server := serve(t, privateIP, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Host) })
	port := server.URL[strings.LastIndexByte(server.URL, ':'):]
	c, names := newClient(t, Options{})
	names.set("xn--bcher-kva.test", privateIP)
	if got := string(mustGet(t, c, Request{URL: "http://BÜCHER.test" + port}).Body); got != "xn--bcher-kva.test"+port {
		t.Errorf("the Host header is %s", got)
	}
	if !SharesCredentials("https://BÜCHER.test/", "https://xn--bcher-kva.test/feed") {
		t.Error("two spellings of one host count as two hosts")
	}
}

func TestValidatorsGoOnlyToTheirSource(t *testing.T) {
	base := serve(t, privateIP, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Got", r.Header.Get("If-None-Match")+r.Header.Get("If-Modified-Since"))
		hops(w, r)
	}).URL
	c, _ := newClient(t, Options{})
	for _, test := range []struct{ url, from, want string }{
		{base + "/feed", "", "ED"},
		{via(base, "/welcome"), "", ""},
		{moved(base, "/welcome"), "", ""},
		{via(base, "/feed"), base + "/feed", "ED"},
		{via(base, "/welcome"), base + "/feed", ""},
		{via(base, "/feed?signature=2"), base + "/feed?signature=1", "E"},
		{moved(base, "/feed?welcome"), base + "/feed", ""},
	} {
		got := mustGet(t, c, Request{URL: test.url, ETag: "E", LastModified: "D", ValidatorsFrom: test.from}).Header.Get("Got")
		if got != test.want {
			t.Errorf("%s with validators from %q: sent %q, want %q", test.url, test.from, got, test.want)
		}
	}
}

func TestHeadersAndCookies(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/login":
			w.Header().Set("Set-Cookie", "visit=new; Path=/")
			http.Redirect(w, r, "/gate", http.StatusFound)
		case r.URL.Path == "/gate" && !strings.Contains(r.Header.Get("Cookie"), "visit=new"):
			http.Redirect(w, r, "/login", http.StatusMovedPermanently)
		case r.URL.Query().Has("to"):
			hops(w, r)
		default:
			fmt.Fprint(w, r.Header.Get("X-Key"), "|", r.Header.Get("Cookie"))
		}
	}
	own, other := serve(t, privateIP, echo).URL, serve(t, publicIP, echo).URL
	c, _ := newClient(t, Options{})
	header := http.Header{"X-Key": {"k"}, "Cookie": {"visit=old; member=1"}}
	for _, test := range []struct {
		request Request
		want    string
	}{
		{Request{URL: own + "/gate"}, "|visit=new"},
		{Request{URL: own}, "|"},
		{Request{URL: via(own, "/"), Header: header}, "k|visit=old; member=1"},
		{Request{URL: own + "/gate", Header: header}, "k|member=1; visit=new"},
		{Request{URL: moved(own, other), Header: header}, "|"},
	} {
		if got := mustGet(t, c, test.request); string(got.Body) != test.want || got.PermanentURL != "" {
			t.Errorf("%s: got %q and moved to %q, want %q", test.request.URL, got.Body, got.PermanentURL, test.want)
		}
	}
}

func TestACookieIsReturnedAsItWasSet(t *testing.T) {
	c, _ := newClient(t, Options{})
	for _, cookie := range []string{`a={"b":1}`, `a=b c,d`, `a[b]=1`, `a="b"`, `a=é`} {
		server := serve(t, privateIP, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/" {
				w.Header()["Set-Cookie"] = []string{cookie + "; Path=/", "elsewhere=1; Path=/other"}
				w.Header().Set("Location", "12:30.xml")
				w.WriteHeader(http.StatusFound)
			}
			fmt.Fprint(w, r.Header.Get("Cookie"))
		})
		if got := string(mustGet(t, c, Request{URL: server.URL}).Body); got != cookie {
			t.Errorf("%s came back as %s", cookie, got)
		}
	}
}

func TestErrorsHideSecrets(t *testing.T) {
	server := serve(t, privateIP, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, fmt.Sprint("no: ", r.RequestURI, " ", r.URL.Query().Get("key"), " ", r.Header.Get("Cookie")), http.StatusForbidden)
	})
	c, _ := newClient(t, Options{})
	got := mustFail(t, c, Request{URL: server.URL + "/u/qwhzkvmxpb/rss?key=4821%2B3977&n=5", Header: http.Header{"Cookie": {"id=seaweed"}}}, BadStatus)
	if want := "no: /u/***/rss?key=***&n=5 *** id=***"; got.Detail != want {
		t.Errorf("got %q, want %q", got.Detail, want)
	}
}

func TestErrorsHideSecretsInOtherSpellings(t *testing.T) {
	server := serve(t, privateIP, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "no key QWHZKVMXPB for k=ab12", http.StatusForbidden)
	})
	c, _ := newClient(t, Options{})
	if got := mustFail(t, c, Request{URL: server.URL + "/qwhzkvmxpb.xml?k=ab12&x=%ff%ff%ff"}, BadStatus).Detail; got != "no key *** for ***" {
		t.Errorf("got %q", got)
	}
}

func TestPublicOnly(t *testing.T) {
	private := serve(t, privateIP, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the private server was asked for %s", r.URL) }).URL
	public := serve(t, publicIP, hops).URL
	c, _ := newClient(t, Options{})
	for _, request := range []Request{
		{URL: private, Reach: ReachPrivate},
		{URL: via(public, private)},
		{URL: public, Proxy: private},
		{URL: public, Proxy: "socks5" + private[len("http"):]},
		{URL: private, Proxy: public},
		{URL: "http://intranet/", Proxy: public},
		{URL: "http://wiki.internal/", Proxy: public},
	} {
		request.PublicOnly = true
		if err := mustFail(t, c, request, PrivateAddress); !strings.Contains(err.Error(), "only the administrator") {
			t.Error(err)
		}
	}
	if _, err := c.Send(t.Context(), http.MethodPost, Request{URL: private, PublicOnly: true}, nil); !errors.Is(err, PrivateAddress) {
		t.Errorf("Send gives %v", err)
	}
	mustGet(t, c, Request{URL: "http://tides.test/", Proxy: public, PublicOnly: true})
}

func TestOwnProxy(t *testing.T) {
	proxy := serve(t, privateIP, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.URL, " ", r.Header.Get("Proxy-Authorization"))
	})
	c, _ := newClient(t, Options{})
	got := mustGet(t, c, Request{URL: "http://tides.test/feed", Proxy: "a:b@" + proxy.Listener.Addr().String(), Reach: ReachPublic})
	if string(got.Body) != "http://tides.test/feed Basic YTpi" || got.Reach != ReachPublic {
		t.Errorf("got %q with reach %d", got.Body, got.Reach)
	}
	_ = mustFail(t, c, Request{URL: "http://tides.test/feed"}, DNS)
	_ = mustFail(t, c, Request{URL: "http://tides.test/feed", Proxy: "ftp://proxy.test"}, BadProxy)
}

func TestCertificateIsTrustedForItsRequestAlone(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(hops))
	// This is also a server that offers only RSA key exchange.
	server.TLS = &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_128_GCM_SHA256}}
	server.StartTLS()
	defer server.Close()
	c, _ := newClient(t, Options{})
	mustGet(t, c, trusting(t, server))
	_ = mustFail(t, c, Request{URL: server.URL}, TLS)

	want := trusting(t, server).Certificate
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte("secret")}))
	if got, err := ParseCertificates([]byte("\uFEFF" + strings.ReplaceAll(key+want, "\n", "\r\n"))); err != nil || got != want {
		t.Errorf("a bundle gives %q, %v", got, err)
	}
	if _, err := ParseCertificates([]byte(key)); err == nil {
		t.Error("a key passes for a certificate")
	}
}

func TestFallbackToHTTP1(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, r.Proto, string(body))
	}))
	server.TLS = &tls.Config{NextProtos: []string{"h2", "http/1.1"}}
	server.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){"h2": func(_ *http.Server, conn *tls.Conn, _ http.Handler) {
		_, _ = io.CopyN(io.Discard, conn, int64(len(http2.ClientPreface)))
		framer := http2.NewFramer(conn, conn)
		_ = framer.WriteSettings()
		for frame, err := framer.ReadFrame(); err == nil; frame, err = framer.ReadFrame() {
			if frame.Header().Type == http2.FrameHeaders {
				_ = framer.WriteRSTStream(frame.Header().StreamID, http2.ErrCodeHTTP11Required)
			}
		}
	}}
	server.StartTLS()
	defer server.Close()
	c, _ := newClient(t, Options{})
	defer c.Close()
	if got := mustGet(t, c, trusting(t, server)); string(got.Body) != "HTTP/1.1" {
		t.Errorf("got %q", got.Body)
	}
	if got, err := c.Send(t.Context(), http.MethodPost, trusting(t, server), []byte("!")); err != nil || string(got.Body) != "HTTP/1.1!" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestResources(t *testing.T) {
	c, _ := newClient(t, Options{MaxSize: 2 << 20})
	large := serveBody(t, "", make([]byte, 3<<20))
	for resource, fits := range map[Resource]bool{Feed: false, Page: true, Icon: false, Picture: true} {
		large.Resource = resource
		if _, err := c.Get(t.Context(), large); fits != (err == nil) || fits == errors.Is(err, TooLarge) {
			t.Errorf("resource %d: %v", resource, err)
		}
	}

	file := compress("gzip", []byte(document))
	for encoding, body := range map[string][]byte{"": file, "gzip": compress("gzip", file)} {
		if got := mustGet(t, c, serveBody(t, encoding, body)).Body; string(got) != document {
			t.Errorf("a gzip file with Content-Encoding %q gives %q", encoding, got)
		}
	}
	_ = mustFail(t, c, serveBody(t, "", compress("gzip", make([]byte, 3<<20))), TooLarge)
}

func TestHeadAndRange(t *testing.T) {
	audio := bytes.Repeat([]byte("la"), 500)
	ranged := serve(t, privateIP, func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(audio))
	}).URL
	c, _ := newClient(t, Options{MaxSize: 100})
	if got, err := c.Head(t.Context(), Request{URL: ranged}); err != nil || got.Header.Get("Content-Length") != "1000" {
		t.Errorf("HEAD gives %v, %v", got, err)
	}
	for address, status := range map[string]int{ranged: http.StatusPartialContent, serveBody(t, "", audio).URL: http.StatusOK} {
		if got := mustGet(t, c, Request{URL: address, FirstBytes: 3}); got.Status != status || string(got.Body) != "lal" {
			t.Errorf("got %d %q, want %d", got.Status, got.Body, status)
		}
	}
}

func TestSend(t *testing.T) {
	target := serve(t, privateIP, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, r.Method, r.Header.Get("Content-Type"), r.Header.Get("X-Key"), string(body))
	}).URL
	redirect := serve(t, privateIP, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, target, http.StatusTemporaryRedirect)
	}).URL
	c, _ := newClient(t, Options{})
	header := http.Header{"Content-Type": {"/t"}, "X-Key": {"/k"}}
	for want, request := range map[string]Request{"PUT/t/k/b": {URL: target, Header: header}, "PUT/t/b": {URL: redirect, Header: header, Resend: true}} {
		if got, err := c.Send(t.Context(), http.MethodPut, request, []byte("/b")); err != nil || string(got.Body) != want {
			t.Errorf("got %v, %v; want %s", got, err, want)
		}
	}
	if _, err := c.Send(t.Context(), http.MethodPost, Request{URL: redirect}, nil); err == nil || !strings.Contains(err.Error(), "redirects are not followed") {
		t.Errorf("got %v", err)
	}
}

type roundTripFunc func(*http.Request) *http.Response

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r), nil }

func TestOwnHTTPClient(t *testing.T) {
	c, _ := newClient(t, Options{HTTPClient: &http.Client{Transport: roundTripFunc(func(r *http.Request) *http.Response {
		recorder := httptest.NewRecorder()
		hops(recorder, r)
		return recorder.Result()
	})}})
	if got := mustGet(t, c, Request{URL: moved("http://tides.test", "/new")}); string(got.Body) != document || got.PermanentURL != "http://tides.test/new" {
		t.Errorf("got %+v", got)
	}
	_ = mustFail(t, c, Request{URL: via("http://tides.test", "http://localhost/")}, PrivateAddress)
}

func TestParseHeader(t *testing.T) {
	if name, value, err := ParseHeader(" x-api-key :  a: b "); name != "X-Api-Key" || value != "a: b" || err != nil {
		t.Errorf("got %q, %q, %v", name, value, err)
	}
	for _, line := range []string{"seaweed", "Bearer seaweed: x", "Host: seaweed", "A: seaweed\r\nB: c"} {
		if _, _, err := ParseHeader(line); err == nil || strings.Contains(err.Error(), "seaweed") {
			t.Errorf("%q gives %v", line, err)
		}
	}
}

func TestLinks(t *testing.T) {
	response := Response{Header: http.Header{"Link": {`</a,b>; title="x, \"y\"; z"; REL="Self  hub"; rel=next, <b>;rel=alternate;type=text/xml`, `<c>`}}}
	want := []HeaderLink{{URL: "/a,b", Rel: []string{"self", "hub"}, Title: `x, "y"; z`}, {URL: "b", Rel: []string{"alternate"}, Type: "text/xml"}, {URL: "c"}}
	if diff := cmp.Diff(want, response.Links()); diff != "" {
		t.Error(diff)
	}
}
