package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/feedid"
)

func (a *app) idCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "id",
		Short: "Mint, normalize, check and compare ids",
		Long: `An id names an entry for ever: readers compare ids character by character, and
show an entry again if its id changes. Mint an id once and store it with the
entry.`,
		Example: `  idem id new --authority example.org posts/hello
  idem id compare http://example.org/a https://example.org/a/`,
	}
	cmd.AddCommand(a.idNewCommand(), a.idNormalizeCommand(), a.idCheckCommand(), a.idCompareCommand())
	return cmd
}

func (a *app) idNewCommand() *cobra.Command {
	var authority, date string
	cmd := &cobra.Command{
		Use:   "new [--authority DOMAIN [--date DATE] [NAME]]",
		Short: "Mint a UUID or a tag URI",
		Long: `Print a random UUID, or with --authority a tag URI (RFC 4151).

NAME is any text that you never use twice under one authority and date; without
it the tag ends in a random UUID. Store the id: with today's date, the same
command gives another id tomorrow.`,
		Example: `  idem id new
  idem id new --authority example.org posts/hello
  idem id new --authority ann@example.org --date 2024 posts/hello`,
		Args: takesArgs(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("authority") {
				if len(args) > 0 || date != "" {
					return usagef("a name or a date is part of a tag URI, which needs --authority, such as --authority example.org")
				}
				a.printf("%s\n", feedid.NewUUID())
				return nil
			}
			name := strings.TrimPrefix(feedid.NewUUID(), "urn:uuid:")
			if len(args) > 0 {
				name = args[0]
			}
			id, err := feedid.NewTag(authority, cmp.Or(date, time.Now().UTC().Format(time.DateOnly)), name)
			if err != nil {
				return usagef("%w", err)
			}
			a.printf("%s\n", id)
			return nil
		},
	}
	cmd.Flags().StringVar(&authority, "authority", "", "a `domain` or an email address that you hold")
	cmd.Flags().StringVar(&date, "date", "", "a `date` on which you held it: YYYY, YYYY-MM or YYYY-MM-DD (default today, in UTC)")
	return cmd
}

func (a *app) idNormalizeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "normalize IRI...",
		Aliases: []string{"normalise"},
		Short:   "Print the form to use when minting an id",
		Long: `Print each IRI in the form that RFC 4287, 4.2.6 recommends for a new id.

Leave a published id as it is: to readers, the normalized form is another id.`,
		Example: "  idem id normalize HTTP://Example.org:80/a/../%7eann",
		Args:    takesArgs(1, unlimited),
		RunE: func(_ *cobra.Command, ids []string) error {
			for _, id := range ids {
				normal, err := feedid.Normalize(id)
				if err != nil {
					return fmt.Errorf("%q is not an absolute IRI: %w", id, err)
				}
				a.printf("%s\n", normal)
			}
			return nil
		},
	}
}

func (a *app) idCheckCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "check ID...",
		Short: "Say whether an id is valid, and whether it is fragile",
		Long: `Check ids for use in Atom. It is an error if one is not an absolute IRI. It is a
warning if it is a malformed tag or URN, is not normalized, or holds a session
or tracking parameter. The exit status is 1 if there is an error, or with
--strict a warning.`,
		Example: "  idem id check tag:example.org,2024:posts/hello 'https://example.org/?p=17&utm_source=feed'",
		Args:    takesArgs(1, unlimited),
		RunE: func(_ *cobra.Command, ids []string) error {
			var verdict error
			for _, id := range ids {
				problems := feedid.Check(id)
				if len(problems) == 0 {
					a.printf("%q: valid\n", id)
				}
				for _, p := range problems {
					severity := "warning"
					if p.Kind == feedid.NotIRI {
						severity = "error"
					}
					if strict || p.Kind == feedid.NotIRI {
						verdict = errReported
					}
					a.printf("%q: %s: %s [%s]\n", id, severity, p.Message, p.Kind)
				}
			}
			return verdict
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	return cmd
}

func (a *app) idCompareCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "compare ID ID",
		Short: "Say whether two ids are the same, and why not",
		Long: `Compare two ids as readers must: character by character (RFC 4287, 4.2.6.1).
The exit status is 0 if they are the same and 1 if they differ.`,
		Example: "  idem id compare http://example.org/~ann http://example.org/%7Eann",
		Args:    takesArgs(2, 2),
		RunE: func(_ *cobra.Command, ids []string) error {
			c := feedid.Compare(ids[0], ids[1])
			if c.Equal {
				a.printf("same\n")
				return nil
			}
			a.printf("different at character %d: %s and %s\n", c.Index+1, characterAt(ids[0], c.Index), characterAt(ids[1], c.Index))
			if len(c.Differences) > 0 {
				a.printf("They look alike, but readers take them for two ids. They differ in:\n")
			}
			for _, difference := range c.Differences {
				a.printf("  %s\n", difference)
			}
			return errReported
		},
	}
}

// characterAt gives the code point too where the character may be mistaken for
// another.
func characterAt(id string, index int) string {
	switch characters := []rune(id); {
	case index >= len(characters):
		return "the end"
	case characters[index] > '~':
		return fmt.Sprintf("%q (%U)", string(characters[index]), characters[index])
	default:
		return fmt.Sprintf("%q", string(characters[index]))
	}
}
