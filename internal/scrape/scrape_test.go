package scrape

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/idemfeed/idem/feed"
)

func mustParse(t *testing.T, markup string) *Page {
	t.Helper()
	page, err := Parse(strings.NewReader(markup), "https://a.test/news/")
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestItems(t *testing.T) {
	for _, test := range []struct{ name, markup, selector, want string }{
		{"heading and link", `<article><a href=/1>Read</a><h2>Low <b>tide</b></h2><p>At noon.<script>x()</script></article>`, "article",
			`Low tide | https://a.test/1 | <a href="/1">Read</a><p>At noon.</p>`},
		{"link only", `<li><a href="#">^</a></li><li><a href=1>Low tide</a></li>`, "li:last-child", "Low tide | https://a.test/news/1 | "},
		{"the item is the link", `<base href=//b.test/><a class=x href=1>Low tide</a>`, ".x", "Low tide | https://b.test/1 | "},
		{"the item is the heading, in a link", `<a href=#v2><h2>Version 2</h2></a>`, "h2", "Version 2 | https://a.test/news/#v2 | "},
		{"a picture links first", `<div><a href=javascript:x()>x</a><a href=/1><img src=p.jpg></a><a href=/1>Low tide</a></div>`, "div",
			`Low tide | https://a.test/1 | <a href="javascript:x()">x</a><a href="/1"><img src="p.jpg"/></a><a href="/1">Low tide</a>`},
		{"a link that only browsers accept", "<a href='/100%\n?a b'>Sale</a>", "a", "Sale | https://a.test/100%25?a%20b | "},
		{"no link", `<p>Closed &lt;today&gt;</p><p> </p>`, "p", "Closed <today> |  | "},
		{"row", `<table><tr><td><a href=/1>Gull</a><td><time datetime="2026-03-06 12:00">just now</time></table>`, "tr",
			`Gull | https://a.test/1 | <table><tr><td><a href="/1">Gull</a></td><td><time datetime="2026-03-06 12:00">2026-03-06 12:00</time></td></tr></table>`},
		{"note", `<div class=h-entry><p class="p-name e-content">Fog <i>again</i></p><a class=u-url href=/n>#</a></div>`, HFeed,
			"Fog again | https://a.test/n | Fog <i>again</i>"},
	} {
		document, err := mustParse(t, test.markup).Feed(test.selector)
		if err != nil || len(document.Entries) != 1 {
			t.Errorf("%s: %+v, %v", test.name, document, err)
		} else if e := document.Entries[0]; fmt.Sprintf("%s | %s | %s", e.Title.Value, e.Link, e.Content.Value) != test.want {
			t.Errorf("%s: got %s | %s | %s", test.name, e.Title.Value, e.Link, e.Content.Value)
		}
	}
}

func TestHFeed(t *testing.T) {
	page := mustParse(t, `<title>Home</title><main class=h-feed><h1 class=p-name>Harbour</h1><article class=h-entry>
		<p class="p-author h-card">By <a class="p-name u-url" href=/me>Mori</a></p>
		<div class=h-full><a class="p-name u-url u-uid" href=/1>Low tide</a></div>
		<time class=dt-published datetime="2026-03-06 12:00:00 +0100">Friday</time> <a class=p-category href=/sea>sea</a>
		<div class=e-content>At noon.</div><div class="p-comment h-entry"><p class=p-name>Thanks</p></div></article></main>`)
	got, err := page.Feed(HFeed)
	want := &feed.Feed{Format: feed.RSS20, Title: feed.Text{Value: "Harbour"}, Link: "https://a.test/news/", Entries: []feed.Entry{{
		ID: "/1", Title: feed.Text{Value: "Low tide"}, Link: "https://a.test/1", Published: time.Date(2026, 3, 6, 11, 0, 0, 0, time.UTC),
		Content: feed.Text{Type: feed.HTML, Value: "At noon.", Base: "https://a.test/news/"},
		Authors: []feed.Person{{Name: "Mori"}}, Categories: []feed.Category{{Term: "sea"}},
	}}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" || !page.HasHFeed() {
		t.Errorf("%v\n%s", err, diff)
	}
	if mustParse(t, `<article class=h-entry><p class=h-entry>A comment</article>`).HasHFeed() {
		t.Error("an article's own page counts as a feed")
	}
}

func TestErrors(t *testing.T) {
	if _, err := mustParse(t, `<p class=item></p>`).Feed(".item, .other"); !errors.Is(err, ErrNoItems) {
		t.Errorf("empty items give %v", err)
	}
	if _, err := mustParse(t, strings.Repeat("<p>", maxItems+1)).Feed("p"); err == nil || !strings.Contains(err.Error(), "too much") {
		t.Errorf("too many items give %v", err)
	}
	for _, selector := range []string{"", "a >", "//div[@id]", strings.Repeat("a ", maxSelector)} {
		if CheckSelector(selector) == nil {
			t.Errorf("%.20q passes for a selector", selector)
		}
	}
}
