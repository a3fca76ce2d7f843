// Package pgstore implements the store on PostgreSQL. It is separate from package
// store so that a program which uses only SQLite does not link pgx.
package pgstore

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/idemfeed/idem/internal/store"
)

// Schema holds all of Idem's tables, so that the database can serve other programs too.
const Schema = "idem"

// lockSpace spells "Idem", and keeps our advisory locks apart from other programs'.
const lockSpace = 0x4964656d

// lock numbers an advisory lock within lockSpace.
type lock int32

const (
	writeLock lock = iota + 1
	migrationLock
	dispatchLock
	indexLock
)

var queueLocks = map[store.Queue]lock{store.Serial: writeLock, store.Indexing: indexLock}

const takeLock = `SELECT pg_advisory_xact_lock($1, $2)`

const (
	connectTimeout = 10 * time.Second
	// maxReaders keeps many nodes within the server's default of 100 connections.
	maxReaders = 8

	// Nearly every statement uses an index, and its plan is cached. A plan that was made while
	// a table was small would keep scanning the table after it has grown.
	sessionSettings = `SET search_path = ` + Schema + `; SET client_encoding = 'UTF8'; SET jit = off; SET enable_seqscan = off;` + joinSettings
	// Tables are joined in the order in which the statement names them, as CROSS JOIN does in SQLite.
	joinSettings = `SET join_collapse_limit = 1;`
	// The server disconnects a node that stalls in a transaction, which frees its locks.
	stallSettings = `SET idle_in_transaction_session_timeout = '10s'; SET tcp_user_timeout = '10s';`
	// Other writes wait for the writer, so it plans each statement only once. It works
	// on few rows, for which a hash or merge join would read a whole table.
	writerSettings = `SET plan_cache_mode = force_generic_plan; SET enable_hashjoin = off; SET enable_mergejoin = off;`
)

// Database is an open database. Closing its Store closes it.
type Database struct {
	Store   *store.Store
	config  *pgxpool.Config
	readers *sql.DB
}

// Open connects to the database at a URL, and migrates it if need be.
func Open(ctx context.Context, url string) (*Database, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("cannot read the PostgreSQL URL: %w", err)
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, connectTimeout)
	parameters := config.ConnConfig.RuntimeParams
	parameters["application_name"] = cmp.Or(parameters["application_name"], "idem")
	watchConnections(config.ConnConfig)

	d := &Database{config: config}
	d.readers = d.pool(min(max(4, runtime.GOMAXPROCS(0)), maxReaders), sessionSettings)
	writer := d.pool(store.Serial.Writers()+store.Polls.Writers()+store.Indexing.Writers(), sessionSettings+stallSettings+writerSettings)
	version, err := d.migrate(ctx, writer)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open the PostgreSQL database: %w", err), d.readers.Close(), writer.Close())
	}
	d.Store = store.New(dialect{version: version}, d.readers, writer)
	return d, nil
}

func (d *Database) pool(size int, settings string) *sql.DB {
	pool := stdlib.OpenDB(*d.config.ConnConfig, stdlib.OptionAfterConnect(execOnConnect(settings)))
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool
}

func execOnConnect(settings string) func(context.Context, *pgx.Conn) error {
	return func(ctx context.Context, conn *pgx.Conn) error {
		if _, err := conn.Exec(ctx, settings); err != nil {
			return err
		}
		return identifyBackend(ctx, conn)
	}
}

// migrate brings the schema up to date while other nodes wait, and returns its version.
func (d *Database) migrate(ctx context.Context, writer *sql.DB) (version int64, err error) {
	holder, err := writer.BeginTx(ctx, nil)
	if err != nil {
		return 0, err
	}
	// The transaction only holds the lock. If that is lost, the unique index on
	// schema_versions still lets just one node take each step.
	defer func() { _ = holder.Rollback() }()
	if _, err := holder.ExecContext(ctx, takeLock, lockSpace, migrationLock); err != nil {
		return 0, err
	}
	if err := makeSchema(ctx, d.readers); err != nil {
		return 0, err
	}
	if err := store.Migrate(ctx, d.readers, store.PostgresSchema); err != nil {
		return 0, err
	}
	err = d.readers.QueryRowContext(ctx, `SELECT max(version_id) FROM schema_versions`).Scan(&version)
	return version, err
}

// makeSchema creates the schema, and rejects a database that Idem cannot use.
func makeSchema(ctx context.Context, db *sql.DB) error {
	var encoding string
	var exists, foreign bool
	err := db.QueryRowContext(ctx, `SELECT current_setting('server_encoding'), to_regnamespace($1) IS NOT NULL,
		CASE WHEN to_regclass('schema_versions') IS NULL
			THEN EXISTS (SELECT FROM pg_class WHERE relnamespace = to_regnamespace($1)) ELSE FALSE END`,
		Schema).Scan(&encoding, &exists, &foreign)
	switch {
	case err != nil:
		return err
	case encoding != "UTF8" && encoding != "SQL_ASCII": // the latter stores any bytes
		return fmt.Errorf("its encoding is %s, which cannot hold every feed; create it with ENCODING 'UTF8'", encoding)
	case foreign:
		return fmt.Errorf("its schema %q holds another program's tables, or this user may not use it: %w", Schema, store.ErrForeign)
	case !exists:
		_, err = db.ExecContext(ctx, `CREATE SCHEMA `+Schema)
	}
	return err
}
