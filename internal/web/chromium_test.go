package web_test

import (
	"encoding/binary"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/server"
)

const host = "harbour.example"

func serveHTML(page string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, page)
	}
}

func TestChromiumSubscribesByPageAddress(t *testing.T) {
	b, origin := newSite(t).newTab(), enginetest.NewOrigin(t)
	origin.Serve("/feed", enginetest.Atom("<title>Harbour News</title>", enginetest.Posts(host, 0, 3)...))
	page := origin.Handle("/", serveHTML(`<html><link rel="alternate" type="application/atom+xml" href="/feed">`))
	b.open("/")
	b.sees("h1", "Welcome")
	b.fill("[name=address]", page+kb.Enter)
	b.sees(".notice", "Subscribed. The feed brought 3 entries.")
	b.sees("#sidebar a", "Harbour News 3")
}

func TestChromiumFollowsAnImport(t *testing.T) {
	b, origin := startSite(t, server.Config{Role: server.All}).newTab(), enginetest.NewOrigin(t)
	release := make(chan struct{})
	slow := origin.Handle("/slow", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			enginetest.ServeDocument(w, r, enginetest.Atom("", enginetest.Post(host, 1)))
		case <-r.Context().Done():
		}
	})
	file := filepath.Join(t.TempDir(), "feeds.opml")
	b.check(os.WriteFile(file, []byte(opmlOf(enginetest.NewOrigin(t).URL+"/missing", slow, "ftp://bad.example")), 0o600))
	b.open("/subscribe")
	b.run(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{file}))
	b.click("[enctype] button")
	b.until(`document.querySelector("progress[max='2']")?.value === 1`)
	close(release)
	b.sees("p", "Every feed has had its first poll.")
	b.sees(".items", "404 Not Found")
	b.sees(".items", "ftp") // the bad line is still reported
}

func TestChromiumReadsByKeyboard(t *testing.T) {
	b, origin := newSite(t).newTab(), enginetest.NewOrigin(t)
	posts := enginetest.Posts(host, 0, 5)
	posts[3].Link = origin.Handle("/original", serveHTML("The original"))
	keys := b.ingest("Harbour News", posts...)
	b.open("/")

	b.keys("jmjjks")
	b.sees("[aria-current]", "Unread 4")
	b.sees("#sidebar a", "Starred 1")
	if !b.entry(keys[0]).Read || !b.entry(keys[1]).Starred {
		t.Fatal("m and s marked other entries than those selected")
	}
	b.keysTo("o", posts[1].Title)
	b.sees("[aria-current]", "Unread 3")
	b.keysTo("j", posts[2].Title)
	b.sees("[aria-current]", "Unread 2")
	b.keysTo("k", posts[1].Title) // though it has left the unread list
	b.keys("m")
	b.sees("[aria-current]", "Unread 3")
	b.keysTo("u", "Unread")

	b.sees(".row.selected", posts[1].Title)
	b.keys("jjv")
	b.eventually("the original is opened and marked", func() bool { return len(origin.Requests("/original")) > 0 && b.entry(keys[3]).Read })
	if referrer := origin.Requests("/original")[0].Get("Referer"); referrer != "" {
		t.Errorf("the publisher was told the referrer %s", referrer)
	}

	b.keys("A")
	b.sees(".notice", "Marked 2 entries as read.")
	b.keys("z")
	b.sees("[aria-current]", "Unread 2")
	b.keysTo("gs", "Starred")
	evaluate[bool](b, `document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "о", code: "KeyJ", bubbles: true}))`)
	b.sees(".row.selected", posts[1].Title) // by a Russian keyboard
	b.keys("?")
	b.sees("dialog", "Star or unstar")
}

func TestChromiumSearches(t *testing.T) {
	b := newSite(t).newTab()
	posts := enginetest.Posts(host, 0, 3)
	posts[1].Text = "明日は東京都で会議です。"
	b.ingest("Harbour News", posts...)
	b.open("/")
	b.keysTo("/東京"+kb.Enter, "Search")
	b.sees(".row mark", "東京")
	if rows := evaluate[int](b, `document.querySelectorAll(".row").length`); rows != 1 {
		t.Errorf("the search found %d entries, want 1", rows)
	}
}

