package store

import (
	"context"
	"database/sql"
)

// Tx is a write transaction. Its reads see its own writes.
type Tx struct {
	Reader
	queue Queue
	// numbered reports that NumberChanges has run.
	numbered bool
}

// newTx gives the transaction no deadline: it may hold several callers' work,
// and cancelling one caller must not roll back another's.
func (s *Store) newTx(tx *sql.Tx, queue Queue) *Tx {
	var db querier = tx
	if s.dialect.Embedded() {
		db = &preparedStatements{tx: tx, statements: map[string]*sql.Stmt{}}
	}
	return &Tx{Reader: Reader{ctx: context.Background(), dialect: s.dialect, db: db}, queue: queue}
}

// preparedStatements compiles each statement once per transaction.
type preparedStatements struct {
	tx         *sql.Tx
	statements map[string]*sql.Stmt
}

func (p *preparedStatements) prepare(ctx context.Context, text string) (*sql.Stmt, error) {
	if statement, ok := p.statements[text]; ok {
		return statement, nil
	}
	statement, err := p.tx.PrepareContext(ctx, text) // closed with the transaction
	if err == nil {
		p.statements[text] = statement
	}
	return statement, err
}

func (p *preparedStatements) QueryContext(ctx context.Context, text string, args ...any) (*sql.Rows, error) {
	statement, err := p.prepare(ctx, text)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

func (p *preparedStatements) ExecContext(ctx context.Context, text string, args ...any) (sql.Result, error) {
	statement, err := p.prepare(ctx, text)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}
