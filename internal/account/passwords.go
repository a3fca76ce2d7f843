package account

import (
	"context"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

const (
	// minPassword is in characters, as NIST SP 800-63B counts them.
	minPassword = 8
	// maxPassword is in bytes.
	maxPassword = 1024
)

// CheckLength refuses a password that is too short. The server applies it to every
// new one. Whoever runs the program may choose any, as with IDEM_PASSWORD.
func CheckLength(password string) error {
	if utf8.RuneCountInString(password) < minPassword {
		return model.Invalidf("a password needs at least %d characters", minPassword)
	}
	return nil
}

func hashNewPassword(ctx context.Context, password string) (string, error) {
	switch {
	case strings.TrimSpace(password) == "":
		return "", model.Invalidf("the password is empty")
	case len(password) > maxPassword:
		return "", model.Invalidf("a password can have at most %d bytes", maxPassword)
	case !utf8.ValidString(password) || strings.ContainsFunc(password, unicode.IsControl):
		return "", model.Invalidf("a password must be UTF-8 text without control characters")
	}
	return hashPassword(ctx, password)
}

// SetPassword replaces an account's password, and ends its logins. Its tokens stay.
func (s *Service) SetPassword(ctx context.Context, id model.AccountID, password string) error {
	hash, err := hashNewPassword(ctx, password)
	if err != nil {
		return err
	}
	return s.store.Write(ctx, func(tx *store.Tx) error { return replacePassword(tx.For(id), hash) })
}

func replacePassword(tx *store.AccountTx, hash string) error {
	if err := tx.SetPasswordHash(hash); err != nil {
		return err
	}
	return tx.RemoveLogins()
}

// Candidate is the account that a name stands for, with its password at that time.
type Candidate struct {
	// Account is zero if no account has the name.
	Account model.Account
	hash    string
}

// Candidate finds the account for a login. An unknown name is no error.
func (s *Service) Candidate(ctx context.Context, name string) (Candidate, error) {
	account, err := s.Named(ctx, name)
	if err != nil && !errors.Is(err, model.ErrNotFound) {
		return Candidate{}, err
	}
	hash, err := s.store.Read(ctx).For(account.ID).PasswordHash()
	account.HasPassword = hash != ""
	return Candidate{account, hash}, err
}

// Accepts reports whether a password is the stored one of an enabled account. It
// takes equally long if there is no such account or no such password.
func (c Candidate) Accepts(ctx context.Context, password string) (bool, error) {
	matches, err := matchesHash(ctx, password, c.hash)
	return matches && !c.Account.Disabled, err
}

// ConfigureOwner applies the name and password that a server was started with,
// and returns the owner. Either may be empty, which changes nothing.
//
// The configured password holds while the owner has no stored one. One that
// differs from the last configured replaces a stored one, and ends the logins.
func (s *Service) ConfigureOwner(ctx context.Context, name, password string) (model.Account, error) {
	owner, err := s.Account(ctx, model.OwnerID)
	if err != nil {
		return owner, err
	}
	if name = NormalizeName(name); name != "" && name != owner.Name {
		if err := s.renameOwner(ctx, name); err != nil {
			return owner, err
		}
	}
	if password != "" {
		if err := s.recordConfiguredPassword(ctx, password); err != nil {
			return owner, err
		}
	}
	return s.Account(ctx, model.OwnerID)
}

func (s *Service) renameOwner(ctx context.Context, name string) error {
	return s.store.Write(ctx, func(tx *store.Tx) error {
		if owner, err := tx.Account(model.OwnerID); err != nil || owner.Name == name { // another node was first
			return err
		}
		if err := checkNewName(&tx.Reader, name); err != nil {
			return model.Invalidf("cannot name the owner: %w", err)
		}
		return tx.For(model.OwnerID).SetName(name)
	})
}

func (s *Service) recordConfiguredPassword(ctx context.Context, password string) error {
	last, err := s.store.Read(ctx).Setting(store.ConfiguredPassword)
	if err != nil {
		return err
	}
	if last != "" {
		if same, err := matchesHash(ctx, password, last); err != nil || same {
			return err
		}
	}
	hash, err := hashPassword(ctx, password)
	if err != nil {
		return err
	}
	return s.store.Write(ctx, func(tx *store.Tx) error {
		if now, err := tx.Setting(store.ConfiguredPassword); err != nil || now != last { // another node was first
			return err
		}
		stored, err := tx.For(model.OwnerID).PasswordHash()
		if err != nil {
			return err
		}
		// With neither there is no earlier password to replace. Logins may exist all
		// the same, in an upgraded database; they are bound to their password.
		if last != "" || stored != "" {
			if err := replacePassword(tx.For(model.OwnerID), ""); err != nil {
				return err
			}
		}
		return tx.Set(store.ConfiguredPassword, hash)
	})
}