func TestChromiumSeesADifferenceSplitsAndMerges(t *testing.T) {
	b := newSite(t).newTab()
	post := enginetest.Post(host, 1)
	text := post.Text
	post.Text = text + "<p>It leaves at noon.</p>"
	key := b.ingest("Harbour News", post)[0]
	b.check(b.engine.Mark(t.Context(), library.Read, key))
	post.ID, post.Text = "moved", text+"<p>It leaves at dusk.</p>"
	b.ingest("Harbour News", post)

	b.open("/updated")
	b.click(".row h2 a")
	b.sees(".changed del", "noon")
	b.sees(".changed ins", "dusk")
	b.sees(".decisions", "changed")
	b.eventually("the edit counts as seen", func() bool { return !b.entry(key).Updated })

	b.click("button[name=revision][value='2']")
	b.sees(".notice", "Split off.")
	b.sees(".text", "dusk")
	b.open(entryPath(key))
	b.sees(".text", "noon")

	b.click("#history a[href$='/merge']")
	b.click(".candidates a")
	b.sees(".difference ins", "dusk")
	b.click("button[name=with]")
	b.sees(".notice", "Merged.")
	b.sees(".revisions ins", "dusk")
	if merged := b.entry(key + 1); merged.Key != key {
		t.Errorf("the split entry resolves to %d, want %d", merged.Key, key)
	}
}

func TestChromiumLogsInUnderASubPath(t *testing.T) {
	base := must(frontend.ParseBase("http://127.0.0.1/news"))
	b := startSite(t, server.Config{Role: server.Web, Password: "low tide", Base: base}).newTab()
	post := enginetest.Post(host, 1)
	key := b.ingest("Harbour News", post)[0]
	b.open(entryPath(key))
	b.fill("[name=username]", "idem")
	b.fill("[name=password]", "high tide"+kb.Enter)
	b.sees(".problem", "The name or the password is wrong.")
	b.fill("[name=password]", "low tide"+kb.Enter)
	b.sees("h1", post.Title)
	b.eventually("the script marks it", func() bool { return b.entry(key).Read })
	if cookies := evaluate[string](b, "document.cookie"); cookies != "" {
		t.Errorf("a script can read the cookie %s", cookies)
	}
	b.open("/settings")
	b.click("[action$='/logout'] button")
	b.sees("h1", "Log in")
	b.open("/")
	b.sees("h1", "Log in")
}

func TestChromiumReadsOnAPhoneWithoutScript(t *testing.T) {
	b := newSite(t).newTab()
	posts := enginetest.Posts(host, 0, 2)
	posts[0].Text = fmt.Sprintf("<pre>%0300d</pre><p>%0300d</p><table><tr><td>%0300d</table>", 1, 2, 3)
	keys := b.ingest("Harbour News", posts...)
	must(chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))
	b.run(chromedp.EmulateViewport(360, 700, chromedp.EmulateMobile))
	b.open("/")
	b.click(".topbar button")
	b.click("#sidebar a[href='/all']")
	b.sees("h1", "All entries")
	b.click(".row h2 a")
	b.sees("h1", posts[0].Title)
	if width := evaluate[int](b, "document.documentElement.scrollWidth"); width > 360 {
		t.Errorf("the page is %d pixels wide on a screen of 360", width)
	}
	b.click(".entry-done button")
	b.sees("h1", posts[1].Title)
	if !b.entry(keys[0]).Read || b.entry(keys[1]).Read {
		t.Error("only the entry that was done with should be read")
	}
}

// silence returns a silent WAV file.
func silence(seconds uint32) []byte {
	const rate = 8000
	size := seconds * rate
	header := struct {
		RIFF               [4]byte
		Size               uint32
		Format             [8]byte
		FormatSize         uint32
		Encoding, Channels uint16
		Rate, ByteRate     uint32
		Align, Bits        uint16
		Data               [4]byte
		DataSize           uint32
	}{[4]byte([]byte("RIFF")), 36 + size, [8]byte([]byte("WAVEfmt ")), 16, 1, 1, rate, rate, 1, 8, [4]byte([]byte("data")), size}
	return append(must(binary.Append(nil, binary.LittleEndian, header)), make([]byte, size)...)
}

func TestChromiumSendsNoReferrerForAPicture(t *testing.T) {
	b, origin := newSite(t).newTab(), enginetest.NewOrigin(t)
	post := enginetest.Post(host, 1)
	post.Text = `<img src="` + origin.URL + `/picture">`
	b.open(entryPath(b.ingest("Field Recordings", post)[0]))
	b.eventually("the picture is asked for", func() bool { return len(origin.Requests("/picture")) > 0 })
	equal(t, "referrer", origin.Requests("/picture")[0].Get("Referer"), "")
}
