package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/library"
)

type importFlags struct {
	from, user string
	asJSON     bool
}

func (a *app) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import [--from READER] SOURCE",
		Short: "Bring feeds, entries and marks from another reader, or feeds from OPML",
		Long: `Import takes the feeds, folders, entries, read marks and stars of another reader:

  --from miniflux URL     a Miniflux server, with its feeds' settings and rules
  --from greader URL      FreshRSS, or another server of the Google Reader API
  --from newsboat CACHE   newsboat's cache.db, and its urls file

The password is asked for, or is the first line of standard input. For Miniflux
without --user, that is an API key.

Without --from, SOURCE is OPML or the output of 'idem export --all': a file, a
URL, or "-" for standard input.

Import changes nothing in the other reader, and polls no feed: 'idem sync' does.
At the end it lists what it could not import. Run it again to resume after an
interruption, or to bring what has changed.`,
		Example: `  idem import --from miniflux --user ann https://miniflux.example.org
  idem import --from greader --user ann https://example.org/api/greader.php
  idem import --from newsboat ~/.newsboat/cache.db
  idem import subscriptions.opml && idem sync`,
		Args: takesArgs(1, 1),
	}
	var flags importFlags
	cmd.Flags().StringVar(&flags.from, "from", "", "the `reader` to import from: miniflux, greader or newsboat")
	cmd.Flags().StringVar(&flags.user, "user", "", "your user `name` on that reader's server")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print the counts as a JSON object")
	completeFlag(cmd, "from", cobra.FixedCompletions(
		[]string{string(importer.Miniflux), string(importer.GoogleReader), string(importer.Newsboat)}, cobra.ShellCompDirectiveNoFileComp))
	loader := a.newLoader(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// The source is opened first, so that one which is refused leaves no new database behind.
		source, err := a.openSource(cmd.Context(), flags, loader, args[0])
		if err != nil {
			return err
		}
		defer source.Close()
		return a.useDatabase(cmd.Context(), create, func(db *database) error { return a.importSource(cmd.Context(), db, source, flags.asJSON) })
	}
	return cmd
}

func (a *app) openSource(ctx context.Context, flags importFlags, loader *loader, name string) (source *importer.Source, err error) {
	kind := importer.Kind(strings.ToLower(flags.from))
	if kind == "freshrss" {
		kind = importer.GoogleReader
	}
	switch {
	case kind == importer.Miniflux, kind == importer.GoogleReader:
		source, err = a.connectToReader(ctx, importer.Login{Kind: kind, Address: name, User: flags.user})
	case kind != "" && kind != importer.Newsboat:
		return nil, usagef("there is no reader %q; give miniflux, greader or newsboat", flags.from)
	case flags.user != "":
		return nil, usagef("--user goes with --from miniflux or --from greader")
	case kind == importer.Newsboat:
		source, err = importer.OpenNewsboat(ctx, name, newsboatURLFiles(name)...)
	default:
		source, err = loader.openImport(ctx, name)
	}
	if _, isUsage := errors.AsType[usageError](err); err == nil || isUsage {
		return source, err
	}
	return nil, fmt.Errorf("%w; nothing was imported", err)
}

func (a *app) connectToReader(ctx context.Context, login importer.Login) (*importer.Source, error) {
	address, err := fetch.ParseAddress(login.Address)
	if err != nil {
		return nil, err
	}
	if login.User == "" {
		login.User = address.Username
	}
	if login.User == "" && login.Kind == importer.GoogleReader {
		return nil, usagef("give your user name on that server with --user")
	}
	if address.Password == "" {
		who := login.User
		if who == "" {
			who = "Miniflux (an API key)"
		}
		if login.Password, err = a.readPassword(ctx, who); err != nil {
			return nil, err
		}
	}
	return importer.Connect(ctx, login)
}

