package auth

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

// CheckBearer returns the account of the API token that r has, or refuses with
// 401. On an Open server a request needs none, but one that it does send must be valid.
func (g *Gate) CheckBearer(w http.ResponseWriter, r *http.Request) (model.Account, error) {
	scheme, secret := authorization(r)
	if scheme == "" {
		if owner, open, err := g.ownerIfOpen(r.Context()); open || err != nil {
			return owner.Account, err
		}
	}
	if scheme != "bearer" {
		return model.Account{}, challenge(w, "Bearer", `send the header "Authorization: Bearer TOKEN"; 'idem token add NAME' makes a token`)
	}
	return g.checkToken(w, r, "Bearer", secret, model.ForAPI)
}

// LogInApp returns the secret for an app of the Google Reader API, or refuses
// as LogIn does. An API token may be given in place of the password, so that
// the app does not store the password and can be revoked alone.
func (g *Gate) LogInApp(w http.ResponseWriter, r *http.Request, name, password string) (string, error) {
	secret := strings.TrimSpace(password)
	if _, found, err := g.bySecret(r.Context(), secret, model.ForAPI); found || err != nil {
		return secret, err
	}
	// An Open server takes any password, so another site's page could make logins without end.
	if fromAnotherSite(r) {
		if open, err := g.Open(r.Context()); open || err != nil {
			return "", cmp.Or(err, frontend.Refusef(http.StatusForbidden,
				"another site's page may have sent this login; give a token from 'idem token add NAME' as the password"))
		}
	}
	return g.logInByPassword(w, r, model.ForApp, 0, name, password)
}

// fromAnotherSite is the check for cross-site writes, for a request that writes whatever its method is.
func fromAnotherSite(r *http.Request) bool {
	write := *r
	write.Method = http.MethodPost
	return new(http.CrossOriginProtection).Check(&write) != nil
}

// CheckApp returns the account of the secret that LogInApp gave, or refuses with 401.
func (g *Gate) CheckApp(w http.ResponseWriter, r *http.Request) (model.Account, error) {
	scheme, parameter := authorization(r)
	secret, found := strings.CutPrefix(parameter, "auth=")
	if scheme != "googlelogin" || !found {
		return model.Account{}, challenge(w, "GoogleLogin", `log in at /accounts/ClientLogin, and send the header "Authorization: GoogleLogin auth=TOKEN"`)
	}
	return g.checkToken(w, r, "GoogleLogin", secret, model.ForApp, model.ForAPI)
}

func (g *Gate) checkToken(w http.ResponseWriter, r *http.Request, scheme, secret string, purposes ...model.Purpose) (model.Account, error) {
	if sender, found, err := g.bySecret(r.Context(), secret, purposes...); found || err != nil {
		return sender.Account, err
	}
	return model.Account{}, challenge(w, scheme, "the token is unknown, expired or revoked")
}

// authorization returns the header's scheme in lower case, and the rest.
func authorization(r *http.Request) (scheme, credentials string) {
	scheme, credentials, _ = strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.ToLower(scheme), strings.TrimSpace(credentials)
}

func challenge(w http.ResponseWriter, scheme, message string) error {
	w.Header().Set("WWW-Authenticate", scheme+` realm="Idem"`)
	return &frontend.Refusal{Status: http.StatusUnauthorized, Message: message}
}
