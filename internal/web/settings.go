package web

import (
	"context"
	"net/http"

	"github.com/idemfeed/idem/internal/model"
)

type settingsPage struct {
	Tokens []model.Token
	// NewToken is the secret of the token that has just been made.
	NewToken string
	// Server and User are what to give to an app.
	Server, User string
	HasPassword  bool
}

func (h *reader) settings(w http.ResponseWriter, r *http.Request) error {
	return h.showSettings(w, r, settingsPage{}, nil)
}

func (h *reader) showSettings(w http.ResponseWriter, r *http.Request, body settingsPage, problem error) (err error) {
	body.Server, body.User, body.HasPassword = h.Base.URL(r, ""), h.library.Account().Name, h.Gate.HasPassword(h.library.Account())
	if body.Tokens, err = h.Accounts.Tokens(r.Context(), h.library.Account().ID, model.ForAPI, model.ForApp, model.ForLogin); err != nil {
		return err
	}
	return h.render(w, r, page{Template: "settings", Title: "Settings", Body: body, Problem: problem})
}

// addToken answers with the page itself, since the secret must stay out of addresses.
func (h *reader) addToken(w http.ResponseWriter, r *http.Request) error {
	_, secret, err := h.Accounts.NewToken(r.Context(), h.library.Account().ID, model.ForAPI, field(r, "name"), 0)
	if err != nil {
		return h.showSettings(w, r, settingsPage{}, err)
	}
	return h.showSettings(w, r, settingsPage{NewToken: secret}, nil)
}

func (h *reader) revokeToken(ctx context.Context, id model.TokenID) error {
	return h.Accounts.Revoke(ctx, h.library.Account().ID, id)
}
