package episode

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
)

func entryOf(t *testing.T, item string) model.Entry {
	t.Helper()
	parsed, err := feed.Parse([]byte(`<rss xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:psc="http://podlove.org/simple-chapters"
		xmlns:podcast="https://podcastindex.org/namespace/1.0"><channel><item><title>Bitterns</title>` + item + `</item></channel></rss>`))
	if err != nil {
		t.Fatal(err)
	}
	return model.Entry{Feed: "https://field.example/show/rss", Content: &parsed.Entries[0]}
}

func TestDescribe(t *testing.T) {
	for item, want := range map[string]model.Episode{
		``: {Artwork: "https://field.example/cover.png"},
		`<itunes:duration>1:02:05</itunes:duration><itunes:image href="41.png"/><podcast:chapters url="41.json"/>
		<podcast:transcript url="javascript:1"/><podcast:transcript url="/41.vtt" type="text/vtt" language="de"/>`: {
			Duration: 3725, Artwork: "https://field.example/show/41.png", HasChapters: true,
			Transcripts: []model.Transcript{{Address: "https://field.example/41.vtt", Type: "text/vtt", Language: "de"}},
		},
		`<itunes:image href="file:///41.png"/><podcast:chapters url="file:///41.json"/>`: {Artwork: "https://field.example/cover.png"},
	} {
		if diff := cmp.Diff(want, Describe(entryOf(t, item), "/cover.png")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", item, diff)
		}
	}
}

func TestChapters(t *testing.T) {
	want := []model.Chapter{{Title: "Dusk"}, {Start: 62.5, Title: "Rain on a roof", Link: "https://field.example/rain"}}
	inline := InlineChapters(entryOf(t, `<psc:chapters version="1.2"><psc:chapter start="soon" title="No time"/>
		<psc:chapter start="00:01:02.500" title="Rain on a roof" href="https://field.example/rain"/><psc:chapter start="0" title="Dusk" href="javascript:1"/></psc:chapters>`))
	linked, err := ParseChapters([]byte("\ufeff" + `{"version": "1.2.0", "chapters": [{"startTime": 30, "img": "a.png", "toc": false}, {"startTime": -1}, {"title": "No time"},
		{"startTime": "62.5", "title": "Rain on\n a roof", "url": "https://field.example/rain"}, {"startTime": 0, "title": "Dusk", "url": "javascript:1"}]}`))
	if diff := cmp.Diff([][]model.Chapter{want, want}, [][]model.Chapter{inline, linked}); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
	for _, file := range []string{"", "<html>", "{}", `{"chapters": 1}`} {
		if _, err := ParseChapters([]byte(file)); err == nil {
			t.Errorf("%q counts as a list of chapters", file)
		}
	}
}

func TestClock(t *testing.T) {
	for text, want := range map[string]string{"0": "0:00", " 62:05 ": "1:02:05", "1:02:05.9": "1:02:05", "125": "2:05"} {
		if parsed, err := ParseClock(text); err != nil || FormatClock(int(parsed/time.Second)) != want {
			t.Errorf("%q gives %v, %v, want %s", text, parsed, err, want)
		}
	}
	for _, text := range []string{"", "-1", "1:2:3:4", "NaN", "1e3", "1001:00:00", "1:"} {
		if parsed, err := ParseClock(text); err == nil {
			t.Errorf("%q gives %v", text, parsed)
		}
	}
}

func TestPlayer(t *testing.T) {
	const uuid = "9c9de5e8-0a1e-484a-b099-e80766180a6d"
	for link, want := range map[string]string{
		"https://www.youtube.com/watch?t=1&v=abcDEF123_-":    YouTubePlayer + "abcDEF123_-",
		"https://www.youtube.com/shorts/abcDEF123_-":         YouTubePlayer + "abcDEF123_-",
		"http://youtu.be/abcDEF123_-":                        YouTubePlayer + "abcDEF123_-",
		"https://tube.example/w/kkGMgK9ZtnKfYAgnEtQxbv":      "https://tube.example/videos/embed/kkGMgK9ZtnKfYAgnEtQxbv",
		"https://u:p@Tube.example:8443/videos/watch/" + uuid: "https://tube.example:8443/videos/embed/" + uuid,

		"https://www.youtube.com/watch?v=../../logout":      "",
		"https://www.youtube.com/@harbour":                  "",
		"https://youtube.com.example/watch?v=abcDEF123_-":   "",
		"https://wiki.example/w/Counterdisestabbishing":     "",
		"https://a.example;script-src/videos/watch/" + uuid: "",
		"javascript://tube.example/videos/watch/" + uuid:    "",
	} {
		if got := Player(link); got != want {
			t.Errorf("%s gives %q, want %q", link, got, want)
		}
	}
}
