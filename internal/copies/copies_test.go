package copies_test

import (
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/copies"
)

const (
	opening = "From November the first crossing of the day leaves an hour later. "
	story   = opening + "Bicycles travel free, but the cafe on board stays shut until spring. " +
		"Season tickets are sold at the kiosk on the quay, which also has the printed timetable."
	footer  = " Posted by Planet Harbour."
	remarks = "They said the same last year, and nobody I know has ever been on that boat, or wants to be. My money is on another strike before Christmas."
	link    = "https://ferry.example/news/winter-timetable-70412"
)

// entry is a copies.Entry with methods that return a changed one.
type entry copies.Entry

func in(feedAddress, text string) entry {
	return entry{Feed: feedAddress, Entry: &feed.Entry{Title: feed.Text{Value: "Winter timetable"}, Link: link, Summary: feed.Text{Type: feed.HTML, Value: text}}}
}

func site(text string) entry   { return in("https://feeds.ferry.example/all", text) }
func planet(text string) entry { return in("https://planet.example/feed", text) }

func (e entry) at(link string) entry     { e.Link = link; return e }
func (e entry) day(n int) entry          { e.Published = time.Date(2025, 3, n, 9, 0, 0, 0, time.UTC); return e }
func (e entry) thread(page string) entry { e.Comments = page; return e }
func (e entry) content(text string) entry {
	e.Content = feed.Text{Type: feed.HTML, Value: text}
	return e
}
func (e entry) file(address string) entry {
	e.Enclosures = append(e.Enclosures, feed.Enclosure{URL: address})
	return e
}

func replaced(from, to string) string { return strings.Replace(story, from, to, 1) }

func TestSame(t *testing.T) {
	const forecast = "Wind from the west at %d knots, with showers in the afternoon and a clear night to follow."
	report := func(knots string) entry { return site(strings.Replace(forecast, "%d", knots, 1)) }
	chinese := "从十一月起，每天的第一班渡轮推迟一小时开出。自行车免费上船，但船上的咖啡馆要到春天才重新营业。"
	for _, test := range []struct {
		name string
		a, b entry
		want bool
	}{
		{"other markup", site(story), planet("<p>" + story + "</p>"), true},
		{"a footer", site(story), planet(story + footer), true},
		{"a footer each", planet(story + " Share this with a friend."), planet(story + footer), true},
		{"one other word", site(story), planet(replaced("cafe", "bar")), true},
		{"an excerpt", site(story), planet(opening + "Bicycles […]"), true},
		{"an excerpt with a footer", site(story), planet(opening + "Bicycles travel […] Winter timetable is from Ferry."), true},
		{"an excerpt in Chinese", site(chinese), planet(chinese[:66] + "……"), true},
		{"the site's own summary", site(story), site("Early risers will have to wait."), true},
		{"the site's title alone", site(story), site(""), true},
		{"the site's excerpt and a planet's full text", site(opening + "…"), planet(story), true},
		{"the summary of a full text", site(opening), planet(opening).content(story), true},
		{"another section", site(story), site(story + footer).at("https://ferry.example/top/winter-timetable-70412"), true},
		{"a summary in another section", site(story), site("Later boats.").at("https://ferry.example/top/winter-timetable-70412"), true},
		{"a short link", site(story), site(story).at("https://ferry.example/?p=12"), true},
		{"one picture", site(`<img src="/a/1.png">`), planet(`<img src="https://ferry.example/a/1.png">`), true},
		{"an enclosure left out", site(story).file("https://a.example/1.mp3"), planet(story), true},
		{"a picture in two sizes", site(story).file("https://a.example/big.jpg"), planet(story).file("https://a.example/small.jpg"), true},

		{"another text", site(story), planet(remarks), false},
		{"another site's title alone", site(story), planet(""), false},
		{"a quotation with remarks", site(story), planet(opening + remarks), false},
		{"a long quotation with one remark", site(story), planet("<blockquote>" + story + "</blockquote>Shame."), false},
		{"remarks after the site's summary", site(opening), planet(opening + remarks), false},
		{"a few words of it", site(story), planet("From November"), false},
		{"two forums", planet("Comments").thread("https://planet.example/t/1"), in("https://b.example/", "Comments").thread("https://b.example/t/9"), false},
		{"one caption on two pictures", site(`Today <img src="1.png">`), planet(`Today <img src="2.png">`), false},
		{"two episodes", site(story).file("https://a.example/1.mp3"), planet(story).file("https://a.example/2.mp3"), false},
		{"two regions' reports at one address", report("12").at("https://ferry.example/weather"), report("30").at("https://ferry.example/weather"), false},
		{"two days' reports", report("12").day(1), planet(report("30").Summary.Value).day(2), false},
		{"two projects' releases", site("Bug fixes.").at("https://ferry.example/a/v1.2"), site("Bug fixes.").at("https://ferry.example/b/v1.2"), false},
		{"a notice that is given each week", site(story).day(1).at(link + "1"), site(story).day(8).at(link + "2"), false},
		{"two vacancies", site(story + " In Leeds.").at("https://ferry.example/jobs/70412"), site(story + " In Hull.").at("https://ferry.example/jobs/70413"), false},
	} {
		a, b := copies.Entry(test.a), copies.Entry(test.b)
		if got, back := copies.Same(a, b), copies.Same(b, a); got != test.want || back != test.want {
			t.Errorf("%s: got %t, and in reverse %t, want %t", test.name, got, back, test.want)
		}
	}
}

