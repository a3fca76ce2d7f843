package auth

import (
	"net/http"
	"time"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/model"
)

const (
	cookieName      = "idem_login"
	sessionLifetime = 90 * 24 * time.Hour
)

// LogIn checks a name and password, and sets the cookie of a new login. It
// refuses with 401, or with 429 after too many wrong passwords.
func (g *Gate) LogIn(w http.ResponseWriter, r *http.Request, name, password string) error {
	secret, err := g.logInByPassword(w, r, model.ForLogin, sessionLifetime, name, password)
	if err == nil {
		g.options.Base.SetCookie(w, r, cookieName, secret, sessionLifetime)
	}
	return err
}

// StartSession sets the cookie of a new login, for a sender who is known to have the account.
func (g *Gate) StartSession(w http.ResponseWriter, r *http.Request, a model.Account) error {
	candidate, err := g.accounts.Candidate(r.Context(), a.Name)
	if err != nil {
		return err
	}
	candidate.Account = a
	secret, err := g.accounts.LogIn(r.Context(), candidate, account.Login{Purpose: model.ForLogin, Client: clientName(r.UserAgent()), Lifetime: sessionLifetime})
	if err == nil {
		g.options.Base.SetCookie(w, r, cookieName, secret, sessionLifetime)
	}
	return err
}

// LoggedIn returns the account for which the sender of r may use the web reader.
func (g *Gate) LoggedIn(r *http.Request) (_ Sender, loggedIn bool, err error) {
	if owner, open, err := g.ownerIfOpen(r.Context()); open || err != nil {
		return owner, open, err
	}
	name, err := g.options.Proxy.nameIn(r)
	if err != nil {
		return Sender{}, false, err
	}
	if name != "" {
		named, err := g.accountFromProxy(r.Context(), name)
		return Sender{Account: named}, err == nil, err
	}
	sender, secret, err := g.session(r)
	return sender, secret != "", err
}

// LogOut ends the login of r, on every node.
func (g *Gate) LogOut(w http.ResponseWriter, r *http.Request) error {
	sender, secret, err := g.session(r)
	if secret != "" {
		err = g.accounts.Revoke(r.Context(), sender.ID, sender.Token)
	}
	if err == nil {
		g.options.Base.SetCookie(w, r, cookieName, "", -time.Second)
	}
	return err
}

// session returns the valid login in r's cookies. The secret is empty if there is none.
func (g *Gate) session(r *http.Request) (_ Sender, secret string, err error) {
	// Servers under different paths of one host each have a cookie of this name.
	cookies := r.CookiesNamed(cookieName)
	for _, cookie := range cookies[:min(len(cookies), 4)] {
		if sender, found, err := g.bySecret(r.Context(), cookie.Value, model.ForLogin); err != nil {
			return Sender{}, "", err
		} else if found {
			return sender, cookie.Value, nil
		}
	}
	return Sender{}, "", nil
}
