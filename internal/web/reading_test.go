package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

func TestChromiumKeepsAnEditThatArrivesWhileReading(t *testing.T) {
	b, posts := newSite(t).newTab(), enginetest.Posts(host, 0, 2)
	key := b.ingest("Harbour News", posts...)[0]
	b.open(entryPath(key))
	b.eventually("it is read", func() bool { return b.entry(key).Read })
	posts[0].Text += "<p>Corrected on Monday.</p>"
	b.ingest("Harbour News", posts...)
	b.click(".entry-done button")
	b.sees("h1", posts[1].Title)
	b.sees("#sidebar a", "Updated 1")
	b.open(entryPath(key))
	b.sees(".changed ins", "Corrected on Monday.")
}

func TestOnlyTheRevisionThatWasShownCountsAsRead(t *testing.T) {
	s, post := newSite(t), enginetest.Post(host, 1)
	edit := func(text string) {
		post.Text += "<p>" + text + "</p>"
		s.ingest("Harbour News", post)
	}
	key := s.ingest("Harbour News", post)[0]
	first := s.get(entryPath(key))
	edit("Corrected on Monday.")
	first.press("Done, back to the list")
	equal(t, "read and updated", [2]bool{s.entry(key).Read, s.entry(key).Updated}, [2]bool{true, true})

	list := s.get("/updated")
	edit("The ferry is cancelled altogether.")
	list.press("Mark these as seen").follow(post.Title).says("Edited since you read it").press("Done, back to the list")
	first.press("Read") // an old tab does not bring the edit back
	equal(t, "updated", s.entry(key).Updated, false)
}

func TestChromiumReturnsToTheSamePlaceInAList(t *testing.T) {
	b, posts := newSite(t).newTab(), enginetest.Posts(host, 0, 60)
	keys := b.ingest("Harbour News", posts...)
	selected := func(i int) {
		t.Helper()
		b.sees(".row.selected", posts[i].Title)
		b.until(`(r => r.top >= 0 && r.bottom <= innerHeight + 1)(document.querySelector(".row.selected").getBoundingClientRect())`)
	}
	b.open("/")
	b.click(fmt.Sprintf("#e%d h2 a", keys[30]))
	b.sees("[aria-current]", "Unread 59")
	b.keysTo("j", posts[31].Title)
	b.sees("[aria-current]", "Unread 58")
	b.keysTo("u", "Unread")
	selected(31)
	b.sees("[aria-current]", "Unread 58")
	b.sees(".row.read", posts[30].Title)
	b.keysTo("jo", posts[32].Title)

	// Without the list in the browser's history, and beyond its first page.
	b.open(entryPath(keys[57]) + "?show=all")
	b.keysTo("u", "All entries")
	selected(57)
	b.open(entryPath(keys[55]))
	b.eventually("it is read", func() bool { return b.entry(keys[55]).Read })
	b.keysTo("u", "Unread")
	selected(56)
}

func TestChromiumMarksAllEntriesAndSearchResultsRead(t *testing.T) {
	b, posts := newSite(t).newTab(), enginetest.Posts(host, 0, 53)
	posts[52].Text += "<p>Puffins</p>"
	keys := b.ingest("Harbour News", posts...)
	b.check(b.engine.Mark(t.Context(), library.Read, keys[:50]...)) // the whole first page
	must(b.engine.Edit(t.Context(), 1, model.Settings{Hidden: new(true)}))
	b.open("/search?q=puffins")
	b.keys("A")
	b.sees(".notice", "Marked 1 entry as read.")
	b.open("/all")
	b.keys("A")
	b.sees(".notice", "Marked 2 entries as read.")
}

func TestChromiumShowsPicturesTablesAndBrokenAudio(t *testing.T) {
	b, origin := newSite(t).newTab(), enginetest.NewOrigin(t)
	post := enginetest.Post(host, 1)
	post.Text = `<img src="` + origin.URL + `/formula.png"><table><tr><td>An option<td><code>` + strings.Repeat("very_long_", 8) + `</code>` +
		`<td><pre><code>` + strings.Repeat("a line ", 20) + `</code></pre></table><audio><source src="` + origin.URL + `/inline.mp3"></audio>`
	post.XML = `<link rel="enclosure" type="audio/mpeg" href="` + origin.URL + `/missing.mp3"/><itunes:image href="` + origin.URL + `/cover.png"/>`
	b.run(chromedp.EmulateViewport(360, 700, chromedp.EmulateMobile))
	b.open(entryPath(b.ingest("Harbour News", post)[0]))

	const background = `getComputedStyle(document.querySelector(".text img")).backgroundColor`
	evaluate[string](b, `document.documentElement.dataset.theme = "dark"`)
	equal(t, "behind a picture in dark mode", evaluate[string](b, background), "rgb(241, 239, 234)")
	equal(t, "behind artwork", evaluate[string](b, `getComputedStyle(document.querySelector(".artwork")).backgroundColor`), "rgb(241, 239, 234)")

	equal(t, "lines of code in a cell", evaluate[int](b, `document.querySelector("td > code").getClientRects().length`), 1)
	equal(t, "the table scrolls", evaluate[bool](b, `(t => (t.scrollLeft = 50, t.scrollLeft === 50))(document.querySelector(".text table"))`), true)
	equal(t, "the page's width", evaluate[int](b, "document.documentElement.scrollWidth"), 360)

	b.click(".meta time") // a page may play sound only after a user gesture
	evaluate[int](b, `[...document.querySelectorAll("audio")].map(a => a.play().catch(() => {})).length`)
	b.sees(".attachment .problem", "This audio cannot be loaded.")
	b.sees(".text .problem", "This audio cannot be loaded.")
}

func TestReasonsNameNoKeyAndNoInternalWord(t *testing.T) {
	s, post := newSite(t), enginetest.Post(host, 1)
	key := s.ingest("Harbour News", post)[0]
	post.ID = "another"
	s.ingest("Harbour News", post)
	post.Text += "<p>Corrected on Monday.</p>"
	s.ingest("Harbour News", post)
	split := s.get(entryPath(key)).says("new id").press("Split off revision 2").omits(fmt.Sprint("entry ", key))
	split.follow("another entry").omits("reidentified").omits(fmt.Sprint("entry ", key+1)).says("split off by hand")
}
