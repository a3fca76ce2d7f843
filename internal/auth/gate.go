// Package auth finds the account that a request comes from: by password, by the
// cookie of a login, by token, by OpenID Connect or by a trusted proxy's header.
// Logins and tokens are in the database, so they hold on every node.
//
// It does not check for cross-site writes. The server refuses those before any
// frontend sees them, so a form needs no CSRF token.
package auth

import (
	"context"
	"errors"
	"log/slog"
	"strconv"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

// MaxLoginSize is the most bytes that a frontend should read of a login form.
const MaxLoginSize = 16 << 10

// Options configure a Gate.
type Options struct {
	// User is the owner's name. Password, unless empty, is the owner's password while none is stored.
	User, Password string
	// RequireLogin keeps the server from ever being Open.
	RequireLogin bool
	// Provider, unless nil, and Proxy, unless zero, log people in to the web reader.
	Provider *Provider
	Proxy    Proxy
	// CreateAccounts gives an account to whomever they log in.
	CreateAccounts bool
	Base           frontend.Base
	// Logger, unless nil, gets failed logins.
	Logger *slog.Logger
}

// Gate authenticates requests. It is safe for concurrent use.
type Gate struct {
	accounts *account.Service
	options  Options
	limiter  *failureLimiter
}

// New returns a Gate for the accounts.
func New(accounts *account.Service, options Options) *Gate {
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	return &Gate{accounts: accounts, options: options, limiter: newFailureLimiter()}
}

// HasExternalLogin reports whether a provider or a proxy logs people in.
func (g *Gate) HasExternalLogin() bool { return g.options.Provider != nil || g.options.Proxy.Enabled() }

// Open reports that every request counts as the owner's. That is so only while
// the owner is the only account, and there is no way to log in.
func (g *Gate) Open(ctx context.Context) (bool, error) {
	if g.options.Password != "" || g.options.RequireLogin || g.HasExternalLogin() {
		return false, nil
	}
	needsLogin, err := g.accounts.NeedsLogin(ctx)
	return err == nil && !needsLogin, err
}

// binding ties a login to the configured name and password, so that it works
// only on a server that has the same. Its form is part of the stored hash.
func (g *Gate) binding() string {
	return strconv.Quote(account.NormalizeName(g.options.User)) + g.options.Password
}

// Sender is who sent a request.
type Sender struct {
	model.Account
	// Token is the login or token that it sent. It is 0 on an Open server, and for a proxy's header.
	Token model.TokenID
}

// bySecret returns the sender that has a valid token with this secret and one of the purposes.
func (g *Gate) bySecret(ctx context.Context, secret string, purposes ...model.Purpose) (_ Sender, found bool, err error) {
	open, err := g.Open(ctx)
	if err != nil {
		return Sender{}, false, err
	}
	binding := ""
	if open || g.options.Password != "" { // a login that needed no password ends when the server stops being open
		binding = g.binding()
	}
	token, err := g.accounts.Authenticate(ctx, secret, binding, purposes...)
	sender := Sender{Token: token.ID}
	if err == nil {
		sender.Account, err = g.accounts.Account(ctx, token.Account)
	}
	if errors.Is(err, model.ErrNotFound) {
		return Sender{}, false, nil
	}
	return sender, err == nil, err
}

// ownerIfOpen returns the owner if the server is Open.
func (g *Gate) ownerIfOpen(ctx context.Context) (_ Sender, open bool, err error) {
	if open, err := g.Open(ctx); !open {
		return Sender{}, false, err
	}
	owner, err := g.accounts.Account(ctx, model.OwnerID)
	return Sender{Account: owner}, err == nil, err
}
