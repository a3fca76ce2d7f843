package auth

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

var owner = Options{User: "idem", Password: "sesame"}

// request takes names and values of headers in turn.
func request(headers ...string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/", nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	return r
}

func statusOf(t *testing.T, err error) int {
	t.Helper()
	if refusal, ok := errors.AsType[*frontend.Refusal](err); ok {
		return refusal.Status
	} else if err != nil {
		t.Error(err)
	}
	return http.StatusOK
}

func logIn(t *testing.T, g *Gate, r *http.Request) *http.Cookie {
	t.Helper()
	w := httptest.NewRecorder()
	if err := g.LogIn(w, r, " Idem", "sesame"); err != nil {
		t.Fatal(err)
	}
	cookie, err := http.ParseSetCookie(w.Header().Get("Set-Cookie"))
	if err != nil {
		t.Fatal(err)
	}
	return cookie
}

func TestALoginHoldsOnEveryNodeUntilItEnds(t *testing.T) {
	database, now := enginetest.Database(t), time.Now()
	options := engine.Options{Now: func() time.Time { return now }}
	here, e := New(enginetest.Open(t, database, options).Accounts, owner), enginetest.Open(t, database, options)
	there := New(e.Accounts, owner)
	check := func(what string, g *Gate, r *http.Request, want bool) {
		t.Helper()
		if _, got, err := g.LoggedIn(r); got != want || err != nil {
			t.Errorf("%s: logged in is %v, %v", what, got, err)
		}
	}
	r := request("Cookie", cookieName+"=another; "+cookieName+"="+logIn(t, here, request()).Value)
	check("on another node", there, r, true)
	check("without the cookie", there, request(), false)
	check("with a new password", New(e.Accounts, Options{User: "idem", Password: "other"}), r, false)
	if err := there.LogOut(httptest.NewRecorder(), r); err != nil {
		t.Fatal(err)
	}
	check("after logging out", here, r, false)

	r = request("Cookie", cookieName+"="+logIn(t, here, request()).Value)
	now = now.Add(sessionLifetime)
	check("after its time", here, r, false)
}

func TestALoginOfTheFirstReleaseStillWorks(t *testing.T) {
	e, ctx := enginetest.New(t), t.Context()
	candidate, err := e.Accounts.Candidate(ctx, "idem")
	if err != nil {
		t.Fatal(err)
	}
	// That release stored the hash of the secret, the quoted name and the password.
	secret, err := e.Accounts.LogIn(ctx, candidate, account.Login{Purpose: model.ForLogin, Client: "browser", Binding: `"idem"sesame`})
	if err == nil {
		_, err = e.Accounts.ConfigureOwner(ctx, "Idem", "sesame")
	}
	_, loggedIn, loginErr := New(e.Accounts, owner).LoggedIn(request("Cookie", cookieName+"="+secret))
	if err := errors.Join(err, loginErr); err != nil || !loggedIn {
		t.Errorf("logged in is %v, %v", loggedIn, err)
	}
}

func TestTheCookie(t *testing.T) {
	e := enginetest.New(t)
	for _, test := range []struct {
		base    string
		headers []string
		path    string
		secure  bool
	}{
		{"", nil, "/", false},
		{"", []string{"X-Forwarded-Proto", "https"}, "/", true},
		{"", []string{"Forwarded", "for=192.0.2.1;proto=https"}, "/", true},
		{"https://example.org/idem/", nil, "/idem", true},
	} {
		options := owner
		options.Base, _ = frontend.ParseBase(test.base)
		c := logIn(t, New(e.Accounts, options), request(test.headers...))
		if !c.HttpOnly || c.SameSite != http.SameSiteLaxMode || c.Path != test.path || c.Secure != test.secure {
			t.Errorf("%+v: %s", test, c)
		}
	}
}

func TestASecretWorksOnlyForItsPurpose(t *testing.T) {
	e, w := enginetest.New(t), httptest.NewRecorder()
	g := New(e.Accounts, owner)
	_, token, errToken := e.Accounts.NewToken(t.Context(), model.OwnerID, model.ForAPI, "script", 0)
	app, errApp := g.LogInApp(w, request(), "idem", "sesame")
	appByToken, errByToken := g.LogInApp(w, request(), "anybody", token)
	appWhileOpen, errOpen := New(e.Accounts, Options{User: "idem"}).LogInApp(w, request(), "anybody", "anything")
	if err := errors.Join(errToken, errApp, errByToken, errOpen); err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		secret string
		// want is for the web reader, the JSON API and an app.
		want [3]bool
	}{
		"a login":                          {logIn(t, g, request()).Value, [3]bool{true, false, false}},
		"a token":                          {token, [3]bool{false, true, true}},
		"an app's login by token":          {appByToken, [3]bool{false, true, true}},
		"an app's login":                   {app, [3]bool{false, false, true}},
		"one from before the password was": {appWhileOpen, [3]bool{}},
		"that one with its binding":        {appWhileOpen + `"idem"`, [3]bool{}},
		"the password":                     {"sesame", [3]bool{}},
		"nothing":                          {"", [3]bool{}},
	} {
		_, web, err := g.LoggedIn(request("Cookie", cookieName+"="+test.secret))
		got := [3]bool{
			web && err == nil,
			statusOf(t, errorOf(g.CheckBearer(w, request("Authorization", "bearer "+test.secret)))) == http.StatusOK,
			statusOf(t, errorOf(g.CheckApp(w, request("Authorization", "GoogleLogin auth="+test.secret)))) == http.StatusOK,
		}
		if got != test.want {
			t.Errorf("%s opens %v, want %v", name, got, test.want)
		}
	}
}

