package store

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/idemfeed/idem/internal/model"
)

// maxBytesAtOnce bounds the text of the rows that wait to be inserted together.
const maxBytesAtOnce = 4 << 20

// Restore fills an empty database from a dump, and then calls finish. It is one transaction,
// which commits only if the dump is complete and undamaged. progress is called with the
// number of rows read. A dump of an older format is migrated first.
func (s *Store) Restore(ctx context.Context, dump io.Reader, progress func(done, total int), finish func(*Tx) error) error {
	r, err := openDump(dump, progress)
	if err != nil {
		return err
	}
	version, err := s.Read(ctx).schemaVersion()
	switch {
	case err != nil:
		return err
	case r.header.Schema > version:
		return model.Invalidf("its format is %d, and this program knows %d; upgrade this program", r.header.Schema, version)
	case r.header.Schema < 1:
		return r.damaged()
	case r.header.Schema < version:
		return s.restoreOlder(ctx, r, finish)
	}
	return s.load(ctx, r, func(tx *Tx) error {
		if _, err := tx.numberChanges(); err != nil {
			return err
		}
		return cmp.Or(s.dialect.ResetCounters(tx), finish(tx))
	})
}

// restoreOlder loads a dump into a temporary SQLite database of the dump's own
// format, so that the ordinary migrations can bring it up to date.
func (s *Store) restoreOlder(ctx context.Context, r *dumpReader, finish func(*Tx) error) error {
	if _, err := emptyTables(s.Read(ctx)); err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "idem-restore-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	old, err := openSQLite(ctx, filepath.Join(folder, "idem.db"), r.header.Schema)
	if err != nil {
		return err
	}
	defer func() { _ = old.Close() }()
	if err := old.load(ctx, r, func(*Tx) error { return nil }); err != nil {
		return err
	}
	if err := Migrate(ctx, old.readers, SQLiteSchema); err != nil {
		return err
	}
	return s.CopyFrom(ctx, old, finish)
}

// CopyFrom is Restore with another database in place of its dump.
func (s *Store) CopyFrom(ctx context.Context, source *Store, finish func(*Tx) error) error {
	from, to := io.Pipe()
	noProgress := func(int, int) {}
	var dumping errgroup.Group
	dumping.Go(func() error { return to.CloseWithError(source.Dump(ctx, to, noProgress)) })
	return cmp.Or(s.Restore(ctx, from, noProgress, finish), from.Close(), dumping.Wait())
}

// load stores a dump of the database's own format.
func (s *Store) load(ctx context.Context, r *dumpReader, finish func(*Tx) error) error {
	// Write cannot be used: it may run its work twice, and a dump can be read only once.
	begun, err := s.begin(ctx, Serial)
	if err != nil {
		return err
	}
	tx := s.newTx(begun, Serial)
	for _, step := range []func(*Tx) error{s.dialect.AllowPauses, r.restore, finish} {
		if err := step(tx); err != nil {
			return rollBack(begun, err)
		}
	}
	if err := begun.Commit(); err != nil {
		return fmt.Errorf("%w: %w", errInDoubt, err)
	}
	return nil
}

// dumpReader reads the lines of a dump.
type dumpReader struct {
	lines    *bufio.Scanner
	number   int
	sum      hash.Hash
	header   dumpHeader
	done     int
	progress func(done, total int)
}

func openDump(dump io.Reader, progress func(done, total int)) (*dumpReader, error) {
	buffered := bufio.NewReaderSize(dump, 64<<10)
	prefix := `{"dump":"` + dumpMark + `"`
	start, err := buffered.Peek(len(prefix))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(start) == 0:
		return nil, model.Invalidf("it is empty")
	case !strings.HasPrefix(prefix, string(start)):
		return nil, model.Invalidf("it does not begin as the output of 'idem dump' does; if it is compressed, unpack it")
	}
	r := &dumpReader{lines: bufio.NewScanner(buffered), sum: sha256.New(), progress: progress}
	r.lines.Buffer(nil, math.MaxInt32)
	return r, r.decode(&r.header)
}

