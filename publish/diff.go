package publish

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/match"
)

// Rule is the stable name of a kind of [Fault]. Later versions may add rules.
type Rule string

// The rules of [Diff].
const (
	FeedIDChanged Rule = "feed-id-changed" // the feed's id or podcast:guid is another
	FeedVanished  Rule = "feed-vanished"   // the site no longer has the feed
	FeedEmptied   Rule = "feed-emptied"    // the feed had entries, and has none
	IDChanged     Rule = "id-changed"      // subscribers will see the entry again
	IDReused      Rule = "id-reused"       // subscribers will miss the entry
	EnclosureLost Rule = "enclosure-lost"  // the entry has lost its recording or its files
	PrivateLink   Rule = "private-link"    // a link now leads to localhost or a private network
	IDShared      Rule = "id-shared"       // a warning: entries shared their id already
	DateUnmoved   Rule = "date-unmoved"    // a warning: subscribers may miss the edit
)

// Fails reports whether a fault of this kind is an error and not a warning.
func (r Rule) Fails() bool { return r != IDShared && r != DateUnmoved }

// Fault is one cause of trouble for subscribers, however many entries it affects.
type Fault struct {
	Rule    Rule   `json:"rule"`
	Message string `json:"message"`
	// Indexes are the places of the affected entries in the new document, from 0.
	Indexes []int `json:"indexes,omitempty"`
}

// Difference says what became of one entry between two documents.
type Difference struct {
	// Index is the entry's place in the new document, from 0, or -1 if it has none.
	Index  int    `json:"index"`
	Change Change `json:"change"`
	// Edited reports that the title, text or pictures changed. An entry is also
	// Updated when only its links, markup, dates or other details did, or when
	// many entries changed alike.
	Edited bool `json:"edited,omitempty"`
	// ID and OldID are as the new and the old document have them.
	ID    string `json:"id,omitempty"`
	OldID string `json:"old_id,omitempty"`
	Title string `json:"title"`
	// Reason is for people; its wording may change.
	Reason string `json:"reason"`
}

// Report is what subscribers will see when one document follows another.
type Report struct {
	// Entries has one element for each entry of the new document, in its order,
	// and then one for each entry that only the old document has.
	Entries []Difference
	Faults  []Fault
}

// Failed reports whether any fault is an error.
func (r *Report) Failed() bool {
	return slices.ContainsFunc(r.Faults, func(f Fault) bool { return f.Rule.Fails() })
}

// Diff compares the document that subscribers have with the one that they are to
// get, which was written at the given time. That time helps to recognise dates
// that are only the time of the build. Neither document is changed.
//
// It takes an ordinary reader's view: an entry is known by its id, or for want
// of one by its link. Which entries really are the same is the matcher's decision.
// If subscribers have no document yet, before is nil.
func Diff(before, after *feed.Feed, written time.Time) *Report {
	return DiffSites(Site{"": cmp.Or(before, &feed.Feed{})}, Site{"": after}, written)[0].Report
}

// FeedReport is the [Report] on one feed of a site.
type FeedReport struct {
	Path string
	*Report
}

// DiffSites is [Diff] for each path that either site has, those nearest to the
// root first.
func DiffSites(before, after Site, written time.Time) []FeedReport {
	knownHosts := privateHostsOfSite(before)
	both := Site{}
	maps.Copy(both, before)
	maps.Copy(both, after)

	var reports []FeedReport
	var comparisons []*comparison
	var changes [][]*textChange
	for _, name := range both.paths() {
		if after[name] == nil {
			vanished := Fault{Rule: FeedVanished, Message: "the feed is gone; it had " + count(len(before[name].Entries), "entry", "entries")}
			reports = append(reports, FeedReport{name, &Report{Faults: []Fault{vanished}}})
			continue
		}
		c := newComparison(cmp.Or(before[name], &feed.Feed{}), after[name], written)
		c.describeEntries()
		c.compareFeeds()
		c.findChangedIDs()
		c.findReusedIDs()
		c.findLostEnclosures()
		c.findPrivateLinks(knownHosts)
		reports, comparisons = append(reports, FeedReport{name, &c.report}), append(comparisons, c)
		changes = append(changes, filter(c.changes, func(change *textChange) bool { return change != nil }))
	}
	markEdits(changes)
	for _, c := range comparisons {
		c.findUnmovedDates()
	}
	return reports
}

