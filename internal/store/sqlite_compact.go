package store

import (
	"context"
	"database/sql"
)

// Compact empties the write-ahead log. The file itself shrinks at each commit,
// unless it was made in format 1. Such a file is rebuilt once, if the disk has room
// for that; until then, new entries use its free pages.
func (sqliteDialect) Compact(ctx context.Context, db *sql.DB) error {
	var path string
	var shrinks bool
	var freePages, usedBytes uint64
	err := db.QueryRowContext(ctx, `SELECT file, auto_vacuum <> 0, freelist_count, (page_count - freelist_count) * page_size
		FROM pragma_database_list, pragma_auto_vacuum, pragma_freelist_count, pragma_page_count, pragma_page_size WHERE name = 'main'`,
	).Scan(&path, &shrinks, &freePages, &usedBytes)
	if err != nil {
		return err
	}
	statements := `PRAGMA wal_checkpoint(TRUNCATE)`
	if !shrinks && freePages > 0 && freeSpace(path) > 3*usedBytes {
		// VACUUM writes a whole second database, which must not be in memory, and then copies it to the log.
		statements = `PRAGMA auto_vacuum = FULL; PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY; ` + statements
	}
	return whileBusy(ctx, func() error {
		_, err := db.ExecContext(ctx, statements)
		return err
	})
}
