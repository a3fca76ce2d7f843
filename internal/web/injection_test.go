package web_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

const (
	// hostileText leaves an attribute or a raw-text element, and then runs in several ways.
	hostileText    = `"'></title></textarea></option></select><img src=x: onerror=ran=1><script>ran=1</script><svg onload=ran=1>`
	hostileAddress = "javascript:ran=1"
	hostileMarkup  = hostileText + `</svg></div></article><a href="` + hostileAddress + `">a</a><a href=" jav&#9;ascript:ran=1">b</a>
		<iframe srcdoc="<script>parent.ran=1</script>"></iframe><iframe src="javascript:parent.ran=1"></iframe>
		<object data="javascript:ran=1"></object><details open ontoggle=ran=1></details><input autofocus onfocus=ran=1>
		<video src=x: onerror=ran=1></video><noscript><p title="</noscript><img src=x: onerror=ran=1>"></noscript>
		<math><mtext><table><mglyph><style><img src=x: onerror=ran=1></style></table></math>
		<form action="javascript:ran=1"><button data-key=j>c</button></form><base href="javascript:ran=1//">
		<meta http-equiv=refresh content="0;url=javascript:ran=1"><div id=history data-reading data-entry=1 style="position:fixed">d</div>`
)

// hostileFeed has an injection in every field. Its versions differ by a word.
func hostileFeed(origin, built string) []byte {
	entry := func(id, title, link, body string) string {
		return `<entry><id>` + id + `TEXT</id>` + title + `<link href="` + link + `"/><updated>2020-01-01T00:00:00Z</updated>
			<author><name>TEXT</name><email>TEXT</email><uri>ADDRESS</uri></author><category term="TEXT" label="TEXT"/>
			<link rel="replies" type="text/html" href="ADDRESS"/><link rel="enclosure" href="ADDRESS" type="audio/TEXT" title="TEXT"/>
			<link rel="enclosure" href="ORIGIN/a?TEXT" type="audio/TEXT" title="TEXT"/><link rel="enclosure" href="ORIGIN/TEXT" type="TEXT"/>
			<link rel="enclosure" href="ORIGIN/i?TEXT" type="image/TEXT"/><link rel="enclosure" href="ORIGIN/v?TEXT" type="video/TEXT"/>` + body + `</entry>`
	}
	document := `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:thr="http://purl.org/syndication/thread/1.0"
		xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:media="http://search.yahoo.com/mrss/">
		<title>TEXT</title><link href="ADDRESS"/><itunes:new-feed-url>ORIGIN/moved?TEXT</itunes:new-feed-url>` +
		entry("1", `<title>one TEXT</title>`, "ORIGIN/1?TEXT", `<content type="html" xml:lang="TEXT" xml:base="ADDRESS">`+built+` MARKUP</content>`) +
		entry("2", `<title type="html">two MARKUP</title>`, "ADDRESS", `<thr:in-reply-to ref="1TEXT" href="ADDRESS"/><summary>second TEXT</summary>`) +
		entry("3", ``, "ADDRESS", `<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">third TEXT<script>ran=1</script><a href="ADDRESS" onclick="ran=1">e</a></div></content>`) +
		`<entry><id>4</id><title>four</title><content src="ADDRESS" type="text/html"/>
			<media:group><media:description type="html">MARKUP</media:description><media:thumbnail url="ADDRESS"/></media:group></entry></feed>`
	return []byte(strings.NewReplacer("TEXT", html.EscapeString(hostileText), "MARKUP", html.EscapeString(hostileMarkup),
		"ADDRESS", hostileAddress, "ORIGIN", origin).Replace(document))
}

