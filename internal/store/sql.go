package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"
)

type querier interface {
	QueryContext(ctx context.Context, statement string, args ...any) (*sql.Rows, error)
	ExecContext(ctx context.Context, statement string, args ...any) (sql.Result, error)
}

// Reader runs queries on behalf of one request.
type Reader struct {
	ctx     context.Context
	dialect Dialect
	db      querier
}

// integers is the argument of a ?*.
type integers []int64

func list[T ~int64 | ~uint64](values []T) integers {
	converted := make(integers, len(values))
	for i, value := range values {
		converted[i] = int64(value)
	}
	return converted
}

// Hash is the stored hash of a value that may be too long to index. That of
// the empty string is 0.
type Hash int64

// HashOf returns the hash of an id, link or address.
func HashOf(value string) Hash {
	if value == "" {
		return 0
	}
	return Hash(xxh3.HashString(value))
}

// bind converts arguments, in place, to what both databases accept.
func (r *Reader) bind(args []any) []any {
	for i, arg := range args {
		switch value := arg.(type) {
		case string:
			// PostgreSQL refuses these in text, and both must store the same.
			if clean := strings.ReplaceAll(strings.ToValidUTF8(value, "\uFFFD"), "\x00", "\uFFFD"); clean != value {
				args[i] = clean
			}
		case time.Time:
			args[i] = micros(value)
		case integers:
			args[i] = r.dialect.List(value)
		}
	}
	return args
}

// Truncate returns a time as the store would give it back.
func Truncate(t time.Time) time.Time { return t.UTC().Truncate(time.Microsecond) }

func micros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

// timestamp scans a stored time.
type timestamp struct{ into *time.Time }

func (i timestamp) Scan(value any) error {
	stored, ok := value.(int64)
	if !ok {
		return fmt.Errorf("a time is stored as %T", value)
	}
	*i.into = time.Time{}
	if stored != 0 {
		*i.into = time.UnixMicro(stored).UTC()
	}
	return nil
}

// raw scans a BLOB, which may be NULL, as a string.
type raw struct{ into *string }

func (r raw) Scan(value any) error {
	bytes, _ := value.([]byte)
	*r.into = string(bytes)
	return nil
}

// blob binds a string byte for byte. The empty string is NULL.
func blob(value string) any {
	if value == "" {
		return nil
	}
	return []byte(value)
}

// each calls scan for every row of a query.
func (r *Reader) each(scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := r.db.QueryContext(r.ctx, r.dialect.Rewrite(query), r.bind(args)...)
	if err != nil {
		return fmt.Errorf("reading the database: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return fmt.Errorf("reading the database: %w", err)
		}
	}
	if err := rows.Err(); err != nil {
		return fmt.Errorf("reading the database: %w", err)
	}
	return nil
}

// collect returns the rows of a query, each scanned into the destinations that fields returns.
func collect[T any](r *Reader, fields func(*T) []any, query string, args ...any) ([]T, error) {
	var all []T
	err := r.each(func(rows *sql.Rows) error {
		var zero T
		all = append(all, zero)
		return rows.Scan(fields(&all[len(all)-1])...)
	}, query, args...)
	return all, err
}

// one is collect for a single row. It returns the error missing if there is none.
func one[T any](r *Reader, missing error, fields func(*T) []any, query string, args ...any) (T, error) {
	rows, err := collect(r, fields, query, args...)
	return first(rows, err, missing)
}

// first returns the first of the rows that a query gave with err, or the error missing.
func first[T any](rows []T, err, missing error) (row T, _ error) {
	if err != nil || len(rows) == 0 {
		return row, cmp.Or(err, missing)
	}
	return rows[0], nil
}

// column returns the values of a query with one column.
func column[T any](r *Reader, query string, args ...any) ([]T, error) {
	return collect(r, func(value *T) []any { return []any{value} }, query, args...)
}

// scalar returns the first value of a query, or zero if it has no row.
func scalar[T any](r *Reader, query string, args ...any) (T, error) {
	return one(r, nil, func(value *T) []any { return []any{value} }, query, args...)
}

// Integers returns the values of a query with one column. It is exported for dialects.
func (r *Reader) Integers(query string, args ...any) ([]int64, error) {
	return column[int64](r, query, args...)
}

// Exec runs a statement. It is exported for dialects.
func (t *Tx) Exec(statement string, args ...any) error {
	_, err := t.count(statement, args...)
	return err
}

// count runs a statement, and returns the number of rows that it changed.
func (t *Tx) count(statement string, args ...any) (int, error) {
	result, err := t.db.ExecContext(t.ctx, t.dialect.Rewrite(statement), t.bind(args)...)
	if err != nil {
		return 0, fmt.Errorf("writing to the database: %w", err)
	}
	changed, err := result.RowsAffected()
	return int(changed), err
}

// execOne runs a statement, and returns the error missing if it changed nothing.
func (t *Tx) execOne(missing error, statement string, args ...any) error {
	changed, err := t.count(statement, args...)
	if err == nil && changed == 0 {
		return missing
	}
	return err
}

// statement is SQL with its arguments.
type statement struct {
	text string
	args []any
}

func sqlOf(text string, args ...any) statement { return statement{text, args} }

// execAll runs the statements in order, and stops at the first that fails.
func (t *Tx) execAll(statements ...statement) error {
	for _, s := range statements {
		if err := t.Exec(s.text, s.args...); err != nil {
			return err
		}
	}
	return nil
}

// maxRowsAtOnce bounds the rows of one call of Dialect.Insert.
const maxRowsAtOnce = 128

// insert adds a row for each item. into names the table with its columns, and
// suffix may say what to do on a conflict.
func insert[T any](t *Tx, into, suffix string, items []T, values func(*T) []any) error {
	for batch := range slices.Chunk(items, maxRowsAtOnce) {
		rows := make([][]any, len(batch))
		for i := range batch {
			rows[i] = t.bind(values(&batch[i]))
		}
		if err := t.dialect.Insert(t, into, suffix, rows); err != nil {
			return err
		}
	}
	return nil
}
