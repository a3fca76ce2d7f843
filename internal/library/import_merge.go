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
// its feeds. Each that it had imported takes the private entry's place, and the caller
// logs those merges. Backlog that the other reader had seen and purged is marked read.
func mergePrivateEntries(tx *store.AccountTx, keys []model.Key, isBacklog map[model.Key]bool) (merges []model.Change, err error) {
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
	for g, entries := range groups {
		private, err := ingest.FindPrivate(tx.AccountReader, g.feed, entries, g.isBacklog)
		if err != nil {
			return nil, err
		}
		for i, key := range private {
			if key == 0 {
				continue
			}
			merge, err := mergePrivateEntry(tx, key, entries[i].Key, "It was imported, and its feed lists it.")
			if merges = append(merges, merge); err != nil {
				return nil, err
			}
		}
	}
	slices.SortFunc(merges, func(a, b model.Change) int { return cmp.Compare(a.Key, b.Key) })
	return merges, tx.MarkSeenElsewhere(slices.DeleteFunc(slices.Clone(keys), func(key model.Key) bool { return !isBacklog[key] }))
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
				if isMerged, err := r.mergeDuplicate(tx, duplicate); err != nil {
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
func (r *importRun) mergeDuplicate(tx *store.AccountTx, duplicate store.ImportedDuplicate) (isMerged bool, err error) {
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
	private, into, err := privateOfTwo(tx.AccountReader, keys[0], keys[1])
	if err != nil || private == 0 {
		return false, err
	}
	return true, r.mergeAndLog(tx, private, into, "The other reader had stored it twice.")
}

// privateOfTwo returns the later private one of two entries and the other, or zeros if neither is private.
func privateOfTwo(reader *store.AccountReader, a, b model.Key) (private, other model.Key, err error) {
	for _, pair := range [][2]model.Key{{max(a, b), min(a, b)}, {min(a, b), max(a, b)}} {
		if isPrivate, err := reader.Shared.IsPrivate(pair[0]); err != nil || isPrivate {
			return pair[0], pair[1], err
		}
	}
	return 0, 0, nil
}

func (l *Library) mergeAndLog(tx *store.AccountTx, private, into model.Key, reason string) error {
	merge, err := mergePrivateEntry(tx, private, into, reason)
	if err != nil {
		return err
	}
	merge.At = l.parts.Now()
	return tx.Log([]model.Change{merge})
}

func addFormerRevisions(tx *store.AccountTx, key model.Key, revisions []store.SeenContent) error {
	holder, err := tx.Shared.NewKeys(1)
	if err != nil {
		return err
	}
	return tx.AddFormerRevisions(key, holder[0], revisions)
}

// mergePrivateEntry gives the entry into what the account has done with a private
// entry, whose key then leads there. Other accounts see no change. It returns the
// row to log, with the time at which into arrived.
func mergePrivateEntry(tx *store.AccountTx, key, into model.Key, reason string) (merge model.Change, err error) {
	entries, err := tx.Entries([]model.Key{key, into}, true)
	if err != nil || len(entries) != 2 {
		return merge, cmp.Or(err, model.NoEntry(key))
	}
	private, other := entries[0], entries[1]
	if private.ListedIn != other.ListedIn {
		return merge, model.Invalidf("%d and %d are in different feeds; only entries of one feed can be merged", key, into)
	}
	marks, err := tx.Marks(key)
	if err != nil {
		return merge, err
	}
	marks.Unread, marks.Starred = marks.Unread && !other.Read, marks.Starred || other.Starred
	if article := cmp.Or(private.Article, ingest.FullerText(private.Content, other.Content)); article != nil {
		if err := errors.Join(tx.AddArticle(into, *article), index.Reindex(tx.Shared, []model.Key{into})); err != nil {
			return merge, err
		}
	}
	err = errors.Join(tx.SetMarks(into, marks), tx.SetMarks(key, store.Marks{}), tx.MergePrivateEntry(key, into))
	if err == nil && private.Updated && !other.Read {
		err = tx.MarkUpdated([]model.Key{into})
	}
	return model.Change{Key: key, Kind: model.Merged, Into: into, At: other.Arrived, Title: private.Title, Revision: private.Revision, Reason: reason}, err
}
