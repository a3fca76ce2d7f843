package account

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// loginsPerClient bounds the logins that are kept under one name, since some
// apps log in anew at every start.
const loginsPerClient = 20

// NewToken makes a token and returns its secret, which cannot be had again. The
// secret has only capital letters and digits. A lifetime of 0 is for ever.
func (s *Service) NewToken(ctx context.Context, account model.AccountID, purpose model.Purpose, name string, lifetime time.Duration) (model.Token, string, error) {
	return s.NewBoundToken(ctx, account, purpose, name, lifetime, "")
}

// NewBoundToken is NewToken for a token that authenticates only as its secret
// followed by binding. One that is bound to a password ends when that changes.
func (s *Service) NewBoundToken(ctx context.Context, account model.AccountID, purpose model.Purpose, name string, lifetime time.Duration, binding string) (model.Token, string, error) {
	if err := model.CheckName("token", name); err != nil {
		return model.Token{}, "", err
	}
	token := model.Token{Account: account, Purpose: purpose, Name: name, Created: s.now()}
	if lifetime > 0 {
		token.Expires = token.Created.Add(lifetime)
	}
	secret := rand.Text()
	err := s.store.Write(ctx, func(tx *store.Tx) (err error) {
		if token.ID, err = tx.For(account).AddToken(token, secret+binding); err != nil || purpose == model.ForAPI {
			return err
		}
		return tx.For(account).KeepLatestTokens(purpose, name, loginsPerClient)
	})
	return token, secret, err
}

// Authenticate returns the token that has this secret and purpose, or ErrNotFound.
func (s *Service) Authenticate(ctx context.Context, purpose model.Purpose, secret string) (model.Token, error) {
	token, err := s.store.Read(ctx).Token(secret, s.now())
	if err == nil && token.Purpose != purpose {
		return model.Token{}, model.NotFoundf("the token is for another purpose")
	}
	return token, err
}

// Tokens returns the valid tokens that have one of the purposes.
func (s *Service) Tokens(ctx context.Context, account model.AccountID, purposes ...model.Purpose) ([]model.Token, error) {
	tokens, err := s.store.Read(ctx).For(account).Tokens(s.now())
	return slices.DeleteFunc(tokens, func(t model.Token) bool { return !slices.Contains(purposes, t.Purpose) }), err
}

// Revoke makes a token useless.
func (s *Service) Revoke(ctx context.Context, account model.AccountID, id model.TokenID) error {
	return s.store.Write(ctx, func(tx *store.Tx) error { return tx.For(account).RemoveToken(id) })
}
