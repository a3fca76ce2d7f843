package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
	"github.com/idemfeed/idem/internal/terminal"
	"github.com/idemfeed/idem/publish"
)

// publishRun is one run of the publish command.
type publishRun struct {
	*app
	reader  *feedReader
	sites   *siteLoader
	options publish.Options
	asJSON  *bool
	// The flags that still have to be parsed into options.
	ledger, site, adopt, output, to string
	window, maxWithdrawals, now     string
	same                            []string
	init                            bool
}

func (a *app) publishCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "publish --ledger FILE (DRAFT | --site DIR)",
		Short: "Write the feeds to serve, with ids that never change",
		Long: `Publish takes a generator's feed as a draft, matches it against a ledger of all
that has been published, and writes the feed to serve, as Atom unless --to says
otherwise. With --site it rewrites every feed below a folder in place, each in
its own format. Keep the ledger in version control.

An entry keeps the id under which it was first published, and a missing or reused
id gets a minted one. An edit moves the entry's date, unless it is an episode or
many entries changed at once. An entry that vanishes while older ones remain is
withdrawn.

Start from the ids that subscribers have: with --adopt for a site, or else with
the live feed as the first draft. --dry-run shows each decision beside the entry's
index in the draft, which --same and --new take to overrule it.`,
		Example: `  idem publish --ledger ledger.atom --site public --adopt https://example.org/
  idem publish --ledger ledger.atom --site public --redirects public/_redirects
  idem publish --ledger ledger.atom --to rss draft.xml > feed.xml`,
		Args: takesArgs(0, 1),
	}
	p := &publishRun{app: a, reader: a.newFeedReader(cmd), asJSON: addJSONFlag(cmd, "decision; needs --site, --output or --dry-run")}
	p.sites = a.newSiteLoader(cmd, p.reader.loader)
	flags, o := cmd.Flags(), &p.options
	flags.Lookup("base").Usage = "resolve relative addresses against this `URL`: the feed's, or with --site the site's"
	flags.StringVar(&p.ledger, "ledger", "", "the ledger's `file`, which is created if need be")
	_ = cmd.MarkFlagRequired("ledger") // It fails only for an undefined flag.
	flags.BoolVar(&p.init, "init", false, "create the ledger even where the variable CI is set")
	flags.StringVar(&p.site, "site", "", "publish every feed below this `folder`, in place")
	flags.StringVar(&p.adopt, "adopt", "", "with --site, first take the ids from the live site at this `URL`, or from a folder with its last build")
	flags.StringVar(&o.RedirectsPath, "redirects", "", "write \"OLD NEW 301\" to this `file` for each entry and feed that has moved")
	flags.StringVarP(&p.output, "output", "o", "", "replace this `file`, which may be the draft, instead of writing to standard output")
	flags.StringVar(&p.to, "to", string(feed.Atom10), "the `format` to write, such as rss or json")
	flags.StringVar(&p.window, "window", "", "serve the `N` newest entries, or with 0 or \"all\" every one (default: the newest 20 and the rest of the draft)")
	flags.StringVar(&o.Feed, "feed", "", "the feed's `name`, where one ledger serves several (default \"main\"); with --site, the path of the feed for --same and --new")
	flags.StringVar(&o.Self, "self", "", "the `URL` at which the feed is served, if not the draft's")
	flags.StringVar(&o.Authority, "authority", "", "mint tag URIs under this `domain` or email address, and not UUIDs")
	flags.BoolVar(&o.LinkAsID, "link-as-id", false, "give an entry without an id its link for one")
	flags.BoolVar(&o.Minor, "minor", false, "publish this draft's edits without moving their dates")
	flags.StringVar(&p.maxWithdrawals, "max-withdrawals", strconv.Itoa(publish.DefaultMaxWithdrawals), "refuse to withdraw more than `N` entries at once, or allow \"all\"")
	flags.StringArrayVar(&o.Delete, "delete", nil, "delete the entry with this `id` or link, even if drafts list it")
	flags.StringArrayVar(&o.Restore, "restore", nil, "bring back the deleted or withdrawn entry with this `id` or link")
	flags.StringArrayVar(&p.same, "same", nil, "overrule with `INDEX=ID`: that entry of the draft is this published one")
	flags.IntSliceVar(&o.New, "new", nil, "overrule: the draft's entry at this `index` is new")
	flags.BoolVar(&o.DryRun, "dry-run", false, "show each decision, and write nothing")
	flags.StringVar(&p.now, "now", "", "date edits and deletions at this `time`, such as 2026-05-01T09:00:00Z")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := cmp.Or(p.checkMode(cmd, args), p.readFlags()); err != nil {
			return err
		}
		if p.site != "" {
			return p.runSite(cmd.Context())
		}
		return p.run(cmd.Context(), args[0])
	}
	return cmd
}

