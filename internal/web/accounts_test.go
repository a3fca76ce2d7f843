package web_test

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/auth"
	"github.com/idemfeed/idem/internal/server"
)

// anotherBrowser returns the site as a browser without cookies sees it.
func (s *site) anotherBrowser() *site {
	other := *s
	other.client = &http.Client{Jar: must(cookiejar.New(nil)), Transport: s.client.Transport}
	return &other
}

func (s *site) logInAs(name, password string) *document {
	return s.get("/login").press("Log in", "username", name, "password", password)
}

// account returns the name of the account that the browser is logged in to, or "".
func (s *site) account() string {
	_, rest, _ := strings.Cut(s.get("/settings").source, "and the name <code>")
	name, _, _ := strings.Cut(rest, "<")
	return name
}

func TestTheOwnerSetsAPasswordAndManagesAUser(t *testing.T) {
	s := newSite(t)
	s.post("/users", url.Values{"name": {"ann"}, "password": {"first"}}).hasStatus(http.StatusBadRequest)
	form := s.get("/users").follow("set your own password")
	form.press("Set password", "password", "low tide", "again", "high tide").says("differ")
	form.press("Set password", "password", "ébbtide", "again", "ébbtide").says("at least 8")
	form.press("Set password", "password", "low tide", "again", "low tide").says("Your password is saved", "this browser")
	ann := s.anotherBrowser()
	equal(t, "before logging in", ann.account(), "")

	page := s.get("/users").press("Add user", "name", "Ann", "password", "first password").follow("Manage ann")
	ann.logInAs("ANN ", "first password")
	equal(t, "after her login", ann.account(), "ann")
	ann.get("/settings").omits("Users")

	page.press("Reset password", "password", "second password")
	equal(t, "after a reset", ann.account(), "")
	ann.logInAs("ann", "second password")
	page = page.press("Disable").says("disabled").follow("Manage ann")
	equal(t, "while disabled", ann.account(), "")
	ann.logInAs("ann", "second password").hasStatus(http.StatusUnauthorized)
	page.press("Enable")
	ann.logInAs("ann", "second password")
	equal(t, "once enabled", ann.account(), "ann")

	page.press("Remove account", "name", "bob").says("Type the name")
	page.press("Remove account", "name", "ann").says("Removed.").omits("Manage ann")
	equal(t, "once removed", ann.account(), "")
}

func TestChangingAPasswordEndsTheOtherLoginsForGood(t *testing.T) {
	s := startSite(t, server.Config{Role: server.Web, Password: "low tide"})
	other := s.anotherBrowser()
	s.logInAs("idem", "low tide")
	other.logInAs("idem", "low tide")
	change := func(from, to string) *document {
		return s.get("/account").press("Change password", "current", from, "password", to, "again", to)
	}
	change("wrong", "high tide").says("current password is wrong")
	equal(t, "the other browser after a refusal", other.account(), "idem")
	change("low tide", "high tide")
	s.anotherBrowser().logInAs("idem", "low tide").hasStatus(http.StatusUnauthorized)
	change("high tide", "low tide")
	equal(t, "the two browsers", [2]string{s.account(), other.account()}, [2]string{"idem", ""})

	other.logInAs("idem", "low tide")
	s.get("/account").says("last used").press("End Go-http-client")
	equal(t, "after one ended the other", [2]string{s.account(), other.account()}, [2]string{"idem", ""})
}

func TestPreferencesFollowTheAccount(t *testing.T) {
	s := startSite(t, server.Config{Role: server.Web, Password: "low tide"})
	must(s.engine.Accounts.Add(t.Context(), account.Draft{Name: "ann", Password: "hers"}))
	isDark := func(d *document) bool { return strings.Contains(d.source, `data-theme="dark"`) }
	s.client.Jar.SetCookies(must(url.Parse(s.url)), []*http.Cookie{{Name: "idem_preferences", Value: "theme=dark"}})
	equal(t, "the owner, with the cookie of an earlier version", isDark(s.logInAs("idem", "low tide")), true)
	s.get("/settings").press("Save", "theme", "dark")
	equal(t, "the owner in another browser", isDark(s.anotherBrowser().logInAs("idem", "low tide")), true)
	s.get("/settings").press("Log out")
	equal(t, "another account in the same browser", isDark(s.logInAs("ann", "hers")), false)
}

func TestLoginByAProxysHeader(t *testing.T) {
	as := func(s *site, names ...string) *document {
		request := must(http.NewRequest(http.MethodGet, s.url+"/settings", nil))
		request.Header["Remote-User"] = names
		request.Header.Set("X-Forwarded-For", "192.0.2.7")
		return s.do(request)
	}
	start := func(address string, create bool) *site {
		return startSite(t, server.Config{Role: server.Web, Proxy: must(auth.ParseProxy("remote-user", address)), CreateAccounts: create})
	}
	as(startSite(t, server.Config{Role: server.Web, Password: "low tide"}), "idem").says("Log in")
	as(start("192.0.2.7", true), "idem").says("Log in")

	s := start("10.0.0.0/8, 127.0.0.1", false)
	as(s).says("Log in")
	as(s, "Idem").says("Users").omits("Log out")
	as(s, "ann").hasStatus(http.StatusForbidden)
	as(s, "idem", "ann").hasStatus(http.StatusForbidden)

	s = start("127.0.0.1", true)
	as(s, "ann").says("the name ann").omits("Users")
	s.check(s.engine.Accounts.SetDisabled(t.Context(), 2, true))
	as(s, "ann").says("disabled")
}
