package auth

import (
	"net/http"
	"time"

	"github.com/idemfeed/idem/internal/model"
)

const (
	cookieName      = "idem_login"
	sessionLifetime = 90 * 24 * time.Hour
)

// LogIn checks a name and password, and sets the cookie of a new login. It
// refuses with 401, or with 429 after too many wrong guesses.
func (g *Gate) LogIn(w http.ResponseWriter, r *http.Request, user, password string) error {
	secret, err := g.newLogin(w, r, model.ForLogin, sessionLifetime, user, password)
	if err == nil {
		g.options.Base.SetCookie(w, r, cookieName, secret, sessionLifetime)
	}
	return err
}

// LoggedIn returns the account for which the sender of r may use the web reader.
func (g *Gate) LoggedIn(r *http.Request) (_ model.Account, loggedIn bool, err error) {
	id := model.OwnerID
	if !g.Open() {
		token, found, err := g.session(r)
		if !found {
			return model.Account{}, false, err
		}
		id = token.Account
	}
	account, err := g.accounts.Account(r.Context(), id)
	return account, err == nil, err
}

// LogOut ends the login of r, on every node.
func (g *Gate) LogOut(w http.ResponseWriter, r *http.Request) error {
	token, found, err := g.session(r)
	if found {
		err = g.accounts.Revoke(r.Context(), token.Account, token.ID)
	}
	if err == nil {
		g.options.Base.SetCookie(w, r, cookieName, "", -time.Second)
	}
	return err
}

func (g *Gate) session(r *http.Request) (model.Token, bool, error) {
	// Servers under different paths of one host each have a cookie of this name.
	cookies := r.CookiesNamed(cookieName)
	for _, cookie := range cookies[:min(len(cookies), 4)] {
		if token, found, err := g.knows(r.Context(), model.ForLogin, cookie.Value); found || err != nil {
			return token, found, err
		}
	}
	return model.Token{}, false, nil
}
