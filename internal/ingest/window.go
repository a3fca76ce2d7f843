package ingest

import (
	"slices"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Window returns the live entries of a feed's last document, in the order of their keys.
func Window(reader *store.Reader, id model.FeedID) ([]model.Key, error) {
	memory, _, err := reader.Memory(id)
	if err != nil || len(memory.Keys()) == 0 {
		return nil, err
	}
	return reader.WithStatus(memory.Keys(), model.StatusLive)
}

// CopyWindow stores the Window of one feed as the first poll of another, whose
// next poll then recognises those entries. It maps each old key to the new one.
func CopyWindow(tx *store.Tx, from, to store.Feed, now time.Time) (map[model.Key]model.Key, error) {
	keys, err := Window(&tx.Reader, from.ID)
	if err != nil || len(keys) == 0 {
		return nil, err
	}
	slices.Reverse(keys) // feeds list the newest first
	entries, err := tx.FeedEntries(keys, true)
	if err != nil {
		return nil, err
	}
	document := &feed.Feed{ID: from.OwnID, Title: feed.Text{Value: from.Title}, Link: from.Site}
	for _, entry := range entries {
		document.Entries = append(document.Entries, *entry.Content)
	}
	poll, err := matchAndCommit(tx, Document{Feed: document, Source: to, At: now, reportRows: true}, now)
	copied := make(map[model.Key]model.Key, len(poll.Rows))
	for i, row := range poll.Rows {
		copied[entries[i].Key] = row.Key
	}
	return copied, err
}
