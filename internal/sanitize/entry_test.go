package sanitize

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

func markup(value string) feed.Text { return feed.Text{Type: feed.HTML, Value: value} }

// brief shortens the parts of sanitised HTML that these tests are not about.
func brief(safe string) string {
	safe = regexp.MustCompile(`e[0-9a-f]{8}-`).ReplaceAllString(safe, "e-")
	return strings.NewReplacer(` rel="noreferrer"`, "", ` loading="lazy"`, "", ` alt=""`, "", `"`, "", "https://", "").Replace(safe)
}

func TestLinksWithinAText(t *testing.T) {
	for in, want := range map[string]string{
		`<a id="r" href="#fn:1">1</a><p id="fn:1"><a href="#r">back</a></p>`:       `<a id=e-2 href=#e-1>1</a><p id=e-1><a href=#e-2>back</a></p>`,
		`<a href="https://example.org/a/post#%C3%A9">1</a><a name="é"></a>`:        `<a href=#e-1>1</a><a id=e-1></a>`,
		`<a href="/feed.xml#n">1</a><x-note id="n">a</x-note><i id="n">b</i>`:      `<a href=#e-1>1</a><span id=e-1></span>a<i>b</i>`,
		`<A HREF="#%C3%A9">1</A><P ID = "%C3%A9">a</P>`:                            `<a href=#e-1>1</a><p id=e-1>a</p>`,
		`<a href="#n">1</a><div hidden><p id="n">a</p></div>`:                      `<a href=#e-1>1</a><div><p id=e-1>a</p></div>`,
		`<a href="#more">1</a><a href="/other#n">2</a><i id="n"></i>`:              `<a href=example.org/a/post#more>1</a><a href=example.org/other#n>2</a><i></i>`,
		`<a href="#e00000000-1" id="e00000000-2">a forged anchor is no anchor</a>`: `<a href=example.org/a/post#e-1>a forged anchor is no anchor</a>`,
	} {
		text := feed.Text{Type: feed.HTML, Value: in, Base: "https://example.org/"}
		if got := brief(HTML(text, base)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", in, got, want)
		}
	}
}

func TestDrawings(t *testing.T) {
	const root = `<svg xmlns="http://www.w3.org/2000/svg"`
	for in, want := range map[string]string{
		`<svg viewBox="0 0 24 24" onload="f()"><title>Buoy</title><circle r="9"/></svg>`:  root + ` viewBox="0 0 24 24" width="24" height="24"><circle r="9"></circle></svg>`,
		`<svg><style>.a{fill:url(#g)}</style><linearGradient id="g"/><text>a &amp; b&#1;`: root + `><style>.a{fill:url(#g)}</style><linearGradient id="g"></linearGradient><text>a &amp; b</text></svg>`,
		`<svg><script>f()</script><a xlink:href="javascript:f()"><path fill="url(http://x/)" d="M0 0" d="M1 1"/></a><set attributeName="onclick"/>
			<style>@import "x"</style><image href="http://x/"/></svg>`: root + "><g><path d=\"M0 0\"></path></g>\n\t\t\t<image></image></svg>",
		`<svg><foreignObject><div onclick="f()">a<br><iframe src="x">b</iframe></div></foreignObject></svg>`: root +
			`><foreignObject><div xmlns="http://www.w3.org/1999/xhtml">a<br xmlns="http://www.w3.org/1999/xhtml"></br></div></foreignObject></svg>`,
		`<img src="data:image/svg+xml,%3Csvg onload='f()'%3E%3Crect/%3E%3C/svg%3E">`: root + `><rect></rect></svg>`,
	} {
		addresses := content.Embeds(markup(HTML(markup(in), base)))
		if len(addresses) != 1 {
			t.Fatalf("%s has the pictures %q", in, addresses)
		}
		_, got := decodeData(addresses[0])
		if string(got) != want {
			t.Errorf("%s:\n got %s\nwant %s", in, got, want)
		}
		var err error
		for decoder := xml.NewDecoder(strings.NewReader(string(got))); err == nil; {
			_, err = decoder.Token()
		}
		if !errors.Is(err, io.EOF) {
			t.Errorf("%s is ill-formed: %v", got, err)
		}
	}
}

