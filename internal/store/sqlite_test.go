package store_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

func TestARefusedWriteNamesItsCause(t *testing.T) {
	for pragma, want := range map[string]string{
		"query_only = 1":     "must both be writable",
		"max_page_count = 1": "the disk may be full",
	} {
		file, err := store.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "idem.db"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() })
		err = file.Write(t.Context(), func(tx *store.Tx) error {
			if err := tx.Exec("PRAGMA " + pragma); err != nil {
				return err
			}
			return tx.For(model.OwnerID).SetCursor(strings.Repeat("long", 100_000), 0)
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %s: %v", pragma, err)
		}
	}
}

func TestAPanicFailsOnlyItsOwnWrite(t *testing.T) {
	file, err := store.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "idem.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	err = file.Write(t.Context(), func(tx *store.Tx) error {
		if err := tx.For(model.OwnerID).SetCursor("undone", 1); err != nil {
			return err
		}
		panic("a bug")
	})
	if !errors.Is(err, background.ErrPanic) {
		t.Errorf("the write that panicked gave %v", err)
	}
	if err := file.Write(t.Context(), func(tx *store.Tx) error { return tx.For(model.OwnerID).SetCursor("kept", 2) }); err != nil {
		t.Fatal(err)
	}
	if cursors, err := file.Read(t.Context()).For(model.OwnerID).Cursors(); err != nil || len(cursors) != 1 || cursors[0].Name != "kept" {
		t.Errorf("got the cursors %v, error %v", cursors, err)
	}
}
