package importer

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	_ "modernc.org/sqlite" // the driver for newsboat's cache

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/opml"
)

const newsboatPageSize = 500

// OpenNewsboat reads newsboat's cache.db, and its list of feeds from the first of
// urlFiles that exists. Without one, the feeds are those of the cache. Close the source afterwards.
func OpenNewsboat(ctx context.Context, cache string, urlFiles ...string) (*Source, error) {
	path, err := filepath.Abs(cache)
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		return nil, model.Invalidf("cannot read %s: %w", cache, cmp.Or(errors.Unwrap(err), err))
	}
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=ro&_pragma=busy_timeout(5000)"}
	db, err := sql.Open("sqlite", location.String())
	if err != nil {
		return nil, err
	}
	n := &newsboat{db: db, source: &Source{Name: string(Newsboat), close: func() { _ = db.Close() }}} // nothing was written
	if err := n.readCache(ctx); err != nil {
		n.source.Close()
		return nil, cmp.Or(ctx.Err(), n.cacheError(cache, err))
	}
	if err := n.readURLs(urlFiles); err != nil {
		n.source.Close()
		return nil, err
	}
	n.source.Pages = n.pages
	return n.source, nil
}

type newsboat struct {
	db     *sql.DB
	source *Source
}

func (n *newsboat) cacheError(cache string, err error) error {
	if strings.Contains(err.Error(), "locked") {
		return model.Invalidf("%s is in use; quit newsboat and try again", cache)
	}
	return model.Invalidf("%s is not newsboat's cache.db: %w", cache, err)
}

func (n *newsboat) readCache(ctx context.Context) error {
	if err := n.db.QueryRowContext(ctx, `SELECT count(*) FROM rss_item`).Scan(&n.source.Total); err != nil {
		return err
	}
	rows, err := n.db.QueryContext(ctx, `SELECT rssurl, url, title FROM rss_feed WHERE rssurl NOT LIKE 'query:%' ORDER BY rowid`)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var f Feed
		if err := rows.Scan(&f.Address, &f.Site, &f.Title); err != nil {
			return err
		}
		f.ID = f.Address
		n.source.Feeds = append(n.source.Feeds, f)
	}
	return rows.Err()
}

// readURLs makes the feeds those of a urls file. A feed that is only in the cache was unsubscribed from.
func (n *newsboat) readURLs(paths []string) error {
	for _, path := range paths {
		file, err := os.Open(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return model.Invalidf("%w", err)
		}
		defer func() { _ = file.Close() }()
		text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
		if err != nil {
			return model.Invalidf("cannot read %s: %w", path, err)
		}
		cached := map[string]int{}
		for i := range n.source.Feeds {
			cached[n.source.Feeds[i].ID], n.source.Feeds[i].Removed = i, true
		}
		listed := false
		for line := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
			listed = n.addLine(splitURLLine(line), cached) || listed
		}
		if listed {
			return nil
		}
		for i := range n.source.Feeds { // the file is empty if newsboat takes its feeds from a server
			n.source.Feeds[i].Removed = false
		}
	}
	n.source.warnf("found no urls file that lists feeds, so there are no folders; put it beside the cache and import again")
	return nil
}

// addLine adds the feed of a line, and reports whether it has one. cached has the place of each feed.
func (n *newsboat) addLine(words []string, cached map[string]int) bool {
	if len(words) == 0 {
		return false
	}
	address := words[0]
	if rest, isQuery := strings.CutPrefix(address, "query:"); isQuery {
		name, _, _ := strings.Cut(rest, ":")
		n.source.warnf("the query feed %.100q was not carried over; a view can take its place", name)
		return false
	}
	if _, found := cached[address]; !found {
		cached[address], n.source.Feeds = len(n.source.Feeds), append(n.source.Feeds, Feed{ID: address, Address: address})
	}
	f := &n.source.Feeds[cached[address]]
	f.Removed = false
	for _, tag := range words[1:] {
		if title, isTitle := strings.CutPrefix(tag, "~"); isTitle {
			f.Title = title
		} else if strings.HasPrefix(tag, "!") {
			f.Hidden = true
		} else {
			f.Folders = append(f.Folders, opml.JoinFolder(tag))
		}
	}
	return true
}

var (
	urlWord    = regexp.MustCompile(`"(?:\\.|[^"\\])*"?|\S+`)
	urlEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\t`, " ", `\n`, " ", `\r`, " ")
)

// splitURLLine returns the words of a line of a urls file. Quotes join words, and # starts a comment.
func splitURLLine(line string) (words []string) {
	for _, word := range urlWord.FindAllString(line, -1) {
		if word[0] == '#' {
			break
		}
		if word[0] == '"' {
			word = urlEscapes.Replace(strings.TrimSuffix(word[1:], `"`))
		}
		words = append(words, word)
	}
	return words
}

func (n *newsboat) pages(ctx context.Context) iter.Seq2[[]Entry, error] {
	return func(yield func([]Entry, error) bool) {
		ensureFeed := n.source.feedAdder()
		for after := int64(0); ; {
			entries, err := n.page(ctx, &after)
			if err != nil {
				yield(nil, fmt.Errorf("cannot read newsboat's cache: %w", err))
				return
			}
			for _, e := range entries {
				ensureFeed(e.FeedID, "")
			}
			if len(entries) == 0 || !yield(entries, nil) {
				return
			}
		}
	}
}

// page returns the next entries, and moves after to the last of them. An entry with any flag is starred.
func (n *newsboat) page(ctx context.Context, after *int64) (entries []Entry, err error) {
	rows, err := n.db.QueryContext(ctx, `SELECT id, guid, feedurl, title, url, author, content, base, CAST(pubDate AS INTEGER),
			unread = 0, coalesce(flags, '') <> '', deleted <> 0, coalesce(enclosure_url, ''), coalesce(enclosure_type, '')
		FROM rss_item WHERE id > ? ORDER BY id LIMIT ?`, *after, newsboatPageSize)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var e Entry
		var guid, title, link, author, text, base string
		var date int64
		var file feed.Enclosure
		if err := rows.Scan(after, &guid, &e.FeedID, &title, &link, &author, &text, &base, &date,
			&e.Read, &e.Starred, &e.Deleted, &file.URL, &file.Type); err != nil {
			return nil, err
		}
		e.ID, e.Content = fmt.Sprint(Newsboat, " ", e.FeedID, " ", guid), contentOf(title, link, author, "", unixTime(date))
		if guid != title { // newsboat's guid is the id, else the link, else the title
			e.Content.ID = guid
		}
		// Newsboat fetches no pages, so the text is a summary, which the feed's own replaces.
		if e.Read = e.Read || e.Deleted; text != "" {
			e.Content.Summary = feed.Text{Type: "html", Value: text, Base: base}
		}
		if file.URL != "" {
			e.Content.Enclosures = []feed.Enclosure{file}
		}
		entries = append(entries, e)
	}
	return entries, rows.Err()
}
