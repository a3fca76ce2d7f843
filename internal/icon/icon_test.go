package icon_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

const gif = "GIF89a"

type fixture struct {
	*testing.T
	*enginetest.Engine
	origin *enginetest.Origin
	now    time.Time
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, origin: enginetest.NewOrigin(t), now: time.Now()}
	f.Engine = enginetest.Open(t, enginetest.Database(t), engine.Options{Now: func() time.Time { return f.now }})
	return f
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) serve(path, body string) {
	f.origin.Handle(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
}

func (f *fixture) add(path, head string) model.FeedID {
	added, err := f.Add(f.Context(), f.origin.Serve(path, enginetest.Atom(head)), model.Settings{})
	f.check(err)
	return added.Subscription.ID
}

// icon does the background work, and returns a feed's icon with its path.
func (f *fixture) icon(id model.FeedID) (data, path string) {
	f.Helper()
	for more := true; more; {
		var err error
		more, err = f.Icons.Step(f.Context())
		f.check(err)
	}
	subscription, err := f.Feed(f.Context(), id)
	f.check(err)
	if subscription.Icon == "" {
		return "", ""
	}
	found, err := f.Icons.Named(f.Context(), strings.TrimPrefix(subscription.Icon, model.IconPrefix))
	f.check(err)
	return strings.TrimPrefix(string(found.Data), gif), subscription.Icon
}

func TestWhichIconIsChosen(t *testing.T) {
	for name, c := range map[string]struct{ head, page, want string }{
		"the feed's own":     {`<icon>/own</icon>`, `<link rel=icon href=/small>`, "own"},
		"the best size":      {``, `<link rel=icon href=small><link rel=icon href=a.svg><link rel="Shortcut Icon" sizes=96x96 href=large>`, "large"},
		"favicon.ico":        {``, `<link rel=stylesheet href=/small><body><link rel=icon href=/large>`, "favicon.ico"},
		"a page is no icon":  {`<icon>/</icon>`, `<link rel=icon href=/missing><link rel=icon href=/small>`, "small"},
		"too large":          {`<icon>/huge</icon>`, ``, "favicon.ico"},
		"only on its host":   {`<icon>OTHER/own</icon><link href="OTHER/"/>`, `<link rel=icon href=OTHER/small>`, "favicon.ico"},
		"only a web address": {`<icon>file:///own</icon>`, `<link rel=icon href="data:,">`, "favicon.ico"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			other := strings.NewReplacer("OTHER", strings.Replace(f.origin.URL, "127.0.0.1", "localhost", 1))
			for _, name := range []string{"own", "small", "large", "favicon.ico"} {
				f.serve("/"+name, gif+name)
			}
			f.serve("/huge", gif+strings.Repeat(" ", 256<<10))
			f.serve("/", "<html>"+other.Replace(c.page))
			if got, _ := f.icon(f.add("/feed", other.Replace(c.head))); got != c.want {
				t.Errorf("the icon is %.20q, want %q", got, c.want)
			}
		})
	}
}

func TestAnIconIsFetchedSeldomAndKept(t *testing.T) {
	f := newFixture(t)
	f.serve("/favicon.ico", gif+"first")
	var feeds []model.FeedID
	for i := range 6 {
		feeds = append(feeds, f.add(fmt.Sprint("/feed", i), ""))
	}
	after := func(days time.Duration, wantIcon string, wantRequests int) string {
		t.Helper()
		f.now = f.now.Add(days * 24 * time.Hour)
		_, err := f.Sync(t.Context(), library.SyncOptions{All: true})
		f.check(err)
		icon, path := f.icon(feeds[5])
		if requests := len(f.origin.Requests("/favicon.ico")); icon != wantIcon || requests != wantRequests {
			t.Fatalf("the icon is %q after %d requests, want %q after %d", icon, requests, wantIcon, wantRequests)
		}
		return path
	}
	path := after(0, "first", 1)
	if _, other := f.icon(feeds[0]); other == path {
		t.Error("two feeds have one address for their icons, which shows that both are followed")
	}
	f.origin.Handle("/favicon.ico", nil)
	after(29, "first", 1)
	if after(2, "first", 2) != path {
		t.Error("the address changed though the icon did not")
	}
	f.serve("/favicon.ico", gif+"second")
	after(6, "first", 2)
	if after(2, "second", 3) == path {
		t.Error("a new icon has the old address, which browsers cache")
	}
}
