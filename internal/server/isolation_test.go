package server

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/greader"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/web"
)

const (
	// secretWord is in every text of the victim, and in no request.
	secretWord       = "xyzzy"
	intruderPassword = "let-me-in"
)

// prober sends the probes as one account.
type prober struct {
	*node
	cookie, bearer, app string
	private             string
}

func (n *node) prober(name, password, private string) prober {
	v := prober{node: n, private: private}
	v.cookie, v.bearer, v.app = n.loginsOf(name, password)
	waitFor(n.t, "the token's first use to be stored", func() bool {
		return strings.Count(n.send("GET /api/v1/tokens", "", v.bearer).body, `"used"`) == 3
	})
	return v
}

// varying matches what differs between two answers about the same data: times and random values.
var varying = regexp.MustCompile(`<time .*?</time>|\d{4}-\d\d-\d\dT[\d:.]+Z|\w{3}, \d\d \w{3} \d{4} [\d:]+|\d{10,}|\b[A-Z2-7]{26}\b`)

func (v prober) probe(p probe) answer {
	headers, body := []string{v.cookie, formHeader}, p.body+"&confirmed=yes"
	switch _, path, _ := strings.Cut(p.request, " "); {
	case strings.Contains(path, "/reader/"):
		headers, body = []string{v.app, formHeader}, p.body
	case strings.HasPrefix(path, "/api/"), path == "/metrics":
		headers, body = []string{v.bearer}, p.body
	}
	if p.reads() {
		body = ""
	}
	a := v.send(p.request, strings.ReplaceAll(body, "$PRIVATE", v.private), headers...)
	if unpacked, err := gzip.NewReader(strings.NewReader(a.body)); err == nil { // an export
		text, err := io.ReadAll(unpacked)
		must(v.t, err)
		a.body = string(text)
	}
	a.body = varying.ReplaceAllString(a.body, "*")
	return a
}

func (p probe) reads() bool { return strings.HasPrefix(p.request, "GET ") }

// readAll returns the answer to each GET request but for the metrics, which count requests.
func (v prober) readAll() map[string]string {
	answers := map[string]string{}
	for _, p := range probes {
		if p.reads() && p.request != "GET /metrics" {
			answers[p.request] = v.probe(p).body
		}
	}
	return answers
}

func TestAnAccountLearnsAndChangesNothingOfAnother(t *testing.T) {
	t.Parallel()
	n, origin := startNode(t, enginetest.Database(t), Config{Role: Web, Password: password}), enginetest.NewOrigin(t)
	article, parent, reply := enginetest.Post("blog.example", 1), enginetest.Post("blog.example", 2), enginetest.Post("forum.example", 1)
	parent.Title, reply.XML = secretWord+" title", `<thr:in-reply-to ref="`+parent.ID+`"/>`
	shared := origin.Serve("/shared", enginetest.Atom("<title>Shared</title>", enginetest.Post("news.example", 1)))
	private := origin.Serve("/private", enginetest.Atom("<title>"+secretWord+" feed</title>", parent, article))

	eve, err := n.engine.Accounts.Add(t.Context(), account.Draft{Name: "eve", Password: intruderPassword})
	must(t, err)
	_, err = n.engine.Libraries.ForLocalUser(eve).Ingest(t.Context(), "own", enginetest.Atom("", reply, article), time.Time{})
	must(t, err)
	_, err = n.engine.Libraries.ForLocalUser(eve).Add(t.Context(), shared, model.Settings{})
	must(t, err)
	intruder := n.prober("eve", intruderPassword, private)
	alone := intruder.readAll()

	victim := n.prober("idem", password, private)
	fillVictim(victim, shared)
	before, requests := victim.readAll(), len(origin.Requests("/private"))
	for _, request := range []string{"GET /api/v1/entries/5", "GET /feeds/3", "GET /api/v1/shares", "GET /reader/api/0/stream/contents/feed/3"} {
		if !strings.Contains(before[request], secretWord) {
			t.Fatalf("the victim's things do not have the numbers that the probes ask for; %s gives %.300q", request, before[request])
		}
	}

	for _, reads := range []bool{true, false} {
		for _, p := range probes {
			if p.reads() != reads {
				continue
			}
			a := intruder.probe(p)
			if a.status != p.status || strings.Contains(a.body, secretWord) {
				t.Errorf("%s: want %d and nothing of the victim's, got %d %.200q", p.request, p.status, a.status, a.body)
			}
			if was, compared := alone[p.request]; compared && was != a.body {
				t.Errorf("%s depends on the other account (-alone +now):\n%s", p.request, gocmp.Diff(was, a.body))
			}
		}
	}
	if diff := gocmp.Diff(before, victim.readAll()); diff != "" {
		t.Errorf("the victim's data changed (-before +after):\n%s", diff)
	}
	if now := len(origin.Requests("/private")); now != requests {
		t.Errorf("the intruder made the server request a private address %d times", now-requests)
	}
	if a := n.send("GET /api/v1/entries?copies=true&content=true", "", intruder.bearer); strings.Contains(a.body, secretWord) {
		t.Errorf("importing the victim's address gave its entries: %.300q", a.body)
	}
}

