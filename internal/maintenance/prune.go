package maintenance

import (
	"context"
	"slices"
	"time"

	"github.com/idemfeed/idem/internal/index"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// prunedAtOnce bounds a transaction, so that polls go on.
const prunedAtOnce = 500

// Pruning says which text to drop.
type Pruning struct {
	// Before spares the entries that have been new or revised since that time.
	Before time.Time
	// Unread lets unread entries lose their text too.
	Unread bool
	// DryRun only counts.
	DryRun bool
}

// Prune drops the text of old entries and returns how many those were. It spares
// starred entries and those of each feed's last document, which polls take to be
// stored; a removed feed may be added again. Titles, links, dates, ids and digests
// stay, so that an entry which returns is still recognised.
func (s *Service) Prune(ctx context.Context, pruning Pruning) (int, error) {
	if err := s.libraries.CatchUp(ctx); err != nil { // an entry is unread only once its account has it
		return 0, err
	}
	feeds, err := s.store.Read(ctx).Feeds()
	if err != nil {
		return 0, err
	}
	pruned := 0
	for _, f := range feeds {
		keys, err := prunable(s.store.Read(ctx), f, pruning)
		if err != nil {
			return pruned, err
		}
		for chunk := range slices.Chunk(keys, prunedAtOnce) {
			if !pruning.DryRun {
				if chunk, err = s.prune(ctx, chunk); err != nil {
					return pruned, err
				}
			}
			pruned += len(chunk)
		}
	}
	if pruned == 0 || pruning.DryRun {
		return pruned, nil
	}
	return pruned, s.store.Compact(ctx)
}

func prunable(reader *store.Reader, f store.Feed, pruning Pruning) ([]model.Key, error) {
	keys, err := reader.Prunable(f.ID, pruning.Before, pruning.Unread)
	if err != nil {
		return keys, err
	}
	memory, _, err := reader.Memory(f.ID)
	window := slices.Sorted(slices.Values(memory.Keys()))
	return slices.DeleteFunc(keys, func(key model.Key) bool {
		_, listed := slices.BinarySearch(window, key)
		return listed
	}), err
}

func (s *Service) prune(ctx context.Context, keys []model.Key) (pruned []model.Key, err error) {
	err = s.store.Write(ctx, func(tx *store.Tx) (err error) {
		if pruned, err = tx.Prune(keys); err != nil {
			return err
		}
		return index.Reindex(tx, pruned)
	})
	return pruned, err
}
