package web_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
)

func (s *site) played(key model.Key) int {
	return must(s.engine.Episode(s.Context(), s.entry(key))).Played
}

func TestChromiumPlaysAPodcast(t *testing.T) {
	b, origin := newSite(t).newTab(), enginetest.NewOrigin(t)
	origin.Handle("/episode.wav", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(silence(90)))
	})
	origin.Serve("/chapters", []byte(`{"chapters": [{"startTime": 0, "title": "Dusk"}, {"startTime": 62, "title": "<b>Rain</b>"}]}`))
	origin.Handle("/cover", servePicture)
	post := enginetest.Post(host, 1)
	post.XML = strings.ReplaceAll(`<link rel="enclosure" type="application/octet-stream" href="ORIGIN/episode.wav"/><itunes:duration>1:30</itunes:duration>
		<chapters xmlns="https://podcastindex.org/namespace/1.0" url="ORIGIN/chapters"/>
		<transcript xmlns="https://podcastindex.org/namespace/1.0" url="ORIGIN/words" type="text/html"/>`, "ORIGIN", origin.URL)
	key := b.subscribe(origin, `<itunes:image href="/cover"/>`, post)
	const audio = `document.querySelector("audio")`

	b.get("/").says("audio, 2 min")
	b.open(entryPath(key))
	b.sees(".episode a[href$='/words']", "Transcript")
	b.until(`document.querySelector(".artwork").naturalWidth === 7`)
	equal(t, "requests before playing", len(origin.Requests("/episode.wav"))+len(origin.Requests("/chapters")), 0)

	evaluate[bool](b, `(menu => (menu.value = "0.75", menu.dispatchEvent(new Event("change"))))(document.querySelector(".episode select"))`)
	b.click("#chapters summary")
	b.sees(".chapters button", "1:02<b>Rain</b>")
	b.click(".chapters li:last-child button")
	b.until(audio + `.duration === 90 && ` + audio + `.currentTime > 62 && ` + audio + `.playbackRate === 0.75`)
	evaluate[int](b, `(`+audio+`.pause(), `+audio+`.currentTime = 40)`)
	b.eventually("the position is saved", func() bool { return b.played(key) == 40 })
	for _, path := range []string{"/episode.wav", "/cover"} {
		equal(t, "the referrer for "+path, origin.Requests(path)[0].Get("Referer"), "")
	}

	// Another browser plays on, first while this page is open.
	b.check(b.engine.SetPlayed(t.Context(), key, 55*time.Second))
	evaluate[bool](b, `dispatchEvent(new Event("focus"))`)
	b.until(audio + `.currentTime === 55`)
	b.check(b.engine.SetPlayed(t.Context(), key, 89*time.Second))
	b.open(entryPath(key))
	b.until(audio + `.currentTime === 89 && ` + audio + `.playbackRate === 0.75`)
	b.click(".meta time") // a page may play sound only after a user gesture
	evaluate[bool](b, audio+`.play().then(() => true)`)
	b.eventually("the end sets it back to the start", func() bool { return b.played(key) == 0 })

	b.get(entryPath(key)).follow("List the chapters").says("1:02 <b>Rain</b>")
}

func TestThePositionBelongsToOneAccountAndSurvivesAMerge(t *testing.T) {
	s, posts := newSite(t), enginetest.Posts(host, 0, 2)
	keys := s.ingest("Field Recordings", posts...)
	s.check(s.engine.SetPlayed(t.Context(), max(keys[0], keys[1]), time.Minute))
	if err := s.engine.AddAccount(t, "ana").SetPlayed(t.Context(), keys[0], time.Second); err == nil {
		t.Error("an account set the position of an entry that it does not have")
	}
	equal(t, "after a merge", s.played(must(s.engine.Merge(t.Context(), keys[0], keys[1]))), 60)
}

func TestChromiumLoadsAVideoSiteOnlyAfterAClick(t *testing.T) {
	b, tube := newSite(t).newTab(), enginetest.NewOrigin(t)
	const id = "kkGMgK9ZtnKfYAgnEtQxbv"
	const media = `<group xmlns="http://search.yahoo.com/mrss/"><content url="%s" type="%s"/><thumbnail url="%s"/></group>`
	tube.Handle("/videos/embed/"+id, serveHTML("The player"))
	peerTube, youTube := enginetest.Post(host, 1), enginetest.Post(host, 2)
	peerTube.Link, peerTube.Text = tube.URL+"/w/"+id, `<img src="`+tube.URL+`/thumbnail"> A film`
	peerTube.XML = fmt.Sprintf(media, tube.URL+"/film.mp4", "video/mp4", tube.URL+"/thumbnail")
	youTube.Link = "https://www.youtube.com/watch?v=abcDEF123_-"
	youTube.XML = fmt.Sprintf(media, "https://www.youtube.com/v/abcDEF123_-", "application/x-shockwave-flash", "https://i1.ytimg.com/vi/abcDEF123_-/hq.jpg")
	keys := b.ingest("Harbour Films", peerTube, youTube)

	page := b.get(entryPath(keys[1])).says("Nothing is loaded from YouTube").omits("Attached")
	equal(t, "pictures", strings.Join(page.pictureSources(), ""), "")
	equal(t, "frames are allowed", strings.HasSuffix(page.Header.Get("Content-Security-Policy"), "frame-src https://www.youtube-nocookie.com"), true)

	b.open(entryPath(keys[0]))
	b.sees(".embed", "Play the video")
	equal(t, "what the page has loaded from there", evaluate[int](b, `performance.getEntriesByType("resource").filter(r => r.name.startsWith("`+tube.URL+`")).length`), 0)
	equal(t, "requests", len(tube.Requests("/thumbnail"))+len(tube.Requests("/film.mp4"))+len(tube.Requests("/videos/embed/"+id)), 0)
	b.click(".embed")
	b.eventually("the player is loaded", func() bool { return len(tube.Requests("/videos/embed/"+id)) == 1 })
	b.sees("h1", peerTube.Title)
	equal(t, "referrer", tube.Requests("/videos/embed/" + id)[0].Get("Referer"), "")
}