// fillVictim gives the owner one of everything.
func fillVictim(v prober, shared string) {
	do := func(status int, request, body string) { v.expect(status, "", request, body, v.bearer) }
	_, err := v.engine.Import(v.t.Context(), enginetest.OPML(shared))
	must(v.t, err)
	do(200, "PATCH /api/v1/feeds/2", `{"title":"`+secretWord+`","folders":["`+secretWord+`"]}`)
	do(201, "POST /api/v1/feeds", `{"feed":"`+v.private+`","folders":["hers"]}`)
	do(200, "POST /api/v1/marks/all", `{"feed_id":3}`)
	must(v.t, v.engine.Mark(v.t.Context(), library.Star, 3, 5))
	do(204, "PUT /api/v1/views/hers", `{"query":"`+secretWord+`"}`)
	do(201, "POST /api/v1/mutes", `{"query":"`+secretWord+`"}`)
	do(201, "POST /api/v1/shares", `{"title":"`+secretWord+`"}`)
	do(201, "POST /api/v1/hooks", `{"address":"`+v.private+"/"+secretWord+`"}`)
	v.expect(303, "", "POST /preferences", "theme=light", v.cookie, formHeader)
}

func TestEveryRouteHasAProbe(t *testing.T) {
	t.Parallel()
	n := startNode(t, enginetest.Database(t), Config{Role: Web})
	var description struct {
		Paths map[string]map[string]json.RawMessage
	}
	must(t, json.Unmarshal([]byte(n.send("GET /api/v1/openapi.json", "").body), &description))
	patterns := slices.Concat(web.Patterns(), greader.Paths())
	for path, methods := range description.Paths {
		for method := range methods {
			patterns = append(patterns, strings.ToUpper(method)+" /api/v1"+path)
		}
	}
	server := &Server{config: Config{Logger: slog.New(slog.DiscardHandler)}}
	for _, m := range server.mounts(t.Context(), n.engine.Engine, nil, newMetrics(nil)) {
		patterns = append(patterns, cmp.Or(m.prefix, "/"))
	}
	slices.Sort(patterns)

	mux, probed := http.NewServeMux(), map[string]bool{}
	for _, pattern := range slices.Compact(patterns) {
		mux.Handle(pattern, http.NotFoundHandler())
		probed[pattern] = pattern == "/reader/" // its calls are listed one by one
	}
	for _, p := range probes {
		method, path, _ := strings.Cut(p.request, " ")
		_, pattern := mux.Handler(httptest.NewRequest(method, path, nil))
		probed[pattern] = true
	}
	for pattern, found := range probed {
		if !found {
			t.Errorf("%s is not tried as the wrong account; add a line to isolation_routes_test.go", pattern)
		}
	}
}
