// Package store holds all SQL and the migrations.
//
// Serial writes run one at a time, on both databases. That keeps the change log in
// commit order, and makes the highest number plus one a new one. On PostgreSQL,
// polls and indexing have queues of their own. Writes of one queue that wait
// together share one commit.
package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"
)

// Dialect is what differs between databases. Statements are written with ? for
// an argument, and ?* for a list of integers as a table with the column "value".
type Dialect interface {
	// Rewrite turns a statement into the database's own syntax.
	Rewrite(statement string) string
	// List encodes the argument of a ?*.
	List(values []int64) string
	// Begin starts a transaction once the writers that its queue waits for have finished.
	Begin(ctx context.Context, writer *sql.DB, queue Queue) (*sql.Tx, error)
	// Conflicted reports whether an error is a conflict with another
	// transaction, so that the work can be retried at once.
	Conflicted(err error) bool
	// Explain adds the likely cause to an error, and ErrUnwritable where that applies.
	Explain(err error) error
	// NextNumbers returns unused numbers of a counter, in order.
	NextNumbers(tx *Tx, counter Counter, count int) ([]int64, error)
	// ResetCounters makes the counters go on after the numbers that the tables hold.
	ResetCounters(tx *Tx) error
	// Grew tells the database that the number of changes, or of feeds, rose from before to after.
	Grew(tx *Tx, before, after int64) error
	// Interrupted reports whether an error means that the server is
	// unreachable, so that the work can be retried after a pause.
	Interrupted(err error) bool
	// Embedded reports that the database runs in this process.
	Embedded() bool
	// Insert adds one or more rows. into names the table with its columns, and
	// suffix may say what to do on a conflict. Only a BLOB may be nil.
	Insert(tx *Tx, into, suffix string, rows [][]any) error
	// Index stores the words of entries, in place of any that they had.
	Index(tx *Tx, documents []Document) error
	// MergeIndex does one short step of merging the parts of the search index, and
	// reports whether more are left. The steps are numbered from 0.
	MergeIndex(tx *Tx, step int) (more bool, err error)
	// Matching returns a condition on a column of keys, which holds for the
	// entries that have at least one phrase of every group.
	Matching(key string, groups [][]Phrase) (condition string, args []any)
	// Catalog returns a query for the columns of the tables that a dump holds:
	// the table, the name, the type as SQLite spells it in lower case, and the
	// place in the primary key, from 1, or else 0.
	Catalog() string
	// AllowPauses lets a transaction wait for its input for any length of time.
	AllowPauses(tx *Tx) error
	// Compact gives unused space back to the system.
	Compact(ctx context.Context, db *sql.DB) error
}

// Store is an open database. It is safe for concurrent use.
type Store struct {
	// OnWait, unless nil, is called when a write has waited long for another
	// process. Set it before the store is used.
	OnWait func()

	dialect Dialect
	readers *sql.DB
	writer  *sql.DB
	pending [queueCount]pendingWrites
	// unwritable, unless nil, is the error of every write.
	unwritable error
	// lastUnwritable is when a write last failed with ErrUnwritable, in nanoseconds since 1970.
	lastUnwritable atomic.Int64
	healthChecks   singleflight.Group
	// checkpointing is held by the goroutine of startCheckpoint.
	checkpointing sync.Mutex
	// temporaryFolder, unless empty, is removed on closing.
	temporaryFolder string
}

// New makes a store of a migrated database, and closes both pools when it is closed.
func New(dialect Dialect, readers, writer *sql.DB) *Store {
	return &Store{dialect: dialect, readers: readers, writer: writer}
}

// Close closes the database.
func (s *Store) Close() error {
	s.checkpointing.Lock()
	defer s.checkpointing.Unlock()
	return errors.Join(s.readers.Close(), s.writer.Close(), os.RemoveAll(s.temporaryFolder))
}

// Read returns a reader whose queries each see what is committed at the time.
func (s *Store) Read(ctx context.Context) *Reader {
	return &Reader{ctx: ctx, dialect: s.dialect, db: retryingDB{s.readers, s.dialect}}
}

// Embedded reports whether the database is a SQLite file.
func (s *Store) Embedded() bool { return s.dialect.Embedded() }

// CopyTo fills an empty file with a consistent copy of an Embedded database.
func (s *Store) CopyTo(ctx context.Context, path string) error {
	_, err := s.readers.ExecContext(ctx, `VACUUM INTO ?`, path)
	return err
}

// Compact gives unused space back to the system.
func (s *Store) Compact(ctx context.Context) error {
	if s.unwritable != nil {
		return s.unwritable
	}
	s.checkpointing.Lock()
	defer s.checkpointing.Unlock()
	return s.dialect.Explain(s.dialect.Compact(ctx, s.writer))
}
