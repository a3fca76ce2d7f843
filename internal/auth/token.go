package auth

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/idemfeed/idem/internal/face"
	"github.com/idemfeed/idem/internal/model"
)

// CheckBearer returns the account of the API token that r has, or refuses with 401. Where there is no
// password a request needs none, but one that it does send must be valid.
func (g *Gate) CheckBearer(w http.ResponseWriter, r *http.Request) (model.Account, error) {
	scheme, secret := authorization(r)
	if scheme == "" && g.Open() {
		return g.accounts.Account(r.Context(), model.OwnerID)
	}
	if scheme != "bearer" {
		return model.Account{}, challenge(w, "Bearer", `send the header "Authorization: Bearer TOKEN"; 'idem token add NAME' makes a token`)
	}
	return g.checkToken(w, r, "Bearer", secret, model.ForAPI)
}

// LogInApp returns the secret for an app of the Google Reader API, or refuses
// as LogIn does. An API token will do in place of the password, so that an app
// need not be told that and can be locked out alone.
func (g *Gate) LogInApp(w http.ResponseWriter, r *http.Request, user, password string) (string, error) {
	secret := strings.TrimSpace(password)
	if _, found, err := g.knows(r.Context(), model.ForAPI, secret); found || err != nil {
		return secret, err
	}
	return g.newLogin(w, r, model.ForApp, 0, user, password)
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
	for _, purpose := range purposes {
		if token, found, err := g.knows(r.Context(), purpose, secret); err != nil {
			return model.Account{}, err
		} else if found {
			return g.accounts.Account(r.Context(), token.Account)
		}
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
	return &face.Refusal{Status: http.StatusUnauthorized, Message: message}
}

var productName = regexp.MustCompile(`^[A-Za-z][\w -]{0,39}`)

// programOf names the program that sent r, for the list of logins.
func programOf(r *http.Request) string {
	switch name := strings.TrimSpace(productName.FindString(r.UserAgent())); name {
	case "":
		return "unknown"
	case "Mozilla":
		return "browser"
	default:
		return name
	}
}
