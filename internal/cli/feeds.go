package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

func (a *app) feedsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "feeds [FEED...]",
		Short: "List the subscriptions, their errors and what was learned",
		Long: `Feeds lists the subscriptions. Below each feed it prints its last error, a new
address that it announces, and what the matcher has learned about it.

Given feeds, it prints all that is known of each. Here and in every command, a
FEED is an address, a title, or the number in the first column.`,
		Example: `  idem feeds
  idem feeds --failing
  idem feeds "Harbour Bees"`,
		ValidArgsFunction: a.completeFrom(feedChoices),
	}
	asJSON := addJSONFlag(cmd, "feed")
	failing := cmd.Flags().Bool("failing", false, "only the feeds whose last poll failed, or that may miss entries")
	cmd.RunE = a.withDatabase(treatAsEmpty, func(ctx context.Context, db *database, args []string) error {
		feeds, err := findFeeds(ctx, db, args)
		if len(args) == 0 {
			feeds, err = db.Feeds(ctx)
		}
		if err != nil {
			return err
		}
		feeds = slices.DeleteFunc(feeds, func(f model.Subscription) bool { return *failing && !f.InTrouble() })
		switch {
		case *asJSON:
			return printJSONLines(a, feeds)
		case len(feeds) == 0 && *failing:
			a.notef("No feed is failing.")
		case len(feeds) == 0:
			a.notef("No subscriptions; 'idem add URL' or 'idem import FILE' makes some.")
		case len(args) == 0:
			return a.printFeedTable(feeds)
		}
		for i, f := range feeds {
			if i > 0 {
				a.printf("\n")
			}
			a.printFeed(f)
		}
		return nil
	})
	return cmd
}

func (a *app) printFeedTable(feeds []model.Subscription) error {
	columns := []terminal.Column{
		{Title: "FEED", Right: true}, {Title: "UNREAD", Right: true}, titleColumn,
		{Title: "ADDRESS", Shrink: 1}, {Title: "FOLDERS", Shrink: 2},
	}
	if !slices.ContainsFunc(feeds, func(f model.Subscription) bool { return len(f.Folders) > 0 }) {
		columns = columns[:len(columns)-1]
	}
	table, narrow := a.newTable(columns...), terminal.Columns(a.rawStdout) > 0
	for _, f := range feeds {
		address := f.Address
		if narrow {
			address = strings.TrimPrefix(strings.TrimPrefix(address, "https://"), "http://")
		}
		cells := []string{decimal(f.ID), decimal(f.Unread), f.Title, address, strings.Join(f.Folders, ", ")}
		if err := table.Add(cells[:len(columns)]...); err != nil {
			return err
		}
		for _, remark := range remarksOn(f) {
			table.Note(strings.ToLower(remark.name) + ": " + remark.text)
		}
	}
	return table.Flush()
}

// remark is a note about a feed that is shown even in the short list.
type remark struct{ name, text string }

func remarksOn(f model.Subscription) (remarks []remark) {
	switch {
	case f.State == model.FeedGone:
		remarks = append(remarks, remark{"Gone", fmt.Sprintf("%s; it is no longer polled, unless by 'idem sync %d'", f.Error, f.ID)})
	case f.Failures > 1:
		remarks = append(remarks, remark{"Error", fmt.Sprintf("%s (%d polls in a row)", f.Error, f.Failures)})
	case f.Error != "":
		remarks = append(remarks, remark{"Error", f.Error})
	}
	if f.Warning != "" {
		remarks = append(remarks, remark{"Warning", f.Warning})
	}
	if f.Paused {
		remarks = append(remarks, remark{"Paused", fmt.Sprintf("'idem edit %d --paused=false' resumes polling", f.ID)})
	}
	if f.FullText {
		text := "whole articles are fetched"
		if f.Selector != "" {
			text += ", with the selector " + f.Selector
		}
		remarks = append(remarks, remark{"Full text", text})
	}
	if f.Hidden {
		remarks = append(remarks, remark{"Hidden", "it is not in the main unread list"})
	}
	if f.OfferedMove != "" {
		remarks = append(remarks, remark{"Moving", fmt.Sprintf("it announces the address %s; 'idem move %d' accepts that", f.OfferedMove, f.ID)})
	}
	if f.Strict {
		remarks = append(remarks, remark{"Strict", "only ids count"})
	}
	for _, trait := range f.Learned {
		remarks = append(remarks, remark{"Learned", string(trait)})
	}
	return remarks
}

func (a *app) printFeed(f model.Subscription) {
	a.printHanging("", f.Title)
	a.printField("Feed", decimal(f.ID))
	a.printField("Address", f.Address)
	a.printField("Site", f.Site)
	a.printField("Folders", strings.Join(f.Folders, ", "))
	a.printField("Entries", fmt.Sprintf("%d, of which %d unread", f.Entries, f.Unread))
	if f.Spared > 0 {
		a.printField("Spared", count(f.Spared, "duplicate", "duplicates"))
	}
	a.printField("Newest", minute(f.LastEntry))
	a.printField("Added", minute(f.Added))
	a.printField("Last poll", minute(f.LastPoll))
	if f.Polled() {
		a.printField("Next poll", minute(f.NextPoll))
	}
	a.printField("Interval", new(interval(f.Interval())).String())
	a.printField("Items", f.Items)
	a.printField("Agent", f.UserAgent)
	a.printField("Headers", strings.Join(f.Headers, ", "))
	a.printField("Proxy", f.Proxy)
	if f.HasCertificate {
		a.printField("Trusts", "a certificate of its own")
	}
	if f.HasCredentials {
		a.printField("Login", "a user name and password are stored")
	}
	if f.Public {
		a.printField("Public", "its address may be shown to others")
	}
	for _, remark := range remarksOn(f) {
		a.printField(remark.name, remark.text)
	}
}
