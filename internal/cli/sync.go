package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

func (a *app) syncCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sync [--all] [--json] [FEED...]",
		Short: "Poll the feeds that are due",
		Long: `Sync polls the feeds that are due, or the given ones now. A feed that fails
gets a warning and is tried again later; 'idem feeds' shows its error. The exit
status is 1 only when every feed failed.

With --older, it also reads the older pages and archives that the given feeds
link. Their entries arrive as backlog, which hooks do not announce.`,
		Example: `  idem sync
  idem sync --all --json | jq -r 'select(.change == "new") | .link'`,
		ValidArgsFunction: a.completeFrom(feedChoices),
	}
	all := cmd.Flags().Bool("all", false, "poll every feed now, due or not")
	older := cmd.Flags().Bool("older", false, "also fetch the older pages of the given feeds")
	markConflicting(cmd, "all", "older")
	asJSON := addJSONFlag(cmd, "change")
	a.addFetchFlags(cmd)
	cmd.RunE = a.withDatabase(treatAsEmpty, func(ctx context.Context, db *database, args []string) error {
		feeds, err := findFeeds(ctx, db, args)
		if err != nil {
			return err
		}
		if *older {
			return a.fetchOlder(ctx, db, feeds, *asJSON)
		}
		return a.sync(ctx, db, library.SyncOptions{All: *all, Feeds: feedIDs(feeds)}, *asJSON)
	})
	return cmd
}

func (a *app) sync(ctx context.Context, db *database, options library.SyncOptions, asJSON bool) error {
	bar := a.newProgress("Polling")
	var done, total int
	var printErr error
	options.Begin = func(feeds int) {
		total = feeds
		bar.set(0, total)
	}
	options.Polled = func(poll model.Poll) {
		if poll.Err != nil || poll.Warning != "" || poll.MovedFrom != "" {
			bar.clear()
			a.warnOfPoll(poll)
		}
		if asJSON && len(poll.Changes) > 0 {
			bar.clear()
			printErr = cmp.Or(printErr, printJSONLines(a, poll.Changes), a.stdout.Flush())
		}
		done++
		bar.set(done, total)
	}
	summary, err := db.Sync(ctx, options)
	others := 0
	if err == nil && len(options.Feeds) == 0 {
		others, err = db.Poller.PollOthers(ctx, db.Account().ID, options.All)
	}
	if bar.clear(); err == nil {
		err = a.finishSync(ctx, db)
	}
	if err != nil {
		return err
	}
	line := "Polled " + count(summary.Feeds, "feed", "feeds") + ": " + describeSummary(summary) + "."
	if others > 0 {
		line += " Also polled " + count(others, "feed", "feeds") + " of other accounts."
	} else if summary.Feeds == 0 {
		if line, err = explainNothingDue(ctx, db, options); err != nil {
			return err
		}
	}
	if asJSON {
		a.notef("%s", line)
	} else {
		a.printf("%s\n", line)
	}
	if summary.Failed > 0 && summary.Failed == summary.Feeds {
		return errReported
	}
	return printErr
}

func (a *app) fetchOlder(ctx context.Context, db *database, feeds []model.Subscription, asJSON bool) (failure error) {
	if len(feeds) == 0 {
		return usagef("--older needs the feeds whose older pages to fetch")
	}
	for _, f := range feeds {
		older, err := db.FetchOlder(ctx, f.ID)
		if err != nil {
			return err
		}
		if a.warnOfPoll(older.Poll); older.Err != nil {
			failure = errReported
		}
		var summary model.Summary
		summary.Add(model.Poll{Changes: older.Changes})
		line := "Read " + count(older.Pages, "older page", "older pages") + " of " + nameOf(f) + ": " + describeSummary(summary) + "."
		if older.More {
			line += " Run this again for more."
		}
		if !asJSON {
			a.printf("%s\n", line)
			continue
		}
		a.notef("%s", line)
		if err := printJSONLines(a, older.Changes); err != nil {
			return err
		}
	}
	return failure
}

func (a *app) warnOfPoll(poll model.Poll) {
	if poll.Err != nil {
		a.warnf("%s: %v", polledFeed(poll), poll.Err)
	}
	if poll.Warning != "" {
		a.warnf("%s: %s", polledFeed(poll), poll.Warning)
	}
	if poll.MovedFrom != "" {
		a.notef("%s has moved permanently to %s", clean.RedactAddress(poll.MovedFrom), polledFeed(poll))
	}
}

// describeSummary gives the counts that are not zero, as in "3 new, 1 updated".
func describeSummary(summary model.Summary) string {
	parts := phrases{"nothing new"}
	if summary.New > 0 {
		parts[0] = decimal(summary.New) + " new"
	}
	if summary.Copies > 0 {
		parts[0] += " (" + count(summary.Copies, "copy", "copies") + " among them)"
	}
	parts.addCount(summary.Updated, "updated")
	parts.addCount(summary.Reidentified, "reidentified")
	parts.addCount(summary.Deleted, "deleted")
	parts.addIf(summary.Failed > 0, count(summary.Failed, "feed", "feeds")+" failed")
	return parts.String()
}

func explainNothingDue(ctx context.Context, db *database, options library.SyncOptions) (string, error) {
	if len(options.Feeds) > 0 {
		return "A feed without an address is not polled; 'idem ingest' gives it its documents.", nil
	}
	feeds, err := db.Feeds(ctx)
	var next time.Time
	for _, f := range feeds {
		if f.Polled() && (next.IsZero() || f.NextPoll.Before(next)) {
			next = f.NextPoll
		}
	}
	if next.IsZero() && len(feeds) > 0 {
		return "No feed to poll: each is gone or has no address, or is paused, as 'idem feeds' shows.", err
	}
	if next.IsZero() {
		return "No feed to poll; 'idem add URL' subscribes to one.", err
	}
	return "No feed is due before " + minute(next) + "; 'idem sync --all' polls them now.", err
}

// polledFeed returns a feed's address without any token, since
// warnings end up in logs and in mail from cron.
func polledFeed(poll model.Poll) string {
	if redacted := clean.RedactAddress(poll.Feed); redacted != poll.Feed {
		return redacted + " (feed " + decimal(poll.FeedID) + ")"
	}
	return poll.Feed
}

// finishSync does what a server does in the background after its polls.
func (a *app) finishSync(ctx context.Context, db *database) error {
	if err := a.fetchArticles(ctx, db); err != nil {
		return err
	}
	if err := db.Articles.FetchDueForAll(ctx); err != nil {
		return err
	}
	pruned, err := db.Maintenance.PruneIfDue(ctx)
	if pruned > 0 {
		a.notef("Dropped the text of %s, as 'idem prune --auto' has set.", count(pruned, "old entry", "old entries"))
	}
	return err
}
