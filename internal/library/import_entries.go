package library

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/index"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// maxImportedEntries bounds one import of an account that is no administrator.
const maxImportedEntries = 1_000_000

// importedEntry is an entry of the source, prepared for storing.
type importedEntry struct {
	*importer.Entry
	prepared *ingest.Imported
	feed     model.FeedID
}

// addEntries stores a page of entries in one transaction.
func (r *importRun) addEntries(ctx context.Context, page []importer.Entry) error {
	if r.publicOnly && r.report.Done+len(page) > maxImportedEntries {
		return model.Forbiddenf("an account can import at most %d entries", maxImportedEntries)
	}
	entries, err := r.prepare(page)
	if err != nil {
		return err
	}
	var p *importPage
	var seq model.Seq
	err = r.data.Write(ctx, func(tx *store.AccountTx) (err error) {
		p = &importPage{importRun: r, tx: tx, report: r.report, found: map[model.FeedID][]model.Key{}, pendingCursors: map[model.Key][]string{}}
		if err := p.store(entries); err != nil {
			return err
		}
		seq, err = tx.Shared.LastSeq()
		return err
	})
	if err != nil {
		return err
	}
	r.existing.Committed(p.found, seq)
	r.report = p.report
	r.report.Done += len(page)
	return nil
}

// prepare encodes the entries before the transaction starts, and leaves out repeated ones.
func (r *importRun) prepare(page []importer.Entry) (entries []importedEntry, err error) {
	now, seen := r.parts.Now(), map[string]bool{}
	for i := range page {
		e, f := &page[i], r.feeds[page[i].FeedID]
		if f.isSkipped || seen[e.ID] {
			continue
		}
		seen[e.ID] = true
		revisions := append(slices.Clip(e.Earlier), model.Revision{At: e.Stored, LastSeen: e.LastSeen, Content: e.Content})
		prepared, err := ingest.NewImported(e.ID, e.Hash, revisions, now)
		if err != nil {
			return nil, err
		}
		record := &prepared.Record
		record.Source, record.Read, record.Starred, record.PlayedSeconds = store.HashOf(r.source.Name), e.Read, e.Starred, e.PlayedSeconds
		if e.Article != nil {
			record.Text ^= store.HashOf(e.Article.HTML)
		}
		r.retention.add(&f.newest, e, prepared)
		entries = append(entries, importedEntry{e, prepared, f.subscription.ID})
	}
	return entries, nil
}

// importPage is one attempt at the transaction of addEntries.
type importPage struct {
	*importRun
	tx *store.AccountTx
	// report replaces that of the importRun once the transaction is committed.
	report Imported
	// found has the entries that the account had already.
	found   map[model.FeedID][]model.Key
	records []store.ImportRecord
	// pendingCursors has importer.Pending.Cursors for the entries that were added.
	pendingCursors map[model.Key][]string
	// hasHooks makes all entries backlog, since a hook would announce what only a cursor has missed.
	hasHooks bool
	// reindex has the entries with another text, of which the log says nothing.
	reindex []model.Key
	// The marks to set.
	read, unread, updated, star, unstar, unlist []model.Key
}

func (p *importPage) store(entries []importedEntry) error {
	items := make([]store.Hash, len(entries))
	for i, e := range entries {
		items[i] = e.prepared.Record.Item
	}
	known, err := p.tx.ImportRecords(items)
	if err != nil {
		return err
	}
	byFeed := map[model.FeedID][]importedEntry{}
	for _, e := range entries {
		if before, isKnown := known[e.prepared.Record.Item]; !isKnown {
			byFeed[e.feed] = append(byFeed[e.feed], e)
		} else if err := p.update(e, before); err != nil {
			return err
		}
	}
	if err := p.existing.Refresh(p.tx.AccountReader); err != nil {
		return err
	}
	hooks, err := p.tx.Hooks()
	if p.hasHooks = len(hooks) > 0; err != nil {
		return err
	}
	var changes []model.Change
	for _, id := range slices.Sorted(maps.Keys(byFeed)) {
		added, err := p.add(id, byFeed[id])
		if changes = append(changes, added...); err != nil {
			return err
		}
	}
	return errors.Join(p.tx.Log(changes), p.placeCursors(changes), p.tx.SaveImportRecords(p.records),
		p.tx.MarkRead(p.read, 0), p.tx.MarkUnread(p.unread), p.tx.MarkUpdated(p.updated),
		p.tx.Star(p.star, true), p.tx.Star(p.unstar, false), p.tx.SetListed(p.unlist, false), index.Reindex(p.tx.Shared, p.reindex))
}

// add stores entries of one feed that were not imported before, and returns the changes to log.
func (p *importPage) add(id model.FeedID, entries []importedEntry) (changes []model.Change, err error) {
	prepared := make([]*ingest.Imported, len(entries))
	for i, e := range entries {
		prepared[i] = e.prepared
	}
	existing, err := p.existing.Find(p.tx.AccountReader, id, prepared)
	if err != nil {
		return nil, err
	}
	var private []importedEntry
	for i, e := range entries {
		if p.count(e); existing[i] == 0 {
			private = append(private, e)
			continue
		}
		p.found[id] = append(p.found[id], existing[i])
		if err := errors.Join(p.keepText(existing[i], e), p.keepHistory(existing[i], e), p.setMarks(existing[i], e, store.ImportRecord{})); err != nil {
			return nil, err
		}
	}
	return p.addPrivate(id, private)
}

