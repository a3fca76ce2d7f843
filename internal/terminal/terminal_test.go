package terminal

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestControlsAreRemoved(t *testing.T) {
	const hostile = "a\x1b[2J\u009b\u202e\u2066\x07\x00b\r\n\tc\xff 👩‍💻"
	if got, want := Clean(hostile), "a[2Jb\n\tc\ufffd 👩‍💻"; got != want {
		t.Errorf("Clean = %q, want %q", got, want)
	}
	if got, want := Line(hostile), "a[2Jb   c\ufffd 👩‍💻"; got != want {
		t.Errorf("Line = %q, want %q", got, want)
	}
}

func TestTable(t *testing.T) {
	for limit, want := range map[int]string{
		0: `
KEY  TITLE               FEED
  7  東京の天気について  News
     a remark that is too long for one line
123  Cafe` + "\u0301" + ` open           Blog
`,
		21: `
KEY  TITLE       FEED
  7  東京の天…   News
     a remark that is
     too long for one
     line
123  Cafe` + "\u0301" + ` open   Blog
`,
	} {
		var out strings.Builder
		table := NewTable(&out, limit, Column{Title: "KEY", Right: true}, Column{Title: "TITLE", Shrink: 1}, Column{Title: "FEED"})
		first := table.Add("7", "東京の天気について", "News")
		table.Note("a remark that is too long for one line")
		second := table.Add("123", "Cafe\u0301\nopen", "Blog")
		if err := table.Flush(); err != nil || first != nil || second != nil {
			t.Fatal(first, second, err)
		}
		if diff := cmp.Diff(want[1:], out.String()); diff != "" {
			t.Errorf("limit %d (-want +got):\n%s", limit, diff)
		}
	}
}

func TestLongTableIsWrittenOnTheWay(t *testing.T) {
	var out strings.Builder
	table := NewTable(&out, 0, Column{Title: "N"})
	for range 2 * batchRows {
		if err := table.Add("1"); err != nil {
			t.Fatal(err)
		}
	}
	if got := strings.Count(out.String(), "\n"); got < batchRows || strings.Count(out.String(), "N") != 1 {
		t.Errorf("%d lines before Flush, want at least %d under one heading", got, batchRows)
	}
}

func TestRenderHTML(t *testing.T) {
	for _, c := range []struct{ in, want string }{
		{"", ""},
		{"<h2>Title</h2><p>One two three four five six seven\neight.</p>a<br>b<br><br>c",
			"## Title\n\nOne two three four five\nsix seven eight.\n\na\nb\n\nc\n"},
		{"<p>今日は晴れです、明日は雨。あさっては曇りでしょう。</p>", "今日は晴れです、明日は\n雨。あさっては曇りでしょ\nう。\n"},
		{"<ul><li>one two three four five six<ol start=9><li>b<li>c</ol><li>d</ul>e",
			"• one two three four\n  five six\n  9. b\n  10. c\n• d\n\ne\n"},
		{"a<blockquote><p>b</p><p>c</p></blockquote>d", "a\n\n> b\n>\n> c\n\nd\n"},
		{"<pre>if a {\n\tb  // a comment that is not wrapped\n}\n</pre>", "    if a {\n    \tb  // a comment that is not wrapped\n    }\n"},
		{`<a href="http://a/">x</a> <a href="http://a/">y</a> <img src="http://b/" alt="z"><img width=1 height=1 src="http://c/">`,
			"x[1] y[1] [image: z][2]\n\n[1] http://a/\n[2] http://b/\n"},
		{`See <a href="http://example.org/a-long/address">http://example.org/a-long/address</a>`, "See\nhttp://example.org/a-long/address\n"},
		{`<a href="#e-1">1</a> <img src="data:image/png;base64,AA" alt="z">`, "1 [image: z]\n"},
		{"<math><mn>2</mn><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>12</mn></mfrac><msqrt><msup><mi>x</mi> <mn>2</mn></msup></msqrt></math>",
			"2 (a+1)/12 √(x^2)\n"},
		{"a<math display=block><mi>x</mi></math>b", "a\n\nx\n\nb\n"},
		{`<video><source src="http://v/"></video>`, "[video][1]\n\n[1] http://v/\n"},
		{"<table><tr><th>a<th>b<tr><td>1<td>2</table>", "a | b\n1 | 2\n"},
		{"<ruby>東<rp>(</rp><rt>とう</rt><rp>)</rp></ruby> a&#27;[1m", "東(とう) a[1m\n"},
	} {
		if diff := cmp.Diff(c.want, RenderHTML(c.in, 24)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.in, diff)
		}
	}
}

func TestTableWithoutTitles(t *testing.T) {
	var out strings.Builder
	table := NewTable(&out, 0, Column{}, Column{Widest: 5}, Column{Shrink: 1})
	if err := table.Add("1", "東京の天気", "a title"); err != nil {
		t.Fatal(err)
	}
	table.Note("a remark")
	if err := table.Flush(); err != nil {
		t.Fatal(err)
	}
	if want := "1  東京…  a title\n          a remark\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
