package store

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestRemovingAnAccountReachesEveryTable(t *testing.T) {
	// RemoveAccount deletes from the first two by their ids. The others hold nothing of any account.
	exempt := []string{"accounts", "feeds", "settings"}
	s, err := OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "idem.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	tables, err := s.Read(t.Context()).tables()
	if err != nil || len(tables) <= len(exempt) {
		t.Fatal(len(tables), err)
	}
	for _, table := range tables {
		if !slices.ContainsFunc([]string{accountColumn, feedColumn, entryColumn}, table.has) && !slices.Contains(exempt, table.name) {
			t.Errorf("the table %s has no integer column account_id, feed_id or key, so its rows would outlast their account", table.name)
		}
	}
}
