package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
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
	// applicationID spells "Idem", and marks a file as ours.
	applicationID = 0x4964656d
	// smallestDatabase is the smallest page size. SQLite takes a file of one
	// byte for an empty database, and would overwrite it.
	smallestDatabase = 512
	// lockPatience is how long a writer waits for another process.
	lockPatience = 5 * time.Minute
)

// ErrForeign means that the file or database holds something that is not Idem's.
var ErrForeign = errors.New("it is not an Idem database")

// OpenSQLite opens the database in a file, which it creates or migrates if need be.
func OpenSQLite(ctx context.Context, path string) (*Store, error) {
	store, err := openSQLite(ctx, path, latestVersion)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, advised(err))
	}
	return store, nil
}

func openSQLite(ctx context.Context, path string, version int64) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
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
	if err := whileBusy(ctx, func() error { return claim(ctx, readers) }); err != nil {
		return nil, errors.Join(err, readers.Close())
	}
	if err := migrateTo(ctx, readers, SQLiteSchema, version); err != nil {
		return nil, errors.Join(err, readers.Close())
	}
	// The writer has no busy timeout: SQLite's sleeps up to 100 ms at a time,
	// and would miss the pauses that other processes make.
	writer, err := sql.Open("sqlite", sqliteDSN(path, "synchronous(FULL)", "temp_store(MEMORY)",
		"cache_size(-32768)", "wal_autocheckpoint(8192)", "journal_size_limit(67108864)"))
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
	if !errors.Is(err, fs.ErrExist) {
		return errors.Unwrap(err) // the caller names the path
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a directory; name a file")
	case info.Size() > 0 && info.Size() < smallestDatabase:
		return ErrForeign
	}
	return nil
}

func sqliteDSN(path string, pragmas ...string) string {
	options := url.Values{"_pragma": pragmas, "_txlock": {"immediate"}}
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/") // a drive letter needs the slash
	return (&url.URL{Scheme: "file", Path: rooted, RawQuery: options.Encode()}).String()
}

// claim marks an empty database as ours, and refuses another program's
// before anything is written to it.
func claim(ctx context.Context, db *sql.DB) error {
	var owner, objects int
	err := db.QueryRowContext(ctx,
		`SELECT (SELECT application_id FROM pragma_application_id), (SELECT count(*) FROM sqlite_schema)`,
	).Scan(&owner, &objects)
	switch {
	case sqliteCode(err) == sqlite3.SQLITE_NOTADB:
		return ErrForeign
	case err != nil:
		return err
	case owner == 0 && objects == 0:
		if _, err := db.ExecContext(ctx, "PRAGMA application_id = "+strconv.Itoa(applicationID)); err != nil {
			return err
		}
	case owner != applicationID:
		return ErrForeign
	}
	_, err = db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	return err
}

// sqliteCode returns the primary result code of an error, or 0.
func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

// advised puts the likely cause before those of SQLite's errors that the owner can mend.
func advised(err error) error {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_READONLY:
		return fmt.Errorf("the database file and its directory must both be writable: %w", err)
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return fmt.Errorf("the disk may be full: %w", err)
	case sqlite3.SQLITE_CORRUPT:
		return fmt.Errorf("the database is damaged, so go back to a backup: %w", err)
	}
	return err
}

// whileBusy repeats an attempt for as long as another process is in its way.
func whileBusy(ctx context.Context, attempt func() error) error {
	deadline := time.Now().Add(lockPatience)
	for {
		err := attempt()
		if sqliteCode(err) != sqlite3.SQLITE_BUSY {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("another process has kept it locked for %v: %w", lockPatience, err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Millisecond):
		}
	}
}

type sqliteDialect struct{}

func (sqliteDialect) Embedded() bool { return true }

func (sqliteDialect) Interrupted(error) bool { return false }

func (sqliteDialect) Rewrite(statement string) string {
	return strings.ReplaceAll(statement, "?*", "(SELECT value FROM json_each(?))")
}

func (sqliteDialect) List(values []int64) string { return "[" + JoinIntegers(values) + "]" }

// JoinIntegers puts commas between decimal numbers. It is exported for dialects.
func JoinIntegers(values []int64) string {
	text := make([]byte, 0, 12*len(values))
	for i, value := range values {
		if i > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendInt(text, value, 10)
	}
	return string(text)
}

func (sqliteDialect) Begin(ctx context.Context, writer *sql.DB) (tx *sql.Tx, err error) {
	err = whileBusy(ctx, func() error {
		tx, err = writer.BeginTx(context.WithoutCancel(ctx), nil)
		return err
	})
	return tx, err
}

func (sqliteDialect) Index(tx *Tx, documents []Document) error {
	for _, document := range documents {
		err := tx.Exec(`INSERT OR REPLACE INTO search (rowid, words) VALUES (?, ?)`, document.Key, strings.Join(document.Words, " "))
		if err != nil {
			return err
		}
	}
	return nil
}

func (sqliteDialect) Matching(key string, groups [][]Phrase) (condition string, args []any) {
	all := make([]string, len(groups))
	for i, group := range groups {
		either := make([]string, len(group))
		for j, phrase := range group {
			either[j] = `"` + strings.ReplaceAll(strings.Join(phrase.Words, " "), `"`, `""`) + `"`
			if phrase.Prefix {
				either[j] += "*"
			}
		}
		all[i] = "(" + strings.Join(either, " OR ") + ")"
	}
	return key + ` IN (SELECT rowid FROM search WHERE search MATCH ?)`, []any{strings.Join(all, " AND ")}
}

func (sqliteDialect) Catalog() string {
	return `SELECT t.name, c.name, lower(c.type), c.pk FROM pragma_table_list t, pragma_table_info(t.name) c
		WHERE t.schema = 'main' AND t.type = 'table' AND t.name NOT GLOB 'sqlite_*'`
}

func (sqliteDialect) AllowPauses(*Tx) error { return nil }

func (sqliteDialect) Compact(ctx context.Context, db *sql.DB) error {
	return whileBusy(ctx, func() error {
		// VACUUM builds a whole second database, which must not be in memory.
		_, err := db.ExecContext(ctx, `PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY; PRAGMA wal_checkpoint(TRUNCATE)`)
		return err
	})
}
