package pgtest

import (
	"net"
	"net/url"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// Relay passes connections on to a database, as a network with some delay would.
type Relay struct {
	// URL names the database by way of the relay.
	URL string

	delay time.Duration
	// generation counts the calls of Silence.
	generation atomic.Int64
}

// NewRelay starts a relay that adds roundTrip to each exchange, and lasts as long as the test.
func NewRelay(tb testing.TB, database string, roundTrip time.Duration) *Relay {
	tb.Helper()
	config, err := pgconn.ParseConfig(database)
	if err != nil {
		tb.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = listener.Close() })
	address := url.URL{
		Scheme: "postgres", User: url.UserPassword(config.User, config.Password), Path: config.Database, RawQuery: "sslmode=disable",
		Host: "127.0.0.1:" + strconv.Itoa(listener.Addr().(*net.TCPAddr).Port),
	}
	r := &Relay{URL: address.String(), delay: roundTrip}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial(pgconn.NetworkAddress(config.Host, config.Port))
			if err != nil {
				_ = client.Close()
				continue
			}
			generation := r.generation.Load()
			go r.copy(server, client, generation, r.delay)
			go r.copy(client, server, generation, 0)
		}
	}()
	return r
}

// Silence makes the present connections drop all data, without closing them. New ones work.
func (r *Relay) Silence() { r.generation.Add(1) }

func (r *Relay) copy(to, from net.Conn, generation int64, delay time.Duration) {
	defer to.Close()
	buffer := make([]byte, 256<<10)
	for {
		length, err := from.Read(buffer)
		if err != nil {
			return
		}
		if time.Sleep(delay); r.generation.Load() == generation {
			if _, err := to.Write(buffer[:length]); err != nil {
				return
			}
		}
	}
}
