// Package account keeps the accounts with their passwords, logins and tokens.
package account

import (
	"context"
	"errors"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Service keeps the accounts of one database. It is safe for concurrent use.
// It does not ask who calls it; Administration does.
type Service struct {
	store *store.Store
	now   func() time.Time
	// recordingUse has the writes of a token's last use that are under way.
	recordingUse singleflight.Group
}

// New returns the service of a store.
func New(s *store.Store, now func() time.Time) *Service { return &Service{store: s, now: now} }

// NormalizeName gives a name as it is stored: without the capitals and the
// spaces around it that a phone's keyboard adds.
func NormalizeName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// Account returns the account with that number.
func (s *Service) Account(ctx context.Context, id model.AccountID) (model.Account, error) {
	return s.store.Read(ctx).Account(id)
}

// Named returns the account with that name.
func (s *Service) Named(ctx context.Context, name string) (model.Account, error) {
	return s.store.Read(ctx).AccountNamed(NormalizeName(name))
}

// List returns all accounts, oldest first.
func (s *Service) List(ctx context.Context) ([]model.Account, error) {
	return s.store.Read(ctx).Accounts()
}

// NeedsLogin reports whether there is a second account, or the owner has a stored password.
func (s *Service) NeedsLogin(ctx context.Context) (bool, error) {
	return s.store.Read(ctx).NeedsLogin()
}

// Draft describes an account to be added.
type Draft struct {
	Name string
	// Password may be empty, for an account that logs in through a provider or a proxy.
	Password string
	Admin    bool
	// Identity, unless zero, is connected to the account.
	Identity Identity
}

// Add makes an account that has nothing yet.
func (s *Service) Add(ctx context.Context, draft Draft) (added model.Account, err error) {
	name, hash := NormalizeName(draft.Name), ""
	if draft.Password != "" {
		if hash, err = hashNewPassword(ctx, draft.Password); err != nil {
			return model.Account{}, err
		}
	}
	err = s.store.Write(ctx, func(tx *store.Tx) error {
		if err := checkNewName(&tx.Reader, name); err != nil {
			return err
		}
		id, err := tx.AddAccount(model.Account{Name: name, Admin: draft.Admin, Created: s.now()})
		if err != nil {
			return err
		}
		if err := tx.For(id).SetPasswordHash(hash); err != nil {
			return err
		}
		if err := connect(tx, id, draft.Identity); err != nil {
			return err
		}
		added, err = tx.Account(id)
		return err
	})
	return added, err
}

func checkNewName(reader *store.Reader, name string) error {
	if err := model.CheckName("user", name); err != nil {
		return err
	}
	switch _, err := reader.AccountNamed(name); {
	case err == nil:
		return model.Invalidf("an account is named %q already", name)
	case !errors.Is(err, model.ErrNotFound):
		return err
	}
	return nil
}

// SetDisabled disables or enables an account. Disabling ends its logins, and
// suspends its tokens, shares and hooks. Its feeds are still polled.
func (s *Service) SetDisabled(ctx context.Context, id model.AccountID, disabled bool) error {
	if id == model.OwnerID && disabled {
		return model.Forbiddenf("the owner's account cannot be disabled")
	}
	return s.store.Write(ctx, func(tx *store.Tx) error {
		if err := tx.For(id).SetDisabled(disabled); err != nil || !disabled {
			return err
		}
		return tx.For(id).RemoveLogins()
	})
}

// Remove deletes an account with all that it has, and the feeds and entries that only it had.
func (s *Service) Remove(ctx context.Context, id model.AccountID) error {
	if id == model.OwnerID {
		return model.Forbiddenf("the owner's account cannot be removed")
	}
	return s.store.Write(ctx, func(tx *store.Tx) error { return tx.RemoveAccount(id) })
}

// SetPreferences replaces model.Account.Preferences.
func (s *Service) SetPreferences(ctx context.Context, id model.AccountID, encoded string) error {
	return s.store.Write(ctx, func(tx *store.Tx) error { return tx.For(id).SetPreferences(encoded) })
}
