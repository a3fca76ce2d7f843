// Package account keeps the accounts and their tokens.
package account

import (
	"context"
	"errors"
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Service keeps the accounts of one database. It is safe for concurrent use.
type Service struct {
	store *store.Store
	now   func() time.Time
}

// New returns the service of a store.
func New(s *store.Store, now func() time.Time) *Service { return &Service{store: s, now: now} }

// Account returns the account with that number.
func (s *Service) Account(ctx context.Context, id model.AccountID) (model.Account, error) {
	return s.store.Read(ctx).Account(id)
}

// Add makes an account that has nothing yet.
func (s *Service) Add(ctx context.Context, name string) (model.Account, error) {
	if err := model.CheckName("user", name); err != nil {
		return model.Account{}, err
	}
	account := model.Account{Name: name, Created: s.now()}
	err := s.store.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.AccountNamed(name)
		if err == nil {
			return model.Invalidf("an account is named %q already", name)
		}
		if errors.Is(err, model.ErrNotFound) {
			account.ID, err = tx.AddAccount(account)
		}
		return err
	})
	return account, err
}
