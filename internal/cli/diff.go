package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/publish"
)

// diffRun is one run of the diff command. A single feed is compared as a
// site whose one path is empty.
type diffRun struct {
	*app
	reader         *feedReader
	sites          *siteLoader
	asJSON, github *bool
	strict         bool
	allow          []string
	ledger         string

	after publish.Site
}

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say what subscribers will see, and fail if it would harm them",
		Long: `Diff compares the feed that subscribers have with the one that they are to get,
each a file, a URL or - for standard input. If NEW is a folder, it compares every
feed in it with the same path in OLD, which is a folder or the live site's address.

The exit status is 1 if an id changed or was reused, a feed vanished, became empty
or is cut short, enclosures were lost, or links now lead to a private address. An
edit whose date did not move is a warning. A feed that is not live yet passes.`,
		Example: `  idem diff https://example.org/feed.xml public/feed.xml
  idem diff --ledger ledger.atom https://example.org/ public`,
		Args: takesArgs(2, 2),
	}
	d := &diffRun{app: a, reader: a.newFeedReader(cmd), asJSON: addJSONFlag(cmd, "entry and each fault")}
	d.sites, d.github = a.newSiteLoader(cmd, d.reader.loader), addGitHubFlag(cmd)
	cmd.Flags().BoolVar(&d.strict, "strict", false, "fail on warnings too")
	cmd.Flags().StringSliceVar(&d.allow, "allow", nil, "do not fail for this `rule`, such as feed-vanished")
	cmd.Flags().StringVar(&d.ledger, "ledger", "", "also ask the live site for each feed in this `file` of idem publish, to find all that vanished")
	cmd.RunE = func(cmd *cobra.Command, sources []string) error {
		for _, rule := range d.allow {
			if advice[publish.Rule(rule)] == "" {
				return usagef("--allow: there is no rule %q; give the name that a fault has in brackets", rule)
			}
		}
		load := d.loadFeeds
		if isFolder(sources[1]) {
			load = d.loadSites
		} else if isFolder(sources[0]) {
			return usagef("%s is a folder, so %s must be one too", sources[0], sources[1])
		}
		before, after, err := load(cmd.Context(), sources[0], sources[1])
		if err != nil {
			return err
		}
		return d.compare(before, after)
	}
	return cmd
}

func (d *diffRun) loadFeeds(ctx context.Context, oldSource, newSource string) (before, after siteDocuments, err error) {
	before, after = siteDocuments{}, siteDocuments{}
	switch doc, err := d.reader.load(ctx, oldSource); {
	case isNotFound(err):
		d.warnf("%v; it is taken for a feed that is not live yet", err)
	case err != nil:
		return nil, nil, err
	default:
		before[""] = doc
	}
	after[""], err = d.reader.load(ctx, newSource)
	return before, after, err
}

func (d *diffRun) loadSites(ctx context.Context, oldSource, dir string) (before, after siteDocuments, err error) {
	if after, err = d.sites.loadFolder(ctx, dir); err != nil {
		return nil, nil, err
	}
	paths := after.paths()
	if d.ledger != "" {
		stored, err := os.ReadFile(d.ledger)
		if err != nil {
			return nil, nil, readError(d.ledger, err)
		}
		names, err := publish.FeedNames(stored)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", d.ledger, err)
		}
		paths = append(paths, slices.DeleteFunc(names, func(name string) bool {
			_, built := after[name]
			return built || publish.IsExcluded(name, d.sites.exclude)
		})...)
	}
	switch before, err = d.sites.loadPublished(ctx, oldSource, paths); {
	case err != nil:
		return nil, nil, err
	case len(before)+len(after) == 0:
		return nil, nil, noFeedsError(dir)
	case len(before) == 0:
		d.warnf("none of the feeds is live yet, so all are taken for new; if that is wrong, check the old site's address")
	}
	return before, after, nil
}

func (d *diffRun) compare(oldDocs, newDocs siteDocuments) error {
	// The file will be served at the live feed's address, so relative links resolve against that.
	baseOf := func(docs siteDocuments) func(string) string {
		return func(name string) string {
			base := d.reader.base
			if name != "" {
				base = addressBelow(base, name)
			}
			return cmp.Or(base, docs[name].url, oldDocs[name].url, newDocs[name].url)
		}
	}
	before, err := d.sites.parseSite(oldDocs, baseOf(oldDocs))
	if err != nil {
		return err
	}
	if d.after, err = d.sites.parseSite(newDocs, baseOf(newDocs)); err != nil {
		return err
	}
	for _, name := range oldDocs.paths() {
		d.warnOfProblems(oldDocs[name].name, before[name].Problems)
	}
	var verdict error
	for _, name := range newDocs.paths() {
		if d.warnOfProblems(newDocs[name].name, d.after[name].Problems); d.after[name].Damaged {
			verdict = fmt.Errorf("%s is damaged, so entries may be missing from the comparison; 'idem check' shows where", newDocs[name].name)
		}
	}

	reports := publish.DiffSites(before, d.after, cmp.Or(newDocs.modified(), time.Now()))
	switch {
	case *d.asJSON:
	case reports[0].Path != "":
		d.printSiteChanges(reports)
	case *d.github: // GitHub Actions could read a title at the start of a line as a workflow command.
		d.printf("%s.\n", tallyDifferences(reports[0]))
	default:
		d.printChanges(reports[0])
	}
	for _, report := range reports {
		switch {
		case *d.asJSON:
			d.printJSONReport(report)
		case *d.github:
			d.printAnnotations(report, newDocs[report.Path])
		default:
			d.printFaults(report)
		}
		if slices.ContainsFunc(report.Faults, d.fails) {
			verdict = cmp.Or(verdict, errReported)
		}
	}
	return verdict
}

func (d *diffRun) fails(fault publish.Fault) bool {
	return (fault.Rule.Fails() || d.strict) && !slices.Contains(d.allow, string(fault.Rule))
}
