package library

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Imported is the outcome of an import, or how far it has come.
type Imported struct {
	// Added counts the new subscriptions, and Already those that existed.
	Added   int `json:"added"`
	Already int `json:"already"`
	// Total is about the number of entries that the source has, and Done how many of them have been read.
	Total int `json:"total,omitempty"`
	Done  int `json:"done,omitempty"`
	// Entries counts those that were imported for the first time, of which some are Unread or Starred.
	Entries int `json:"entries,omitempty"`
	Unread  int `json:"unread,omitempty"`
	Starred int `json:"starred,omitempty"`
	// Duplicates counts the entries that the source had twice, and that were merged. They are among Entries.
	Duplicates int `json:"duplicates,omitempty"`
	// Changed counts the entries whose marks or text have changed since an earlier import.
	Changed int `json:"changed,omitempty"`
	Rules   int `json:"rules,omitempty"`
	Views   int `json:"views,omitempty"`
	// Warnings names what was not carried over, and the faults of a file that were read past.
	Warnings []string `json:"warnings,omitempty"`
	// Feeds has the new subscriptions.
	Feeds []model.FeedID `json:"-"`
}

// Import is ImportFrom for an OPML file. It takes all its feeds or, on an error, none.
func (l *Library) Import(ctx context.Context, data []byte) (Imported, error) {
	source, err := importer.ReadOPML(data)
	if err != nil {
		return Imported{}, err
	}
	return l.ImportFrom(ctx, source, nil)
}

// ImportFrom stores what another reader has, and polls nothing. A subscription
// that exists gains the folders and settings, and keeps a title that it was given.
//
// Entries are committed a page at a time, and progress, unless nil, is called
// after each. After an error, the result says what has been stored. Importing
// from the same reader again applies only what has changed there.
func (l *Library) ImportFrom(ctx context.Context, source *importer.Source, progress func(Imported)) (Imported, error) {
	run := &importRun{
		Library: l, source: source, feeds: map[string]*importedFeed{}, report: Imported{Total: source.Total},
		existing: ingest.NewExistingEntries(store.HashOf(source.Name)),
	}
	err := run.run(ctx, progress)
	run.report.Warnings = slices.Concat(source.Warnings, run.report.Warnings)
	return run.report, err
}

// importRun is one call of ImportFrom.
type importRun struct {
	*Library
	source *importer.Source
	report Imported
	// feeds has the source's feeds by their ID there. subscribed counts those that have been stored.
	feeds      map[string]*importedFeed
	subscribed int
	existing   *ingest.ExistingEntries
	retention  retention
}

// importedFeed is a feed of the source with its subscription.
type importedFeed struct {
	importer.Feed
	subscription model.Subscription
	// isSkipped means that the account has unsubscribed since an earlier import.
	isSkipped bool
	newest    newestEntry
}

func (r *importRun) run(ctx context.Context, progress func(Imported)) error {
	if err := r.addFeeds(ctx); err != nil {
		return err
	}
	// Mute rules go first, so that the entries are checked as they arrive. The others would change their marks.
	if err := r.addRules(ctx, true); err != nil || r.source.Pages == nil {
		return err
	}
	for page, err := range r.source.Pages(ctx) {
		if err == nil {
			err = r.addFeeds(ctx)
		}
		if err == nil {
			err = r.addEntries(ctx, page)
		}
		if err != nil {
			return err
		}
		if progress != nil {
			progress(r.report)
		}
	}
	if err := r.mergeDuplicates(ctx); err != nil {
		return err
	}
	if err := r.finishFeeds(ctx); err != nil {
		return err
	}
	if err := r.addRules(ctx, false); err != nil {
		return err
	}
	return r.addViewsAndPreferences(ctx)
}

func (r *importRun) warnf(format string, args ...any) {
	r.report.Warnings = append(slices.Clip(r.report.Warnings), fmt.Sprintf(format, args...))
}

// settingKind is part of a stored hash, so its values must not change.
type settingKind string

const (
	feedSetting  settingKind = "feed"
	querySetting settingKind = "query" // a rule or a view
)

// settingHash identifies a feed with its settings, a rule or a view as the source has it now.
func (r *importRun) settingHash(kind settingKind, setting any) store.Hash {
	encoded, _ := json.Marshal(setting) // these types always encode
	return store.HashOf(r.source.Name + "\n" + string(kind) + "\n" + string(encoded))
}

// wasImported reports whether an earlier import has stored a setting. The account
// may have changed or removed it since. An OPML file is taken anew each time.
func (r *importRun) wasImported(reader *store.AccountReader, setting store.Hash) (bool, error) {
	if r.source.Name == "" {
		return false, nil
	}
	return reader.WasImported(setting)
}

func (r *importRun) rememberImported(tx *store.AccountTx, setting store.Hash) error {
	if r.source.Name == "" {
		return nil
	}
	return tx.RememberImported(setting)
}
