package store

import (
	"context"
	"time"
)

// unwritableFor is how long a write that found the disk full fails CheckHealth.
// A small write may succeed where a poll does not.
const unwritableFor = time.Minute

// CheckHealth returns an error unless the database can be read and written before the context ends.
func (s *Store) CheckHealth(ctx context.Context) error {
	withoutRetries := Reader{ctx: ctx, dialect: s.dialect, db: s.readers}
	if _, err := withoutRetries.LastKey(); err != nil {
		return err
	}
	if time.Since(time.Unix(0, s.lastUnwritable.Load())) < unwritableFor {
		return ErrUnwritable
	}
	// Concurrent callers share one write, which continues if they are cancelled.
	written := s.healthChecks.DoChan("", func() (any, error) {
		return nil, s.Write(context.WithoutCancel(ctx), func(tx *Tx) error {
			return tx.execAll(sqlOf(`INSERT INTO settings (name, value) VALUES ('health', '')`), sqlOf(`DELETE FROM settings WHERE name = 'health'`))
		})
	})
	select {
	case result := <-written:
		return result.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}
