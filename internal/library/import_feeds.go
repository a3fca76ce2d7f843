package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// addFeeds subscribes, in one transaction, to the feeds that the source has added since the last call.
func (r *importRun) addFeeds(ctx context.Context) error {
	pending := r.source.Feeds[r.subscribed:]
	if len(pending) == 0 {
		return nil
	}
	before, feeds := r.report, make([]*importedFeed, len(pending))
	err := r.data.Write(ctx, func(tx *store.AccountTx) (err error) {
		r.report = before
		for i, f := range pending {
			if feeds[i], err = r.addFeed(tx, f); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		r.report = before
		return err
	}
	for _, f := range feeds {
		r.feeds[f.ID] = f
	}
	r.subscribed += len(pending)
	return nil
}

func (r *importRun) addFeed(tx *store.AccountTx, f importer.Feed) (*importedFeed, error) {
	address, settings, problems := r.settingsOf(f)
	s, found, err := tx.SubscriptionAt(address)
	if err != nil {
		return nil, err
	}
	hash := r.settingHash(feedSetting, f)
	isKnown, err := r.wasImported(tx.AccountReader, hash)
	if err != nil {
		return nil, err
	}
	switch {
	case found && s.Followed() && (isKnown || f.Removed):
		// An import that was interrupted has left a removed feed paused.
		if f.Removed = f.Removed && isKnown && s.Paused; !f.Removed {
			r.report.Already++
		}
	case found && isKnown:
		return &importedFeed{Feed: f, subscription: s.Subscription, isSkipped: true}, nil
	default:
		if found && s.State != model.FeedRemoved && (s.CustomTitle != "" || settings.Title != nil && *settings.Title == s.Title) {
			settings.Title = nil
		}
		if f.Removed { // so that it is not polled before finishFeeds removes it
			settings.Paused = new(true)
		}
		result, err := r.subscribeByAnyAddress(tx, address, settings)
		if needed, ok := errors.AsType[*model.ConfirmationError](err); ok {
			problems = append(problems, "its title was not taken. "+strings.Join(needed.Consequences, " "))
			result.Subscription, err = r.saveSettings(tx, result.Subscription, model.Settings{Title: new("")}, result.Feed.FeedSettings)
		}
		if err != nil {
			return nil, err
		}
		if s = result.Subscription; result.already {
			r.report.Already++
			break
		}
		if !f.Removed {
			r.report.Added, r.report.Feeds = r.report.Added+1, append(r.report.Feeds, s.ID)
		}
		s.ImportedSite = cmp.Or(f.Site, s.ImportedSite)
		if err := tx.SaveSubscription(s); err != nil {
			return nil, err
		}
	}
	for _, problem := range problems {
		r.warnf("%s: %s", f.Label(), problem)
	}
	if r.source.Pages != nil {
		err = tx.StartImport(s.ID)
	}
	if err == nil {
		err = r.rememberImported(tx, hash)
	}
	return &importedFeed{Feed: f, subscription: s.Subscription}, err
}

// settingsOf returns the address and settings to subscribe with, and what it had to leave out.
func (r *importRun) settingsOf(f importer.Feed) (address string, settings model.Settings, problems []string) {
	parsed, err := parseAddress(f.Address)
	if address = parsed.URL; model.IsLocal(f.Address) && model.CheckName("feed", f.Address) == nil {
		address = f.Address
	} else if err != nil || !strings.Contains(f.Address, "://") {
		// The address, such as a command for newsboat to run, may hold a secret.
		address, parsed = fmt.Sprintf("%simported-%08x", model.LocalScheme, uint32(store.HashOf(f.ID+f.Address))), fetch.Address{}
		if !f.Removed {
			problems = append(problems, "it has no web address, so its entries were imported into a feed that is not polled")
		}
	}
	for _, option := range f.Options() {
		var single model.Settings
		option.Apply(&single)
		if err := r.applySettings(new(r.newSubscription(address)), single); err != nil {
			problems = append(problems, fmt.Sprintf("not carried over: its %s: %v", option.Name, err))
			continue
		}
		option.Apply(&settings)
	}
	return address, withCredentials(settings, parsed), problems
}

// finishFeeds notes what the source and its cursors had seen, and unsubscribes from the feeds that it no longer follows.
func (r *importRun) finishFeeds(ctx context.Context) error {
	for _, listed := range r.source.Feeds {
		if f := r.feeds[listed.ID]; f.Removed && !f.isSkipped {
			if err := r.Remove(ctx, f.subscription.ID); err != nil && !errors.Is(err, model.ErrNotFound) {
				return err
			}
		}
	}
	err := r.data.Write(ctx, func(tx *store.AccountTx) error {
		for _, f := range r.feeds {
			if err := tx.SetSeenUntil(f.subscription.ID, r.retention.seenUntil(f.newest, f.LastPoll)); err != nil {
				return err
			}
		}
		return r.addRemainingCursors(tx)
	})
	if err != nil {
		return err
	}
	return r.data.applyRules(ctx)
}
