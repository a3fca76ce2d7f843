package opml

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

const clean = `<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0">
<head><title>Mine</title></head>
<body>
<outline text="Sea">
<outline text="Café &amp; tides" xmlUrl="http://a.test/f?a=1&amp;copy=2" htmlUrl="https://a.test/"/>
</outline>
</body>
</opml>
`

func list(outlines string) []byte { return []byte("<opml><body>\n" + outlines + "\n</body></opml>") }

func TestReadAsExported(t *testing.T) {
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	encode := func(e encoding.Encoding, label string) string {
		text, err := e.NewEncoder().String(edit("UTF-8", label))
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	want := []Subscription{{URL: "http://a.test/f?a=1&copy=2", Title: "Café & tides", SiteURL: "https://a.test/", Folders: []string{"Sea"}}}
	for name, text := range map[string]string{
		"clean":                     clean,
		"attribute case":            edit("xmlUrl", "xmlurl", "htmlUrl", "HTMLURL", "text=", "Text="),
		"element case":              edit("opml", "OPML", "outline", "Outline"),
		"title for text":            edit("text=", "title="),
		"empty text":                edit("text=", `text="" title=`),
		"address as text":           edit(`text="Café`, `text="http://a.test/f?a=1&amp;copy=2" title="Café`),
		"url for xmlUrl":            edit("xmlUrl", `type="RSS" url`),
		"bare ampersands":           edit("&amp;", "&"),
		"HTML entity":               edit("é", "&eacute;"),
		"feed scheme":               edit("http://", "feed://"),
		"padding":                   edit(`="h`, `=" h`, `2" h`, "2\n\" h"),
		"single quotes":             edit(`"`, `'`),
		"namespace":                 edit("<opml", `<opml xmlns="http://opml.org/spec2"`),
		"a link in a value":         edit("xmlUrl", `description="by <a href="/x" title="y">us</a>" xmlUrl`),
		"the same in single quotes": strings.ReplaceAll(edit("xmlUrl", `description="Bo"s <a href="/x">us</a>" xmlUrl`), `"`, `'`),
		"a cut-off link":            edit("xmlUrl", `description="by <a href="/x..." xmlUrl`),
		"markup at the end":         edit(`"/>`, `" description="<p class="a">x<br/><img src="b"/></p>"/>`),
		"a > in a value":            edit("xmlUrl", `description="a "b" -> c" xmlUrl`),
		"markup in a folder":        edit(`"Sea"`, `"Sea" description="<a href="/x">12" waves</a>"`),
		"markup in a value":         edit("htmlUrl", `description="a <b>b</b>" htmlUrl`),
		"quotes in a value":         edit("xmlUrl", `description="the "best" one" xmlUrl`),
		"no body":                   edit("<body>", "", "</body>", ""),
		"blank first line":          "\n" + edit("<body>", `<body><!-- <outline xmlUrl="http://b.test"/> -->`),
		"CRLF":                      edit("\n", "\r\n"),
		"twice over":                clean + clean,
		"byte order mark":           "\uFEFF" + clean,
		"UTF-16":                    encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-8"),
		"Latin-1":                   encode(charmap.ISO8859_1, "ISO-8859-1"),
		"UTF-16 in name":            edit("UTF-8", "utf-16"),
	} {
		got, warnings, err := Read([]byte(text))
		if diff := cmp.Diff(want, got); err != nil || len(warnings) > 0 && name != "UTF-16 in name" || diff != "" {
			t.Errorf("%s: %v, %v\n%s", name, err, warnings, diff)
		}
	}
}

func TestReadFolders(t *testing.T) {
	got, _, err := Read(list(`
		<outline xmlUrl="http://a.test/" category="/Sea/North, Music,"/>
		<outline text="Sea"><outline text="North"><outline text="A" xmlUrl="http://a.test/"/></outline>
			<outline><outline text="B" xmlUrl="http://me:s%40lt@b.test/"><outline xmlUrl="http://c.test/"/></outline></outline>
		</outline>
		<outline text="AC/DC, live"><outline xmlUrl="http://c.test/" category="AC/DC, live" htmlUrl="javascript:x()"/></outline>
		<outline text="Empty"/>`))
	want := []Subscription{
		{URL: "http://a.test/", Title: "A", Folders: []string{"Sea/North", "Music"}},
		{URL: "http://b.test/", Title: "B", Folders: []string{"Sea"}, Username: "me", Password: "s@lt"},
		{URL: "http://c.test/", Folders: []string{"Sea", `AC\/DC, live`}},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestReadAttributes(t *testing.T) {
	got, warnings, err := Read(list(`<outline text=""Gull": news" xmlUrl="http://a.test/#top" x:text="no" m:crawler="true" sort="2" language="en"/>
		<outline text="Old" isComment="true"><outline text="B" xmlUrl="http://b.test/"/></outline>`))
	want := []Subscription{{URL: "http://a.test/", Title: `"Gull": news`, Attributes: map[string]string{"x:text": "no", "m:crawler": "true", "sort": "2"}}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" || len(warnings) != 1 || !strings.Contains(warnings[0].Message, `"B", which is commented out`) {
		t.Errorf("%v, %v\n%s", err, warnings, diff)
	}
}

func TestReadWarnings(t *testing.T) {
	got, warnings, err := Read(list(`<outline text="Script" xmlUrl="exec:~/tides"/>
		<outline text="ftp://me:secret@a.test/" xmlUrl="ftp://me:secret@a.test/"/>
		<outline text="Page" htmlUrl="http://a.test/"/>
		<outline text="Caf` + "\xe9" + `" xmlUrl="http://a.test/"/>`))
	if err != nil || len(got) != 1 || len(warnings) != 4 {
		t.Fatalf("got %v, %v, %v", got, warnings, err)
	}
	for i, want := range []string{`line 2: left out "Script": exec:`, "line 3: left out an outline: ftp:", `line 4: "Page" has no feed`, "line 5: "} {
		if text := warnings[i].String(); !strings.HasPrefix(text, want) || strings.Contains(text, "secret") {
			t.Errorf("warning %q, want %q", text, want)
		}
	}
}

func TestReadErrors(t *testing.T) {
	const feed = `<outline xmlUrl="http://a.test/"/>`
	for _, test := range []struct {
		data []byte
		want error
		text string
	}{
		{nil, ErrNotOPML, "empty"},
		{[]byte("\uFEFF \n"), ErrNotOPML, "empty"},
		{[]byte("http://a.test/\n"), ErrNotOPML, "no <opml>"},
		{[]byte("PK\x03\x04"), ErrNotOPML, "zip"},
		{[]byte("\x1F\x8B\x08<opml>"), ErrNotOPML, "gzip"},
		{[]byte("<rss><channel/></rss>"), ErrNotOPML, "is a feed"},
		{[]byte("<!DOCTYPE html><html>"), ErrNotOPML, `"html"`},
		{list(""), ErrNoFeeds, "xmlUrl"},
		{list(`<outline xmlUrl="file:///a"/>`), ErrNoFeeds, "file: addresses"},
		{list(`<outline text="Sea">` + feed), ErrBroken, "outline"},
		{list(feed + "</outline>"), ErrBroken, "line 2"},
		{list(`<outline text="A xmlUrl="http://b.test/"/>` + feed), ErrBroken, "line 2"},
		{list(`outline xmlUrl="http://b.test/"/>` + feed), ErrBroken, "line 2"},
		{list(strings.Repeat("<outline>", 2000)), ErrBroken, "1000 levels"},
		{list(strings.Repeat(`<outline text="deep">`, 300)), ErrBroken, "1024 bytes"},
	} {
		got, _, err := Read(test.data)
		if got != nil || !errors.Is(err, test.want) || !strings.Contains(err.Error(), test.text) {
			t.Errorf("%.80q gives %v, %v; want %v with %q", test.data, got, err, test.want, test.text)
		}
	}
}

func TestReadCutShort(t *testing.T) {
	for length := range len(strings.TrimSpace(clean)) {
		if got, _, err := Read([]byte(clean[:length])); err == nil {
			t.Errorf("%q gives %v", clean[:length], got)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	name := rapid.StringMatching(`[a東/\\,&<"]([a/\\ \n]{0,2}[b/\\])?`)
	path := rapid.Custom(func(t *rapid.T) string {
		names := rapid.SliceOfN(name, 1, 3).Draw(t, "names")
		if got := SplitFolder(JoinFolder(names...)); !slices.Equal(got, names) {
			t.Fatalf("%q splits into %q", JoinFolder(names...), got)
		}
		return JoinFolder(names...)
	})
	rapid.Check(t, func(t *rapid.T) {
		var want []Subscription
		for i := range rapid.IntRange(1, 5).Draw(t, "feeds") {
			want = append(want, Subscription{
				URL:     fmt.Sprintf("https://a.test/%d?a=1&b=é", i),
				Title:   rapid.OneOf(name, rapid.Just("")).Draw(t, "title"),
				SiteURL: "https://a.test/",
				Items:   rapid.SampledFrom([]string{"", `li > a[rel="x"]`}).Draw(t, "items"),
				Folders: rapid.SliceOfNDistinct(path, 0, 3, rapid.ID).Draw(t, "folders"),
			})
		}
		var file bytes.Buffer
		if err := Write(&file, want); err != nil {
			t.Fatal(err)
		}
		got, warnings, err := Read(file.Bytes())
		diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare),
			cmpopts.SortSlices(func(a, b Subscription) bool { return a.URL < b.URL }))
		if err != nil || len(warnings) > 0 || diff != "" {
			t.Fatalf("%v, %v\n%s\n%s", err, warnings, diff, &file)
		}
	})
}

func TestWrite(t *testing.T) {
	var file strings.Builder
	err := Write(&file, []Subscription{
		{URL: "http://a.test/", Title: `"A" <&>`, Folders: []string{`Music/AC\/DC`}, Username: "me", Password: "secret"},
		{URL: "http://b.test/", SiteURL: "http://b.test/home"},
	})
	want := xml.Header + `<opml version="2.0">
  <head>
    <title>Idem subscriptions</title>
  </head>
  <body>
    <outline text="Music" title="Music">
      <outline text="AC/DC" title="AC/DC">
        <outline type="rss" text="&#34;A&#34; &lt;&amp;&gt;" title="&#34;A&#34; &lt;&amp;&gt;" xmlUrl="http://a.test/"></outline>
      </outline>
    </outline>
    <outline type="rss" text="http://b.test/" xmlUrl="http://b.test/" htmlUrl="http://b.test/home"></outline>
  </body>
</opml>
`
	if diff := cmp.Diff(want, file.String()); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

// Whatever is read can be written, and read back with no feed missing.
func FuzzRead(f *testing.F) {
	f.Add([]byte(clean))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, _, err := Read(data)
		if err != nil {
			return
		}
		var file bytes.Buffer
		if err := Write(&file, first); err != nil {
			t.Fatal(err)
		}
		if second, _, err := Read(file.Bytes()); err != nil || len(second) != len(first) {
			t.Fatalf("%d feeds became %d: %v\n%s", len(first), len(second), err, &file)
		}
	})
}
