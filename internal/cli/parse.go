package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/feed"
)

func (a *app) parseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "parse [--base URL] FILE",
		Short: "Print a feed as one JSON object",
		Long: `Parse reads a file, a URL or standard input ("-") in any version of RSS, Atom or
JSON Feed, and prints it in one model. Absent values are left out. Faults that
were tolerated are listed under "problems", each with its line and column.`,
		Example: `  idem parse feed.xml
  idem parse https://example.org/feed.xml | jq -r '.entries[].link'`,
		Args: takesArgs(1, 1),
	}
	reader := a.newFeedReader(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		f, _, err := reader.read(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		return a.printJSON(f)
	}
	return cmd
}

// feedReader loads a document and parses it.
type feedReader struct {
	*loader
	base string
}

// newFeedReader returns a feedReader, and adds its flags to cmd.
func (a *app) newFeedReader(cmd *cobra.Command) *feedReader {
	r := &feedReader{loader: a.newLoader(cmd)}
	cmd.Flags().StringVar(&r.base, "base", "", "resolve relative addresses against this `URL` (default: where the feed was fetched from)")
	return r
}

// read also returns the document's name for messages.
func (r *feedReader) read(ctx context.Context, source string) (*feed.Feed, string, error) {
	if err := checkBase(r.base); err != nil {
		return nil, "", err
	}
	doc, err := r.load(ctx, source)
	if err != nil {
		return nil, "", err
	}
	f, err := r.parse(doc, r.base)
	return f, doc.name, err
}

func checkBase(base string) error {
	if parsed, err := url.Parse(base); base != "" && (err != nil || !parsed.IsAbs()) {
		return usagef("--base: %q is not a full address, such as https://example.org/feed.xml", base)
	}
	return nil
}

// parse reads a document as a feed. An empty base is where it was fetched from.
func (l *loader) parse(doc document, base string) (*feed.Feed, error) {
	f, err := feed.Parse(doc.data,
		feed.WithBase(cmp.Or(base, doc.url)), feed.WithCharset(doc.charset), feed.WithMaxSize(int64(l.maxSize)))
	if errors.Is(err, feed.ErrNotFeed) {
		return nil, fmt.Errorf("%s: %w; give an RSS, Atom or JSON Feed document", doc.name, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", doc.name, err)
	}
	return f, nil
}

// maxProblemsShown is how many faults of one document get a warning each.
const maxProblemsShown = 3

func (a *app) warnOfProblems(name string, problems []feed.Problem) {
	for _, problem := range problems[:min(len(problems), maxProblemsShown)] {
		a.warnf("%s:%d:%d: %s", name, problem.Line, problem.Column, problem.Message)
	}
	if more := len(problems) - maxProblemsShown; more > 0 {
		a.warnf("%s has %s; 'idem parse' lists them all", name, count(more, "more problem", "more problems"))
	}
}
