package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/zitadel/oidc/v3/example/server/exampleop"
	"github.com/zitadel/oidc/v3/example/server/storage"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/auth"
	"github.com/idemfeed/idem/internal/server"
)

// providerUsers are the users of the provider, by their subjects. Each logs in with its subject as the password.
type providerUsers map[string]*storage.User

func (u providerUsers) GetUserByID(id string) *storage.User { return u[id] }
func (u providerUsers) ExampleClientID() string             { return "unused" }

func (u providerUsers) GetUserByUsername(subject string) *storage.User {
	return &storage.User{ID: subject, Password: subject}
}

// startWithProvider starts a site, and ZITADEL's OpenID Connect provider with the site as its client.
func startWithProvider(t *testing.T, config server.Config, secret string, users providerUsers) *site {
	for subject, user := range users {
		user.ID = subject
	}
	clients, provider := map[string]*storage.Client{}, httptest.NewUnstartedServer(nil)
	issuer := "http://" + provider.Listener.Addr().String() + "/"
	config.Role, config.Provider = server.Web, must(auth.NewProvider(issuer, "idem", secret))
	s := startSite(t, config)
	clients["idem"] = storage.WebClient("idem", "right", s.url+auth.CallbackPath)
	provider.Config.Handler = exampleop.SetupServer(issuer, storage.NewStorageWithClients(users, clients), nil, false)
	provider.Start()
	t.Cleanup(provider.Close)
	return s
}

// logInAtProvider fills in the provider's login page.
func (d *document) logInAtProvider(subject string) *document {
	fields := url.Values{"id": {d.Request.URL.Query().Get("authRequestID")}, "username": {subject}, "password": {subject}}
	return d.do(formRequest(d.resolve("/login/username"), fields))
}

func (s *site) providersLoginPage() *document {
	return s.get("/starred").follow("Log in through 127.0.0.1")
}

func TestOpenIDConnectFindsAnAccountByItsSubject(t *testing.T) {
	s := startWithProvider(t, server.Config{Password: "low tide"}, "right", providerUsers{
		"owner":      {Username: "someone"},
		"namesake":   {Username: "idem", Email: "idem", EmailVerified: true},
		"unverified": {Username: "ann@example.org", Email: "ann@example.org"},
		"ann":        {Email: "Ann@example.org", EmailVerified: true},
		"successor":  {Email: "ann@example.org", EmailVerified: true},
	})
	must(s.engine.Accounts.Add(t.Context(), account.Draft{Name: "ann@example.org"}))
	accountOf := func(subject string) string {
		browser := s.anotherBrowser()
		browser.providersLoginPage().logInAtProvider(subject)
		return browser.account()
	}
	for _, login := range [][2]string{{"owner", ""}, {"namesake", ""}, {"unverified", ""}, {"ann", "ann@example.org"}, {"successor", ""}} {
		equal(t, login[0], accountOf(login[0]), login[1])
	}

	s.logInAs("idem", "low tide")
	connect := func(subject string) *document {
		return s.get("/account").press("Connect").follow("Go on to the provider").logInAtProvider(subject)
	}
	connect("ann").says("connected to another account")
	page := connect("owner").says("You can log in through")
	equal(t, "once connected", accountOf("owner"), "idem")
	page.press("Disconnect")
	equal(t, "once disconnected", accountOf("owner"), "")

	s.check(s.engine.Accounts.SetDisabled(t.Context(), 2, true))
	equal(t, "once disabled", accountOf("ann"), "")
}

func TestOpenIDConnectMakesAccountsIfAsked(t *testing.T) {
	users := providerUsers{"1": {Username: "Ann"}, "2": {Username: "idem"}}
	s := startWithProvider(t, server.Config{CreateAccounts: true}, "right", users)
	s.providersLoginPage().logInAtProvider("2").hasStatus(http.StatusForbidden).says(`named "idem" already`)

	// The answer is of no use in a browser that did not start the login.
	victim := s.anotherBrowser()
	victim.providersLoginPage()
	started := s.providersLoginPage()
	started.site = victim
	started.logInAtProvider("1").says("started in another browser")
	equal(t, "the other browser", victim.account(), "")

	arrived := s.providersLoginPage().logInAtProvider("1")
	equal(t, "the page and the account", [2]string{arrived.Request.URL.Path, s.account()}, [2]string{"/starred", "ann"})
	s.get("/account").omits("New password").omits("Users")
}

func TestOpenIDConnectWithAWrongSecretSaysSo(t *testing.T) {
	s := startWithProvider(t, server.Config{CreateAccounts: true}, "wrong-secret", providerUsers{"1": {Username: "ann"}})
	page := s.providersLoginPage().logInAtProvider("1").hasStatus(http.StatusBadGateway).says("log has the cause")
	equal(t, "the secret shows", strings.Contains(page.source, "wrong-secret"), false)
}
