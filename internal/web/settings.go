package web

import (
	"net/http"
	"slices"

	"github.com/idemfeed/idem/internal/model"
)

type settingsPage struct {
	Tokens []model.Token
	// NewToken is the secret of the token that has just been made.
	NewToken string
	// Server is the address to give to an app.
	Server     string
	PruneAfter string
}

func (h *reader) settings(w http.ResponseWriter, r *http.Request) error {
	return h.showSettings(w, r, settingsPage{}, nil)
}

func (h *reader) showSettings(w http.ResponseWriter, r *http.Request, body settingsPage, problem error) (err error) {
	body.Server = h.Base.URL(r, "")
	if body.Tokens, err = h.Accounts.Tokens(r.Context(), h.sender.ID, model.ForAPI); err != nil {
		return err
	}
	if body.PruneAfter, err = h.Maintenance.PruneAfter(r.Context()); err != nil {
		return err
	}
	return h.render(w, r, page{Template: "settings", Title: "Settings", Body: body, Problem: problem})
}

// revokeToken asks first, since the token's program cannot simply log in again.
func (h *reader) revokeToken(w http.ResponseWriter, r *http.Request) error {
	id, err := pathNumber[model.TokenID](r, "id")
	if err != nil {
		return err
	}
	tokens, err := h.Accounts.Tokens(r.Context(), h.sender.ID, model.ForAPI)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(tokens, func(t model.Token) bool { return t.ID == id }); i >= 0 {
		q := question{Title: "Revoke the token “" + tokens[i].Name + "”?", Text: "Whatever uses it stops working at once.", Button: "Revoke", Back: "/settings"}
		if asked, err := h.confirm(w, r, q); asked {
			return err
		}
	}
	if err := h.Accounts.Revoke(r.Context(), h.sender.ID, id); err != nil {
		return err
	}
	return h.redirect(w, r, revoked.at("/settings"))
}

// addToken answers with the page itself, since the secret must stay out of addresses.
func (h *reader) addToken(w http.ResponseWriter, r *http.Request) error {
	_, secret, err := h.Accounts.NewToken(r.Context(), h.sender.ID, model.ForAPI, field(r, "name"), 0)
	return h.showSettings(w, r, settingsPage{NewToken: secret}, err)
}
