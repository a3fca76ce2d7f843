package library

import (
	"context"
	"errors"
	"strings"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/query"
	"github.com/idemfeed/idem/internal/store"
)

// UpgradeReleasedData makes the changes to what an earlier release stored that a
// migration cannot make in SQL. It writes only while there is one left.
func (s *Service) UpgradeReleasedData(ctx context.Context) error {
	return errors.Join(s.dropFragments(ctx), s.upgradeQueries(ctx))
}

// dropFragments moves each feed whose address has a #fragment to the address
// without it, unless its subscriber follows that too.
func (s *Service) dropFragments(ctx context.Context) error {
	reader := s.parts.Store.Read(ctx)
	feeds, err := reader.FeedsWithFragments()
	if err != nil {
		return err
	}
	for _, f := range feeds {
		address, _, _ := strings.Cut(f.Address, "#")
		taken, err := reader.SubscriberFollows(f.ID, address)
		if err == nil && !taken {
			err = s.parts.Store.Write(ctx, func(tx *store.Tx) error { return tx.MoveFeed(f.ID, address) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// upgradeQueries makes the saved queries readable, and binds them to their feeds.
func (s *Service) upgradeQueries(ctx context.Context) error {
	if unbound, err := s.parts.Store.Read(ctx).Setting(store.UnboundQueries); err != nil || unbound == "" {
		return err
	}
	owner := Data{&s.parts, model.OwnerID}
	return owner.Write(ctx, func(tx *store.AccountTx) error {
		feeds, err := tx.FeedSummaries()
		if err != nil {
			return err
		}
		if err := tx.UpdateQueries(func(text string) string { return owner.bindQuery(feeds, query.Upgrade(text)) }); err != nil {
			return err
		}
		return tx.Shared.Set(store.UnboundQueries, "")
	})
}
