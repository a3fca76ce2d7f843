package maintenance

import (
	"context"
	"slices"
	"time"

	"github.com/idemfeed/idem/internal/index"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// prunedAtOnce bounds a transaction, so that it neither blocks
// polls for long nor needs much free disk.
const prunedAtOnce = 100

// Pruning says which text to drop.
type Pruning struct {
	// Before keeps the text of entries that were added or revised since that time.
	Before time.Time
	// Unread lets unread entries lose their text too.
	Unread bool
	// DryRun only counts.
	DryRun bool
	// Progress, unless nil, is called with the number of entries pruned so far.
	Progress func(pruned int)
}

// Prune drops the text of old entries and returns how many those were. It skips starred
// entries, and those of each feed's last document, whose text later polls assume to be stored.
// That includes removed feeds, which may be added again. Titles, links, dates, ids and digests
// stay, so that an entry which returns is still recognised.
func (s *Service) Prune(ctx context.Context, pruning Pruning) (int, error) {
	if err := s.libraries.CatchUp(ctx); err != nil { // an entry is unread only once its account has it
		return 0, err
	}
	feeds, err := s.store.Read(ctx).Feeds()
	if err != nil {
		return 0, err
	}
	pruned, compacted := 0, 0
	for _, f := range feeds {
		keys, err := prunable(s.store.Read(ctx), f, pruning)
		if err != nil {
			return pruned, err
		}
		for chunk := range slices.Chunk(keys, prunedAtOnce) {
			if !pruning.DryRun {
				if chunk, err = s.prune(ctx, f.ID, chunk); err != nil {
					return pruned, err
				}
			}
			pruned += len(chunk)
			// A file shrinks as the work goes on, so that the disk does not fill up meanwhile.
			if !pruning.DryRun && s.store.Embedded() && pruned-compacted >= prunedAtOnce {
				if err := s.store.Compact(ctx); err != nil {
					return pruned, err
				}
				compacted = pruned
			}
			if pruning.Progress != nil {
				pruning.Progress(pruned)
			}
		}
	}
	if pruning.DryRun {
		return pruned, nil
	}
	return pruned, s.store.Compact(ctx) // also if nothing was pruned, since an earlier run may have been interrupted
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

func (s *Service) prune(ctx context.Context, feed model.FeedID, keys []model.Key) (pruned []model.Key, err error) {
	err = s.store.Write(ctx, func(tx *store.Tx) (err error) {
		if err := tx.LockFeed(feed); err != nil {
			return err
		}
		if pruned, err = tx.Prune(keys); err != nil {
			return err
		}
		return index.Reindex(tx, pruned)
	})
	return pruned, err
}
