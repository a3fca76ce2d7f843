// Package pgtest gives tests databases on a real PostgreSQL server.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Database returns the URL of a fresh database, which lasts as long as the test.
// It is on the server that IDEM_TEST_POSTGRES names. clauses go after CREATE DATABASE.
func Database(tb testing.TB, clauses ...string) string {
	tb.Helper()
	server := os.Getenv("IDEM_TEST_POSTGRES")
	if server == "" {
		skipOrFail(tb, "IDEM_TEST_POSTGRES names no PostgreSQL server")
	}
	address, err := url.Parse(server)
	if err != nil {
		tb.Fatal(err)
	}
	name := "idem_test_" + strings.ToLower(rand.Text())
	Exec(tb, server, "CREATE DATABASE "+name+" "+strings.Join(clauses, " "))
	tb.Cleanup(func() { Exec(tb, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = "/" + name
	return address.String()
}

// Exec runs statements on a connection of their own.
func Exec(tb testing.TB, database, statements string) {
	tb.Helper()
	withConnection(tb, database, func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, statements)
		return err
	})
}

// Number returns the one number that a query selects.
func Number(tb testing.TB, database, query string, args ...any) (number int) {
	tb.Helper()
	withConnection(tb, database, func(ctx context.Context, conn *pgx.Conn) error {
		return conn.QueryRow(ctx, query, args...).Scan(&number)
	})
	return number
}

func withConnection(tb testing.TB, database string, use func(context.Context, *pgx.Conn) error) {
	tb.Helper()
	ctx := context.WithoutCancel(tb.Context()) // the test's context has ended by the time of cleanup
	conn, err := pgx.Connect(ctx, database)
	if err == nil {
		err = errors.Join(use(ctx, conn), conn.Close(ctx))
	}
	if err != nil {
		tb.Fatal(err)
	}
}

func skipOrFail(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv("IDEM_TEST_REQUIRE") == "1" {
		tb.Fatal(reason)
	}
	tb.Skip("left out: " + reason)
}
