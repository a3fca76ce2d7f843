package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

// logPosition is a flag value: the number of a change, or "end" for the last one.
type logPosition struct {
	seq model.Seq
	end bool
}

func (p *logPosition) Type() string   { return "N" }
func (p *logPosition) String() string { return decimal(p.seq) }

func (p *logPosition) Set(text string) error {
	seq, err := strconv.ParseUint(text, 10, 63)
	if err != nil && text != "end" {
		return errors.New(`give the number of a change, 0 or "end"`)
	}
	*p = logPosition{seq: model.Seq(seq), end: text == "end"}
	return nil
}

func (p *logPosition) resolve(ctx context.Context, db *database) (model.Seq, error) {
	if p.end {
		return db.LastSeq(ctx)
	}
	return p.seq, nil
}

// changesRun is one run of the changes command.
type changesRun struct {
	*app
	after  logPosition
	cursor *string // nil without --cursor
	follow bool
	news   bool
	query  string
	asJSON *bool
	table  *terminal.Table
	titles map[model.FeedID]string
}

func (a *app) changesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "changes [--after N | --cursor NAME [--exec COMMAND]] [--news] [--query QUERY] [--follow] [--json]",
		Short: "Print the log of what happened to entries, or run a command for each change",
		Long: `Changes prints the change log, oldest first. A change is new, updated,
reidentified, deleted, restored, split, merged or removed; a script should ignore
kinds that it does not know.

With --cursor, Idem remembers under that name how far it got, and continues from
there the next time. A new name starts at the beginning.

--exec runs a shell command for each change, and moves the cursor each time that
the command succeeds. The command gets the change as JSON on standard input, and
in IDEM_SEQ, IDEM_KEY, IDEM_CHANGE, IDEM_FEED, IDEM_TITLE and IDEM_LINK.
Without --exec the cursor moves once the output is written, even if a later
program of the pipeline fails.`,
		Example: `  idem changes --after 120
  idem changes --cursor mailer --news --exec 'mail -s "$IDEM_TITLE" me@example.org'
  idem changes --after end --follow`,
		Args:              takesArgs(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	f := &changesRun{app: a, asJSON: addJSONFlag(cmd, "change"), titles: map[model.FeedID]string{}}
	cmd.Flags().Var(&f.after, "after", `begin after the change with this number, or after the "end"`)
	cursor := cmd.Flags().String("cursor", "", "begin at the cursor with this `name`, and advance it")
	command := cmd.Flags().String("exec", "", "run this shell `command` for each change, and stop if it fails")
	cmd.Flags().BoolVar(&f.news, "news", false, "only new entries that are neither backlog nor copies")
	cmd.Flags().StringVar(&f.query, "query", "", "only the changes of entries that match this search `query`")
	cmd.Flags().BoolVarP(&f.follow, "follow", "f", false, "wait for more changes, until interrupted")
	markConflicting(cmd, "after", "cursor")
	completeFlag(cmd, "cursor", a.completeFrom(cursorChoices))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, missing := cmd.Context(), treatAsEmpty
		if f.cursor = ifGiven(cmd, "cursor", cursor); f.follow {
			missing = create // it may start before the process that fills the database
		}
		if cmd.Flags().Changed("exec") && (f.cursor == nil || *command == "") {
			return usagef("--exec needs a command, and a --cursor to remember how far it got")
		}
		err := a.useDatabase(ctx, missing, func(db *database) error {
			if *command == "" {
				return f.printAll(ctx, db)
			}
			return db.Consume(ctx, *f.cursor, f.query, f.follow, func(change model.Change) error {
				if f.leavesOut(change) {
					return nil
				}
				return a.execute(ctx, *command, change)
			})
		})
		if f.cursor != nil && errors.Is(err, syscall.EPIPE) {
			a.warnf("the output was not read to its end, so the cursor stays and those changes come again; --exec takes one at a time")
			return nil
		}
		if f.follow && errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	}
	return cmd
}

func (f *changesRun) leavesOut(change model.Change) bool { return f.news && !change.IsNews() }

func (f *changesRun) printAll(ctx context.Context, db *database) error {
	after, err := f.after.resolve(ctx, db)
	if f.cursor != nil {
		after, err = db.Cursor(ctx, *f.cursor)
	}
	if err == nil {
		_, err = db.Matching(ctx, f.query, nil) // a wrong query fails even if nothing is new
	}
	if err != nil {
		return err
	}
	f.table = f.newTable(terminal.Column{Title: "SEQ", Right: true}, terminal.Column{Title: "DATE"},
		keyColumn, terminal.Column{Title: "CHANGE"}, feedColumn, titleColumn)
	last := after
	for page, err := range db.ChangePages(ctx, after, f.follow) {
		if err != nil {
			return err
		}
		last = page[len(page)-1].Seq
		if page, err = db.Matching(ctx, f.query, slices.DeleteFunc(slices.Clone(page), f.leavesOut)); err != nil {
			return err
		}
		if err := f.print(ctx, db, page); err != nil {
			return err
		}
		if f.follow {
			if err := f.flush(ctx, db, last); err != nil {
				return err
			}
		}
	}
	if last == after {
		return nil
	}
	return f.flush(ctx, db, last)
}

// flush writes what was printed, and moves the cursor to last unless the reader has closed the pipe early.
func (f *changesRun) flush(ctx context.Context, db *database, last model.Seq) error {
	if err := cmp.Or(f.table.Flush(), f.stdout.Flush()); err != nil || f.cursor == nil {
		return err
	}
	if closedEarly(f.rawStdout) {
		return syscall.EPIPE
	}
	return db.SetCursor(ctx, *f.cursor, last)
}

func (f *changesRun) print(ctx context.Context, db *database, page []model.Change) error {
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
