package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/maintenance"
	"github.com/idemfeed/idem/internal/query"
)

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the database, even while it is in use",
		Long: `Backup writes a consistent copy of the database to a new SQLite file, while syncs
or the server run. The copy is a database like any other: name it with --db.
It holds the passwords of feeds, so only you can read it.`,
		Example: "  idem backup idem-backup.db",
		Args:    takesArgs(1, 1),
		RunE: a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
			if args[0] == "-" || args[0] == "" {
				return usagef("a backup needs the name of a file")
			}
			if err := db.Maintenance.Backup(ctx, args[0]); err != nil {
				return fmt.Errorf("no backup was made: %w", err)
			}
			a.printf("Wrote %s\n", args[0])
			return nil
		}),
	}
}

func (a *app) pruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune {--before WHEN | --auto AGE}",
		Short: "Drop the text of old entries, to save space",
		Long: `Prune drops the text of the read entries that were last new or edited before a
date, or longer ago than an age in h, d, w, m or y. That cannot be undone.

It spares starred entries and those that their feed still lists. Titles, links
and ids stay, with enough to recognise an entry that returns.

With --auto, the server and 'idem sync' do so once a day from then on, until
--auto off.`,
		Example: `  idem prune --before 6m --dry-run
  idem prune --before 2025-01-01 --unread
  idem prune --auto 6m`,
		Args:              takesArgs(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var pruning maintenance.Pruning
	before := cmd.Flags().String("before", "", "a `date` such as 2025-01-01, or an age such as 90d")
	auto := cmd.Flags().String("auto", "", "prune read entries of this `age` every day, or off")
	cmd.Flags().BoolVar(&pruning.Unread, "unread", false, "also drop the text of unread entries")
	cmd.Flags().BoolVar(&pruning.DryRun, "dry-run", false, "only say how many entries that would be")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if !cmd.Flags().Changed("before") && !cmd.Flags().Changed("auto") {
			return usagef("say which entries are old: --before 6m prunes them now, and --auto 6m every day")
		}
		return nil
	}
	markConflicting(cmd, "auto", "before", "unread", "dry-run")
	cmd.RunE = a.withDatabase(refuse, func(ctx context.Context, db *database, _ []string) error {
		if cmd.Flags().Changed("auto") {
			return a.setAutoPruning(ctx, db, *auto)
		}
		var ok bool
		if pruning.Before, ok = query.ParseDate(*before, time.Now()); !ok {
			return usagef("--before: %q is neither a date such as 2025-01-01 nor an age such as 90d", *before)
		}
		pruned, err := db.Maintenance.Prune(ctx, pruning)
		if err != nil {
			return err
		}
		verb := "Dropped"
		if pruning.DryRun {
			verb = "Would drop"
		}
		a.printf("%s the text of %s from before %s.\n", verb, count(pruned, "entry", "entries"), minute(pruning.Before))
		return nil
	})
	return cmd
}

func (a *app) setAutoPruning(ctx context.Context, db *database, age string) error {
	report := "Read entries of all accounts lose their text after " + age + "."
	if age == "off" || age == "" {
		age, report = "", "Automatic pruning is off."
	}
	err := db.Maintenance.SetPruneAfter(ctx, age)
	if err == nil {
		a.printf("%s\n", report)
	}
	return err
}
