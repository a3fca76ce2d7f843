package ingest

import (
	"slices"
	"time"

	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/match"
)

// Split takes a revision and all later ones out of an entry, as an entry of its
// own, and returns the new key. With 0 it starts at the latest edit. The first
// revision is taken alone. Later polls keep the two entries apart.
func Split(tx *store.Tx, key model.Key, revision int, now time.Time) (model.Key, error) {
	entry, err := tx.FeedEntry(key)
	if err == nil && revision == 0 {
		revision, err = tx.LastEdit(key, entry.Revision)
	}
	if err != nil {
		return 0, err
	}
	return correction{tx, now}.split(entry, revision)
}

// Merge joins two entries of one feed, and returns the key that they go on
// under, which is the older. That entry has the revisions and aliases of both.
func Merge(tx *store.Tx, a, b model.Key, now time.Time) (model.Key, error) {
	into, err := tx.FeedEntry(min(a, b))
	if err != nil {
		return 0, err
	}
	from, err := tx.FeedEntry(max(a, b))
	if err != nil {
		return 0, err
	}
	if into.FeedID != from.FeedID {
		return 0, model.Invalidf("%d and %d are in different feeds; only entries of one feed can be merged", a, b)
	}
	return into.Key, correction{tx, now}.merge(into, from)
}

var endOfTime = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// correction overrules the matcher within a transaction.
type correction struct {
	tx  *store.Tx
	now time.Time
}

func (c correction) split(from store.FeedEntry, number int) (model.Key, error) {
	revisions, err := c.tx.Revisions(from.Key)
	if err != nil {
		return 0, err
	}
	at := slices.IndexFunc(revisions, func(r model.Revision) bool { return r.Number == number })
	switch {
	case at < 0:
		return 0, model.NotFoundf("entry %d has no revision %d; its history lists those that it has", from.Key, number)
	case len(revisions) == 1:
		return 0, model.Invalidf("entry %d has only one revision, so there is nothing to split off", from.Key)
	}
	taken, rest := revisions[at:], revisions[:at]
	if at == 0 {
		taken, rest = revisions[:1], revisions[1:]
	}
	current := slices.IndexFunc(taken, func(r model.Revision) bool { return r.Current })
	if current >= 0 {
		taken[current].Content = *from.Content // as last seen, with its latest id
	}
	key, err := c.addSplit(from, taken[0])
	if err != nil {
		return 0, err
	}
	if err := c.moveRevisions(from, key, taken, rest, current); err != nil {
		return 0, err
	}
	until := endOfTime
	if at == 0 {
		until = rest[0].At.Add(-time.Microsecond)
	}
	if err := c.tx.ReplacePollKey(from.FeedID, from.Key, key, taken[0].At, until); err != nil {
		return 0, err
	}
	if from.Pruned {
		if err := c.tx.MarkPruned(from.Key, key); err != nil {
			return 0, err
		}
	}
	known, err := c.tx.Known([]model.Key{from.Key, key})
	if err != nil {
		return 0, err
	}
	err = c.updateMemory(from.FeedID, func(m match.Memory) (match.Memory, []match.Filing) { return m.Split(known[0], known[1]) })
	if err != nil {
		return 0, err
	}
	if current >= 0 {
		reason := "Its later text was split off by hand, as " + quoted(titleOf(&taken[current].Content)) + "."
		if err := c.logRewrite(from.Key, store.Change{Change: model.Change{Kind: model.Updated, Reason: reason, Edited: true}}); err != nil {
			return 0, err
		}
	}
	reason := "It was split off " + quoted(titleOf(&rest[len(rest)-1].Content)) + " by hand."
	return key, c.logRewrite(key, store.Change{Change: model.Change{Kind: model.Split, From: from.Key, Reason: reason}, FromRevision: number})
}

// addSplit makes a revision the first of a new entry.
func (c correction) addSplit(from store.FeedEntry, taken model.Revision) (model.Key, error) {
	content, err := c.content(from.Key, taken)
	if err != nil {
		return 0, err
	}
	keys, err := c.tx.NewKeys(1)
	if err != nil {
		return 0, err
	}
	key := keys[0]
	entry := store.NewEntry{Content: content, Key: key, ID: taken.Content.ID, Date: dateOf(&taken.Content, taken.At), FirstSeen: taken.At}
	assignCleanID(&entry, from.Feed, clean.NewRedactor(from.Link, from.Feed).ForEntry(&taken.Content), entry.ID == from.FirstID)
	entry.Seed += int64(key) // from may have been seeded with this very revision
	if err := c.tx.RaiseLastEntry(from.FeedID, entry.Date); err != nil {
		return 0, err
	}
	if err := c.tx.AddEntries(from.FeedID, []store.NewEntry{entry}, c.now); err != nil {
		return 0, err
	}
	if err := c.tx.MarkSeen(keys, 1, taken.LastSeen); err != nil {
		return 0, err
	}
	return key, c.tx.SetStatus(keys, from.Status)
}

