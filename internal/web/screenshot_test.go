package web_test

import (
	"bytes"
	"flag"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

var screenshot = flag.String("screenshot", "", "write the picture for the README to this `file`")

// TestScreenshot checks the page of the README's picture, and takes that with -screenshot ../../docs/screenshot.png.
func TestScreenshot(t *testing.T) {
	s := newSite(t)
	edited := s.addSamples()
	b := s.newTab()
	b.run(chromedp.EmulateViewport(1100, 920))
	b.open(entryPath(edited))
	b.sees(".changed ins", "6:20")
	evaluate[bool](b, `document.querySelector("#history details").open = true`)
	if *screenshot == "" {
		return
	}
	picture := must(png.Decode(bytes.NewReader(must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot())))))
	var file bytes.Buffer
	s.check((&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, withFewColours(picture)))
	s.check(os.WriteFile(*screenshot, file.Bytes(), 0o644))
}

// withFewColours keeps the commonest colours that differ visibly, for a smaller file.
func withFewColours(picture image.Image) *image.Paletted {
	counts, bounds := map[color.RGBA]int{}, picture.Bounds()
	for i := range bounds.Dx() * bounds.Dy() {
		counts[color.RGBAModel.Convert(picture.At(i%bounds.Dx(), i/bounds.Dx())).(color.RGBA)]++
	}
	var palette color.Palette
	taken := map[[3]uint8]bool{}
	for _, c := range slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int { return counts[b] - counts[a] }) {
		if shade := [3]uint8{c.R >> 4, c.G >> 4, c.B >> 4}; len(palette) < 256 && (!taken[shade] || counts[c] > 2000) {
			palette, taken[shade] = append(palette, c), true
		}
	}
	reduced := image.NewPaletted(bounds, palette)
	draw.Draw(reduced, bounds, picture, image.Point{}, draw.Src)
	return reduced
}

// addSamples fills a site with invented feeds. It returns an entry that was
// read, and then edited and given a new id.
func (s *site) addSamples() model.Key {
	ago := func(hours float64) time.Time { return time.Now().Add(-time.Duration(hours * float64(time.Hour))) }
	item := func(site, slug string, hours float64, title, text string) enginetest.Item {
		return enginetest.Item{ID: "tag:" + site + ",2026:" + slug, Link: "https://" + site + "/" + slug, Date: ago(hours), Title: title, Text: text}
	}
	timetable := func(first, ending string) string {
		return "<p>From Monday the first ferry leaves the north quay at " + first + ", and the last returns at 22:15. " + ending + "</p>"
	}
	ferry := item("harbour.example", "winter-timetable", 26, "Winter ferry timetable starts on Monday", timetable("6:40", "There is no service on Sundays."))
	wall := item("harbour.example", "sea-wall", 5, "Sea wall repairs finish a month early",
		"<p>The last of four hundred granite blocks was lowered into place on Tuesday, and the coast path is open again as far as the lighthouse.</p>")
	market := item("harbour.example", "fish-market", 50, "The fish market moves indoors", "<p>Stalls will stand in the old customs shed until the end of March.</p>")
	edited := s.ingestAt(ago(25), "Harbour News", ferry, market)[0]
	s.check(s.engine.Mark(s.Context(), library.Read, edited))
	ferry.ID, ferry.Text = "https://harbour.example/?p=812", timetable("6:20", "There is a reduced service on Sundays and holidays.")
	s.ingestAt(ago(2), "Harbour News", wall, ferry, market)

	s.ingest("Coast Digest", wall, item("digest.example", "seals", 30, "Grey seals return to the outer sands", "<p>Sixty-one were counted at low water, the most in a decade.</p>"))
	index := s.ingest("Notes on Databases",
		item("databases.example", "partial-indexes", 1.2, "Partial indexes are underrated",
			"<p>Most queries ask about a small, lively corner of a large, quiet table. An index can cover just that corner.</p>"+
				"<h2>An example</h2><pre><code>CREATE INDEX unread ON entries (date) WHERE unread;</code></pre>"+
				"<blockquote><p>The planner uses it only if the query repeats the condition.</p></blockquote><ul><li>It stays small.</li><li>It stays in memory.</li></ul>"),
		item("databases.example", "wal", 72, "What a write-ahead log promises", "<p>Less than you think about time, and more than you think about order.</p>"))[0]
	s.ingest("The Compiler Log", item("compiler.example", "loops", 9, "Release 4.2: faster loops, clearer errors",
		"<p>Bounds checks now leave most inner loops, and a misspelt name gets a suggestion.</p>"))
	episode := item("field.example", "41", 20, "Episode 41: a night in the reed beds", "<p>Bitterns, rain on a tin roof, and why microphones hate the wind.</p>")
	episode.XML = `<link rel="enclosure" type="audio/mpeg" length="48000000" href="https://field.example/41.mp3"/>`
	s.ingest("Field Recordings", episode)
	s.ingest("Allotment Diary", item("allotment.example", "garlic", 14, "Planting garlic before the frost", "<p>Six rows this year, twice as deep as the packet says.</p>"))
	s.ingest("東京の天気", item("tenki.example", "1", 33, "東京は週末から冷え込む見込み", "<p>土曜日の朝は今季いちばんの寒さとなり、都心でも霜が降りるでしょう。</p>"))
	s.ingest("أخبار الميناء", item("mina.example", "1", 11, "افتتاح الرصيف الجديد في الميناء", "<p>يستقبل الرصيف الجديد أولى السفن صباح يوم الاثنين، بعد عامين من أعمال البناء.</p>"))

	for folder, titles := range map[string][]string{
		"Local": {"Harbour News", "Coast Digest"}, "Programming": {"Notes on Databases", "The Compiler Log"},
		"Outdoors": {"Field Recordings", "Allotment Diary"}, "World": {"東京の天気", "أخبار الميناء"},
	} {
		for _, title := range titles {
			s.check(s.engine.Refile(s.Context(), must(s.engine.FindFeed(s.Context(), title)).ID, []string{folder}, nil))
		}
	}
	s.check(s.engine.Mark(s.Context(), library.Star, index))
	s.check(s.engine.SaveView(s.Context(), model.View{Name: "Releases", Query: "release*"}))
	return edited
}
