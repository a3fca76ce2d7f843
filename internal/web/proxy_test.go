package web_test

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/server"
)

// behindTLS starts a site that is reached through a proxy which ends TLS, and
// logs in. The server learns of TLS only from the proxy's headers.
func behindTLS(t *testing.T, config server.Config) *site {
	config.Password = "low tide"
	s := startSite(t, config)
	backend := must(url.Parse(s.url))
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(backend)
		r.SetXForwarded()
		r.Out.Host = r.In.Host
	}})
	t.Cleanup(proxy.Close)
	s.url, s.client.Transport = proxy.URL, proxy.Client().Transport
	s.get("/").press("Log in", "username", "idem", "password", "low tide").hasStatus(http.StatusOK)
	return s
}

// loginCookie logs in again. The client follows no redirect afterwards.
func (s *site) loginCookie() *http.Cookie {
	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return s.post("/login", url.Values{"username": {"idem"}, "password": {"low tide"}}).Cookies()[0]
}

func TestTheCookieIsSecureBehindTLS(t *testing.T) {
	s := behindTLS(t, server.Config{Role: server.Web})
	s.get("/settings").press("Save", "theme", "dark").says("Saved.", s.url)
	cookie := s.loginCookie()
	equal(t, "Secure and HttpOnly", [2]bool{cookie.Secure, cookie.HttpOnly}, [2]bool{true, true})
}

// startNginx runs nginx with TLS on an address, and with the manual's location block for a server.
func startNginx(t *testing.T, address string, s *site) {
	program, dir := enginetest.Program(t, "nginx"), t.TempDir()
	manual := string(must(os.ReadFile("../../docs/server.md")))
	location := regexp.MustCompile(`(?s)location /idem \{.*?\}`).FindString(manual)
	if !strings.Contains(location, "127.0.0.1:8080") {
		t.Fatalf("the manual has no location block for nginx, but %q", location)
	}
	// The test server is started only for its certificate, which its client trusts.
	issuer := httptest.NewTLSServer(nil)
	issuer.Close()
	certificate := issuer.TLS.Certificates[0]
	keys := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(certificate.PrivateKey))})...)
	s.check(os.WriteFile(filepath.Join(dir, "keys.pem"), keys, 0o600))
	s.check(os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, `
		daemon off; master_process off; pid nginx.pid;
		events {}
		http {
			access_log off;
			client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
			server { listen %s ssl; ssl_certificate keys.pem; ssl_certificate_key keys.pem; %s }
		}`, address, strings.Replace(location, "127.0.0.1:8080", must(url.Parse(s.url)).Host, 1)), 0o600))

	nginx := exec.CommandContext(t.Context(), program, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = t.Output()
	s.check(nginx.Start())
	t.Cleanup(func() { _ = nginx.Wait() }) // the end of the test kills it
	s.eventually("nginx listens", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
	s.url, s.client.Transport = "https://"+address+"/idem", issuer.Client().Transport
}

func TestChromiumReadsThroughNginxWithTLS(t *testing.T) {
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	address := free.Addr().String()
	s := startSite(t, server.Config{Role: server.Web, Password: "low tide", Base: must(frontend.ParseBase("https://" + address + "/idem"))})
	s.check(free.Close())
	startNginx(t, address, s)
	b, post := s.newTab(), enginetest.Post(host, 1)
	must(chromedp.Call(b.ctx, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true}))
	key := b.ingest("Harbour News", post)[0]

	b.open(entryPath(key))
	b.fill("[name=username]", "idem")
	b.fill("[name=password]", "low tide"+kb.Enter)
	b.sees("h1", post.Title)
	b.eventually("the script marks it", func() bool { return b.entry(key).Read })
	b.open("/settings")
	b.click("[action$='/logout'] button")
	b.sees("h1", "Log in")

	s.get("/").press("Log in", "username", "idem", "password", "low tide")
	// The file is larger than nginx takes by default.
	s.upload(opmlOf("https://a.example/feed") + strings.Repeat(" ", 2<<20)).says("1 feed added")
	s.get("/sharing").press("Share").says("All feeds")
	share := s.get("/sharing").secret()
	s.get(strings.TrimPrefix(share, s.url)).hasStatus(http.StatusOK)
	cookie := s.loginCookie()
	equal(t, "the cookie", fmt.Sprint(cookie.Secure, " ", cookie.Path), "true /idem")
}
