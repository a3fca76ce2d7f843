package library

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/query"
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

// addOnce calls add for a rule or view that was not imported before. If that
// refuses it, there is a warning. It reports whether it was added.
func (r *importRun) addOnce(ctx context.Context, what string, setting store.Hash, add func() error) (bool, error) {
	if known, err := r.wasImported(r.data.readAsStored(ctx), setting); err != nil || known {
		return false, err
	}
	err := add()
	if errors.Is(err, model.ErrInvalid) || errors.Is(err, model.ErrForbidden) || errors.Is(err, model.ErrNotFound) {
		r.warnf("not carried over: %s: %v", what, err)
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, r.data.Write(ctx, func(tx *store.AccountTx) error { return r.rememberImported(tx, setting) })
}

// addRules adds the rules that mute, or the others.
func (r *importRun) addRules(ctx context.Context, muting bool) error {
	rules := slices.Clone(r.source.Rules)
	for _, f := range r.source.Feeds {
		for _, text := range f.Mutes {
			if imported := r.feeds[f.ID]; !imported.isSkipped {
				rules = append(rules, model.Rule{Action: model.MuteAction, Query: "feed:" + query.Quote(imported.subscription.Address) + " " + text})
			}
		}
	}
	if len(rules) == 0 {
		return nil
	}
	reader := r.data.readAsStored(ctx)
	existing, err := reader.Rules()
	if err != nil {
		return err
	}
	feeds, err := reader.FeedSummaries()
	if err != nil {
		return err
	}
	for _, rule := range rules {
		bound := r.data.bindQuery(feeds, rule.Query)
		if (rule.Action == model.MuteAction) != muting ||
			slices.ContainsFunc(existing, func(own store.Rule) bool { return own.Action == rule.Action && own.Query == bound }) {
			continue
		}
		added, err := r.addOnce(ctx, fmt.Sprintf("the rule %.200q", rule.Query), r.settingHash(querySetting, rule), func() error {
			_, err := r.AddRule(ctx, rule.Action, rule.Query, false)
			return err
		})
		if err != nil {
			return err
		} else if added {
			r.report.Rules++
		}
	}
	return nil
}

func (r *importRun) addViewsAndPreferences(ctx context.Context) error {
	existing, err := r.Views(ctx)
	if err != nil {
		return err
	}
	for _, view := range r.source.Views {
		if slices.Contains(existing, view) {
			continue
		}
		added, err := r.addOnce(ctx, fmt.Sprintf("the view %.100q", view.Name), r.settingHash(querySetting, view), func() error {
			if slices.ContainsFunc(existing, func(own model.View) bool { return own.Name == view.Name }) {
				return model.Invalidf("you have another view of that name")
			}
			return r.SaveView(ctx, view)
		})
		if err != nil {
			return err
		} else if added {
			r.report.Views++
		}
	}
	if preferences := r.source.Preferences; r.account.Preferences == "" && preferences != "" && len(preferences) <= maxImportedPreferences {
		return r.data.Write(ctx, func(tx *store.AccountTx) error { return tx.SetPreferences(preferences) })
	}
	return nil
}

// maxImportedPreferences is in bytes, and far more than the web reader stores.
const maxImportedPreferences = 4096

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
