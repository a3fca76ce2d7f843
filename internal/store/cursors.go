package store

import "github.com/idemfeed/idem/internal/model"

// Cursors returns the named cursors.
func (r *AccountReader) Cursors() ([]model.Cursor, error) {
	return collect(r.Shared, func(c *model.Cursor) []any { return []any{&c.Name, &c.Seq} },
		`SELECT name, seq FROM cursors WHERE account_id = ? ORDER BY name`, r.account)
}

// Cursor returns a named cursor's position, which is 0 for a new name.
func (r *AccountReader) Cursor(name string) (model.Seq, error) {
	return scalar[model.Seq](r.Shared, `SELECT seq FROM cursors WHERE account_id = ? AND name = ?`, r.account, name)
}

// SetCursor moves a named cursor, or creates it.
func (t *AccountTx) SetCursor(name string, seq model.Seq) error {
	return t.Shared.Exec(`INSERT INTO cursors (account_id, name, seq) VALUES (?, ?, ?)
		ON CONFLICT (account_id, name) DO UPDATE SET seq = excluded.seq`, t.account, name, seq)
}

// AddCursor creates a named cursor, unless the account has it.
func (t *AccountTx) AddCursor(name string, seq model.Seq) error {
	return t.Shared.Exec(`INSERT INTO cursors (account_id, name, seq) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, t.account, name, seq)
}

// RemoveCursor deletes a named cursor.
func (t *AccountTx) RemoveCursor(name string) error {
	return t.Shared.execOne(model.NotFoundf("no cursor is named %q", name), `DELETE FROM cursors WHERE account_id = ? AND name = ?`, t.account, name)
}
