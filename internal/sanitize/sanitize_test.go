package sanitize

import (
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

const base = "https://example.org/a/post"

var markupCases = []struct{ name, in, want string }{
	{"script", `a<script>alert("<p>")</script><style>p{}</style>b`, `ab`},
	{"attributes", `<p id=x class=y style="color:red" onclick=f() dir=rtl lang=he>a`, `<p dir="rtl" lang="he">a</p>`},
	{"relative link", `<a href="../b?x=1 2" target=_top rel=opener>a</a>`, `<a href="https://example.org/b?x=1%202" rel="noreferrer">a</a>`},
	{"links to programs", `<a href="tel:+1 23">a</a><a href="MAGNET:?xt=1">b</a><a href="file:///c">c</a>`, `<a href="tel:+1%2023">a</a><a href="magnet:?xt=1">b</a><a>c</a>`},
	{"inputs", `<input type=radio checked>a <input type=radio>b <input value=c><progress value=3 max=10>30%</progress>`, `◉ a ○ b 3/10`},
	{"AVIF", `<img src="data:image/avif;base64,AAAAHGZ0eXBhdmlm">`, `<img src="data:image/avif;base64,AAAAHGZ0eXBhdmlm" loading="lazy"/>`},
	{"script link", "<a href=' jAva\tscript:f()'>a</a>", `<a>a</a>`},
	{"image", `<img src=i.png alt='"' loading=eager onerror=f()>`, `<img src="https://example.org/a/i.png" alt="&#34;" loading="lazy"/>`},
	{"beacon", `a<img src=/seen.gif width=1 height=1 alt=x>`, `a`},
	{"inline image", `<img src="data:image/svg+xml,x" alt="A chart">`, `A chart`},
	{"late image", `<img src=blank.gif data-src=/i.png><noscript><img src=/i.png></noscript>`, `<img src="https://example.org/i.png" loading="lazy"/>`},
	{"srcset", `<img srcset="/w_1,h_2.png 1x,javascript:f() 2x, /b.png, /c.png 3x">`,
		`<img src="https://example.org/w_1,h_2.png" srcset="https://example.org/w_1,h_2.png 1x, https://example.org/b.png, https://example.org/c.png 3x" loading="lazy"/>`},
	{"video", `<video poster=/p.jpg autoplay preload=auto><source src=/v.mp4 type=video/mp4></video>`,
		`<video poster="https://example.org/p.jpg" controls="" preload="none"><source src="https://example.org/v.mp4" type="video/mp4"/></video>`},
	{"frame", `<iframe src="//v.example/1"><b>no frames</b></iframe>`, `<p><a href="https://v.example/1" rel="noreferrer">https://v.example/1</a></p>`},
	{"object", `<object data=/m><embed src=/m></object>`, `<p><a href="https://example.org/m" rel="noreferrer">https://example.org/m</a></p>`},
	{"form", `<form action=/x><input name=a><textarea>t</textarea>Go</form>`, `<div>Go</div>`},
	{"base", `<base href="https://evil.example/"><meta http-equiv=refresh content=0><a href=/b>b</a>`, `<a href="https://example.org/b" rel="noreferrer">b</a>`},
	{"empty drawing", `<svg><svg></svg><script>f()</script><use href="#icon"/></svg>a`, `a`},
	{"unclosed drawing", `<svg><g><p>a`, `a`},
	{"icon", `<svg aria-hidden="true"><path d="M0 0"/></svg>a`, `a`},
	{"late srcset", `<img src=blank.gif data-srcset="/i.png 2x">`, `<img src="https://example.org/i.png" srcset="https://example.org/i.png 2x" loading="lazy"/>`},
	{"placeholder srcset", `<img data-lazy-src=/i.png srcset="blank.gif 1x" width=30px>`, `<img src="https://example.org/i.png" width="30" loading="lazy"/>`},
	{"late source", `<picture><source srcset=blank.gif data-srcset=/i.webp></picture>`, `<picture><source srcset="https://example.org/i.webp"/></picture>`},
	{"data picture", `<img src="data:image/gif;base64,R0lGODlhAgACAAAAACw=">`, `<img src="data:image/gif;base64,R0lGODlhAgACAAAAACw=" loading="lazy"/>`},
	{"data placeholder", `<img src="data:image/gif;base64,R0lGODlhAQABAAAAACw=" width=600>`, ``},
	{"data page", `<img src="data:image/png,<script>f()</script>"><a href="data:image/gif;base64,R0lGODlhAgACAAAAACw=">a</a>`, `<a>a</a>`},
	{"emoji", `<img src=/1f642.png class="wp-smiley" alt="🙂">`, `🙂`},
	{"formula", `<math display=block href="javascript:f()"><mfrac><mn>1</mn><mi onclick=f()><b>x</b></mi></mfrac></math><mi>y</mi>`,
		`<math display="block"><mfrac><mn>1</mn><mi>x</mi></mfrac></math>y`},
	{"fenced formula", `<math><mfenced open="["><mi>x</mi></mfenced><p>a`, `<math><mfenced><mo>[</mo><mi>x</mi><mo>)</mo></mfenced></math><p>a</p>`},
	{"formula given twice", `<span><math><mi>x</mi><annotation>x</annotation></math></span><span aria-hidden=true><i>x</i></span> a <i aria-hidden=true>b</i>`,
		`<span><math><mi>x</mi></math></span> a <i>b</i>`},
	{"formula with a picture of itself", `<span style="display: none"><math><mi>x</mi></math></span><img aria-hidden=true src=/x.svg>`, `<span><math><mi>x</mi></math></span>`},
	{"formula in TeX", `<script type="math/tex; mode=display">a<b</script>`, `<code>a&lt;b</code>`},
	{"task list", `<input type=checkbox checked>a<input type=CHECKBOX>b`, `☑ a☐ b`},
	{"hidden", `<p hidden>a<p>b<img src=/i.png style="display:none">`, `<p>a</p><p>b</p>`},
	{"meaning in styles", `<span style="text-decoration: line-through">a</span><font style="font-weight:700">b</font>c`, `<s>a</s><b>b</b>c`},
	{"typed lines", "<i>one</i>\nwraps\n\ntwo\n0:30 three", "<i>one</i>\nwraps<br/><br/>two<br/>0:30 three"},
	{"lines of markup", "<p>one\n\n2</p><p style='white-space:pre-wrap'>a\nb</p>", "<p>one\n\n2</p><p>a<br/>b</p>"},
	{"late picture in any attribute", `<img src=/img/spacer.gif data-id=7 data-hi-res-src=/i?id=7><img data-full=/j.jpg>`,
		`<img src="https://example.org/i?id=7" loading="lazy"/><img src="https://example.org/j.jpg" loading="lazy"/>`},
	{"true picture beside other attributes", `<img src=/i.png data-orig-file=/huge.png><img src=/j.png data-src="/j-{width}.png"><img src=/k.png data-src="data:,">`,
		`<img src="https://example.org/i.png" loading="lazy"/><img src="https://example.org/j.png" loading="lazy"/><img src="https://example.org/k.png" loading="lazy"/>`},
	{"size in a style", `<img src=/i.png style="max-width:9px;width: 20px"><img src=/seen.gif style="width:1px;height:1px">`, `<img src="https://example.org/i.png" width="20" loading="lazy"/>`},
	{"picture as an object", `<object data=/d.svg><embed src=/d.svg></object>`, `<img src="https://example.org/d.svg" loading="lazy"/>`},
	{"video element of a script", `<lite-youtube videoid=abc></lite-youtube>`, `<p><a href="https://www.youtube.com/watch?v=abc" rel="noreferrer">https://www.youtube.com/watch?v=abc</a></p>`},
	{"carelessly typed links", `<a href="www.b.example/c">a</a><a href="..\b?\">b</a>`,
		`<a href="https://www.b.example/c" rel="noreferrer">a</a><a href="https://example.org/b?\" rel="noreferrer">b</a>`},
	{"fenced operands", `<math><mfenced><mi>a</mi><mi>b</mi></mfenced><mfenced separators=""><mi>a</mi><mi>b</mi></mfenced></math>`,
		`<math><mfenced><mo>(</mo><mi>a</mi><mo>,</mo><mi>b</mi><mo>)</mo></mfenced><mfenced><mo>(</mo><mi>a</mi><mi>b</mi><mo>)</mo></mfenced></math>`},
	{"formula of MathJax", `<mjx-math aria-hidden=true>x</mjx-math><math><mi>x</mi></math>, <span class=MathJax_Preview>y</span><script type=math/tex>y</script>`,
		`<math><mi>x</mi></math>, <code>y</code>`},
	{"pasted from a word processor", `<b style="font-weight:normal">m<span style="vertical-align:super">2</span></b>`, `<span>m<sup>2</sup></span>`},
	{"open details", `<details open>a</details>`, `<details open="">a</details>`},
	{"stray ends", `</div></article>a<div><b>b`, `a<div><b>b</b></div>`},
	{"implied ends", `<ul><li><div>a<li>b</div></ul><p>c<p>d`, `<ul><li><div>a</div></li><li>b</li></ul><p>c</p><p>d</p>`},
	{"orphans", `<li>a</li>`, `<ul><li>a</li></ul>`},
	{"table", `<table>a<tr><th colspan=2>b</table>`, `<table><tbody><tr><td>a</td></tr><tr><th colspan="2">b</th></tr></tbody></table>`},
	{"ruby", `<ruby>東<rp>(<rt>とう<rp>)</ruby>`, `<ruby>東<rp>(</rp><rt>とう</rt><rp>)</rp></ruby>`},
}

func TestMarkup(t *testing.T) {
	for _, c := range markupCases {
		if got := HTML(feed.Text{Type: feed.HTML, Value: c.in}, base); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestTypesAndBases(t *testing.T) {
	for _, c := range []struct {
		text       feed.Text
		base, want string
	}{
		{feed.Text{Type: feed.PlainText, Value: "a <b>\r\nc\n\n\nd"}, "", "<p>a &lt;b&gt;<br/>c</p><p>d</p>"},
		{feed.Text{Value: "<i>"}, "", "<p>&lt;i&gt;</p>"},
		{feed.Text{Type: "text/html; charset=utf-8", Value: "<i>a"}, "", "<i>a</i>"},
		{feed.Text{Type: "image/png", Value: "iVBORw0K"}, "", ""},
		{feed.Text{Type: "video/mp4", Src: "/v"}, base, `<a href="https://example.org/v" rel="noreferrer">https://example.org/v</a>`},
		{feed.Text{Type: feed.XHTML, Value: `<script/><h:b xml:lang="fr"><![CDATA[<a>]]></h:b><i/>b`}, "", `<b lang="fr">&lt;a&gt;</b><i></i>b`},
		{feed.Text{Type: feed.XHTML, Value: `<p xml:base="/x/"><a href="y"/></p><a href="y"/>`}, base,
			`<p><a href="https://example.org/x/y" rel="noreferrer"></a></p><a href="https://example.org/a/y" rel="noreferrer"></a>`},
		{feed.Text{Type: feed.HTML, Value: `<a href=b>a</a>`, Base: "http://own.example/"}, base, `<a href="http://own.example/b" rel="noreferrer">a</a>`},
		{feed.Text{Type: feed.HTML, Value: `<a href=/logout>a</a><img src=/logout>`}, "/relative", `<a>a</a>`},
	} {
		if got := HTML(c.text, c.base); got != c.want {
			t.Errorf("%+v:\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestAddressesInPlainText(t *testing.T) {
	brackets := strings.NewReplacer(`<a href="`, "[", `" rel="noreferrer">`, "|", "</a>", "]", "<p>", "", "</p>", "")
	for text, want := range map[string]string{
		"See http://a.example/b?c=1&d.":   "See [http://a.example/b?c=1&amp;d|http://a.example/b?c=1&amp;d].",
		"(http://a.example/Tide_(sea)), ": "([http://a.example/Tide_(sea)|http://a.example/Tide_(sea)]),",
		"詳細はhttp://a.example/bを参照":        "詳細は[http://a.example/b|http://a.example/b]を参照",
		"http://a.example/é":              "[http://a.example/%C3%A9|http://a.example/é]",
		`http://a.example/"onclick=f()`:   "[http://a.example/|http://a.example/]&#34;onclick=f()",
		"http:// http:///a javascript:f":  "http:// http:///a javascript:f",
	} {
		if got := brackets.Replace(HTML(feed.Text{Value: text}, base)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestURL(t *testing.T) {
	for in, want := range map[string]string{
		" HTTP://example.org/a b\n":     "http://example.org/a%20b",
		"https://example.org/100%":      "https://example.org/100%25",
		"https://me:secret@example.org": "https://example.org",
		"mailto:me@example.org":         "mailto:me@example.org",
		"http:/example.org/a":           "http://example.org/a",

		"": "", "/a": "", "//example.org": "", "http:a": "", "http:///a": "", "javascript:f()": "", "data:,a": "", "file:///a": "",
	} {
		if got := URL(in); got != want {
			t.Errorf("URL(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestDeepNestingKeepsTheText(t *testing.T) {
	for _, opening := range []string{"<div>", "<b>", "<table><td>", "<ul><li>"} {
		got := HTML(feed.Text{Type: feed.HTML, Value: strings.Repeat(opening, 20_000) + "deep"}, base)
		if !strings.Contains(got, "deep") {
			t.Errorf("%s: the text was lost", opening)
		}
		checkContained(t, opening, got)
	}
}

func TestTagSoupStaysInItsContainer(t *testing.T) {
	names := strings.Fields("a b div p li ul dd dl h1 h2 table tr td caption tbody ruby rt img iframe embed svg pre section math mi mtext span")
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var soup strings.Builder
		for range 25 {
			name := names[random.IntN(len(names))]
			soup.WriteString([]string{"<" + name + " src=x>", "<" + name + ">", "</" + name + ">", "x"}[random.IntN(4)])
		}
		checkContained(t, soup.String(), HTML(feed.Text{Type: feed.HTML, Value: soup.String()}, base))
	}
}

func FuzzHTML(f *testing.F) {
	for _, c := range markupCases {
		f.Add(c.in)
	}
	f.Fuzz(func(t *testing.T, markup string) {
		checkContained(t, markup, HTML(feed.Text{Type: feed.HTML, Value: markup}, base))
		checkContained(t, markup, HTML(feed.Text{Value: markup}, base))
	})
}

// checkContained parses a page around safe as a browser does. The container
// must still end after it, and hold only what is allowed.
func checkContained(t *testing.T, in, safe string) {
	t.Helper()
	page, err := html.Parse(strings.NewReader(`<!doctype html><ul><li><div id=box>` + safe + `<hr id=last></div></ul>`))
	if err != nil {
		t.Fatalf("%q: %v", in, err)
	}
	box := page.LastChild.LastChild.FirstChild.FirstChild.FirstChild
	if box.LastChild == nil || content.Attribute(box.LastChild.Attr, "id") != "last" {
		t.Fatalf("%q breaks out as %q", in, safe)
	}
	for node := range box.Descendants() {
		if node.Type != html.ElementNode || node == box.LastChild {
			continue
		}
		if _, ok := elements[node.Data]; !ok {
			t.Fatalf("%q keeps <%s>", in, node.Data)
		}
		for _, attr := range node.Attr {
			_, allowed := attributes[attr.Key]
			if !allowed && attr.Key != "rel" || attr.Key == "href" && URL(attr.Val) == "" && appLink(attr.Val) == "" && attr.Val[0] != '#' ||
				attr.Key == "src" && URL(attr.Val) == "" && !strings.HasPrefix(attr.Val, "data:image/") {
				t.Fatalf("%q keeps %s=%q", in, attr.Key, attr.Val)
			}
		}
	}
}

func TestControlCharactersAreReadAsWindows1252(t *testing.T) {
	for _, kind := range []feed.TextType{feed.PlainText, feed.HTML, feed.XHTML} {
		if got := HTML(feed.Text{Type: kind, Value: "It\u0092s \u00805"}, base); !strings.Contains(got, "It’s €5") {
			t.Errorf("%s: got %q", kind, got)
		}
	}
}
