package library

import (
	"context"
	"errors"

	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Data is one account's rows in the store, kept up to date with the change log.
type Data struct {
	parts   *Parts
	account model.AccountID
}

// Read returns a reader that sees every poll that has been committed so far.
func (d Data) Read(ctx context.Context) (*store.AccountReader, error) {
	reader := d.readAsStored(ctx)
	pending, err := reader.HasUnnumberedChanges() // first, since they become pending changes
	if err == nil && !pending {
		pending, err = reader.HasPendingChanges()
	}
	if err == nil && pending {
		err = unlessUnwritable(d.catchUp(ctx))
	}
	return reader, err
}

// unlessUnwritable lets a read go on with what is stored, if the database cannot be brought up to date.
func unlessUnwritable(err error) error {
	if errors.Is(err, store.ErrUnwritable) {
		return nil
	}
	return err
}

// readAsStored is Read for what no poll changes, such as views and cursors.
func (d Data) readAsStored(ctx context.Context) *store.AccountReader {
	return d.parts.Store.Read(ctx).For(d.account)
}

// Write runs work in a transaction in which the account has no pending changes.
// As for store.Store.Write, the work may be run more than once.
func (d Data) Write(ctx context.Context, work func(*store.AccountTx) error) error {
	return d.parts.Store.Write(ctx, func(shared *store.Tx) error {
		if err := ingest.NumberChanges(shared); err != nil {
			return err
		}
		tx := shared.For(d.account)
		if _, err := applyChanges(tx); err != nil {
			return err
		}
		return work(tx)
	})
}

// catchUp applies the pending changes in several transactions, so
// that it does not block other writers for long.
func (d Data) catchUp(ctx context.Context) (err error) {
	for more := true; more && err == nil; {
		err = d.parts.Store.Write(ctx, func(shared *store.Tx) (err error) {
			if err := ingest.NumberChanges(shared); err != nil {
				return err
			}
			_, more, err = applyNextChanges(shared.For(d.account), nil)
			return err
		})
	}
	return err
}

// read returns what a query gives on the account's rows.
func read[T any](ctx context.Context, l *Library, query func(*store.AccountReader) (T, error)) (T, error) {
	reader, err := l.data.Read(ctx)
	if err != nil {
		var zero T
		return zero, err
	}
	return query(reader)
}
