package library

import (
	"context"
	"slices"
	"strings"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/query"
	"github.com/idemfeed/idem/internal/store"
)

// previewedEntries is how many entries the preview of a rule lists.
const previewedEntries = 10

// Rules returns the rules, oldest first.
func (l *Library) Rules(ctx context.Context) ([]model.Rule, error) {
	parser := &searchParser{reader: l.data.readAsStored(ctx)}
	stored, err := parser.reader.Rules()
	var rules []model.Rule
	for _, rule := range stored {
		if _, problem := query.Parse(rule.Query, l.parts.Now()); problem != nil {
			rule.Problem = problem.Error()
		}
		if rule.Query, err = parser.display(rule.Query); err != nil {
			return nil, err
		}
		if !rule.Removed {
			rules = append(rules, rule.Rule)
		}
	}
	return rules, err
}

// Mutes returns the rules that mute.
func (l *Library) Mutes(ctx context.Context) ([]model.Rule, error) {
	rules, err := l.Rules(ctx)
	return slices.DeleteFunc(rules, func(rule model.Rule) bool { return rule.Action != model.MuteAction }), err
}

// PreviewRule returns what a rule with that query would match. It changes nothing.
func (l *Library) PreviewRule(ctx context.Context, text string) (preview model.RulePreview, err error) {
	if strings.TrimSpace(text) == "" {
		return preview, model.Invalidf("the query is empty; give a word to look for")
	}
	positions, err := l.Positions(ctx, model.Filter{Query: text, Copies: true})
	if err != nil {
		return preview, err
	}
	preview.Matches = len(positions)
	preview.Newest, err = l.EntriesByKey(ctx, model.KeysAt(positions[:min(len(positions), previewedEntries)]))
	return preview, err
}

// AddMute adds a rule that mutes.
func (l *Library) AddMute(ctx context.Context, text string) (model.Rule, error) {
	return l.AddRule(ctx, model.MuteAction, text, false)
}

// AddRule adds a rule. One that mutes holds for all entries, present and future.
// One that marks acts on the entries that arrive from now on, and with existing
// also on those that the account has.
func (l *Library) AddRule(ctx context.Context, action model.Action, text string, existing bool) (model.Rule, error) {
	if _, err := model.ParseAction(string(action)); err != nil {
		return model.Rule{}, err
	}
	s, err := l.data.parseTyped(ctx, text)
	if err != nil {
		return model.Rule{}, err
	}
	if err := l.data.applyRules(ctx); err != nil {
		return model.Rule{}, err
	}
	rule := store.Rule{Rule: model.Rule{Action: action, Query: text}}
	if action != model.MuteAction && !existing {
		rule.Evaluated = s.context()
	}
	err = l.data.Write(ctx, func(tx *store.AccountTx) (err error) {
		bound := rule
		if bound.Query, err = l.data.bindTyped(tx.AccountReader, text); err != nil {
			return err
		}
		rule.ID, err = tx.AddRule(bound)
		return err
	})
	if err != nil {
		return model.Rule{}, err
	}
	return rule.Rule, l.data.applyRules(ctx)
}

// RemoveRule removes a rule. The entries that only it muted come back; marks that it made stay.
func (l *Library) RemoveRule(ctx context.Context, id model.RuleID) error {
	if err := l.data.Write(ctx, func(tx *store.AccountTx) error { return tx.MarkRuleRemoved(id) }); err != nil {
		return err
	}
	return l.data.applyRules(ctx)
}
