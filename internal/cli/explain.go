package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/model"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain KEY",
		Short: "Say why an entry was taken for new, or for one seen before",
		Long: `Explain prints the ids that an entry has had, each decision about it with the
evidence, and what has been learned about its feed. 'idem split' and
'idem merge' overrule a decision.`,
		Example:           "  idem explain 17",
		Args:              takesArgs(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object")
	cmd.RunE = a.withKeys(func(ctx context.Context, db *database, keys []model.Key) error {
		explanation, err := db.Explain(ctx, keys[0])
		if err != nil {
			return err
		}
		if *asJSON {
			return a.printJSON(explanation)
		}
		a.printExplanation(explanation)
		return nil
	})
	return cmd
}

func (a *app) printExplanation(explanation model.Explanation) {
	entry := explanation.Entry
	a.printHeading(entry)
	if entry.CopyOf != 0 {
		a.printField("Copy of", fmt.Sprintf("entry %d, which another feed brought first", entry.CopyOf))
	}
	for _, trait := range explanation.Learned {
		a.printField("Learned", string(trait))
	}
	a.printf("\nIds:\n")
	if len(explanation.Aliases) == 0 {
		a.printf("  None is known.\n")
	}
	for _, alias := range explanation.Aliases {
		id := alias.ID
		if id == entry.ID && len(explanation.Aliases) > 1 {
			id += " (current)"
		}
		a.printHanging("  "+minute(alias.Since)+"  ", id)
	}
	a.printf("\nDecisions:\n")
	for _, change := range explanation.Changes {
		subject := fmt.Sprintf("revision %d", change.Revision)
		if change.Key != entry.Key {
			subject = fmt.Sprintf("as entry %d", change.Key)
		}
		a.printHanging("  "+minute(change.At)+"  ", fmt.Sprintf("%s (%s): %s", change.Kind, subject, change.Reason))
	}
}
