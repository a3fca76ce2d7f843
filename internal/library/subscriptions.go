package library

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Feeds returns the subscriptions, in the order in which they were added.
func (l *Library) Feeds(ctx context.Context) ([]model.Subscription, error) {
	feeds, err := readWithRules(ctx, l, (*store.AccountReader).Subscriptions)
	subscriptions := make([]model.Subscription, len(feeds))
	for i, f := range feeds {
		subscriptions[i] = f.Subscription
	}
	return subscriptions, err
}

// Feed returns a feed by its number, also one that was removed or merged.
func (l *Library) Feed(ctx context.Context, id model.FeedID) (model.Subscription, error) {
	f, err := read(ctx, l, func(r *store.AccountReader) (store.Subscription, error) { return r.Subscription(id) })
	return f.Subscription, err
}

// FindFeed returns the subscription that a person means by a present or former
// address, a number, or a title.
func (l *Library) FindFeed(ctx context.Context, name string) (model.Subscription, error) {
	reader, err := l.data.Read(ctx)
	if err != nil {
		return model.Subscription{}, err
	}
	name = strings.TrimSpace(name)
	if address, err := parseAddressOrName(name); err == nil && name != "" {
		if f, found, err := reader.SubscriptionAt(address.URL); err != nil || found && f.State != model.FeedRemoved {
			return f.Subscription, err
		}
		if address.Password != "" {
			name = address.URL
		}
	}
	feeds, err := reader.FeedSummaries()
	if err != nil {
		return model.Subscription{}, err
	}
	feeds = slices.DeleteFunc(feeds, func(f store.FeedSummary) bool { return !f.Followed })
	switch named := exactlyNamed(feeds, name); len(named) {
	case 0:
		return model.Subscription{}, model.NotFoundf("no subscription has the address, number or title %q", name)
	case 1:
		return l.Feed(ctx, named[0])
	default:
		return model.Subscription{}, model.Invalidf("%d subscriptions have the title %q; give the address or number of one", len(named), name)
	}
}

func exactlyNamed(feeds []store.FeedSummary, name string) (named []model.FeedID) {
	for _, f := range feeds {
		if f.Address == name || strconv.FormatInt(int64(f.ID), 10) == name {
			return []model.FeedID{f.ID}
		}
		if strings.EqualFold(f.Title, name) {
			named = append(named, f.ID)
		}
	}
	return named
}

func followedSubscription(reader *store.AccountReader, id model.FeedID) (store.Subscription, error) {
	f, err := reader.Subscription(id)
	if err == nil && !f.Followed() {
		return store.Subscription{}, model.NotFoundf("feed %d is no longer subscribed to", id)
	}
	return f, err
}

// Activity returns the number of a feed's entries for each of the last days, oldest first.
func (l *Library) Activity(ctx context.Context, id model.FeedID, days int) ([]model.Activity, error) {
	const day = 24 * time.Hour
	first := l.parts.Now().Truncate(day).Add(-time.Duration(days-1) * day)
	counted, err := read(ctx, l, func(r *store.AccountReader) ([]model.Activity, error) {
		if _, err := r.Subscription(id); err != nil {
			return nil, err
		}
		return r.Activity(id, first)
	})
	activity := make([]model.Activity, days)
	for i := range activity {
		activity[i].Day = first.Add(time.Duration(i) * day)
	}
	for _, count := range counted {
		if i := int(count.Day.Sub(first) / day); i < days {
			activity[i].Entries = count.Entries
		}
	}
	return activity, err
}

func pollableSubscription(reader *store.AccountReader, id model.FeedID) (store.Subscription, error) {
	s, err := followedSubscription(reader, id)
	if err == nil && model.IsLocal(s.Address) {
		err = model.Invalidf("%s has no address to poll; its documents are ingested", s.Address)
	}
	return s, err
}
