package feed_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/idemfeed/idem/feed"
)

const jsonStart = `{"version":"https://jsonfeed.org/version/1.1",`

// numbered repeats a pattern, with a count in place of each "#".
func numbered(pattern string, n int) string {
	var out strings.Builder
	for i := range n {
		out.WriteString(strings.ReplaceAll(pattern, "#", fmt.Sprint(i)))
	}
	return out.String()
}

func TestLimits(t *testing.T) {
	bomb := `<!DOCTYPE rss [<!ENTITY e0 "ha">`
	for i := range 40 {
		bomb += fmt.Sprintf(`<!ENTITY e%d "&e%d;&e%[2]d;">`, i+1, i)
	}
	long := strings.Repeat("x", 100_000)
	for _, c := range []struct {
		name, document string
		want           error
		names          string
	}{
		{"size", strings.Repeat(" ", 1<<20+1), feed.ErrTooLarge, "1 MiB"},
		{"open tags", "<rss><channel>" + strings.Repeat("<a>", 300_000), feed.ErrTooDeep, "1000 levels"},
		{"open tags in a text", "<feed><title>" + strings.Repeat("<b>", 1000), feed.ErrTooDeep, "1000 levels"},
		{"open arrays", jsonStart + `"_":` + strings.Repeat("[", 1000), feed.ErrTooDeep, "1000 levels"},
		{"nested entities", bomb + "]><rss><channel><title>&e40;", feed.ErrEntityExpansion, "4 MiB"},
		{"one large entity", `<!DOCTYPE rss [<!ENTITY e "` + long + `">]><rss>` + strings.Repeat("&e;", 100), feed.ErrEntityExpansion, "4 MiB"},
		{"a long base", `<feed xml:base="https://a.example/` + long + `/">` + strings.Repeat(`<link href="a"/>`, 100), feed.ErrTooLarge, "base addresses"},
		{"a long site", inChannel("<link>https://" + long + "@a.example/</link><item><link>a</link></item>" + strings.Repeat("<item><link>b.example/</link></item>", 100)), feed.ErrTooLarge, "base addresses"},
		{"the deepest allowed", "<rss><channel>" + strings.Repeat("<a>", 998), nil, ""},
	} {
		_, err := feed.Parse([]byte(c.document), feed.WithMaxSize(1<<20), feed.WithBase("https://feeds.example/"))
		if !errors.Is(err, c.want) || err != nil && !strings.Contains(err.Error(), c.names) {
			t.Errorf("%s: got %v, want %v naming %q", c.name, err, c.want, c.names)
		}
	}
}

// shapes makes documents of n parts, of each kind that could cost n² to read.
var shapes = map[string]func(n int) string{
	"entries":          func(n int) string { return inChannel(numbered("<item><guid>a:#</guid></item>", n)) },
	"equal entries":    func(n int) string { return inChannel(numbered("<item/>", n)) },
	"unclosed entries": func(n int) string { return inChannel(numbered("<item><title>#</title>", n)) },
	"attributes":       func(n int) string { return inChannel("<item" + numbered(` a#="1"`, n) + "/>") },
	"channels": func(n int) string {
		return "<rss><channel><title" + numbered(` a#="1"`, n) + ">a</title></channel>" + numbered(`<channel b#="1"/>`, n) + "</rss>"
	},
	"namespaces": func(n int) string {
		return inChannel("<item" + numbered(` xmlns:p#="urn:#"`, n) + ">" + numbered(`<p#:a p#:b="1"/>`, n) + "</item>")
	},
	"namespaces in a text": func(n int) string {
		return inChannel("<title" + numbered(` xmlns:p#="urn:#"`, n) + ">" + numbered(`<p#:a/>`, n) + "</title>")
	},
	"problems on one line": func(n int) string { return inChannel("<title>" + numbered("é& \x01</x#>", n) + "</title>") },
	"unclosed sections":    func(n int) string { return inChannel(numbered("<![CDATA[<!--<?", n)) },
	"pieces of text": func(n int) string {
		return inChannel("<title>" + numbered("<![CDATA[<br>]]>&lt;", n) + " &lt;br> .</title>")
	},
	"tags in a title": func(n int) string {
		return inChannel("<title><![CDATA[&amp;" + numbered("<a#></b#><i>", n) + "]]></title>")
	},
	"enclosures": func(n int) string {
		return "<feed><entry>" + numbered(`<link rel="enclosure" href="a:#"/>`, n) + "</entry></feed>"
	},
	"JSON items":   func(n int) string { return jsonStart + `"items":[` + numbered(`{"tags":["#"]},`, n) + "]}" },
	"JSON members": func(n int) string { return jsonStart + numbered(`"_#":"a","title":"a"b",`, n) + `"items":[]}` },
}

func inChannel(content string) string { return "<rss><channel>" + content + "</channel></rss>" }

func TestMemoryIsLinear(t *testing.T) {
	allocated := func(document string) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		write(t, parse(t, document), feed.Atom10)
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	for name, shape := range shapes {
		if ratio := allocated(shape(3000)) / allocated(shape(300)); ratio > 25 {
			t.Errorf("%s: ten times the parts take %.0f times the memory", name, ratio)
		}
	}
}

// BenchmarkGrowth shows that time is linear: a part costs about as much among
// many as among few.
func BenchmarkGrowth(b *testing.B) {
	for name, shape := range shapes {
		for _, n := range []int{10_000, 100_000} {
			document := shape(n)
			f := parse(b, document)
			run := func(verb string, work func()) {
				b.Run(fmt.Sprintf("%s/%s/%d", verb, name, n), func(b *testing.B) {
					for b.Loop() {
						work()
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/part")
				})
			}
			run("Parse", func() { parse(b, document) })
			run("Write", func() {
				if _, err := feed.Write(io.Discard, f, feed.Atom10); err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}
