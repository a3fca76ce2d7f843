package library

import (
	"cmp"
	"context"
	"errors"

	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/poller"
	"github.com/idemfeed/idem/internal/scrape"
	"github.com/idemfeed/idem/internal/store"
)

// ErrNoFeed is in the error for a web page for which no feed was found.
var ErrNoFeed = poller.ErrNoFeed

// Added is the outcome of subscribing.
type Added struct {
	Subscription model.Subscription
	// Already reports that the feed was subscribed to before.
	Already bool
	// Poll is the feed's first poll.
	Poll model.Poll
	// Page is the address that was given, if that was a web page which led to
	// the feed. Others are the further feeds that it links.
	Page   string
	Others []model.LinkedFeed
}

// Add subscribes to a feed and makes its first poll. Given a web page, it takes
// the feed that poller.Find finds. If there is none, the error is ErrUnreachable
// and nothing is changed. Folders add to those that the feed has.
//
// A feed that was removed comes back with its entries and marks, by any address
// that it has had, even if it no longer answers. For a feed that is followed
// already, Add needs a confirmation where Edit does.
func (l *Library) Add(ctx context.Context, address string, settings model.Settings) (Added, error) {
	c, err := l.newCandidate(ctx, address, settings)
	if err != nil {
		return Added{}, err
	}
	if known := c.known; known.Address == c.address && known.State == model.FeedActive && !known.LastPoll.IsZero() && known.Failures == 0 && settings.Items == nil {
		return l.addFound(ctx, c.address, c.settings, nil)
	}
	found, err := l.find(ctx, c)
	return l.addCandidate(ctx, c, found, err)
}

// AddOrPreview is Add for a user who can be asked. If the address is a page that
// links several feeds or that would itself be followed, it only returns a Preview.
func (l *Library) AddOrPreview(ctx context.Context, address string, settings model.Settings) (Added, *Preview, error) {
	c, err := l.newCandidate(ctx, address, settings)
	if err != nil {
		return Added{}, nil, err
	}
	found, err := l.find(ctx, c)
	if err == nil && (len(found.Others) > 0 || found.Items != "") {
		return Added{}, new(previewOf(c, found)), nil
	}
	added, err := l.addCandidate(ctx, c, found, err)
	return added, nil, err
}

// candidate is an address that the account wants to subscribe to.
type candidate struct {
	address  string
	settings model.Settings
	// known is the subscription that has or had the address, or the zero value.
	known store.Subscription
	// feed has the settings with which to request the address.
	feed store.Feed
}

func (l *Library) newCandidate(ctx context.Context, address string, settings model.Settings) (candidate, error) {
	parsed, err := parseAddress(address)
	if err != nil {
		return candidate{}, err
	}
	c := candidate{address: parsed.URL, settings: withCredentials(settings, parsed)}
	if c.known, _, err = l.data.readAsStored(ctx).SubscriptionAt(c.address); err != nil {
		return c, err
	}
	wanted := l.newSubscription(c.address)
	if c.known.Address == c.address || !c.known.Followed() {
		wanted.Feed.FeedSettings = keptSettings(c.known)
	}
	err = l.applySettings(&wanted, c.settings)
	c.feed = wanted.Feed
	return c, err
}

func (l *Library) find(ctx context.Context, c candidate) (poller.Found, error) {
	found, err := l.parts.Poller.Find(ctx, c.feed)
	if err != nil {
		return found, cmp.Or(ctx.Err(), model.Unreachablef("cannot subscribe to %s: %w", clean.RedactAddress(c.address), err))
	}
	return found, nil
}

