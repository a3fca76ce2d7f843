package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/opml"
	"github.com/idemfeed/idem/internal/terminal"
)

const folderAdvice = "'idem folder' lists the folders"

func (a *app) folderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "folder",
		Aliases: []string{"folders"},
		Short:   "List, rename and remove folders",
		Long: `A folder exists while a feed is in it: 'idem add' and 'idem edit' put feeds
there. A slash separates levels, as in News/Local.

Views, rules, shares and hooks follow a folder that is renamed. If one of them
would then get more feeds, rename and remove name those feeds and ask first.`,
		Example: `  idem folder
  idem folder rename Tech Work/Tech`,
	}
	collection[library.Folder]{
		one: "folder", many: "folders", advice: "'idem edit FEED --add-folder NAME' makes one",
		load:    func(ctx context.Context, db *database) ([]library.Folder, error) { return db.Folders(ctx) },
		columns: []terminal.Column{{Title: "FEEDS", Right: true}, {Title: "UNREAD", Right: true}, {Title: "FOLDER", Shrink: 1}},
		cells:   func(f library.Folder) []string { return []string{decimal(f.Feeds), decimal(f.Unread), f.Name} },
	}.attach(a, cmd)
	cmd.AddCommand(a.folderRenameCommand(), a.folderRemoveCommand())
	return cmd
}

func (a *app) folderRenameCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "rename OLD NEW",
		Short:             "Rename a folder, with those below it",
		Example:           "  idem folder rename Tech Work/Tech",
		Args:              takesArgs(2, 2),
		ValidArgsFunction: a.completeFrom(folderChoices),
	}
	confirmer := a.newConfirmer(cmd)
	cmd.RunE = a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
		if len(opml.SplitFolder(args[1])) == 0 {
			return errors.New("a folder needs a name; 'idem folder remove' removes one")
		}
		return renameFolder(ctx, db, confirmer, args[0], args[1])
	})
	return cmd
}

func (a *app) folderRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "remove NAME",
		Short:             "Remove a folder, and keep its feeds",
		Example:           "  idem folder remove Tech",
		Args:              takesArgs(1, 1),
		ValidArgsFunction: firstOnly(a.completeFrom(folderChoices)),
	}
	confirmer := a.newConfirmer(cmd)
	cmd.RunE = a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
		return renameFolder(ctx, db, confirmer, args[0], "")
	})
	return cmd
}

func renameFolder(ctx context.Context, db *database, c *confirmer, from, to string) error {
	return ifNotFound(c.run(ctx, db, func(lib *library.Library) error { return lib.RenameFolder(ctx, from, to) }), folderAdvice)
}
