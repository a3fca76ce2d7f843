package web_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/server"
)

func TestChromiumShowsAFailingFeed(t *testing.T) {
	b, origin := newSite(t).newTab(), enginetest.NewOrigin(t)
	for i := range 21 { // so that folders are closed
		b.ingest(fmt.Sprint("Site ", i))
	}
	address := origin.Serve("/feed", enginetest.Atom("", enginetest.Post(host, 1)))
	must(b.engine.Add(t.Context(), address, model.Settings{Folders: &[]string{"Local/Port"}}))
	b.run(chromedp.EmulateViewport(360, 700, chromedp.EmulateMobile))
	b.open("/feeds")
	equal(t, "marks while all is well", evaluate[int](b, `document.querySelectorAll(".trouble").length`), 0)

	origin.Handle("/feed", nil)
	b.keys("r")
	b.sees(".notice", "1 feed could not be read.")
	b.sees(".topbar .trouble", "")
	b.click(".topbar button")
	b.sees("#sidebar a:has(.trouble)", "Local")
	b.sees("#sidebar a", "1 failing")
}

func TestChromiumShowsTheNewPollAfterANewPassword(t *testing.T) {
	b, origin := newSite(t).newTab(), enginetest.NewOrigin(t)
	needs := func(password string) string {
		return origin.Handle("/feed", func(w http.ResponseWriter, r *http.Request) {
			if user, given, _ := r.BasicAuth(); user != "me" || given != password {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			enginetest.ServeDocument(w, r, enginetest.Atom("", enginetest.Post(host, 1)))
		})
	}
	must(b.engine.Add(t.Context(), needs("low tide"), model.Settings{Credentials: &model.Credentials{Username: "me", Password: "low tide"}}))
	needs("high tide")
	b.get("/feeds/1").press("Poll now").says("The last poll failed.")

	b.open("/feeds/1/edit")
	evaluate[bool](b, `document.querySelector("details:has([name=feed_password])").open = true`)
	b.fill("[name=feed_password]", "high tide"+kb.Enter) // and no user name
	b.sees(".notice", "Saved.")
	equal(t, "signs of trouble", evaluate[int](b, `document.querySelectorAll("main .problem, .trouble").length`), 0)
}

func TestChromiumShowsAFailingHook(t *testing.T) {
	b, receiver := startSite(t, server.Config{Role: server.All}).newTab(), enginetest.NewOrigin(t)
	b.ingest("Harbour News", enginetest.Post(host, 0))
	b.get("/sharing").press("Add webhook", "address", receiver.URL+"/hook")
	b.ingest("Harbour News", enginetest.Post(host, 1))
	b.eventually("the hook fails", func() bool { return must(b.engine.Webhooks.List(t.Context(), b.engine.Library))[0].Failures > 0 })
	b.run(chromedp.EmulateViewport(360, 700, chromedp.EmulateMobile))
	b.open("/")
	b.sees(".topbar .trouble", "")
	b.click(".topbar button")
	b.sees("#sidebar a", "1 webhook is failing")

	b.click("#sidebar a.bad")
	b.sees("[action$='/retry'] button", "") // first, or the server's own retry may remove the button
	receiver.Handle("/hook", func(http.ResponseWriter, *http.Request) {})
	b.click("[action$='/retry'] button")
	b.sees("main", "last delivery")
	equal(t, "signs of trouble", evaluate[int](b, `document.querySelectorAll(".bad, .trouble").length`), 0)
}

// denyEveryName answers a DNS query, framed as for TCP, with "no such name".
func denyEveryName(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	go func() {
		defer server.Close()
		message := make([]byte, 1024)
		if n, err := server.Read(message); err == nil {
			message[4], message[5] = 0x85, 0x83 // an authoritative response with the code NXDOMAIN
			_, _ = server.Write(message[:n])
		}
	}()
	return client, nil
}

func TestANameThatDoesNotResolve(t *testing.T) {
	system := net.DefaultResolver
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: denyEveryName}
	t.Cleanup(func() { net.DefaultResolver = system })
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		t.Setenv(name, "")
	}
	s := newSite(t)
	s.get("/subscribe").press("Subscribe", "address", "harbour.invalid").hasStatus(http.StatusUnprocessableEntity).says("harbour.invalid", "no such name")
	s.upload(opmlOf("https://harbour.invalid/feed"))
	s.get("/feeds").press("Poll all now").says("1 feed could not be read.", "no such name")
}
