package server

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

// loadClient is a client that reads and marks entries through one frontend.
type loadClient struct {
	node     *node
	frontend int
	// logins are those of the web reader, the JSON API and the apps.
	logins [3]string
}

func (v loadClient) read(key model.Key) {
	requests := [][2]string{
		{"GET /", "GET /entries/%d"},
		{"GET /api/v1/entries?state=unread", "GET /api/v1/entries/%d"},
		{"GET /reader/api/0/stream/items/ids?n=1000&xt=user/-/state/com.google/read", "GET /reader/api/0/stream/items/contents?i=%d"},
	}[v.frontend]
	v.node.expect(200, "", requests[0], "", v.logins[v.frontend])
	v.node.expect(200, "", fmt.Sprintf(requests[1], key), "", v.logins[v.frontend])
}

func (v loadClient) mark(key model.Key, mark string) {
	switch login := v.logins[v.frontend]; v.frontend {
	case 0:
		v.node.expect(303, "", fmt.Sprintf("POST /entries/%d/mark", key), "mark="+mark, login, formHeader)
	case 1:
		v.node.expect(204, "", "POST /api/v1/marks", fmt.Sprintf(`{"keys":[%d],"mark":%q}`, key, mark), login)
	default:
		tag := map[string]string{"read": "a=%sread", "unread": "r=%sread", "star": "a=%sstarred", "unstar": "r=%sstarred"}[mark]
		v.node.expect(200, "OK", "POST /reader/api/0/edit-tag", fmt.Sprintf("i=%d&"+tag, key, "user/-/state/com.google/"), login)
	}
}

// The server polls all the feeds for the first time. Then, as "idem sync --all"
// would, another engine polls them again, and finds an edit, a new id and a new
// entry in each.
func TestFiftyClientsLoseNoMarkDuringASync(t *testing.T) {
	const clients = 50
	feeds := 1000
	if testing.Short() { // for the race detector
		feeds = 100
	}
	database, origin := enginetest.Database(t), enginetest.NewOrigin(t)
	var polls atomic.Int64
	publish := func(change func([]enginetest.Item) []enginetest.Item) {
		for f := range feeds {
			document := enginetest.Atom("", change(enginetest.Posts(fmt.Sprintf("site%d.example", f), 0, 3))...)
			origin.Handle(fmt.Sprint("/", f), func(w http.ResponseWriter, r *http.Request) {
				polls.Add(1)
				enginetest.ServeDocument(w, r, document)
			})
		}
	}
	publish(func(posts []enginetest.Item) []enginetest.Item { return posts[1:] })
	n := startNode(t, database, Config{Role: All, Password: password})
	n.ingest(clients)
	web, api, app := n.logins()

	type state struct{ read, starred bool }
	var wanted sync.Map // of states by key
	var arrived, rounds atomic.Int64
	arrived.Store(clients)
	var done atomic.Bool
	var visitors sync.WaitGroup
	stop := func() { done.Store(true); visitors.Wait() }
	defer stop()
	for i := range clients {
		visitors.Go(func() {
			v, random := loadClient{n, i % 3, [3]string{web, api, app}}, rand.New(rand.NewPCG(1, uint64(i)))
			for !done.Load() && !t.Failed() {
				// Each has its own keys, so that its last mark is the one that counts.
				key := model.Key(random.Int64N(arrived.Load()/clients)*clients) + model.Key(i+1)
				s := state{random.IntN(4) > 0, random.IntN(2) > 0}
				v.read(key)
				v.mark(key, map[bool]string{true: "read", false: "unread"}[s.read])
				v.mark(key, map[bool]string{true: "star", false: "unstar"}[s.starred])
				wanted.Store(key, s)
				rounds.Add(1)
				// The sync sets the pace, so that a slow machine has no more to do than a fast one.
				for next := polls.Load() + random.Int64N(int64(feeds/3)); polls.Load() < next && !done.Load(); {
					time.Sleep(10 * time.Millisecond)
				}
			}
		})
	}

	importFeeds(t, n.engine, origin, feeds)
	waitFor(t, "the first polls", func() bool {
		// On PostgreSQL, a poll with higher keys may be committed before one with lower keys.
		last := model.Key(arrived.Load())
		listed, err := n.engine.List(t.Context(), model.Filter{After: model.Position{Key: last}, Order: model.FirstArrivedFirst, Limit: 500})
		must(t, err)
		for _, entry := range listed {
			if entry.Key == last+1 {
				last++
			}
		}
		arrived.Store(int64(last))
		return int(last) == clients+2*feeds
	})
	publish(func(posts []enginetest.Item) []enginetest.Item {
		posts[1].Text += "<p>Corrected.</p>"
		posts[2].ID += ":moved"
		return posts
	})
	summary, err := enginetest.Open(t, database, engine.Options{}).Sync(t.Context(), library.SyncOptions{All: true})
	stop()
	if want := (model.Summary{Feeds: feeds, New: feeds, Updated: feeds, Reidentified: feeds}); summary != want || err != nil {
		t.Errorf("the sync gave %+v, %v", summary, err)
	}

	unread := 0
	for entry, err := range n.engine.Entries(t.Context(), model.Filter{}) {
		must(t, err)
		if want, _ := wanted.LoadOrStore(entry.Key, state{}); want != (state{entry.Read, entry.Starred}) {
			t.Errorf("entry %d is read: %v, starred: %v; want %+v", entry.Key, entry.Read, entry.Starred, want)
		}
		if !entry.Read {
			unread++
		}
	}
	var counts model.Counts
	must(t, json.Unmarshal([]byte(n.expect(200, "", "GET /api/v1/counts", "", api).body), &counts))
	if counts.Unread != unread || rounds.Load() <= clients {
		t.Errorf("%d of %d unread entries are counted, after %d rounds", counts.Unread, unread, rounds.Load())
	}
	for line := range strings.Lines(n.log()) {
		if strings.Contains(line, "level=ERROR") || strings.Contains(line, "level=WARN") {
			t.Error(line)
		}
	}
	t.Logf("%d requests, half of them marks", 4*rounds.Load())
}
