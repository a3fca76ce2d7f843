package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

func (a *app) addCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add URL...",
		Short: "Subscribe to feeds",
		Long: `Add subscribes to each feed and makes its first poll. Given a web page, it finds
the page's feed, and names any others. An address that yields no feed is not
subscribed to. A feed that was removed comes back with what you had read. For a
feed that you follow already, the options change its settings.

A page without a feed can be followed with --items. Try the selector with
--preview first.

` + passwordHelp,
		Example: `  idem add https://example.org/feed.xml
  idem add --folder News example.org
  idem add --preview --items 'article' https://example.org/news
  idem add --user ada https://example.org/members.xml`,
		Args:              takesArgs(1, unlimited),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	flags, asJSON := a.newSettingFlags(cmd), addJSONFlag(cmd, "subscription")
	preview := cmd.Flags().Bool("preview", false, "show the entries that it would bring, and subscribe to nothing")
	confirmer := a.newConfirmer(cmd)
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
		run := &addRun{app: a, confirmer: confirmer, addresses: addresses, settings: settings, asJSON: *asJSON}
		if *preview {
			err = a.useDatabase(ctx, useScratch, func(db *database) error { return run.preview(ctx, db) })
		} else {
			err = run.add(ctx)
		}
		return cmp.Or(err, run.failure)
	}
	return cmd
}

// addRun is one run of add. It goes on past an address that yields no feed, and fails at the end.
type addRun struct {
	*app
	confirmer *confirmer
	// addresses are those that have not been processed yet.
	addresses []string
	settings  model.Settings
	asJSON    bool
	failure   error
}

// add creates a missing database only once an address has yielded a feed.
func (r *addRun) add(ctx context.Context) error {
	var first *library.Preview
	err := r.useDatabase(ctx, useScratch, func(db *database) error {
		if !db.isScratch {
			return r.addRest(ctx, db)
		}
		for first == nil && len(r.addresses) > 0 {
			if preview, err := db.Preview(ctx, r.next(), r.settings); err == nil {
				first = &preview
			} else if !r.reportUnreachable(err) {
				return err
			}
		}
		return nil
	})
	if err != nil || first == nil {
		return err
	}
	return r.useDatabase(ctx, create, func(db *database) error {
		if err := r.report(db.AddPreviewed(ctx, *first)); err != nil {
			return err
		}
		return r.addRest(ctx, db)
	})
}

func (r *addRun) next() (address string) {
	address, r.addresses = r.addresses[0], r.addresses[1:]
	return address
}

func (r *addRun) addRest(ctx context.Context, db *database) (err error) {
	for len(r.addresses) > 0 && err == nil {
		err = r.report(r.subscribe(ctx, db, r.next()))
	}
	if err != nil {
		return err
	}
	return r.fetchArticles(ctx, db)
}

func (r *addRun) subscribe(ctx context.Context, db *database, address string) (added library.Added, err error) {
	err = r.confirmer.run(ctx, db, func(lib *library.Library) (err error) {
		added, err = lib.Add(ctx, address, r.settings)
		return err
	})
	return added, err
}

// reportUnreachable prints the error, and returns true, if it means that an address yields no feed.
func (r *addRun) reportUnreachable(err error) bool {
	if !errors.Is(err, model.ErrUnreachable) {
		return false
	}
	if errors.Is(err, library.ErrNoFeed) {
		err = fmt.Errorf("%w; --items can follow the page itself", err)
	}
	r.notef("idem: %v", err)
	r.failure = errReported
	return true
}

// report prints the outcome of subscribing, and returns an error that ends the run.
func (r *addRun) report(added library.Added, err error) error {
	if r.reportUnreachable(err) {
		return nil
	} else if err != nil {
		return err
	}
	redactor := clean.NewRedactor(added.Subscription.Site, added.Subscription.Address)
	for i, problem := range added.Poll.Problems { // they quote the document, which may repeat a token
		added.Poll.Problems[i].Message = redactor.Text(problem.Message)
	}
	r.warnOfProblems(clean.RedactAddress(added.Subscription.Address), added.Poll.Problems)
	r.warnOfPoll(added.Poll)
	if !r.asJSON {
		r.printAdded(added)
	} else if err := r.printJSON(added.Subscription); err != nil {
		return err
	}
	if added.Subscription.Items != "" && r.settings.Items == nil && !added.Already {
		r.notef("The page has no feed, and is read by the selector %s", added.Subscription.Items)
	}
	for _, other := range added.Others {
		r.notef("The page also links %s", other)
	}
	_ = r.stdout.Flush() // Main reports a failed write.
	return nil
}

func (r *addRun) preview(ctx context.Context, db *database) error {
	for _, address := range r.addresses {
		switch preview, err := db.Preview(ctx, address, r.settings); {
		case r.reportUnreachable(err):
		case err != nil:
			return err
		case !r.asJSON:
			r.printPreview(preview)
		default:
			if err := r.printJSON(preview); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *app) printPreview(preview library.Preview) {
	first := preview.Feeds[0]
	a.printf("%s would bring %s.\n", terminal.Line(model.FeedTitle("", first.Title, first.Address)), count(preview.Total, "entry", "entries"))
	a.printField("Address", first.Address)
	for _, other := range preview.Feeds[1:] {
		a.printField("Also", other.Address+" "+other.Title)
	}
	for _, entry := range preview.Entries {
		a.printf("\n")
		a.printField("Title", entry.Title)
		a.printField("Link", entry.Link)
		if !entry.Date.IsZero() {
			a.printField("Date", minute(entry.Date))
		}
		a.printField("Text", entry.Excerpt)
	}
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

// nameOf returns the name of a feed for use in messages.
func nameOf(f model.Subscription) string {
	const longest = 60
	return terminal.Truncate(terminal.Line(f.Title), longest) + " (feed " + decimal(f.ID) + ")"
}
