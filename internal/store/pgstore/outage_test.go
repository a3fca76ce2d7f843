package pgstore

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/pgtest"
	"github.com/idemfeed/idem/internal/store"
)

func openStore(t *testing.T, url string) *store.Store {
	t.Helper()
	database, err := Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = database.Store.Close() })
	return database.Store
}

func setCursor(seq model.Seq) func(*store.Tx) error {
	return func(tx *store.Tx) error { return tx.For(model.OwnerID).SetCursor("test", seq) }
}

func TestAWriteGoesOnAfterItsConnectionFallsSilent(t *testing.T) {
	t.Parallel()
	relay := pgtest.NewRelay(t, pgtest.Database(t), 0)
	s := openStore(t, relay.URL)
	attempts := 0
	err := s.Write(t.Context(), func(tx *store.Tx) error {
		if attempts++; attempts == 1 {
			relay.Silence()
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			if s.CheckHealth(ctx) == nil {
				t.Error("the store is healthy while it cannot write")
			}
		}
		return setCursor(7)(tx)
	})
	if err != nil || attempts != 2 {
		t.Fatalf("got %v after %d attempts", err, attempts)
	}
}

func TestALongStatementIsNotTakenForSilence(t *testing.T) {
	t.Parallel()
	attempts := 0
	err := openStore(t, pgtest.Database(t)).Write(t.Context(), func(tx *store.Tx) error {
		attempts++
		return tx.Exec(`SELECT pg_sleep(?)`, (maxSilence + time.Second).Seconds())
	})
	if err != nil || attempts != 1 {
		t.Fatalf("got %v after %d attempts", err, attempts)
	}
}

func TestAWaitingWriterSaysSoAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	database := pgtest.Database(t)
	holder, waiter := openStore(t, database), openStore(t, database)
	ctx, cancel := context.WithCancel(t.Context())
	waiter.OnWait = cancel
	err := holder.Write(t.Context(), func(*store.Tx) error {
		if err := waiter.WriteIn(t.Context(), store.Polls, setCursor(1)); err != nil {
			t.Errorf("a poll beside another write: %v", err)
		}
		return waiter.Write(ctx, setCursor(2))
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the waiting write gave %v", err)
	}
}

func TestPgBouncersRefusalIsWaitedOut(t *testing.T) {
	if !(dialect{}).Interrupted(&pgconn.PgError{Code: "08P01"}) || (dialect{}).Interrupted(&pgconn.PgError{Code: "28P01"}) {
		t.Error("08P01 must count as an outage, and a wrong password must not")
	}
}
