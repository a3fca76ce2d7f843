package store

import (
	"context"
	"database/sql"
	"time"
)

const (
	// maxOutage is how long work is retried while the server is
	// unreachable. It covers a restart or a failover.
	maxOutage = 30 * time.Second
	// outagePause is the longest pause between two attempts.
	outagePause = 500 * time.Millisecond
)

// outage is the back-off between one operation's attempts to reach the server.
type outage struct{ began time.Time }

// wait pauses before the next attempt, and reports false if it is time to give up.
func (o *outage) wait(ctx context.Context) bool {
	if o.began.IsZero() {
		o.began = time.Now()
	}
	elapsed := time.Since(o.began)
	select {
	case <-time.After(min(elapsed, outagePause)):
		return elapsed < maxOutage
	case <-ctx.Done():
		return false
	}
}

// retryingDB retries the queries that fail because the server is unreachable.
type retryingDB struct {
	*sql.DB
	dialect Dialect
}

func (p retryingDB) QueryContext(ctx context.Context, text string, args ...any) (rows *sql.Rows, err error) {
	err = RetryDuringOutage(ctx, p.dialect, func() error {
		rows, err = p.DB.QueryContext(ctx, text, args...) //nolint:rowserrcheck // The caller reads them.
		return err
	})
	return rows, err
}

// RetryDuringOutage repeats an attempt while it fails because the
// server is unreachable. It is exported for dialects.
func RetryDuringOutage(ctx context.Context, dialect Dialect, attempt func() error) error {
	var retries outage
	for {
		if err := attempt(); !dialect.Interrupted(err) || !retries.wait(ctx) {
			return err
		}
	}
}
