package account

import (
	"context"

	"github.com/idemfeed/idem/internal/model"
)

// Administration is what an administrator may do to other accounts through the server.
type Administration struct {
	accounts *Service
	by       model.AccountID
}

// AdministeredBy returns ErrForbidden unless the account is an administrator.
func (s *Service) AdministeredBy(by model.Account) (*Administration, error) {
	if !by.Admin {
		return nil, model.Forbiddenf("only an administrator can manage accounts")
	}
	return &Administration{s, by.ID}, nil
}

// List returns all accounts, oldest first.
func (a *Administration) List(ctx context.Context) ([]model.Account, error) {
	return a.accounts.List(ctx)
}

// Add is Service.Add with CheckLength.
func (a *Administration) Add(ctx context.Context, draft Draft) (model.Account, error) {
	if err := CheckLength(draft.Password); err != nil && draft.Password != "" {
		return model.Account{}, err
	}
	return a.accounts.Add(ctx, draft)
}

// Account returns an account for which MayChange holds.
func (a *Administration) Account(ctx context.Context, id model.AccountID) (model.Account, error) {
	if !a.MayChange(id) {
		return model.Account{}, errProtected
	}
	return a.accounts.Account(ctx, id)
}

// MayChange reports whether the administrator may reset, disable and remove an account.
func (a *Administration) MayChange(id model.AccountID) bool { return id != a.by && id != model.OwnerID }

var errProtected = model.Forbiddenf("your own account and the owner's cannot be reset, disabled or removed")

// ResetPassword is Service.SetPassword with CheckLength.
func (a *Administration) ResetPassword(ctx context.Context, id model.AccountID, password string) error {
	if !a.MayChange(id) {
		return errProtected
	}
	if err := CheckLength(password); err != nil {
		return err
	}
	return a.accounts.SetPassword(ctx, id, password)
}

// SetDisabled is Service.SetDisabled.
func (a *Administration) SetDisabled(ctx context.Context, id model.AccountID, disabled bool) error {
	if !a.MayChange(id) {
		return errProtected
	}
	return a.accounts.SetDisabled(ctx, id, disabled)
}

// Remove is Service.Remove.
func (a *Administration) Remove(ctx context.Context, id model.AccountID) error {
	if !a.MayChange(id) {
		return errProtected
	}
	return a.accounts.Remove(ctx, id)
}
