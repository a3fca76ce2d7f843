package store

import (
	"database/sql"
	"encoding/json"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/model"
)

// PageTask is an entry whose page is to be fetched.
type PageTask struct {
	Key   model.Key
	Tries int
}

// FullText is what an account has of an entry's page.
type FullText struct {
	PageTask
	// Feed is the subscription that lists the entry.
	Feed model.FeedID
	// HTML is empty if the page gave no article. Base is its address.
	HTML, Base string
	Selector   string
	// Blocks are the hashes of the article's blocks as they were fetched.
	Blocks []uint64
	// Failure says why the page gave no article.
	Failure string
	// NextTry is zero unless the page is to be requested again.
	NextTry time.Time
}

// compressedText scans text that compressText has stored.
type compressedText struct{ into *string }

func (c compressedText) Scan(value any) error {
	stored, _ := value.([]byte)
	if len(stored) == 0 {
		return nil
	}
	text, err := s2.Decode(nil, stored)
	*c.into = string(text)
	return err
}

func compressText(text string) any {
	if text == "" {
		return nil
	}
	return s2.EncodeBetter(nil, []byte(text))
}

const fullTextColumns = `SELECT key, feed_id, tries, html, base, selector, blocks FROM articles`

func fullTextFields(a *FullText) []any {
	return []any{&a.Key, &a.Feed, &a.Tries, compressedText{&a.HTML}, &a.Base, &a.Selector, jsonText[[]uint64]{&a.Blocks}}
}

// QueueArticles makes the pages of those of the entries due whose subscription
// asks for full text, unless they have been fetched with its present selector.
// Entries from another reader have the text that it fetched.
func (t *AccountTx) QueueArticles(keys []model.Key) error {
	return t.Shared.Exec(`INSERT INTO articles (account_id, key, feed_id, selector, next_try_at)
		SELECT s.account_id, s.key, s.feed_id, u.selector, 1 FROM states s CROSS JOIN subscriptions u
		WHERE s.account_id = ? AND s.key IN ?* AND u.account_id = s.account_id AND u.feed_id = s.feed_id AND u.full_text
			AND NOT EXISTS (SELECT 1 FROM entries e WHERE e.key = s.key AND e.imported_by <> 0)
		ON CONFLICT (account_id, key) DO UPDATE SET next_try_at = 1, tries = 0
			WHERE NOT articles.imported AND (articles.html IS NULL OR articles.selector <> excluded.selector)`, t.account, list(keys))
}

const articleIsDue = `next_try_at <> 0 AND next_try_at <= ?`

// AccountsWithDueArticles returns the enabled accounts that wait for a page.
func (r *Reader) AccountsWithDueArticles(now time.Time) ([]model.Account, error) {
	return collect(r, accountFields, accountColumns+` WHERE NOT disabled
		AND EXISTS (SELECT 1 FROM articles WHERE account_id = accounts.id AND `+articleIsDue+`) ORDER BY id`, now)
}

// AccountsWithFullText returns the enabled accounts that ask for the articles of a feed.
func (r *Reader) AccountsWithFullText() ([]model.Account, error) {
	return collect(r, accountFields, accountColumns+` WHERE NOT disabled
		AND EXISTS (SELECT 1 FROM subscriptions WHERE account_id = accounts.id AND full_text AND state = 'active') ORDER BY id`)
}

// CountDueArticles returns how many pages the account waits for.
func (r *AccountReader) CountDueArticles(now time.Time) (int, error) {
	return scalar[int](r.Shared, `SELECT count(*) FROM articles WHERE account_id = ? AND `+articleIsDue, r.account, now)
}

// AwaitedArticles returns those of the entries whose pages are still to be tried for the first time.
func (r *AccountReader) AwaitedArticles(keys []model.Key) ([]model.Key, error) {
	return column[model.Key](r.Shared, `SELECT key FROM articles WHERE account_id = ? AND key IN ?* AND next_try_at <> 0 AND tries = 0`, r.account, list(keys))
}

// ClaimArticles returns some of the pages that are due, and postpones them until a time.
func (t *AccountTx) ClaimArticles(now, until time.Time, limit int) ([]PageTask, error) {
	return collect(&t.Shared.Reader, func(a *PageTask) []any { return []any{&a.Key, &a.Tries} },
		`UPDATE articles SET next_try_at = ? WHERE account_id = ? AND key IN
			(SELECT key FROM articles WHERE account_id = ? AND `+articleIsDue+` ORDER BY next_try_at, key DESC LIMIT ?) RETURNING key, tries`,
		until, t.account, t.account, now, limit)
}

