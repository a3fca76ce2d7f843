package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/archive"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

// maxWarnings limits the documents that are named as skipped, and the faults of an archive that are named.
const maxWarnings = 10

// ingestRun is one run of the ingest command.
type ingestRun struct {
	*app
	loader     *loader
	feed       string
	repository string
	at         pollTime
	asJSON     *bool
	list       archive.List
	progress   *progress

	summary model.Summary
	entries map[model.Key]bool
	// warned has the messages of the faults that were shown.
	warned map[string]bool
	// These count documents.
	done, repeated, older, skipped int
}

func (a *app) ingestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ingest [--feed URL] [--git REPOSITORY] [--at TIME] [--json] PATH...",
		Short: "Take saved documents or an archive as polls of a feed",
		Long: `Ingest takes each file as one poll of a feed, in the order given and at the file's
modification time, and says what each entry turned out to be and why. It also
takes archives, from old to new: a folder, a WARC file, or with --git a file's
history in a repository. Any file may be compressed with gzip.

A poll from before the feed's latest adds to its entries' histories. One that was
taken before is not taken again, and one that is not a feed is skipped.

--feed says which feed that is. An address is subscribed to, and 'idem sync'
polls it from then on. A plain name is never polled; the default is "ingested".
A WARC file names its feeds itself, and --feed picks one of them.`,
		Example: `  idem ingest examples/polls/*.xml
  idem ingest --feed https://example.org/feed.xml --at 2019-03-04 old.xml.gz
  idem ingest --git ~/feeds news/feed.xml
  idem ingest crawl.warc.gz`,
		Args: takesArgs(1, unlimited),
	}
	in := &ingestRun{
		app: a, loader: a.newLoader(cmd), asJSON: addJSONFlag(cmd, "entry of each file"),
		progress: a.newProgress("Ingesting"), entries: map[model.Key]bool{}, warned: map[string]bool{},
	}
	cmd.Flags().StringVar(&in.feed, "feed", "", "the `URL` or name of the feed that the files are polls of")
	cmd.Flags().StringVar(&in.repository, "git", "", "take each version that PATH has had in this `repository`")
	cmd.Flags().Var(&in.at, "at", "the time of a single document, such as 2019-03-04T10:15:00Z")
	completeFlag(cmd, "feed", a.completeFrom(feedChoices))
	cmd.RunE = func(cmd *cobra.Command, sources []string) (err error) {
		ctx := cmd.Context()
		in.list.MaxSize, a.options.Fetch.MaxSize = int64(in.loader.maxSize), int64(in.loader.maxSize)
		defer func() { err = cmp.Or(err, in.list.Close()) }()
		if err := in.listVersions(ctx, sources); err != nil {
			return err
		}
		if err := in.checkForFeed(); err != nil {
			return err
		}
		return a.useDatabase(ctx, create, func(db *database) error { return in.run(ctx, db, sources) })
	}
	return cmd
}

func (in *ingestRun) run(ctx context.Context, db *database, sources []string) error {
	documents := func(yield func(library.Saved, error) bool) {
		for _, v := range in.list.Versions {
			data, err := v.Read()
			if !yield(library.Saved{Feed: cmp.Or(in.feed, v.Address), Data: data, Charset: v.Charset, At: v.At}, err) {
				return
			}
		}
	}
	err := db.IngestAll(ctx, documents, func(poll model.Poll) {
		name := in.list.Versions[in.done].Name
		if in.list.HasArchive {
			in.report(name, name, poll)
		} else {
			in.report(name, sources[in.done], poll)
		}
		if in.done++; in.list.HasArchive && (!*in.asJSON || terminal.Columns(in.rawStdout) == 0) {
			in.progress.set(in.done, len(in.list.Versions))
		}
	})
	in.progress.clear()
	if err != nil {
		return err
	}
	if !*in.asJSON {
		in.printSummary()
	} else if in.skipped > 0 {
		in.warnf("%s skipped", count(in.skipped, "document was", "documents were"))
	}
	return nil
}

// report prints what became of a document. A failed write is reported at the end: it is no reason to drop polls.
func (in *ingestRun) report(name, argument string, poll model.Poll) {
	if poll.Err != nil {
		if in.skipped++; in.skipped <= maxWarnings {
			in.progress.clear()
			if errors.Is(poll.Err, archive.ErrTooLarge) {
				poll.Err = in.loader.tooLarge("it")
			}
			in.warnf("%s was skipped: %v", name, poll.Err)
		}
		return
	}
	if in.list.HasArchive { // most of its versions have the same faults
		poll.Problems = slices.DeleteFunc(poll.Problems, func(p feed.Problem) bool {
			if in.warned[p.Message] || len(in.warned) >= maxWarnings {
				return true
			}
			in.warned[p.Message] = true
			return false
		})
	}
	if len(poll.Problems) > 0 {
		in.progress.clear()
	}
	in.warnOfProblems(name, poll.Problems)
	if *in.asJSON {
		_ = printJSONLines(in.app, rowsOf(argument, poll))
	} else if !in.list.HasArchive {
		in.printRows(name, rowsOf(argument, poll), !poll.Older && len(poll.Changes) > 0 && poll.Changes[0].Backlog)
	}
	if poll.Repeated {
		in.repeated++
	} else if poll.Older {
		in.older++
	}
	in.summary.Add(poll)
	for _, row := range poll.Rows {
		in.entries[row.Key] = true
	}
}

func (in *ingestRun) printSummary() {
	in.printf("%s, %s: %s.\n", count(in.done-in.skipped, "poll", "polls"), count(len(in.entries), "entry", "entries"), describeSummary(in.summary))
	if in.repeated > 0 {
		in.printf("%s ingested before.\n", count(in.repeated, "poll was", "polls were"))
	}
	if in.older > 0 {
		in.printf("%s from before the feed's latest, and added to its history.\n", count(in.older, "poll was", "polls were"))
	}
	if in.skipped > 0 {
		in.printf("%s skipped.\n", count(in.skipped, "document was", "documents were"))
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
