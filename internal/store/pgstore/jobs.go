package pgstore

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/idemfeed/idem/internal/model"
)

// jobConnections are enough for River, whose jobs do their work on the store's connections.
const jobConnections = 4

// JobPool returns connections for River. The caller closes them.
func (d *Database) JobPool(ctx context.Context) (*pgxpool.Pool, error) {
	config := d.config.Copy()
	config.MaxConns = jobConnections
	config.AfterConnect = execOnConnect(sessionSettings + stallSettings)
	return pgxpool.NewWithConfig(ctx, config)
}

// WhileMigrating calls migrate while no other node migrates anything.
func WhileMigrating(ctx context.Context, pool *pgxpool.Pool, migrate func() error) error {
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, takeLock, lockSpace, migrationLock); err != nil {
			return err
		}
		return migrate()
	})
}

// HasLeader reports whether River has a leader, which means that a node is running.
func HasLeader(ctx context.Context, pool *pgxpool.Pool) (hasLeader bool, err error) {
	err = pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM river_leader WHERE expires_at > now())`).Scan(&hasLeader)
	return hasLeader, err
}

// WhileDispatching calls insert in a transaction, unless another node is
// dispatching. Two nodes that insert the same unique jobs could deadlock.
func WhileDispatching(ctx context.Context, pool *pgxpool.Pool, insert func(pgx.Tx) error) error {
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		// No node can create jobs while one is stalled here, so the timeout is shorter.
		if _, err := tx.Exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = '3s'`); err != nil {
			return err
		}
		var locked bool
		if err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock($1, $2)`, lockSpace, dispatchLock).Scan(&locked); err != nil || !locked {
			return err
		}
		return insert(tx)
	})
}

// DueWithoutJob returns the feeds that are due and have no unfinished job of
// that kind, the longest overdue first. It returns only as many as bring the
// jobs that wait for a worker up to backlog. A job has its feed in "feed".
func DueWithoutJob(ctx context.Context, tx pgx.Tx, kind string, now time.Time, backlog int) ([]model.FeedID, error) {
	rows, err := tx.Query(ctx, `WITH unfinished AS MATERIALIZED (
			SELECT (args->>'feed')::bigint AS feed_id, state FROM river_job
			WHERE state IN ('available', 'running', 'retryable', 'scheduled') AND kind = $1)
		SELECT id FROM feeds
		WHERE state = 'active' AND next_poll_at <= $2 AND NOT all_paused AND address NOT LIKE 'local:%' AND id NOT IN (SELECT feed_id FROM unfinished)
		ORDER BY next_poll_at LIMIT greatest($3 - (SELECT count(*) FROM unfinished WHERE state = 'available'), 0)`,
		kind, now.UnixMicro(), backlog)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowTo[model.FeedID])
}