// addHostile fills a site with injections, and returns the pages that show them.
func (s *site) addHostile(origin *enginetest.Origin) []string {
	const edited = 3 // keys go to the oldest first
	ctx := s.Context()
	settings := model.Settings{Folders: &[]string{hostileText}, UserAgent: new(hostileText)}
	first := must(s.engine.Add(ctx, origin.Serve("/feed", hostileFeed(origin.URL, "early"))+"?"+hostileText, settings)).Subscription
	s.check(s.engine.Mark(ctx, library.Read, edited))
	origin.Serve("/feed", hostileFeed(origin.URL, "late"))
	must(s.engine.Sync(ctx, library.SyncOptions{All: true}))
	must(s.engine.Add(ctx, origin.Serve("/copy", hostileFeed(origin.URL, "late")), model.Settings{}))
	origin.Handle("/feed", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, hostileText, http.StatusForbidden) })
	s.upload(fmt.Sprintf(`<opml><body><outline text="%[1]s" xmlUrl="%[2]s/missing"/><outline text="%[1]s" xmlUrl="ftp://%[1]s"/></body></opml>`,
		html.EscapeString(hostileText), origin.URL))
	must(s.engine.Sync(ctx, library.SyncOptions{All: true}))
	s.check(s.engine.SaveView(ctx, model.View{Name: hostileText, Query: "ran"}))
	must(s.engine.AddMute(ctx, "<script>never</script>"))
	must(s.engine.Outputs.AddShare(ctx, s.engine.Library, "", model.Scope{Feed: first.ID}))

	text := url.QueryEscape(hostileText)
	pages := []string{"/", "/updated", "/all?feed=1", "/all?folder=" + url.QueryEscape(first.Folders[0]), "/all?view=" + text, "/search?q=onerror", "/search?q=" + text,
		"/all?folder=missing" + text, "/feeds", "/feeds/1", "/feeds/1/edit", "/rules?name=" + text, "/sharing", "/subscribe?address=" + text,
		"/import", "/entries/3/merge", "/entries/3/merge?with=2"}
	for key := range model.Key(4) {
		pages = append(pages, entryPath(key+1))
	}
	return pages
}

// findInjectedCode is a script that lists the injected code that has run in a page, or could run on a click.
const findInjectedCode = `[
	...window.ran ? ["a script ran"] : [],
	...[...document.querySelectorAll("script:not([src^='/static/']), iframe, object, embed, base, style, [style], body meta, .text [id], .text [data-key]")].map(e => e.outerHTML),
	...[...document.querySelectorAll("*")].flatMap(e => [...e.attributes])
		.filter(a => a.name.startsWith("on") || /^(href|src|action|poster)$/.test(a.name) && !/^(\/|#|https?:)/.test(a.value))
		.map(a => a.name + "=" + a.value),
]`

// Escaping and the content security policy are each tried without the other.
func TestChromiumRunsNothingOfAFeed(t *testing.T) {
	b, origin := newSite(t).newTab(), enginetest.NewOrigin(t)
	pages := b.addHostile(origin)

	policy := b.get("/").Header.Get("Content-Security-Policy")
	for _, policy := range []string{"", policy} {
		b.run(chromedp.Navigate(origin.Handle("/unescaped", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", policy)
			serveHTML(hostileText)(w, r)
		})))
		if ran := evaluate[bool](b, "Boolean(window.ran)"); ran != (policy == "") {
			t.Fatalf("under the policy %q, unescaped text ran: %t", policy, ran)
		}
	}

	must(chromedp.Call(b.ctx, page.SetBypassCSP, page.SetBypassCSPParams{Enabled: true}))
	check := func(name string) {
		if found := evaluate[[]string](b, findInjectedCode); len(found) > 0 {
			t.Errorf("%s: %q", name, found)
		}
		if !evaluate[bool](b, `/ran(=|%3D)1/.test(document.querySelector("main").innerHTML)`) {
			t.Errorf("%s shows no injection, and so proves nothing", name)
		}
	}
	for _, path := range pages {
		b.open(path)
		check(path)
	}

	links := fmt.Sprintf(`<html><link rel=alternate type=application/atom+xml href=/copy><link rel=alternate type=application/atom+xml href="/other?%[1]s" title="%[1]s">`,
		html.EscapeString(hostileText))
	b.open("/subscribe?address=" + origin.Handle("/page", serveHTML(links)))
	b.click("button.primary")
	b.sees("h2", "The page has several feeds")
	check("the choice among a page's feeds")
}
