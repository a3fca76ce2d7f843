package cli

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

// shareRow is a share with its addresses.
type shareRow struct {
	model.Share
	Atom string `json:"atom"`
	RSS  string `json:"rss"`
	JSON string `json:"json"`
}

func (a *app) shareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "share",
		Aliases: []string{"shares"},
		Short:   "Serve clean feeds to other readers at secret addresses",
		Long: `A share is a feed, folder or view that 'idem serve' gives out as a clean feed:
each entry once, under an id that never changes. Whoever has its address can read
it, until you revoke it. The address ends in .atom; .rss and .json work too.

A feed that needs a password or a cookie is left out, unless the share names that
feed itself or you have run 'idem edit FEED --public'.`,
		Example: `  idem share add --folder News
  idem share
  idem share revoke 1`,
	}
	baseURL := cmd.PersistentFlags().String("base-url", "",
		"the `URL` at which the server is reached (default $IDEM_BASE_URL, or http://"+defaultListen+")")
	var base frontend.Base
	cmd.PersistentPreRunE = func(*cobra.Command, []string) (err error) {
		base, err = frontend.ParseBase(cmp.Or(*baseURL, os.Getenv(variableFor("base-url")), "http://"+defaultListen))
		return err
	}
	locate := func(s model.Share) shareRow {
		server := base.Origin() + base.Path()
		return shareRow{s, server + s.Path("atom"), server + s.Path("rss"), server + s.Path("json")}
	}
	collection[shareRow]{
		one: "share", many: "shares", advice: "'idem share add' makes one",
		load: func(ctx context.Context, db *database) (located []shareRow, err error) {
			shares, err := db.Outputs.Shares(ctx, db.Library)
			for _, s := range shares {
				located = append(located, locate(s))
			}
			return located, err
		},
		columns: []terminal.Column{{Title: "SHARE", Right: true}, titleColumn, {Title: "OF", Shrink: 1}, {Title: "ADDRESS"}},
		cells:   func(s shareRow) []string { return []string{decimal(s.ID), s.Title, describeScope(s.Scope), s.Atom} },
	}.attach(a, cmd)
	revoke := a.numberedCommand("share", "revoke", "Remove a share, so that its address no longer works", func(ctx context.Context, db *database, id int64) error {
		return db.Outputs.RevokeShare(ctx, db.Library, model.ShareID(id))
	})
	revoke.Aliases = []string{"remove"}
	cmd.AddCommand(a.shareAddCommand(locate), revoke)
	return cmd
}

func (a *app) shareAddCommand(locate func(model.Share) shareRow) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add [--feed FEED] [--folder FOLDER] [--view VIEW]",
		Short: "Make a secret address, and print it",
		Long:  "Add shares a feed, a folder or a view, or without any of them every feed.",
		Example: `  idem share add --feed "Harbour Bees"
  idem share add --view rust --title "Rust news" --base-url https://example.org/idem`,
		Args:              takesArgs(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	scope, asJSON := a.newScope(cmd), addJSONFlag(cmd, "share")
	title := cmd.Flags().String("title", "", "the feed's `title` (default: the name of what is shared)")
	cmd.RunE = a.withIndex(create, func(ctx context.Context, db *database, _ []string) error {
		shared, err := scope.parseForSharing(ctx, db, cmd)
		if err != nil {
			return err
		}
		share, err := db.Outputs.AddShare(ctx, db.Library, *title, shared)
		if err != nil {
			return scope.advise(err)
		}
		if *asJSON {
			return a.printJSON(locate(share))
		}
		a.printf("%s\n", locate(share).Atom)
		a.notef("Share %d, %q, is there while 'idem serve' runs; 'idem share revoke %d' ends it.", share.ID, share.Title, share.ID)
		return a.previewShare(ctx, db, shared)
	})
	return cmd
}

// previewShare warns of what the newest entries of a scope will lack.
func (a *app) previewShare(ctx context.Context, db *database, scope model.Scope) error {
	filter := scope.Filter()
	filter.Limit = 1000
	return a.writeCleanFeed(ctx, db, io.Discard, filter, feed.Atom10)
}