// next returns the next line that is not blank, or nil at the end.
func (r *dumpReader) next() ([]byte, error) {
	for r.lines.Scan() {
		r.number++
		if line := bytes.TrimSpace(r.lines.Bytes()); len(line) > 0 {
			r.sum.Write(line)
			r.sum.Write([]byte{'\n'})
			return line, nil
		}
	}
	return nil, r.lines.Err()
}

func (r *dumpReader) decode(into any) error {
	line, err := r.next()
	if err != nil || line != nil && json.Unmarshal(line, into) == nil {
		return err
	}
	damage := r.damaged()
	if more, err := r.next(); err != nil {
		return err
	} else if more != nil {
		return damage
	}
	return model.Invalidf("it is cut off after %d of its %d rows", r.done, r.header.Rows)
}

func (r *dumpReader) damaged() error {
	return model.Invalidf("it is damaged at or before line %d", r.number)
}

func (r *dumpReader) restore(tx *Tx) error {
	tables, err := emptyTables(&tx.Reader)
	if err != nil {
		return err
	}
	for _, t := range tables {
		if err := tx.Exec(`DELETE FROM ` + t.name); err != nil {
			return err
		}
		if err := r.restoreTable(tx, t); err != nil {
			return err
		}
	}
	want := hex.EncodeToString(r.sum.Sum(nil))
	var trailer dumpTrailer
	if err := r.decode(&trailer); err != nil {
		return err
	}
	if trailer.SHA256 != want {
		return model.Invalidf("it is damaged: its checksum does not match")
	}
	more, err := r.next()
	if more != nil {
		return model.Invalidf("it goes on after its end, at line %d", r.number)
	}
	return err
}

// emptyTables returns the tables of a database, unless it holds more than a new one does.
func emptyTables(r *Reader) ([]table, error) {
	tables, err := r.tables()
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		initialRows := 0
		if t.name == "accounts" {
			initialRows = 1 // the owner
		}
		used, err := scalar[bool](r, `SELECT TRUE FROM `+t.name+` LIMIT 1 OFFSET ?`, initialRows)
		if err != nil {
			return nil, err
		}
		if used {
			return nil, model.Invalidf("the database is not empty; name a new one")
		}
	}
	return tables, nil
}

func (r *dumpReader) restoreTable(tx *Tx, t table) error {
	var section dumpSection
	if err := r.decode(&section); err != nil {
		return err
	}
	columns, _ := t.columns()
	if section.Table != t.name || !slices.Equal(section.Columns, columns) {
		return r.damaged()
	}
	into := t.name + ` (` + strings.Join(columns, ", ") + `)`
	for left := section.Rows; left > 0; {
		rows, err := r.rows(t, min(left, maxRowsAtOnce))
		if err != nil {
			return err
		}
		if err := insert(tx, into, ``, rows, func(row *[]any) []any { return *row }); err != nil {
			return fmt.Errorf("it is damaged at or before line %d, or the database has failed: %w", r.number, err)
		}
		left -= len(rows)
		r.progress(r.done, r.header.Rows)
	}
	return nil
}

// rows reads at least one row, and at most limit.
func (r *dumpReader) rows(t table, limit int) (rows [][]any, err error) {
	for size := 0; len(rows) < limit && size < maxBytesAtOnce; size += len(r.lines.Bytes()) {
		scanTargets := t.scanTargets()
		decoded := slices.Clone(scanTargets) // decoding stores through these pointers
		if err := r.decode(&decoded); err != nil {
			return nil, err
		}
		if len(decoded) != len(scanTargets) {
			return nil, r.damaged()
		}
		for i, scanTarget := range scanTargets {
			if decoded[i] != nil {
				decoded[i] = reflect.ValueOf(scanTarget).Elem().Interface()
			}
		}
		rows = append(rows, decoded)
		r.done++
	}
	return rows, nil
}
