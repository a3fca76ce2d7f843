package library

import (
	"cmp"
	"context"
	"slices"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// SyncOptions say which feeds to poll. The zero value polls those that are due.
type SyncOptions struct {
	// All polls every feed now, except those that are gone or paused.
	All bool
	// Feeds polls just these now.
	Feeds []model.FeedID
	// Begin, unless nil, is called with the number of feeds that will be polled.
	Begin func(feeds int)
	// Polled, unless nil, is called with each poll once it is committed, one at a time.
	Polled func(model.Poll)
}

// Sync polls the account's feeds concurrently. A feed's failure is recorded and
// counted, and is no error. If Sync is interrupted, each poll is whole or absent.
func (l *Library) Sync(ctx context.Context, options SyncOptions) (summary model.Summary, err error) {
	subscriptions, err := read(ctx, l, (*store.AccountReader).Subscriptions)
	if err != nil {
		return summary, err
	}
	var feeds []store.Feed
	titles := map[model.FeedID]string{}
	for _, s := range subscriptions {
		wanted := options.All && s.Polled() || l.parts.Poller.Due(s.Feed) && !s.Paused
		if len(options.Feeds) > 0 {
			wanted = slices.Contains(options.Feeds, s.ID) && !model.IsLocal(s.Address)
		}
		if wanted {
			feeds, titles[s.ID] = append(feeds, s.Feed), s.CustomTitle
		}
	}
	if options.Begin != nil {
		options.Begin(len(feeds))
	}
	if options.All || len(options.Feeds) > 0 {
		ctx = fetch.OnDemand(ctx)
	}
	err = l.pollAll(ctx, feeds, func(poll model.Poll) {
		poll.Title = cmp.Or(titles[poll.FeedID], poll.Title)
		if summary.Add(poll); options.Polled != nil {
			options.Polled(poll)
		}
	})
	if err != nil {
		return summary, err
	}
	// Else the next list would have to write, which waits for other writers and fails on a full disk.
	return summary, l.data.applyRules(ctx)
}

// Refresh polls one feed now. A failure of the feed is in the Poll, and the
// error is for a failure of the database.
func (l *Library) Refresh(ctx context.Context, id model.FeedID) (model.Poll, error) {
	s, err := pollableSubscription(l.data.readAsStored(ctx), id)
	if err != nil {
		return model.Poll{}, err
	}
	poll, err := l.parts.Poller.Poll(ctx, s.Feed, l.applyPoll)
	poll.Title = cmp.Or(s.CustomTitle, poll.Title)
	return poll, err
}
