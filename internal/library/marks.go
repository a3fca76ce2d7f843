package library

import (
	"context"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Mark is a change to an entry's read or starred state.
type Mark int

// The marks. Each also holds for the entry's copies.
const (
	Read Mark = iota
	Unread
	Star
	Unstar
)

// markedAtOnce bounds a transaction of MarkAllRead, so that it does not block polls for long.
const markedAtOnce = 2000

// Mark marks entries. If a key is unknown, it marks none.
func (l *Library) Mark(ctx context.Context, mark Mark, keys ...model.Key) error {
	return l.data.Write(ctx, func(tx *store.AccountTx) error {
		keys, err := resolveKeys(tx.AccountReader, keys...)
		if err != nil {
			return err
		}
		if mark == Read {
			return markRead(tx, keys, 0)
		}
		if keys, err = withCopies(tx.AccountReader, keys); err != nil {
			return err
		}
		switch mark {
		case Unread:
			return tx.MarkUnread(keys)
		case Star:
			return star(tx, keys, l.parts.Now())
		}
		return tx.Star(keys, false)
	})
}

// Existing returns those of the keys that an entry has, a merged one as the key
// that it became.
func (l *Library) Existing(ctx context.Context, keys []model.Key) ([]model.Key, error) {
	found, err := read(ctx, l, func(r *store.AccountReader) (map[model.Key]model.Key, error) { return r.ResolveKeys(keys) })
	existing := make([]model.Key, 0, len(keys))
	for _, key := range keys {
		if resolved, ok := found[key]; ok {
			existing = append(existing, resolved)
		}
	}
	return existing, err
}

// resolveKeys replaces each merged key by the key that it became. It fails for one that the account does not have.
func resolveKeys(reader *store.AccountReader, keys ...model.Key) ([]model.Key, error) {
	found, err := reader.ResolveKeys(keys)
	if err != nil {
		return nil, err
	}
	resolved := make([]model.Key, len(keys))
	for i, key := range keys {
		if resolved[i] = found[key]; resolved[i] == 0 {
			return nil, model.NoEntry(key)
		}
	}
	return resolved, nil
}

// MarkAllRead marks the unread entries that a filter selects, or with Filter.Updated the
// updated ones. It skips entries that arrive meanwhile or arrived after Filter.UpTo. It
// returns how many articles it marked, and a batch for Undo.
func (l *Library) MarkAllRead(ctx context.Context, filter model.Filter) (batch model.Batch, marked int, err error) {
	if filter.UpTo == 0 {
		if filter.UpTo, err = l.LastKey(ctx); err != nil {
			return 0, 0, err
		}
	}
	filter.Unread, filter.Copies = !filter.Updated, false
	filter.After, filter.Limit = model.Position{}, 0
	if marked, err = l.Count(ctx, filter); err != nil {
		return 0, 0, err
	}
	filter.Copies, filter.Limit = true, markedAtOnce
	selection, err := l.data.Selection(ctx, filter)
	if err != nil {
		return 0, 0, err
	}
	for {
		positions, err := l.data.readAsStored(ctx).Select(selection)
		if err != nil || len(positions) == 0 {
			return batch, marked, err
		}
		first := batch == 0
		err = l.data.Write(ctx, func(tx *store.AccountTx) (err error) {
			if first {
				if batch, err = tx.NewBatch(); err != nil {
					return err
				}
			}
			return markRead(tx, model.KeysAt(positions), batch)
		})
		if err != nil {
			return batch, marked, err
		}
		selection.After = positions[len(positions)-1]
	}
}

// Undo makes unread or updated again what MarkAllRead marked, except for entries
// that have been marked one by one since. It returns how many articles those were.
func (l *Library) Undo(ctx context.Context, batch model.Batch) (marked int, err error) {
	err = l.data.Write(ctx, func(tx *store.AccountTx) (err error) {
		marked, err = tx.UndoBatch(batch)
		return err
	})
	return marked, err
}

// MarkRevisionRead marks an entry read as it was at a revision. If it has been
// edited since, it counts as updated.
func (l *Library) MarkRevisionRead(ctx context.Context, key model.Key, revision int) error {
	return l.data.Write(ctx, func(tx *store.AccountTx) error {
		entry, err := tx.Entry(key)
		if err != nil {
			return err
		}
		// The revisions of an entry that was merged have other numbers now.
		if entry.Key != key || entry.Revision == revision {
			return markRead(tx, []model.Key{entry.Key}, 0)
		}
		return tx.MarkReadEarlier(key, revision)
	})
}
