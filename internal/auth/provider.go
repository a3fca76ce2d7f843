package auth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/idemfeed/idem/internal/account"
)

const providerTimeout = 15 * time.Second

// Provider is an OpenID Connect provider, with this server as its client. It is
// first contacted at the first login, so the server starts while it is down.
type Provider struct {
	issuer, clientID, clientSecret string
	client                         *http.Client
	discovered                     atomic.Pointer[oidc.Provider]
}

// NewProvider checks the settings of a provider. If all are empty it returns nil.
// The secret is empty for a public client.
func NewProvider(issuer, clientID, clientSecret string) (*Provider, error) {
	p := &Provider{issuer: strings.TrimSpace(issuer), clientID: strings.TrimSpace(clientID), clientSecret: clientSecret, client: &http.Client{Timeout: providerTimeout}}
	if p.issuer == "" && p.clientID == "" && clientSecret == "" {
		return nil, nil
	}
	if p.issuer == "" || p.clientID == "" {
		return nil, errors.New("login by OpenID Connect needs both the issuer and the client id")
	}
	u, err := url.Parse(p.issuer)
	if err != nil || u.Host == "" || u.Scheme != "https" && (u.Scheme != "http" || !IsLoopback(u.Hostname())) {
		return nil, errors.New("the OpenID Connect issuer must be an https address, or an http one on loopback")
	}
	return p, nil
}

// IsLoopback reports whether a host is this machine. It makes no DNS query, since an attacker may control the answer.
func IsLoopback(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback()
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost") // RFC 6761, 6.3
}

// Name is the provider's host, for buttons and messages.
func (p *Provider) Name() string {
	u, _ := url.Parse(p.issuer) // NewProvider has checked it
	return u.Hostname()
}

func (p *Provider) discover(ctx context.Context, callback string) (*oidc.Provider, *oauth2.Config, error) {
	discovered := p.discovered.Load()
	if discovered == nil {
		var err error
		if discovered, err = oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.issuer); err != nil {
			return nil, nil, fmt.Errorf("reading the provider's configuration: %w", err)
		}
		p.discovered.Store(discovered)
	}
	return discovered, &oauth2.Config{
		ClientID: p.clientID, ClientSecret: p.clientSecret, Endpoint: discovered.Endpoint(), RedirectURL: callback,
		Scopes: []string{oidc.ScopeOpenID, "profile", "email"},
	}, nil
}

// authorizationURL returns where to send the browser for an authorization code, with PKCE.
func (p *Provider) authorizationURL(ctx context.Context, callback string, f flow) (string, error) {
	_, config, err := p.discover(ctx, callback)
	if err != nil {
		return "", err
	}
	return config.AuthCodeURL(f.State, oidc.Nonce(f.Nonce), oauth2.S256ChallengeOption(f.Verifier)), nil
}

// providerUser is what a provider says of the person who has logged in.
type providerUser struct {
	identity account.Identity
	// name is chosen by the person, so it proves nothing.
	name string
	// verifiedEmail is empty unless the provider has verified it.
	verifiedEmail string
}

// redeem exchanges an authorization code, and verifies the ID token.
func (p *Provider) redeem(ctx context.Context, callback string, f flow, code string) (providerUser, error) {
	ctx = oidc.ClientContext(ctx, p.client)
	discovered, config, err := p.discover(ctx, callback)
	if err != nil {
		return providerUser{}, err
	}
	tokens, err := config.Exchange(ctx, code, oauth2.VerifierOption(f.Verifier))
	if err != nil {
		return providerUser{}, fmt.Errorf("exchanging the code: %w", err)
	}
	encoded, _ := tokens.Extra("id_token").(string)
	token, err := discovered.Verifier(&oidc.Config{ClientID: p.clientID}).Verify(ctx, encoded)
	if err != nil {
		return providerUser{}, fmt.Errorf("verifying the ID token: %w", err)
	}
	if token.Nonce != f.Nonce || token.Subject == "" {
		return providerUser{}, errors.New("the ID token has another nonce, or no subject")
	}
	// In this flow the profile should come from the UserInfo endpoint (OpenID
	// Connect Core, 5.4), but a provider need not have one.
	claims := token.Claims
	if discovered.UserInfoEndpoint() != "" {
		info, err := discovered.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
		if err != nil {
			return providerUser{}, fmt.Errorf("reading the user's profile: %w", err)
		}
		if info.Subject != token.Subject { // OpenID Connect Core, 5.3.2
			return providerUser{}, errors.New("the profile is that of another subject")
		}
		claims = info.Claims
	}
	var profile struct {
		Name  string `json:"preferred_username"`
		Email string `json:"email"`
		// Some providers send the string "true".
		Verified json.RawMessage `json:"email_verified"`
	}
	err = claims(&profile)
	user := providerUser{identity: account.Identity{Issuer: token.Issuer, Subject: token.Subject}, name: cmp.Or(profile.Name, profile.Email, token.Subject)}
	if strings.Trim(string(profile.Verified), `"`) == "true" {
		user.verifiedEmail = profile.Email
	}
	return user, err
}
