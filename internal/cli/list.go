package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

// terminalLimit is how many entries a terminal gets unless --limit says otherwise.
const terminalLimit = 50

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [--all] [--json | --format FORMAT]",
		Short: "List the unread entries",
		Long: `List prints the unread entries, newest first. An article that several feeds
carry is listed once. After its key an entry has the marks N (unread),
U (edited since it was read), * (starred) and D (deleted by its publisher).

With --format it writes a clean feed: each article once, even with --all, under
an id that never changes.`,
		Example: `  idem list
  idem list --folder News --limit 10
  idem list --all --json | jq -r .link
  idem list --all --folder News --format atom > news.xml`,
		Args:              takesArgs(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var filter model.Filter
	flags := cmd.Flags()
	flags.BoolVar(&filter.Copies, "all", false, "also read and muted entries, and every copy")
	flags.BoolVar(&filter.Starred, "starred", false, "the starred entries, read or not")
	flags.BoolVar(&filter.Updated, "updated", false, "the entries that were edited since you read them")
	flags.BoolVar(&filter.Deleted, "deleted", false, "the entries that their publishers deleted")
	l := a.newListing(cmd)
	cmd.RunE = a.withIndex(treatAsEmpty, func(ctx context.Context, db *database, _ []string) error {
		filter.Unread = !filter.Copies && !filter.Starred && !filter.Updated && !filter.Deleted
		return l.run(ctx, db, filter)
	})
	return cmd
}

// listing prints entries as the flags that list and search share ask for.
type listing struct {
	*app
	cmd    *cobra.Command
	scope  *scope
	limit  uint32
	oldest bool
	asJSON *bool
	// format, unless empty, asks for a clean feed.
	format feed.Format
}

// newListing returns a listing, and adds its flags to cmd.
func (a *app) newListing(cmd *cobra.Command) *listing {
	l := &listing{app: a, cmd: cmd, scope: a.newScope(cmd), asJSON: addJSONFlag(cmd, "entry")}
	cmd.Flags().Uint32VarP(&l.limit, "limit", "n", 0, "at most `N` entries, or all with 0 (default "+decimal(terminalLimit)+" on a terminal)")
	cmd.Flags().BoolVar(&l.oldest, "oldest-first", false, "begin with the oldest entry")
	cmd.Flags().Func("format", "write a clean feed in this `format`: atom, rss or json", func(name string) (err error) {
		l.format, err = clean.ParseFormat(name)
		return err
	})
	completeFlag(cmd, "format", cobra.FixedCompletions([]string{"atom", "rss", "json"}, cobra.ShellCompDirectiveNoFileComp))
	markConflicting(cmd, "json", "format")
	return l
}

// narrow returns filter with what the flags add to it.
func (l *listing) narrow(ctx context.Context, db *database, filter model.Filter) (model.Filter, error) {
	filter.Limit = int(l.limit)
	if l.oldest {
		filter.Order = model.OldestFirst
	}
	return l.scope.narrow(ctx, db, filter)
}

func (l *listing) run(ctx context.Context, db *database, filter model.Filter) error {
	filter, err := l.narrow(ctx, db, filter)
	if err != nil {
		return err
	}
	if l.format != "" {
		return l.scope.advise(l.printCleanFeed(ctx, db, filter, l.format))
	}
	if *l.asJSON {
		return l.each(ctx, db, filter, func(entry model.Entry) error { return l.printJSON(entry) })
	}
	cut := !l.cmd.Flags().Changed("limit") && terminal.Columns(l.rawStdout) > 0
	if cut {
		filter.Limit = terminalLimit
	}
	listed, table := 0, l.newEntryTable()
	err = l.each(ctx, db, filter, func(entry model.Entry) error {
		listed++
		return table.Add(entryCells(entry)...)
	})
	if err != nil {
		return err
	}
	if err := table.Flush(); err != nil {
		return err
	}
	switch {
	case listed == 0 && filter.Unread:
		l.notef("No unread entries.")
	case listed == 0:
		l.notef("No entries.")
	case cut && listed == terminalLimit:
		return l.noteRest(ctx, db, filter)
	}
	return nil
}

func (l *listing) each(ctx context.Context, db *database, filter model.Filter, visit func(model.Entry) error) error {
	for entry, err := range db.Entries(ctx, filter) {
		if err != nil {
			return l.scope.advise(err)
		}
		if err := visit(entry); err != nil {
			return err
		}
	}
	return nil
}

// noteRest prints how many entries terminalLimit has left out.
func (l *listing) noteRest(ctx context.Context, db *database, filter model.Filter) error {
	const maxCounted = 10_000 // counting costs time for each entry
	filter.Limit = terminalLimit + maxCounted + 1
	total, err := db.Count(ctx, filter)
	if rest := total - terminalLimit; rest > maxCounted {
		l.notef("… and over %d more; --limit 0 lists them all.", maxCounted)
	} else if rest > 0 {
		l.notef("… and %d more; --limit 0 lists them all.", rest)
	}
	return err
}

func (a *app) newEntryTable() *terminal.Table {
	return a.newTable(keyColumn, terminal.Column{}, terminal.Column{Title: "DATE"}, feedColumn, titleColumn)
}

func entryCells(entry model.Entry) []string {
	var marks string
	switch {
	case entry.Status == model.StatusDeleted:
		marks = "D"
	case entry.Updated:
		marks = "U"
	case !entry.Read:
		marks = "N"
	}
	if entry.Starred {
		marks += "*"
	}
	return []string{decimal(entry.Key), marks, day(entry.Date), entry.FeedTitle, entry.Heading()}
}
