package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/idemfeed/idem/check"
	"github.com/idemfeed/idem/internal/terminal"
	"github.com/idemfeed/idem/publish"
)

// maxExamplesShown limits the entries that text output lists for one fault.
const maxExamplesShown = 3

// advice says what each fault does to subscribers, and how to fix it.
var advice = map[publish.Rule]string{
	publish.FeedIDChanged: "Readers may take it for another feed. Put the old id back.",
	publish.FeedVanished:  "Its subscribers will get nothing more. Put it back, or redirect its address and add --allow feed-vanished.",
	publish.FeedEmptied:   "Podcast apps and some readers drop what a feed no longer lists. Check the generator's settings.",
	publish.IDChanged:     "Subscribers will see these again. Put the old ids back, or let 'idem publish' keep them.",
	publish.IDReused:      "Subscribers will miss these. Give each an id of its own, or let 'idem publish' mint one.",
	publish.EnclosureLost: "Podcast apps will drop these, or have nothing to play. Put the enclosures back.",
	publish.PrivateLink:   "Subscribers cannot open these. Build with the site's public address.",
	publish.IDShared:      "Subscribers see only one entry for each id. Give each entry its own.",
	publish.DateUnmoved:   "Subscribers may not notice. Move updated (in RSS, pubDate), unless the edit is minor.",
}

func (d *diffRun) severityOf(fault publish.Fault) check.Severity {
	if fault.Rule.Fails() && !slices.Contains(d.allow, string(fault.Rule)) {
		return check.Error
	}
	return check.Warning
}

// printJSONReport leaves a failed write for Main to report, so
// that the exit status still shows the result.
func (d *diffRun) printJSONReport(report publish.FeedReport) {
	for _, difference := range report.Entries {
		_ = d.printJSON(struct {
			Feed string `json:"feed,omitempty"`
			publish.Difference
		}{report.Path, difference})
	}
	for _, fault := range report.Faults {
		_ = d.printJSON(struct {
			Feed     string         `json:"feed,omitempty"`
			Severity check.Severity `json:"severity"`
			publish.Fault
		}{report.Path, d.severityOf(fault), fault})
	}
}

// printAnnotations annotates each fault at its first entry in the new document.
func (d *diffRun) printAnnotations(report publish.FeedReport, after document) {
	if len(report.Faults) == 0 {
		return
	}
	positions := entryPositions(after)
	for _, fault := range report.Faults {
		at := position{1, 1}
		if len(fault.Indexes) > 0 && fault.Indexes[0] < len(positions) {
			at = positions[fault.Indexes[0]]
		}
		message := cmp.Or(after.name, report.Path) + ": " + fault.Message + "\n" + d.describeEntries(report, fault) + advice[fault.Rule]
		d.printAnnotation(annotation{d.severityOf(fault), after.file(), at.line, at.column, string(fault.Rule), message})
	}
}

// printChanges lists the entries that changed.
func (d *diffRun) printChanges(report publish.FeedReport) {
	table, unedited := d.newChangeTable(), 0
	for _, difference := range report.Entries {
		if difference.Change == publish.Updated && !difference.Edited {
			unedited++
		}
		if difference.Change != publish.Unchanged {
			addChange(table, difference.Index, difference.Change, difference.Title)
		}
	}
	_ = table.Flush() // Main reports a failed write.
	d.printf("%s.\n", tallyDifferences(report))
	if unedited > 0 && !report.Failed() {
		d.printf("%s only in links, markup, dates or other details.\n", count(unedited, "entry is updated", "entries are updated"))
	}
}

// printSiteChanges gives a line for each feed that changed.
func (d *diffRun) printSiteChanges(reports []publish.FeedReport) {
	changed := 0
	for _, report := range reports {
		if slices.ContainsFunc(report.Entries, func(d publish.Difference) bool { return d.Change != publish.Unchanged }) {
			changed++
			d.printf("%s: %s.\n", terminal.Line(report.Path), tallyDifferences(report))
		}
	}
	d.printf("%s compared; entries changed in %d.\n", count(len(reports), "feed", "feeds"), changed)
}

func (d *diffRun) printFaults(report publish.FeedReport) {
	for _, fault := range report.Faults {
		if report.Path != "" {
			fault.Message = report.Path + ": " + fault.Message
		}
		d.printf("\n%s: %s [%s]\n%s", d.severityOf(fault), terminal.Line(fault.Message), fault.Rule, d.describeEntries(report, fault))
		d.printHanging("  ", advice[fault.Rule])
	}
}

// describeEntries returns indented lines about the first of a fault's entries.
func (d *diffRun) describeEntries(report publish.FeedReport, fault publish.Fault) string {
	var lines strings.Builder
	for _, i := range fault.Indexes[:min(len(fault.Indexes), maxExamplesShown)] {
		difference := report.Entries[i]
		fmt.Fprintf(&lines, "  %s\n", terminal.Line(cmp.Or(difference.Title, "(untitled)")))
		if fault.Rule == publish.IDChanged {
			fmt.Fprintf(&lines, "    was: %s\n", terminal.Line(cmp.Or(difference.OldID, "no id")))
		}
		link := d.after[report.Path].Entries[i].Link
		fmt.Fprintf(&lines, "    id:  %s\n", terminal.Line(cmp.Or(difference.ID, "none; the link is "+cmp.Or(link, "missing too"))))
		if fault.Rule == publish.IDChanged || fault.Rule == publish.IDReused {
			fmt.Fprintf(&lines, "    (%s)\n", terminal.Line(difference.Reason))
		}
	}
	if more := len(fault.Indexes) - maxExamplesShown; more > 0 {
		fmt.Fprintf(&lines, "  and %d more; --json lists them\n", more)
	}
	return lines.String()
}

func tallyDifferences(report publish.FeedReport) string {
	return tallyChanges(report.Entries, func(d publish.Difference) publish.Change { return d.Change })
}

// newChangeTable returns a table for addChange.
func (a *app) newChangeTable() *terminal.Table {
	return a.newTable(terminal.Column{Right: true}, terminal.Column{}, terminal.Column{Shrink: 1})
}

func addChange(table *terminal.Table, index int, change publish.Change, title string) {
	place := "-"
	if index >= 0 {
		place = strconv.Itoa(index)
	}
	_ = table.Add(place, string(change), cmp.Or(title, "(untitled)")) // Flush fails if this did.
}

// tallyChanges returns a phrase such as "1 new, 12 unchanged".
func tallyChanges[T any](rows []T, changeOf func(T) publish.Change) string {
	counts := map[publish.Change]int{}
	for _, row := range rows {
		counts[changeOf(row)]++
	}
	var parts []string
	for _, change := range []publish.Change{
		publish.New, publish.Updated, publish.Reidentified, publish.Deleted, publish.Withdrawn, publish.Restored, publish.Absent, publish.Unchanged,
	} {
		if counts[change] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[change], change))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no entries")
}
