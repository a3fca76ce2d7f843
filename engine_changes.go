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

// Consume hands each change that a named cursor has not passed to handle, in
// order, and moves the cursor past it. A new name starts at the first change.
//
// If handle fails, Consume returns its error, and the next call begins with that
// change. No change is ever skipped. One is repeated only if the process dies
// between handling it and moving the cursor, or if two callers use one name at
// the same time.
func (e *Engine) Consume(ctx context.Context, cursor string, handle func(Change) error) error {
	after, err := e.library.Cursor(ctx, cursor)
	if err != nil {
		return err
	}
	for change, err := range e.Changes(ctx, Seq(after)) {
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		if err := handle(change); err != nil {
			return err
		}
		if err := e.library.SetCursor(ctx, cursor, model.Seq(change.Seq)); err != nil {
			return err
		}
	}
	return nil
}
