package auth

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

// usesConfiguredPassword reports whether Options.Password is the account's password.
func (g *Gate) usesConfiguredPassword(a model.Account) bool {
	return a.ID == model.OwnerID && !a.HasPassword && g.options.Password != ""
}

// HasPassword reports whether an account can log in with a password.
func (g *Gate) HasPassword(a model.Account) bool { return a.HasPassword || g.usesConfiguredPassword(a) }

// accepts takes equally long for every wrong password, whatever the name.
func (g *Gate) accepts(ctx context.Context, candidate account.Candidate, password string) (bool, error) {
	given, configured := sha256.Sum256([]byte(password)), sha256.Sum256([]byte(g.options.Password))
	if subtle.ConstantTimeCompare(given[:], configured[:]) == 1 && g.usesConfiguredPassword(candidate.Account) {
		return true, nil
	}
	return candidate.Accepts(ctx, password)
}

// checkPassword reports whether a password is right, or refuses with 429 after too many wrong ones.
func (g *Gate) checkPassword(w http.ResponseWriter, r *http.Request, candidate account.Candidate, password string) (right bool, err error) {
	client := clientOf(r)
	right, wait, err := g.limiter.attempt(r.Context(), client, func() (bool, error) { return g.accepts(r.Context(), candidate, password) })
	if wait > 0 {
		seconds := int(math.Ceil(wait.Seconds()))
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
		return false, frontend.Refusef(http.StatusTooManyRequests, "too many wrong passwords; try again in %d s", seconds)
	}
	if err == nil && !right {
		// The name is not logged, since people type passwords there.
		g.options.Logger.Warn("login failed", "client", client.String())
	}
	return right, err
}

// logInByPassword returns the secret of a new login, or refuses with 401 or 429.
// An Open server accepts any name and password as the owner's.
func (g *Gate) logInByPassword(w http.ResponseWriter, r *http.Request, purpose model.Purpose, lifetime time.Duration, name, password string) (string, error) {
	owner, open, err := g.ownerIfOpen(r.Context())
	if err != nil {
		return "", err
	}
	candidate := account.Candidate{Account: owner.Account}
	if !open {
		if candidate, err = g.accounts.Candidate(r.Context(), name); err != nil {
			return "", err
		}
		if right, err := g.checkPassword(w, r, candidate, password); err != nil {
			return "", err
		} else if !right {
			return "", frontend.Refusef(http.StatusUnauthorized, "the name or the password is wrong")
		}
	}
	login := account.Login{Purpose: purpose, Client: clientName(r.UserAgent()), Lifetime: lifetime}
	if open || g.usesConfiguredPassword(candidate.Account) {
		login.Binding = g.binding()
	}
	return g.accounts.LogIn(r.Context(), candidate, login)
}

// MayChoosePassword reports whether an account may set its own password. One
// that was made without a password stays subject to its provider or proxy.
func (g *Gate) MayChoosePassword(a model.Account) bool { return a.HasPassword || a.ID == model.OwnerID }

// ChangePassword sets an account's own password and ends all its logins. If it
// has a password, current must be that.
func (g *Gate) ChangePassword(w http.ResponseWriter, r *http.Request, a model.Account, current, next string) error {
	if !g.MayChoosePassword(a) {
		return model.Forbiddenf("this account has no password; an administrator can give it one")
	}
	if g.HasPassword(a) {
		candidate, err := g.accounts.Candidate(r.Context(), a.Name)
		if err != nil {
			return err
		}
		if right, err := g.checkPassword(w, r, candidate, current); err != nil {
			return err
		} else if !right {
			return model.Forbiddenf("the current password is wrong")
		}
	}
	if err := account.CheckLength(next); err != nil {
		return err
	}
	return g.accounts.SetPassword(r.Context(), a.ID, next)
}

// CheckDraft refuses a new account that could not log in. On an Open server it
// refuses any, since a second account would lock the owner out.
func (g *Gate) CheckDraft(ctx context.Context, draft account.Draft) error {
	open, err := g.Open(ctx)
	switch {
	case open:
		return model.Invalidf("set your own password first: with a second account, everybody has to log in")
	case err == nil && draft.Password == "" && !g.HasExternalLogin():
		return model.Invalidf("an account needs a password")
	}
	return err
}