func TestEntry(t *testing.T) {
	const feedAddress = "https://example.org/news"
	for elements, want := range map[string]string{
		`<description>&lt;img src="i.png"&gt;</description>`:                             `<img src=example.org/a/i.png/>`,
		`<description xml:base="/b/">&lt;img src="i.png"&gt;</description>`:              `<img src=example.org/b/i.png/>`,
		`<description xml:base="/moved/rss.xml">&lt;img src="i.png"&gt;</description>`:   `<img src=example.org/a/i.png/>`,
		"<description>Q&amp;amp;A\n\n0:00 Tides\n9:30 Ferries</description>":             `<p>Q&amp;A</p><p>0:00 Tides<br/>9:30 Ferries</p>`,
		"<description>" + strings.Repeat("long ", 12) + "line\ngoes on</description>":    `<p>` + strings.Repeat("long ", 12) + `line goes on</p>`,
		`<description>Pier</description><c:encoded>&lt;img src="/i.png"&gt;</c:encoded>`: `<img src=example.org/i.png/><p>Pier</p>`,
		`<description>A</description><m:content url="/1.jpg"><m:description>&lt;1</m:description></m:content><m:content url="/2.jpg"/>`: `<p>A</p>` +
			`<figure><img src=example.org/1.jpg/><figcaption>&lt;1</figcaption></figure><figure><img src=example.org/2.jpg/></figure>`,
		`<description>Pier</description><c:encoded>&lt;img src="/i.png"&gt;&lt;figcaption&gt;Z&lt;/figcaption&gt;</c:encoded>`: `<img src=example.org/i.png/><figcaption>Z</figcaption><p>Pier</p>`,
		`<description>&lt;img src="/i.png"&gt;</description><c:encoded>Pier</c:encoded>`:                                       `<img src=example.org/i.png/><p>Pier</p>`,
		`<description>&lt;img src="/i.png"&gt;</description><m:description>Pier</m:description>`:                               `<img src=example.org/i.png/><p>Pier</p>`,
		`<description>A longer teaser</description><c:encoded>Pier</c:encoded>`:                                                `<p>Pier</p>`,
		`<m:content url="/v.mp4"><m:description>Pier</m:description></m:content>`:                                              `<p>Pier</p>`,
		`<image xmlns="http://www.itunes.com/dtds/podcast-1.0.dtd" href="/t.jpg"/>`:                                            `<figure><a href=example.org/a/post title=Open the original><img src=example.org/t.jpg/></a></figure>`,
		`<description>A</description><m:thumbnail url="/t.jpg"/>`:                                                              `<figure><a href=example.org/a/post title=Open the original><img src=example.org/t.jpg/></a></figure><p>A</p>`,
		`<description>&lt;img src="/i.png"&gt;</description><m:thumbnail url="/t.jpg"/>`:                                       `<img src=example.org/i.png/>`,
		`<description>&lt;img src="/i-300x200.png"&gt;</description><enclosure url="//cdn.example/i.png"/>`:                    `<img src=example.org/i-300x200.png/>`,
	} {
		document, err := feed.Parse([]byte(`<rss version="2.0" xmlns:c="http://purl.org/rss/1.0/modules/content/" xmlns:m="http://search.yahoo.com/mrss/">
			<channel><item><link>`+base+`</link>`+elements+`</item></channel></rss>`), feed.WithBase(feedAddress))
		if err != nil {
			t.Fatal(err)
		}
		if got := brief(Entry(&document.Entries[0], feedAddress)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", elements, got, want)
		}
	}
}

func TestPicturesOfALinkBlogAreItsOwn(t *testing.T) {
	entry := &feed.Entry{ID: base, Link: "https://other.example/story", Summary: markup(`<img src="/i.png">`)}
	if got, want := brief(Entry(entry, "https://example.org/feed")), `<img src=example.org/i.png/>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRewritePictures(t *testing.T) {
	safe := HTML(markup(`<a href=/a><img src=/i.png srcset="/i.png 1x, /j.png 2x"></a><video src=/v.mp4 poster=/p.png></video>&lt;`), base)
	got := brief(RewritePictures(safe, func(address string) string { return "/proxy" + strings.TrimPrefix(address, "https://example.org") }))
	const want = `<a href=example.org/a><img src=/proxy/i.png srcset=/proxy/i.png 1x, /proxy/j.png 2x/></a>` +
		`<video src=example.org/v.mp4 poster=/proxy/p.png controls= preload=none></video>&lt;`
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestADescriptionWithoutTagsIsShownAsItWasMeant(t *testing.T) {
	for in, want := range map[string]string{
		"1 < 2\n3 > 2":                           "<p>1 &lt; 2<br/>3 &gt; 2</p>",
		"&lt;p&gt;Ebb &amp;amp; flood&lt;/p&gt;": "<p>Ebb &amp; flood</p>",
		"Vec<T>\nby <ann@a.example>":             "<p>Vec&lt;T&gt;<br/>by &lt;ann@a.example&gt;</p>",
		"<x-note>a</x-note> <B>b":                "a <b>b</b>",
		"<b>Ebb</b>\nFlood and\nslack":           "<b>Ebb</b><br/>Flood and\nslack",
		"&lt;p&gt; is a tag":                     "<p>&lt;p&gt; is a tag</p>",
	} {
		if got := Entry(&feed.Entry{Summary: markup(in)}, base); got != want {
			t.Errorf("%q:\n got %s\nwant %s", in, got, want)
		}
	}
}
