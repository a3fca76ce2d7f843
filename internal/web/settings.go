package web

import (
	"net/http"

	"github.com/idemfeed/idem/internal/model"
)

type settingsPage struct {
	Tokens []model.Token
	// NewToken is the secret of the token that has just been made.
	NewToken string
	// Server is the address to give to an app.
	Server string
}

func (h *reader) settings(w http.ResponseWriter, r *http.Request) error {
	return h.showSettings(w, r, settingsPage{}, nil)
}

func (h *reader) showSettings(w http.ResponseWriter, r *http.Request, body settingsPage, problem error) (err error) {
	body.Server = h.Base.URL(r, "")
	if body.Tokens, err = h.Accounts.Tokens(r.Context(), h.sender.ID, model.ForAPI); err != nil {
		return err
	}
	return h.render(w, r, page{Template: "settings", Title: "Settings", Body: body, Problem: problem})
}

// addToken answers with the page itself, since the secret must stay out of addresses.
func (h *reader) addToken(w http.ResponseWriter, r *http.Request) error {
	_, secret, err := h.Accounts.NewToken(r.Context(), h.sender.ID, model.ForAPI, field(r, "name"), 0)
	return h.showSettings(w, r, settingsPage{NewToken: secret}, err)
}
