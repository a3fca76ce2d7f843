package library

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/query"
	"github.com/idemfeed/idem/internal/store"
)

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
