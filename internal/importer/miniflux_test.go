package importer_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/bcrypt"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/minifluxtest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/pgtest"
)

const password = minifluxtest.Password

// miniflux is the real program, with the user "ann".
type miniflux struct {
	*minifluxtest.Server
	t *testing.T
}

func startMiniflux(t *testing.T) miniflux {
	database := pgtest.Database(t)
	m := miniflux{t: t, Server: minifluxtest.Start(t, database)}
	// Only Miniflux's web pages can turn its Google Reader API on.
	pgtest.Exec(t, database, fmt.Sprintf(`UPDATE integrations SET googlereader_enabled = TRUE, googlereader_username = 'ann', googlereader_password = '%s'`,
		must(bcrypt.GenerateFromPassword([]byte(password), bcrypt.MinCost))))
	return m
}

// object is a JSON object for Miniflux's API.
type object = map[string]any

// call makes a request that must succeed, and decodes the answer unless into is nil.
func (m miniflux) call(request string, body object, into any) {
	m.t.Helper()
	answer, err := m.Request(request, must(json.Marshal(body)))
	if err != nil || into != nil && json.Unmarshal(answer, into) != nil {
		m.t.Fatalf("%s: %v %s", request, err, answer)
	}
}

type minifluxEntry struct {
	ID         int
	Title      string
	Enclosures []struct{ ID int }
}

func (m miniflux) entries() map[string]minifluxEntry {
	var page struct{ Entries []minifluxEntry }
	m.call("GET /v1/entries", nil, &page)
	byTitle := map[string]minifluxEntry{}
	for _, entry := range page.Entries {
		byTitle[entry.Title] = entry
	}
	return byTitle
}

// rss returns a feed whose items lack what readers like to rely on.
func rss(site string, items ...string) []byte {
	return []byte(`<rss version="2.0"><channel><title>Odd</title><link>` + site + `/</link><item>` + strings.Join(items, "</item><item>") + `</item></channel></rss>`)
}

func oddItems(site string) []string {
	return []string{
		`<title>Tracked &amp; undated</title><link>` + site + `/tracked?utm_source=feed</link><description>One</description>`,
		`<title>Only a title</title><description>Two</description>`,
		`<link>` + site + `/untitled</link><description>No title</description>`,
		`<guid>same</guid><title>Twin A</title><link>` + site + `/a</link><pubDate>Fri, 03 Jan 2020 10:00:00 GMT</pubDate>`,
		`<guid>same</guid><title>Twin B</title><link>` + site + `/b</link><pubDate>Thu, 02 Jan 2020 10:00:00 GMT</pubDate>`,
	}
}

