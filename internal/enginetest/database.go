// Package enginetest gives the tests and benchmarks of the engine and its frontends
// real parts to run on: databases, origins on loopback, and documents.
package enginetest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/cluster"
	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/pgtest"
)

// Database returns the value of --db for a fresh database, which lasts as long as the test.
// It is on PostgreSQL if IDEM_TEST_DATABASE is "postgres", and else a SQLite file.
func Database(tb testing.TB) string {
	tb.Helper()
	if OnPostgres() {
		return pgtest.Database(tb)
	}
	return filepath.Join(tb.TempDir(), "idem.db")
}

// OnPostgres reports whether Database gives databases on PostgreSQL.
func OnPostgres() bool { return os.Getenv("IDEM_TEST_DATABASE") == "postgres" }

// Engine is an engine together with its owner's library, which most tests use.
type Engine struct {
	*engine.Engine
	*library.Library
}

// Open opens an engine on a database, and closes it when the test ends.
func Open(tb testing.TB, database string, options engine.Options) *Engine {
	tb.Helper()
	open := engine.OpenSQLite
	if cluster.IsURL(database) {
		open = cluster.Open
	}
	e, err := open(tb.Context(), database, options)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := e.Close(); err != nil {
			tb.Error(err)
		}
	})
	owner, err := e.Owner(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	return &Engine{e, owner}
}

// New opens an engine on a fresh database.
func New(tb testing.TB) *Engine {
	tb.Helper()
	return Open(tb, Database(tb), engine.Options{})
}

// AddAccount adds an account and returns its library, which may request loopback addresses.
func (e *Engine) AddAccount(tb testing.TB, name string) *library.Library {
	tb.Helper()
	added, err := e.Accounts.Add(tb.Context(), account.Draft{Name: name})
	if err != nil {
		tb.Fatal(err)
	}
	return e.Libraries.ForLocalUser(added)
}
