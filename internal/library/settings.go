package library

import (
	"context"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Edit changes what the account chose for a feed. New credentials or a new
// User-Agent make a failing feed due at once. If other accounts follow the feed
// and the change would affect them, the subscription gets another ID.
func (l *Library) Edit(ctx context.Context, id model.FeedID, settings model.Settings) (edited model.Subscription, err error) {
	err = l.data.Write(ctx, func(tx *store.AccountTx) error {
		s, err := followedSubscription(tx.AccountReader, id)
		if err != nil {
			return err
		}
		if s, err = l.saveSettings(tx, s, settings, wantedSettings(s, settings)); err != nil {
			return err
		}
		if s.Failures > 0 && (settings.Credentials != nil || settings.UserAgent != nil) {
			if err := tx.Shared.MakeDue(s.ID); err != nil {
				return err
			}
			s, err = tx.Subscription(s.ID)
		}
		edited = s.Subscription
		return err
	})
	return edited, err
}

// saveSettings stores the account's choices, with wanted as those of the feed,
// and returns the subscription as it then stands.
func (l *Library) saveSettings(tx *store.AccountTx, s store.Subscription, settings model.Settings, wanted store.FeedSettings) (_ store.Subscription, err error) {
	if wanted != s.Feed.FeedSettings {
		if s, err = l.detach(tx, s); err != nil {
			return s, err
		}
		if err := tx.Shared.SaveFeedSettings(s.ID, wanted); err != nil {
			return s, err
		}
	}
	if err := applySettings(&s, settings); err != nil {
		return s, err
	}
	if err := tx.SaveSubscription(s); err != nil {
		return s, err
	}
	return tx.Subscription(s.ID)
}

// keptSettings returns the feed settings that a subscription has. One that was
// removed has lost its credentials, even if other accounts still use them.
func keptSettings(s store.Subscription) store.FeedSettings {
	kept := s.Feed.FeedSettings
	if s.State == model.FeedRemoved {
		kept.Credentials, kept.CredentialsFor = model.Credentials{}, ""
	}
	return kept
}

// wantedSettings returns a subscription's feed settings with the choices applied.
func wantedSettings(s store.Subscription, settings model.Settings) store.FeedSettings {
	wanted := keptSettings(s)
	if settings.Strict != nil {
		wanted.Strict = *settings.Strict
	}
	if settings.UserAgent != nil {
		wanted.UserAgent = strings.TrimSpace(*settings.UserAgent)
	}
	if c := settings.Credentials; c != nil && (*c != wanted.Credentials || !fetch.SharesCredentials(wanted.CredentialsFor, s.Feed.Address)) {
		if wanted.Credentials, wanted.CredentialsFor = *c, ""; *c != (model.Credentials{}) {
			wanted.CredentialsFor = s.Feed.Address
		}
	}
	return wanted
}

// applySettings checks the account's choices and puts them into a subscription.
func applySettings(s *store.Subscription, settings model.Settings) error {
	if settings.UserAgent != nil && !httpguts.ValidHeaderFieldValue(*settings.UserAgent) {
		return model.Invalidf("a User-Agent cannot hold line breaks or control characters")
	}
	if settings.Credentials != nil && strings.Contains(settings.Credentials.Username, ":") { // RFC 7617, 2
		return model.Invalidf("a user name cannot hold a colon")
	}
	s.Feed.FeedSettings = wantedSettings(store.Subscription{Feed: s.Feed}, settings)
	if settings.Title != nil {
		s.CustomTitle = model.Clip(strings.Join(strings.Fields(*settings.Title), " "), model.MaxTitle)
	}
	if settings.Public != nil {
		s.Public = *settings.Public
	}
	if settings.Folders != nil {
		s.Folders = nil
		for _, name := range *settings.Folders {
			if name = normalizeFolder(name); name == "" {
				continue
			}
			if err := model.CheckName("folder", name); err != nil {
				return err
			}
			s.Folders = append(s.Folders, name)
		}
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
