package library

import (
	"context"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/poller"
	"github.com/idemfeed/idem/internal/store"
)

// Edit changes what the account chose for a feed. A change to the request
// makes the feed due at once. If other accounts follow the feed
// and the change would affect them, the subscription gets another ID.
//
// It needs a confirmation if a new title, or leaving a folder, lets a share or a hook send the feed.
func (l *Library) Edit(ctx context.Context, id model.FeedID, settings model.Settings) (edited model.Subscription, err error) {
	err = l.reorganize(ctx, func(tx *store.AccountTx, r *reorganization) error {
		s, err := followedSubscription(tx.AccountReader, id)
		if err != nil {
			return err
		}
		s, err = l.saveSettings(tx, s, settings, l.wantedSettings(s, settings))
		edited = s.Subscription
		r.describeEdit(id, s)
		return err
	})
	return edited, err
}

// saveSettings stores the account's choices, with wanted as those of the feed,
// and returns the subscription as it then stands.
func (l *Library) saveSettings(tx *store.AccountTx, s store.Subscription, settings model.Settings, wanted store.FeedSettings) (_ store.Subscription, err error) {
	before := s.Feed
	if wanted != before.FeedSettings {
		if s, err = l.detach(tx, s); err != nil {
			return s, err
		}
		if err := tx.Shared.SaveFeedSettings(s.ID, wanted); err != nil {
			return s, err
		}
	}
	hadFullText, hadSelector := s.FullText && s.Followed(), s.Selector
	if err := l.applySettings(&s, settings); err != nil {
		return s, err
	}
	if err := tx.SaveSubscription(s); err != nil {
		return s, err
	}
	if s.FullText && (!hadFullText || s.Selector != hadSelector) {
		if err := queueListedArticles(tx, s.ID); err != nil {
			return s, err
		}
	}
	if s, err = tx.Subscription(s.ID); err != nil {
		return s, err
	}
	before.Strict = wanted.Strict // it does not change the request
	switch {
	case wanted != before.FeedSettings: // the selector changes the entries of an unchanged document
		err = tx.Shared.RestartPolling(s.ID, s.Feed.Reach)
	case s.Feed.Demand != before.Demand && !s.Feed.NextPoll.IsZero() && s.Failures == 0:
		err = tx.Shared.SetNextPoll(s.ID, poller.NextPoll(s.Feed))
	default:
		return s, nil
	}
	if err != nil {
		return s, err
	}
	return tx.Subscription(s.ID)
}

// keptSettings returns the feed settings that a subscription has. One that was
// removed has lost its secrets, even if other accounts still use them.
func keptSettings(s store.Subscription) store.FeedSettings {
	kept := s.Feed.FeedSettings
	if s.State == model.FeedRemoved {
		kept.Credentials, kept.Headers, kept.CredentialsFor, kept.Proxy, kept.PublicProxy = model.Credentials{}, "", "", "", false
	}
	return kept
}

// wantedSettings returns a subscription's feed settings with the choices applied.
func (l *Library) wantedSettings(s store.Subscription, settings model.Settings) store.FeedSettings {
	wanted := keptSettings(s)
	if settings.Strict != nil {
		wanted.Strict = *settings.Strict
	}
	if settings.UserAgent != nil {
		wanted.UserAgent = strings.TrimSpace(*settings.UserAgent)
	}
	wanted = withRequestSettings(wanted, s.Feed.Address, settings)
	if settings.Proxy != nil && wanted.Proxy != keptSettings(s).Proxy {
		wanted.PublicProxy = l.publicOnly && wanted.Proxy != ""
	}
	return wanted
}

// applySettings checks the account's choices and puts them into a subscription.
func (l *Library) applySettings(s *store.Subscription, settings model.Settings) error {
	if settings.UserAgent != nil && !httpguts.ValidHeaderFieldValue(*settings.UserAgent) {
		return model.Invalidf("a User-Agent cannot hold line breaks or control characters")
	}
	if settings.Credentials != nil && strings.Contains(settings.Credentials.Username, ":") { // RFC 7617, 2
		return model.Invalidf("a user name cannot hold a colon")
	}
	if err := checkPollSettings(settings); err != nil {
		return err
	}
	if s.Feed.FeedSettings = l.wantedSettings(store.Subscription{Feed: s.Feed}, settings); len(s.Feed.Headers) > maxHeaders {
		return model.Invalidf("the headers of a feed can have at most %d KiB", maxHeaders>>10)
	}
	if err := applyArticleSettings(s, settings); err != nil {
		return err
	}
	if settings.Paused != nil {
		s.Paused = *settings.Paused
	}
	if settings.Hidden != nil {
		s.Hidden = *settings.Hidden
	}
	if settings.Interval != nil {
		s.IntervalSeconds = int64(settings.Interval.Seconds())
	}
	if settings.Title != nil {
		s.CustomTitle = model.Clip(strings.Join(strings.Fields(*settings.Title), " "), model.MaxTitle)
	}
	if settings.Public != nil {
		s.Public = *settings.Public
	}
	if settings.Folders != nil {
		return setFolders(s, *settings.Folders)
	}
	return nil
}

func setFolders(s *store.Subscription, folders []string) error {
	s.Folders = nil
	for _, name := range folders {
		if name = normalizeFolder(name); name == "" {
			continue
		}
		if err := model.CheckName("folder", name); err != nil {
			return err
		}
		s.Folders = append(s.Folders, name)
	}
	return nil
}

func parseAddress(text string) (fetch.Address, error) {
	address, err := fetch.ParseAddress(text)
	if err != nil {
		return address, model.Invalidf("%w", err)
	}
	return address, nil
}

// withCredentials adds the credentials that were typed as part of an address.
func withCredentials(settings model.Settings, address fetch.Address) model.Settings {
	if settings.Credentials == nil && (address.Username != "" || address.Password != "") {
		settings.Credentials = &model.Credentials{Username: address.Username, Password: address.Password}
	}
	return settings
}
