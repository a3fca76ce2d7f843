package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	// applicationID spells "Idem", and identifies a file as an Idem database.
	applicationID = 0x4964656d
	// smallestDatabase is the smallest page size. SQLite takes a file of one
	// byte for an empty database, and would overwrite it.
	smallestDatabase = 512
	// maxLockWait is how long a writer waits for another process.
	maxLockWait = 5 * time.Minute
)

// ErrForeign means that the file or database holds something that is not Idem's.
var ErrForeign = errors.New("it is not an Idem database")

// OpenSQLite opens the database in a file, which it creates or migrates if need be.
func OpenSQLite(ctx context.Context, path string) (*Store, error) {
	store, err := openSQLite(ctx, path, latestVersion)
	if err = (sqliteDialect{}).Explain(err); errors.Is(err, ErrUnwritable) {
		store, err = openUnwritable(ctx, path, err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, err)
	}
	return store, nil
}

func openSQLite(ctx context.Context, path string, version int64) (*Store, error) {
	if err := createPrivately(path); err != nil {
		return nil, err
	}
	readers, err := sql.Open("sqlite", sqliteDSN(path, "busy_timeout(10000)", "synchronous(FULL)", "temp_store(MEMORY)"))
	if err != nil {
		return nil, err
	}
	connections := max(4, 2*runtime.GOMAXPROCS(0))
	readers.SetMaxOpenConns(connections)
	readers.SetMaxIdleConns(connections)
	if err := whileBusy(ctx, func() error { return checkApplicationID(ctx, readers) }); err != nil {
		return nil, errors.Join(err, readers.Close())
	}
	if err := migrateTo(ctx, readers, SQLiteSchema, version); err != nil {
		return nil, errors.Join(err, readers.Close())
	}
	// The writer has no busy timeout: SQLite's sleeps up to 100 ms at a time,
	// and would miss the pauses that other processes make.
	writer, err := sql.Open("sqlite", sqliteDSN(path, "synchronous(FULL)", "temp_store(MEMORY)",
		"cache_size(-32768)", "wal_autocheckpoint(16384)", "journal_size_limit(67108864)"))
	if err != nil {
		return nil, errors.Join(err, readers.Close())
	}
	writer.SetMaxOpenConns(1)
	return New(sqliteDialect{}, readers, writer), nil
}

// createPrivately makes a missing file readable by its owner alone, as it will
// hold credentials. It never opens an existing one: closing that would drop
// the locks that this process holds on it.
func createPrivately(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err == nil {
		return file.Close()
	}
	info, statErr := os.Stat(path)
	switch {
	case statErr != nil:
		return errors.Unwrap(err) // the caller names the path
	case info.IsDir():
		return errors.New("it is a directory; name a file")
	case info.Size() > 0 && info.Size() < smallestDatabase:
		return ErrForeign
	}
	return nil
}

func sqliteDSN(path string, pragmas ...string) string {
	options := url.Values{"_pragma": pragmas, "_txlock": {"immediate"}}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/") // a drive letter needs the slash
	return (&url.URL{Scheme: "file", Path: rooted, RawQuery: options.Encode()}).String()
}

// checkApplicationID sets the application id of an empty database, and rejects
// another program's database before anything is written to it.
func checkApplicationID(ctx context.Context, db *sql.DB) error {
	owner, objects, err := applicationOf(ctx, db)
	switch {
	case sqliteCode(err) == sqlite3.SQLITE_NOTADB:
		return ErrForeign
	case err != nil:
		return err
	case owner == 0 && objects == 0:
		if _, err := db.ExecContext(ctx, "PRAGMA auto_vacuum = FULL; PRAGMA application_id = "+strconv.Itoa(applicationID)); err != nil {
			return err
		}
	case owner != applicationID:
		return ErrForeign
	}
	_, err = db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	return err
}

// applicationOf returns the number of the program that a database belongs to, and how many tables and indexes it has.
func applicationOf(ctx context.Context, db *sql.DB) (owner, objects int, err error) {
	err = db.QueryRowContext(ctx, `SELECT (SELECT application_id FROM pragma_application_id), (SELECT count(*) FROM sqlite_schema)`).Scan(&owner, &objects)
	return owner, objects, err
}

// sqliteCode returns the primary result code of an error, or 0.
func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

// whileBusy repeats an attempt for as long as another process has the database locked.
func whileBusy(ctx context.Context, attempt func() error) error {
	deadline := time.Now().Add(maxLockWait)
	for {
		err := attempt()
		if sqliteCode(err) != sqlite3.SQLITE_BUSY {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("another process has kept it locked for %v: %w", maxLockWait, err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Millisecond):
		}
	}
}
