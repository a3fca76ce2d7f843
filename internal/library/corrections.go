package library

import (
	"cmp"
	"context"
	"errors"

	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Split takes a revision, or with 0 the latest edit, and all later ones out of an
// entry as an entry of its own, and returns the new key. That entry is unread unless the revision
// has been read. The split holds for every subscriber, and in later polls.
func (l *Library) Split(ctx context.Context, key model.Key, revision int) (split model.Key, err error) {
	err = l.data.Write(ctx, func(tx *store.AccountTx) error {
		keys, err := resolveKeys(tx.AccountReader, key)
		if err != nil {
			return err
		}
		// The new entry would be one of the feed, which other accounts get.
		if isPrivate, err := tx.Shared.IsPrivate(keys[0]); err != nil || isPrivate {
			return cmp.Or(err, model.Invalidf("entry %d was imported from another reader, and cannot be split", keys[0]))
		}
		if revision < 0 {
			return model.Invalidf("revision %d is from before this feed brought the entry, and cannot be split off", revision)
		}
		if err := ingest.LockFeedOf(tx.Shared, keys[0]); err != nil {
			return err
		}
		if split, err = ingest.Split(tx.Shared, keys[0], revision, l.parts.Now()); err != nil {
			return err
		}
		_, err = applyChanges(tx)
		return err
	})
	return split, err
}

// Merge joins two entries of one feed, and returns the key that they go on
// under, which is the older. The other key still resolves. The entry is read or
// starred if either was. For other subscribers it is unread if either was.
func (l *Library) Merge(ctx context.Context, a, b model.Key) (merged model.Key, err error) {
	err = l.data.Write(ctx, func(tx *store.AccountTx) error {
		keys, err := resolveKeys(tx.AccountReader, a, b)
		if err != nil {
			return err
		}
		if keys[0] == keys[1] {
			return model.Invalidf("%d and %d are one entry already", a, b)
		}
		// An imported text must not become a revision that other accounts see.
		if private, into, err := privateOfTwo(tx.AccountReader, keys[0], keys[1]); err != nil {
			return err
		} else if merged = into; private != 0 {
			return errors.Join(tx.KeepAllRevisions(private), l.mergeAndLog(tx, private, into, "It was merged by hand."))
		}
		before, err := tx.Entries(keys, false)
		if err != nil {
			return err
		}
		if err := ingest.LockFeedOf(tx.Shared, keys[0]); err != nil {
			return err
		}
		if merged, err = ingest.Merge(tx.Shared, keys[0], keys[1], l.parts.Now()); err != nil {
			return err
		}
		if _, err := applyChanges(tx); err != nil || !before[0].Read && !before[1].Read {
			return err
		}
		return tx.MarkRead([]model.Key{merged}, 0)
	})
	return merged, err
}
