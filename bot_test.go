package idem_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem"
	"github.com/idemfeed/idem/internal/enginetest"
)

// signingTransport adds a header to each request.
type signingTransport struct{}

func (signingTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("X-Signed", "yes")
	return http.DefaultTransport.RoundTrip(r)
}

func TestRequestsGoThroughOnesOwnClient(t *testing.T) {
	engine, origin := newEngine(t, idem.WithHTTPClient(&http.Client{Transport: signingTransport{}})), enginetest.NewOrigin(t)
	result(engine.Add(t.Context(), origin.Serve("/feed", enginetest.Atom("")), idem.Settings{}))
	if got := origin.Requests("/feed")[0].Get("X-Signed"); got != "yes" {
		t.Errorf("the header is %q", got)
	}
}

func TestAFeedsOwnIntervalComesBeforeTheEngines(t *testing.T) {
	engine, origin := newEngine(t, idem.WithInterval(2*time.Minute)), enginetest.NewOrigin(t)
	address := origin.Serve("/feed", enginetest.Atom(""))
	result(engine.Add(t.Context(), address, idem.Settings{Interval: new(time.Hour)}))
	result(engine.Sync(t.Context(), idem.SyncOptions{All: true}))
	if f := result(engine.Feeds(t.Context()))[0]; f.NextPoll.Sub(f.LastPoll).Round(time.Minute) != time.Hour {
		t.Errorf("the interval is %v", f.NextPoll.Sub(f.LastPoll))
	}
	if _, err := idem.Open(t.Context(), t.TempDir()+"/idem.db", idem.WithInterval(time.Second)); !errors.Is(err, idem.ErrInvalid) {
		t.Errorf("an interval of a second: %v", err)
	}
}

func TestAnEntryGivesSafeHTMLAndPlainText(t *testing.T) {
	engine, post := newEngine(t), enginetest.Post("blog.example", 0)
	post.Text = `<p onclick="steal()">Fish &amp; <a href="/chips">chips</a></p><script>steal()</script><p>Open late.</p>`
	poll := result(engine.Ingest(t.Context(), "blog", enginetest.Atom("", post), time.Time{}))
	entry := result(engine.Entry(t.Context(), poll.Rows[0].Key))
	if html := entry.HTML(); strings.Contains(html, "steal") || !strings.Contains(html, `href="https://blog.example/chips"`) {
		t.Errorf("the HTML is %s", html)
	}
	if text := entry.Text(); text != "Fish & chips\n\nOpen late." {
		t.Errorf("the text is %q", text)
	}
	if entry.Content = nil; entry.HTML()+entry.Text() != "" {
		t.Error("an entry without content has text")
	}
}

func TestAWrongQueryIsRefusedBeforeAnyChange(t *testing.T) {
	err := newEngine(t).ConsumeMatching(t.Context(), "bot", "title:/(/", func(idem.Change) error { return nil })
	if !errors.Is(err, idem.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestAFeedCanBeHiddenAndHaveAProxyAndACertificate(t *testing.T) {
	engine, origin := newEngine(t), enginetest.NewOrigin(t)
	secure := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		enginetest.ServeDocument(w, r, enginetest.Atom("", enginetest.Post("blog.example", 0)))
	}))
	defer secure.Close()
	hidden := result(engine.Add(t.Context(), secure.URL, idem.Settings{Hidden: new(true), Certificate: new(string(secure.Certificate().Raw))}))
	proxied := result(engine.Add(t.Context(), origin.Serve("/feed", enginetest.Atom("")), idem.Settings{Proxy: &origin.URL}))
	if !hidden.Hidden || !hidden.HasCertificate || proxied.Proxy != origin.URL {
		t.Errorf("the feeds are %+v and %+v", hidden, proxied)
	}
	for _, withHidden := range []bool{false, true} {
		listed := false
		for range engine.Entries(t.Context(), idem.Filter{Unread: true, Hidden: withHidden}) {
			listed = true
		}
		if listed != withHidden {
			t.Errorf("with Hidden %v, listed is %v", withHidden, listed)
		}
	}
}
