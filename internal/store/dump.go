package store

import (
	"bufio"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// A dump is JSON, one value to a line: a dumpHeader, then for each table a
// dumpSection and its rows as arrays, and last a dumpTrailer. Tables, columns
// and rows have a fixed order, so equal databases give equal dumps.

const dumpMark = "idem"

type dumpHeader struct {
	Dump   string `json:"dump"`
	Schema int64  `json:"schema"`
	Rows   int    `json:"rows"`
}

type dumpSection struct {
	Table   string   `json:"table"`
	Columns []string `json:"columns"`
	Rows    int      `json:"rows"`
}

type dumpTrailer struct {
	// SHA256 is that of all earlier lines.
	SHA256 string `json:"sha256"`
}

// Dump writes a consistent snapshot of the database, without the search index. It does
// not block writers. progress is called with the number of rows written.
func (s *Store) Dump(ctx context.Context, w io.Writer, progress func(done, total int)) error {
	snapshot, err := s.readers.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return fmt.Errorf("reading the database: %w", err)
	}
	defer func() { _ = snapshot.Rollback() }() // it has written nothing
	r := &Reader{ctx: ctx, dialect: s.dialect, db: snapshot}
	tables, err := r.tables()
	if err != nil {
		return err
	}
	header, sections, err := r.dumpLayout(tables)
	if err != nil {
		return err
	}

	buffered, sum := bufio.NewWriterSize(w, 64<<10), sha256.New()
	lines := json.NewEncoder(io.MultiWriter(buffered, sum))
	lines.SetEscapeHTML(false)
	if err := lines.Encode(header); err != nil {
		return err
	}
	done := 0
	written := func() {
		if done++; done%maxRowsAtOnce == 0 || done == header.Rows {
			progress(done, header.Rows)
		}
	}
	for i, t := range tables {
		if err := lines.Encode(sections[i]); err != nil {
			return err
		}
		if err := r.dumpRows(t, lines, written); err != nil {
			return err
		}
	}
	if err := lines.Encode(dumpTrailer{hex.EncodeToString(sum.Sum(nil))}); err != nil {
		return err
	}
	return buffered.Flush()
}

func (r *Reader) dumpLayout(tables []table) (header dumpHeader, sections []dumpSection, err error) {
	for _, t := range tables {
		section := dumpSection{Table: t.name}
		section.Columns, _ = t.columns()
		if section.Rows, err = scalar[int](r, `SELECT count(*) FROM `+t.name); err != nil {
			return header, nil, err
		}
		header.Rows += section.Rows
		sections = append(sections, section)
	}
	header.Dump = dumpMark
	header.Schema, err = r.schemaVersion()
	return header, sections, err
}

func (r *Reader) dumpRows(t table, lines *json.Encoder, written func()) error {
	all, key := t.columns()
	row := t.scanTargets()
	var writeErr error // a write error, which must not be reported as a database error
	err := r.each(func(rows *sql.Rows) error {
		if err := rows.Scan(row...); err != nil {
			return err
		}
		writeErr = lines.Encode(row)
		written()
		return writeErr
	}, `SELECT `+strings.Join(all, ", ")+` FROM `+t.name+` ORDER BY `+strings.Join(key, ", "))
	if writeErr != nil {
		return writeErr
	}
	return err
}
