package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/server"
)

// submitTwice sends a form as a double click does when the server is slow: the
// browser sends two requests, and shows the second answer.
func (b *tab) submitTwice(button string) {
	b.Helper()
	evaluate[bool](b, `(async button => {
		await fetch(button.form.getAttribute("action"), {method: "POST", body: new URLSearchParams(new FormData(button.form, button))});
		button.click();
		return true;
	})(document.querySelector(`+"`"+button+"`"+`))`)
}

func TestChromiumRepeatsNothing(t *testing.T) {
	b, receiver := newSite(t).newTab(), enginetest.NewOrigin(t)
	post := enginetest.Post(host, 1)
	key := b.ingest("Harbour News", post)[0]
	post.Text += "<p>Corrected on Monday.</p>"
	b.ingest("Harbour News", post)
	const secret = `document.querySelector(".fresh .secret").value`

	b.open("/settings")
	b.fill("[action='/tokens'] [name=name]", "phone")
	b.submitTwice("[action='/tokens'] button")
	b.sees(".fresh", "token")
	shown := evaluate[string](b, secret)
	b.run(chromedp.Reload())
	equal(t, "the token after a reload", evaluate[string](b, secret), shown)
	must(b.engine.Accounts.Authenticate(t.Context(), shown, "", model.ForAPI))
	equal(t, "tokens", len(must(b.engine.Accounts.Tokens(t.Context(), model.OwnerID, model.ForAPI))), 1)

	b.open("/sharing")
	b.fill("[action='/hooks'] [name=address]", receiver.URL)
	b.submitTwice("[action='/hooks'] button")
	b.sees("main", receiver.URL)
	b.until(`document.querySelector("[action$='/remove']")`)
	b.run(chromedp.Reload())
	equal(t, "hooks", len(must(b.engine.Webhooks.List(t.Context(), b.engine.Library))), 1)

	b.submitTwice("[action='/shares'] button")
	b.until(`document.querySelector("[action^='/shares/']")`)
	equal(t, "shares", len(must(b.engine.Outputs.Shares(t.Context(), b.engine.Library))), 1)

	b.open(entryPath(key))
	b.submitTwice("button[name=revision][value='2']")
	b.sees(".notice", "Split off.")
	b.sees(".text", "Corrected on Monday.")
}

func TestConcurrentRepeatsRunOnce(t *testing.T) {
	s := newSite(t)
	form := s.get("/settings")
	secrets := make(chan string)
	for range 5 {
		go func() { secrets <- form.press("Make a token", "name", "phone").secret() }()
	}
	first := <-secrets
	for range 4 {
		equal(t, "secret", <-secrets, first)
	}
	if other := s.get("/settings").press("Make a token", "name", "phone").secret(); other == first {
		t.Error("the same form of a new page made no new token")
	}
}

func TestAnotherNodeRefusesARepeat(t *testing.T) {
	first := newSite(t)
	second := startNode(t, first.engine, server.Config{Role: server.Web})
	fields := url.Values{"name": {"phone"}, "once": {"from the page"}}
	first.post("/tokens", fields).says("Your new token")
	second.post("/tokens", fields).hasStatus(http.StatusConflict).says("sent before")
	equal(t, "tokens", len(must(first.engine.Accounts.Tokens(t.Context(), model.OwnerID, model.ForAPI))), 1)
}

func TestChromiumAsksBeforeItRevokesRemovesOrReplaces(t *testing.T) {
	b := newSite(t).newTab()
	views := func() []model.View { return must(b.engine.Views(t.Context())) }
	saved := []model.View{{Name: "Tides", Query: "tide"}}
	b.check(b.engine.SaveView(t.Context(), saved[0]))

	b.open("/rules")
	b.fill("#new-view [name=name]", "Tides")
	b.fill("#new-view [name=q]", "ebb"+kb.Enter)
	b.sees(".question", "Tides")
	b.click("[data-back]")
	b.until(`document.querySelector("#new-view [name=q]")?.value === "ebb"`) // Cancel keeps what was typed
	b.click("[action='/views/remove'] button")
	b.sees(".question", "Tides")
	equal(t, "views before agreeing", views(), saved)
	b.click(".question button")
	b.sees(".notice", "Removed.")
	equal(t, "views", len(views()), 0)

	b.get("/settings").press("Make a token", "name", "phone")
	b.open("/settings")
	b.click("[action$='/revoke'] button")
	b.sees(".question", "phone")
	b.click(".question button")
	b.sees(".notice", "Revoked.")
}

