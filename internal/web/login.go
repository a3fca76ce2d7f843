package web

import (
	"net/http"
	"net/url"

	"github.com/idemfeed/idem/internal/frontend"
)

type loginPage struct {
	User string
	// Then is where to go once logged in.
	Then string
	// Provider is the name of the OpenID Connect provider, if any.
	Provider string
}

// forAccount gives an action the library of the logged-in account, and sends everybody else to the login page.
func forAccount(act action) action {
	return func(h *reader, w http.ResponseWriter, r *http.Request) error {
		sender, loggedIn, err := h.Gate.LoggedIn(r)
		switch {
		case err != nil:
			return err
		case loggedIn:
			h.sender, h.library = sender, h.Libraries.For(sender.Account)
			return act(h, w, r)
		case wantsJSON(r):
			return frontend.Refusef(http.StatusUnauthorized, "you are no longer logged in; load the page again")
		case r.Method == http.MethodPost:
			return h.showLogin(w, r, frontend.Refusef(http.StatusUnauthorized, "you are not logged in, so nothing was changed"))
		case r.URL.RequestURI() == "/":
			return h.redirect(w, r, "/login")
		}
		return h.redirect(w, r, withQuery("/login", url.Values{"then": {r.URL.RequestURI()}}))
	}
}

func (h *reader) loginForm(w http.ResponseWriter, r *http.Request) error {
	switch _, loggedIn, err := h.Gate.LoggedIn(r); {
	case err != nil:
		return err
	case loggedIn:
		return h.redirect(w, r, localAddress(r.FormValue("then")))
	}
	return h.showLogin(w, r, nil)
}

func (h *reader) showLogin(w http.ResponseWriter, r *http.Request, problem error) error {
	body := loginPage{User: r.PostForm.Get("username"), Then: localAddress(r.Form.Get("then")), Provider: h.providerName()}
	return h.render(w, r, page{Template: "login", Title: "Log in", Bare: true, Body: body, Problem: problem})
}

func (h *reader) logIn(w http.ResponseWriter, r *http.Request) error {
	if err := h.Gate.LogIn(w, r, r.PostFormValue("username"), r.PostFormValue("password")); err != nil {
		return h.showLogin(w, r, err)
	}
	return h.redirect(w, r, localAddress(r.FormValue("then")))
}

func (h *reader) providerName() string {
	if h.Gate.Provider() == nil {
		return ""
	}
	return h.Gate.Provider().Name()
}

func (h *reader) startOIDC(w http.ResponseWriter, r *http.Request) error {
	address, err := h.Gate.StartOIDC(w, r, localAddress(r.FormValue("then")))
	if err != nil {
		return h.showLogin(w, r, err)
	}
	http.Redirect(w, r, address, http.StatusSeeOther)
	return nil
}

func (h *reader) finishOIDC(w http.ResponseWriter, r *http.Request) error {
	then, err := h.Gate.FinishOIDC(w, r)
	if err != nil {
		return h.showLogin(w, r, err)
	}
	return h.redirect(w, r, localAddress(then))
}

func (h *reader) logOut(w http.ResponseWriter, r *http.Request) error {
	if err := h.Gate.LogOut(w, r); err != nil {
		return err
	}
	w.Header().Set("Clear-Site-Data", `"cache"`) // the pages kept for the Back button
	return h.redirect(w, r, "/login")
}