// newsboatURLFiles returns where the urls file of a cache may be: beside it, or
// for a cache in ~/.local/share/newsboat, in ~/.config/newsboat.
func newsboatURLFiles(cache string) []string {
	dir, _ := filepath.Abs(filepath.Dir(cache)) // OpenNewsboat reports a failure
	files := []string{filepath.Join(dir, "urls")}
	if home, found := strings.CutSuffix(dir, filepath.FromSlash("/.local/share/newsboat")); found {
		files = append(files, filepath.Join(home, ".config", "newsboat", "urls"))
	}
	return files
}

// openImport opens OPML or an export. A local export is read as it is imported, so its size has no limit.
func (l *loader) openImport(ctx context.Context, name string) (*importer.Source, error) {
	read := func() (*importer.Source, error) { return importer.ReadFile(l.stdin, int64(l.maxSize)) }
	if info, err := os.Stat(name); name == "-" {
		name = "standard input"
	} else if err == nil && !info.IsDir() {
		read = func() (*importer.Source, error) { return importer.OpenFile(name, int64(l.maxSize)) }
	} else {
		doc, err := l.load(ctx, name)
		if err != nil {
			return nil, err
		}
		name, read = doc.name, func() (*importer.Source, error) {
			return importer.ReadFile(bytes.NewReader(doc.data), int64(l.maxSize))
		}
	}
	source, err := cancellableRead(ctx, read)
	switch {
	case errors.Is(err, importer.ErrTooLarge):
		return nil, l.tooLarge(name)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if source.Pages == nil {
		for i, warning := range source.Warnings {
			source.Warnings[i] = name + ": " + warning
		}
	}
	return source, nil
}

// progressLines is after how many entries a line of progress is written where no bar can be drawn.
const progressLines = 10_000

func (a *app) importSource(ctx context.Context, db *database, source *importer.Source, asJSON bool) error {
	bar, reported := a.newProgress("Importing"), 0
	imported, err := db.ImportFrom(ctx, source, func(progress library.Imported) {
		if bar.set(progress.Done, progress.Total); bar.bar == nil && progress.Done-reported >= progressLines {
			a.notef("Read %d of %d entries.", progress.Done, max(progress.Total, progress.Done))
			reported = progress.Done
		}
	})
	bar.clear()
	switch {
	case err != nil && imported.Added+imported.Already == 0:
		return fmt.Errorf("%w; nothing was imported", err)
	case asJSON:
		err = errors.Join(err, a.printJSON(imported))
	default:
		a.printImported(imported, source.Pages != nil)
	}
	for _, warning := range imported.Warnings {
		a.warnf("%s", warning)
	}
	if err != nil {
		a.notef("The import is not complete. What it has stored stays; run it again to go on.")
	} else if imported.Added > 0 && !asJSON {
		a.notef("Run 'idem sync' to fetch the entries that the feeds list now.")
	}
	return err
}

func (a *app) printImported(imported library.Imported, hasEntries bool) {
	parts := []string{count(imported.Added, "feed", "feeds")}
	if entries := count(imported.Entries, "entry", "entries"); imported.Entries > 0 {
		parts = append(parts, fmt.Sprintf("%s (%d unread, %d starred)", entries, imported.Unread, imported.Starred))
	} else if hasEntries {
		parts = append(parts, entries)
	}
	if imported.Rules > 0 {
		parts = append(parts, count(imported.Rules, "rule", "rules"))
	}
	if imported.Views > 0 {
		parts = append(parts, count(imported.Views, "view", "views"))
	}
	a.printf("Imported %s", strings.Join(parts, ", "))
	if imported.Changed > 0 {
		a.printf("; %s changed", count(imported.Changed, "earlier entry", "earlier entries"))
	}
	if imported.Already > 0 && hasEntries {
		a.printf("; you followed %s already", count(imported.Already, "feed", "feeds"))
	} else if imported.Already > 0 {
		a.printf("; you followed %d already", imported.Already)
	}
	a.printf(".\n")
	if imported.Duplicates > 0 {
		a.printf("Merged %s that the other reader had stored.\n", count(imported.Duplicates, "duplicate", "duplicates"))
	}
}
