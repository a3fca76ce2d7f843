package ingest

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/match"
)

const reasonOlder = "This is an earlier version of it, which belongs to its history."

// commitOlder stores a poll from before the feed's latest. Its new entries are
// backlog. Its text and its deletions hold only for entries that no later poll had.
// It leaves the feed's description alone.
func commitOlder(tx *store.Tx, doc Document, before olderState, now time.Time) (poll model.Poll, after olderState, err error) {
	latest, version, err := tx.Memory(doc.Source.ID)
	if err != nil {
		return poll, after, err
	}
	if before.version != version {
		if before, err = startOlder(tx, doc.Source.ID, latest, version); err != nil {
			return poll, after, err
		}
	}
	if before, err = before.nearestTo(tx, doc.Source.ID, doc.At); err != nil {
		return poll, after, err
	}
	doc.Source.AwaitsFirstPoll = true
	matched, err := matchAgainst(&tx.Reader, doc, before.memory, tx.ArchiveAt(doc.Source.ID, doc.At))
	if err != nil {
		return poll, after, err
	}
	c := &committer{matchedDocument: matched, tx: tx, now: now}
	memory, filings, err := c.assignKeys()
	if err != nil {
		return poll, after, err
	}
	// No stored memory will have these rows, so they are found through the archive alone.
	added := c.addedRows()
	latestWithAdded, moreFilings := latest.File(added)
	if err := tx.SaveMemory(doc.Source.ID, before.version, latestWithAdded, slices.Concat(filings, moreFilings)); err != nil {
		return poll, after, err
	}
	after.version, after.at = before.version+1, doc.At
	after.memory, _ = memory.File(added)
	if err := c.addDictionary(); err != nil {
		return poll, after, err
	}
	inLatestPoll := model.KeySet(latest.Keys())
	if after.seen, err = c.addToHistories(before.seen, inLatestPoll); err != nil {
		return poll, after, err
	}
	for _, step := range []func() error{c.updateKnown, c.addNew, c.addFoldedAliases, func() error { return c.markSeen(after.seen) }} {
		if err := step(); err != nil {
			return poll, after, err
		}
	}
	if err := tx.RaiseLastEntry(doc.Source.ID, c.totals.Newest); err != nil {
		return poll, after, err
	}
	if err := c.applyOlderDeletions(inLatestPoll); err != nil {
		return poll, after, err
	}
	for i := range c.changes {
		c.changes[i].Backlog = true
	}
	poll, err = c.logAndReport("")
	poll.Older = true
	return poll, after, err
}

// applyOlderDeletions is applyDeletions with the deletions of later polls, except
// where a later poll has had or deleted the entry.
func (c *committer) applyOlderDeletions(inLatestPoll map[model.Key]bool) error {
	saved, err := c.tx.TombstonesAfter(c.Source.ID, c.Entries, c.At)
	if err != nil {
		return err
	}
	toDelete, toRestore, err := c.findDeletions(saved)
	if err != nil {
		return err
	}
	if complete, err := c.tx.CompleteAfter(c.Source.ID, c.At); err != nil {
		return err
	} else if complete {
		for _, decision := range c.result.Decisions {
			toDelete[decision.Key] = cmp.Or(toDelete[decision.Key], reasonAbsent)
		}
		toRestore = nil
	}
	if len(toDelete)+len(toRestore) == 0 {
		return c.storeDeletions(nil, nil)
	}
	later, err := c.tx.SeenOrDeletedAfter(slices.AppendSeq(slices.Clone(toRestore), maps.Keys(toDelete)), c.At)
	if err != nil {
		return err
	}
	isLater := model.KeySet(later)
	maps.DeleteFunc(toDelete, func(key model.Key, _ string) bool { return isLater[key] || inLatestPoll[key] })
	return c.storeDeletions(toDelete, slices.DeleteFunc(toRestore, func(key model.Key) bool { return isLater[key] }))
}

func (c *committer) addedRows() (added []match.Known) {
	for i, decision := range c.result.Decisions {
		if decision.Action == match.Add {
			added = append(added, match.Known{Key: decision.Key, Latest: c.Entries[i]})
		}
	}
	return added
}

// addToHistories returns the revision that each row is. Its number is 0 where
// the row is yet to become its entry's current revision.
func (c *committer) addToHistories(before map[model.Key]seenRevision, inLatestPoll map[model.Key]bool) (map[model.Key]seenRevision, error) {
	seen := make(map[model.Key]seenRevision, len(c.Entries))
	for i, decision := range c.result.Decisions {
		unchanged := decision.Action == match.Keep && decision.Change == match.Unchanged
		revision := seenRevision{digest: decision.Digest}
		switch last := before[decision.Key]; {
		case decision.First != i && (unchanged || c.isNew(i)):
			continue
		case c.isNew(i):
			revision.number = 1
		case unchanged && last.digest == decision.Digest:
			revision = last
		default:
			var err error
			if revision.number, err = c.addToHistory(i, inLatestPoll[decision.Key]); err != nil {
				return nil, err
			}
		}
		seen[decision.Key] = revision
	}
	return seen, nil
}

// addToHistory returns the revision that a row is, which it adds if need be, and
// leaves updateKnown nothing to do for it. It returns 0, and does neither, for an
// edit of an entry that no later poll had.
func (c *committer) addToHistory(row int, inLatestPoll bool) (number int, err error) {
	decision := &c.result.Decisions[row]
	timeline, err := c.tx.Timeline(decision.Key, decision.Digest, c.At)
	if err != nil {
		return 0, err
	}
	number = cmp.Or(timeline.Equal, decision.Revision, timeline.Before, timeline.First)
	switch {
	case timeline.IsLatest && !inLatestPoll && decision.Action == match.Keep:
		return number, nil
	case timeline.IsLatest && !inLatestPoll:
		return 0, nil
	case timeline.Equal == 0 && (decision.Action == match.Add || decision.Noise && timeline.FewRevisions):
		number = timeline.Before + 1
		if err := c.tx.InsertRevision(c.Source.ID, decision.Key, number, c.contents[row], c.At); err != nil {
			return 0, err
		}
	}
	if decision.Change != match.Unchanged {
		decision.Reason = reasonOlder
	}
	decision.Action, decision.Change = match.Keep, match.Unchanged
	return number, c.tx.AddAlias(decision.Key, c.Entries[row].ID, c.At)
}

// markSeen records the poll's time on the revisions, and fills in the numbers that are 0.
func (c *committer) markSeen(seen map[model.Key]seenRevision) error {
	edited, err := c.tx.FeedEntries(slices.DeleteFunc(slices.Collect(maps.Keys(seen)), func(key model.Key) bool { return seen[key].number != 0 }), false)
	if err != nil {
		return err
	}
	for _, entry := range edited {
		seen[entry.Key] = seenRevision{entry.Revision, seen[entry.Key].digest}
	}
	byNumber := map[int][]model.Key{}
	for key, revision := range seen {
		byNumber[revision.number] = append(byNumber[revision.number], key)
	}
	for number, keys := range byNumber {
		if err := c.tx.MarkSeen(keys, number, c.At); err != nil {
			return err
		}
	}
	return nil
}
