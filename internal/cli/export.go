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
		Use:   "export [--all [FILE] | --revisions]",
		Short: "Write the subscriptions as OPML, or all that an account has",
		Long: `Export writes the subscriptions to standard output as OPML, with their titles
and folders and without their passwords.

With --all it writes all that the account has, for 'idem import' on another Idem:
feeds with their settings and passwords, entries, marks, rules and views. A FILE
must be new, and is compressed if its name ends in .gz.

With --revisions it writes a line of JSON for each revision of each entry, with
the times when it was first and last seen.`,
		Example: `  idem export > subscriptions.opml
  idem export --all account.jsonl.gz
  idem export --revisions > revisions.jsonl`,
		Args: takesArgs(0, 1),
	}
	all := cmd.Flags().Bool("all", false, "write feeds, entries, marks, rules and views")
	revisions := cmd.Flags().Bool("revisions", false, "write every revision of every entry, as JSON")
	markConflicting(cmd, "all", "revisions")
	cmd.RunE = a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
		switch {
		case !*all && len(args) > 0:
			return usagef("this export is written to standard output; redirect that, or give --all")
		case *revisions:
			return db.ExportRevisions(ctx, func(row library.RevisionRow) error { return a.printJSON(row) })
		case !*all:
			return a.printDocument(xmlEscape, func(w io.Writer) error { return db.Export(ctx, w) })
		case len(args) == 1 && args[0] != "-":
			options := library.ExportOptions{Secrets: true, Compress: strings.HasSuffix(args[0], ".gz")}
			return newfile.Write(args[0], func(file *os.File) error { return db.ExportAll(ctx, file, options) })
		case terminal.Columns(a.rawStdout) > 0:
			return usagef("an export is not for a terminal; name a file, or pipe it")
		}
		return db.ExportAll(ctx, a.stdout, library.ExportOptions{Secrets: true})
	})
	return cmd
}
