package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

const viewAdvice = "'idem view' lists the views"

var queryColumn = terminal.Column{Title: "QUERY"}

func (a *app) searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search QUERY...",
		Short: "Find entries, read or not",
		Long: `Search lists the entries that match every part of a query, newest first.

  tide  "low tide"  tid*                  a word, a phrase, the start of a word
  title:tide  url:example.org/sport       in one field; also text:, author:,
                                          category:, comments: and html:
  title:/^(ad|promo)\b/                   a regular expression
  feed:NAME  folder:NAME                  where it comes from
  has:audio  has:video  has:picture  has:enclosure
  is:unread  is:read  is:starred  is:updated  is:future
  after:2026-03-01  before:7d             a date, or an age in h, d, w, m or y
  ebb OR (spring tide)                    either one
  -moon  -(is:read OR has:audio)          what must not match

Put -- before a query that starts with a minus sign.`,
		Example: `  idem search '"low tide" after:2w'
  idem search 東京 is:unread`,
		Args:              takesArgs(1, unlimited),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	copies := cmd.Flags().Bool("all", false, "list every copy of an article")
	l := a.newListing(cmd)
	cmd.RunE = a.withIndex(treatAsEmpty, func(ctx context.Context, db *database, args []string) error {
		query := queryOf(args)
		if query == "" {
			return errors.New("the query is empty; give a word to look for")
		}
		return l.run(ctx, db, model.Filter{Query: query, Copies: *copies})
	})
	return cmd
}

func queryOf(args []string) string { return strings.TrimSpace(strings.Join(args, " ")) }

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
