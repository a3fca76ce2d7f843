package store

import (
	"encoding/json"
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// Rule is a rule with how far it has been applied.
type Rule struct {
	model.Rule
	// Evaluated is zero until the rule has been applied to the entries that the account had.
	Evaluated RuleContext
	// Removed is set until the entries that the rule muted have been evaluated again.
	Removed bool
}

// RuleContext is what the results of a rule depend on, besides the entries.
type RuleContext struct {
	At time.Time
	// Feeds has the sorted feeds of each feed: and folder: clause. It is emptied
	// when entries go from one subscription to another.
	Feeds [][]model.FeedID
}

// Rules returns the rules, oldest first.
func (r *AccountReader) Rules() ([]Rule, error) {
	return collect(r.Shared, func(rule *Rule) []any {
		return []any{&rule.ID, &rule.Action, &rule.Query, &rule.Removed, timestamp{&rule.Evaluated.At}, jsonText[[][]model.FeedID]{&rule.Evaluated.Feeds}}
	}, `SELECT id, action, query, removed, evaluated_at, evaluated_feeds FROM rules WHERE account_id = ? ORDER BY id`, r.account)
}

// AddRule adds a rule. An account's first rule follows the log from its present end.
func (t *AccountTx) AddRule(rule Rule) (model.RuleID, error) {
	if err := t.checkLimit(model.RuleLimit, `rules`, `NOT removed`); err != nil {
		return 0, err
	}
	number, err := t.Shared.nextNumber("rules")
	if err != nil {
		return 0, err
	}
	id := model.RuleID(number)
	err = t.Shared.execAll(
		sqlOf(`UPDATE accounts SET rules_seq = applied_seq WHERE id = ? AND id NOT IN (SELECT account_id FROM rules)`, t.account),
		sqlOf(`INSERT INTO rules (id, account_id, action, query) VALUES (?, ?, ?, ?)`, id, t.account, string(rule.Action), rule.Query))
	if err != nil {
		return 0, err
	}
	return id, t.SetRuleEvaluated(id, rule.Evaluated)
}

// SetRuleEvaluated records the context in which a rule's results are up to date.
func (t *AccountTx) SetRuleEvaluated(id model.RuleID, context RuleContext) error {
	feeds, err := json.Marshal(context.Feeds)
	if err != nil {
		return err
	}
	return t.Shared.Exec(`UPDATE rules SET evaluated_at = ?, evaluated_feeds = ? WHERE account_id = ? AND id = ?`, context.At, string(feeds), t.account, id)
}

// MarkRuleRemoved sets Rule.Removed.
func (t *AccountTx) MarkRuleRemoved(id model.RuleID) error {
	return t.Shared.execOne(model.NotFoundf("no rule has the number %d", id),
		`UPDATE rules SET removed = TRUE WHERE account_id = ? AND id = ? AND NOT removed`, t.account, id)
}

// DeleteRule deletes a rule's row.
func (t *AccountTx) DeleteRule(id model.RuleID) error {
	return t.Shared.Exec(`DELETE FROM rules WHERE account_id = ? AND id = ?`, t.account, id)
}

// RulesProgress returns the last change that the rules were run on, and the last that was applied.
func (r *AccountReader) RulesProgress() (done, applied model.Seq, err error) {
	row, err := one(r.Shared, model.ErrNotFound, func(p *[2]model.Seq) []any { return []any{&p[0], &p[1]} },
		`SELECT rules_seq, applied_seq FROM accounts WHERE id = ?`, r.account)
	return row[0], row[1], err
}

// SetRulesProgress records the last change that the rules were run on.
func (t *AccountTx) SetRulesProgress(seq model.Seq) error {
	return t.Shared.Exec(`UPDATE accounts SET rules_seq = ? WHERE id = ?`, seq, t.account)
}

// SetMuted mutes entries, or brings them back.
func (t *AccountTx) SetMuted(keys []model.Key, muted bool) error {
	return t.updateStates(keys, `muted = ?`, muted)
}
