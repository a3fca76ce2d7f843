// Package output passes an account's entries on as clean feeds: lists, shares and planets.
package output

import (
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
