package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
)

// openUnwritable opens a database for reading where SQLite cannot make the files
// that it needs beside it: in a read-only folder, or on a full disk. It takes no
// locks. Those files would exist if another process were using the database.
//
// Every write then fails with cause.
func openUnwritable(ctx context.Context, path string, cause error) (*Store, error) {
	dsn := sqliteDSN(path, "temp_store(MEMORY)") + "&mode=ro"
	if log, err := os.Stat(path + "-wal"); err == nil && log.Size() > 0 {
		// In this locking mode the index of the write-ahead log is kept in memory.
		dsn = sqliteDSN(path, "locking_mode(EXCLUSIVE)", "temp_store(MEMORY)") + "&mode=ro&vfs=" + vfsWithoutLocks()
	} else {
		dsn += "&immutable=1"
	}
	db, err := sql.Open("sqlite", dsn)
	if err != nil {
		return nil, err
	}
	s := New(sqliteDialect{}, db, db)
	s.unwritable = cause
	if owner, _, err := applicationOf(ctx, db); err != nil || owner != applicationID {
		return nil, errors.Join(cause, db.Close())
	}
	if err := Migrate(ctx, db, SQLiteSchema); !errors.Is(s.dialect.Explain(err), ErrUnwritable) {
		return s, closeOnError(s, err)
	}
	defer func() { _ = s.Close() }()
	return openMigratedCopy(ctx, s)
}

func vfsWithoutLocks() string {
	if filepath.Separator == '\\' {
		return "win32-none"
	}
	return "unix-none"
}

// openMigratedCopy opens a temporary copy of an unwritable database of an older format.
func openMigratedCopy(ctx context.Context, old *Store) (*Store, error) {
	folder, err := os.MkdirTemp("", "idem-read-")
	if err != nil {
		return nil, errors.Join(old.unwritable, err)
	}
	path := filepath.Join(folder, "idem.db")
	var s *Store
	if err = old.CopyTo(ctx, path); err == nil {
		s, err = openSQLite(ctx, path, latestVersion)
	}
	if err != nil {
		return nil, errors.Join(old.unwritable, err, os.RemoveAll(folder))
	}
	s.unwritable, s.temporaryFolder = old.unwritable, folder
	return s, nil
}

func closeOnError(s *Store, err error) error {
	if err != nil {
		return errors.Join(err, s.Close())
	}
	return nil
}
