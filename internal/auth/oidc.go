package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"golang.org/x/oauth2"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

const (
	// CallbackPath is where the provider sends the browser back to.
	CallbackPath = "/login/oidc/callback"

	flowCookie   = "idem_oidc"
	flowLifetime = 15 * time.Minute
	// maxThen keeps the cookie below the 4096 bytes that browsers store.
	maxThen = 400
)

// flow is an OpenID Connect login under way. It is kept in a cookie, so any node can finish it.
type flow struct {
	State, Nonce, Verifier string
	// Then is the page to show afterwards.
	Then string
	// Connecting, unless empty, is the hash of the login whose account is to be connected.
	Connecting string
}

// Provider returns the OpenID Connect provider, or nil.
func (g *Gate) Provider() *Provider { return g.options.Provider }

var errNoProvider = model.NotFoundf("this server has no login by OpenID Connect")

// StartOIDC returns the provider's address at which the browser logs in. FinishOIDC will return then.
func (g *Gate) StartOIDC(w http.ResponseWriter, r *http.Request, then string) (string, error) {
	return g.startFlow(w, r, flow{Then: then})
}

// StartConnecting is StartOIDC for a browser that is logged in. The provider's
// user will be connected to its account.
func (g *Gate) StartConnecting(w http.ResponseWriter, r *http.Request, then string) (string, error) {
	_, secret, err := g.session(r)
	if err != nil {
		return "", err
	}
	if secret == "" {
		return "", model.Forbiddenf("log in with your password to connect your account")
	}
	return g.startFlow(w, r, flow{Then: then, Connecting: hexHash(secret)})
}

func hexHash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func (g *Gate) startFlow(w http.ResponseWriter, r *http.Request, f flow) (string, error) {
	if g.Provider() == nil {
		return "", errNoProvider
	}
	if f.State, f.Nonce, f.Verifier = rand.Text(), rand.Text(), oauth2.GenerateVerifier(); len(f.Then) > maxThen {
		f.Then = ""
	}
	address, err := g.Provider().authorizationURL(r.Context(), g.options.Base.URL(r, CallbackPath), f)
	if err != nil {
		return "", g.providerFailed(err)
	}
	encoded, err := json.Marshal(f)
	g.options.Base.SetCookie(w, r, flowCookie, base64.RawURLEncoding.EncodeToString(encoded), flowLifetime)
	return address, err
}

// flowOf returns the flow that this browser started with the state that the request has.
func flowOf(r *http.Request) (_ flow, found bool) {
	for _, cookie := range r.CookiesNamed(flowCookie) {
		var f flow
		encoded, err := base64.RawURLEncoding.DecodeString(cookie.Value)
		if err == nil && json.Unmarshal(encoded, &f) == nil && f.State != "" && f.State == r.FormValue("state") {
			return f, true
		}
	}
	return flow{}, false
}

// FinishOIDC handles the request to CallbackPath. It logs the browser in or
// connects its account, and returns what the flow was started with. The client could have changed that.
func (g *Gate) FinishOIDC(w http.ResponseWriter, r *http.Request) (then string, err error) {
	if g.Provider() == nil {
		return "", errNoProvider
	}
	f, found := flowOf(r)
	if !found {
		return "", model.Invalidf("this login has expired, or was started in another browser; try again")
	}
	g.options.Base.SetCookie(w, r, flowCookie, "", -time.Second)
	if reason := r.FormValue("error"); reason != "" {
		return "", model.Forbiddenf("%s did not log you in: %s", g.Provider().Name(), model.Clip(reason, 100))
	}
	user, err := g.Provider().redeem(r.Context(), g.options.Base.URL(r, CallbackPath), f, r.FormValue("code"))
	if err != nil {
		return "", g.providerFailed(err)
	}
	if f.Connecting != "" {
		sender, secret, err := g.session(r)
		if err != nil {
			return "", err
		}
		if secret == "" || hexHash(secret) != f.Connecting {
			return "", model.Forbiddenf("the login that asked for this has ended, so nothing was connected")
		}
		return f.Then, g.accounts.Connect(r.Context(), sender.ID, user.identity)
	}
	chosen, err := g.accountFromProvider(r.Context(), user)
	if err != nil {
		return "", err
	}
	return f.Then, g.StartSession(w, r, chosen)
}

func (g *Gate) providerFailed(err error) error {
	g.options.Logger.Warn("login by OpenID Connect failed", "error", err)
	return frontend.Refusef(http.StatusBadGateway, "the login through %s failed; the server's log has the cause", g.Provider().Name())
}

// accountFromProvider returns the account that is connected to a user. At a first
// login it connects one that was prepared for the user's email address, or makes one.
func (g *Gate) accountFromProvider(ctx context.Context, user providerUser) (model.Account, error) {
	if connected, err := g.accounts.WithIdentity(ctx, user.identity); !errors.Is(err, model.ErrNotFound) {
		return connected, err
	}
	switch prepared, err := g.accounts.Named(ctx, user.verifiedEmail); {
	case err == nil && prepared.ID != model.OwnerID && !prepared.HasPassword && !prepared.HasIdentity:
		return prepared, g.accounts.Connect(ctx, prepared.ID, user.identity)
	case err != nil && !errors.Is(err, model.ErrNotFound):
		return model.Account{}, err
	}
	const advice = "if you have an account, log in with its password and connect it under Settings, Account"
	if !g.options.CreateAccounts {
		return model.Account{}, model.Forbiddenf("no account is connected to %s; %s", user.name, advice)
	}
	added, err := g.accounts.Add(ctx, account.Draft{Name: user.name, Identity: user.identity})
	if errors.Is(err, model.ErrInvalid) {
		return model.Account{}, model.Forbiddenf("cannot make an account: %v; %s", err, advice)
	}
	return added, err
}

// Disconnect ends an account's connection to the provider, unless that is its only way to log in.
func (g *Gate) Disconnect(ctx context.Context, a model.Account) error {
	if !g.HasPassword(a) {
		return model.Invalidf("this account has no password, so it could not log in again")
	}
	return g.accounts.Connect(ctx, a.ID, account.Identity{})
}
