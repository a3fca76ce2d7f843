package library

import (
	"context"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Older is the outcome of FetchOlder.
type Older struct {
	// Poll has the changes, and why a page could not be read.
	model.Poll
	Pages int
	// More reports that the next call can go on where this one stopped.
	More bool
}

// FetchOlder polls a feed and takes the entries of its older pages and archives,
// as backlog. If other accounts follow the feed, the subscription first gets a
// feed of its own and so another ID, since they have not asked for those entries.
func (l *Library) FetchOlder(ctx context.Context, id model.FeedID) (Older, error) {
	var s store.Subscription
	err := l.data.Write(ctx, func(tx *store.AccountTx) (err error) {
		if s, err = pollableSubscription(tx.AccountReader, id); err != nil {
			return err
		}
		if s, err = l.detach(tx, s); err != nil {
			return err
		}
		s, err = l.saveSettings(tx, s, model.Settings{}, s.Feed.FeedSettings)
		return err
	})
	if err != nil {
		return Older{}, err
	}
	older, err := l.parts.Poller.FetchOlder(ctx, s.Feed, l.applyPoll)
	return Older(older), err
}

func pollableSubscription(reader *store.AccountReader, id model.FeedID) (store.Subscription, error) {
	s, err := followedSubscription(reader, id)
	if err == nil && model.IsLocal(s.Address) {
		err = model.Invalidf("%s has no address to poll; its documents are ingested", s.Address)
	}
	return s, err
}
