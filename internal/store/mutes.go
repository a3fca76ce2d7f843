package store

import "github.com/idemfeed/idem/internal/model"

// Mutes returns the mute rules, oldest first.
func (r *AccountReader) Mutes() ([]model.Mute, error) {
	return collect(r.Shared, func(m *model.Mute) []any { return []any{&m.ID, &m.Query} },
		`SELECT id, query FROM mutes WHERE account_id = ? ORDER BY id`, r.account)
}

// AddMute adds a mute rule.
func (t *AccountTx) AddMute(query string) (model.MuteID, error) {
	id, err := t.Shared.nextNumber("mutes")
	if err != nil {
		return 0, err
	}
	return model.MuteID(id), t.Shared.Exec(`INSERT INTO mutes (id, account_id, query) VALUES (?, ?, ?)`, id, t.account, query)
}

// RemoveMute forgets a mute rule.
func (t *AccountTx) RemoveMute(id model.MuteID) error {
	return t.Shared.execOne(model.NotFoundf("no mute rule has the number %d", id), `DELETE FROM mutes WHERE account_id = ? AND id = ?`, t.account, id)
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

// SetMuted makes the muted entries among keys, or among all if keys is nil,
// exactly those that one of the rules selects.
func (t *AccountTx) SetMuted(keys []model.Key, rules []Selection) error {
	among := sqlOf(`account_id = ?`, t.account)
	if keys != nil {
		among.and(`key IN ?*`, list(keys))
	}
	if err := t.Shared.Exec(`UPDATE states SET muted = FALSE WHERE muted AND `+among.text, among.args...); err != nil {
		return err
	}
	for _, rule := range rules {
		rule.Keys = keys
		where := t.conditions(rule, "s")
		err := t.Shared.Exec(`UPDATE states SET muted = TRUE WHERE key IN (SELECT s.key FROM states s WHERE `+where.text+`) AND account_id = ?`,
			append(where.args, t.account)...)
		if err != nil {
			return err
		}
	}
	return nil
}
