package library

import (
	"cmp"
	"context"
	"io"
	"strings"
	"unicode"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/opml"
	"github.com/idemfeed/idem/internal/store"
)

// Imported is the outcome of an import.
type Imported struct {
	// Added counts the new subscriptions, and Already those that existed.
	Added   int `json:"added"`
	Already int `json:"already"`
	// Warnings names the faults of the file that were read past.
	Warnings []string `json:"warnings,omitempty"`
	// Feeds has the new subscriptions.
	Feeds []model.FeedID `json:"-"`
}

// Import subscribes to the feeds of an OPML file, with their titles and folders,
// and fetches nothing. It takes the whole file or, on an error, none of it. A
// subscription that exists gains the folders, and keeps a title that it was given.
func (l *Library) Import(ctx context.Context, data []byte) (imported Imported, err error) {
	subscriptions, warnings, err := opml.Read(data)
	if err != nil {
		return Imported{}, model.Invalidf("%w", err)
	}
	err = l.data.Write(ctx, func(tx *store.AccountTx) error {
		imported = Imported{}
		for _, s := range subscriptions {
			settings := importedSettings(s)
			if known, _, err := tx.SubscriptionAt(s.URL); err != nil {
				return err
			} else if known.CustomTitle != "" && known.State != model.FeedRemoved {
				settings.Title = nil
			}
			result, err := l.subscribeByAnyAddress(tx, s.URL, settings)
			if err != nil {
				return err
			}
			if result.already {
				imported.Already++
				continue
			}
			imported.Added, imported.Feeds = imported.Added+1, append(imported.Feeds, result.ID)
			result.ImportedSite = cmp.Or(s.SiteURL, result.ImportedSite)
			if err := tx.SaveSubscription(result.Subscription); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return Imported{}, err
	}
	for _, warning := range warnings {
		imported.Warnings = append(imported.Warnings, warning.String())
	}
	return imported, nil
}

func importedSettings(s opml.Subscription) model.Settings {
	folders := make([]string, len(s.Folders))
	for i, name := range s.Folders {
		folders[i] = strings.Join(strings.FieldsFunc(name, unicode.IsControl), " ")
	}
	settings := withCredentials(model.Settings{Folders: &folders}, fetch.Address{Username: s.Username, Password: s.Password})
	if s.Title != "" && s.Title != s.URL { // a reader with no title for a feed writes its address
		settings.Title = &s.Title
	}
	return settings
}

// Export writes the subscriptions as OPML, without their credentials.
func (l *Library) Export(ctx context.Context, w io.Writer) error {
	feeds, err := l.data.readAsStored(ctx).Subscriptions()
	if err != nil {
		return err
	}
	var subscriptions []opml.Subscription
	for _, f := range feeds {
		if model.IsLocal(f.Address) {
			continue
		}
		s := opml.Subscription{URL: f.Address, Title: f.Title, SiteURL: f.Site, Folders: f.Folders}
		if f.CustomTitle == "" && f.Title == model.FeedTitle("", "", f.Address) {
			s.Title = f.Address // it has none yet, and an import must not make its host one
		}
		subscriptions = append(subscriptions, s)
	}
	return opml.Write(w, subscriptions)
}