func TestWithoutAPasswordOnlyAWrongTokenIsRefused(t *testing.T) {
	g, w := New(enginetest.New(t).Accounts, Options{}), httptest.NewRecorder()
	none, wrong := statusOf(t, errorOf(g.CheckBearer(w, request()))), statusOf(t, errorOf(g.CheckBearer(w, request("Authorization", "Bearer x"))))
	if none != http.StatusOK || wrong != http.StatusUnauthorized {
		t.Errorf("no token gives %d, and a wrong one %d", none, wrong)
	}
}

func TestAnAppThatKeepsLoggingInDisplacesNoOther(t *testing.T) {
	e := enginetest.New(t)
	for i := range 30 {
		agent := "newsboat/2.21.0 (Linux)"
		if i == 0 {
			agent = "NetNewsWire (RSS Reader)"
		}
		if _, err := New(e.Accounts, owner).LogInApp(httptest.NewRecorder(), request("User-Agent", agent), "idem", "sesame"); err != nil {
			t.Fatal(err)
		}
	}
	if tokens, err := e.Accounts.Tokens(t.Context(), model.OwnerID, model.ForApp); err != nil || len(tokens) != 21 || tokens[0].Name != "NetNewsWire" || tokens[20].ID != 30 {
		t.Errorf("%v, %v", tokens, err)
	}
}

func TestWrongPasswordsAreLimited(t *testing.T) {
	g := New(enginetest.New(t).Accounts, owner)
	var checked atomic.Int64
	var attempts sync.WaitGroup
	for range 4 * clientFailures {
		attempts.Go(func() {
			if statusOf(t, g.LogIn(httptest.NewRecorder(), request(), "idem", "wrong")) == http.StatusUnauthorized {
				checked.Add(1)
			}
		})
	}
	attempts.Wait()
	w := httptest.NewRecorder()
	_, err := g.LogInApp(w, request(), "idem", "sesame")
	if checked.Load() != clientFailures || statusOf(t, err) != http.StatusTooManyRequests || w.Header().Get("Retry-After") == "" {
		t.Errorf("%d guesses were checked; then the right one gave %v, %v", checked.Load(), err, w.Header())
	}
}

func TestFailuresExpireAndAreLimitedInAll(t *testing.T) {
	g, now := newFailureLimiter(), time.Now()
	client := func(n int) netip.Addr { return netip.AddrFrom4([4]byte{192, 0, 2, byte(n)}) }
	for range clientFailures {
		g.admit(client(0), true, now)
	}
	if wait, other := g.admit(client(0), false, now), g.admit(client(1), false, now); wait.Round(time.Second) != clientInterval || other != 0 {
		t.Errorf("the client that failed waits %v, and another client %v", wait, other)
	}
	admitted := clientFailures
	for n := 1; n < 200; n++ {
		if g.admit(client(n), true, now) == 0 {
			admitted++
		}
	}
	if admitted != totalFailures {
		t.Errorf("%d guesses were admitted", admitted)
	}
	if wait := g.admit(client(0), false, now.Add(time.Hour)); wait != 0 || len(g.clients) != 0 {
		t.Errorf("later the wait is %v, and %d clients are remembered", wait, len(g.clients))
	}
}

func TestClientOf(t *testing.T) {
	for _, test := range []struct{ peer, forwarded, want string }{
		{"192.0.2.1:1", "198.51.100.1", "192.0.2.1"},
		{"127.0.0.1:1", "198.51.100.1, 198.51.100.2", "198.51.100.2"},
		{"[::1]:1", "unknown", "::1"},
		{"[2001:db8::1:2]:1", "", "2001:db8::"},
	} {
		r := request("X-Forwarded-For", test.forwarded)
		if r.RemoteAddr = test.peer; clientOf(r).String() != test.want {
			t.Errorf("%+v: %v", test, clientOf(r))
		}
	}
}

func TestClientName(t *testing.T) {
	for userAgent, want := range map[string]string{
		"Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0":                      "Firefox on Linux",
		"Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/140.0.0.0 Mobile Safari/537.36": "Chrome on Android",
		"Mozilla/5.0 (Windows NT 10.0) AppleWebKit/537.36 Chrome/140.0.0.0 Safari/537.36 Edg/140.0":   "Edge on Windows",
		"Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Version/18.0 Safari/604.1":            "Safari on iPhone",
		"Mozilla/5.0": "browser", "NetNewsWire (RSS Reader)": "NetNewsWire", "<b>": "unknown",
	} {
		if got := clientName(userAgent); got != want {
			t.Errorf("%s gives %q", userAgent, got)
		}
	}
}

func TestUnsafeOrIncompleteSettingsAreRefused(t *testing.T) {
	for _, test := range [][2]string{{"Remote-User", ""}, {"", "127.0.0.1"}, {"Remote-User:", "127.0.0.1"}, {"Remote-User", "0.0.0.0/0"}, {"Remote-User", "proxy"}} {
		if _, err := ParseProxy(test[0], test[1]); err == nil {
			t.Errorf("the proxy %q is accepted", test)
		}
	}
	for _, test := range [][2]string{{"https://id.example", ""}, {"", "idem"}, {"http://id.example", "idem"}, {"id.example", "idem"}} {
		if _, err := NewProvider(test[0], test[1], ""); err == nil {
			t.Errorf("the provider %q is accepted", test)
		}
	}
}

func errorOf(_ model.Account, err error) error { return err }