func TestMiniflux(t *testing.T) {
	m, origin := startMiniflux(t), enginetest.NewOrigin(t)
	at := func(title string, day int) enginetest.Item { return post(origin.URL, title, day) }
	head := `<title>Harbour</title><link href="` + origin.URL + `/"/>`
	page := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, `<nav>Menu</nav><main>%s<img src="%s/chart.png?a=1&amp;b=2"></main>`, wholeArticle, origin.URL)
	}
	origin.Handle("/teaser", page)
	episode := at("Episode", 5)
	episode.XML = `<link rel="enclosure" type="audio/mpeg" href="` + origin.URL + `/5.mp3"/>`
	listed := []enginetest.Item{episode, at("Advert", 4), at("Tides", 3), at("Purged", 2)}

	m.call("PUT /v1/users/1", object{"block_filter_entry_rules": "EntryTitle=(?i)^advert"}, nil)
	var category struct{ ID int }
	m.call("POST /v1/categories", object{"title": "News/Local"}, &category)
	for _, f := range []object{
		{
			"feed_url": origin.Serve("/harbour", enginetest.Atom(head, append(listed, at("Gone", 1))...)), "category_id": category.ID,
			"username": "ann", "password": "paid", "cookie": "a=1", "user_agent": "Mine", "rewrite_rules": "nl2br",
		},
		{"feed_url": origin.Serve("/teasers", enginetest.Atom(head, at("Teaser", 1))), "category_id": 1, "crawler": true, "scraper_rules": "main"},
		{"feed_url": origin.Serve("/odd", rss(origin.URL, oddItems(origin.URL)...)), "category_id": 1, "blocklist_rules": "Spam", "hide_globally": true},
	} {
		m.call("POST /v1/feeds", f, nil)
	}
	entries := m.entries()
	markRead := func(titles ...string) {
		var ids []int
		for _, title := range titles {
			ids = append(ids, entries[title].ID)
		}
		m.call("PUT /v1/entries", object{"entry_ids": ids, "status": "read"}, nil)
	}
	markRead("Purged")
	m.call("PUT /v1/flush-history", nil, nil)
	for len(m.entries()) == len(entries) { // it purges in the background
		time.Sleep(20 * time.Millisecond)
	}
	markRead("Gone", "Tides", "Tracked & undated", "Only a title", "No title", "Twin B")
	m.call(fmt.Sprintf("PUT /v1/entries/%d/star", entries["Gone"].ID), nil, nil)
	m.call(fmt.Sprintf("PUT /v1/enclosures/%d", entries["Episode"].Enclosures[0].ID), object{"media_progression": 90}, nil)
	origin.Serve("/harbour", enginetest.Atom(head, append([]enginetest.Item{at("News", 6)}, listed...)...))
	origin.Handle("/teaser", http.NotFound)

	// move imports and polls, and checks what holds for both APIs.
	move := func(t *testing.T, login importer.Login) (user, library.Imported) {
		u := newUser(t)
		imported := u.importFrom(must(importer.Connect(t.Context(), login)))
		expect(t, "counts", []int{imported.Added, imported.Entries, imported.Unread, imported.Starred}, []int{3, 9, 3, 1})
		u.expectTitles("unread before the poll", unread, "Episode", "Teaser", "Twin A")
		summary := u.sync()
		expect(t, "failed and updated", []int{summary.Failed, summary.Updated}, []int{0, 0})
		u.expectTitles("all", all, "News", "Episode", "Advert", "Tides", "Purged", "Gone", "Teaser",
			"Tracked & undated", "Only a title", "No title", "Twin A", "Twin B")
		u.expectTitles("unread", unread, "News", "Episode", "Teaser", "Twin A")
		u.expectTitles("starred", starred, "Gone")
		u.expectTitles("updated", updated)
		if text := u.text("Teaser"); !strings.Contains(text, "whole article") || !strings.Contains(text, `"`+origin.URL+`/chart.png?a=1&amp;b=2"`) {
			t.Errorf("the scraped article became %q", text)
		}
		u.expectTitles("the folder", model.Filter{Folder: `News\/Local`, Unread: true}, "News", "Episode")
		again := u.importFrom(must(importer.Connect(t.Context(), login)))
		expect(t, "a second import", []int{again.Added, again.Entries, again.Changed, again.Rules}, []int{0, 0, 0, 0})
		return u, imported
	}

	t.Run("its own API", func(t *testing.T) {
		u, imported := move(t, importer.Login{Kind: importer.Miniflux, Address: m.URL + "/unread", Password: m.APIKey})
		expectWarning(t, imported, "nl2br")
		requests := origin.Requests("/harbour")
		sent := requests[len(requests)-1]
		expect(t, "the request", []string{sent.Get("Authorization"), sent.Get("Cookie"), sent.Get("User-Agent")}, []string{"Basic YW5uOnBhaWQ=", "a=1", "Mine"})
		u.expectTitles("the main unread list", model.Filter{Unread: true}, "News", "Episode", "Teaser")
		expect(t, "rules", imported.Rules, 2)
		expect(t, "the position", must(must(u.Data().Read(t.Context())).Marks(u.entry("Episode").Key)).Played, 90)
		teasers := must(u.FindFeed(t.Context(), origin.URL+"/teasers"))
		expect(t, "the scraper", []any{teasers.FullText, teasers.Selector}, []any{true, "main"})
		expect(t, "pages to fetch", must(must(u.Data().Read(t.Context())).CountDueArticles(time.Now())), 0)
		expect(t, "muted", u.entry("Advert").Muted, true)

		before := u.titles(all)
		u.importFrom(must(importer.Connect(t.Context(), importer.Login{Kind: importer.GoogleReader, Address: m.URL, User: "ann", Password: password})))
		expect(t, "entries after importing by the other API too", u.titles(all), before)
	})
	t.Run("the Google Reader API", func(t *testing.T) {
		move(t, importer.Login{Kind: importer.GoogleReader, Address: m.URL, User: "ann", Password: password})
	})
	t.Run("OPML", func(t *testing.T) {
		imported := must(newUser(t).Import(t.Context(), must(m.Request("GET /v1/export", nil))))
		expect(t, "feeds, rules and warnings", []int{imported.Added, imported.Rules, len(imported.Warnings)}, []int{3, 1, 1})
	})
	t.Run("refusals", func(t *testing.T) {
		origin.Handle("/v1/me", page)
		for _, test := range []struct {
			login importer.Login
			class error
			says  string
		}{
			{importer.Login{Kind: importer.Miniflux, Address: m.URL, User: "ann", Password: "wrong"}, model.ErrInvalid, "refused the login"},
			{importer.Login{Kind: importer.Miniflux, Address: m.URL, Password: password}, model.ErrInvalid, "API key"},
			{importer.Login{Kind: importer.GoogleReader, Address: m.URL, User: "ann", Password: "wrong"}, model.ErrInvalid, "refused the login"},
			{importer.Login{Kind: importer.Miniflux, Address: origin.URL, Password: "key"}, model.ErrUnreachable, "has no Miniflux"},
			{importer.Login{Kind: importer.GoogleReader, Address: origin.URL, User: "ann", Password: "x"}, model.ErrUnreachable, "has no Google Reader API"},
			{importer.Login{Kind: importer.Miniflux, Address: m.URL, Password: m.APIKey, PublicOnly: true}, model.ErrUnreachable, "private"},
			{importer.Login{Kind: importer.GoogleReader, Address: m.URL, User: "ann", Password: password, PublicOnly: true}, model.ErrUnreachable, "private"},
		} {
			if _, err := importer.Connect(t.Context(), test.login); !errors.Is(err, test.class) || !strings.Contains(err.Error(), test.says) {
				t.Errorf("%+v gave %v, want %q", test.login, err, test.says)
			}
		}
	})
}
