package content_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

func item(t *testing.T, elements string) *feed.Entry {
	t.Helper()
	document, err := feed.Parse([]byte(`<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
		xmlns:media="http://search.yahoo.com/mrss/" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd">
		<channel><item>` + elements + `</item></channel></rss>`))
	if err != nil {
		t.Fatal(err)
	}
	return &document.Entries[0]
}

func markup(value string) feed.Text { return feed.Text{Type: feed.HTML, Value: value} }

func TestText(t *testing.T) {
	for _, test := range []struct{ elements, displayed, searchable string }{
		{`<title>T</title>`, "", ""},
		{`<description>Short</description><content:encoded>Long</content:encoded>`, "Long", "Long\nShort"},
		{`<description>Long</description><content:encoded>Longer</content:encoded>`, "Longer", "Longer"},
		{`<description>Pier</description><content:encoded>&lt;img src="a.jpg"&gt;</content:encoded>`, "|Pier", "Pier"},
		{`<itunes:summary>a &lt; b</itunes:summary>`, "a < b", "a < b"},
		{`<itunes:summary>&lt;p&gt;Tern&lt;/p&gt;</itunes:summary>`, "Tern", "Tern"},
		{`<itunes:subtitle>Tern</itunes:subtitle>`, "Tern", "Tern"},
		{`<media:group><media:description>Seal</media:description></media:group>`, "Seal", "Seal"},
		{`<description>Look</description><media:content url="a.jpg"><media:description>Gull</media:description></media:content>`, "Look", "Look\nGull"},
	} {
		entry := item(t, test.elements)
		var displayed []string
		for _, text := range content.Displayed(entry) {
			displayed = append(displayed, text.Plain())
		}
		if got := strings.Join(displayed, "|"); got != test.displayed {
			t.Errorf("%s: displayed %q, want %q", test.elements, got, test.displayed)
		}
		if got := content.Searchable(entry); got != test.searchable {
			t.Errorf("%s: searchable %q, want %q", test.elements, got, test.searchable)
		}
	}
}

func TestFiles(t *testing.T) {
	for elements, want := range map[string]string{
		`<enclosure url="/a.mp3?x=1" type="application/octet-stream"/><media:content url="/a.ogg"/>`:                 "audio /a.mp3?x=1",
		`<enclosure url="/a.pdf"/><media:thumbnail url="/s.jpg" width="9"/><media:thumbnail url="/l" width="99"/>`:   " /a.pdf,image /l",
		`<media:content url="/a.jpg"/><media:content url="/b" medium="image"/><media:thumbnail url="/t.jpg"/>`:       "image /a.jpg,image /b",
		`<media:content url="/a.jpg?w=140" width="140"/><media:content url="/a.jpg?w=460" width="460"/>`:             "image /a.jpg?w=460",
		`<enclosure url="/a.jpg"/><media:content url="/a-300x200.jpg" width="300"/>`:                                 "image /a.jpg",
		`<media:group><media:content url="/a.jpg"/><media:content url="/a.mp4"/></media:group>`:                      "video /a.mp4",
		`<media:group><media:content url="/a.mp4"/><media:content url="/b.mp4" isDefault="true"/></media:group>`:     "video /b.mp4",
		`<media:content url="/v" type="application/x-shockwave-flash"/><media:thumbnail url="/t.jpg"/>`:              "image /t.jpg",
		`<media:content url="https://0.gravatar.com/avatar/5d41?s=96" medium="image"/><media:content url="/a.jpg"/>`: "image /a.jpg",
	} {
		var got []string
		for _, file := range content.Files(item(t, elements)) {
			got = append(got, string(file.Medium)+" "+file.URL)
		}
		if strings.Join(got, ",") != want {
			t.Errorf("%s: got %q, want %q", elements, got, want)
		}
	}
}

func TestAddressesInMarkup(t *testing.T) {
	text := markup(`<a href="/a?x=1&amp;y=2"><IMG SRC="1.png"></a><img src="pixel.gif" width="1" height="1">
		<img src="blank.gif" data-src="2.png"><img src="blank.gif" data-srcset="3.png 2x, 4.png 3x">
		<script>"<img src=no.png>"</script><noscript><iframe src="/player"></iframe></noscript>`)
	if got, want := content.Embeds(text), []string{"1.png", "2.png", "3.png", "/player"}; !slices.Equal(got, want) {
		t.Errorf("embeds %q, want %q", got, want)
	}
	if got, want := content.Links(text), []string{"/a?x=1&y=2"}; !slices.Equal(got, want) {
		t.Errorf("links %q, want %q", got, want)
	}
}

