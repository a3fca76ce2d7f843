package ingest

import (
	"cmp"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Imported is an entry from another reader, ready to be stored as a private entry.
type Imported struct {
	store.NewEntry
	// Revisions ends with the current one. NewEntry has the first.
	Revisions []store.SeenContent
	// Record has the hashes by which the entry is found.
	Record store.ImportRecord
	traits *traits
}

// NewImported prepares an entry with at least one revision. item identifies it in
// the other reader, and hash is Miniflux's hash of its id, if the id itself is not known.
func NewImported(item, hash string, revisions []model.Revision, now time.Time) (*Imported, error) {
	stored, err := PrivateRevisions(revisions, now)
	if err != nil {
		return nil, err
	}
	im := &Imported{Revisions: stored, Record: store.ImportRecord{Item: store.HashOf(item)}}
	entry, current := &revisions[len(revisions)-1].Content, im.Current()
	im.Content, im.FirstSeen = stored[0].Content, stored[0].At
	im.ID, im.Date = entry.ID, dateOf(&revisions[0].Content, now)
	described := store.EntryTraits{
		Link: current.Link, Title: current.Title, Date: im.Date, TextHash: current.TextHash,
		IsPrivate: true, Name: cmp.Or(store.HashOf(hash), nameOf(entry.ID)),
	}
	if im.Date.Equal(now) {
		im.Date, described.Date = im.FirstSeen, time.Time{}
	} else if im.Date.Equal(im.FirstSeen) { // which is how the store tells an entry without a date
		im.FirstSeen = im.FirstSeen.Add(time.Microsecond)
	}
	im.Seed = clean.NewIdentity(item, entry.ID, false, uint64(im.Record.Item)).Seed
	im.traits = traitsOf(described)
	im.Record.Name, im.Record.Link, im.Record.Title = described.Name, im.traits.values[linkValue], im.traits.values[titleValue]
	im.Record.Text = current.TextHash ^ im.Record.Title
	return im, nil
}

// PrivateRevisions prepares revisions that only one account is to see.
func PrivateRevisions(revisions []model.Revision, now time.Time) ([]store.SeenContent, error) {
	prepared := make([]store.SeenContent, len(revisions))
	for i := range revisions {
		stored, err := contentOf(&revisions[i].Content, 0)
		if err != nil {
			return nil, err
		}
		stored.LinkHash, stored.TitleHash, stored.Parents = 0, 0, nil // by which other accounts' entries would find it
		at := revisions[i].At
		if at.Unix() <= 0 || at.After(now) {
			at = now
		}
		prepared[i] = store.SeenContent{Content: stored, At: store.Truncate(at), LastSeen: revisions[i].LastSeen}
	}
	return prepared, nil
}

// HasDate reports whether Date is the entry's own, and not when it was first seen.
func (im *Imported) HasDate() bool { return im.traits.values[dateValue] != 0 }

// Current returns the entry's current revision.
func (im *Imported) Current() store.SeenContent { return im.Revisions[len(im.Revisions)-1] }

// ExistingEntries finds the entries that an account has already among those that
// it imports from one source. It keeps what it has read between transactions.
type ExistingEntries struct {
	source  store.Hash
	indexes map[model.FeedID]*traitsIndex
	// seq is the last change that the indexes have seen.
	seq model.Seq
}

// NewExistingEntries returns an ExistingEntries for store.ImportRecord.Source.
func NewExistingEntries(source store.Hash) *ExistingEntries {
	return &ExistingEntries{source: source, indexes: map[model.FeedID]*traitsIndex{}}
}

// Refresh reads the entries that polls have brought since Committed was called.
func (x *ExistingEntries) Refresh(reader *store.AccountReader) error {
	if len(x.indexes) == 0 {
		return nil
	}
	entries, err := reader.TraitsLoggedAfter(x.seq, x.source)
	for _, e := range entries {
		if index := x.indexes[e.ListedIn]; index != nil {
			index.add(traitsOf(e))
		}
	}
	return err
}

// Find returns the key that each of the entries has in a subscription, or 0.
func (x *ExistingEntries) Find(reader *store.AccountReader, id model.FeedID, entries []*Imported) ([]model.Key, error) {
	if x.indexes[id] == nil {
		existing, err := reader.TraitsUnder(id, x.source)
		if err != nil {
			return nil, err
		}
		x.indexes[id] = newTraitsIndex()
		for _, e := range existing {
			x.indexes[id].add(traitsOf(e))
		}
	}
	all := make([]*traits, len(entries))
	for i, im := range entries {
		all[i] = im.traits
	}
	return x.indexes[id].match(all, backlogScore), nil
}

// Committed notes that what Find found has been stored, and the last change at that time.
func (x *ExistingEntries) Committed(found map[model.FeedID][]model.Key, seq model.Seq) {
	for id, keys := range found {
		for _, key := range keys {
			x.indexes[id].byKey[key].isTaken = true
		}
	}
	x.seq = seq
}

// FindPrivate returns, for each entry that a subscription gains from its feed,
// the key of the private entry that it is, or 0.
func FindPrivate(reader *store.AccountReader, id model.FeedID, entries []store.EntryTraits, isBacklog bool) ([]model.Key, error) {
	all := make([]*traits, len(entries))
	var links, titles []store.Hash
	var dates []time.Time
	for i, e := range entries {
		all[i] = traitsOf(e)
		links, titles = append(links, all[i].values[linkValue:titleValue]...), append(titles, all[i].values[titleValue])
		dates = append(dates, e.Date, e.Date.Truncate(time.Second)) // most readers store whole seconds
	}
	isZero := func(hash store.Hash) bool { return hash == 0 }
	candidates, err := reader.ImportedLike(id, slices.DeleteFunc(links, isZero), slices.DeleteFunc(titles, isZero), dates)
	if err != nil {
		return nil, err
	}
	index := newTraitsIndex()
	for _, e := range candidates {
		e.IsTaken = !e.IsPrivate
		index.add(traitsOf(e))
	}
	if isBacklog {
		return index.match(all, backlogScore), nil
	}
	return index.match(all, newsScore), nil
}

// reusePrivateKeys gives new entries the keys of the private entries that they
// are, if only the account that imported those follows the feed. keys has a
// place for each of c.newEntries. With more accounts, each merges its private
// entries when it applies the poll.
func (c *committer) reusePrivateKeys(keys []model.Key) error {
	if len(keys) == 0 {
		return nil
	}
	account, err := c.tx.SoleImporter(c.Source.ID)
	if err != nil || account == 0 {
		return err
	}
	tx, entries := c.tx.For(account), make([]store.EntryTraits, len(keys))
	for i, e := range c.newEntries {
		stored := c.contents[e.stored]
		entries[i] = store.EntryTraits{ID: c.Entries[e.stored].ID, Link: stored.Link, Title: stored.Title, TextHash: stored.TextHash}
		if !e.date.Equal(c.At) {
			entries[i].Date = e.date
		}
	}
	private, err := FindPrivate(tx.AccountReader, c.Source.ID, entries, c.Source.AwaitsFirstPoll)
	if err != nil {
		return err
	}
	for i, key := range private {
		if key == 0 {
			continue
		}
		imported, err := c.tx.FeedEntry(key)
		if err != nil {
			return err
		}
		if article := FullerText(imported.Content, &c.Entries[c.newEntries[i].stored]); article != nil {
			if err := tx.AddArticle(key, *article); err != nil {
				return err
			}
		}
		if err := tx.ReleaseKey(key, keys[i], c.newEntries[i].date); err != nil {
			return err
		}
		keys[i] = key
	}
	return nil
}

// maxTeaser is the most letters of a text that may stand for a page of pictures, such as a comic.
const maxTeaser = 300

// FullerText returns the content of an imported entry as an article if it has more
// than the feed gives, and else nil. The other reader then took it from the entry's
// page, or from an earlier version.
func FullerText(imported, polled *feed.Entry) *model.Article {
	theirs, ours := imported.Content, content.Text(polled)
	letters := func(text feed.Text) int { return utf8.RuneCountInString(content.Fold(text.Plain())) }
	given := letters(ours)
	// Readers add a little of their own, such as the names of attached files.
	hasMoreWords := letters(theirs) > given*21/20+10
	hasMorePictures := given <= maxTeaser && len(content.Embeds(theirs)) > len(content.Embeds(ours))+len(content.Files(polled))
	if theirs.Type != feed.HTML && theirs.Type != feed.XHTML || !hasMoreWords && !hasMorePictures {
		return nil
	}
	return &model.Article{HTML: theirs.Value, Base: cmp.Or(theirs.Base, imported.Link)}
}
