package ingest

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

const (
	reasonTombstone = "The publisher has deleted it."
	reasonAbsent    = "The feed says that it lists all its entries, and no longer has this one."
	reasonReturned  = "The feed has it again."
)

var errMissingEntry = errors.New("the matcher's memory names an entry that the database lacks")

// applyDeletions deletes what the document says is deleted, and restores the
// deleted entries that it has again.
func (c *committer) applyDeletions() error {
	// The rows from the feed's older pages are older than any tombstone.
	saved, err := c.tx.TombstonesAfter(c.Source.ID, c.Entries[len(c.Entries)-c.PagedRows:], time.Time{})
	if err != nil {
		return err
	}
	toDelete, toRestore, err := c.findDeletions(saved)
	if err != nil {
		return err
	}
	return c.storeDeletions(toDelete, toRestore)
}

// findDeletions returns the entries to delete, with the reason for each, and those
// to restore. saved are tombstones from other polls that apply to this one's rows.
func (c *committer) findDeletions(saved []feed.Tombstone) (toDelete map[model.Key]string, toRestore []model.Key, err error) {
	present := make(map[model.Key][]*feed.Entry, len(c.Entries))
	for i, decision := range c.result.Decisions {
		present[decision.Key] = append(present[decision.Key], &c.Entries[i])
	}
	toDelete = map[model.Key]string{}
	for _, tombstone := range slices.Concat(c.Deleted, saved) {
		key, err := c.deletedBy(tombstone, present)
		if err != nil {
			return nil, nil, err
		}
		if key != 0 {
			toDelete[key] = reasonTombstone
		}
	}
	if c.isComplete() {
		live, err := c.tx.LiveKeys(c.Source.ID)
		if err != nil {
			return nil, nil, err
		}
		for _, key := range live {
			if present[key] == nil {
				toDelete[key] = cmp.Or(toDelete[key], reasonAbsent)
			}
		}
	}
	if len(present) > len(c.newEntries) {
		toRestore, err = c.tx.WithStatus(slices.Collect(maps.Keys(present)), model.StatusDeleted)
	}
	return toDelete, slices.DeleteFunc(toRestore, func(key model.Key) bool { return toDelete[key] != "" }), err
}

func (c *committer) storeDeletions(toDelete map[model.Key]string, toRestore []model.Key) error {
	c.restored = model.KeySet(toRestore)
	err := c.setStatus(toRestore, model.StatusDeleted, model.StatusLive,
		func(model.Key) model.Change {
			return model.Change{Kind: model.Restored, Reason: reasonReturned}
		})
	if err != nil || c.Damaged { // what is missing from it may have said otherwise
		return err
	}
	if err := c.saveTombstones(); err != nil {
		return err
	}
	// An entry that arrives with its tombstone is stored, but never announced.
	c.changes = slices.DeleteFunc(c.changes, func(change store.Change) bool { return change.Kind == model.New && toDelete[change.Key] != "" })
	return c.setStatus(slices.Sorted(maps.Keys(toDelete)), model.StatusLive, model.StatusDeleted,
		func(key model.Key) model.Change {
			return model.Change{Kind: model.Deleted, Reason: toDelete[key]}
		})
}

// saveTombstones keeps what the document deletes, for the entries that older polls and pages may bring.
func (c *committer) saveTombstones() error {
	if c.isComplete() {
		if err := c.tx.SaveComplete(c.Source.ID, c.At); err != nil {
			return err
		}
	}
	return c.tx.SaveTombstones(c.Source.ID, c.Deleted, c.At)
}

// isComplete does not believe a document without entries.
func (c *committer) isComplete() bool { return c.Complete && len(c.Entries) > 0 }

// deletedBy returns the entry of this feed that a tombstone deletes, or 0.
func (c *committer) deletedBy(tombstone feed.Tombstone, present map[model.Key][]*feed.Entry) (model.Key, error) {
	holder, found, err := c.tx.HolderIn(c.Source.ID, tombstone.Ref)
	if err != nil || !found {
		return 0, err
	}
	rows := present[holder.Key]
	if slices.ContainsFunc(rows, func(row *feed.Entry) bool { return row.ID != tombstone.Ref }) {
		// The tombstone names an old id, and the feed still lists the entry under another.
		return 0, c.tx.RetireAlias(holder.Key, tombstone.Ref)
	}
	if rows == nil {
		if holder.Status != model.StatusLive || holder.Retired && !holder.Current {
			return 0, nil
		}
		if tombstone.When.IsZero() {
			return holder.Key, nil
		}
		entry, err := c.tx.FeedEntry(holder.Key)
		if err != nil {
			return 0, err
		}
		rows = []*feed.Entry{entry.Content}
	}
	// An entry that is later than its tombstone was published again (RFC 6721, 3).
	if tombstone.When.IsZero() || slices.ContainsFunc(rows, func(row *feed.Entry) bool { return lastDate(row).After(tombstone.When) }) {
		return 0, nil
	}
	return holder.Key, nil
}

func lastDate(entry *feed.Entry) time.Time {
	if entry.Updated.IsZero() {
		return entry.Published
	}
	return entry.Updated
}

// setStatus gives the status to to those of the entries that have the status from, and logs each.
func (c *committer) setStatus(keys []model.Key, from, to model.Status, what func(model.Key) model.Change) error {
	entries, err := c.tx.FeedEntries(keys, false)
	if err != nil {
		return err
	}
	var changed []model.Key
	for _, entry := range entries {
		if entry.Status == from {
			changed = append(changed, entry.Key)
			c.log(changeOf(entry, what(entry.Key)), false)
		}
	}
	return c.tx.SetStatus(changed, to)
}

// changeOf completes a row of the log with an entry as it stands.
func changeOf(entry store.FeedEntry, change model.Change) model.Change {
	change.Key, change.Title, change.Link, change.Revision = entry.Key, entry.Title, entry.Link, entry.Revision
	return change
}
