// Package background has what goroutines without a waiting caller need: a loop,
// and recovery from panics.
package background

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"
)

// Interval is how often background work looks at the database, which any process may have changed.
const Interval = time.Second

// ErrPanic marks the error that Recover makes of a panic.
var ErrPanic = errors.New("a fault in Idem stopped this work; please report it")

// Recover calls work, and returns a panic in it as an error. One piece of work
// then fails, and not the whole process.
func Recover(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrPanic, cause)
		}
	}()
	return work()
}

// Repeat calls work at every Interval until the context ends. It logs errors and
// panics under the name of the work.
func Repeat(ctx context.Context, logger *slog.Logger, name string, work func() error) {
	for {
		if err := Recover(work); err != nil && ctx.Err() == nil {
			logger.Error(name+" failed", "error", err)
		}
		if Sleep(ctx, Interval) != nil {
			return
		}
	}
}

// Sleep waits for a while, or returns the error of a context that ends sooner.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
