// Package auth decides whether a request comes from the owner: by password, by
// the cookie of a login, or by token. Logins and tokens live in the database,
// so they hold on every node.
//
// Its errors for a request that is turned away are of the type *face.Refusal.
// Cross-site writes are not its business: the server refuses them before any
// face sees them, so a form needs no token.
package auth

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"log/slog"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/face"
	"github.com/idemfeed/idem/internal/model"
)

// MaxLoginSize is the most bytes that a face should read of a login form.
const MaxLoginSize = 16 << 10

// Options configure a Gate.
type Options struct {
	User string
	// Password may be empty, which lets everybody in.
	Password string
	Base     face.Base
	// Logger, unless nil, is told of wrong passwords.
	Logger *slog.Logger
}

// Gate knows the owner. It is safe for concurrent use.
type Gate struct {
	accounts *account.Service
	options  Options
	// binding ties a login to the name and password that it was given for.
	binding string
	guesses *guesses
}

// New returns a Gate whose logins and tokens are those of the accounts.
func New(accounts *account.Service, options Options) *Gate {
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	return &Gate{accounts: accounts, options: options, binding: joined(options.User, options.Password), guesses: newGuesses()}
}

// joined forgives in a name what a phone's keyboard does to it.
func joined(user, password string) string {
	return strconv.Quote(strings.ToLower(strings.TrimSpace(user))) + password
}

// Open reports that there is no password, and so no need to log in.
func (g *Gate) Open() bool { return g.options.Password == "" }

// User returns the owner's name.
func (g *Gate) User() string { return g.options.User }

// checkPassword refuses with 401, or with 429 after too many wrong guesses.
func (g *Gate) checkPassword(w http.ResponseWriter, r *http.Request, user, password string) error {
	if g.Open() {
		return nil
	}
	given, wanted := sha256.Sum256([]byte(joined(user, password))), sha256.Sum256([]byte(g.binding))
	right := subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
	client := clientOf(r)
	if wait := g.guesses.admit(client, right, time.Now()); wait > 0 {
		seconds := int(math.Ceil(wait.Seconds()))
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
		return face.Refusef(http.StatusTooManyRequests, "too many wrong passwords; try again in %d s", seconds)
	}
	if !right {
		// Not the name either, since people type passwords there.
		g.options.Logger.Warn("login failed", "client", client.String())
		return face.Refusef(http.StatusUnauthorized, "the name or the password is wrong")
	}
	return nil
}

// newLogin checks a password, and returns the secret of a new login.
func (g *Gate) newLogin(w http.ResponseWriter, r *http.Request, purpose model.Purpose, lifetime time.Duration, user, password string) (string, error) {
	if err := g.checkPassword(w, r, user, password); err != nil {
		return "", err
	}
	_, secret, err := g.accounts.NewBoundToken(r.Context(), model.OwnerID, purpose, programOf(r), lifetime, g.binding)
	return secret, err
}

// knows reports whether a secret is that of a valid token.
func (g *Gate) knows(ctx context.Context, purpose model.Purpose, secret string) (model.Token, bool, error) {
	if purpose != model.ForAPI {
		secret += g.binding
	}
	token, err := g.accounts.Authenticate(ctx, purpose, secret)
	if errors.Is(err, model.ErrNotFound) {
		return model.Token{}, false, nil
	}
	return token, err == nil, err
}
