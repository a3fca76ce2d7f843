package server

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
)

func TestRolesShareADatabase(t *testing.T) {
	database, origin := enginetest.Database(t), enginetest.NewOrigin(t)
	origin.Serve("/0", enginetest.Atom("", enginetest.Post("a.example", 0)))
	config := Config{Role: Web, Password: password}
	importFeeds(t, enginetest.Open(t, database, engine.Options{}), origin, 1)
	first, second := startNode(t, database, config), startNode(t, database, config)
	web, api, app := first.logins()
	second.expect(200, "", "GET /", "", web)
	second.expect(200, "feed/1", "GET /reader/api/0/subscription/list", "", app)
	time.Sleep(1200 * time.Millisecond) // time for a round of background work
	if polls := len(origin.Requests("/0")); polls != 0 {
		t.Errorf("web nodes made %d polls", polls)
	}

	config.Role = Worker
	worker := startNode(t, database, config)
	worker.expect(404, "worker", "GET /", "", web)
	worker.expect(404, "worker", "GET /api/v1/feeds", "", api)
	worker.expect(200, "ok", "GET /healthz", "")
	waitFor(t, "the worker's poll", func() bool {
		return strings.Contains(worker.send("GET /metrics", "", api).body, `idem_changes_total{change="new"} 1`)
	})
	waitFor(t, "the worker to give the entry to its account", func() bool {
		return strings.Contains(second.send("GET /metrics", "", api).body, `idem_entries{state="unread"} 1`)
	})
}

func TestARestartCausesNoBurst(t *testing.T) {
	const feeds = 40
	database, origin := enginetest.Database(t), enginetest.NewOrigin(t)
	polls := func() (n int) {
		for f := range feeds {
			n += len(origin.Requests(fmt.Sprint("/", f)))
		}
		return n
	}
	for f := range feeds {
		origin.Serve(fmt.Sprint("/", f), enginetest.Atom(""))
	}
	lastWeek := enginetest.Open(t, database, engine.Options{Now: func() time.Time { return time.Now().AddDate(0, 0, -7) }})
	importFeeds(t, lastWeek, origin, feeds)
	_, err := lastWeek.Sync(t.Context(), library.SyncOptions{})
	must(t, err)

	began := time.Now()
	n := startNode(t, database, Config{Role: All})
	waitFor(t, "overdue polls", func() bool { return polls() >= feeds+2 })
	n.stop()
	// However slow the machine, it may make only a poll a second.
	if made, allowed := polls()-feeds, int(time.Since(began).Seconds())+1; made > allowed {
		t.Errorf("%d polls, where the time allows %d", made, allowed)
	}
}

func TestStoppingFinishesRequestsAndAbandonsPolls(t *testing.T) {
	origin, asked, release := enginetest.NewOrigin(t), make(chan struct{}), make(chan struct{})
	origin.Handle("/0", func(_ http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-r.Context().Done()
		close(release)
	})
	slow := origin.Handle("/slow", func(w http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-release
		enginetest.ServeDocument(w, r, enginetest.Atom(""))
	})
	n := startNode(t, enginetest.Database(t), Config{Role: All})
	importFeeds(t, n.engine, origin, 1)
	<-asked
	go func() {
		<-asked
		n.stop()
	}()
	n.expect(201, "/slow", "POST /api/v1/feeds", `{"feed":"`+slow+`"}`)
	n.stop()
	if f, err := n.engine.Feed(t.Context(), 1); err != nil || f.Failures != 0 || strings.Contains(n.log(), "level=ERROR") {
		t.Errorf("the abandoned feed is %+v, %v; the log:\n%s", f, err, n.log())
	}
}
