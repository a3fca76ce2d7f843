package check_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"strings"
	"testing"

	"github.com/idemfeed/idem/check"
)

func TestPodcastLengths(t *testing.T) {
	podcast := check.WithProfile(check.Podcast)
	for text, longest := range map[string]string{"To the steps": strings.Repeat("é", 2000), "Spring tide": strings.Repeat("é", 255)} {
		expect(t, text, strings.Replace(fixture(t, "podcast.xml"), text, longest, 1), []check.Option{podcast}, "valid")
		expect(t, text, strings.Replace(fixture(t, "podcast.xml"), text, longest+"x", 1), []check.Option{podcast}, "error too-long")
	}
}

func TestResources(t *testing.T) {
	resources := check.Document([]byte(fixture(t, "podcast.xml")), check.WithProfile(check.Podcast)).Resources
	if len(resources) != 2 || resources[0].Line != 12 || resources[1].Line != 20 {
		t.Fatalf("got %+v", resources)
	}
	artwork, enclosure := resources[0], resources[1]
	failed := check.Answer{Err: errors.New("404")}
	audio := func(status int, mediaType string, length int64) check.Answer {
		return check.Answer{Status: status, Type: mediaType, Length: length}
	}
	picture := func(mediaType string, width, height int) check.Answer {
		var file bytes.Buffer
		m := image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{color.White})
		if mediaType == "image/jpeg" {
			_ = jpeg.Encode(&file, m, nil)
		} else {
			_ = png.Encode(&file, m)
		}
		return check.Answer{Status: 200, Type: mediaType, Length: int64(file.Len()), Body: file.Bytes()}
	}
	for _, c := range []struct {
		resource  check.Resource
		head, get check.Answer
		want      string
	}{
		{resource: enclosure, get: audio(206, "audio/mpeg", 1200)},
		{resource: enclosure, head: failed, get: failed, want: "error unreachable"},
		{resource: enclosure, head: failed, get: audio(206, "audio/mp3", -1), want: "error no-head"},
		{resource: enclosure, get: audio(200, "audio/mpeg", 1200), want: "error no-byte-ranges"},
		{resource: enclosure, get: audio(206, "text/html", 1200), want: "error wrong-media-type"},
		{resource: enclosure, get: audio(206, "application/octet-stream", 1200), want: "warning wrong-media-type"},
		{resource: enclosure, head: audio(200, "", 1300), get: audio(206, "audio/mpeg", -1), want: "error wrong-length"},
		{resource: artwork, get: picture("image/png", 1400, 1400)},
		{resource: artwork, get: picture("image/png", 1399, 1399), want: "error artwork"},
		{resource: artwork, get: picture("image/png", 1400, 1401), want: "error artwork"},
		{resource: artwork, get: picture("image/png", 3001, 3001), want: "error artwork"},
		{resource: artwork, get: picture("text/plain", 1400, 1400), want: "error wrong-media-type"},
		{resource: artwork, get: picture("image/jpeg", 8, 8), want: "error artwork, error artwork"},
		{resource: artwork, get: check.Answer{Status: 200, Body: []byte("<html>")}, want: "error artwork"},
	} {
		var got []string
		findings := c.resource.Check(c.head, c.get)
		for _, f := range findings {
			got = append(got, fmt.Sprint(f.Severity, " ", f.Rule))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("got %v, want %s", findings, c.want)
		}
	}
}
