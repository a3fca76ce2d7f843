package discover

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/idemfeed/idem/internal/fetch"
)

func read(page, charset string, header http.Header) Page {
	return Read(&fetch.Response{URL: "https://a.test/blog/post", Body: []byte(page), Charset: charset, Header: header})
}

func TestFeeds(t *testing.T) {
	for _, test := range []struct {
		name, page, charset string
		want                []Link
	}{
		{"nothing", `<link rel=stylesheet href=a.css><link rel=alternate hreflang=de href=/de/><a href=/about>`, "", nil},
		{"links", `<LINK REL="Home Alternate" TYPE="Application/RSS+XML; charset=utf-8" HREF=" f?a=1&amp;b=2 " title="Sea&#10;news">
			<link rel=alternate type=application/json href=/wp-json/wp/v2/pages/2>
			<link rel=alternate type=application/json href=//b.test/feed.json />
			<link rel=feed href="feed://me:x@c.test/"><link rel=feed href="f?a=1&b=2#again"><a href=/rss.xml>`, "",
			[]Link{{"https://a.test/blog/f?a=1&b=2", "Sea news"}, {"https://b.test/feed.json", ""}, {URL: "http://c.test/"}}},
		{"base", `<link rel=feed href=f><base href=/new/><base href=/other/>`, "", []Link{{URL: "https://a.test/new/f"}}},
		{"no web address", `<link rel=feed href="javascript:x()"><link rel=feed href=file:///f><link rel=feed>`, "", nil},
		{"not markup", `<!-- <link rel=feed href=a> --><script>"<link rel=feed href=b>"</script>`, "", nil},
		{"anchors", `<a href=/feedback>x</a><a href=/feed/>RSS</a><a href=all.atom>Atom</a>`, "",
			[]Link{{URL: "https://a.test/feed/"}, {URL: "https://a.test/blog/all.atom"}}},
		{"comments last", `<link rel=feed href=/comments/feed><link rel=feed href=/?feed=comments-rss2><link rel=feed href=/1/feed title="Sea » Kommentar-Feed"><link rel=feed href=/commentary>`, "",
			[]Link{{URL: "https://a.test/commentary"}, {URL: "https://a.test/comments/feed"}, {URL: "https://a.test/?feed=comments-rss2"}, {"https://a.test/1/feed", "Sea » Kommentar-Feed"}}},
		{"charset from HTTP", "<link rel=feed href=/f title='\x93\x8c\x8b\x9e'>", "shift_jis", []Link{{URL: "https://a.test/f", Title: "東京"}}},
		{"charset from the page", "<meta charset=koi8-r><link rel=feed href=/f title='\xd1'>", "", []Link{{URL: "https://a.test/f", Title: "я"}}},
	} {
		if diff := cmp.Diff(test.want, read(test.page, test.charset, nil).Feeds); diff != "" {
			t.Errorf("%s:\n%s", test.name, diff)
		}
	}
}

func TestLinkHeader(t *testing.T) {
	got := read(`<base href=/other/>`, "", http.Header{"Link": {`<api>; rel=alternate; type=application/json, <posts>; rel=alternate; type="application/atom+xml"`}})
	if diff := cmp.Diff(Page{Feeds: []Link{{URL: "https://a.test/blog/posts"}}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestRefresh(t *testing.T) {
	for markup, want := range map[string]string{
		`<meta http-equiv=refresh content="0; url=/en/">`:                       "https://a.test/en/",
		`<noscript><META HTTP-EQUIV=Refresh content="1.5,URL='en'"></noscript>`: "https://a.test/blog/en",
		`<meta http-equiv=refresh content=300>`:                                 "",
		`<meta http-equiv=refresh content="0;javascript:x()">`:                  "",
	} {
		if got := read(markup, "", nil).Refresh; got != want {
			t.Errorf("%s forwards to %q, want %q", markup, got, want)
		}
	}
}

func TestGuesses(t *testing.T) {
	page := read(`<a href=https://friend.test/feed>A friend</a>`, "", nil)
	n := len(usualNames)
	if g := page.Guesses; len(page.Feeds) > 0 || len(g) != 2*n+len(rarerPaths) ||
		g[0].URL != "https://a.test/blog/post/feed" || g[n].URL != "https://a.test/feed" || page.Elsewhere[0].URL != "https://friend.test/feed" {
		t.Errorf("got %+v", page)
	}
	for address, body := range map[string]string{"https://a.test/podcast.xml": "<html>Not found", "https://a.test/go/feed/": "<html>", "https://a.test/x": ""} {
		if got := Read(&fetch.Response{URL: address, Body: []byte(body)}).Guesses; got != nil {
			t.Errorf("%s gives %v", address, got)
		}
	}
	if got := usualPaths("https://a.test/index.html?x=/"); len(got) != n+len(rarerPaths) {
		t.Errorf("got %v", got)
	}
}

func TestLinksAreBounded(t *testing.T) {
	var page strings.Builder
	for i := range 2 * maxLinks {
		page.WriteString("<link rel=feed href=" + strings.Repeat("f", i+1) + ">")
	}
	if n := len(read(page.String(), "", nil).Feeds); n != maxLinks {
		t.Errorf("got %d links", n)
	}
}
