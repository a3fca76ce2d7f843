package feed_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/idemfeed/idem/feed"
)

func episode(t *testing.T, elements string) *feed.Entry {
	t.Helper()
	return &parse(t, inChannel("<item>"+elements+"</item>")).Entries[0]
}

func TestDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"3725": 3725 * time.Second, "62:05": 3725 * time.Second, "1:02:05.5": 3725500 * time.Millisecond,
		"1:2:3:4": 0, "soon": 0, "NaN": 0, "1:-5:0": 0, "99999999999999999999": 0,
	} {
		if got := episode(t, "<itunes:duration>"+text+"</itunes:duration>").Duration(); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
	if got := episode(t, `<media:group><media:content duration="90"/></media:group>`).Duration(); got != 90*time.Second {
		t.Errorf("Media RSS: got %v", got)
	}
}

func TestArtwork(t *testing.T) {
	const others = `<podcast:image href="banner" purpose="banner"/><podcast:image href="film" type="video/mp4"/><media:thumbnail url="thumbnail"/>`
	for elements, want := range map[string]string{
		"":     "",
		others: "thumbnail",
		others + `<podcast:image href="cover" purpose="social Artwork"/>`: "cover",
		`<podcast:image href="cover"/><itunes:image href="apple"/>`:       "apple",
	} {
		if got := episode(t, elements).Artwork(); got != want {
			t.Errorf("%s: got %q, want %q", elements, got, want)
		}
	}
	if got := parse(t, inChannel("<image><url>logo</url></image>")).Artwork(); got != "logo" {
		t.Errorf("the show's artwork is %q", got)
	}
}

// TestDecodeExtra reads an entry as it was stored before the model had Podcast.
func TestDecodeExtra(t *testing.T) {
	const space = `"space":"https://podcastindex.org/namespace/1.0","prefix":"podcast"`
	var stored feed.Entry
	err := json.Unmarshal([]byte(`{"extra":{"elements":[
		{`+space+`,"name":"transcript","attrs":[{"name":"url","value":"1.vtt"}]},
		{`+space+`,"name":"season","text":"2"},{`+space+`,"name":"season","text":"3"},{`+space+`,"name":"txt","text":"a"}]}}`), &stored)
	if err != nil {
		t.Fatal(err)
	}
	want := episode(t, `<podcast:transcript url="1.vtt"/><podcast:season>2</podcast:season><podcast:season>3</podcast:season><podcast:txt>a</podcast:txt>`)
	for range 2 {
		stored.DecodeExtra()
		if diff := cmp.Diff(want, &stored); diff != "" || stored.Podcast.Season.Number != 2 {
			t.Fatalf("(-parsed +stored):\n%s", diff)
		}
	}
}

func TestSoundbiteAtTheStartKeepsItsStartTime(t *testing.T) {
	f := &feed.Feed{Entries: []feed.Entry{{Podcast: &feed.Podcast{Soundbites: []feed.PodcastSoundbite{{Duration: 30}}}}}}
	if document, _ := write(t, f, feed.RSS20); !strings.Contains(string(document), `<podcast:soundbite duration="30" startTime="0"/>`) {
		t.Errorf("got %s", document)
	}
}
