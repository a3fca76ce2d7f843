package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

const viewAdvice = "'idem view' lists the views"

var queryColumn = terminal.Column{Title: "QUERY"}

func (a *app) viewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "view",
		Aliases: []string{"views"},
		Short:   "List, save and remove views",
		Long: `A view is a query with a name; 'idem search --help' gives the language.
'idem list --view NAME' lists its unread entries.`,
		Example: `  idem view add Harbour 'ferry OR ferries after:2w'
  idem list --view Harbour`,
	}
	collection[model.View]{
		one: "view", many: "views", advice: "'idem view add NAME QUERY' saves one",
		load:    func(ctx context.Context, db *database) ([]model.View, error) { return db.Views(ctx) },
		columns: []terminal.Column{{Title: "VIEW"}, queryColumn},
		cells:   func(v model.View) []string { return []string{v.Name, v.Query} },
	}.attach(a, cmd)
	cmd.AddCommand(&cobra.Command{
		Use:               "add NAME QUERY...",
		Short:             "Save a query under a name, in place of any that had it",
		Example:           "  idem view add Harbour 'ferry OR ferries after:2w'",
		Args:              takesArgs(2, unlimited),
		ValidArgsFunction: firstOnly(a.completeFrom(viewChoices)),
		RunE: a.withDatabase(create, func(ctx context.Context, db *database, args []string) error {
			return db.SaveView(ctx, model.View{Name: args[0], Query: queryOf(args[1:])})
		}),
	}, &cobra.Command{
		Use:               "remove NAME",
		Short:             "Remove a view",
		Example:           "  idem view remove Harbour",
		Args:              takesArgs(1, 1),
		ValidArgsFunction: firstOnly(a.completeFrom(viewChoices)),
		RunE: a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
			return ifNotFound(db.RemoveView(ctx, args[0]), viewAdvice)
		}),
	})
	return cmd
}
