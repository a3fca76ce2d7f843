package ingest

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/index"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/schedule"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/match"
)

// maxReidentified is how many changes of id the log takes for one entry. A feed
// whose ids change on every poll would otherwise fill it.
const maxReidentified = 16

// committer applies one poll's decisions within a transaction.
type committer struct {
	*matchedDocument
	tx  *store.Tx
	now time.Time

	newEntries []newEntry
	changes    []store.Change
	totals     store.PollTotals
	restored   map[model.Key]bool
}

// newEntry is an entry that is new in this poll.
type newEntry struct {
	// first is the row that reports it, and stored the row whose content it gets.
	first, stored int
	date          time.Time
}

func commit(tx *store.Tx, d *matchedDocument, now time.Time) (model.Poll, error) {
	c := &committer{matchedDocument: d, tx: tx, now: now, restored: map[model.Key]bool{}}
	memory, filings, err := c.assignKeys()
	if err != nil {
		return model.Poll{}, err
	}
	if err := tx.SaveMemory(d.Source.ID, d.version, memory, filings); err != nil {
		return model.Poll{}, err
	}
	for _, step := range []func() error{c.addDictionary, c.advanceSeen, c.updateKnown, c.addNew, c.addFoldedAliases, c.applyDeletions} {
		if err := step(); err != nil {
			return model.Poll{}, err
		}
	}
	description, err := c.describe(memory)
	if err != nil {
		return model.Poll{}, err
	}
	if err := tx.SaveDescription(d.Source.ID, description, c.totals); err != nil {
		return model.Poll{}, err
	}
	return c.logAndReport(description.Title)
}

// logAndReport logs the changes. title is the feed's new title, if it has one.
func (c *committer) logAndReport(title string) (model.Poll, error) {
	if err := c.tx.Log(c.changes); err != nil {
		return model.Poll{}, err
	}
	poll := EmptyPoll(c.Source)
	// The strings are cloned, or the report would keep the whole document in memory.
	poll.Title, poll.Rows, poll.Problems = cmp.Or(strings.Clone(title), poll.Title), c.reportedRows(), c.Problems
	poll.Changes = slices.Grow(poll.Changes, len(c.changes))
	for _, change := range c.changes {
		change.Title, change.Link = strings.Clone(change.Title), strings.Clone(change.Link)
		poll.Changes = append(poll.Changes, change.Change)
	}
	return poll, nil
}

// assignKeys gives the new entries their keys, oldest first, so that followers get
// them in the order of their publication, and returns the matcher's next memory.
func (c *committer) assignKeys() (match.Memory, []match.Filing, error) {
	place := map[int]int{}
	for i, decision := range c.result.Decisions {
		if decision.Change == match.New {
			place[i] = len(c.newEntries)
			c.newEntries = append(c.newEntries, newEntry{first: i})
		}
		if at, isNew := place[decision.First]; isNew && c.contents[i] != nil {
			c.newEntries[at].stored, c.newEntries[at].date = i, dateOf(&c.Entries[i], c.At)
		}
	}
	// Among equal dates, the later row is the older: feeds list the newest first.
	slices.SortFunc(c.newEntries, func(a, b newEntry) int { return cmp.Or(a.date.Compare(b.date), b.first-a.first) })
	ascending, err := c.tx.NewKeys(len(c.newEntries))
	if err != nil {
		return match.Memory{}, nil, err
	}
	if err := c.reusePrivateKeys(ascending); err != nil {
		return match.Memory{}, nil, err
	}
	keys := make([]model.Key, len(c.newEntries))
	for i, a := range c.newEntries {
		keys[place[a.first]] = ascending[i]
	}
	memory, filings := c.result.Settle(keys)
	return memory, filings, nil
}

// advanceSeen ends the revisions that the last document had and this one lacks.
func (c *committer) advanceSeen() error {
	if len(c.Entries) == 0 { // the memory stays that of the last document
		return nil
	}
	replaced := make(map[model.Key]bool, len(c.Entries))
	for _, d := range c.result.Decisions {
		replaced[d.Key] = replaced[d.Key] || d.Action == match.Add || d.Action == match.Return || d.Noise
	}
	ended := slices.DeleteFunc(c.previous.Keys(), func(key model.Key) bool {
		isReplaced, isListed := replaced[key]
		return isListed && !isReplaced
	})
	c.totals.Seen = c.At
	return c.tx.EndRevisions(c.Source.ID, ended)
}

func (c *committer) addDictionary() error {
	if c.newDictionary == nil {
		return nil
	}
	return c.tx.AddDictionary(c.Source.ID, c.newDictionary)
}

// isNew reports whether a row belongs to an entry that is new in this poll.
func (c *committer) isNew(row int) bool {
	return c.result.Decisions[c.result.Decisions[row].First].Change == match.New
}

// addNew stores the new entries.
func (c *committer) addNew() error {
	queries := make([]*copyQuery, len(c.newEntries))
	for i, a := range c.newEntries {
		queries[i] = &copyQuery{key: c.result.Decisions[a.first].Key, entry: &c.Entries[a.stored], content: c.contents[a.stored]}
	}
	if err := linkCopies(c.tx, c.Source, queries); err != nil {
		return err
	}
	old, err := c.findOldRows()
	if err != nil {
		return err
	}
	entries, redactor := make([]store.NewEntry, len(queries)), clean.NewRedactor(c.Link, c.Source.Address).ForFeed(c.Title.Plain())
	for i, s := range queries {
		entries[i] = store.NewEntry{
			Content: s.content, Key: s.key, ID: s.entry.ID,
			Date: c.newEntries[i].date, FirstSeen: c.At,
		}
		c.totals.Newest = entries[i].Date // they are in order of date
		assignCleanID(&entries[i], c.Source.Address, redactor.ForEntry(s.entry), s.idReused)
		row := c.newEntries[i].first
		c.log(model.Change{
			Key: s.key, Kind: model.New, Title: s.content.Title, Link: s.content.Link, Revision: 1,
			Reason: c.result.Decisions[row].Reason, Backlog: c.Source.AwaitsFirstPoll || old[row],
		}, false)
		c.changes[len(c.changes)-1].ArrivesRead = old[row]
	}
	return c.tx.AddEntries(c.Source.ID, entries, c.now)
}

