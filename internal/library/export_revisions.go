package library

import (
	"context"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/model"
)

// RevisionRow is one revision of one entry, as it is exported.
type RevisionRow struct {
	Key       model.Key  `json:"key"`
	Revision  int        `json:"revision"`
	Current   bool       `json:"current"`
	Feed      string     `json:"feed"`
	FirstSeen time.Time  `json:"first_seen"`
	LastSeen  time.Time  `json:"last_seen"`
	Title     string     `json:"title"`
	Entry     feed.Entry `json:"entry"`
}

// ExportRevisions calls write with every revision of every entry that the account has, by key and number.
func (l *Library) ExportRevisions(ctx context.Context, write func(RevisionRow) error) error {
	reader, err := l.data.Read(ctx)
	if err != nil {
		return err
	}
	histories := reader.NewHistories()
	for entry, err := range entriesByKey(reader, false) {
		if err != nil {
			return err
		}
		revisions, err := histories.Of(entry.Key, entry.FeedID)
		if err != nil {
			return err
		}
		for _, r := range revisions {
			if err := write(RevisionRow{entry.Key, r.Number, r.Current, entry.Feed, r.At, r.LastSeen, content.Title(&r.Content), r.Content}); err != nil {
				return err
			}
		}
	}
	return nil
}
