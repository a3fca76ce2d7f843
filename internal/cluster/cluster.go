// Package cluster runs the engine on PostgreSQL, where any number of nodes
// share its background work as River jobs.
//
// The tables record what is due, and a job only assigns that work to a node. So a
// lost job is created again, and one that runs twice finds nothing to do.
package cluster

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/store/pgstore"
)

// IsURL reports whether the name of a database is a PostgreSQL URL.
func IsURL(database string) bool {
	return strings.HasPrefix(database, "postgres://") || strings.HasPrefix(database, "postgresql://")
}

// Open opens the engine on PostgreSQL.
func Open(ctx context.Context, url string, options engine.Options) (*engine.Engine, error) {
	database, err := pgstore.Open(ctx, url)
	if err != nil {
		return nil, err
	}
	n := &node{database: database, now: options.Now, timeout: cmp.Or(max(options.Fetch.Timeout, 0), fetch.DefaultTimeout)}
	if n.now == nil {
		n.now = time.Now
	}
	n.pacer = newHostLimiter(database.Pacer(n.timeout), n.timeout)
	if options.Fetch.Pacer == nil {
		options.Fetch.Pacer = n.pacer
	}
	if n.engine, err = engine.New(ctx, database.Store, options); err != nil {
		return nil, err
	}
	n.engine.Run = n.run
	return n.engine, nil
}