// addCandidate subscribes to what find has returned for a candidate.
func (l *Library) addCandidate(ctx context.Context, c candidate, found poller.Found, failure error) (added Added, err error) {
	switch {
	case failure == nil:
	case !errors.Is(failure, model.ErrUnreachable), c.known.ID == 0, c.known.Followed() && c.known.Address == c.address:
		return Added{}, failure
	default:
		return l.addKnown(ctx, c)
	}
	if !fetch.SharesCredentials(c.address, found.Address) {
		c.settings.Credentials, c.settings.Headers = nil, nil
	}
	if found.Items != c.feed.Items {
		c.settings.Items = &found.Items
	}
	resubscribed, err := l.resubscribeByFormerAddress(ctx, c, found)
	if err != nil {
		return Added{}, err
	}
	added, err = l.addFound(ctx, found.Address, c.settings, &found)
	if added.Already = added.Already && !resubscribed; found.Address != c.address {
		added.Page, added.Others = c.address, found.Others
	}
	return added, err
}

// addKnown subscribes again to a feed whose address, present or former, gives no feed now.
func (l *Library) addKnown(ctx context.Context, c candidate) (Added, error) {
	if !fetch.SharesCredentials(c.address, c.known.Address) {
		c.settings.Credentials, c.settings.Headers = nil, nil
	}
	added, err := l.addFound(ctx, c.known.Address, c.settings, nil)
	if err != nil || added.Already {
		return added, err
	}
	if added.Poll, err = l.Refresh(ctx, added.Subscription.ID); err != nil {
		return Added{}, err
	}
	added.Subscription, err = l.Feed(ctx, added.Subscription.ID)
	return added, err
}

// resubscribeByFormerAddress looks for a removed feed that once had the address at
// which a feed was found, or one that led there. It subscribes to that again, and moves it there.
func (l *Library) resubscribeByFormerAddress(ctx context.Context, c candidate, found poller.Found) (bool, error) {
	for _, address := range []string{found.Address, found.MovedTo(), c.address} {
		s, known, err := l.data.readAsStored(ctx).SubscriptionAt(address)
		if err != nil || s.Followed() || s.Address == found.Address || known && s.Address == found.MovedTo() {
			return false, err
		}
		if known {
			return true, l.data.Write(ctx, func(tx *store.AccountTx) error {
				resubscribed, err := l.subscribe(tx, s.Address, model.Settings{})
				if err != nil {
					return err
				}
				moved, err := l.changeAddress(tx, resubscribed.Subscription, found.Address)
				if err != nil {
					return err
				}
				return tx.SaveSubscription(moved)
			})
		}
	}
	return false, nil
}

// FindMoveTarget returns the address to give to Move: that of the feed which a
// web page leads to, and otherwise the address itself, even if it does not answer.
func (l *Library) FindMoveTarget(ctx context.Context, id model.FeedID, address string) (string, error) {
	s, err := followedSubscription(l.data.readAsStored(ctx), id)
	if err != nil {
		return "", err
	}
	target, err := parseAddress(address)
	if err != nil || target.URL == s.OfferedMove {
		return address, err
	}
	wanted := l.newSubscription(target.URL)
	wanted.Feed.FeedSettings = s.Feed.FeedSettings
	if err := l.applySettings(&wanted, withCredentials(model.Settings{}, target)); err != nil {
		return "", err
	}
	found, err := l.parts.Poller.Find(ctx, wanted.Feed)
	if errors.Is(err, scrape.ErrNoItems) { // the site may have a feed by now
		wanted.Feed.Items = ""
		if found, err = l.parts.Poller.Find(ctx, wanted.Feed); err != nil || found.Items != "" {
			return address, ctx.Err()
		}
	}
	switch {
	case errors.Is(err, ErrNoFeed), err == nil && found.Items != "" && s.Items == "":
		return "", model.Unreachablef("cannot move to %s: it is not a feed, and links to none", clean.RedactAddress(target.URL))
	case err != nil || found.Address == target.URL:
		return address, ctx.Err()
	case fetch.SharesCredentials(target.URL, found.Address):
		target.URL = found.Address
		return target.WithCredentials(), nil
	}
	return found.Address, nil
}
