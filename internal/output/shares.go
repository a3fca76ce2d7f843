package output

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"

	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// AddShare gives the clean feed of a scope a secret address. Without a title it
// takes that of the view, feed or folder.
func (s *Service) AddShare(ctx context.Context, lib *library.Library, title string, scope model.Scope) (model.Share, error) {
	share := model.Share{Account: lib.Account().ID, Title: strings.TrimSpace(title), Secret: rand.Text(), Created: s.now()}
	if share.Title != "" {
		if err := model.CheckName("share", share.Title); err != nil {
			return model.Share{}, err
		}
	}
	err := lib.Data().Write(ctx, func(tx *store.AccountTx) (err error) {
		if share.Scope, err = lib.Data().CheckScope(tx.AccountReader, scope); err != nil {
			return err
		}
		if share.Title == "" {
			if share.Title, err = titleOfScope(tx.AccountReader, share.Scope); err != nil {
				return err
			}
		}
		share.ID, err = tx.AddShare(share)
		return err
	})
	return share, err
}

// Shares returns the shares with their secrets, oldest first.
func (s *Service) Shares(ctx context.Context, lib *library.Library) ([]model.Share, error) {
	return s.reader(ctx, lib).Shares()
}

// RevokeShare removes a share, so that its address no longer works.
func (s *Service) RevokeShare(ctx context.Context, lib *library.Library, id model.ShareID) error {
	return lib.Data().Write(ctx, func(tx *store.AccountTx) error { return tx.RemoveShare(id) })
}

// titleOfScope names a scope for those who read it.
func titleOfScope(reader *store.AccountReader, scope model.Scope) (string, error) {
	if scope.Feed == 0 || scope.View != "" {
		return cmp.Or(scope.View, scope.Folder, "All feeds"), nil
	}
	s, err := reader.Subscription(scope.Feed)
	return clean.NewMember(s.Subscription, "", s.Feed.Title, nil).Title, err
}
