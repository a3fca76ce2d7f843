package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/idemfeed/idem/internal/background"
)

const (
	// maxGroup bounds the writes that share a commit, and so the wait for it.
	maxGroup = 64
	// After writing for longestTurn without a break, a process rests for pause,
	// so that other processes that wait for the database get their turn.
	longestTurn = 250 * time.Millisecond
	pause       = 3 * time.Millisecond
)

// errInDoubt marks a failed commit. It may have taken effect, so it is never repeated.
var errInDoubt = errors.New("the database did not confirm a write")

// write is one caller's work, waiting for its turn.
type write struct {
	ctx  context.Context
	work func(*Tx) error
	done chan error
}

type writeQueue struct {
	mutex    sync.Mutex
	waiting  []*write
	draining bool
}

// Write runs work in a transaction, and returns once that is on disk. Either
// all of the work is committed or none of it. The work may be run more than
// once, so it must have no effect outside the transaction but to set results.
func (s *Store) Write(ctx context.Context, work func(*Tx) error) error {
	w := &write{ctx: ctx, work: work, done: make(chan error, 1)}
	s.queue.mutex.Lock()
	s.queue.waiting = append(s.queue.waiting, w)
	if !s.queue.draining {
		s.queue.draining = true
		go s.drain()
	}
	s.queue.mutex.Unlock()
	return advised(<-w.done)
}

// drain commits the waiting writes, and ends when there are none. Every one of
// them has a caller that waits, so it never outlives its owners.
func (s *Store) drain() {
	turnBegan := time.Now()
	for group := s.queue.take(); len(group) > 0; group = s.queue.take() {
		s.commitGroup(group)
		if time.Since(turnBegan) > longestTurn {
			time.Sleep(pause)
			turnBegan = time.Now()
		}
	}
}

func (q *writeQueue) take() []*write {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	count := min(len(q.waiting), maxGroup)
	group := slices.Clone(q.waiting[:count])
	q.waiting = slices.Delete(q.waiting, 0, count)
	q.draining = count > 0
	return group
}

// commitGroup commits the writes together. One that fails gets its error, and
// the rest start over without it.
func (s *Store) commitGroup(group []*write) {
	var away outage
	for len(group) > 0 {
		culprit, err := s.attempt(group)
		if s.dialect.Interrupted(err) && !errors.Is(err, errInDoubt) && away.wait(context.Background()) {
			continue
		}
		if culprit < 0 {
			for _, w := range group {
				w.done <- err
			}
			return
		}
		group[culprit].done <- err
		group = slices.Delete(group, culprit, culprit+1)
	}
}

// attempt returns the index of the write that failed, or -1 if the outcome is
// the whole group's.
func (s *Store) attempt(group []*write) (culprit int, err error) {
	for i, w := range group {
		if err := w.ctx.Err(); err != nil {
			return i, err
		}
	}
	begun, err := s.dialect.Begin(group[0].ctx, s.writer)
	if err != nil {
		if group[0].ctx.Err() != nil {
			return 0, group[0].ctx.Err()
		}
		return -1, fmt.Errorf("cannot write to the database: %w", err)
	}
	tx := s.newTx(begun)
	for i, w := range group {
		if err := background.Recover(func() error { return w.work(tx) }); err != nil {
			return i, rollBack(begun, err)
		}
	}
	if err := begun.Commit(); err != nil {
		return -1, fmt.Errorf("%w: %w", errInDoubt, err)
	}
	return -1, nil
}

// rollBack abandons a transaction because of cause, which it returns.
func rollBack(tx *sql.Tx, cause error) error {
	if err := tx.Rollback(); err != nil && !errors.Is(err, sql.ErrTxDone) {
		return errors.Join(cause, err)
	}
	return cause
}

// Tx is a write transaction. Its reads see its own writes.
type Tx struct {
	Reader
}

// newTx gives the transaction no deadline: it may hold several callers' work,
// and one caller's leaving must not undo another's.
func (s *Store) newTx(tx *sql.Tx) *Tx {
	var db querier = tx
	if s.dialect.Embedded() {
		db = &preparing{tx: tx, statements: map[string]*sql.Stmt{}}
	}
	return &Tx{Reader{ctx: context.Background(), dialect: s.dialect, db: db}}
}

// preparing compiles each statement once per transaction.
type preparing struct {
	tx         *sql.Tx
	statements map[string]*sql.Stmt
}

func (p *preparing) prepare(ctx context.Context, text string) (*sql.Stmt, error) {
	if statement, ok := p.statements[text]; ok {
		return statement, nil
	}
	statement, err := p.tx.PrepareContext(ctx, text) // closed with the transaction
	if err == nil {
		p.statements[text] = statement
	}
	return statement, err
}

func (p *preparing) QueryContext(ctx context.Context, text string, args ...any) (*sql.Rows, error) {
	statement, err := p.prepare(ctx, text)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

func (p *preparing) ExecContext(ctx context.Context, text string, args ...any) (sql.Result, error) {
	statement, err := p.prepare(ctx, text)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}
