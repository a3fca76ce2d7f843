package web

import (
	"context"
	"net/http"

	"github.com/idemfeed/idem/internal/auth"
	"github.com/idemfeed/idem/internal/model"
)

type accountPage struct {
	auth.Sender
	// AsksForCurrent reports that the account has a password, stored or configured.
	AsksForCurrent, MayChoosePassword bool
	// Provider is the name of the OpenID Connect provider, if any.
	Provider string
	Logins   []model.Token
}

func (h *reader) account(w http.ResponseWriter, r *http.Request) error {
	return h.showAccount(w, r, nil)
}

func (h *reader) showAccount(w http.ResponseWriter, r *http.Request, problem error) (err error) {
	own := h.sender.Account
	body := accountPage{Sender: h.sender, AsksForCurrent: h.Gate.HasPassword(own), MayChoosePassword: h.Gate.MayChoosePassword(own), Provider: h.providerName()}
	if body.Logins, err = h.Accounts.Tokens(r.Context(), own.ID, model.ForLogin, model.ForApp); err != nil {
		return err
	}
	return h.render(w, r, page{Template: "account", Title: "Account", Body: body, Problem: problem})
}

// changePassword ends every login of the account, and gives this browser a new one.
func (h *reader) changePassword(w http.ResponseWriter, r *http.Request) error {
	password := r.PostFormValue("password")
	if password != r.PostFormValue("again") {
		return h.showAccount(w, r, model.Invalidf("the new password and its repetition differ"))
	}
	if err := h.Gate.ChangePassword(w, r, h.sender.Account, r.PostFormValue("current"), password); err != nil {
		return h.showAccount(w, r, err)
	}
	if err := h.Gate.StartSession(w, r, h.sender.Account); err != nil {
		return err
	}
	return h.redirect(w, r, passwordChanged.at("/account"))
}

// connectProvider sends the browser on by a page, since the content policy's
// form-action also forbids a redirect from a form to another site.
func (h *reader) connectProvider(w http.ResponseWriter, r *http.Request) error {
	address, err := h.Gate.StartConnecting(w, r, saved.at("/account"))
	if err != nil {
		return h.showAccount(w, r, err)
	}
	w.Header().Set("Refresh", "0; url="+address)
	return h.render(w, r, page{Template: "provider", Title: "Connect your account", Bare: true, Body: address})
}

func (h *reader) disconnectProvider(w http.ResponseWriter, r *http.Request) error {
	if err := h.Gate.Disconnect(r.Context(), h.sender.Account); err != nil {
		return h.showAccount(w, r, err)
	}
	return h.redirect(w, r, saved.at("/account"))
}

func (h *reader) endLogin(ctx context.Context, id model.TokenID) error {
	return h.Accounts.Revoke(ctx, h.sender.ID, id)
}