func newComparison(before, after *feed.Feed, written time.Time) *comparison {
	var history match.History
	c := &comparison{before: before, after: after, olds: map[match.Key][]int{}, changes: make([]*textChange, len(after.Entries))}
	for i, d := range history.Record(match.Poll{Entries: before.Entries, Format: before.Format, Time: written}) {
		c.oldKeys, c.olds[d.Key] = append(c.oldKeys, d.Key), append(c.olds[d.Key], i)
	}
	c.decisions = history.Record(match.Poll{Entries: after.Entries, Format: after.Format, Time: written, Damaged: after.Damaged})
	for i, d := range c.decisions {
		// Rows that repeat an entry differ from its first row without having changed.
		if old, e := c.old(i), &after.Entries[i]; old != nil && (d.Action != match.Keep || len(c.olds[d.Key]) == 1 && d.First == i) {
			c.changes[i] = newTextChange(cmp.Or(e.Link, e.ID)+"\n"+e.Title.Value, old, e)
		}
	}
	return c
}

// comparison is the comparison of two versions of one feed.
type comparison struct {
	before, after *feed.Feed
	// oldKeys has the key of each old row, and olds the old rows of each key.
	oldKeys   []match.Key
	olds      map[match.Key][]int
	decisions []match.Decision
	// changes has an element for each new row, which is nil if it continues no old one.
	changes []*textChange
	report  Report
}

// sameForReaders reports whether readers take the two rows for one entry.
func sameForReaders(before, after *feed.Entry) bool {
	return readerID(before) == readerID(after) || before.ID == "" && before.Link != "" && before.Link == cmp.Or(after.ID, after.Link)
}

func (c *comparison) fault(rule Rule, indexes []int, format string, args ...any) {
	c.report.Faults = append(c.report.Faults, Fault{Rule: rule, Message: fmt.Sprintf(format, args...), Indexes: indexes})
}

func (c *comparison) compareFeeds() {
	// A format that has no feed id cannot be blamed for dropping it.
	before, after := c.before.ID, c.after.ID
	if before != "" && before != after && (after != "" || needsIRIs(c.after.Format)) {
		c.fault(FeedIDChanged, nil, "the feed's id changed from %q to %q", before, after)
	}
	if before, after := c.before.PodcastGUID, c.after.PodcastGUID; before != "" && before != after {
		c.fault(FeedIDChanged, nil, "the feed's podcast:guid changed from %q to %q", before, after)
	}
	if len(c.after.Entries) == 0 && slices.ContainsFunc(c.report.Entries, func(d Difference) bool { return d.Change == Absent }) {
		c.fault(FeedEmptied, nil, "the feed is empty; it had %s", count(len(c.before.Entries), "entry", "entries"))
	}
}

// old returns the row of the old document that row i continues, or nil.
func (c *comparison) old(i int) *feed.Entry {
	rows := c.olds[c.decisions[i].Key]
	if len(rows) == 0 {
		return nil
	}
	// An entry that was listed several times may have had several ids.
	const maxCompared = 8
	for _, j := range rows[:min(len(rows), maxCompared)] {
		if sameForReaders(&c.before.Entries[j], &c.after.Entries[i]) {
			return &c.before.Entries[j]
		}
	}
	return &c.before.Entries[rows[0]]
}

