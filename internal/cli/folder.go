package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/terminal"
)

const folderAdvice = "'idem folder' lists the folders"

// folderRow counts what is in a folder and the folders below it.
type folderRow struct {
	Name   string `json:"name"`
	Feeds  int    `json:"feeds"`
	Unread int    `json:"unread"`
}

func (a *app) folderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "folder",
		Aliases: []string{"folders"},
		Short:   "List, rename and remove folders",
		Long: `A folder exists while a feed is in it: 'idem add' and 'idem edit' put feeds
there. A slash separates levels, as in News/Local.`,
		Example: `  idem folder
  idem folder rename Tech Work/Tech`,
	}
	collection[folderRow]{
		one: "folder", many: "folders", advice: "'idem edit FEED --add-folder NAME' makes one",
		load:    folderRows,
		columns: []terminal.Column{{Title: "FEEDS", Right: true}, {Title: "UNREAD", Right: true}, {Title: "FOLDER", Shrink: 1}},
		cells:   func(f folderRow) []string { return []string{decimal(f.Feeds), decimal(f.Unread), f.Name} },
	}.attach(a, cmd)
	cmd.AddCommand(&cobra.Command{
		Use:               "rename OLD NEW",
		Short:             "Rename a folder, with those below it",
		Example:           "  idem folder rename Tech Work/Tech",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: a.completeFrom(folderChoices),
		RunE: a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
			if strings.Trim(args[1], "/ \t") == "" {
				return errors.New("a folder needs a name; 'idem folder remove' removes one")
			}
			return ifNotFound(db.RenameFolder(ctx, args[0], args[1]), folderAdvice)
		}),
	}, &cobra.Command{
		Use:               "remove NAME",
		Short:             "Remove a folder, and keep its feeds",
		Example:           "  idem folder remove Tech",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: firstOnly(a.completeFrom(folderChoices)),
		RunE: a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
			return ifNotFound(db.RenameFolder(ctx, args[0], ""), folderAdvice)
		}),
	})
	return cmd
}

func folderRows(ctx context.Context, db *database) ([]folderRow, error) {
	counts, err := db.Counts(ctx)
	if err != nil {
		return nil, err
	}
	feeds, err := db.Feeds(ctx)
	var rows []folderRow
	for _, name := range library.FoldersOf(feeds) {
		row := folderRow{Name: name, Unread: counts.Folders[name]}
		for _, f := range feeds {
			if f.InFolder(name) {
				row.Feeds++
			}
		}
		rows = append(rows, row)
	}
	return rows, err
}
