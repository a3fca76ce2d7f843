package store

import (
	"database/sql"

	"github.com/idemfeed/idem/internal/model"
)

// Article numbers a set of entries, each of another feed, that are copies of each other.
type Article int64

// CopyCandidate is what it takes to tell, in most cases, whether an entry is a copy of another.
type CopyCandidate struct {
	Key         model.Key
	FeedID      model.FeedID
	Feed        string
	ID          string
	Title, Link string
	TextHash    Hash
	Article     Article
	// RanksFirst reports that no copy ranks before the entry.
	RanksFirst bool
}

// CopyCandidates returns entries by key, without those merged into others.
func (r *Reader) CopyCandidates(keys []model.Key) (map[model.Key]*CopyCandidate, error) {
	found := make(map[model.Key]*CopyCandidate, len(keys))
	if len(keys) == 0 {
		return found, nil
	}
	err := r.each(func(rows *sql.Rows) error {
		var c CopyCandidate
		err := rows.Scan(&c.Key, &c.FeedID, &c.Feed, raw{&c.ID}, &c.Title, &c.Link, &c.TextHash, &c.Article, &c.RanksFirst)
		found[c.Key] = &c
		return err
	}, `SELECT e.key, e.feed_id, f.address, e.id, e.title, e.link, e.text_hash, coalesce(c.article, 0),
			NOT EXISTS (SELECT 1 FROM copies o WHERE o.article = c.article AND (o.rank, o.key) < (c.rank, c.key))
		FROM entries e JOIN feeds f ON f.id = e.feed_id LEFT JOIN copies c ON c.key = e.key
		WHERE e.key IN ?* AND e.status <> 'merged'`, list(keys))
	return found, err
}

// Membership puts an entry among the copies of an article.
type Membership struct {
	Key     model.Key
	Article Article
	FeedID  model.FeedID
	// Rank orders the copies, and then their keys do. Lists show the first.
	Rank int
}

// LastArticle returns the highest article number in use, or 0.
func (r *Reader) LastArticle() (Article, error) {
	return scalar[Article](r, `SELECT coalesce(max(article), 0) FROM copies`)
}

// ArticlesIn returns those of the articles that a feed has a copy of.
func (r *Reader) ArticlesIn(feed model.FeedID, articles []Article) ([]Article, error) {
	if len(articles) == 0 {
		return nil, nil
	}
	return column[Article](r, `SELECT article FROM copies WHERE article IN ?* AND feed_id = ?`, list(articles), feed)
}

// AddMemberships records memberships of entries that have none.
func (t *Tx) AddMemberships(members []Membership) error {
	return insert(t, `copies (key, article, feed_id, rank)`, ``, members, func(m *Membership) []any {
		return []any{int64(m.Key), int64(m.Article), int64(m.FeedID), int64(m.Rank)}
	})
}

// RemoveMemberships makes entries copies of nothing.
func (t *Tx) RemoveMemberships(keys []model.Key) error {
	if len(keys) == 0 {
		return nil
	}
	return t.Exec(`DELETE FROM copies WHERE key IN ?*`, list(keys))
}

// CopyPair is an entry and one of its copies, with the account's marks on the copy.
type CopyPair struct {
	Key, Copy       model.Key
	Unread, Updated bool
}

// Copies pairs each of the entries with each of its copies that the account has.
func (r *AccountReader) Copies(keys []model.Key, onlyUnread bool) ([]CopyPair, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	return collect(r.Shared, func(p *CopyPair) []any { return []any{&p.Key, &p.Copy, &p.Unread, &p.Updated} },
		`SELECT c.key, o.key, s.unread, s.updated FROM copies c CROSS JOIN copies o CROSS JOIN states s
		WHERE c.key IN ?* AND o.article = c.article AND o.key <> c.key AND s.account_id = ? AND s.key = o.key AND (s.unread OR NOT ?)
		ORDER BY c.key, o.rank, o.key`, list(keys), r.account, onlyUnread)
}

// UnreadCopies returns, for each article that is on the unread list, the feeds
// that put it there. unread is about the length of that list.
func (r *AccountReader) UnreadCopies(unread int) (map[Article][]model.FeedID, error) {
	articles, err := r.Shared.LastArticle()
	if err != nil {
		return nil, err
	}
	// SQLite scans the first table, which should be the shorter one.
	tables := `copies c CROSS JOIN states s`
	if unread < 2*int(articles) {
		tables = `states s CROSS JOIN copies c`
	}
	feeds := map[Article][]model.FeedID{}
	err = r.Shared.each(func(rows *sql.Rows) error {
		var article Article
		var feed model.FeedID
		err := rows.Scan(&article, &feed)
		feeds[article] = append(feeds[article], feed)
		return err
	}, `SELECT c.article, s.feed_id FROM `+tables+`
		WHERE s.account_id = ? AND s.key = c.key AND s.unread AND s.listed AND NOT s.muted`, r.account)
	return feeds, err
}

// CopiesShared returns the listed entries of one subscription that another lists copies of.
func (r *AccountReader) CopiesShared(feed, with model.FeedID) ([]model.Key, error) {
	return column[model.Key](r.Shared, `SELECT s.key FROM states s JOIN copies c ON c.key = s.key
		JOIN copies theirs ON theirs.article = c.article AND theirs.feed_id = ? AND theirs.key <> c.key
		JOIN states o ON o.account_id = s.account_id AND o.key = theirs.key
		WHERE s.account_id = ? AND s.feed_id = ? AND s.listed AND o.listed ORDER BY s.key`, with, r.account, feed)
}
