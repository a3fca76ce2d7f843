package pgstore

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/idemfeed/idem/internal/store"
)

type dialect struct {
	// version is that of the schema that this program knows.
	version int64
}

func (dialect) Embedded() bool { return false }

func (dialect) Rewrite(statement string) string {
	rewritten := make([]byte, 0, 2*len(statement))
	for number := 1; ; number++ {
		before, after, found := strings.Cut(statement, "?")
		if !found {
			return string(append(rewritten, before...))
		}
		opening, closing := "$", ""
		var isList bool
		if statement, isList = strings.CutPrefix(after, "*"); isList {
			opening, closing = "(SELECT unnest($", "::bigint[]) AS value)"
			// An index is searched for a whole array at once, whereas a join is left to the planner.
			if operand, isTest := strings.CutSuffix(before, " IN "); isTest && !strings.HasSuffix(operand, " NOT") {
				before, opening, closing = operand, " = ANY($", "::bigint[])"
			}
		}
		rewritten = append(append(rewritten, before...), opening...)
		rewritten = append(strconv.AppendInt(rewritten, int64(number), 10), closing...)
	}
}

func (dialect) List(values []int64) string { return "{" + store.JoinIntegers(values) + "}" }

// Begin takes the queue's lock, if it has one. That is released only once the commit
// is visible, so each Serial writer sees all that came before it, and the log grows in order.
func (d dialect) Begin(ctx context.Context, writer *sql.DB, queue store.Queue) (*sql.Tx, error) {
	// At a higher level, the transaction would see the database as it was before the wait.
	tx, err := writer.BeginTx(context.WithoutCancel(ctx), &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return nil, err
	}
	var version int64
	query := `SELECT (SELECT max(version_id) FROM schema_versions)`
	if lock, found := queueLocks[queue]; found {
		query += fmt.Sprintf(` FROM pg_advisory_xact_lock(%d, %d)`, lockSpace, lock)
	}
	err = tx.QueryRowContext(ctx, query).Scan(&version)
	if err == nil && version > d.version {
		err = store.ErrTooNew
	}
	if err != nil {
		_ = tx.Rollback() // it fails only if the connection is gone, and the transaction with it
		return nil, err
	}
	return tx, nil
}

// The error codes are those of the PostgreSQL manual, appendix A.
const tooManyConnections = "53300"

var (
	// interruptions end or refuse a session for a while: shutdown, crash, start-up, the
	// limit of stallSettings, and what PgBouncer answers while it cannot reach the server.
	interruptions = []string{"57P01", "57P02", "57P03", "25P03", "08P01", "08006"}
	// conflicts are a deadlock, and a row that another transaction has just inserted.
	conflicts = []string{"40P01", "23505"}
	// unwritable are a read-only server and a full disk.
	unwritable = []string{"25006", "53100"}
)

func hasCode(err error, codes []string) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.Contains(codes, refusal.Code)
}

func (dialect) Conflicted(err error) bool { return hasCode(err, conflicts) }

func (dialect) Explain(err error) error {
	if hasCode(err, unwritable) {
		return fmt.Errorf("%w: %w", store.ErrUnwritable, err)
	}
	return err
}

func sequenceOf(counter store.Counter) string { return counter.Table + "_" + counter.Column + "s" }

func (dialect) NextNumbers(tx *store.Tx, counter store.Counter, count int) ([]int64, error) {
	return tx.Integers(`SELECT nextval('`+sequenceOf(counter)+`') FROM generate_series(1, ?)`, count)
}

func (dialect) ResetCounters(tx *store.Tx) error {
	for _, counter := range store.Counters {
		err := tx.Exec(`SELECT setval('` + sequenceOf(counter) + `', coalesce(max(` + counter.Column + `), 0) + 1, FALSE) FROM ` + counter.Table)
		if err != nil {
			return err
		}
	}
	return tx.Exec(analyse) // the tables have just been filled
}

func (dialect) Interrupted(err error) bool {
	if err == nil {
		return false
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return slices.Contains(interruptions, refusal.Code)
	}
	_, network := errors.AsType[*net.OpError](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	return network || connecting ||
		errors.Is(err, driver.ErrBadConn) || errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, io.ErrUnexpectedEOF)
}

func (dialect) Catalog() string {
	return `SELECT t.relname, c.attname,
			CASE c.atttypid WHEN 'bigint'::regtype THEN 'integer' WHEN 'bytea'::regtype THEN 'blob' ELSE c.atttypid::regtype::text END,
			coalesce(array_position(k.conkey, c.attnum), 0)
		FROM pg_class t JOIN pg_attribute c ON c.attrelid = t.oid AND c.attnum > 0 AND NOT c.attisdropped
		LEFT JOIN pg_constraint k ON k.conrelid = t.oid AND k.contype = 'p'
		WHERE t.relnamespace = current_schema()::regnamespace AND t.relkind = 'r'
		AND t.relname NOT IN ('search', 'hosts') AND NOT starts_with(t.relname, 'river_')`
}

func (dialect) AllowPauses(tx *store.Tx) error {
	return tx.Exec(`SET LOCAL idle_in_transaction_session_timeout = 0`)
}

// Compact frees space for new rows. Giving it back to the system would lock readers out.
func (dialect) Compact(ctx context.Context, db *sql.DB) error {
	_, err := db.ExecContext(ctx, `VACUUM revisions, search`)
	return err
}
