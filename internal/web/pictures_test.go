package web_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/picture"
	"github.com/idemfeed/idem/internal/server"
)

// servePicture answers with a picture 7 pixels wide, under a type that says nothing.
func servePicture(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/octet-stream")
	_ = png.Encode(w, image.NewGray(image.Rect(0, 0, 7, 7)))
}

// subscribe subscribes to a feed on an origin, and returns the key of its last entry.
func (s *site) subscribe(origin *enginetest.Origin, head string, items ...enginetest.Item) model.Key {
	must(s.engine.Add(s.Context(), origin.Serve("/feed", enginetest.Atom("<title>Field Recordings</title>"+head, items...)), model.Settings{}))
	return must(s.engine.LastKey(s.Context()))
}

// pictureSources returns the address of each picture in the main part.
func (d *document) pictureSources() (sources []string) {
	for _, n := range elements(d.main(), "img") {
		sources = append(sources, valueOf(n, "src"))
	}
	return sources
}

// load asks for an address without the login's cookie, as an app would.
func (s *site) load(address string, headers ...string) *document {
	anonymous := *s
	anonymous.client = &http.Client{Transport: s.client.Transport}
	request := must(http.NewRequest(http.MethodGet, address, nil))
	if len(headers) == 2 {
		request.Header.Set(headers[0], headers[1])
	}
	return anonymous.do(request)
}

// askAsApp logs in to the Google Reader API, and decodes the answer to one call.
func (s *site) askAsApp(call string, answer any) {
	_, token, _ := strings.Cut(s.post("/accounts/ClientLogin", url.Values{"Email": {"idem"}, "Passwd": {"low tide"}}).source, "Auth=")
	body := s.load(s.url+"/reader/api/0/"+call, "Authorization", "GoogleLogin auth="+strings.TrimSpace(token)).hasStatus(http.StatusOK).source
	s.check(json.Unmarshal([]byte(body), answer))
}

func TestInsecurePicturesComeThroughAServerWithTLS(t *testing.T) {
	s, origin := behindTLS(t, server.Config{Role: server.Web}), enginetest.NewOrigin(t)
	post := enginetest.Post(host, 1)
	post.Text = fmt.Sprintf(`<img src="%s"><img src="https://harbour.example/a.png"><img src="%s"><img src="%s"><img src="%s">`,
		origin.Handle("/picture", servePicture),
		origin.Handle("/page", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "image/png")
			fmt.Fprint(w, "<html><script>ran=1</script>")
		}),
		origin.Handle("/huge", func(w http.ResponseWriter, r *http.Request) {
			servePicture(w, r)
			_, _ = w.Write(make([]byte, 16<<20))
		}),
		origin.Handle("/drawing", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "image/svg+xml")
			fmt.Fprint(w, `<svg xmlns="http://www.w3.org/2000/svg"><script>ran=1</script></svg>`)
		}))
	sources := s.get(entryPath(s.subscribe(origin, "", post))).pictureSources()

	served := s.load(sources[0]).hasStatus(http.StatusOK)
	equal(t, "through the server", strings.HasPrefix(sources[0], s.url+picture.Prefix), true)
	equal(t, "type", served.Header.Get("Content-Type"), "image/png")
	equal(t, "width", must(png.DecodeConfig(bytes.NewReader([]byte(served.source)))).Width, 7)
	equal(t, "a secure picture", sources[1], "https://harbour.example/a.png")
	s.load(sources[2]).hasStatus(http.StatusBadGateway)
	s.load(sources[3]).hasStatus(http.StatusBadGateway)
	equal(t, "a drawing is in a sandbox", strings.Contains(s.load(sources[4]).hasStatus(http.StatusOK).Header.Get("Content-Security-Policy"), "sandbox"), true)

	// The signature covers the address and the feed.
	signature, other := sources[0][:strings.LastIndex(sources[0], "/")], sources[4][strings.LastIndex(sources[4], "/"):]
	s.load(signature + other).hasStatus(http.StatusNotFound)
	s.load(strings.Replace(sources[0], "/1/", "/2/", 1)).hasStatus(http.StatusNotFound)

	var stream struct {
		Items []struct{ Summary struct{ Content string } }
	}
	s.askAsApp("stream/contents/user/-/state/com.google/reading-list?output=json", &stream)
	equal(t, "an app gets the same address", strings.Contains(stream.Items[0].Summary.Content, sources[0]), true)
}

func TestOnlyAPrivateFeedsPicturesMayHavePrivateAddresses(t *testing.T) {
	s, origin := startSite(t, server.Config{Role: server.Web, Pictures: picture.All}), enginetest.NewOrigin(t)
	post := enginetest.Post(host, 1)
	post.Text = `<img src="` + origin.Handle("/picture", servePicture) + `">`
	post.XML = `<link rel="enclosure" href="` + origin.URL + `/1.mp3"/><chapters xmlns="https://podcastindex.org/namespace/1.0" url="` + origin.URL + `/chapters"/>`
	page := entryPath(s.ingest("Harbour News", post)[0])
	s.load(s.get(page).pictureSources()[0]).hasStatus(http.StatusBadGateway)
	s.get(page + "/chapters").hasStatus(http.StatusUnprocessableEntity).says("private")
	equal(t, "requests", len(origin.Requests("/picture"))+len(origin.Requests("/chapters")), 0)
}

func TestChromiumLoadsAllPicturesThroughTheServerOnRequest(t *testing.T) {
	b, origin := newSite(t).newTab(), enginetest.NewOrigin(t)
	post := enginetest.Post(host, 1)
	address := origin.Handle("/picture", servePicture)
	post.Text = `<img src="` + address + `" srcset="` + address + `?large 1x">`
	page := entryPath(b.subscribe(origin, "", post))
	equal(t, "by default", b.get(page).pictureSources(), []string{address})

	b.get("/settings").press("Save", "pictures", "server")
	b.open(page)
	b.until(`document.querySelector(".text img").naturalWidth === 7`)
	for _, request := range origin.Requests("/picture") {
		if agent := request.Get("User-Agent"); strings.Contains(agent, "Chrome") {
			t.Errorf("the publisher was asked by %s", agent)
		}
	}
}

func TestChromiumShowsASiteIcon(t *testing.T) {
	s, origin := startSite(t, server.Config{Role: server.All, Password: "low tide"}), enginetest.NewOrigin(t)
	origin.Handle("/favicon.ico", servePicture)
	s.subscribe(origin, "", enginetest.Post(host, 1))
	s.eventually("the icon is stored", func() bool { return s.feed(1).Icon != "" })
	var list struct{ Subscriptions []struct{ IconURL string } }
	s.askAsApp("subscription/list?output=json", &list)
	equal(t, "an app's icon", s.load(list.Subscriptions[0].IconURL).hasStatus(http.StatusOK).Header.Get("Content-Type"), "image/png")
	s.load(s.url + model.IconPrefix).hasStatus(http.StatusNotFound)

	b := s.newTab()
	b.open("/")
	b.fill("[name=username]", "idem")
	b.fill("[name=password]", "low tide\r")
	b.until(`document.querySelector("#sidebar .site-icon")?.naturalWidth === 7 && document.querySelector(".row .site-icon").naturalWidth === 7`)
	equal(t, "requests to the site", len(origin.Requests("/favicon.ico")), 1)
}
