package library

import (
	"context"
	"slices"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/poller"
	"github.com/idemfeed/idem/internal/store"
)

// addFound stores a subscription, and what the feed has answered unless that is nil.
func (l *Library) addFound(ctx context.Context, address string, settings model.Settings, found *poller.Found) (added Added, err error) {
	reader := l.data.readAsStored(ctx)
	if found != nil {
		if address, err = subscribedAddress(reader, address, found.MovedTo()); err != nil {
			return Added{}, err
		}
		// A feed that others follow is brought up to date first, so that the account starts with what it lists now.
		if s, err := l.subscriptionFor(reader, address, settings); err != nil {
			return Added{}, err
		} else if !s.Followed() && s.Feed.State == model.FeedActive && s.Feed.Shareable && s.Feed.FeedSettings == l.wantedSettings(s, settings) {
			if _, err := l.parts.Poller.Record(ctx, s.Feed, found.Fetched, nil); err != nil {
				return Added{}, err
			}
			found = nil
		}
	}
	var result subscribed
	err = l.data.Write(ctx, func(tx *store.AccountTx) (err error) {
		result, err = l.subscribe(tx, address, settings)
		return err
	})
	if err != nil {
		return Added{}, err
	}
	added.Already, added.Poll = result.already, ingest.EmptyPoll(result.Feed)
	if found == nil {
		added.Poll.Changes = result.started
	} else if added.Poll, err = l.parts.Poller.Record(ctx, result.Feed, found.Fetched, l.applyPoll); err != nil {
		return Added{}, err
	}
	added.Subscription, err = l.Feed(ctx, result.ID)
	added.Poll.Title = added.Subscription.Title
	return added, err
}

// subscribedAddress returns the address under which to look for the subscription
// of a feed that was requested at one address and has moved permanently to another.
func subscribedAddress(reader *store.AccountReader, requested, moved string) (string, error) {
	for _, address := range []string{requested, moved} {
		if s, found, err := reader.SubscriptionAt(address); err != nil || found && s.Address == address {
			return address, err
		}
	}
	return requested, nil
}

// newSubscription returns a subscription to a feed that is not stored yet.
func (l *Library) newSubscription(address string) store.Subscription {
	return store.Subscription{Feed: store.Feed{Address: address, Reach: l.initialReach(), Shareable: !model.IsLocal(address)}}
}

// initialReach is the store.Feed.Reach of an address that the account has chosen.
func (l *Library) initialReach() int {
	if l.publicOnly {
		return int(fetch.ReachPublic)
	}
	return int(fetch.ReachUnknown)
}

// subscriptionFor returns the subscription that subscribe would use: the
// account's own at that present address, else a new one to a feed that others
// follow with the same settings, else a new one whose feed has no ID yet.
func (l *Library) subscriptionFor(reader *store.AccountReader, address string, settings model.Settings) (store.Subscription, error) {
	if s, found, err := reader.SubscriptionAt(address); err != nil || found && s.Address == address {
		return s, err
	}
	s := l.newSubscription(address)
	if err := l.applySettings(&s, settings); err != nil {
		return s, err
	}
	feeds, err := reader.Shared.ShareableFeeds(address)
	for _, f := range feeds {
		if f.FeedSettings == s.Feed.FeedSettings && l.mayShare(f) {
			// The account may have it already, under the address that it has moved to.
			if own, found, err := reader.SubscriptionAt(f.Address); err != nil {
				return s, err
			} else if found && own.ID == f.ID {
				continue
			}
			s.Feed = f
			break
		}
	}
	return s, err
}

// mayShare reports whether a feed is polled as this account's own would be. One
// that is held to public addresses and has never answered may have a private one.
func (l *Library) mayShare(f store.Feed) bool {
	if isPublic := f.Reach == int(fetch.ReachPublic); l.publicOnly || isPublic {
		return isPublic && (l.publicOnly || !f.AwaitsFirstPoll)
	}
	return true
}

// subscribed is the outcome of subscribe.
type subscribed struct {
	store.Subscription
	already bool
	// started has the changes that gave the account the entries that the feed had.
	started []model.Change
}

// subscribe follows the feed whose present address that is, and fetches nothing.
// For a feed that is followed already, it needs a confirmation where Edit does.
func (l *Library) subscribe(tx *store.AccountTx, address string, settings model.Settings) (result subscribed, err error) {
	s, err := l.subscriptionFor(tx.AccountReader, address, settings)
	if err != nil {
		return result, err
	}
	wanted := l.wantedSettings(s, settings)
	if result.already = s.Followed(); !result.already {
		if result.started, err = l.startSubscription(tx, &s); err != nil {
			return result, err
		}
	}
	if settings.Folders != nil {
		settings.Folders = new(slices.Concat(s.Folders, *settings.Folders))
	}
	save := func(tx *store.AccountTx, r *reorganization) (err error) {
		result.Subscription, err = l.saveSettings(tx, s, settings, wanted)
		r.describeEdit(s.ID, result.Subscription)
		return err
	}
	// Of what subscribing again can change, only a title lets a share or a hook send more unasked.
	if result.already && settings.Title != nil && *settings.Title != s.CustomTitle {
		err = l.reorganizeIn(tx, save)
	} else {
		err = save(tx, &reorganization{})
	}
	return result, err
}