// checkMode rejects a mix of the flags for a site and those for one draft.
func (p *publishRun) checkMode(cmd *cobra.Command, args []string) error {
	switch {
	case (p.site == "") == (len(args) == 0):
		return usagef("give either one draft or --site with a folder")
	case p.site == "" && isFolder(args[0]):
		return usagef("%s is a folder; to publish its feeds, write --site %[1]s", args[0])
	case p.site == "" && (p.adopt != "" || p.sites.exclude != nil):
		return usagef("--adopt and --exclude need --site; to adopt one feed, publish its address as the first draft")
	case p.site == "":
		return nil
	case cmd.Flags().Changed("to") || p.output != "" || p.options.Self != "":
		return usagef("--site rewrites each feed in place and in its own format, so it takes no --to, --output or --self")
	case (p.options.Feed == "") != (len(p.same)+len(p.options.New) == 0):
		return usagef("with --site, --same and --new go together with --feed, which is the path of their feed, such as index.xml")
	}
	return nil
}

// inCI reports whether the variable is set that continuous integration services set.
func inCI() bool {
	set, err := strconv.ParseBool(os.Getenv("CI"))
	return set || err != nil && os.Getenv("CI") != ""
}

func (p *publishRun) readFlags() (err error) {
	o := &p.options
	if p.ledger == "" || p.ledger == "-" || isURL(p.ledger) {
		return usagef("--ledger: give the name of a file")
	}
	o.RequireLedger = inCI() && !p.init
	if p.output == "-" {
		p.output = ""
	}
	if *p.asJSON && p.output == "" && p.site == "" && !o.DryRun {
		return usagef("--json prints decisions, so it needs --site, --output or --dry-run; for a JSON Feed, use --to json")
	}
	if o.Format, err = feed.ParseFormat(p.to); err != nil {
		return usagef("--to: %w", err)
	}
	if p.window == "all" || p.window == "0" {
		o.Window = publish.Unlimited
	} else if o.Window, err = strconv.Atoi(cmp.Or(p.window, "0")); err != nil || o.Window < 0 {
		return usagef(`--window: give a number of entries, or "all"`)
	}
	if p.maxWithdrawals == "all" {
		o.MaxWithdrawals = publish.Unlimited
	} else if o.MaxWithdrawals, err = strconv.Atoi(p.maxWithdrawals); err != nil || o.MaxWithdrawals < 1 {
		return usagef(`--max-withdrawals: give a number from 1, or "all"`)
	}
	if p.now != "" && o.Now.UnmarshalText([]byte(p.now)) != nil {
		return usagef("--now: give a time such as 2026-05-01T09:00:00Z")
	}
	if _, err := feedid.NewTag(o.Authority, time.Now().UTC().Format(time.DateOnly), ""); o.Authority != "" && err != nil {
		return usagef("--authority: %w", err)
	}
	if err := feedid.Validate(o.Self); o.Self != "" && err != nil {
		return usagef("--self: %w", err)
	}
	if p.reader.base != "" && !isURL(p.reader.base) {
		return usagef("--base: %q is not a full address, such as https://example.org/", p.reader.base)
	}
	o.Same = map[int]string{}
	for _, pair := range p.same {
		number, id, _ := strings.Cut(pair, "=")
		index, err := strconv.Atoi(number)
		if err != nil || id == "" || o.Same[index] != "" {
			return usagef("--same %s: give each index from --dry-run once, with a published id, as in 0=https://example.org/hello", pair)
		}
		o.Same[index] = id
	}
	return nil
}

func (p *publishRun) run(ctx context.Context, source string) error {
	if p.writesTo(p.ledger) {
		return fmt.Errorf("standard output is the ledger, %s; restore it from version control, and send the feed to another file", p.ledger)
	}
	if p.writesTo(source) {
		return fmt.Errorf("standard output is the draft, %s, which the shell empties before idem can read it; build it again, and use --output %[1]s", source)
	}
	doc, err := p.reader.load(ctx, source)
	if err != nil {
		return err
	}
	// A draft may come from a preview server, whose address must not be published.
	doc.url = ""
	draft, err := p.reader.parse(doc, p.reader.base)
	if err != nil {
		return err
	}
	if p.now == "" {
		p.options.Drafted = doc.modified
	}
	result, err := publish.Run(ctx, p.ledger, p.output, draft, p.options)
	if err != nil {
		return p.explain(err)
	}
	p.warnOfProblems(doc.name, draft.Problems)
	p.warnOf(result.Warnings)
	for _, loss := range result.Losses {
		p.warnf("%s cannot hold %s", p.options.Format, loss)
	}
	switch {
	case *p.asJSON:
		return printJSONLines(p.app, result.Decisions)
	case p.options.DryRun:
		p.printDecisions(result.Decisions)
		p.printf("%s. Nothing was written.\n", tallyDecisions(result.Decisions))
		return nil
	case p.output == "":
		if err := p.writeEscaped(result.Feed, escapeOf(p.options.Format)); err != nil {
			return err
		}
	}
	p.noteRemovals(result.Decisions)
	p.notef("%s: %s.", doc.name, tallyDecisions(result.Decisions))
	return nil
}

