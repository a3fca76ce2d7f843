package cli

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/idemfeed/idem/check"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/fetch"
)

func TestCheckOnline(t *testing.T) {
	var cover bytes.Buffer
	if err := png.Encode(&cover, image.NewPaletted(image.Rect(0, 0, 1400, 1400), color.Palette{color.White})); err != nil {
		t.Fatal(err)
	}
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		w.Header().Set("Content-Type", "audio/mpeg")
		switch name := r.URL.Path; {
		case name == "/cover.png":
			w.Header().Set("Content-Type", "image/png")
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(cover.Bytes()))
		case name == "/tracked.mp3":
			http.Redirect(w, r, "/spring.mp3", http.StatusFound)
		case name == "/missing.mp3", name == "/headless.mp3" && r.Method == http.MethodHead:
			http.NotFound(w, r)
		case name == "/whole.mp3":
			_, _ = w.Write(make([]byte, 1200))
		case name == "/longer.mp3":
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(make([]byte, 1300)))
		default:
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(make([]byte, 1200)))
		}
	}))
	defer server.Close()
	fixture, err := os.ReadFile("../../check/testdata/podcast.xml")
	if err != nil {
		t.Fatal(err)
	}
	podcast := strings.ReplaceAll(string(fixture), "https://example.org", server.URL)
	for name, want := range map[string]string{
		"spring": "valid rss-2.0\n", "tracked": "valid rss-2.0\n", "missing": "[unreachable]", "headless": "[no-head]",
		"whole": "[no-byte-ranges]", "longer": "has 1300 bytes, but the feed says 1200 [wrong-length]",
	} {
		cmd := exec.CommandContext(t.Context(), enginetest.Program(t, "idem"), "check", "--profile", "podcast", "--online", "-")
		cmd.Stdin = strings.NewReader(strings.Replace(podcast, "spring.mp3", name+".mp3", 1))
		output, err := cmd.CombinedOutput()
		if !strings.Contains(string(output), want) || (err == nil) != strings.HasPrefix(want, "valid") || strings.Count(string(output), "error:") > 1 {
			t.Errorf("%s: %v; want %s in\n%s", name, err, want, output)
		}
	}

	client := fetch.New(fetch.Options{})
	defer client.Close()
	requests.Store(0)
	report := check.Document([]byte(podcast), check.WithProfile(check.Podcast))
	if err := checkResources(t.Context(), client, &report, fetch.ReachPublic); err != nil || requests.Load() > 0 || len(report.Findings) != 2 {
		t.Errorf("a public feed made %d requests to a private server: %v, %v", requests.Load(), report.Findings, err)
	}
}