// updateKnown applies the decisions about known entries.
func (c *committer) updateKnown() error {
	var rows []int
	var keys []model.Key
	for i, decision := range c.result.Decisions {
		if !c.isNew(i) && (decision.Action != match.Keep || decision.Change != match.Unchanged) {
			rows, keys = append(rows, i), append(keys, decision.Key)
		}
	}
	before, err := c.tx.FeedEntries(keys, false)
	if err != nil {
		return err
	}
	if len(before) != len(rows) {
		return errMissingEntry
	}
	var rewritten []*copyQuery
	var refilled []model.Key
	for i, row := range rows {
		if err := c.updateEntry(row, before[i]); err != nil {
			return err
		}
		if d := c.result.Decisions[row]; before[i].Pruned || isRewrite(d) && d.Change != match.Updated {
			refilled = append(refilled, keys[i])
		}
		if isRewrite(c.result.Decisions[row]) {
			rewritten = append(rewritten, &copyQuery{key: keys[i], entry: &c.Entries[row], content: c.contents[row]})
		}
	}
	// The indexer follows the log, in which a move, a stale text and the return of a pruned one are no update.
	if err := index.Reindex(c.tx, refilled); err != nil {
		return err
	}
	return relinkCopies(c.tx, c.Source, rewritten)
}

func isRewrite(d match.Decision) bool { return d.Action == match.Add || d.Action == match.Return }

func (c *committer) updateEntry(row int, before store.FeedEntry) error {
	decision, entry, content := c.result.Decisions[row], &c.Entries[row], c.contents[row]
	change := model.Change{
		Key: before.Key, Kind: model.Kind(decision.Change), Reason: decision.Reason,
		Title: before.Title, Link: before.Link, Revision: before.Revision,
	}
	var err error
	switch decision.Action {
	case match.Add:
		change.Revision, err = c.tx.AddRevision(before.Key, content, c.At)
	case match.Return:
		change.Revision = decision.Revision
		err = c.tx.SetCurrentRevision(before.Key, decision.Revision, content, c.At)
	case match.Refresh:
		if decision.Noise {
			change.Revision, err = c.tx.AddNoiseRevision(before.Key, content, c.At)
		} else {
			err = c.tx.SetCurrentRevision(before.Key, before.Revision, content, c.At)
		}
	}
	if err != nil {
		return err
	}
	if content != nil {
		change.Title, change.Link = content.Title, content.Link
	}
	if entry.ID != before.ID {
		if err := c.tx.SetID(before.Key, entry.ID, c.At); err != nil {
			return err
		}
	}
	if cmp.Or(entry.ID, change.Link, change.Title) != cmp.Or(before.ID, before.Link, before.Title) {
		c.totals.Spared++
	}
	return c.logUpdate(change, decision.Edited)
}

func (c *committer) logUpdate(change model.Change, edited bool) error {
	if change.Kind == model.Reidentified {
		times, err := c.tx.TimesLogged(change.Key, model.Reidentified)
		if err != nil || times >= maxReidentified {
			return err
		}
	}
	if change.Kind != model.Unchanged {
		c.log(change, edited)
	}
	return nil
}

// addFoldedAliases records the ids of the rows that repeat an entry.
func (c *committer) addFoldedAliases() error {
	for i, decision := range c.result.Decisions {
		first := c.Entries[decision.First].ID
		if c.Entries[i].ID == first {
			continue
		}
		for _, id := range []string{first, c.Entries[i].ID} {
			if err := c.tx.AddAlias(decision.Key, id, c.At); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *committer) log(change model.Change, edited bool) {
	change.Feed, change.FeedID, change.At = c.Source.Address, c.Source.ID, c.At
	change.Edited = edited
	c.changes = append(c.changes, store.Change{Change: change})
}

func (c *committer) describe(memory match.Memory) (store.Description, error) {
	hints, err := json.Marshal(schedule.HintsOf(c.Feed, c.At))
	return store.Description{
		Title:       model.Clip(c.Title.Plain(), model.MaxTitle),
		OwnID:       c.ID,
		Site:        c.Link,
		Icon:        model.Clip(c.Icon, fetch.MaxAddress),
		Artwork:     model.Clip(c.Artwork(), fetch.MaxAddress),
		OfferedMove: offeredMove(c.Feed, c.Source.Address),
		Hints:       hints,
		Learned:     memory.Traits(),
	}, err
}

// reportedRows says what each row of the document was.
func (c *committer) reportedRows() []model.Row {
	if !c.reportRows {
		return nil
	}
	rows := make([]model.Row, len(c.Entries))
	for i, decision := range c.result.Decisions {
		rows[i] = model.Row{
			Index: i, Key: decision.Key, Kind: model.Kind(decision.Change),
			Title: titleOf(&c.Entries[i]), Reason: decision.Reason,
		}
		if c.restored[decision.Key] && decision.First == i {
			rows[i].Kind, rows[i].Reason = model.Restored, reasonReturned+" "+decision.Reason
		}
	}
	return rows
}
