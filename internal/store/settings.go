package store

import (
	"strconv"

	"github.com/idemfeed/idem/internal/model"
)

// Setting names a single stored value.
type Setting string

const (
	indexedSetting     Setting = "indexed"
	staleHashesSetting Setting = "stale hashes up to"
)

// Setting returns a stored value, or "".
func (r *Reader) Setting(name Setting) (string, error) {
	return scalar[string](r, `SELECT value FROM settings WHERE name = ?`, name)
}

// Set stores a value.
func (t *Tx) Set(name Setting, value string) error {
	return t.Exec(`INSERT INTO settings (name, value) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, value)
}

func (r *Reader) number(name Setting) (int64, error) {
	return scalar[int64](r, `SELECT CAST(value AS BIGINT) FROM settings WHERE name = ?`, name)
}

// nextNumber numbers the rows of a table whose rows can be deleted, so that no
// number is given twice.
func (t *Tx) nextNumber(table string) (int64, error) {
	name := Setting("last of " + table)
	last, err := t.number(name)
	if err != nil {
		return 0, err
	}
	return last + 1, t.Set(name, strconv.FormatInt(last+1, 10))
}

// Indexed returns the last change that has been applied to the search index.
func (r *Reader) Indexed() (model.Seq, error) {
	seq, err := r.number(indexedSetting)
	return model.Seq(seq), err
}

// SetIndexed records the last change that has been applied to the search index.
func (t *Tx) SetIndexed(seq model.Seq) error {
	return t.Set(indexedSetting, strconv.FormatInt(int64(seq), 10))
}

// StaleHashes returns the highest key whose hashes a migration has outdated, or 0.
func (r *Reader) StaleHashes() (model.Key, error) {
	key, err := r.number(staleHashesSetting)
	return model.Key(key), err
}

// SetStaleHashes records that the hashes above a key are up to date.
func (t *Tx) SetStaleHashes(key model.Key) error {
	return t.Set(staleHashesSetting, strconv.FormatInt(int64(key), 10))
}
