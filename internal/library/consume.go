package library

import (
	"context"
	"slices"

	"github.com/idemfeed/idem/internal/model"
)

// Consume calls handle with each change that a named cursor has not passed and
// whose entry matches the query, and moves the cursor past each that is handled.
// The empty query matches all. With follow it waits for more until the context ends.
func (l *Library) Consume(ctx context.Context, cursor, query string, follow bool, handle func(model.Change) error) error {
	after, err := l.Cursor(ctx, cursor)
	if err != nil {
		return err
	}
	if _, err := l.Matching(ctx, query, nil); err != nil { // a wrong query fails even if nothing is new
		return err
	}
	for page, err := range l.ChangePages(ctx, after, follow) {
		if err != nil {
			return err
		}
		matching, err := l.Matching(ctx, query, page)
		if err != nil {
			return err
		}
		for _, change := range matching {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := handle(change); err != nil {
				return err
			}
			if err := l.SetCursor(ctx, cursor, change.Seq); err != nil {
				return err
			}
			after = change.Seq
		}
		if last := page[len(page)-1].Seq; last > after {
			if err := l.SetCursor(ctx, cursor, last); err != nil {
				return err
			}
		}
	}
	return nil
}

// Matching returns those of the changes whose entries, as they are now, match a query.
func (l *Library) Matching(ctx context.Context, query string, changes []model.Change) ([]model.Change, error) {
	if query == "" {
		return changes, nil
	}
	keys := make([]model.Key, len(changes))
	for i, change := range changes {
		keys[i] = change.Key
	}
	selection, err := l.data.Selection(ctx, model.Filter{Query: query, Keys: keys})
	if err != nil {
		return nil, err
	}
	found, err := l.data.readAsStored(ctx).Satisfying(selection.Terms, keys)
	matches := model.KeySet(found)
	return slices.DeleteFunc(slices.Clone(changes), func(change model.Change) bool { return !matches[change.Key] }), err
}