func TestTranscript(t *testing.T) {
	got := content.Transcript(&feed.Entry{
		Title:   feed.Text{Value: "Title"},
		Link:    "http://e/1",
		Summary: feed.Text{Value: "One"},
		Content: markup(`<p>One <a href="/a">t<b>w</b>o</a><script>x()</script>
			</p><img src="i.png" alt="Map"><br>A &amp; B`),
		Enclosures: []feed.Enclosure{{URL: "http://e/1.mp3"}},
	})
	const want = "Title\n\nhttp://e/1\n\nOne two </a>\n\n[image Map i.png]\n\nA & B\n\n[enclosure http://e/1.mp3]"
	if got != want {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestWordsAndFold(t *testing.T) {
	text := content.Normalize(markup("<p>Ｃafe\u0301 &amp;amp; 東京</p><p>2.0 🎉</p>"))
	if got, want := content.Words(text), []string{"Café", "&", "東", "京", "2", ".", "0", "🎉"}; !slices.Equal(got, want) {
		t.Errorf("words %q, want %q", got, want)
	}
	if got, want := content.Fold(text), "café東京20🎉"; got != want {
		t.Errorf("folded %q, want %q", got, want)
	}
}

func TestLinkKey(t *testing.T) {
	const link = "https://blog.example/caf%C3%A9?a=1&p=1"
	for other, want := range map[string]bool{
		"http://www.Blog.example:80/café/?p=1&amp;a=1":                      true,
		"https://blog.example/café/index.html?utm_source=rss&p=1&a=1":       true,
		"https://blog.example/café;jsessionid=9?a=1&p=1&at_medium=RSS":      true,
		"https://blog.example/café?a=1&p=1&ref=rss#xtor=RSS-1":              true,
		"https://blog.example/café?a=1&p=1&Expires=1735689600":              true,
		"https://blog.example/café?a=1&p=1&sid=" + strings.Repeat("3f", 16): true,
		"https://blog.example/café?a=1&p=1&sid=77":                          false,
		"https://blog.example/café?a=1&p=1&policy=privacy":                  false,
		"https://blog.example/café?a=1&p=1&mc_id=4":                         false,
		"https://blog.example/café?a=1&p=2":                                 false,
		"https://blog.example/café?a=1&p=1#comment-3":                       false,
		"https://other.example/café?a=1&p=1":                                false,
	} {
		if got := content.LinkKey(other) == content.LinkKey(link); got != want {
			t.Errorf("%s: same key is %t, want %t", other, got, want)
		}
	}
	if got := content.LinkKey(" "); got != "" {
		t.Errorf("no link has the key %q", got)
	}
}

func TestLikeness(t *testing.T) {
	shingles := func(text string) content.Shingles { return content.NewShingles(content.Fold(text)) }
	const opening = "From November the first crossing leaves an hour later."
	short, long := shingles(opening), shingles(opening+" Bicycles travel free, but the cafe on board stays shut until spring.")
	if dice, contained := short.Compare(long); contained != 1 || dice > 0.7 || short.Similarity(long) != 0.9 {
		t.Errorf("a summary has dice %v, containment %v, similarity %v", dice, contained, short.Similarity(long))
	}
	if got := long.Without(short); len(got) != len(long)-len(short) || got.Overlap(short) != 0 {
		t.Errorf("Without left %d of %d shingles", len(got), len(long))
	}
	if got := short.Similarity(shingles("Masons replaced forty cracked stones.")); got != 0 {
		t.Errorf("unrelated texts have similarity %v", got)
	}
	if got := content.EditSimilarity("kitten", "sitting"); math.Abs(got-4.0/7) > 1e-9 {
		t.Errorf("edit similarity %v, want 4/7", got)
	}
}

func TestTitle(t *testing.T) {
	for elements, want := range map[string]string{
		`<title>Tides</title><itunes:title>Ebb</itunes:title>`:                                  "Tides",
		`<title> </title><itunes:title>Ebb &amp; flow</itunes:title>`:                           "Ebb & flow",
		`<media:title type="html">&lt;b&gt;Ebb&lt;/b&gt;</media:title>`:                         "Ebb",
		`<media:group><media:title>Ebb</media:title></media:group>`:                             "Ebb",
		`<media:content url="a.mp4"><media:title>Ebb</media:title></media:content>`:             "Ebb",
		`<media:content url="a.jpg"><media:title>IMG_0042</media:title></media:content>`:        "",
		"<title>Don&#146;t pay &#x80;5 \u0096 &#147;ever&#148;&#133;&#129;\u00a0\u00a9</title>": "Don’t pay €5 – “ever”…\u0081 ©",
	} {
		if got := content.Title(item(t, elements)); got != want {
			t.Errorf("%s: got %q, want %q", elements, got, want)
		}
	}
}

func TestName(t *testing.T) {
	for author, want := range map[string]string{
		"ann@a.example": "ann@a.example", "Ann O&#146;Lee": "Ann O’Lee", "<![CDATA[Ann &amp; Bo]]>": "Ann & Bo", "R&amp;D": "R&D",
	} {
		if got := content.Name(item(t, "<author>"+author+"</author>").Authors[0]); got != want {
			t.Errorf("%s: got %q, want %q", author, got, want)
		}
	}
}
