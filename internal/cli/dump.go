package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/newfile"
	"github.com/idemfeed/idem/internal/terminal"
)

func (a *app) dumpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "dump [FILE]",
		Short: "Write the whole database in a form that restore reads",
		Long: `Dump writes all that the database holds at one moment to a new file, or to
standard output. Restore reads it into SQLite or PostgreSQL. Other commands and
servers can keep running.

A dump holds the passwords of feeds and the secrets of shares and hooks.`,
		Example: `  idem dump idem.dump
  idem dump | gzip > idem.dump.gz
  idem dump | idem restore --db postgres://idem@localhost/idem -`,
		Args: takesArgs(0, 1),
		RunE: a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
			bar := a.newProgress("Dumping")
			defer bar.clear()
			if len(args) == 1 && args[0] != "-" {
				return newfile.Write(args[0], func(file *os.File) error { return db.Maintenance.Dump(ctx, file, bar.set) })
			}
			if terminal.Columns(a.rawStdout) > 0 {
				return usagef("a dump is not for a terminal; name a file, or pipe it")
			}
			return db.Maintenance.Dump(ctx, a.stdout, bar.set)
		}),
	}
}

func (a *app) restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill an empty database from a dump",
		Long: `Restore reads the output of dump, from a file or from "-" for standard input.
Keys, cursors, tokens and what you have read all stay the same.

It refuses a database that is not empty, and stores nothing of a dump that is
cut off or damaged.`,
		Example: `  idem restore --db postgres://idem@localhost/idem idem.dump
  gunzip < idem.dump.gz | idem restore --db new.db -`,
		Args: takesArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "-" {
				return a.restore(cmd.Context(), "standard input", a.stdin)
			}
			file, err := os.Open(args[0])
			if err != nil {
				return readError(args[0], err)
			}
			defer func() { _ = file.Close() }()
			return a.restore(cmd.Context(), args[0], file)
		},
	}
}

func (a *app) restore(ctx context.Context, name string, source io.Reader) error {
	// A read from a terminal or a pipe cannot be interrupted, so it
	// goes through an io.Pipe that can be closed.
	dump, decoded := io.Pipe()
	defer context.AfterFunc(ctx, func() { decoded.CloseWithError(ctx.Err()) })()
	defer func() { _ = dump.Close() }()
	go func() {
		_, err := io.Copy(decoded, decodeText(source))
		decoded.CloseWithError(err)
	}()
	return a.useDatabase(ctx, create, func(db *database) error {
		rows, indexed := a.newProgress("Restoring"), a.newProgress("Indexing")
		err := db.Maintenance.Restore(ctx, dump, rows.set, indexed.set)
		rows.clear()
		indexed.clear()
		if err != nil {
			return fmt.Errorf("cannot restore from %s: %w", name, err)
		}
		a.notef("Restored the database from %s.", name)
		return nil
	})
}
