// Package postgres opens Idem's engine on PostgreSQL 15 or later, where many
// programs and "idem serve" nodes can share one set of feeds.
//
// It is the only package that brings pgx and River into a program.
package postgres

import (
	"context"

	"github.com/idemfeed/idem"
	"github.com/idemfeed/idem/internal/cluster"
)

// Open connects to the database at a URL such as postgres://user@host/name. The
// PG* environment variables and ~/.pgpass fill in what the URL leaves out.
//
// Idem keeps its tables in a schema named idem, which Open creates or migrates
// if need be. It refuses a database that a newer version has migrated.
func Open(ctx context.Context, url string, options ...idem.Option) (*idem.Engine, error) {
	return idem.OpenWith(ctx, cluster.Open, url, options...)
}
