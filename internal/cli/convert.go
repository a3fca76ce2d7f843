package cli

import (
	"bytes"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/feed"
)

func (a *app) convertCommand() *cobra.Command {
	var to string
	cmd := &cobra.Command{
		Use:   "convert --to FORMAT FILE",
		Short: "Write a feed in another format",
		Long: `Convert reads a file, a URL or standard input ("-"), and writes the feed to
standard output. Whatever the format cannot hold is named on standard error.

The formats are rss-0.90, rss-0.91, rss-0.92, rss-0.93, rss-0.94, rss-1.0,
rss-2.0, atom-0.3, atom-1.0, json-1.0 and json-1.1; rss, atom and json mean the
latest. In a feed's own format nothing is lost, and ill-formed XML is repaired.`,
		Example: `  idem convert --to atom-1.0 feed.rss > feed.atom
  idem convert --to json https://example.org/feed.xml`,
		Args: takesArgs(1, 1),
	}
	cmd.Flags().StringVar(&to, "to", "", "the `format` to write")
	_ = cmd.MarkFlagRequired("to") // It fails only for an undefined flag.
	reader := a.newFeedReader(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		format, err := feed.ParseFormat(to)
		if err != nil {
			return usagef("--to: %w", err)
		}
		f, name, err := reader.read(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		if f.Format == format {
			f = feed.WithValidAddresses(f, format)
		}
		var document bytes.Buffer
		losses, err := feed.Write(&document, f, format)
		if err != nil {
			return err
		}
		if err := a.writeEscaped(document.Bytes(), escapeOf(format)); err != nil {
			return err
		}
		if len(f.Problems) > 0 {
			p := f.Problems[0]
			a.warnf("%s:%d:%d: %s (%s in all; idem parse lists them)",
				name, p.Line, p.Column, p.Message, count(len(f.Problems), "problem", "problems"))
		}
		if f.Damaged {
			a.warnf("%s is damaged, so entries may be missing", name)
		}
		for _, loss := range losses {
			a.warnf("%s cannot hold %s", format, loss)
		}
		return nil
	}
	return cmd
}
