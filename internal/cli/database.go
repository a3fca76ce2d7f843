package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/cluster"
	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/library"
)

// database is an open database, with the library of the account that the command acts as.
type database struct {
	*engine.Engine
	*library.Library
	// isScratch reports that this is an empty temporary database,
	// used because the named one does not exist.
	isScratch bool
}

// ifMissing says what a command does when its database does not exist.
type ifMissing int

const (
	// create is for a command that may be the first to store something.
	create ifMissing = iota
	// treatAsEmpty prints a warning and creates no file, since the name may be mistyped.
	treatAsEmpty
	// useScratch is treatAsEmpty without the warning.
	useScratch
	refuse
)

// databaseCommand is the work of a command that uses the database.
type databaseCommand func(ctx context.Context, db *database, args []string) error

// withDatabase returns a RunE that opens the database for run.
func (a *app) withDatabase(missing ifMissing, run databaseCommand) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return a.useDatabase(cmd.Context(), missing, func(db *database) error { return run(cmd.Context(), db, args) })
	}
}

// useDatabase opens the database with a.options, calls use, and closes it again.
func (a *app) useDatabase(ctx context.Context, missing ifMissing, use func(*database) error) error {
	location, cleanUp, err := a.locateDatabase(missing)
	if err != nil {
		return err
	}
	if cleanUp != nil {
		defer cleanUp()
	}
	e, err := a.openEngine(ctx, location)
	if err != nil {
		return err
	}
	lib, err := a.chosenLibrary(ctx, e)
	if err == nil {
		err = use(&database{Engine: e, Library: lib, isScratch: cleanUp != nil})
	}
	return cmp.Or(err, e.Close())
}

// addAccountFlag adds --as to every command. An empty name is an unknown one,
// so that a script with an unset variable does not act as the owner.
func (a *app) addAccountFlag(root *cobra.Command) {
	root.PersistentFlags().Func("as", "act as the account with this `name` (default: the owner)", func(name string) error {
		a.as = &name
		return nil
	})
	completeFlag(root, "as", a.completeFrom(accountChoices))
}

// chosenLibrary returns the library of the account that the command acts as.
func (a *app) chosenLibrary(ctx context.Context, e *engine.Engine) (*library.Library, error) {
	if a.as == nil {
		return e.Owner(ctx)
	}
	chosen, err := findAccount(ctx, e.Accounts, *a.as)
	return e.Libraries.ForLocalUser(chosen), err
}

// openEngine is the one place where a database is opened.
func (a *app) openEngine(ctx context.Context, location string) (*engine.Engine, error) {
	open := engine.OpenSQLite
	if cluster.IsURL(location) {
		open = cluster.Open
	} else if scheme, _, found := strings.Cut(location, "://"); found {
		// The rest may hold a password.
		return nil, fmt.Errorf("cannot open a %s:// database; give --db a SQLite file or a postgres:// URL", scheme)
	}
	options := a.options
	if options.OnWait == nil {
		options.OnWait = sync.OnceFunc(func() { fmt.Fprintln(a.stderr, "Waiting for another program that is writing to the database.") })
	}
	e, err := open(ctx, location, options)
	if err != nil {
		return nil, fmt.Errorf("%w; check --db and IDEM_DB", err)
	}
	return e, nil
}

// locateDatabase returns the file or URL to open, and for a scratch file what removes it.
func (a *app) locateDatabase(missing ifMissing) (location string, cleanUp func(), err error) {
	named := cmp.Or(a.db, os.Getenv("IDEM_DB"))
	if location = named; named == "" {
		if location, err = defaultDatabase(); err != nil {
			return "", nil, fmt.Errorf("cannot find your data directory: %w; name a database with --db", err)
		}
	}
	if err := engine.CheckFileName(location); err != nil && !strings.Contains(location, "://") {
		return "", nil, err
	}
	if _, err := os.Stat(location); !errors.Is(err, fs.ErrNotExist) || strings.Contains(location, "://") {
		return location, nil, nil
	}
	switch missing {
	case refuse:
		return "", nil, fmt.Errorf("there is no database at %s; check --db and IDEM_DB", location)
	case treatAsEmpty:
		a.warnf("there is no database at %s yet; 'idem add' or 'idem import' starts one", location)
		fallthrough
	case useScratch:
		scratch, err := os.MkdirTemp("", "idem-")
		return filepath.Join(scratch, "empty.db"), func() { _ = os.RemoveAll(scratch) }, err
	}
	if named == "" {
		err = os.MkdirAll(filepath.Dir(location), 0o700)
	}
	return location, nil, err
}

func defaultDatabase() (path string, err error) {
	dir := os.Getenv("XDG_DATA_HOME")
	switch {
	case filepath.IsAbs(dir): // The XDG specification ignores a relative one.
	case runtime.GOOS == "darwin" || runtime.GOOS == "windows":
		dir, err = os.UserConfigDir()
	default:
		dir, err = os.UserHomeDir()
		dir = filepath.Join(dir, ".local", "share")
	}
	return filepath.Join(dir, "idem", "idem.db"), err
}

// addFetchFlags lets the command line set the limits on the engine's requests.
func (a *app) addFetchFlags(cmd *cobra.Command) {
	cmd.Flags().Var((*timeLimit)(&a.options.Fetch.Timeout), "timeout", "give up on a feed after this long")
	cmd.Flags().Var((*byteSize)(&a.options.Fetch.MaxSize), "max-size", "refuse a feed larger than this")
}

// withIndex is withDatabase for a command that may have to wait for the search index.
func (a *app) withIndex(missing ifMissing, run databaseCommand) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		bar := a.newProgress("Indexing")
		defer bar.clear()
		a.options.IndexProgress = bar.set
		return a.withDatabase(missing, run)(cmd, args)
	}
}