func TestSimilarTitles(t *testing.T) {
	for other, want := range map[string]bool{
		"Ines: Winter timetable for the ferry": true,
		"Winter timetable for the boat":        true,
		"The bells are back":                   false,
		"":                                     false,
	} {
		if got := copies.SimilarTitles("Winter timetable for the ferry", other); got != want {
			t.Errorf("%q: got %t, want %t", other, got, want)
		}
	}
}

func TestCovers(t *testing.T) {
	for _, test := range []struct {
		name        string
		seen, other entry
		want        bool
	}{
		{"the site's own", site(story), planet(replaced("free", "dear") + footer), true},
		{"a copy with a header and a footer", planet("Ines writes: " + story + footer), site(story + " More from the ferry."), true},
		{"an excerpt", planet(opening + "[…] Read on"), site(story), true},
		{"a copy with a typo", planet(replaced("printed", "prnited")), site(story), true},
		{"a copy with another word", planet(replaced("free", "dear")), site(story), false},
		{"a copy with a word put in", planet(replaced("travel", "never travel")), site(story), false},
		{"a copy with another first word", planet(replaced("From", "Until")), site(story), false},
		{"an enclosure that was not seen", site(story), site(story).file("https://a.example/1.mp3"), false},
	} {
		if got := copies.Covers(copies.Entry(test.seen), test.other.Entry); got != test.want {
			t.Errorf("%s: got %t, want %t", test.name, got, test.want)
		}
	}
}

func TestHasEdit(t *testing.T) {
	const addition = " Dogs must be kept on a lead at all times."
	for _, test := range []struct {
		name, copy, after string
		want              bool
	}{
		{"the same addition", story + addition, story + addition + footer, true},
		{"the same correction", replaced("spring", "Easter"), replaced("spring", "Easter") + footer, true},
		{"the same cut", opening, opening + footer, true},
		{"no edit", story, story + addition + footer, false},
		{"another edit", story + " Fares stay as they are.", story + addition + footer, false},
		{"only the first of two", story + addition, story + addition + " The last boat is cancelled today." + footer, false},
	} {
		if got := copies.HasEdit(site(test.copy).Entry, planet(story+footer).Entry, planet(test.after).Entry); got != test.want {
			t.Errorf("%s: got %t, want %t", test.name, got, test.want)
		}
	}
}

func TestRankOf(t *testing.T) {
	withID := func(e entry, id string) entry { e.ID = id; return e }
	ordered := []entry{
		site(opening).file("https://ferry.example/1.mp3"), withID(site(story), "tag:ferry.example,2024:1"), site(story), site(opening),
		withID(site(story), "https://other.example/1"), planet(story + story),
	}
	for i := 1; i < len(ordered); i++ {
		if copies.RankOf(ordered[i-1].Feed, ordered[i-1].Entry) >= copies.RankOf(ordered[i].Feed, ordered[i].Entry) {
			t.Errorf("entry %d does not rank before entry %d", i-1, i)
		}
	}
	for _, address := range []string{"https://ferry.example.evil.example/feed", "https://ferry.example@evil.example/feed", "https://guest.ferry.example/feed", "ingested"} {
		if got := copies.RankOf(address, site(story).Entry); got != copies.OffSite {
			t.Errorf("%s: got %d", address, got)
		}
	}
}