// TestEveryRefusedFormKeepsItsText sends each form that has a text field with a
// value in every field that nothing accepts, so that new forms are tried too.
func TestEveryRefusedFormKeepsItsText(t *testing.T) {
	s, origin := startSite(t, server.Config{Role: server.Web, Password: "low tide"}), enginetest.NewOrigin(t)
	s.get("/").press("Log in", "username", "idem", "password", "low tide")
	s.subscribe(origin, "", enginetest.Post(host, 1))
	s.check(s.engine.Refile(t.Context(), 1, []string{"Local"}, nil))
	s.engine.AddAccount(t, "ana")
	typed := "x://(is:\a" + strings.Repeat("a", 5000)
	refused := 0
	for _, path := range []string{"/subscribe", "/feeds/1/edit", "/feeds?folder=Local", "/rules", "/settings", "/sharing", "/account", "/users", "/users/2"} {
		page := s.get(path).hasStatus(http.StatusOK)
		for _, form := range elements(page.main(), "form") {
			fields, texts := url.Values{}, 0
			for _, n := range elements(form, "input", "textarea") {
				switch kind := valueOf(n, "type"); {
				case kind == "hidden":
					fields.Add(valueOf(n, "name"), valueOf(n, "value"))
				case kind == "" || kind == "password" && valueOf(n, "autocomplete") != "current-password":
					fields.Add(valueOf(n, "name"), typed)
					texts++
				}
			}
			if texts == 0 || valueOf(form, "method") != "post" {
				continue
			}
			if answer := s.do(formRequest(page.resolve(valueOf(form, "action")), fields)); answer.StatusCode >= http.StatusBadRequest {
				refused++
				if kept := strings.Count(answer.source, `value="`+typed) + strings.Count(answer.source, typed+"</textarea>"); kept < texts {
					t.Errorf("%s keeps %d of its %d texts", valueOf(form, "action"), kept, texts)
				}
			}
		}
	}
	if refused < 8 {
		t.Errorf("only %d forms were refused", refused)
	}
}

func TestAFormCanBeSentAgainAfterAnotherOrARefusal(t *testing.T) {
	s, origin := newSite(t), enginetest.NewOrigin(t)
	form := s.get("/subscribe")
	form.press("Subscribe", "address", origin.URL+"/feed").hasStatus(http.StatusUnprocessableEntity)
	origin.Serve("/feed", enginetest.Atom("", enginetest.Post(host, 1)))
	form.press("Subscribe", "address", origin.URL+"/feed").says("Subscribed.")
	form = s.get("/feeds/1/edit")
	for _, title := range []string{"One", "Two", "One"} {
		form.press("Save", "title", title)
		equal(t, "title", s.feed(1).Title, title)
	}
}

func TestChromiumKeepsWhatWasTyped(t *testing.T) {
	b, origin := newSite(t).newTab(), enginetest.NewOrigin(t)
	value := func(selector string) string {
		return evaluate[string](b, "document.querySelector(`"+selector+"`).value")
	}
	b.ingest("Harbour News", enginetest.Post(host, 1))
	b.check(b.engine.Refile(t.Context(), 1, []string{"Local"}, nil))

	b.open("/subscribe")
	b.click("[action='/subscribe'] details:has([name=feed_user]) > summary")
	b.fill("[name=feed_user]", "me")
	b.fill("[name=feed_password]", `low "tide"`)
	b.fill("[name=address]", origin.URL+"/missing"+kb.Enter)
	b.sees(".problem", "404")
	equal(t, "fields", []string{value("[name=address]"), value("[name=feed_user]"), value("[name=feed_password]")},
		[]string{origin.URL + "/missing", "me", `low "tide"`})
	b.sees("label", "User name") // its details element is open

	b.open("/sharing")
	const scope = "[action='/hooks'] [name=scope]"
	chosen := evaluate[string](b, "(s => s.value = [...s.options].find(o => o.text.includes('Local')).value)(document.querySelector(`"+scope+"`))")
	b.fill("[action='/hooks'] [name=address]", "ftp://x"+kb.Enter)
	b.sees(".problem", "http")
	equal(t, "the hook's scope", value(scope), chosen)
	equal(t, "the other form's scope", value("[action='/shares'] [name=scope]"), "")

	b.check(b.engine.Refile(t.Context(), 1, nil, []string{"Local"}))
	evaluate[bool](b, `document.querySelector(".problem").hidden = true`)
	b.click("[action='/hooks'] button")
	b.sees("main .problem", "")
	equal(t, "a scope that has gone", value(scope), chosen)
}
