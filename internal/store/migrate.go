package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math"

	"github.com/pressly/goose/v3"
)

//go:embed migrations
var migrations embed.FS

const versionsTable = "schema_versions"

// Schema names the migrations of one kind of database.
type Schema struct {
	folder  string
	dialect goose.Dialect
}

// SQLiteSchema is the schema of a database in a file.
var SQLiteSchema = Schema{"migrations/sqlite", goose.DialectSQLite3}

// PostgresSchema is the schema of a database on a PostgreSQL server.
var PostgresSchema = Schema{"migrations/postgres", goose.DialectPostgres}

// ErrTooNew means that a later version of Idem has migrated the database.
var ErrTooNew = errors.New("it was written by a newer version of Idem; upgrade this program")

// Migrate brings a database up to date, and refuses one that is newer than this program.
func Migrate(ctx context.Context, db *sql.DB, schema Schema) error {
	return migrateTo(ctx, db, schema, latestVersion)
}

// latestVersion asks for every migration.
const latestVersion = math.MaxInt64

func migrateTo(ctx context.Context, db *sql.DB, schema Schema, version int64) error {
	files, err := fs.Sub(migrations, schema.folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(schema.dialect, db, files,
		goose.WithTableName(versionsTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	// A step may fail because another process has just applied it, which is not an error.
	for previous := int64(-1); ; {
		current, target, versionErr := provider.GetVersions(ctx)
		switch {
		case versionErr != nil:
			return versionErr
		case current > target:
			return fmt.Errorf("%w (its format is %d, and this program knows %d)", ErrTooNew, current, target)
		case current >= min(target, version):
			return nil
		case current == previous:
			return fmt.Errorf("migrating it: %w", err)
		}
		previous = current
		_, err = provider.UpTo(ctx, version)
	}
}