// SaveFullText stores how the fetching of a page went. It leaves an imported
// article alone, and a failure keeps an article that was fetched before.
func (t *AccountTx) SaveFullText(a FullText) error {
	blocks, err := json.Marshal(a.Blocks)
	if err != nil {
		return err
	}
	if a.Blocks == nil && a.HTML == "" {
		return t.Shared.Exec(`INSERT INTO articles (account_id, key, feed_id, failure, selector) VALUES (?, ?, ?, ?, ?)
			ON CONFLICT (account_id, key) DO UPDATE SET tries = ?, next_try_at = ?, failure = excluded.failure`,
			t.account, a.Key, a.Feed, a.Failure, a.Selector, a.Tries, a.NextTry)
	}
	return t.Shared.Exec(`INSERT INTO articles (account_id, key, feed_id, html, base, selector, blocks, failure) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (account_id, key) DO UPDATE SET html = excluded.html, base = excluded.base, selector = excluded.selector,
			blocks = excluded.blocks, failure = excluded.failure, next_try_at = 0 WHERE NOT articles.imported`,
		t.account, a.Key, a.Feed, compressText(a.HTML), a.Base, a.Selector, string(blocks), a.Failure)
}

// SaveArticle stores an imported article, which no fetch replaces. The account
// must have the entry, and the caller must index it again.
func (t *AccountTx) SaveArticle(key model.Key, article model.Article) error {
	return t.Shared.Exec(`INSERT INTO articles (account_id, key, feed_id, html, base, imported)
		VALUES (?, ?, (SELECT feed_id FROM states WHERE account_id = ? AND key = ?), ?, ?, TRUE)
		ON CONFLICT (account_id, key) DO UPDATE SET html = excluded.html, base = excluded.base, imported = TRUE, next_try_at = 0`,
		t.account, key, t.account, key, compressText(article.HTML), article.Base)
}

// MoveArticle gives the article of one entry to another, unless that has its own.
func (t *AccountTx) MoveArticle(from, to model.Key) error {
	const has = `EXISTS (SELECT 1 FROM articles a WHERE a.account_id = ? AND a.key = ? AND a.html IS NOT NULL)`
	return t.Shared.execAll(
		sqlOf(`DELETE FROM articles WHERE account_id = ? AND key = ? AND html IS NULL AND `+has, t.account, to, t.account, from),
		sqlOf(`UPDATE articles SET key = ? WHERE account_id = ? AND key = ? AND html IS NOT NULL AND NOT `+has, to, t.account, from, t.account, to))
}

// FetchedArticle returns an article that any account has had fetched with a selector.
func (r *Reader) FetchedArticle(key model.Key, selector string) (_ FullText, found bool, err error) {
	articles, err := collect(r, fullTextFields, fullTextColumns+` WHERE key = ? AND selector = ? AND html IS NOT NULL AND NOT imported LIMIT 1`, key, selector)
	article, err := first(articles, err, nil)
	return article, len(articles) > 0, err
}

// LastArticles returns the last pages that were fetched for a subscription.
func (r *AccountReader) LastArticles(id model.FeedID, limit int) ([]FullText, error) {
	return collect(r.Shared, fullTextFields, fullTextColumns+` WHERE account_id = ? AND feed_id = ? AND blocks <> 'null' AND NOT imported
		ORDER BY key DESC LIMIT ?`, r.account, id, limit)
}

// addArticles fills in Entry.Article or Entry.ArticleError.
func (r *AccountReader) addArticles(keys []model.Key, entries map[model.Key]*model.Entry) error {
	return r.Shared.each(func(rows *sql.Rows) error {
		var key model.Key
		var imported bool
		var failure string
		article := new(model.Article)
		err := rows.Scan(&key, compressedText{&article.HTML}, &article.Base, &imported, &failure)
		switch entry := entries[key]; {
		case entry == nil:
		case article.HTML == "":
			entry.ArticleError = failure
		case !imported && entry.Revision > 1 && content.Size(article.Text()) <= content.Size(content.Text(entry.Content)):
			entry.ArticleError = "the feed now gives more than the page did"
		default:
			entry.Article = article
		}
		return err
	}, `SELECT key, html, base, imported, failure FROM articles WHERE account_id = ? AND key IN ?*`, r.account, list(keys))
}

// AccountArticle is one account's article of an entry.
type AccountArticle struct {
	Key     model.Key
	Account model.AccountID
	model.Article
}

// ArticlesOf returns every account's articles of some entries.
func (r *Reader) ArticlesOf(keys []model.Key) ([]AccountArticle, error) {
	return collect(r, func(a *AccountArticle) []any { return []any{&a.Key, &a.Account, compressedText{&a.HTML}} },
		`SELECT key, account_id, html FROM articles WHERE key IN ?* AND html IS NOT NULL ORDER BY key, account_id`, list(keys))
}
