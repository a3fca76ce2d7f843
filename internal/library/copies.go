package library

import (
	"context"
	"errors"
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
	pairs, err := reader.Copies(keys)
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

// An article has one read mark, one star and one notice of an edit. They are kept
// on each of its copies, so that they stay if a copy is deleted or rewritten.

// markRead marks entries read, and with them the copies that they cover.
func markRead(tx *store.AccountTx, keys []model.Key, batch model.Batch) error {
	members, err := tx.ArticleCopies(keys)
	if err != nil {
		return err
	}
	marked := model.KeySet(keys)
	seen := map[store.Article]model.Key{}
	for _, member := range slices.Backward(members) {
		if marked[member.Key] {
			seen[member.Article] = member.Key
		}
	}
	var pairs []store.CopyPair
	for _, member := range members {
		if !marked[member.Key] && (member.Unread || member.Updated) {
			pairs = append(pairs, store.CopyPair{Key: seen[member.Article], Copy: member.Key})
		}
	}
	covered, err := coveredCopies(tx.Shared, pairs)
	if err != nil {
		return err
	}
	return tx.MarkRead(slices.Concat(keys, covered), batch)
}

// withCopies returns the entries together with those of their copies that are listed or starred.
func withCopies(reader *store.AccountReader, keys []model.Key) ([]model.Key, error) {
	members, err := reader.ArticleCopies(keys)
	keys = slices.Clip(keys)
	for _, member := range members {
		if member.Listed || member.Starred {
			keys = append(keys, member.Key)
		}
	}
	return keys, err
}

// inheritMarks gives entries that the account has just gained the marks of their
// articles. It returns the earlier copy of each that has one.
func inheritMarks(tx *store.AccountTx, keys []model.Key) (map[model.Key]model.Key, error) {
	earlier, err := tx.EarlierCopies(keys, true)
	if err != nil {
		return nil, err
	}
	var read []store.CopyPair
	var starred []model.Key
	for _, other := range earlier {
		if !other.Unread {
			read = append(read, store.CopyPair{Key: other.Copy, Copy: other.Key})
		}
		if other.Starred {
			starred = append(starred, other.Key)
		}
	}
	covered, err := coveredCopies(tx.Shared, read)
	if err != nil {
		return nil, err
	}
	return copyOf(earlier), errors.Join(tx.MarkRead(covered, 0), tx.Star(starred, true))
}

func copyOf(earlier []store.EarlierCopy) map[model.Key]model.Key {
	byKey := make(map[model.Key]model.Key, len(earlier))
	for _, other := range earlier {
		byKey[other.Key] = other.Copy
	}
	return byKey
}

// coveredCopies returns the Copy of each pair that is read by reading its Key.
func coveredCopies(tx *store.Tx, pairs []store.CopyPair) ([]model.Key, error) {
	var involved []model.Key
	for _, pair := range pairs {
		involved = append(involved, pair.Key, pair.Copy)
	}
	candidates, err := tx.CopyCandidates(involved)
	if err != nil {
		return nil, err
	}
	contents := tx.NewContentCache()
	var covered []model.Key
	for _, pair := range pairs {
		if seen := candidates[pair.Key]; seen.TextHash != candidates[pair.Copy].TextHash {
			ours, theirs, err := contents.Pair(pair.Key, pair.Copy)
			if err != nil {
				return nil, err
			}
			if !copies.Covers(copies.Entry{Entry: ours, Feed: seen.Feed}, theirs) {
				continue
			}
		}
		covered = append(covered, pair.Copy)
	}
	return covered, nil
}

// maxEditedCopies bounds the copies in which an edit is looked for.
const maxEditedCopies = 3

// editWasRead reports whether the account has read an entry, and has read in a copy what was edited since.
func editWasRead(reader *store.AccountReader, key model.Key) (bool, error) {
	others, err := reader.ReadEditedCopies(key, maxEditedCopies)
	if err != nil || len(others) == 0 {
		return false, err
	}
	seen, err := reader.SeenRevision(key)
	if err != nil || seen == 0 {
		return false, err
	}
	before, err := reader.Shared.RevisionContent(key, seen)
	if errors.Is(err, model.ErrNotFound) { // it was split off
		return false, nil
	} else if err != nil {
		return false, err
	}
	entries, err := reader.Shared.FeedEntries(append(others, key), true)
	if err != nil || len(entries) == 0 || entries[len(entries)-1].Key != key {
		return false, err
	}
	after, entries := entries[len(entries)-1].Content, entries[:len(entries)-1]
	return slices.ContainsFunc(entries, func(other store.FeedEntry) bool { return copies.HasEdit(other.Content, &before, after) }), nil
}
