package pgstore

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// maxSilence is how long a connection may be unresponsive before the server is
// asked about it, and how long the server then has to answer. It is longer than
// the 5 seconds after which River pings an idle connection.
const maxSilence = 6 * time.Second

// watchedConn closes a connection that has gone silent, as behind a proxy or a
// firewall that drops packets. A timeout would also end a long migration or a wait
// for a lock, so it asks on a second connection whether the server is still at work.
type watchedConn struct {
	net.Conn
	// direct connects without a watchedConn.
	direct *pgx.ConnConfig
	// backend is the server's process, or 0 while that is unknown.
	backend atomic.Int64
}

// watchConnections makes every connection of a configuration a watchedConn.
func watchConnections(config *pgx.ConnConfig) {
	direct := config.Copy()
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := direct.DialFunc(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &watchedConn{Conn: conn, direct: direct}, nil
	}
}

// identifyBackend records a watchedConn's server process. It queries for that,
// since a pooler reports a made-up process id to clients.
func identifyBackend(ctx context.Context, conn *pgx.Conn) error {
	var backend int64
	if err := conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeSimpleProtocol).Scan(&backend); err != nil {
		return err
	}
	underlying := conn.PgConn().Conn()
	if encrypted, ok := underlying.(*tls.Conn); ok {
		underlying = encrypted.NetConn()
	}
	if watched, ok := underlying.(*watchedConn); ok {
		watched.backend.Store(backend)
	}
	return nil
}

func (c *watchedConn) Read(into []byte) (int, error) {
	defer c.watch()()
	return c.Conn.Read(into)
}

func (c *watchedConn) Write(data []byte) (int, error) {
	defer c.watch()()
	return c.Conn.Write(data)
}

// watch closes the connection if it is silent and the server idle, until stop is called.
func (c *watchedConn) watch() (stop func()) {
	var stopped atomic.Bool
	timer := time.AfterFunc(maxSilence, func() {
		for !stopped.Load() && c.serverIsWorking() {
			time.Sleep(maxSilence)
		}
		if !stopped.Load() {
			_ = c.Close() // the Read or Write reports it
		}
	})
	return func() {
		stopped.Store(true)
		timer.Stop()
	}
}

func (c *watchedConn) serverIsWorking() (working bool) {
	ctx, cancel := context.WithTimeout(context.Background(), maxSilence)
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, c.direct)
	if err != nil {
		refusal, answered := errors.AsType[*pgconn.PgError](err)
		return answered && refusal.Code == tooManyConnections
	}
	defer func() { _ = conn.Close(ctx) }()
	// An answer that was finished a moment ago may still be on its way.
	err = conn.QueryRow(ctx, `SELECT state = 'active' AND wait_event_type IS DISTINCT FROM 'Client' OR state_change > now() - interval '2s'
		FROM pg_stat_activity WHERE pid = $1`, c.backend.Load()).Scan(&working)
	return err == nil && working
}
