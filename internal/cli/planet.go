package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/planet"
)

func (a *app) planetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "planet [--folder FOLDER] [--view VIEW] DIRECTORY",
		Short: "Write a static site of a folder's or view's entries",
		Long: `Planet writes pages of the newest entries, an Atom feed and a list of members to a
directory. Run it again after each sync. It replaces only files that it has
written, and none of them unless the whole site could be made.

To change the look, copy the template with --copy-template, edit it, and name it
with --template.`,
		Example: `  idem planet --folder Blogs --title "Planet Bees" site
  idem planet --copy-template theme
  idem planet --folder Blogs --template theme --base-url https://planet.example.org site`,
		Args: takesArgs(1, 1),
	}
	var site planet.Site
	scope, flags := a.newScope(cmd), cmd.Flags()
	title := flags.String("title", "", "the site's `title` (default: the name of the view or folder)")
	flags.StringVar(&site.Description, "description", "", "a line of `text` under the title")
	baseURL := flags.String("base-url", "", "the `URL` at which the site is published, for its feed to name")
	flags.IntVarP(&site.Limit, "limit", "n", 100, "show the newest `N` entries on the pages")
	flags.IntVar(&site.PerPage, "per-page", 20, "put `N` entries on a page")
	flags.StringVar(&site.Template, "template", "", "take the pages' template from this `path`: a directory, or a file for index.html")
	copyTemplate := flags.Bool("copy-template", false, "write the built-in template to the directory, and no site")
	markConflicting(cmd, "template", "copy-template")
	write := a.withIndex(refuse, func(ctx context.Context, db *database, args []string) error {
		shown, err := scope.parseForSharing(ctx, db, cmd)
		if err != nil {
			return err
		}
		if site.Feed, site.Members, err = db.Outputs.Planet(ctx, db.Library, shown, strings.TrimSpace(*title), site.Limit); err != nil {
			return scope.advise(err)
		}
		if err := site.Write(args[0]); err != nil {
			return err
		}
		var redacted clean.Redactions
		redacted.Add(site.Feed.Entries...)
		a.notef("Wrote %s of %s to %s.", count(min(len(site.Feed.Entries), site.Limit), "entry", "entries"),
			count(len(site.Members), "member", "members"), args[0])
		return a.warnOfOmissions(ctx, db, shown.Filter(), redacted.Titles())
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		base, err := frontend.ParseBase(*baseURL)
		switch {
		case err != nil:
			return usageError{err}
		case site.Limit < 1 || site.PerPage < 1:
			return usagef("--limit and --per-page must be 1 or more")
		case *copyTemplate:
			return planet.CopyTemplate(args[0])
		case *baseURL != "":
			site.URL = base.Origin() + base.Path() + "/"
		}
		return write(cmd, args)
	}
	return cmd
}
