package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

// logPlace is a flag value: the number of a change, or "end" for the last one.
type logPlace struct {
	seq model.Seq
	end bool
}

func (p *logPlace) Type() string   { return "N" }
func (p *logPlace) String() string { return decimal(p.seq) }

func (p *logPlace) Set(text string) error {
	seq, err := strconv.ParseUint(text, 10, 63)
	if err != nil && text != "end" {
		return errors.New(`give the number of a change, 0 or "end"`)
	}
	*p = logPlace{seq: model.Seq(seq), end: text == "end"}
	return nil
}

func (p *logPlace) resolve(ctx context.Context, db *database) (model.Seq, error) {
	if p.end {
		return db.LastSeq(ctx)
	}
	return p.seq, nil
}

// follower is one run of the changes command.
type follower struct {
	*app
	after  logPlace
	cursor *string // nil without --cursor
	follow bool
	asJSON *bool
	table  *terminal.Table
	titles map[model.FeedID]string
}

func (a *app) changesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "changes [--after N | --cursor NAME] [--follow] [--json]",
		Short: "Print the log of what happened to entries",
		Long: `Changes prints the change log, oldest first. A change is new, updated,
reidentified, deleted, restored, split, merged or removed; a script should ignore
kinds that it does not know.

With --cursor, Idem remembers how far it has printed under that name, and goes on
from there the next time. A new name starts at the beginning. The cursor moves
once the output is written, so a crash repeats changes and never skips one.`,
		Example: `  idem changes --after 120
  idem changes --cursor mailer --json | jq -r 'select(.change == "new") | .link'
  idem changes --after end --follow`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	f := &follower{app: a, asJSON: addJSONFlag(cmd, "change"), titles: map[model.FeedID]string{}}
	cmd.Flags().Var(&f.after, "after", `begin after the change with this number, or after the "end"`)
	cursor := cmd.Flags().String("cursor", "", "begin at the cursor with this `name`, and move it on")
	cmd.Flags().BoolVarP(&f.follow, "follow", "f", false, "wait for more changes, until interrupted")
	cmd.MarkFlagsMutuallyExclusive("after", "cursor")
	completeFlag(cmd, "cursor", a.completeFrom(cursorChoices))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, missing := cmd.Context(), treatAsEmpty
		if f.cursor = ifGiven(cmd, "cursor", cursor); f.follow {
			missing = create // it may start before whatever it follows
		}
		err := a.useDatabase(ctx, missing, func(db *database) error { return f.run(ctx, db) })
		if f.follow && errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	}
	return cmd
}

func (f *follower) run(ctx context.Context, db *database) error {
	after, err := f.after.resolve(ctx, db)
	if f.cursor != nil {
		after, err = db.Cursor(ctx, *f.cursor)
	}
	if err != nil {
		return err
	}
	f.table = f.newTable(terminal.Column{Title: "SEQ", Right: true}, terminal.Column{Title: "DATE"},
		keyColumn, terminal.Column{Title: "CHANGE"}, feedColumn, titleColumn)
	for page, err := range db.ChangePages(ctx, after, f.follow) {
		if err != nil {
			return err
		}
		if err := f.print(ctx, db, page); err != nil {
			return err
		}
		if !f.follow && f.cursor == nil {
			continue
		}
		if err := cmp.Or(f.table.Flush(), f.stdout.Flush()); err != nil {
			return err
		}
		if f.cursor != nil {
			if err := db.SetCursor(ctx, *f.cursor, page[len(page)-1].Seq); err != nil {
				return err
			}
		}
	}
	return f.table.Flush()
}

func (f *follower) print(ctx context.Context, db *database, page []model.Change) error {
	if *f.asJSON {
		return printJSONLines(f.app, page)
	}
	for _, c := range page {
		if _, known := f.titles[c.FeedID]; !known {
			subscription, err := db.Feed(ctx, c.FeedID)
			if err != nil {
				return err
			}
			f.titles[c.FeedID] = subscription.Title
		}
		title := cmp.Or(c.Title, c.Link, "(untitled)")
		switch {
		case c.Into != 0:
			title = fmt.Sprintf("(into %d) %s", c.Into, title)
		case c.From != 0:
			title = fmt.Sprintf("(from %d) %s", c.From, title)
		case c.CopyOf != 0:
			title = fmt.Sprintf("(copy of %d) %s", c.CopyOf, title)
		}
		if err := f.table.Add(decimal(c.Seq), day(c.At), decimal(c.Key), string(c.Kind), f.titles[c.FeedID], title); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) cursorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "cursor",
		Aliases: []string{"cursors"},
		Short:   "List, set and remove named places in the change log",
		Long:    `A cursor is the last change that 'idem changes --cursor NAME' has printed.`,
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
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: firstOnly(a.completeFrom(cursorChoices)),
		RunE:              a.withDatabase(refuse, setCursor),
	}, &cobra.Command{
		Use:               "remove NAME",
		Short:             "Remove a cursor",
		Example:           "  idem cursor remove mailer",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: firstOnly(a.completeFrom(cursorChoices)),
		RunE: a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
			return ifNotFound(db.RemoveCursor(ctx, args[0]), "'idem cursor' lists the cursors")
		}),
	})
	return cmd
}

func setCursor(ctx context.Context, db *database, args []string) error {
	var place logPlace
	if err := place.Set(args[1]); err != nil {
		return fmt.Errorf("%q is no place in the log; %w", args[1], err)
	}
	last, err := db.LastSeq(ctx)
	switch {
	case err != nil:
		return err
	case place.end:
		place.seq = last
	case place.seq > last:
		return fmt.Errorf("the log ends at change %d, so a cursor at %d would skip changes to come", last, place.seq)
	}
	return db.SetCursor(ctx, args[0], place.seq)
}
