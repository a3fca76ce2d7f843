package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

func (a *app) editCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "edit FEED...",
		Short: "Change a feed's title, folders, login and other settings",
		Long: `Edit changes what the options name, and leaves the rest. --folder replaces the
feed's folders. An empty value, as in --title '' or --user '', removes a
setting, and =false, as in --paused=false, switches one off. --header 'NAME:'
removes one header, and --header '' all.

` + passwordHelp,
		Example: `  idem edit 3 --title "Bees" --add-folder Garden
  idem edit 3 --interval 30m --hidden
  idem edit https://example.org/feed.xml --strict`,
		Args:              takesArgs(1, unlimited),
		ValidArgsFunction: a.completeFrom(feedChoices),
	}
	flags, confirmer := a.newSettingFlags(cmd), a.newConfirmer(cmd)
	addFolders := cmd.Flags().StringArray("add-folder", nil, "put it in this `folder` too")
	removeFolders := cmd.Flags().StringArray("remove-folder", nil, "take it out of this `folder`")
	for _, flag := range []string{"add-folder", "remove-folder"} {
		completeFlag(cmd, flag, a.completeFrom(folderChoices))
		markConflicting(cmd, flag, "folder")
	}
	cmd.RunE = a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
		feeds, err := findFeeds(ctx, db, args)
		if err != nil {
			return err
		}
		for _, folder := range *removeFolders {
			if !slices.ContainsFunc(feeds, func(f model.Subscription) bool { return slices.Contains(f.Folders, folder) }) {
				return fmt.Errorf("%s is not in a folder %q; 'idem feeds' shows its folders", nameOf(feeds[0]), folder)
			}
		}
		settings, err := flags.settings(ctx, len(feeds))
		if err != nil {
			return err
		}
		refile := len(*addFolders)+len(*removeFolders) > 0
		if settings == (model.Settings{}) && !refile {
			return usagef("say what to change, as with --title, --folder or --strict")
		}
		for _, f := range feeds {
			if refile {
				kept := slices.DeleteFunc(f.Folders, func(folder string) bool { return slices.Contains(*removeFolders, folder) })
				settings.Folders = new(slices.Concat(kept, *addFolders))
			}
			id := f.ID
			err := confirmer.run(ctx, db, func(lib *library.Library) (err error) {
				f, err = lib.Edit(ctx, id, settings)
				return err
			})
			if err != nil {
				return err
			}
			a.printf("Changed %s.\n", nameOf(f))
		}
		return nil
	})
	return cmd
}

func (a *app) moveCommand() *cobra.Command {
	var confirmer *confirmer
	cmd := &cobra.Command{
		Use:   "move FEED [URL]",
		Short: "Give a feed a new address, and keep its history",
		Long: `Move polls a feed at a new address from the next sync on. Its entries are still
recognised, and stay read or starred. Without a URL, it accepts the address that
the feed itself announces, which 'idem feeds' shows. Given a web page, it finds
the page's feed.

If you already follow the new address, it asks before it merges the two
subscriptions. A permanent redirect moves a feed by itself.`,
		Example:           "  idem move https://example.org/rss https://example.net/feed.xml",
		Args:              takesArgs(1, 2),
		ValidArgsFunction: firstOnly(a.completeFrom(feedChoices)),
		RunE: a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
			f, err := findFeed(ctx, db, args[0])
			if err != nil {
				return err
			}
			target := f.OfferedMove
			if len(args) > 1 {
				target = args[1]
			} else if target == "" {
				return fmt.Errorf("%s announces no new address; give one after it", nameOf(f))
			}
			if !strings.ContainsAny(target, ".:/") { // a number or title would be parsed as a host name
				return fmt.Errorf("%q is no address; give the feed's new URL", target)
			}
			if target, err = db.FindMoveTarget(ctx, f.ID, target); err != nil {
				return err
			}
			var moved model.Subscription
			err = confirmer.run(ctx, db, func(lib *library.Library) (err error) {
				moved, err = lib.Move(ctx, f.ID, target)
				return err
			})
			if err != nil {
				return err
			}
			if moved.ID != f.ID {
				a.printf("Joined %s to %s, which has that address.\n", nameOf(f), nameOf(moved))
			} else {
				a.printf("Moved %s to %s\n", nameOf(f), moved.Address)
			}
			return nil
		}),
	}
	confirmer = a.newConfirmer(cmd)
	return cmd
}

func (a *app) removeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove FEED...",
		Short: "Unsubscribe from feeds",
		Long: `Remove unsubscribes, and forgets the feed's password, headers and proxy. Starred
entries stay. If you add the feed again, what you had read is still read.`,
		Example: `  idem remove https://example.org/feed.xml
  idem remove 3 "Harbour Bees"`,
		Args:              takesArgs(1, unlimited),
		ValidArgsFunction: a.completeFrom(feedChoices),
		RunE: a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
			feeds, err := findFeeds(ctx, db, args)
			if err != nil {
				return err
			}
			if err := db.Remove(ctx, feedIDs(feeds)...); err != nil {
				return err
			}
			for _, f := range feeds {
				a.printf("Removed %s at %s\n", nameOf(f), f.Address)
			}
			return nil
		}),
	}
}
