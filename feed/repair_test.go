package feed_test

import (
	"cmp"
	"html"
	"slices"
	"testing"
	"time"

	"github.com/idemfeed/idem/feed"
)

func TestTitlesThatNameATag(t *testing.T) {
	for title, want := range map[string]string{
		"The <dialog> element":                    "The <dialog> element",
		"The <dialog> element&#8217;s uses":       "The <dialog> element’s uses",
		"<script> and <style> explained":          "<script> and <style> explained",
		"Option<Box<T>> &amp; <em>you</em>":       "Option<Box<T>> & you",
		`Use <input type="date"> today`:           `Use <input type="date"> today`,
		`<img loading="lazy"> is enough`:          `<img loading="lazy"> is enough`,
		"Why <br> and <p> differ, and </div> too": "Why <br> and <p> differ, and </div> too",
		"The <code><dialog></code> element":       "The <dialog> element",
		"<!DOCTYPE html> &amp; a<b":               "<!DOCTYPE html> & a<b",
		"The <em>new</em> <B>pier</b>":            "The new pier",
		"<x-y><b>Tides</b></x-y><!-- draft -->":   "Tides",
		`One<br>two <img src="a.png">`:            "One two",
		"A <b>shortened tit&hellip;":              "A shortened tit…",
	} {
		escaped := html.EscapeString(title)
		for _, document := range []string{
			`<feed xmlns="http://www.w3.org/2005/Atom"><entry><title type="html">` + escaped + `</title></entry></feed>`,
			inChannel("<item><title>" + escaped + "</title></item>"),
		} {
			f := parse(t, document)
			if got := f.Entries[0].Title.Plain(); got != want {
				t.Errorf("%s: %q is read as %q, want %q", f.Format, title, got, want)
			}
			written, _ := write(t, f, f.Format)
			if got := parse(t, string(written)).Entries[0].Title.Plain(); got != want {
				t.Errorf("%s: %q is written as %q, want %q", f.Format, title, got, want)
			}
		}
	}
}

func TestEntryAddresses(t *testing.T) {
	const site = "https://blog.example/tides/"
	for _, c := range []struct{ link, want, base, site string }{
		{link: "www.site.example/a", want: "https://www.site.example/a"},
		{link: "WWW.site.example", want: "https://WWW.site.example"},
		{link: "site.example:8443/a?b", want: "https://site.example:8443/a?b"},
		{link: "example.org", want: "https://example.org"},
		{link: "blog.example?p=7", base: "http://blog.example/feed", want: "http://blog.example?p=7"},
		{link: "http:/site.example/a", want: "http://site.example/a"},
		{link: "https:/2025/a", want: "https://blog.example/2025/a"},
		{link: "notes.md", want: site + "notes.md"},
		{link: "index.php/a", want: site + "index.php/a"},
		{link: "v1.2/a", want: site + "v1.2/a"},
		{link: "mailto:ann@a.example", want: "mailto:ann@a.example"},
		{link: "/a", want: "https://blog.example/a"},
		{link: "/a", site: "www.blog.example", want: "https://www.blog.example/a"},
		{link: "a", base: "https://www.blog.example/feeds/all", want: "https://www.blog.example/feeds/a"},
		{link: "/a", site: "http://localhost:1313/", want: "https://feeds.example/a"},
		{link: "/a", site: "/", want: "https://feeds.example/a"},
		{link: "https://a.example/?a&amp;b&#038;c&amp;amp;d&copy;", want: "https://a.example/?a&b&c&d&copy;"},
	} {
		base, site := feed.WithBase(cmp.Or(c.base, "https://feeds.example/harbour")), cmp.Or(c.site, site)
		for _, document := range []string{
			inChannel("<item><link><![CDATA[" + c.link + "]]></link></item><link>" + site + "</link>"),
			jsonStart + `"items":[{"id":"1","url":"` + c.link + `"}],"home_page_url":"` + site + `"}`,
		} {
			if f := parse(t, document, base); f.Entries[0].Link != c.want {
				t.Errorf("%s, %+v: got %q", f.Format, c, f.Entries[0].Link)
			}
		}
	}
}

func TestAnAddressThatWasWrappedIsJoined(t *testing.T) {
	if link := parse(t, inChannel("<item><link>https://a.example/\n  tides</link></item>")).Entries[0].Link; link != "https://a.example/tides" {
		t.Errorf("got %q", link)
	}
}

func TestStatedBasesAreKept(t *testing.T) {
	base := feed.WithBase("https://feeds.example/harbour")
	f := parse(t, `<rss xmlns:atom="http://www.w3.org/2005/Atom"><channel><link>https://blog.example/</link><atom:link rel="next" href="?page=2"/>
		<item><link>a</link></item><item xml:base="https://mirror.example/"><link>b.example/c</link></item></channel></rss>`, base)
	atom := parse(t, `<feed xmlns="http://www.w3.org/2005/Atom"><link href="https://blog.example/"/><entry><link href="a"/></entry></feed>`, base)
	got := []string{f.Links[1].Href, f.Entries[0].Link, f.Entries[1].Link, atom.Entries[0].Link}
	want := []string{"https://feeds.example/harbour?page=2", "https://blog.example/a", "https://mirror.example/b.example/c", "https://feeds.example/a"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOrderOfDayAndMonth(t *testing.T) {
	for _, c := range []struct {
		date, other, language string
		want                  time.Month
	}{
		{"05/12/2024", "", "", time.May},
		{"05/12/2024", "25/12/2024", "en-US", time.December},
		{"Thu, 05-12-2024 10:00", "25-12-2024", "", time.December},
		{"05/12/2024", "", "pt-BR", time.December},
		{"05/12/2024", "", "en-GB", time.December},
		{"05/12/2024", "", "en", time.May},
		{"05/12/2024", "12/25/2024", "fr", time.May},
		{"dim, 05/12/2024 - 10:00", "", "fr", time.May},
		{"2024/05/12", "25/12/2024", "fr", time.May},
	} {
		for _, document := range []string{
			inChannel("<item><pubDate>" + c.date + "</pubDate></item><item><dc:date>" + c.other + "</dc:date></item><language>" + c.language + "</language>"),
			jsonStart + `"items":[{"date_published":"` + c.date + `"},{"date_modified":"` + c.other + `"}],"language":"` + c.language + `"}`,
		} {
			if f := parse(t, document); f.Entries[0].Published.Month() != c.want {
				t.Errorf("%s, %+v: got %v", f.Format, c, f.Entries[0].Published)
			}
		}
	}
}