func (p *importPage) count(e importedEntry) {
	if e.Deleted && !e.Starred {
		return
	}
	if p.report.Entries++; !e.Read {
		p.report.Unread++
	}
	if e.Starred {
		p.report.Starred++
	}
}

func (p *importPage) addPrivate(id model.FeedID, entries []importedEntry) (changes []model.Change, err error) {
	if len(entries) == 0 {
		return nil, nil
	}
	keys, err := p.tx.Shared.NewKeys(len(entries))
	if err != nil {
		return nil, err
	}
	now, rows := p.parts.Now(), make([]store.NewEntry, len(entries))
	for i, e := range entries {
		rows[i] = e.prepared.NewEntry
		rows[i].Key = keys[i]
	}
	if err := p.tx.AddPrivateEntries(id, rows, now); err != nil {
		return nil, err
	}
	for i, e := range entries {
		first, later := e.prepared.Revisions[0], e.prepared.Revisions[1:]
		if err := errors.Join(p.tx.SetLastSeen(keys[i], 1, first.LastSeen), p.addRevisions(keys[i], later), p.setMarks(keys[i], e, store.ImportRecord{})); err != nil {
			return nil, err
		}
		if e.Article != nil { // the indexer finds it when it follows the log
			if err := p.tx.SaveArticle(keys[i], *e.Article); err != nil {
				return nil, err
			}
		}
		if e.Deleted {
			p.unlist = append(p.unlist, keys[i])
		}
		p.pendingCursors[keys[i]] = e.Pending.Cursors
		changes = append(changes, model.Change{
			Key: keys[i], Kind: model.New, At: now, Title: e.prepared.Current().Title, Revision: len(e.prepared.Revisions),
			Reason: store.ReasonImported, Backlog: !e.Pending.IsNews || p.hasHooks,
		})
	}
	return changes, nil
}

func (p *importPage) addRevisions(key model.Key, revisions []store.SeenContent) error {
	for _, revision := range revisions {
		number, err := p.tx.Shared.AddRevision(key, revision.Content, revision.At)
		if err == nil {
			err = p.tx.SetLastSeen(key, number, revision.LastSeen)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// keepHistory gives an entry that the account has the revisions from another Idem.
func (p *importPage) keepHistory(key model.Key, e importedEntry) error {
	if e.LastSeen.IsZero() {
		return nil
	}
	return addFormerRevisions(p.tx, key, e.prepared.Revisions)
}

// update applies what has changed at the source since an entry was last imported.
func (p *importPage) update(e importedEntry, before store.ImportRecord) error {
	now := e.prepared.Record
	if now.Text == before.Text && now.Read == before.Read && now.Starred == before.Starred && now.PlayedSeconds == before.PlayedSeconds {
		return nil
	}
	keys, err := resolveKeys(p.tx.AccountReader, before.Key)
	if err != nil {
		return err
	}
	if p.report.Changed++; now.Text != before.Text {
		if err := p.replaceText(keys[0], e); err != nil {
			return err
		}
	}
	return p.setMarks(keys[0], e, before)
}

// replaceText gives a private entry the source's new revisions. Any other follows its feed.
func (p *importPage) replaceText(key model.Key, e importedEntry) error {
	isPrivate, err := p.tx.Shared.IsPrivate(key)
	if err != nil {
		return err
	}
	if !isPrivate {
		return errors.Join(p.keepText(key, e), p.keepHistory(key, e))
	}
	stored, err := p.tx.Shared.FeedEntry(key)
	if err != nil {
		return err
	}
	added := slices.Clone(e.prepared.Revisions[min(stored.Revision, len(e.prepared.Revisions)-1):])
	if e.LastSeen.IsZero() { // other readers do not say when a text changed
		added[0].At = p.parts.Now()
	}
	p.reindex = append(p.reindex, key)
	return errors.Join(p.addRevisions(key, added), p.keepText(key, e))
}

// keepText stores the source's text as the article of an entry that the account has, if it says more.
func (p *importPage) keepText(key model.Key, e importedEntry) error {
	stored, err := p.tx.Shared.FeedEntry(key)
	if err != nil {
		return err
	}
	article := cmp.Or(e.Article, ingest.FullerText(&e.Content, stored.Content))
	if article == nil {
		return nil
	}
	p.reindex = append(p.reindex, key)
	return p.tx.SaveArticle(key, *article)
}

// setMarks applies the marks that differ from before, and so leaves alone those that were changed in Idem.
func (p *importPage) setMarks(key model.Key, e importedEntry, before store.ImportRecord) error {
	record := e.prepared.Record
	record.Key = key
	p.records = append(p.records, record)
	follow := func(is, was bool, set, unset *[]model.Key) {
		if is && !was {
			*set = append(*set, key)
		} else if was && !is {
			*unset = append(*unset, key)
		}
	}
	follow(e.Read, before.Read, &p.read, &p.unread)
	if e.Updated && e.Read && !before.Read {
		p.updated = append(p.updated, key)
	}
	follow(e.Starred, before.Starred, &p.star, &p.unstar)
	if e.PlayedSeconds != before.PlayedSeconds {
		return p.tx.SetPlayed(key, time.Duration(max(e.PlayedSeconds, 0))*time.Second)
	}
	return nil
}
