package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
	"github.com/idemfeed/idem/internal/worddiff"
)

// revisionRow is a revision with its differences from the one before.
type revisionRow struct {
	model.Revision
	Difference []worddiff.Span `json:"difference,omitempty"`
}

func (a *app) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history KEY",
		Short: "Show how an entry was edited, word by word",
		Long: `History prints an entry's first revision, and for each later one the paragraphs
that differ from the one before: [-removed words-] and {+added words+}.`,
		Example:           "  idem history 17",
		Args:              takesArgs(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := addJSONFlag(cmd, "revision")
	full := cmd.Flags().Bool("full", false, "also print the paragraphs that stayed the same")
	cmd.RunE = a.withKeys(func(ctx context.Context, db *database, keys []model.Key) error {
		entry, err := db.Entry(ctx, keys[0])
		if err != nil {
			return err
		}
		revisions, err := db.History(ctx, entry.Key)
		if err != nil {
			return err
		}
		rows := make([]revisionRow, len(revisions))
		for i, difference := range library.Differences(revisions) {
			rows[i] = revisionRow{revisions[i], difference}
		}
		if *asJSON {
			return printJSONLines(a, rows)
		}
		a.printHeading(entry)
		if entry.Pruned {
			a.printField("Text", "pruned")
		}
		a.printRevisions(rows, *full)
		return nil
	})
	return cmd
}

func (a *app) printRevisions(rows []revisionRow, full bool) {
	for i, row := range rows {
		a.printf("\nRevision %d, %s", row.Number, minute(row.At))
		if last := minute(row.LastSeen); last != minute(row.At) {
			a.printf(", last seen %s", last)
		}
		if row.Current {
			a.printf(" (current)")
		}
		a.printf("\n\n")
		style := terminal.DiffStyle{Width: a.textWidth(), Colour: terminal.HasColour(terminal.Columns(a.rawStdout)), Full: full || i == 0}
		spans := []worddiff.Span{{Kind: worddiff.Same, Text: content.Transcript(&row.Content)}}
		if i > 0 {
			spans = append(describeMetadataChanges(&rows[i-1].Content, &row.Content), row.Difference...)
		}
		if style.Full || slices.ContainsFunc(spans, func(s worddiff.Span) bool { return s.Kind != worddiff.Same }) {
			fmt.Fprint(a.stdout, terminal.RenderDiff(spans, style))
		} else {
			a.printf("    The words are the same; 'idem history --json' has the markup.\n")
		}
	}
}

// describeMetadataChanges returns a paragraph for each difference outside the text.
func describeMetadataChanges(before, after *feed.Entry) (spans []worddiff.Span) {
	earlier := metadataOf(before)
	for i, fact := range metadataOf(after) {
		if was := earlier[i].text; was != fact.text {
			spans = append(spans,
				worddiff.Span{Kind: worddiff.Same, Text: fact.name + ": "},
				worddiff.Span{Kind: worddiff.Removed, Text: was},
				worddiff.Span{Kind: worddiff.Same, Text: " "},
				worddiff.Span{Kind: worddiff.Added, Text: fact.text},
				worddiff.Span{Kind: worddiff.Same, Text: "\n"})
		}
	}
	return spans
}

func metadataOf(entry *feed.Entry) []remark {
	var authors, categories []string
	for _, author := range entry.Authors {
		authors = append(authors, strings.TrimSpace(author.Name+" "+author.Email))
	}
	for _, category := range entry.Categories {
		categories = append(categories, category.Term)
	}
	return []remark{
		{"Id", entry.ID}, {"Published", minute(entry.Published)}, {"Updated", minute(entry.Updated)},
		{"Author", strings.Join(authors, ", ")}, {"Categories", strings.Join(categories, ", ")},
	}
}
