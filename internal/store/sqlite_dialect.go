package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"

	sqlite3 "modernc.org/sqlite/lib"
)

type sqliteDialect struct{}

func (sqliteDialect) Embedded() bool { return true }

func (sqliteDialect) Interrupted(error) bool { return false }

func (sqliteDialect) Conflicted(error) bool { return false }

func (sqliteDialect) Explain(err error) error {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN:
		return fmt.Errorf("%w: its file and its directory must both be writable: %w", ErrUnwritable, err)
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return fmt.Errorf("%w: the disk may be full: %w", ErrUnwritable, err)
	case sqlite3.SQLITE_CORRUPT:
		return fmt.Errorf("the database is damaged, so go back to a backup: %w", err)
	}
	return err
}

func (sqliteDialect) NextNumbers(tx *Tx, counter Counter, count int) ([]int64, error) {
	last, err := scalar[int64](&tx.Reader, `SELECT coalesce(max(`+counter.Column+`), 0) FROM `+counter.Table)
	numbers := make([]int64, count)
	for i := range numbers {
		numbers[i] = last + 1 + int64(i)
	}
	return numbers, err
}

// rowsPerInsert is how many rows a statement inserts. Longer ones are no faster.
const rowsPerInsert = 8

// Insert uses statements of two lengths only, since each has to be compiled.
func (sqliteDialect) Insert(tx *Tx, into, suffix string, rows [][]any) error {
	values := "(" + strings.Repeat("?, ", len(rows[0])-1) + "?)"
	for _, count := range []int{rowsPerInsert, 1} {
		statement := "INSERT INTO " + into + " VALUES " + strings.Repeat(values+", ", count-1) + values + " " + suffix
		for ; len(rows) >= count; rows = rows[count:] {
			if _, err := tx.db.ExecContext(tx.ctx, statement, slices.Concat(rows[:count]...)...); err != nil {
				return fmt.Errorf("writing to the database: %w", err)
			}
		}
	}
	return nil
}

func (sqliteDialect) ResetCounters(*Tx) error { return nil }

func (sqliteDialect) Grew(*Tx, int64, int64) error { return nil }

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

func (sqliteDialect) Begin(ctx context.Context, writer *sql.DB, _ Queue) (tx *sql.Tx, err error) {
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

// MergeIndex uses the FTS5 command "merge". A negative number of pages starts a merge
// of all segments, and a positive one continues it. With no work left, it changes under two rows.
func (sqliteDialect) MergeIndex(tx *Tx, step int) (more bool, err error) {
	pages := 500
	if step == 0 {
		pages = -pages
	}
	before, err := scalar[int](&tx.Reader, `SELECT total_changes()`)
	if err != nil {
		return false, err
	}
	if err := tx.Exec(`INSERT INTO search (search, rank) VALUES ('merge', ?)`, pages); err != nil {
		return false, err
	}
	return scalar[bool](&tx.Reader, `SELECT total_changes() - ? >= 2`, before)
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
