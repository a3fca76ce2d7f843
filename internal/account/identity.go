package account

import (
	"context"
	"errors"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Identity is a user of an OpenID Connect provider. Only these two claims
// together are stable and unique (OpenID Connect Core, 5.7).
type Identity struct{ Issuer, Subject string }

// stored is unambiguous, since an issuer is a URL and has no space.
func (i Identity) stored() string {
	if i == (Identity{}) {
		return ""
	}
	return i.Issuer + " " + i.Subject
}

// WithIdentity returns the account that is connected to an identity.
func (s *Service) WithIdentity(ctx context.Context, identity Identity) (model.Account, error) {
	return s.store.Read(ctx).AccountWithIdentity(identity.stored())
}

// Connect lets an identity log in to an account, in place of any that could. The zero Identity disconnects.
func (s *Service) Connect(ctx context.Context, id model.AccountID, identity Identity) error {
	return s.store.Write(ctx, func(tx *store.Tx) error { return connect(tx, id, identity) })
}

func connect(tx *store.Tx, id model.AccountID, identity Identity) error {
	switch other, err := tx.AccountWithIdentity(identity.stored()); {
	case err == nil && other.ID != id:
		return model.Invalidf("this user of the provider is connected to another account")
	case err != nil && !errors.Is(err, model.ErrNotFound):
		return err
	}
	return tx.For(id).SetIdentity(identity.stored())
}