func (c *comparison) describeEntries() {
	seen := map[match.Key]bool{}
	for i, d := range c.decisions {
		e := &c.after.Entries[i]
		difference := Difference{Index: i, Change: Change(d.Change), ID: e.ID, Title: e.Title.Plain(), Reason: d.Reason}
		if old := c.old(i); old != nil {
			difference.OldID = old.ID
		}
		seen[d.Key], c.report.Entries = true, append(c.report.Entries, difference)
	}
	tombstones := map[string]time.Time{}
	for _, t := range c.after.Deleted {
		tombstones[t.Ref] = latest(tombstones[t.Ref], t.When)
	}
	for i := range c.report.Entries {
		d := &c.report.Entries[i]
		if when, ok := tombstones[d.ID]; ok && !later(ownDate(&c.after.Entries[i]), when) {
			d.Change, d.Reason = Deleted, "It has a tombstone."
		}
	}
	for j, key := range c.oldKeys {
		if e := &c.before.Entries[j]; !seen[key] {
			difference := Difference{Index: -1, Change: Absent, OldID: e.ID, Title: e.Title.Plain(), Reason: "It has left the feed, which deletes nothing."}
			if _, ok := tombstones[e.ID]; ok {
				difference.Change, difference.Reason = Deleted, "It has a tombstone."
			}
			seen[key], c.report.Entries = true, append(c.report.Entries, difference)
		}
	}
}

func (c *comparison) findChangedIDs() {
	var changes []idChange
	for i := range c.decisions {
		if old, e := c.old(i), &c.after.Entries[i]; old != nil && !sameForReaders(old, e) {
			changes = append(changes, idChange{i, old, e})
		}
	}
	for _, cause := range groupByCause(changes) {
		c.fault(IDChanged, cause.indexes, "%s", cause.message)
	}
}

// findReusedIDs looks at ids alone: entries without one often share a link.
func (c *comparison) findReusedIDs() {
	type holding struct {
		id  string
		key match.Key
	}
	used, held := map[string]bool{}, map[holding]bool{}
	for j, key := range c.oldKeys {
		id := c.before.Entries[j].ID
		used[id], held[holding{id, key}] = true, true
	}
	var inherited, repeated, shared []int
	first := map[string]match.Key{}
	for i, d := range c.decisions {
		id := c.after.Entries[i].ID
		holder, seen := first[id]
		switch {
		case id == "":
		case used[id] && !held[holding{id, d.Key}]:
			inherited = append(inherited, i)
		case !seen || holder == d.Key:
		case !used[id]:
			repeated = append(repeated, i)
		case held[holding{id, holder}]:
			shared = append(shared, i)
		}
		if !seen {
			first[id] = d.Key
		}
	}
	if len(inherited) > 0 {
		c.fault(IDReused, inherited, "%s the id that another entry had", count(len(inherited), "entry has", "entries have"))
	}
	if len(repeated) > 0 {
		c.fault(IDReused, repeated, "%s the id of another entry in the document", count(len(repeated), "entry has", "entries have"))
	}
	if len(shared) > 0 {
		c.fault(IDShared, shared, "%s an id with another, as before", count(len(shared), "entry shares", "entries share"))
	}
}

func (c *comparison) findLostEnclosures() {
	var lost []int
	for i := range c.decisions {
		old, e := c.old(i), &c.after.Entries[i]
		if old != nil && (hasEnclosure(old) && !hasEnclosure(e) || recordingOf(old) != "" && recordingOf(e) == "") {
			lost = append(lost, i)
		}
	}
	if len(lost) > 0 {
		c.fault(EnclosureLost, lost, "%s", count(len(lost), "entry has lost its enclosure", "entries have lost their enclosures"))
	}
}

func hasEnclosure(e *feed.Entry) bool {
	return slices.ContainsFunc(e.Enclosures, func(enclosure feed.Enclosure) bool { return enclosure.URL != "" })
}

// findUnmovedDates expects a later date wherever Record would give one.
func (c *comparison) findUnmovedDates() {
	var unmoved []int
	for i, change := range c.changes {
		difference := &c.report.Entries[i]
		if change == nil || !change.differs || difference.Change == Deleted {
			continue
		}
		difference.Change, difference.Edited = Updated, change.edit
		old, e := c.old(i), &c.after.Entries[i]
		if change.edit && recordingOf(e) == "" && !later(latest(e.Updated, e.Published), latest(old.Updated, old.Published)) {
			unmoved = append(unmoved, i)
		}
	}
	if len(unmoved) > 0 {
		c.fault(DateUnmoved, unmoved, "%s edited without a later date", count(len(unmoved), "entry was", "entries were"))
	}
}
