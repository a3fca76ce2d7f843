// Package library is one account's subscriptions, lists, marks, views and rules.
//
// A Library is made for an account, and finds only what that account has. Polls
// store entries for no account in particular. Each library applies the change log
// to its own rows before it reads or writes them, so the time for a poll does not
// depend on the number of subscribers.
package library

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/index"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/poller"
	"github.com/idemfeed/idem/internal/store"
)

// pageSize is how many rows of a long result are read at a time.
const pageSize = 500

// Parts are the dependencies of a Service.
type Parts struct {
	Store    *store.Store
	Ingester *ingest.Ingester
	Poller   *poller.Poller
	Indexer  *index.Indexer
	Now      func() time.Time
	// IndexProgress, unless nil, is called while a query waits for the search index.
	IndexProgress func(done, total int)
}

// Service makes the libraries of one database.
type Service struct {
	parts   Parts
	imports *backgroundImports
}

// NewService returns a Service.
func NewService(parts Parts) *Service {
	return &Service{parts: parts, imports: &backgroundImports{stopped: make(chan struct{})}}
}

// Library is one account's view of the database. It is safe for concurrent use.
type Library struct {
	parts   *Parts
	data    Data
	account model.Account
	imports *backgroundImports
	// publicOnly forbids requests to private addresses.
	publicOnly bool
	// confirmed means that the user has agreed to the consequences of a change.
	confirmed bool
}

// For returns the library of an account that uses the server. Only an
// administrator's can request private addresses.
func (s *Service) For(account model.Account) *Library {
	return &Library{parts: &s.parts, data: Data{&s.parts, account.ID}, account: account, imports: s.imports, publicOnly: !account.Admin}
}

// ForLocalUser returns an account's library for a program that has opened the
// database itself. Its user is an administrator, whichever account it acts as.
func (s *Service) ForLocalUser(account model.Account) *Library {
	l := s.For(account)
	l.publicOnly = false
	return l
}

// Account returns the account whose library this is.
func (l *Library) Account() model.Account { return l.account }

// PublicOnly reports that requests for this account must not go to private addresses.
func (l *Library) PublicOnly() bool { return l.publicOnly }

// Data returns the account's rows, for the packages that work for an account. Frontends do not use it.
func (l *Library) Data() Data { return l.data }

// Behind reports whether CatchUp has work to do.
func (s *Service) Behind(ctx context.Context) (bool, error) {
	reader := s.parts.Store.Read(ctx)
	if unnumbered, err := reader.HasUnnumberedChanges(); err != nil || unnumbered {
		return unnumbered, err
	}
	accounts, err := reader.AccountsBehind()
	return len(accounts) > 0, err
}

// catchUpAtOnce is how many accounts CatchUp works on at a time. They share commits.
const catchUpAtOnce = 16

// CatchUp applies the change log and the rules for every account, so that their
// next requests need not wait for that.
func (s *Service) CatchUp(ctx context.Context) error {
	unnumbered, err := s.parts.Store.Read(ctx).HasUnnumberedChanges()
	if err == nil && unnumbered {
		err = s.parts.Store.Write(ctx, ingest.NumberChanges)
	}
	if err != nil {
		return err
	}
	accounts, err := s.parts.Store.Read(ctx).AccountsBehind()
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(catchUpAtOnce)
	for _, account := range accounts {
		data := Data{&s.parts, account.ID}
		group.Go(func() error {
			return background.Recover(func() error { return errors.Join(data.catchUp(ctx), data.applyRules(ctx)) })
		})
	}
	return group.Wait()
}
