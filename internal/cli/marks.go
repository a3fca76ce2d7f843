package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

// markCommand returns a command that marks entries, and then prints a message with the word done.
func (a *app) markCommand(name string, mark library.Mark, short, done string) *cobra.Command {
	return &cobra.Command{
		Use:               name + " KEY...",
		Short:             short,
		Example:           "  idem " + name + " 17 18",
		Args:              takesArgs(1, unlimited),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withKeys(func(ctx context.Context, db *database, keys []model.Key) error {
			keys = slices.Compact(slices.Sorted(slices.Values(keys)))
			if err := db.Mark(ctx, mark, keys...); err != nil {
				return err
			}
			a.printf(done+"\n", count(len(keys), "entry", "entries"))
			return nil
		}),
	}
}

func (a *app) unreadCommand() *cobra.Command {
	return a.markCommand("unread", library.Unread, "Mark entries unread", "Marked %s unread.")
}

func (a *app) starCommand() *cobra.Command {
	return a.markCommand("star", library.Star, "Star entries, which keeps them permanently", "Starred %s.")
}

func (a *app) unstarCommand() *cobra.Command {
	return a.markCommand("unstar", library.Unstar, "Remove the star from entries", "Unstarred %s.")
}

func (a *app) readCommand() *cobra.Command {
	cmd := a.markCommand("read", library.Read, "Mark entries read", "Marked %s read.")
	cmd.Use = "read {KEY... | --all | --undo BATCH}"
	cmd.Long = `Read marks the given entries read, and with them the copies that have the same
text. In place of keys, the options select unread entries; that can be undone.`
	cmd.Example = `  idem read 17 18
  idem read --folder News --query before:7d
  idem read --all`
	var filter model.Filter
	flags, scope := cmd.Flags(), a.newScope(cmd)
	all := flags.Bool("all", false, "every unread entry")
	flags.StringVar(&filter.Query, "query", "", "only those that this `query` selects; see 'idem search --help'")
	flags.BoolVar(&filter.Updated, "updated", false, "the entries that were edited since you read them")
	undo := flags.Uint32("undo", 0, "take back the marks of this `batch`")
	selects := func() bool { return *all || scope.given() || filter.Query != "" || filter.Updated }
	cmd.Args = func(_ *cobra.Command, args []string) error {
		modes := slices.DeleteFunc([]bool{len(args) > 0, selects(), flags.Changed("undo")}, func(given bool) bool { return !given })
		if len(modes) != 1 {
			return usagef("give keys, or options that select entries, or --undo")
		}
		return nil
	}
	byKey := cmd.RunE
	inBulk := a.withIndex(refuse, func(ctx context.Context, db *database, _ []string) error {
		if !selects() {
			return a.undoRead(ctx, db, model.Batch(*undo))
		}
		filter, err := scope.narrow(ctx, db, filter)
		if err != nil {
			return err
		}
		return scope.advise(a.readAll(ctx, db, filter))
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return byKey(cmd, args)
		}
		return inBulk(cmd, args)
	}
	return cmd
}

func (a *app) readAll(ctx context.Context, db *database, filter model.Filter) error {
	batch, marked, err := db.MarkAllRead(ctx, filter)
	if err == nil || marked > 0 {
		a.printf("Marked %s read.\n", count(marked, "entry", "entries"))
	}
	if marked > 0 {
		a.notef("'idem read --undo %d' takes that back.", batch)
	}
	return err
}

func (a *app) undoRead(ctx context.Context, db *database, batch model.Batch) error {
	marked, err := db.Undo(ctx, batch)
	if err != nil {
		return err
	}
	if marked == 0 {
		return model.NotFoundf("no entry is read as part of batch %d; 'idem unread KEY' marks one by one", batch)
	}
	a.printf("Took back the marks of %s.\n", count(marked, "entry", "entries"))
	return nil
}
