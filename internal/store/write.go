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
	maxGroup = 256
	// After writing for maxUninterrupted without a break, a process
	// pauses, so that other processes can get the write lock.
	maxUninterrupted = 250 * time.Millisecond
	pause            = 3 * time.Millisecond
	// maxConflicts is how often a group is run again after a conflict with another transaction.
	maxConflicts = 10
	// longWait is how long a write waits for its transaction before Store.OnWait is called.
	longWait = 2 * time.Second
)

// errInDoubt marks a failed commit. It may have taken effect, so it is never repeated.
var errInDoubt = errors.New("the database did not confirm a write")

// ErrUnwritable means that the database is read-only, or its disk is full.
var ErrUnwritable = errors.New("the database cannot be written")

// Queue says which other writes a write has to wait for on PostgreSQL. SQLite has
// one writer for all of them.
type Queue int

const (
	// Serial writes run one at a time in the whole cluster. Only they number the change log.
	Serial Queue = iota
	// Polls run concurrently with all other writes. Such a write first updates the row of
	// one feed, which locks it, and then changes only that feed's data.
	Polls
	// Indexing writes run one at a time, and change only the search index.
	Indexing

	queueCount
)

// Writers returns how many transactions of the queue one process has under way at most.
func (q Queue) Writers() int {
	if q == Polls {
		return 2
	}
	return 1
}

// write is one caller's work that waits for its transaction.
type write struct {
	ctx  context.Context
	work func(*Tx) error
	done chan error
}

type pendingWrites struct {
	mutex   sync.Mutex
	waiting []*write
	writers int
}

// Write runs work in a Serial transaction, and returns once that is on disk. Either
// all of the work is committed or none of it. The work may be run more than
// once, so it must have no effect outside the transaction but to set results.
func (s *Store) Write(ctx context.Context, work func(*Tx) error) error {
	return s.WriteIn(ctx, Serial, work)
}

// WriteIn is Write in any queue.
func (s *Store) WriteIn(ctx context.Context, queue Queue, work func(*Tx) error) error {
	if s.unwritable != nil {
		return s.unwritable
	}
	if s.dialect.Embedded() {
		queue = Serial
	}
	w, pending := &write{ctx: ctx, work: work, done: make(chan error, 1)}, &s.pending[queue]
	pending.mutex.Lock()
	pending.waiting = append(pending.waiting, w)
	if pending.writers < queue.Writers() {
		pending.writers++
		go s.drain(queue)
	}
	pending.mutex.Unlock()
	select {
	case err := <-w.done:
		return err
	case <-ctx.Done():
		if pending.remove(w) {
			return ctx.Err()
		}
		return <-w.done // its work may be running
	}
}

// drain commits the queued writes of a queue, and returns when there are none. Each write has
// a caller that waits for it, so the goroutine never outlives the callers.
func (s *Store) drain(queue Queue) {
	began := time.Now()
	for group := s.pending[queue].nextGroup(); len(group) > 0; group = s.pending[queue].nextGroup() {
		s.commitGroup(queue, group)
		if time.Since(began) > maxUninterrupted {
			s.startCheckpoint()
			time.Sleep(pause)
			began = time.Now()
		}
	}
}

// nextGroup returns the next group of writes. If there is none, the
// caller stops counting as an active writer.
func (p *pendingWrites) nextGroup() []*write {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	count := min(len(p.waiting), maxGroup)
	group := slices.Clone(p.waiting[:count])
	if p.waiting = slices.Delete(p.waiting, 0, count); count == 0 {
		p.writers--
	}
	return group
}

// remove reports whether a write was still waiting.
func (p *pendingWrites) remove(w *write) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	at := slices.Index(p.waiting, w)
	if at >= 0 {
		p.waiting = slices.Delete(p.waiting, at, at+1)
	}
	return at >= 0
}

// commitGroup commits the writes together. One that fails gets its error, and
// the rest start over without it.
func (s *Store) commitGroup(queue Queue, group []*write) {
	var retries outage
	for conflicts := 0; len(group) > 0; {
		failed, err := s.attempt(queue, group)
		if !errors.Is(err, errInDoubt) {
			if s.dialect.Conflicted(err) && conflicts < maxConflicts {
				conflicts++
				continue
			}
			if s.dialect.Interrupted(err) && retries.wait(context.Background()) {
				continue
			}
		}
		if err = s.dialect.Explain(err); errors.Is(err, ErrUnwritable) {
			s.lastUnwritable.Store(time.Now().UnixNano())
		}
		if failed < 0 {
			for _, w := range group {
				w.done <- err
			}
			return
		}
		group[failed].done <- err
		group = slices.Delete(group, failed, failed+1)
	}
}

// attempt returns the index of the write that failed, or -1 if the outcome is
// the whole group's.
func (s *Store) attempt(queue Queue, group []*write) (failed int, err error) {
	for i, w := range group {
		if err := w.ctx.Err(); err != nil {
			return i, err
		}
	}
	begun, err := s.begin(group[0].ctx, queue)
	if err != nil {
		if group[0].ctx.Err() != nil {
			return 0, group[0].ctx.Err()
		}
		return -1, err
	}
	tx := s.newTx(begun, queue)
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

func (s *Store) begin(ctx context.Context, queue Queue) (*sql.Tx, error) {
	if s.OnWait != nil {
		defer time.AfterFunc(longWait, s.OnWait).Stop()
	}
	begun, err := s.dialect.Begin(ctx, s.writer, queue)
	if err != nil {
		return nil, fmt.Errorf("cannot write to the database: %w", err)
	}
	return begun, nil
}

// rollBack abandons a transaction because of cause, which it returns.
func rollBack(tx *sql.Tx, cause error) error {
	if err := tx.Rollback(); err != nil && !errors.Is(err, sql.ErrTxDone) {
		return errors.Join(cause, err)
	}
	return cause
}