// moveRevisions gives the entry to the revisions taken with their ids, and leaves
// from with the rest. current is the place in taken of from's current revision, or -1.
func (c correction) moveRevisions(from store.FeedEntry, to model.Key, taken, rest []model.Revision, current int) error {
	first, shown := taken[0].Number, taken[len(taken)-1]
	if current >= 0 {
		shown = taken[current]
		if err := c.setCurrent(from.Key, rest[len(rest)-1]); err != nil {
			return err
		}
	}
	if err := c.tx.MoveRevisions(from.Key, to, first, taken[len(taken)-1].Number); err != nil {
		return err
	}
	stays := map[string]bool{from.ID: current < 0}
	for _, revision := range rest {
		stays[revision.Content.ID] = true
	}
	for _, revision := range taken {
		id := revision.Content.ID
		if err := c.tx.AddAlias(to, id, revision.At); err != nil {
			return err
		}
		if !stays[id] {
			if err := c.tx.DropAlias(from.Key, id); err != nil {
				return err
			}
		}
	}
	shown.Number -= first - 1
	return c.setCurrent(to, shown)
}

// quoted names an entry in a reason.
func quoted(title string) string {
	if title == "" {
		return "an entry without a title"
	}
	return "“" + model.Clip(title, 120) + "”"
}

func (c correction) merge(into, from store.FeedEntry) error {
	memory, _, err := c.tx.Memory(into.FeedID)
	if err != nil {
		return err
	}
	before, err := c.tx.Known([]model.Key{from.Key})
	if err != nil {
		return err
	}
	shift, err := c.tx.MergeEntry(into.FeedID, into.Key, from.Key)
	if err != nil {
		return err
	}
	if err := c.tx.ReplacePollKey(into.FeedID, from.Key, into.Key, from.FirstSeen, endOfTime); err != nil {
		return err
	}
	// The later entry has the present text, unless that was pruned or the feed lists only the earlier.
	if window := memory.Keys(); !from.Pruned && (slices.Contains(window, from.Key) || !slices.Contains(window, into.Key)) {
		if err := c.setCurrent(into.Key, model.Revision{Number: from.Revision + shift, Content: *from.Content}); err != nil {
			return err
		}
	}
	if from.Status == model.StatusLive {
		if err := c.tx.SetStatus([]model.Key{into.Key}, model.StatusLive); err != nil {
			return err
		}
	}
	after, err := c.tx.Known([]model.Key{into.Key})
	if err != nil {
		return err
	}
	err = c.updateMemory(into.FeedID, func(m match.Memory) (match.Memory, []match.Filing) { return m.Merge(after[0], before[0]) })
	if err != nil {
		return err
	}
	if _, err := c.relinkCopies(into.Key); err != nil {
		return err
	}
	reason := "It was merged by hand with " + quoted(into.Title) + "."
	return c.tx.Log([]store.Change{{Change: changeOf(from, model.Change{Kind: model.Merged, Into: into.Key, Reason: reason, At: c.now})}})
}

func (c correction) content(key model.Key, revision model.Revision) (*store.Content, error) {
	digest, err := c.tx.RevisionDigest(key, revision.Number)
	if err != nil {
		return nil, err
	}
	return contentOf(&revision.Content, digest)
}

func (c correction) setCurrent(key model.Key, revision model.Revision) error {
	content, err := c.content(key, revision)
	if err != nil {
		return err
	}
	if err := c.tx.SetCurrentRevision(key, revision.Number, content, c.now); err != nil {
		return err
	}
	return c.tx.SetID(key, revision.Content.ID, c.now)
}

func (c correction) updateMemory(id model.FeedID, update func(match.Memory) (match.Memory, []match.Filing)) error {
	memory, version, err := c.tx.Memory(id)
	if err != nil {
		return err
	}
	memory, filings := update(memory)
	return c.tx.SaveMemory(id, version, memory, filings)
}

// relinkCopies finds the copies of an entry whose text was changed, and returns the entry.
func (c correction) relinkCopies(key model.Key) (store.FeedEntry, error) {
	entry, err := c.tx.FeedEntry(key)
	if err != nil {
		return entry, err
	}
	content, err := contentOf(entry.Content, 0)
	if err != nil {
		return entry, err
	}
	f := store.Feed{ID: entry.FeedID, Address: entry.Feed}
	return entry, relinkCopies(c.tx, f, []*copyQuery{{key: key, entry: entry.Content, content: content}})
}

// logRewrite is relinkCopies, and then logs what happened to the entry.
func (c correction) logRewrite(key model.Key, change store.Change) error {
	entry, err := c.relinkCopies(key)
	if err != nil {
		return err
	}
	change.Change, change.At = changeOf(entry, change.Change), c.now
	return c.tx.Log([]store.Change{change})
}
