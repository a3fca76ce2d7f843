// Package maintenance works on a whole database: it dumps, restores, backs up,
// prunes and counts it.
package maintenance

import (
	"context"
	"time"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Service maintains one database. It is safe for concurrent use.
type Service struct {
	store     *store.Store
	libraries *library.Service
	now       func() time.Time
}

// New returns the service of a store.
func New(s *store.Store, libraries *library.Service, now func() time.Time) *Service {
	return &Service{store: s, libraries: libraries, now: now}
}

// CheckHealth returns an error unless the database can be read and written.
func (s *Service) CheckHealth(ctx context.Context) error { return s.store.CheckHealth(ctx) }

// Stats sums up the feeds of all accounts.
func (s *Service) Stats(ctx context.Context) (model.Stats, error) {
	return s.store.Read(ctx).Stats(s.now())
}
