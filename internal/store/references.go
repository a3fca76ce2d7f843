package store

import "github.com/idemfeed/idem/internal/model"

// UnboundQueries is set by a migration while the saved queries are not bound to their feeds.
const UnboundQueries Setting = "unbound queries"

// ScopesVersion returns a number that changes whenever the same scope, in any
// account, may come to need other feeds in its terms.
func (r *Reader) ScopesVersion() (int64, error) { return r.number("last of scope versions") }

func (t *Tx) advanceScopesVersion() error {
	_, err := t.nextNumber("scope versions")
	return err
}

// UpdateQueries lets change alter the query of each view and rule.
func (t *AccountTx) UpdateQueries(change func(string) string) error {
	for _, table := range []struct{ name, key string }{{"views", "name"}, {"rules", "CAST(id AS TEXT)"}} {
		rows, err := collect(&t.Shared.Reader, func(row *[2]string) []any { return []any{&row[0], &row[1]} },
			`SELECT `+table.key+`, query FROM `+table.name+` WHERE account_id = ?`, t.account)
		for _, row := range rows {
			if changed := change(row[1]); changed != row[1] && err == nil {
				err = t.Shared.Exec(`UPDATE `+table.name+` SET query = ? WHERE account_id = ? AND `+table.key+` = ?`, changed, t.account, row[0])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// UpdateScopes lets change alter the scope of each share and hook.
func (t *AccountTx) UpdateScopes(change func(*model.Scope)) error {
	type row struct {
		id int64
		model.Scope
	}
	for _, table := range []string{"shares", "hooks"} {
		rows, err := collect(&t.Shared.Reader, func(r *row) []any { return []any{&r.id, &r.Feed, &r.Folder, &r.View} },
			`SELECT id, feed_id, folder, view_name FROM `+table+` WHERE account_id = ?`, t.account)
		if err != nil {
			return err
		}
		for _, r := range rows {
			change(&r.Scope)
			if err := t.Shared.Exec(`UPDATE `+table+` SET feed_id = ?, folder = ?, view_name = ? WHERE id = ?`, r.Feed, r.Folder, r.View, r.id); err != nil {
				return err
			}
		}
	}
	return t.Shared.advanceScopesVersion()
}

// ViewUsers names the shares and hooks that use a view, as in "hook 2".
func (r *AccountReader) ViewUsers(name string) ([]string, error) {
	return column[string](r.Shared, `SELECT 'share ' || id FROM shares WHERE account_id = ? AND view_name = ?
		UNION ALL SELECT 'hook ' || id FROM hooks WHERE account_id = ? AND view_name = ? ORDER BY 1`, r.account, name, r.account, name)
}
