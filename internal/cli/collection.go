package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/terminal"
)

// collection prints a short list of stored items, such as views.
type collection[T any] struct {
	one, many string
	load      func(context.Context, *database) ([]T, error)
	columns   []terminal.Column
	cells     func(T) []string
	// note, unless nil, gives a remark to print under a row, or "".
	note func(T) string
	// advice tells the user how to add an item when there are none.
	advice string
}

// attach makes parent print the collection, and adds a subcommand "list" that does the same.
func (c collection[T]) attach(a *app, parent *cobra.Command) {
	list := &cobra.Command{Use: "list", Short: "List the " + c.many, Example: "  idem " + parent.Name() + " list --json"}
	for _, cmd := range []*cobra.Command{parent, list} {
		asJSON := addJSONFlag(cmd, c.one)
		cmd.Args, cmd.ValidArgsFunction = cobra.NoArgs, cobra.NoFileCompletions
		cmd.RunE = a.withIndex(treatAsEmpty, func(ctx context.Context, db *database, _ []string) error {
			things, err := c.load(ctx, db)
			if err != nil {
				return err
			}
			if *asJSON {
				return printJSONLines(a, things)
			}
			return c.print(a, things)
		})
	}
	parent.AddCommand(list)
}

func (c collection[T]) print(a *app, things []T) error {
	if len(things) == 0 {
		a.notef("No %s; %s.", c.many, c.advice)
	}
	table := a.newTable(c.columns...)
	for _, thing := range things {
		if err := table.Add(c.cells(thing)...); err != nil {
			return err
		}
		if c.note != nil && c.note(thing) != "" {
			table.Note(c.note(thing))
		}
	}
	return table.Flush()
}

// numberedCommand returns a subcommand that acts on the share or hook with a number.
func (a *app) numberedCommand(thing, verb, short string, act func(context.Context, *database, int64) error) *cobra.Command {
	return &cobra.Command{
		Use:               verb + " NUMBER",
		Short:             short,
		Example:           fmt.Sprintf("  idem %s %s 1", thing, verb),
		Args:              takesArgs(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
			advice := fmt.Sprintf("'idem %s' lists them", thing)
			id, err := strconv.ParseInt(args[0], 10, 64)
			if err != nil {
				return usagef("%q is not the number of a %s; %s", args[0], thing, advice)
			}
			return ifNotFound(act(ctx, db, id), advice)
		}),
	}
}
