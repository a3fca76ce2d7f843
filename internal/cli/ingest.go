package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

// maxProblemsShown limits the warnings about one document.
const maxProblemsShown = 3

// ingestRun is one run of the ingest command.
type ingestRun struct {
	*app
	loader *loader
	feed   string
	asJSON *bool
	// kept has the documents that cannot be read twice, by their index in the arguments.
	kept map[int]document
}

func (a *app) ingestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ingest [--feed URL] [--json] FILE...",
		Short: "Take saved documents as polls of a feed",
		Long: `Ingest takes each file as one poll of one feed, in the order given and at the
file's modification time, and says what each entry turned out to be and why.
If any of the files is no feed, none is ingested. Files that were taken before are
not taken again, so a folder of polls can be ingested anew as it grows.

--feed says which feed that is. An address is subscribed to, and 'idem sync'
polls it from then on. A plain name, such as "archive", is never polled.`,
		Example: `  idem ingest examples/polls/*.xml
  idem ingest --feed https://example.org/feed.xml --json monday.xml tuesday.xml`,
		Args: cobra.MinimumNArgs(1),
	}
	in := &ingestRun{app: a, loader: a.newLoader(cmd), asJSON: addJSONFlag(cmd, "entry of each file"), kept: map[int]document{}}
	cmd.Flags().StringVar(&in.feed, "feed", "ingested", "the `URL` or name of the feed that the files are polls of")
	completeFlag(cmd, "feed", a.completeFrom(feedChoices))
	cmd.RunE = func(cmd *cobra.Command, sources []string) error {
		ctx := cmd.Context()
		if err := in.validate(ctx, sources); err != nil {
			return err
		}
		a.options.Fetch.MaxSize = int64(in.loader.maxSize)
		return a.useDatabase(ctx, create, func(db *database) error { return in.run(ctx, db, sources) })
	}
	return cmd
}

// validate reads every document before any is stored, so that bad input changes nothing.
func (in *ingestRun) validate(ctx context.Context, sources []string) error {
	for i, source := range sources {
		doc, err := in.loader.load(ctx, source)
		if err != nil {
			return err
		}
		if _, err := in.loader.parse(doc, ""); err != nil {
			return err
		}
		if doc.modified.IsZero() {
			in.kept[i] = doc
		}
	}
	return nil
}

func (in *ingestRun) run(ctx context.Context, db *database, sources []string) error {
	var summary model.Summary
	entries := map[model.Key]bool{}
	for i, source := range sources {
		doc, kept := in.kept[i]
		if !kept {
			var err error
			if doc, err = in.loader.load(ctx, source); err != nil {
				return err
			}
		}
		poll, err := db.IngestSaved(ctx, in.feed, library.Saved{Data: doc.data, Charset: doc.charset, At: doc.modified})
		if err != nil {
			return fmt.Errorf("cannot ingest %s: %w", doc.name, err)
		}
		in.warnOfProblems(doc.name, poll.Problems)
		// A failed write is reported at the end, so that the remaining documents are still ingested.
		if rows := rowsOf(source, poll); *in.asJSON {
			_ = printJSONLines(in.app, rows)
		} else {
			in.printRows(doc.name, rows, len(poll.Changes) > 0 && poll.Changes[0].Backlog)
		}
		summary.Add(poll)
		for _, row := range poll.Rows {
			entries[row.Key] = true
		}
	}
	if !*in.asJSON {
		in.printf("%s, %s: %s.\n", count(len(sources), "poll", "polls"), count(len(entries), "entry", "entries"), describeSummary(summary))
	}
	return nil
}

func (a *app) warnOfProblems(name string, problems []feed.Problem) {
	for _, problem := range problems[:min(len(problems), maxProblemsShown)] {
		a.warnf("%s:%d:%d: %s", name, problem.Line, problem.Column, problem.Message)
	}
	if more := len(problems) - maxProblemsShown; more > 0 {
		a.warnf("%s has %s; 'idem parse' lists them all", name, count(more, "more problem", "more problems"))
	}
}

// ingestRow is what became of one entry in one poll. A row about an entry that
// is not in the document has no Index.
type ingestRow struct {
	File   string     `json:"file"`
	Index  *int       `json:"index,omitempty"`
	Key    model.Key  `json:"key"`
	Kind   model.Kind `json:"change"`
	Title  string     `json:"title"`
	Reason string     `json:"reason"`
	CopyOf model.Key  `json:"copy_of,omitempty"`
}

func rowsOf(file string, poll model.Poll) []ingestRow {
	rows := make([]ingestRow, 0, len(poll.Rows))
	for _, r := range poll.Rows {
		rows = append(rows, ingestRow{file, &r.Index, r.Key, r.Kind, r.Title, r.Reason, r.CopyOf})
	}
	for _, c := range poll.Changes {
		if c.Kind == model.Deleted {
			rows = append(rows, ingestRow{file, nil, c.Key, c.Kind, c.Title, c.Reason, c.CopyOf})
		}
	}
	return rows
}

// printRows prints the reason under each entry that changed,
// except for the new entries of a feed's first poll.
func (in *ingestRun) printRows(name string, rows []ingestRow, first bool) {
	in.printf("%s\n", terminal.Line(name))
	table := in.newTable(terminal.Column{Right: true}, terminal.Column{}, terminal.Column{Shrink: 1})
	for _, row := range rows {
		_ = table.Add(fmt.Sprintf("%5d", row.Key), fmt.Sprintf("%-*s", len(model.Reidentified), row.Kind), cmp.Or(row.Title, "(untitled)"))
		if row.Reason != "" && row.Kind != model.Unchanged && !first {
			table.Note("(" + row.Reason + ")")
		}
		if row.CopyOf != 0 && row.Kind == model.New {
			table.Note(fmt.Sprintf("(a copy of entry %d of another feed)", row.CopyOf))
		}
	}
	_ = table.Flush()
	if len(rows) == 0 {
		in.printf("  no entries\n")
	}
	in.printf("\n")
}
