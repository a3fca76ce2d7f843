package idem

import (
	"context"
	"iter"

	"github.com/idemfeed/idem/internal/model"
)

// Changes yields the changes that follow after, in order; 0 starts at the first.
// It ends with the last change so far, or with an error.
func (e *Engine) Changes(ctx context.Context, after Seq) iter.Seq2[Change, error] {
	return e.changes(ctx, after, false)
}

// Follow is like Changes, but then waits for more, from any process that uses
// the database. It ends with an error, such as that of the context.
func (e *Engine) Follow(ctx context.Context, after Seq) iter.Seq2[Change, error] {
	return e.changes(ctx, after, true)
}

func (e *Engine) changes(ctx context.Context, after Seq, follow bool) iter.Seq2[Change, error] {
	return func(yield func(Change, error) bool) {
		for page, err := range e.library.ChangePages(ctx, model.Seq(after), follow) {
			if err != nil {
				yield(Change{}, err)
			}
			for _, change := range page {
				if !yield(changeOf(change), nil) {
					return
				}
			}
		}
	}
}

// Consume calls handle with each change that a named cursor has not passed, in
// order, and moves the cursor past it. A new name starts at the first change.
//
// If handle fails, Consume returns its error, and the next call begins with that
// change. No change is ever skipped. One is repeated only if the process dies
// between handling it and moving the cursor, or if two callers use one name at
// the same time.
func (e *Engine) Consume(ctx context.Context, cursor string, handle func(Change) error) error {
	return e.ConsumeMatching(ctx, cursor, "", handle)
}

// ConsumeMatching is Consume for the changes of those entries that match a query
// in the language of "idem search". The cursor passes the other changes too, so
// give each query a cursor of its own. A wrong query is ErrInvalid.
func (e *Engine) ConsumeMatching(ctx context.Context, cursor, query string, handle func(Change) error) error {
	return e.library.Consume(ctx, cursor, query, false, func(change model.Change) error { return handle(changeOf(change)) })
}
