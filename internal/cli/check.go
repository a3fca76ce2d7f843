package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/check"
	"github.com/idemfeed/idem/internal/terminal"
)

// maxFindingsShown limits the findings of one kind in text output, since a
// faulty template gives the same finding for every entry.
const maxFindingsShown = 10

type checkOptions struct {
	json, github, strict, all, online bool
	profile                           string
}

func (a *app) checkCommand() *cobra.Command {
	var options checkOptions
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Validate feeds against their specifications",
		Long: `Check validates RSS, Atom and JSON feeds. Each argument is a file, a URL,
standard input ("-"), or a folder to search for feeds.

A finding gives its place, its rule, the fix and the specification's section.
An error breaks the specification. A warning is advice, such as an id that is
likely to change. The exit status is 1 if there is an error, or with --strict
a warning.`,
		Example: `  idem check public/feed.xml
  idem check --strict public
  idem check --profile podcast --online https://example.org/podcast.xml`,
		Args: takesArgs(1, unlimited),
	}
	cmd.Flags().BoolVar(&options.json, "json", false, "print one JSON object for each document")
	cmd.Flags().BoolVar(&options.strict, "strict", false, "fail on warnings too")
	cmd.Flags().BoolVar(&options.all, "all", false, "print every finding, not just the first 10 of a kind")
	cmd.Flags().StringVar(&options.profile, "profile", "", "with the `name` podcast, also check what Apple Podcasts and the Podcast Standards Project require")
	cmd.Flags().BoolVar(&options.online, "online", false, "also ask the servers of a podcast's enclosures and artwork")
	github, sites := addGitHubFlag(cmd), a.newSiteLoader(cmd, a.newLoader(cmd))
	cmd.RunE = func(cmd *cobra.Command, sources []string) error {
		if options.profile != "" && options.profile != string(check.Podcast) {
			return usagef("--profile: there is no profile %q; the only one is podcast", options.profile)
		} else if options.online && options.profile == "" {
			return usagef("--online needs --profile podcast")
		}
		options.github = *github
		sources, err := sites.expandFolders(sources)
		if err != nil {
			return err
		}
		return a.checkAll(cmd.Context(), sites.loader, sources, options)
	}
	return cmd
}

// expandFolders replaces each folder by the feeds below it.
func (s *siteLoader) expandFolders(sources []string) (expanded []string, err error) {
	for _, source := range sources {
		if !isFolder(source) {
			expanded = append(expanded, source)
			continue
		}
		paths, err := s.feedPaths(source)
		if err != nil {
			return nil, err
		} else if len(paths) == 0 {
			return nil, noFeedsError(source)
		}
		for _, name := range paths {
			expanded = append(expanded, filepath.Join(source, filepath.FromSlash(name)))
		}
	}
	return expanded, nil
}

func (a *app) checkAll(ctx context.Context, loader *loader, sources []string, options checkOptions) (verdict error) {
	client := loader.newClient()
	defer client.Close()
	for _, source := range sources {
		doc, err := loader.load(ctx, source)
		if ctx.Err() != nil || errors.As(err, new(usageError)) {
			return errors.Join(err, ctx.Err())
		}
		if err != nil {
			a.notef("idem: %v", err)
			verdict = errReported
			continue
		}
		report := check.Document(doc.data,
			check.WithCharset(doc.charset), check.WithMaxSize(int64(loader.maxSize)), check.WithProfile(check.Profile(options.profile)))
		if options.online {
			if err := checkResources(ctx, client, &report, doc.reach); err != nil {
				return err
			}
		}
		if !report.Valid() || options.strict && len(report.Findings) > 0 {
			verdict = errReported
		}
		if err := a.printReport(doc, report, options); err != nil {
			return errors.Join(verdict, err)
		}
	}
	return verdict
}

func (a *app) printReport(doc document, report check.Report, options checkOptions) error {
	if options.json {
		return a.printJSON(struct {
			File  string `json:"file"`
			Valid bool   `json:"valid"`
			check.Report
		}{doc.name, report.Valid(), report})
	}
	name := terminal.Line(doc.name)
	seen, totals, hidden := map[check.Finding]int{}, map[check.Severity]int{}, 0
	for _, f := range report.Findings {
		totals[f.Severity]++
		kind := check.Finding{Rule: f.Rule, Severity: f.Severity, Section: f.Section}
		if seen[kind]++; seen[kind] > maxFindingsShown && !options.all {
			hidden++
			continue
		}
		if options.github {
			message := fmt.Sprintf("%s:%d: %s\nFix: %s (%s)", doc.name, f.Line, f.Message, f.Fix, f.Section)
			a.printAnnotation(annotation{f.Severity, doc.file(), f.Line, f.Column, string(f.Rule), message})
			continue
		}
		a.printf("%s:%s\n    fix: %s (%s)\n", name, terminal.Line(f.String()), terminal.Line(f.Fix), f.Section)
	}
	if hidden > 0 {
		a.printf("%s: %d more like these; --all shows them\n", name, hidden)
	}
	if report.Omitted > 0 {
		a.printf("%s: %d more are neither listed nor counted\n", name, report.Omitted)
	}
	a.printf("%s: %s\n", name, summarizeReport(report, totals, options.strict))
	return nil
}

func summarizeReport(report check.Report, totals map[check.Severity]int, strict bool) string {
	summary := "valid"
	if !report.Valid() {
		summary = "invalid"
	}
	if report.Format != "" {
		summary += " " + string(report.Format)
	}
	if n := totals[check.Error]; n > 0 {
		summary += ", " + count(n, "error", "errors")
	}
	if n := totals[check.Warning]; n > 0 {
		summary += ", " + count(n, "warning", "warnings")
		if strict && report.Valid() {
			summary += " (fails with --strict)"
		}
	}
	return summary
}
