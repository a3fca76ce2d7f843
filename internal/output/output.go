// Package output passes an account's entries on as clean feeds: lists, shares and planets.
package output

import (
	"context"
	"time"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/store"
)

// Service makes clean feeds. It is safe for concurrent use.
type Service struct {
	store     *store.Store
	libraries *library.Service
	now       func() time.Time
}

// New returns the service of a store.
func New(s *store.Store, libraries *library.Service, now func() time.Time) *Service {
	return &Service{store: s, libraries: libraries, now: now}
}

// reader returns the account's rows as they are stored, without the latest polls.
func (s *Service) reader(ctx context.Context, lib *library.Library) *store.AccountReader {
	return s.store.Read(ctx).For(lib.Account().ID)
}
