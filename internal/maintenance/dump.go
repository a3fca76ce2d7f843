package maintenance

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/idemfeed/idem/internal/index"
	"github.com/idemfeed/idem/internal/newfile"
	"github.com/idemfeed/idem/internal/store"
)

// Progress is called with how far some work has come.
type Progress func(done, total int)

// Dump writes all that the database holds at one moment, in a form that Restore
// reads on either kind of database. Other work goes on meanwhile.
func (s *Service) Dump(ctx context.Context, w io.Writer, rows Progress) error {
	return s.store.Dump(ctx, w, rows)
}

// Restore fills an empty database from a dump, wholly or not at all. It reads
// the rows, and then builds the search index, which no dump holds.
func (s *Service) Restore(ctx context.Context, dump io.Reader, rows, indexed Progress) error {
	return s.store.Restore(ctx, dump, rows, func(tx *store.Tx) error { return index.Rebuild(ctx, tx, indexed) })
}

// Backup writes a consistent copy of the database to a new SQLite file. Other
// work goes on meanwhile.
func (s *Service) Backup(ctx context.Context, path string) error {
	return newfile.Write(path, func(partial *os.File) error {
		if s.store.Embedded() {
			return s.store.CopyTo(ctx, partial.Name())
		}
		target, err := store.OpenSQLite(ctx, partial.Name())
		if err != nil {
			return err
		}
		rebuildIndex := func(tx *store.Tx) error { return index.Rebuild(ctx, tx, func(int, int) {}) }
		return cmp.Or(target.CopyFrom(ctx, s.store, rebuildIndex), target.Close())
	})
}
