package library

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/index"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// mergePrivateEntries is called for entries that the account has just gained from
// its feeds. Each that it had imported takes the private entry's place, and is in
// the result. Backlog that the other reader had seen and purged is marked read.
func mergePrivateEntries(tx *store.AccountTx, keys []model.Key, isBacklog map[model.Key]bool) (merged map[model.Key]bool, err error) {
	if len(keys) == 0 {
		return nil, nil
	}
	gained, err := tx.TraitsOf(keys)
	if err != nil || len(gained) == 0 {
		return nil, err
	}
	type group struct {
		feed      model.FeedID
		isBacklog bool
	}
	groups := map[group][]store.EntryTraits{}
	for _, e := range gained {
		g := group{e.ListedIn, isBacklog[e.Key]}
		groups[g] = append(groups[g], e)
	}
	merged = map[model.Key]bool{}
	for g, entries := range groups {
		private, err := ingest.FindPrivate(tx.AccountReader, g.feed, entries, g.isBacklog)
		if err != nil {
			return nil, err
		}
		for i, key := range private {
			if merged[entries[i].Key] = key != 0; key == 0 {
				continue
			}
			if err := mergePrivateEntry(tx, key, entries[i].Key); err != nil {
				return nil, err
			}
		}
	}
	return merged, tx.MarkSeenElsewhere(slices.DeleteFunc(slices.Clone(keys), func(key model.Key) bool { return !isBacklog[key] }))
}

// duplicatesPerTransaction bounds how long mergeDuplicates keeps other writers waiting.
const duplicatesPerTransaction = 200

// mergeDuplicates merges the entries that the other reader had stored more than
// once, as it does when a feed changes its ids.
func (r *importRun) mergeDuplicates(ctx context.Context) error {
	if r.source.HasNoDuplicates {
		return nil
	}
	duplicates, err := r.data.readAsStored(ctx).ImportedDuplicates(store.HashOf(r.source.Name))
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(duplicates, duplicatesPerTransaction) {
		var merged int
		err := r.data.Write(ctx, func(tx *store.AccountTx) error {
			merged = 0
			for _, duplicate := range batch {
				if isMerged, err := mergeDuplicate(tx, duplicate); err != nil {
					return err
				} else if isMerged {
					merged++
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		r.report.Duplicates += merged
	}
	return nil
}

// mergeDuplicate merges two entries unless their files differ, or are no longer known.
func mergeDuplicate(tx *store.AccountTx, duplicate store.ImportedDuplicate) (isMerged bool, err error) {
	// A poll may have brought either entry since they were found.
	keys, err := resolveKeys(tx.AccountReader, duplicate.Key, duplicate.Of)
	if err != nil || keys[0] == keys[1] {
		return false, err
	}
	entries, err := tx.Entries(keys, true)
	if err != nil || len(entries) != 2 || entries[0].Pruned || entries[1].Pruned {
		return false, err
	}
	isSameFile := func(a, b content.File) bool { return a.URL == b.URL }
	if !slices.EqualFunc(content.Files(entries[0].Content), content.Files(entries[1].Content), isSameFile) {
		return false, nil
	}
	kept, err := mergeIfPrivate(tx, keys[0], keys[1])
	return kept != 0, err
}

// mergeIfPrivate merges two entries if one is private, and returns the key of the
// other. Else it returns 0. An imported text must not become a revision that other accounts see.
func mergeIfPrivate(tx *store.AccountTx, a, b model.Key) (model.Key, error) {
	for _, pair := range [][2]model.Key{{max(a, b), min(a, b)}, {min(a, b), max(a, b)}} {
		if isPrivate, err := tx.Shared.IsPrivate(pair[0]); err != nil {
			return 0, err
		} else if isPrivate {
			return pair[1], mergePrivateEntry(tx, pair[0], pair[1])
		}
	}
	return 0, nil
}

// mergePrivateEntry gives the entry into what the account has done with a private
// entry, whose key then leads there. Other accounts see no change.
func mergePrivateEntry(tx *store.AccountTx, key, into model.Key) error {
	entries, err := tx.Entries([]model.Key{key, into}, true)
	if err != nil || len(entries) != 2 {
		return cmp.Or(err, model.NoEntry(key))
	}
	private, other := entries[0], entries[1]
	if private.ListedIn != other.ListedIn {
		return model.Invalidf("%d and %d are in different feeds; only entries of one feed can be merged", key, into)
	}
	marks, err := tx.Marks(key)
	if err != nil {
		return err
	}
	marks.Unread, marks.Starred = marks.Unread && !other.Read, marks.Starred || other.Starred
	if article := cmp.Or(private.Article, ingest.FullerText(private.Content, other.Content)); article != nil {
		if err := errors.Join(tx.AddArticle(into, *article), index.Reindex(tx.Shared, []model.Key{into})); err != nil {
			return err
		}
	}
	return errors.Join(tx.SetMarks(into, marks), tx.SetMarks(key, store.Marks{}), tx.MergePrivateEntry(key, into))
}
