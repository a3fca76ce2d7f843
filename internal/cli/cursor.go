package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

func (a *app) cursorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "cursor",
		Aliases: []string{"cursors"},
		Short:   "List, set and remove named positions in the change log",
		Long:    `A cursor is the last change that 'idem changes --cursor NAME' has dealt with.`,
		Example: `  idem cursor
  idem cursor set mailer end`,
	}
	collection[model.Cursor]{
		one: "cursor", many: "cursors", advice: "'idem changes --cursor NAME' makes one",
		load:    func(ctx context.Context, db *database) ([]model.Cursor, error) { return db.Cursors(ctx) },
		columns: []terminal.Column{{Title: "SEQ", Right: true}, {Title: "CURSOR"}},
		cells:   func(c model.Cursor) []string { return []string{decimal(c.Seq), c.Name} },
	}.attach(a, cmd)
	cmd.AddCommand(&cobra.Command{
		Use:   "set NAME {N | end}",
		Short: "Put a cursor at a change, to repeat or skip some",
		Example: `  idem cursor set mailer end
  idem cursor set mailer 120`,
		Args:              takesArgs(2, 2),
		ValidArgsFunction: firstOnly(a.completeFrom(cursorChoices)),
		RunE:              a.withDatabase(refuse, setCursor),
	}, &cobra.Command{
		Use:               "remove NAME",
		Short:             "Remove a cursor",
		Example:           "  idem cursor remove mailer",
		Args:              takesArgs(1, 1),
		ValidArgsFunction: firstOnly(a.completeFrom(cursorChoices)),
		RunE: a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
			return ifNotFound(db.RemoveCursor(ctx, args[0]), "'idem cursor' lists the cursors")
		}),
	})
	return cmd
}

func setCursor(ctx context.Context, db *database, args []string) error {
	var position logPosition
	if err := position.Set(args[1]); err != nil {
		return fmt.Errorf("%q is no position in the log; %w", args[1], err)
	}
	last, err := db.LastSeq(ctx)
	switch {
	case err != nil:
		return err
	case position.end:
		position.seq = last
	case position.seq > last:
		return fmt.Errorf("the log ends at change %d, so a cursor at %d would skip changes to come", last, position.seq)
	}
	return db.SetCursor(ctx, args[0], position.seq)
}