// maxWithdrawalsShown limits the entries that the error about too many withdrawals lists.
const maxWithdrawalsShown = 10

// explain adds advice to an error from package publish.
func (p *publishRun) explain(err error) error {
	refusal, refused := errors.AsType[*publish.WithdrawalError](err)
	switch {
	case errors.Is(err, publish.ErrLedger):
		return fmt.Errorf("%w\nIt was left untouched. Repair it or restore it from version control: a new ledger would give other ids", err)
	case errors.Is(err, publish.ErrNoLedger):
		return fmt.Errorf("%w\nCI is set, so it was probably not checked out, and a new ledger would give other ids. To start one, add --init", err)
	case !refused:
		return err
	}
	var names strings.Builder
	for _, d := range refusal.Entries[:min(len(refusal.Entries), maxWithdrawalsShown)] {
		fmt.Fprintf(&names, "  %s\n", terminal.Line(cmp.Or(d.Title, d.ID)))
	}
	if more := len(refusal.Entries) - maxWithdrawalsShown; more > 0 {
		fmt.Fprintf(&names, "  and %d more\n", more)
	}
	return fmt.Errorf("%w:\n%sNothing was written. If the build is right, confirm with --max-withdrawals %d", err, &names, len(refusal.Entries))
}

func isRemoval(change publish.Change) bool {
	return change == publish.Withdrawn || change == publish.Deleted
}

// noteRemovals names the entries that subscribers lose or get back, and those that the author may have meant to remove.
func (p *publishRun) noteRemovals(decisions []publish.Decision) {
	var absent []publish.Decision
	added := 0
	for _, d := range decisions {
		switch {
		case isRemoval(d.Change) || d.Change == publish.Restored:
			p.notef("%s: %s (%s)", d.Change, cmp.Or(d.Title, "(untitled)"), d.ID)
		case d.Change == publish.Absent && d.Served:
			absent = append(absent, d)
		case d.Change == publish.New:
			added++
		}
	}
	// They were pushed out if as many are new, and the feed was made shorter if they are many.
	if added >= len(absent) || len(absent) > publish.DefaultMaxWithdrawals {
		return
	}
	for _, d := range absent {
		p.notef("still served: %s, since nothing older remains; to withdraw it, add --delete %s", cmp.Or(d.Title, "(untitled)"), d.ID)
	}
}

// writesTo reports whether standard output was redirected to the file.
func (a *app) writesTo(path string) bool {
	stdout, isFile := a.rawStdout.(*os.File)
	named, err := os.Stat(path)
	if !isFile || err != nil || !named.Mode().IsRegular() {
		return false
	}
	open, err := stdout.Stat()
	return err == nil && os.SameFile(named, open)
}

func (p *publishRun) warnOf(warnings []publish.Warning) {
	flags := map[string]string{"Feed": " (see --feed)", "LinkAsID": " (see --link-as-id)", "Window": " (see --window)", "Live": " (see --adopt)"}
	for _, warning := range warnings {
		if warning.Feed != "" {
			warning.Message = warning.Feed + ": " + warning.Message
		}
		p.warnf("%s%s", warning.Message, flags[warning.Option])
	}
}

func (p *publishRun) printDecisions(decisions []publish.Decision) {
	table := p.newChangeTable()
	for _, d := range decisions {
		addChange(table, d.Index, d.Change, d.Title)
		table.Note("id: " + d.ID)
		if d.DraftID != d.ID && d.Index >= 0 {
			table.Note("in the draft: " + cmp.Or(d.DraftID, "no id"))
		}
		if !d.Served && !isRemoval(d.Change) {
			d.Reason += " It is not served."
		}
		table.Note("(" + d.Reason + ")")
	}
	_ = table.Flush() // Main reports a failed write.
}

func tallyDecisions(decisions []publish.Decision) string {
	return tallyChanges(decisions, func(d publish.Decision) publish.Change { return d.Change })
}
