package library

import (
	"context"
	"iter"
	"time"

	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// followInterval is how often a follower looks for changes. It asks the
// database, since they may come from any process.
const followInterval = 250 * time.Millisecond

// ChangePage returns at most limit changes that follow after, in order.
func (l *Library) ChangePage(ctx context.Context, after model.Seq, limit int) ([]model.Change, error) {
	return read(ctx, l, func(r *store.AccountReader) ([]model.Change, error) { return r.Changes(after, limit) })
}

// LastSeq returns the number of the last change, or 0.
func (l *Library) LastSeq(ctx context.Context) (model.Seq, error) {
	return read(ctx, l, (*store.AccountReader).LastSeq)
}

// ChangePages yields the changes that follow after, some at a time. With follow
// it waits for more until the context ends, whose error it then yields.
func (l *Library) ChangePages(ctx context.Context, after model.Seq, follow bool) iter.Seq2[[]model.Change, error] {
	return func(yield func([]model.Change, error) bool) {
		for last := after; ; {
			page, err := l.ChangePage(ctx, last, pageSize)
			if err == nil && len(page) == 0 {
				if !follow {
					return
				}
				err = background.Sleep(ctx, followInterval)
			}
			switch {
			case err != nil:
				yield(nil, err)
				return
			case len(page) > 0:
				last = page[len(page)-1].Seq // first, since the caller may change the page
				if !yield(page, nil) {
					return
				}
			}
		}
	}
}

// Cursor returns a named cursor's position: the last change that
// its follower has processed, or 0 for a new name.
func (l *Library) Cursor(ctx context.Context, name string) (model.Seq, error) {
	if err := model.CheckName("cursor", name); err != nil {
		return 0, err
	}
	return l.data.readAsStored(ctx).Cursor(name)
}

// SetCursor moves a named cursor, or creates it. A follower calls it after it has
// processed a change, so that a crash repeats a change and never skips one.
func (l *Library) SetCursor(ctx context.Context, name string, seq model.Seq) error {
	if err := model.CheckName("cursor", name); err != nil {
		return err
	}
	// Record the position even if the context has been cancelled.
	return l.data.Write(context.WithoutCancel(ctx), func(tx *store.AccountTx) error { return tx.SetCursor(name, seq) })
}

// Cursors returns the named cursors.
func (l *Library) Cursors(ctx context.Context) ([]model.Cursor, error) {
	return l.data.readAsStored(ctx).Cursors()
}

// RemoveCursor deletes a named cursor.
func (l *Library) RemoveCursor(ctx context.Context, name string) error {
	return l.data.Write(ctx, func(tx *store.AccountTx) error { return tx.RemoveCursor(name) })
}
