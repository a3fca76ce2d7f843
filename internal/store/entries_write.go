package store

import (
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/match"
)

// Content is one version of an entry, ready to be stored.
type Content struct {
	Body   Body
	Digest match.Digest
	// Title, Excerpt, Link and Author are what lists show.
	Title, Excerpt, Link, Author string
	// LinkHash and TitleHash find copies, and TextHash compares them.
	LinkHash, TitleHash, TextHash Hash
	// Parents are the hashes of the ids and links that the entry replies to.
	Parents []Hash
}

// NewEntry is an entry with its first revision.
type NewEntry struct {
	*Content
	Key model.Key
	ID  string
	// FirstID and Seed give its id in clean feeds, and never change.
	FirstID   string
	Seed      int64
	Date      time.Time
	FirstSeen time.Time
}

// AddEntries adds entries to a feed, under keys from NewKeys.
func (t *Tx) AddEntries(feed model.FeedID, entries []NewEntry, now time.Time) error {
	if len(entries) == 0 {
		return nil
	}
	var named []NewEntry
	var replies []reply
	for _, e := range entries {
		if e.ID != "" {
			named = append(named, e)
		}
		replies = appendReplies(replies, e.Key, e.Parents)
	}
	if err := t.insertEntries(feed, entries, now); err != nil {
		return err
	}
	if err := insert(t, `aliases (key, number, id_hash, id, since)`, ``, named, func(e *NewEntry) []any {
		return []any{int64(e.Key), int64(1), int64(HashOf(e.ID)), blob(e.ID), e.FirstSeen}
	}); err != nil {
		return err
	}
	return t.insertReplies(replies)
}

func (t *Tx) insertEntries(feed model.FeedID, entries []NewEntry, now time.Time) error {
	if err := insert(t, `entries (key, feed_id, status, dated, first_seen, arrived_at, first_id, seed, revision, shown,
			id, title, excerpt, link, author, link_hash, title_hash, text_hash)`, ``, entries, func(e *NewEntry) []any {
		return []any{int64(e.Key), int64(feed), string(model.StatusLive), e.Date, e.FirstSeen, now, blob(e.FirstID), e.Seed, int64(1), int64(1),
			blob(e.ID), e.Title, e.Excerpt, e.Link, e.Author, int64(e.LinkHash), int64(e.TitleHash), int64(e.TextHash)}
	}); err != nil {
		return err
	}
	return insert(t, `revisions (key, number, at, digest, body)`, ``, entries, func(e *NewEntry) []any {
		return []any{int64(e.Key), int64(1), e.FirstSeen, int64(e.Digest), []byte(e.Body)}
	})
}

type reply struct {
	key    model.Key
	parent Hash
}

func appendReplies(replies []reply, key model.Key, parents []Hash) []reply {
	for _, parent := range parents {
		replies = append(replies, reply{key, parent})
	}
	return replies
}

func (t *Tx) insertReplies(replies []reply) error {
	return insert(t, `replies (key, parent_hash)`, `ON CONFLICT DO NOTHING`, replies,
		func(r *reply) []any { return []any{r.key, r.parent} })
}

// AddRevision gives an entry a new revision, makes it the current one, and returns its number.
func (t *Tx) AddRevision(key model.Key, content *Content, at time.Time) (int, error) {
	last, err := t.lastRevision(key)
	if err != nil {
		return 0, err
	}
	err = t.Exec(`INSERT INTO revisions (key, number, at, digest, body) VALUES (?, ?, ?, ?, ?)`,
		key, last+1, at, int64(content.Digest), []byte(content.Body))
	if err != nil {
		return 0, err
	}
	return last + 1, t.updateCurrent(key, last+1, last+1, content)
}

func (t *Tx) lastRevision(key model.Key) (int, error) {
	return scalar[int](&t.Reader, `SELECT coalesce(max(number), 0) FROM revisions WHERE key = ?`, key)
}

// SetCurrentRevision makes one of an entry's revisions the current one, without adding
// any. content is that revision as it was last seen: it may differ by noise.
func (t *Tx) SetCurrentRevision(key model.Key, revision int, content *Content, at time.Time) error {
	same, err := t.revisionEquals(key, revision, content)
	if err != nil {
		return err
	}
	if same {
		return t.updateCurrent(key, revision, revision, content)
	}
	err = t.Exec(`INSERT INTO revisions (key, number, at, digest, body) VALUES (?, 0, ?, ?, ?)
		ON CONFLICT (key, number) DO UPDATE SET at = excluded.at, digest = excluded.digest, body = excluded.body`,
		key, at, int64(content.Digest), []byte(content.Body))
	if err != nil {
		return err
	}
	return t.updateCurrent(key, revision, 0, content)
}

// revisionEquals reports whether a revision can be shown for content. One that was pruned
// cannot, although it keeps its digest.
func (t *Tx) revisionEquals(key model.Key, revision int, content *Content) (bool, error) {
	found, err := collect(&t.Reader, func(e *feed.Entry) []any { return bodyFields(e) },
		`SELECT `+bodyColumns+` FROM revisions v JOIN entries e ON e.key = v.key WHERE v.key = ? AND v.number = ? AND v.digest = ?`,
		key, revision, int64(content.Digest))
	if err != nil || len(found) == 0 {
		return false, err
	}
	return found[0].Summary.Value != "" || found[0].Content.Value != "" || content.TextHash == 0, nil
}

func (t *Tx) updateCurrent(key model.Key, revision, shown int, c *Content) error {
	if shown != 0 {
		if err := t.Exec(`DELETE FROM revisions WHERE key = ? AND number = 0`, key); err != nil {
			return err
		}
	}
	err := t.Exec(`UPDATE entries SET revision = ?, shown = ?, pruned = FALSE, title = ?, excerpt = ?, link = ?, author = ?,
		link_hash = ?, title_hash = ?, text_hash = ? WHERE key = ?`,
		revision, shown, c.Title, c.Excerpt, c.Link, c.Author, c.LinkHash, c.TitleHash, c.TextHash, key)
	if err != nil {
		return err
	}
	return t.setReplies(key, c.Parents)
}

func (t *Tx) setReplies(key model.Key, parents []Hash) error {
	if err := t.Exec(`DELETE FROM replies WHERE key = ?`, key); err != nil {
		return err
	}
	return t.insertReplies(appendReplies(nil, key, parents))
}

// SetStatus changes the status of entries.
func (t *Tx) SetStatus(keys []model.Key, status model.Status) error {
	if len(keys) == 0 {
		return nil
	}
	return t.Exec(`UPDATE entries SET status = ? WHERE key IN ?*`, status, list(keys))
}

// SetHashes replaces the hashes of an entry's Content. A pruned
// entry keeps the hash of the text that it had.
func (t *Tx) SetHashes(key model.Key, link, title, text Hash, parents []Hash) error {
	err := t.Exec(`UPDATE entries SET link_hash = ?, title_hash = ?, text_hash = CASE WHEN pruned THEN text_hash ELSE ? END WHERE key = ?`, link, title, text, key)
	if err != nil || len(parents) == 0 {
		return err
	}
	return t.setReplies(key, parents)
}
