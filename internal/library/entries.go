package library

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// maxSearchPage bounds the positions of a search that are held in memory.
const maxSearchPage = 1_000_000

// Entries yields the entries that a filter selects. It holds no lock between
// pages, so the caller may mark entries on the way.
func (l *Library) Entries(ctx context.Context, filter model.Filter) iter.Seq2[model.Entry, error] {
	return func(yield func(model.Entry, error) bool) {
		for positions, err := range l.positions(ctx, filter) {
			var entries []model.Entry
			if err == nil {
				entries, err = l.data.readAsStored(ctx).Entries(model.KeysAt(positions), filter.Content)
			}
			if err != nil {
				yield(model.Entry{}, err)
				return
			}
			for _, entry := range entries {
				if !yield(entry, nil) {
					return
				}
			}
		}
	}
}

// List returns the entries that a filter selects, which should have a limit.
func (l *Library) List(ctx context.Context, filter model.Filter) ([]model.Entry, error) {
	var entries []model.Entry
	for entry, err := range l.Entries(ctx, filter) {
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// Positions is List for a caller that needs only keys and dates.
func (l *Library) Positions(ctx context.Context, filter model.Filter) ([]model.Position, error) {
	var all []model.Position
	for positions, err := range l.positions(ctx, filter) {
		if err != nil {
			return nil, err
		}
		all = append(all, positions...)
	}
	return all, nil
}

func (l *Library) positions(ctx context.Context, filter model.Filter) iter.Seq2[[]model.Position, error] {
	return func(yield func([]model.Position, error) bool) {
		selection, err := l.data.Selection(ctx, filter)
		if err != nil {
			yield(nil, err)
			return
		}
		// The index evaluates a search in full for each statement, so a search
		// takes its positions after the first page in very large ones.
		size, isSearch := pageSize, filter.Query != "" || filter.View != ""
		for left := cmp.Or(filter.Limit, math.MaxInt); left > 0; left -= selection.Limit {
			selection.Limit = min(left, size)
			positions, err := l.data.readAsStored(ctx).Select(selection)
			if err != nil {
				yield(nil, err)
				return
			}
			for page := range slices.Chunk(positions, pageSize) {
				if !yield(page, nil) {
					return
				}
			}
			if len(positions) < selection.Limit {
				return
			}
			if selection.After = positions[len(positions)-1]; isSearch {
				size = maxSearchPage
			}
		}
	}
}

// Count returns how many entries a filter selects. Its time depends on that
// number, which Filter.Limit bounds.
func (l *Library) Count(ctx context.Context, filter model.Filter) (int, error) {
	selection, err := l.data.Selection(ctx, filter)
	if err != nil {
		return 0, err
	}
	selection.Limit = cmp.Or(filter.Limit, math.MaxInt32)
	return l.data.readAsStored(ctx).Count(selection)
}

// LastKey returns the key of the last entry to arrive, or 0. See Filter.UpTo.
func (l *Library) LastKey(ctx context.Context) (model.Key, error) {
	return read(ctx, l, (*store.AccountReader).LastKey)
}

// Entry returns an entry with its content. A merged key gives the entry that it became.
func (l *Library) Entry(ctx context.Context, key model.Key) (model.Entry, error) {
	return readWithRules(ctx, l, func(r *store.AccountReader) (model.Entry, error) { return r.Entry(key) })
}

// EntriesByKey returns those of the entries that exist, whether or not a list
// has them, without their content.
func (l *Library) EntriesByKey(ctx context.Context, keys []model.Key) ([]model.Entry, error) {
	return read(ctx, l, func(r *store.AccountReader) ([]model.Entry, error) { return r.Entries(keys, false) })
}

// SeenRevision returns the number of the revision that was read, or 0.
func (l *Library) SeenRevision(ctx context.Context, key model.Key) (int, error) {
	return l.data.readAsStored(ctx).SeenRevision(key)
}

// History returns an entry's revisions, oldest first.
func (l *Library) History(ctx context.Context, key model.Key) ([]model.Revision, error) {
	return read(ctx, l, func(reader *store.AccountReader) ([]model.Revision, error) {
		entry, err := reader.Entry(key)
		if err != nil {
			return nil, err
		}
		return reader.NewHistories().Of(entry.Key, entry.FeedID)
	})
}

// Explain returns the ids that an entry has had, and the evidence for each
// decision about it and the entries that were merged into it.
func (l *Library) Explain(ctx context.Context, key model.Key) (explanation model.Explanation, err error) {
	reader := l.data.readAsStored(ctx)
	entry, err := l.Entry(ctx, key)
	if err != nil {
		return explanation, err
	}
	entry.Content = nil
	aliases, err := reader.Shared.Aliases(entry.Key)
	if err != nil {
		return explanation, err
	}
	merged, err := reader.Shared.MergedInto(entry.Key)
	if err != nil {
		return explanation, err
	}
	changes, err := reader.ChangesOf(append(merged, entry.Key))
	if err != nil {
		return explanation, err
	}
	f, err := reader.Subscription(entry.FeedID)
	return model.Explanation{Entry: entry, Aliases: append([]model.Alias{}, aliases...), Changes: changes, Learned: f.Learned}, err
}
