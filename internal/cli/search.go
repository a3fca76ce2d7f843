package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/model"
)

func (a *app) searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search QUERY...",
		Short: "Find entries, read or not",
		Long: `Search lists the entries that match every part of a query, newest first.

  tide  "low tide"  tid*                  a word, a phrase, the start of a word
  title:tide  url:example.org/sport       in one field; also text:, author:,
                                          category:, comments: and html:
  title:/^(ad|promo)\b/                   a regular expression
  feed:NAME  folder:NAME                  where it comes from
  has:audio  has:video  has:picture  has:enclosure
  is:unread  is:read  is:starred  is:updated  is:future
  after:2026-03-01  before:7d             a date, or an age in h, d, w, m or y
  ebb OR (spring tide)                    either one
  -moon  -(is:read OR has:audio)          what must not match

Put -- before a query that starts with a minus sign.`,
		Example: `  idem search '"low tide" after:2w'
  idem search 東京 is:unread`,
		Args:              takesArgs(1, unlimited),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	copies := cmd.Flags().Bool("all", false, "list every copy of an article")
	l := a.newListing(cmd)
	cmd.RunE = a.withIndex(treatAsEmpty, func(ctx context.Context, db *database, args []string) error {
		query := queryOf(args)
		if query == "" {
			return errors.New("the query is empty; give a word to look for")
		}
		return l.run(ctx, db, model.Filter{Query: query, Copies: *copies})
	})
	return cmd
}

func queryOf(args []string) string { return strings.TrimSpace(strings.Join(args, " ")) }
