package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/model"
)

func (a *app) splitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "split KEY [REVISION]",
		Short: "Take a revision out of an entry, as an entry of its own",
		Long: `Split undoes a match that was wrong. The revision, by default the latest edit,
and all after it get a key of their own, and later polls keep the two entries
apart. 'idem history' shows the revisions with their numbers.`,
		Example: `  idem split 17
  idem split 17 2`,
		Args:              takesArgs(1, 2),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
			keys, err := existingKeys(ctx, db, args[:1])
			revision := 0
			if err == nil && len(args) > 1 {
				revision, err = parseNumber[int](args[1], "revision")
			}
			if err != nil {
				return err
			}
			split, err := db.Split(ctx, keys[0], revision)
			if err == nil {
				a.printf("Split entry %d off entry %d.\n", split, keys[0])
			}
			return err
		}),
	}
}

func (a *app) mergeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "merge KEY KEY",
		Short: "Join two entries that are one",
		Long: `Merge joins two entries of one feed under the older key, and later polls respect
that. The other key still leads to the entry. It has the revisions and ids of
both, and is read or starred if either was.`,
		Example:           "  idem merge 17 42",
		Args:              takesArgs(2, 2),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withKeys(func(ctx context.Context, db *database, keys []model.Key) error {
			merged, err := db.Merge(ctx, keys[0], keys[1])
			if err == nil {
				a.printf("Merged entries %d and %d as entry %d.\n", keys[0], keys[1], merged)
			}
			return err
		}),
	}
}
