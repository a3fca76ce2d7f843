//go:build unix

package cluster_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/pgtest"
)

// BenchmarkWriters counts the polls with a new entry that nodes commit in a second,
// with 2 ms added to each exchange with the database: one node, three nodes, and
// two nodes while the third is stopped in the middle of a commit.
func BenchmarkWriters(b *testing.B) {
	for b.Loop() {
		one, _ := commitRates(b, 1)
		three, besideStopped := commitRates(b, 3)
		b.ReportMetric(one, "one-node-polls/s")
		b.ReportMetric(three, "three-nodes-polls/s")
		b.ReportMetric(three/one, "ratio")
		b.ReportMetric(besideStopped, "beside-a-stopped-node-polls/s")
	}
	b.ReportMetric(0, "ns/op")
}

func commitRates(b *testing.B, nodes int) (all, besideStopped float64) {
	const feeds, hosts = 4000, 20
	origins := make([]*enginetest.Origin, hosts)
	for i := range origins {
		origins[i] = enginetest.NewOrigin(b)
	}
	addresses := make([]string, feeds)
	for i := range addresses {
		var polls atomic.Int64
		addresses[i] = origins[i%hosts].Handle(fmt.Sprint("/", i), func(w http.ResponseWriter, r *http.Request) {
			enginetest.ServeDocument(w, r, enginetest.Atom("", enginetest.Posts(siteOf(i), 0, int(polls.Add(1)))...))
		})
	}
	database := pgtest.NewServer(b).URL
	_, err := enginetest.Open(b, database, engine.Options{}).Import(b.Context(), enginetest.OPML(addresses...))
	ok(b, err)
	var last *process
	for i := range nodes {
		last = startNode(b, fmt.Sprint("node ", i), pgtest.NewRelay(b, database, 2*time.Millisecond).URL)
		defer last.kill()
	}
	rate := func(period time.Duration) float64 {
		makeDue(b, database, `TRUE`)
		entries := func() int { return pgtest.Number(b, database, `SELECT count(*) FROM idem.entries`) }
		before, began := entries(), time.Now()
		time.Sleep(period)
		return float64(entries()-before) / time.Since(began).Seconds()
	}
	time.Sleep(4 * time.Second)
	if all = rate(12 * time.Second); nodes == 1 {
		return all, 0
	}
	eventually(b, "a node is stopped in a poll", func() bool {
		last.signal(syscall.SIGSTOP)
		if isInPoll(b, database, last) {
			return true
		}
		last.signal(syscall.SIGCONT)
		return false
	})
	return all, rate(8 * time.Second) // after 10 seconds the server would cut it off
}
