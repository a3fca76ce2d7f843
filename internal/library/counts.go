package library

import (
	"context"
	"math"
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Counts returns the sizes of the unread, starred and updated lists. Those of single feeds are in Feeds.
func (l *Library) Counts(ctx context.Context) (model.Counts, error) {
	return readWithRules(ctx, l, countLists)
}

func countLists(reader *store.AccountReader) (counts model.Counts, err error) {
	if counts.Starred, err = reader.Count(store.Selection{Filter: model.Filter{Starred: true, Limit: math.MaxInt32}}); err != nil {
		return counts, err
	}
	if counts.Updated, err = reader.Count(store.Selection{Filter: model.Filter{Updated: true, Limit: math.MaxInt32}}); err != nil {
		return counts, err
	}
	feeds, err := reader.UnreadCounts()
	if err != nil {
		return counts, err
	}
	unread := 0
	for _, f := range feeds {
		unread += f.Unread
	}
	articles, err := reader.UnreadCopies(unread)
	if err != nil {
		return counts, err
	}
	counts.Unread, counts.Folders = countUnread(feeds, articles)
	return counts, nil
}

// countUnread sums the feeds' unread entries in all and by folder, each article once.
// Hidden feeds count only in their folders.
func countUnread(feeds []store.UnreadCount, articles map[store.Article][]model.FeedID) (total int, folders map[string]int) {
	folders = map[string]int{}
	within := make(map[model.FeedID][]string, len(feeds))
	hidden := map[model.FeedID]bool{}
	for _, f := range feeds {
		if f.Hidden {
			hidden[f.ID] = true
		} else {
			total += f.Unread
		}
		within[f.ID] = withOuterFolders(f.Folders)
		for _, name := range within[f.ID] {
			folders[name] += f.Unread
		}
	}
	for _, feedsWithCopy := range articles {
		counted, inTotal := map[string]bool{}, false
		for _, id := range feedsWithCopy {
			if !hidden[id] && inTotal {
				total--
			}
			inTotal = inTotal || !hidden[id]
			for _, name := range within[id] {
				if counted[name] {
					folders[name]--
				}
				counted[name] = true
			}
		}
	}
	return total, folders
}

// LatestUnread returns, for each feed that has unread entries, when the last of them arrived.
func (l *Library) LatestUnread(ctx context.Context) (map[model.FeedID]time.Time, error) {
	return readWithRules(ctx, l, (*store.AccountReader).LatestUnread)
}
