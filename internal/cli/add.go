package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

func (a *app) addCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add URL...",
		Short: "Subscribe to feeds",
		Long: `Add subscribes to each feed and makes its first poll. Given a web page, it takes
the first feed that the page links, and names the others. An address that yields
no feed is not subscribed to. A feed that was removed comes back with what you
had read.

` + passwordHelp,
		Example: `  idem add https://example.org/feed.xml
  idem add --folder News example.org
  idem add --user ada https://example.org/members.xml`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	flags, asJSON := a.newSettingFlags(cmd), addJSONFlag(cmd, "subscription")
	a.addFetchFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, addresses []string) error {
		ctx := cmd.Context()
		for _, address := range addresses {
			if _, err := fetch.ParseAddress(address); err != nil {
				return err
			}
		}
		settings, err := flags.settings(ctx, len(addresses))
		if err != nil {
			return err
		}
		return a.useDatabase(ctx, create, func(db *database) error { return a.add(ctx, db, addresses, settings, *asJSON) })
	}
	return cmd
}

// add goes on past an address that yields no feed, and fails at the end.
func (a *app) add(ctx context.Context, db *database, addresses []string, settings model.Settings, asJSON bool) (failure error) {
	for _, address := range addresses {
		added, err := db.Add(ctx, address, settings)
		if errors.Is(err, model.ErrUnreachable) {
			a.notef("idem: %v", err)
			failure = errReported
			continue
		} else if err != nil {
			return err
		}
		a.warnOfProblems(added.Subscription.Address, added.Poll.Problems)
		a.warnOfPoll(added.Poll)
		if !asJSON {
			a.printAdded(added)
		} else if err := a.printJSON(added.Subscription); err != nil {
			return err
		}
		for _, other := range added.Others {
			a.notef("The page also links %s", other)
		}
		_ = a.stdout.Flush() // The writer keeps its error for Main.
	}
	return failure
}

func (a *app) printAdded(added library.Added) {
	f, verb := added.Subscription, "Added"
	if added.Already {
		verb = "Already following"
	}
	a.printf("%s %s: %s, %d unread.\n", verb, nameOf(f), count(f.Entries, "entry", "entries"), f.Unread)
	if added.Page != "" {
		a.notef("%s is a web page; its feed is %s", added.Page, f.Address)
	}
}

// nameOf returns what a message calls a feed.
func nameOf(f model.Subscription) string {
	const longest = 60
	return terminal.Truncate(terminal.Line(f.Title), longest) + " (feed " + decimal(f.ID) + ")"
}
