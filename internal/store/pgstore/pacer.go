package pgstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/store"
)

const (
	// slotInterval is how often a waiting request checks whether another node's request has ended.
	slotInterval = 100 * time.Millisecond
	// releaseTimeout bounds the release of a lease. One that is not released expires.
	releaseTimeout = 2 * time.Second
)

// Pacer is a fetch.Pacer whose limits apply across all processes on one database.
// It uses the server's clock. For a private host, a Hold applies to all processes,
// but the limit on concurrent requests is per process.
type Pacer struct {
	db *sql.DB
	// local queues a process's requests, so that few ask the database at once.
	local fetch.Pacer
	lease time.Duration
}

// Pacer returns a Pacer for requests that take at most that long.
func (d *Database) Pacer(timeout time.Duration) *Pacer {
	return &Pacer{db: d.readers, local: fetch.NewPacer(), lease: timeout}
}

// Acquire implements fetch.Pacer.
func (p *Pacer) Acquire(ctx context.Context, host fetch.Host) (func(), error) {
	releaseLocal, err := p.local.Acquire(ctx, host)
	if err != nil {
		return nil, err
	}
	lease, err := p.await(ctx, host)
	if err != nil {
		releaseLocal()
		return nil, err
	}
	if host.Private {
		return releaseLocal, nil
	}
	return func() {
		defer releaseLocal()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTimeout)
		defer cancel()
		_, _ = p.db.ExecContext(ctx, `UPDATE hosts SET leases = array_remove(leases, $2) WHERE name_hash = $1`,
			store.HashOf(host.Name), lease)
	}, nil
}

// await returns once a request to the host is allowed. For a public
// host it returns the end of the lease that it took.
func (p *Pacer) await(ctx context.Context, host fetch.Host) (lease time.Time, err error) {
	name, onDemand := store.HashOf(host.Name), fetch.IsOnDemand(ctx)
	for {
		if !host.Private {
			if taken, err := p.row(ctx, []any{&lease}, `INSERT INTO hosts AS h (name_hash, next_start, leases)
				VALUES ($1, now() + $2::interval, ARRAY[now() + $3::interval])
				ON CONFLICT (name_hash) DO UPDATE SET next_start = excluded.next_start,
					leases = excluded.leases || ARRAY(SELECT ends FROM unnest(h.leases) AS ends WHERE ends > now())
				WHERE h.next_start <= now() AND (h.held_until <= now() OR $5)
					AND (SELECT count(*) FROM unnest(h.leases) AS ends WHERE ends > now()) < $4
				RETURNING leases[1]`, name, fetch.Spacing, p.lease, fetch.PublicConcurrency, onDemand); taken || err != nil {
				return lease, err
			}
		}
		var now, nextStart, heldUntil time.Time
		_, err := p.row(ctx, []any{&now, &nextStart, &heldUntil}, `SELECT now(), next_start, held_until FROM hosts WHERE name_hash = $1`, name)
		if heldUntil.After(now) && !onDemand {
			return lease, fetch.HeldUntil(host.Name, heldUntil)
		}
		if err != nil || host.Private {
			return lease, err
		}
		wait := slotInterval
		if nextStart.After(now) {
			wait = nextStart.Sub(now)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return lease, ctx.Err()
		}
	}
}

// Hold implements fetch.Pacer.
func (p *Pacer) Hold(ctx context.Context, name string, until time.Time) error {
	_, err := p.row(ctx, nil, `INSERT INTO hosts AS h (name_hash, held_until) VALUES ($1, $2)
		ON CONFLICT (name_hash) DO UPDATE SET held_until = greatest(h.held_until, excluded.held_until)`, store.HashOf(name), until)
	return errors.Join(err, p.local.Hold(ctx, name, until))
}

// Reserve returns a time at which to retry a busy host: at least the given delay from
// now, and one fetch.Spacing later than any time that it returned before. The column
// appointed holds the latest such time.
func (p *Pacer) Reserve(ctx context.Context, name string, after time.Duration) (at time.Time, err error) {
	_, err = p.row(ctx, []any{&at}, `INSERT INTO hosts AS h (name_hash, appointed) VALUES ($1, now() + $2::interval)
		ON CONFLICT (name_hash) DO UPDATE SET appointed = greatest(h.appointed + $3::interval, excluded.appointed)
		RETURNING appointed`, store.HashOf(name), after, fetch.Spacing)
	return at, err
}

// Sweep deletes the rows of hosts that have no limit in force.
func (p *Pacer) Sweep(ctx context.Context) error {
	_, err := p.row(ctx, nil, `DELETE FROM hosts WHERE greatest(next_start, held_until, appointed) < now() AND now() > ALL (leases)`)
	return err
}

// row runs a statement, and scans its row if it gives one.
func (p *Pacer) row(ctx context.Context, into []any, statement string, args ...any) (found bool, err error) {
	err = store.RetryDuringOutage(ctx, dialect{}, func() error { return p.db.QueryRowContext(ctx, statement, args...).Scan(into...) })
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return false, fmt.Errorf("pacing requests: %w", err)
	}
	return err == nil, nil
}
