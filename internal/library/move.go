package library

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Move gives a feed a new address, keeps its history and what was read, and
// makes it due. It fetches nothing. If the address is subscribed to already, the
// two subscriptions become that one, which it returns.
//
// It needs a confirmation for such a merge, for a public feed whose new address
// has a secret, and if a share or a hook would send more.
func (l *Library) Move(ctx context.Context, id model.FeedID, address string) (moved model.Subscription, err error) {
	target, err := parseAddress(address)
	if err != nil {
		return model.Subscription{}, err
	}
	err = l.reorganize(ctx, func(tx *store.AccountTx, r *reorganization) error {
		s, err := followedSubscription(tx.AccountReader, id)
		if err != nil {
			return err
		}
		other, found, err := tx.SubscriptionAt(target.URL)
		switch {
		case err != nil:
		case found && other.ID != s.ID && other.Address == target.URL && other.Followed():
			r.describeMerge(s, other)
			s, err = l.mergeSubscriptions(tx, s, other)
		default:
			r.describeMove(s, target)
			s, err = l.changeAddress(tx, s, target.URL)
		}
		if err != nil {
			return err
		}
		settings := withCredentials(model.Settings{}, target)
		s, err = l.saveSettings(tx, s, settings, l.wantedSettings(s, settings))
		moved = s.Subscription
		return err
	})
	return moved, err
}

func (r *reorganization) describeMove(s store.Subscription, target fetch.Address) {
	r.Question = fmt.Sprintf("Move %s?", describeFeed(s.Summary()))
	newLogin := !s.Protected && target.Username+target.Password != ""
	if s.Public && (newLogin || target.URL != s.Address && clean.AddressHasToken(target.URL)) {
		r.Consequences = append(r.Consequences, describeFeed(s.Summary())+" is public, but the new address seems to hold a token or a password. "+
			"Shares, planets and hooks would pass on the address and its entries.")
	}
}

func (r *reorganization) describeMerge(s, into store.Subscription) {
	r.Question = fmt.Sprintf("Merge %s into %s?", describeFeed(s.Summary()), describeFeed(into.Summary()))
	r.Consequences = append(r.Consequences, fmt.Sprintf("%s already has that address. The subscription to %s would end, and its entries would be listed under %q. This cannot be undone.",
		describeFeed(into.Summary()), describeFeed(s.Summary()), into.Title))
	if hasPrivateEntries(s) && !into.Protected && !into.Public {
		r.Consequences = append(r.Consequences, fmt.Sprintf("Since some of them needed a password or a cookie, %q would be passed on only where it is named, until you make it public.", into.Title))
	}
}

func hasPrivateEntries(s store.Subscription) bool { return s.Protected && !s.Public }

func (l *Library) changeAddress(tx *store.AccountTx, s store.Subscription, address string) (_ store.Subscription, err error) {
	reach := l.initialReach()
	if address == s.OfferedMove { // the feed chose it, so it may be private only if the feed is
		reach = s.Feed.Reach
	}
	if s, err = l.detach(tx, s); err != nil {
		return s, err
	}
	s.Feed.Address = address
	if err := tx.Shared.MoveFeed(s.ID, address); err != nil {
		return s, err
	}
	if err := tx.Shared.EndSharing(s.ID); err != nil {
		return s, err
	}
	return s, tx.Shared.RestartPolling(s.ID, reach)
}

// mergeSubscriptions ends s in favour of into, which gains only its folders: one
// feed must not put entries into another. The entries of s stay in the lists
// under their own feed's name, except for those that into has copies of.
func (l *Library) mergeSubscriptions(tx *store.AccountTx, s, into store.Subscription) (store.Subscription, error) {
	shared, err := tx.CopiesShared(s.ID, into.ID)
	if err != nil {
		return into, err
	}
	if err := tx.SetListed(shared, false); err != nil {
		return into, err
	}
	if err := l.restartPolling(tx, into.Feed); err != nil {
		return into, err
	}
	into.Folders, into.Protected = slices.Concat(into.Folders, s.Folders), into.Protected || hasPrivateEntries(s)
	return into, replaceSubscription(tx, s.ID, into.ID)
}

// replaceSubscription lists the entries of one subscription under another, and
// points its shares and hooks there.
func replaceSubscription(tx *store.AccountTx, from, into model.FeedID) error {
	err := tx.UpdateScopes(func(scope *model.Scope) {
		if scope.Feed == from {
			scope.Feed = into
		}
	})
	if err != nil {
		return err
	}
	return tx.MergeSubscription(from, into)
}

// detach returns a subscription whose feed the account may change. If another
// account follows the feed or once did, that is a new feed. It starts with copies
// of the entries that the old one lists, and they take over the account's marks, articles and history.
// Older entries stay as they are. The caller saves the subscription.
func (l *Library) detach(tx *store.AccountTx, s store.Subscription) (store.Subscription, error) {
	if shared, err := tx.SharesFeed(s.ID); err != nil || !shared {
		return s, err
	}
	old, now := s.Feed, l.parts.Now()
	id, err := tx.Shared.AddFeed(store.Feed{Address: old.Address, FeedSettings: old.FeedSettings, Reach: old.Reach}, now)
	if err != nil {
		return s, err
	}
	if s.Feed, err = tx.Shared.Feed(id); err != nil {
		return s, err
	}
	s.ID = id
	if err := tx.Subscribe(id, s.Added); err != nil {
		return s, err
	}
	copied, err := ingest.CopyWindow(tx.Shared, old, s.Feed, now)
	if err != nil {
		return s, err
	}
	if _, err := applyChanges(tx); err != nil {
		return s, err
	}
	histories := tx.NewHistories()
	for from, to := range copied {
		revisions, err := histories.Of(from, old.ID)
		if err == nil {
			err = l.replaceEntry(tx, from, to, revisions)
		}
		if err != nil {
			return s, err
		}
	}
	return s, replaceSubscription(tx, old.ID, id)
}

// replaceEntry moves all that the account has of an entry, with those revisions, to its copy in another feed.
func (l *Library) replaceEntry(tx *store.AccountTx, from, to model.Key, revisions []model.Revision) error {
	marks, err := tx.Marks(from)
	if errors.Is(err, model.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	former, err := ingest.PrivateRevisions(revisions, l.parts.Now())
	if err != nil {
		return err
	}
	return errors.Join(addFormerRevisions(tx, to, former), tx.MoveArticle(from, to), tx.SetMarks(to, marks), tx.SetMarks(from, store.Marks{}))
}
