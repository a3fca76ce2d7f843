package store

import (
	"database/sql"

	"github.com/idemfeed/idem/internal/model"
)

// Article numbers a set of entries, each of another feed, that are copies of each other.
type Article int64

// CopyCandidate has enough of an entry to decide, in most cases, whether it is a copy of another.
type CopyCandidate struct {
	Key         model.Key
	FeedID      model.FeedID
	Feed        string
	ID          string
	Title, Link string
	TextHash    Hash
	Article     Article
}

// CopyCandidates returns entries by key, without those merged into others.
func (r *Reader) CopyCandidates(keys []model.Key) (map[model.Key]*CopyCandidate, error) {
	found := make(map[model.Key]*CopyCandidate, len(keys))
	if len(keys) == 0 {
		return found, nil
	}
	err := r.each(func(rows *sql.Rows) error {
		var c CopyCandidate
		err := rows.Scan(&c.Key, &c.FeedID, &c.Feed, raw{&c.ID}, &c.Title, &c.Link, &c.TextHash, &c.Article)
		found[c.Key] = &c
		return err
	}, `SELECT e.key, e.feed_id, f.address, e.id, e.title, e.link, e.text_hash, coalesce(c.article, 0)
		FROM entries e JOIN feeds f ON f.id = e.feed_id LEFT JOIN copies c ON c.key = e.key
		WHERE e.key IN ?* AND e.status <> 'merged'`, list(keys))
	return found, err
}

// Membership puts an entry among the copies of an article.
type Membership struct {
	Key     model.Key
	Article Article
	FeedID  model.FeedID
	// Rank orders the copies, with the key as tie-breaker. Lists show the first.
	Rank int
}

// LastArticle returns the highest article number in use, or 0.
func (r *Reader) LastArticle() (Article, error) {
	return scalar[Article](r, `SELECT coalesce(max(article), 0) FROM copies`)
}

// ArticleInfo describes an article for a feed that may have a copy of it.
type ArticleInfo struct {
	Article Article
	// First is the copy that ranks first, with its id and link.
	First              model.Key
	FirstID, FirstLink string
	// InFeed reports that the feed has a copy already.
	InFeed bool
}

// Articles describes articles for a feed.
func (r *Reader) Articles(feed model.FeedID, articles []Article) ([]ArticleInfo, error) {
	if len(articles) == 0 {
		return nil, nil
	}
	return collect(r, func(a *ArticleInfo) []any {
		return []any{&a.Article, &a.First, raw{&a.FirstID}, &a.FirstLink, &a.InFeed}
	},
		`SELECT a.value, e.key, e.id, e.link, (SELECT key FROM copies WHERE article = a.value AND feed_id = ?) IS NOT NULL
		FROM ?* AS a CROSS JOIN entries e WHERE e.key = (SELECT key FROM copies WHERE article = a.value ORDER BY rank, key LIMIT 1)`, feed, list(articles))
}

// WithTitle returns, for each Content.TitleHash, the last entries of any feed to have it.
func (r *Reader) WithTitle(hashes []Hash, limit int) (map[Hash][]model.Key, error) {
	return highestKeys(r, hashes, `entries WHERE title_hash = h.value`, limit)
}

// AddMemberships records memberships of entries that have none.
func (t *Tx) AddMemberships(members []Membership) error {
	return insert(t, `copies (key, article, feed_id, rank)`, ``, members, func(m *Membership) []any {
		return []any{int64(m.Key), int64(m.Article), int64(m.FeedID), int64(m.Rank)}
	})
}

// RemoveMemberships removes entries from their articles.
func (t *Tx) RemoveMemberships(keys []model.Key) error {
	if len(keys) == 0 {
		return nil
	}
	return t.Exec(`DELETE FROM copies WHERE key IN ?*`, list(keys))
}

// CopyPair is an entry and one of its copies.
type CopyPair struct{ Key, Copy model.Key }

func pairFields(p *CopyPair) []any { return []any{&p.Key, &p.Copy} }

// Copies pairs each of the entries with each of its copies that the account has.
func (r *AccountReader) Copies(keys []model.Key) ([]CopyPair, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	return collect(r.Shared, pairFields, `SELECT c.key, o.key FROM copies c CROSS JOIN copies o CROSS JOIN states s
		WHERE c.key IN ?* AND o.article = c.article AND o.key <> c.key AND s.account_id = ? AND s.key = o.key
		ORDER BY c.key, o.rank, o.key`, list(keys), r.account)
}

// MarkedCopy is a copy of an article, with the account's marks.
type MarkedCopy struct {
	Key     model.Key
	Article Article
	Marks
	Updated bool
}

// ArticleCopies returns, once each, the entries that the account has of the
// articles that some entries belong to. They are in order of article and rank.
func (r *AccountReader) ArticleCopies(keys []model.Key) ([]MarkedCopy, error) {
	return collect(r.Shared, func(c *MarkedCopy) []any {
		return []any{&c.Key, &c.Article, &c.Listed, &c.Unread, &c.Starred, &c.Updated}
	},
		`SELECT o.key, o.article, s.listed, s.unread, s.starred, s.updated FROM copies o CROSS JOIN states s
		WHERE o.article IN (SELECT article FROM copies WHERE key IN ?*) AND s.account_id = ? AND s.key = o.key
		ORDER BY o.article, o.rank, o.key`, list(keys), r.account)
}

// EarlierCopy is the copy that an account had before it had an entry.
type EarlierCopy struct {
	CopyPair
	Unread, Starred bool
}

// EarlierCopies returns the first-ranking earlier copy of each entry that has one.
// If the account has just gained the entries, all its other entries are earlier.
// Else those with lower keys are.
func (r *AccountReader) EarlierCopies(keys []model.Key, justAdded bool) ([]EarlierCopy, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	return collect(r.Shared, func(c *EarlierCopy) []any { return append(pairFields(&c.CopyPair), &c.Unread, &c.Starred) },
		`SELECT c.key, earlier.key, earlier.unread, earlier.starred FROM copies c CROSS JOIN states earlier
		WHERE c.key IN ?* AND earlier.account_id = ? AND earlier.key = (SELECT o.key FROM copies o CROSS JOIN states s
			WHERE o.article = c.article AND (o.key < c.key OR ? AND o.key NOT IN ?*) AND s.account_id = ? AND s.key = o.key
			ORDER BY o.rank, o.key LIMIT 1)
		ORDER BY c.key`, list(keys), r.account, justAdded, list(keys), r.account)
}

// ReadEditedCopies returns some copies of an entry that have been edited, and read as they are now.
func (r *AccountReader) ReadEditedCopies(key model.Key, limit int) ([]model.Key, error) {
	return column[model.Key](r.Shared, `SELECT o.key FROM copies c CROSS JOIN copies o CROSS JOIN states s
		WHERE c.key = ? AND o.article = c.article AND o.key <> c.key AND s.account_id = ? AND s.key = o.key
			AND NOT s.unread AND NOT s.updated AND s.seen > 1 ORDER BY o.rank, o.key LIMIT ?`, key, r.account, limit)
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
