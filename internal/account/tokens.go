package account

import (
	"context"
	"crypto/rand"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

const (
	// These bound an account's logins of one purpose, since some apps log in anew at every start.
	loginsPerClient = 20
	loginsInAll     = 200

	// A token's last use is stored at most once in usePrecision, and a request
	// waits at most useWait for that.
	usePrecision = 5 * time.Minute
	useWait      = 100 * time.Millisecond

	// secretAlphabet is that of rand.Text.
	secretAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
)

func (s *Service) newToken(account model.AccountID, purpose model.Purpose, name string, lifetime time.Duration) model.Token {
	token := model.Token{Account: account, Purpose: purpose, Name: name, Created: s.now()}
	if lifetime > 0 {
		token.Expires = token.Created.Add(lifetime)
	}
	return token
}

// NewToken makes a token and returns its secret, which cannot be had again. The
// secret has only capital letters and digits. A lifetime of 0 is for ever.
func (s *Service) NewToken(ctx context.Context, account model.AccountID, purpose model.Purpose, name string, lifetime time.Duration) (model.Token, string, error) {
	if err := model.CheckName("token", name); err != nil {
		return model.Token{}, "", err
	}
	token, secret := s.newToken(account, purpose, name, lifetime), rand.Text()
	err := s.store.Write(ctx, func(tx *store.Tx) (err error) {
		token.ID, err = tx.For(account).AddToken(token, secret)
		return err
	})
	if err != nil {
		return model.Token{}, "", err
	}
	return token, secret, nil
}

// Login describes the login of a browser or an app.
type Login struct {
	Purpose model.Purpose
	// Client names the browser or app.
	Client string
	// Lifetime is 0 for a login that does not expire.
	Lifetime time.Duration
	// Binding, unless empty, must be given to Authenticate with the secret. It ties
	// a login to a password that is not stored. It cannot consist of capitals and digits alone.
	Binding string
}

// LogIn stores a login and returns its secret. It fails if the account has been
// disabled, or its password changed, since the candidate was found.
func (s *Service) LogIn(ctx context.Context, c Candidate, login Login) (string, error) {
	token, secret := s.newToken(c.Account.ID, login.Purpose, login.Client, login.Lifetime), rand.Text()
	token.Used = token.Created
	return secret, s.store.Write(ctx, func(shared *store.Tx) error {
		tx := shared.For(c.Account.ID)
		account, err := shared.Account(c.Account.ID)
		if err != nil {
			return err
		}
		switch hash, err := tx.PasswordHash(); {
		case err != nil:
			return err
		case account.Disabled:
			return ErrDisabled
		case hash != c.hash:
			return model.Forbiddenf("the password has just been changed; log in again")
		}
		if _, err := tx.AddToken(token, secret+login.Binding); err != nil {
			return err
		}
		return tx.TrimLogins(login.Purpose, loginsPerClient, loginsInAll)
	})
}

// ErrDisabled is the error for a login to a disabled account.
var ErrDisabled = model.Forbiddenf("this account is disabled; ask the administrator")

// Authenticate returns the token that has a secret and one of the purposes, or
// ErrNotFound, and records its use. It also finds a login that was given this binding.
func (s *Service) Authenticate(ctx context.Context, secret, binding string, purposes ...model.Purpose) (model.Token, error) {
	if strings.Trim(secret, secretAlphabet) != "" { // or the client could append an outdated binding itself
		return model.Token{}, model.NotFoundf("this is no token")
	}
	token, err := s.store.Read(ctx).Token(secret, binding, s.now())
	if err != nil {
		return model.Token{}, err
	}
	if !slices.Contains(purposes, token.Purpose) {
		return model.Token{}, model.NotFoundf("the token is for another purpose")
	}
	if s.now().Sub(token.Used) >= usePrecision {
		s.recordUse(context.WithoutCancel(ctx), token.ID)
	}
	return token, nil
}

// recordUse does not make a request wait for a long write, or fail with a
// database that cannot be written. If it fails, the next request tries again.
func (s *Service) recordUse(ctx context.Context, id model.TokenID) {
	done := s.recordingUse.DoChan(strconv.FormatInt(int64(id), 10), func() (any, error) {
		return nil, s.store.Write(ctx, func(tx *store.Tx) error { return tx.SetTokenUsed(id, s.now()) })
	})
	select {
	case <-done:
	case <-time.After(useWait):
	}
}

// Tokens returns the valid tokens that have one of the purposes.
func (s *Service) Tokens(ctx context.Context, account model.AccountID, purposes ...model.Purpose) ([]model.Token, error) {
	tokens, err := s.store.Read(ctx).For(account).Tokens(s.now())
	return slices.DeleteFunc(tokens, func(t model.Token) bool { return !slices.Contains(purposes, t.Purpose) }), err
}

// Revoke ends a token or a login.
func (s *Service) Revoke(ctx context.Context, account model.AccountID, id model.TokenID) error {
	return s.store.Write(ctx, func(tx *store.Tx) error { return tx.For(account).RemoveToken(id) })
}
