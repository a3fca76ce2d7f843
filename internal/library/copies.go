package library

import (
	"context"
	"slices"

	"github.com/idemfeed/idem/internal/copies"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Copies returns the live entries of other feeds that are the same article as an entry.
func (l *Library) Copies(ctx context.Context, key model.Key) ([]model.Entry, error) {
	keys, err := read(ctx, l, func(reader *store.AccountReader) ([]model.Key, error) { return resolveKeys(reader, key) })
	if err != nil {
		return nil, err
	}
	found, err := l.CopiesOf(ctx, keys)
	return found[keys[0]], err
}

// CopiesOf is Copies for the entries of a list.
func (l *Library) CopiesOf(ctx context.Context, keys []model.Key) (map[model.Key][]model.Entry, error) {
	reader := l.data.readAsStored(ctx)
	pairs, err := reader.Copies(keys, false)
	if err != nil {
		return nil, err
	}
	var others []model.Key
	copied := map[model.Key][]model.Key{}
	for _, pair := range pairs {
		if copied[pair.Copy] == nil {
			others = append(others, pair.Copy)
		}
		copied[pair.Copy] = append(copied[pair.Copy], pair.Key)
	}
	entries, err := reader.Entries(others, false)
	found := map[model.Key][]model.Entry{}
	for _, entry := range slices.DeleteFunc(entries, func(entry model.Entry) bool { return entry.Status != model.StatusLive }) {
		for _, key := range copied[entry.Key] {
			found[key] = append(found[key], entry)
		}
	}
	return found, err
}

// setCopyOf gives each change the earliest copy that the account had before the
// change's own entry. Only the entries withCopies are looked up.
func setCopyOf(reader *store.AccountReader, changes []model.Change, withCopies []model.Key) error {
	pairs, err := reader.Copies(withCopies, false)
	if err != nil || len(pairs) == 0 {
		return err
	}
	added := map[model.Key]bool{}
	for _, change := range changes {
		added[change.Key] = added[change.Key] || change.Kind == model.New
	}
	earliest := map[model.Key]model.Key{}
	for _, pair := range pairs {
		isEarlier := pair.Copy < pair.Key || added[pair.Key] && !added[pair.Copy]
		if known := earliest[pair.Key]; isEarlier && (known == 0 || pair.Copy < known) {
			earliest[pair.Key] = pair.Copy
		}
	}
	for i := range changes {
		changes[i].CopyOf = earliest[changes[i].Key]
	}
	return nil
}

// markReadLikeCopies marks those of the new entries read whose text was read in a copy.
func markReadLikeCopies(tx *store.AccountTx, keys []model.Key) error {
	pairs, err := tx.Copies(keys, false)
	if err != nil {
		return err
	}
	var readPairs []store.CopyPair
	for _, pair := range pairs {
		if !pair.Unread && !pair.Updated {
			readPairs = append(readPairs, store.CopyPair{Key: pair.Copy, Copy: pair.Key})
		}
	}
	covered, err := coveredCopies(tx.AccountReader, readPairs)
	if err != nil {
		return err
	}
	return tx.MarkRead(covered, 0)
}

// coveredCopies returns the Copy of each pair that has no text beyond that of its Key.
func coveredCopies(reader *store.AccountReader, pairs []store.CopyPair) ([]model.Key, error) {
	var involved []model.Key
	for _, pair := range pairs {
		involved = append(involved, pair.Key, pair.Copy)
	}
	candidates, err := reader.Shared.CopyCandidates(involved)
	if err != nil {
		return nil, err
	}
	contents := reader.Shared.NewContentCache()
	var covered []model.Key
	for _, pair := range pairs {
		seen, other := candidates[pair.Key], candidates[pair.Copy]
		covers := copies.SameTitle(seen.Title, other.Title)
		if seen.TextHash != other.TextHash {
			ours, theirs, err := contents.Pair(seen.Key, other.Key)
			if err != nil {
				return nil, err
			}
			covers = copies.Covers(ours, theirs, copies.OnSite(seen.Feed, other.Link))
		}
		if covers {
			covered = append(covered, pair.Copy)
		}
	}
	return covered, nil
}
