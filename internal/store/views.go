package store

import "github.com/idemfeed/idem/internal/model"

func viewFields(v *model.View) []any { return []any{&v.Name, &v.Query} }

func noView(name string) error { return model.NotFoundf("no view is named %q", name) }

// Views returns the saved views, by name.
func (r *AccountReader) Views() ([]model.View, error) {
	return collect(r.Shared, viewFields, `SELECT name, query FROM views WHERE account_id = ? ORDER BY name`, r.account)
}

// View returns a saved view.
func (r *AccountReader) View(name string) (model.View, error) {
	return one(r.Shared, noView(name), viewFields, `SELECT name, query FROM views WHERE account_id = ? AND name = ?`, r.account, name)
}

// SaveView adds a view, or replaces the query of the one with that name.
func (t *AccountTx) SaveView(view model.View) error {
	if err := t.checkLimit(model.ViewLimit, `views`, `name <> ?`, view.Name); err != nil {
		return err
	}
	return t.Shared.Exec(`INSERT INTO views (account_id, name, query) VALUES (?, ?, ?)
		ON CONFLICT (account_id, name) DO UPDATE SET query = excluded.query`, t.account, view.Name, view.Query)
}

// RemoveView deletes a view.
func (t *AccountTx) RemoveView(name string) error {
	return t.Shared.execOne(noView(name), `DELETE FROM views WHERE account_id = ? AND name = ?`, t.account, name)
}
