package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/idemfeed/idem/internal/terminal"
	"github.com/idemfeed/idem/publish"
)

func (p *publishRun) runSite(ctx context.Context) error {
	docs, err := p.sites.loadFolder(ctx, p.site)
	if err != nil {
		return err
	} else if len(docs) == 0 {
		return noFeedsError(p.site)
	}
	baseOf := func(name string) string { return addressBelow(p.reader.base, name) }
	site, err := p.sites.parseSite(docs, baseOf)
	if err != nil {
		return err
	}
	options := publish.SiteOptions{Options: p.options, Base: p.reader.base}
	if p.now == "" {
		options.Drafted = docs.modified()
	}
	if p.adopt != "" {
		live, err := p.sites.loadPublished(ctx, p.adopt, docs.paths())
		if err != nil {
			return fmt.Errorf("--adopt: %w", err)
		} else if len(live) == 0 {
			return fmt.Errorf("--adopt: found none of the site's feeds there, such as %s; if the site is not live yet, leave the option out", docs.paths()[0])
		}
		if options.Live, err = p.sites.parseSite(live, baseOf); err != nil {
			return err
		}
	}
	for _, name := range docs.paths() {
		p.warnOfProblems(docs[name].name, site[name].Problems)
	}
	result, err := publish.RunSite(ctx, p.ledger, p.site, site, options)
	if err != nil {
		return p.explain(err)
	}
	p.reportSite(result, site)
	return nil
}

func (p *publishRun) reportSite(result *publish.SiteResult, site publish.Site) {
	p.warnOf(result.Warnings)
	for _, f := range result.Feeds {
		for _, loss := range f.Losses {
			p.warnf("%s: %s cannot hold %s", f.Path, site[f.Path].Format, loss)
		}
	}
	if len(result.Adopted) > 0 {
		p.notef("Adopted the ids of %s.", count(len(result.Adopted), "live feed", "live feeds"))
	}
	if *p.asJSON {
		for _, f := range result.Feeds {
			for _, d := range f.Decisions {
				_ = p.printJSON(struct { // Main reports a failed write.
					Feed string `json:"feed"`
					publish.Decision
				}{f.Path, d})
			}
		}
	}
	entries := decisionsByEntry(result.Feeds)
	summary := count(len(result.Feeds), "feed", "feeds") + ": " + tallyDecisions(entries)
	if p.options.RedirectsPath != "" {
		summary += "; " + count(len(result.Redirects), "redirect", "redirects")
	}
	switch {
	case !p.options.DryRun:
		p.noteRemovals(entries)
		p.notef("%s: %s.", filepath.Clean(p.site), summary)
	case !*p.asJSON:
		for _, f := range result.Feeds {
			if changed := slices.DeleteFunc(f.Decisions, func(d publish.Decision) bool { return d.Change == publish.Unchanged }); len(changed) > 0 {
				p.printf("%s\n", terminal.Line(f.Path))
				p.printDecisions(changed)
			}
		}
		p.printf("%s. Nothing was written.\n", summary)
	}
}

// changePrecedence says which change counts for an entry whose feeds differ: the
// last in this list. So it is new only if it is new in all of them.
var changePrecedence = []publish.Change{
	publish.New, publish.Absent, publish.Unchanged, publish.Reidentified, publish.Updated, publish.Restored, publish.Withdrawn, publish.Deleted,
}

// decisionsByEntry returns one decision for each entry of a site. If an entry is
// withdrawn but another feed still serves it, its title names the feed that it left.
func decisionsByEntry(feeds []publish.FeedResult) (entries []publish.Decision) {
	place, served := map[string]int{}, map[string]bool{}
	for _, f := range feeds {
		for _, d := range f.Decisions {
			served[d.ID] = served[d.ID] || d.Served
		}
	}
	for _, f := range feeds {
		for _, d := range f.Decisions {
			if d.Change == publish.Withdrawn && served[d.ID] {
				d.Title += ", from " + f.Path
			}
			if i, seen := place[d.ID]; !seen {
				place[d.ID], entries = len(entries), append(entries, d)
			} else if slices.Index(changePrecedence, d.Change) > slices.Index(changePrecedence, entries[i].Change) {
				entries[i] = d
			}
		}
	}
	return entries
}