// subscribeByAnyAddress is subscribe, but also finds a subscription by a former address.
func (l *Library) subscribeByAnyAddress(tx *store.AccountTx, address string, settings model.Settings) (subscribed, error) {
	s, found, err := tx.SubscriptionAt(address)
	if err != nil {
		return subscribed{}, err
	}
	if found {
		address = s.Address
	}
	return l.subscribe(tx, address, settings)
}

// startSubscription stores a subscription that is new or was removed. The account
// gets back the entries that it had, and gains those that the feed lists now.
func (l *Library) startSubscription(tx *store.AccountTx, s *store.Subscription) (started []model.Change, err error) {
	if err := tx.CheckFeedLimit(); err != nil {
		return nil, err
	}
	now, isNewFeed := l.parts.Now(), s.Feed.ID == 0
	switch {
	case isNewFeed:
		s.Feed.ID, err = tx.Shared.AddFeed(s.Feed, now)
	case s.Feed.State == model.FeedRemoved:
		err = l.restartPolling(tx, s.Feed)
	}
	if err != nil {
		return nil, err
	}
	s.ID, s.Paused = s.Feed.ID, false
	if err := tx.Subscribe(s.ID, now); err != nil || isNewFeed {
		return nil, err
	}
	if err := l.setListed(tx, s.ID, true, model.Change{Kind: model.Restored, Reason: "Its feed was added again.", Backlog: true}); err != nil {
		return nil, err
	}
	keys, err := ingest.Window(&tx.Shared.Reader, s.ID)
	if err != nil {
		return nil, err
	}
	return l.giveEntries(tx, keys, "The feed had it when it was subscribed to.")
}

// giveEntries gives the account, as backlog, those of a feed's entries that it does not have.
func (l *Library) giveEntries(tx *store.AccountTx, keys []model.Key, reason string) ([]model.Change, error) {
	had, err := tx.ResolveKeys(keys)
	if err != nil {
		return nil, err
	}
	keys = slices.DeleteFunc(keys, func(key model.Key) bool { return had[key] != 0 })
	if len(keys) == 0 {
		return nil, nil
	}
	if err := tx.AddStates(keys); err != nil {
		return nil, err
	}
	if _, err := inheritMarks(tx, keys); err != nil {
		return nil, err
	}
	merges, err := mergePrivateEntries(tx, keys, model.KeySet(keys))
	if err != nil {
		return nil, err
	}
	given, err := l.logOwnChanges(tx, keys, model.Change{Kind: model.New, Reason: reason, Backlog: true})
	if err != nil {
		return nil, err
	}
	return given, tx.Log(merges)
}

// restartPolling makes a feed due, as if the account had just given its address.
// A feed that others have followed keeps its reach, which protects them too.
func (l *Library) restartPolling(tx *store.AccountTx, f store.Feed) error {
	shared, err := tx.SharesFeed(f.ID)
	if err != nil {
		return err
	}
	if !shared {
		f.Reach = l.initialReach()
	}
	return tx.Shared.RestartPolling(f.ID, f.Reach)
}

// Remove unsubscribes from feeds. Their starred entries stay in the lists. The
// others leave them, but are kept, with what was read, should a feed come back.
// Credentials are forgotten.
func (l *Library) Remove(ctx context.Context, ids ...model.FeedID) error {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	return l.data.Write(ctx, func(tx *store.AccountTx) error {
		for _, id := range ids {
			if _, err := followedSubscription(tx.AccountReader, id); err != nil {
				return err
			}
			if err := tx.Unsubscribe(id); err != nil {
				return err
			}
			if err := l.setListed(tx, id, false, model.Change{Kind: model.Removed, Reason: "Its feed was removed."}); err != nil {
				return err
			}
		}
		return nil
	})
}

// setListed puts a subscription's live entries into the lists or takes them out, and logs each.
func (l *Library) setListed(tx *store.AccountTx, id model.FeedID, listed bool, what model.Change) error {
	keys, err := tx.LiveUnder(id, !listed)
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(keys, pageSize) {
		if _, err := l.logOwnChanges(tx, chunk, what); err != nil {
			return err
		}
		if err := tx.SetListed(chunk, listed); err != nil {
			return err
		}
	}
	return nil
}

// logOwnChanges logs, for this account alone, that something happened to each of the entries.
func (l *Library) logOwnChanges(tx *store.AccountTx, keys []model.Key, what model.Change) ([]model.Change, error) {
	entries, err := tx.Shared.FeedEntries(keys, false)
	if err != nil {
		return nil, err
	}
	earlier, err := tx.EarlierCopies(keys, what.Kind == model.New)
	if err != nil {
		return nil, err
	}
	copies := copyOf(earlier)
	what.At = l.parts.Now()
	changes := make([]model.Change, len(entries))
	for i, entry := range entries {
		what.Key, what.Feed, what.FeedID, what.Title, what.Link, what.Revision = entry.Key, entry.Feed, entry.FeedID, entry.Title, entry.Link, entry.Revision
		what.CopyOf = copies[entry.Key]
		changes[i] = what
	}
	return changes, tx.Log(changes)
}
