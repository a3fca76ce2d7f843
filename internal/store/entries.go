package store

import (
	"database/sql"
	"fmt"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
)

// FeedEntry is an entry apart from any account.
type FeedEntry struct {
	Key    model.Key
	FeedID model.FeedID
	// Feed is the feed's address.
	Feed                string
	ID, FirstID         string
	Title, Link, Author string
	Status              model.Status
	Revision            int
	Pruned              bool
	FirstSeen           time.Time
	// Content is nil unless it was asked for.
	Content *feed.Entry
}

// contentColumns selects the content of the entry e, or NULLs, for contentFields.
func contentColumns(wanted bool) string {
	if !wanted {
		return `NULL, NULL`
	}
	return dictionaryOfEntry + `, (SELECT body FROM revisions v WHERE v.key = e.key AND v.number = e.shown)`
}

// contentFields appends the scan destinations for contentColumns. id must be
// scanned from an earlier column, and becomes the id of the content.
func contentFields(into **feed.Entry, id *string, earlier ...any) []any {
	dictionary := new(Dictionary)
	return append(earlier, dictionary, optionalContent{dictionary, into, id})
}

type optionalContent struct {
	dictionary *Dictionary
	into       **feed.Entry
	id         *string
}

func (o optionalContent) Scan(value any) error {
	if value == nil {
		return nil
	}
	*o.into = new(feed.Entry)
	err := decoded{o.dictionary, *o.into}.Scan(value)
	(*o.into).ID = *o.id
	return err
}

// inOrder returns the values of those keys that have one.
func inOrder[T any](keys []model.Key, found map[model.Key]*T) []T {
	values := make([]T, 0, len(keys))
	for _, key := range keys {
		if value, ok := found[key]; ok {
			values = append(values, *value)
		}
	}
	return values
}

// FeedEntries returns entries in the order given. Keys that no entry has, or
// that were merged into others, are left out.
func (r *Reader) FeedEntries(keys []model.Key, content bool) ([]FeedEntry, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	found := make(map[model.Key]*FeedEntry, len(keys))
	err := r.each(func(rows *sql.Rows) error {
		var e FeedEntry
		if err := rows.Scan(contentFields(&e.Content, &e.ID, &e.Key, &e.FeedID, &e.Feed, raw{&e.ID}, raw{&e.FirstID}, &e.Title, &e.Link, &e.Author,
			&e.Status, &e.Revision, &e.Pruned, timestamp{&e.FirstSeen})...); err != nil {
			return fmt.Errorf("entry %d: %w", e.Key, err)
		}
		found[e.Key] = &e
		return nil
	}, `SELECT e.key, e.feed_id, f.address, e.id, e.first_id, e.title, e.link, e.author,
			e.status, e.revision, e.pruned, e.first_seen, `+contentColumns(content)+`
		FROM entries e JOIN feeds f ON f.id = e.feed_id WHERE e.key IN ?* AND e.status <> 'merged'`, list(keys))
	return inOrder(keys, found), err
}

// FeedEntry returns an entry with its content.
func (r *Reader) FeedEntry(key model.Key) (FeedEntry, error) {
	entries, err := r.FeedEntries([]model.Key{key}, true)
	return first(entries, err, model.NoEntry(key))
}

// ContentCache loads the content of each entry at most once.
type ContentCache struct {
	reader *Reader
	loaded map[model.Key]*feed.Entry
}

// NewContentCache returns an empty cache.
func (r *Reader) NewContentCache() *ContentCache {
	return &ContentCache{reader: r, loaded: map[model.Key]*feed.Entry{}}
}

// Put adds content that is not stored yet.
func (c *ContentCache) Put(key model.Key, content *feed.Entry) { c.loaded[key] = content }

// Pair returns the content of two entries.
func (c *ContentCache) Pair(a, b model.Key) (*feed.Entry, *feed.Entry, error) {
	for _, key := range []model.Key{a, b} {
		if c.loaded[key] == nil {
			entry, err := c.reader.FeedEntry(key)
			if err != nil {
				return nil, nil, err
			}
			c.loaded[key] = entry.Content
		}
	}
	return c.loaded[a], c.loaded[b], nil
}

// Revisions returns an entry's revisions, oldest first. For their LastSeen, use Histories.
func (r *Reader) Revisions(key model.Key) ([]model.Revision, error) {
	return collect(r, func(v *model.Revision) []any {
		return bodyFields(&v.Content, &v.Number, timestamp{&v.At}, timestamp{&v.LastSeen}, &v.Current)
	},
		`SELECT v.number, v.at, CASE WHEN v.last_seen < v.at THEN v.at ELSE v.last_seen END, v.number = e.revision, `+bodyColumns+` FROM revisions v JOIN entries e ON e.key = v.key
		WHERE v.key = ? AND v.number > 0 ORDER BY v.number`, key)
}

// LastKey returns the highest key so far, or 0.
func (r *Reader) LastKey() (model.Key, error) {
	return scalar[model.Key](r, `SELECT coalesce(max(key), 0) FROM entries`)
}

// LiveKeys returns a feed's live entries, without the private ones.
func (r *Reader) LiveKeys(feed model.FeedID) ([]model.Key, error) {
	return column[model.Key](r, `SELECT key FROM entries WHERE feed_id = ? AND status = 'live' AND imported_by = 0`, feed)
}

// WithStatus returns those of the entries that have a status, in the order of their keys.
func (r *Reader) WithStatus(keys []model.Key, status model.Status) ([]model.Key, error) {
	return column[model.Key](r, `SELECT key FROM entries WHERE key IN ?* AND status = ? ORDER BY key`, list(keys), status)
}

// RevisionContent returns the content of one revision of an entry, or ErrNotFound.
func (r *Reader) RevisionContent(key model.Key, number int) (feed.Entry, error) {
	return one(r, model.ErrNotFound, func(e *feed.Entry) []any { return bodyFields(e) },
		`SELECT `+bodyColumns+` FROM revisions v JOIN entries e ON e.key = v.key WHERE v.key = ? AND v.number = ?`, key, number)
}
