package cli

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/newfile"
	"github.com/idemfeed/idem/internal/terminal"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [--all [FILE]]",
		Short: "Write the subscriptions as OPML, or all that an account has",
		Long: `Export writes the subscriptions to standard output as OPML, with their titles
and folders and without their passwords.

With --all it writes all that the account has, for 'idem import' on another Idem:
feeds with their settings and passwords, entries, marks, rules and views. A FILE
must be new, and is compressed if its name ends in .gz.`,
		Example: `  idem export > subscriptions.opml
  idem export --all account.jsonl.gz`,
		Args: cobra.MaximumNArgs(1),
	}
	all := cmd.Flags().Bool("all", false, "write feeds, entries, marks, rules and views")
	cmd.RunE = a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
		switch {
		case !*all && len(args) > 0:
			return usagef("OPML is written to standard output; redirect that, or give --all")
		case !*all:
			return a.printDocument(xmlEscape, func(w io.Writer) error { return db.Export(ctx, w) })
		case len(args) == 1 && args[0] != "-":
			options := library.ExportOptions{Secrets: true, Compress: strings.HasSuffix(args[0], ".gz")}
			return newfile.Write(args[0], func(file *os.File) error { return db.ExportAll(ctx, file, options) })
		case terminal.Columns(a.screen) > 0:
			return usagef("an export is not for a terminal; name a file, or pipe it")
		}
		return db.ExportAll(ctx, a.stdout, library.ExportOptions{Secrets: true})
	})
	return cmd
}
