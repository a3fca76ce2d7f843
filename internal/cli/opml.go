package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/opml"
)

func (a *app) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Subscribe to the feeds of an OPML file",
		Long: `Import reads OPML from a file, a URL or standard input ("-"), and subscribes to
its feeds with their titles and folders. It polls none of them: 'idem sync' does.
A feed that you follow already gains the file's folders.`,
		Example: "  idem import subscriptions.opml && idem sync",
		Args:    cobra.ExactArgs(1),
	}
	asJSON := cmd.Flags().Bool("json", false, "print the counts as a JSON object")
	loader := a.newLoader(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		doc, err := loader.load(ctx, args[0])
		if err != nil {
			return err
		}
		// A file that is refused must not leave a new database behind.
		if _, _, err := opml.Read(doc.data); err != nil {
			return fmt.Errorf("%s: %w; nothing was imported", doc.name, err)
		}
		return a.useDatabase(ctx, create, func(db *database) error {
			imported, err := db.Import(ctx, doc.data)
			if err != nil {
				return fmt.Errorf("%s: %w; nothing was imported", doc.name, err)
			}
			for _, warning := range imported.Warnings {
				a.warnf("%s: %s", doc.name, warning)
			}
			if *asJSON {
				return a.printJSON(imported)
			}
			a.printImported(imported)
			return nil
		})
	}
	return cmd
}

func (a *app) printImported(imported library.Imported) {
	a.printf("Imported %s", count(imported.Added, "feed", "feeds"))
	if imported.Already > 0 {
		a.printf("; you followed %d already", imported.Already)
	}
	a.printf(".\n")
	if imported.Added > 0 {
		a.notef("Run 'idem sync' to fetch the entries.")
	}
}

func (a *app) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "export",
		Short: "Write the subscriptions as OPML",
		Long: `Export writes the subscriptions to standard output as OPML, with their titles
and folders and without their passwords.`,
		Example: "  idem export > subscriptions.opml",
		Args:    cobra.NoArgs,
		RunE: a.withDatabase(refuse, func(ctx context.Context, db *database, _ []string) error {
			return a.printDocument(xmlEscape, func(w io.Writer) error { return db.Export(ctx, w) })
		}),
	}
}
