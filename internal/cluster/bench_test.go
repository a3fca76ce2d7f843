//go:build unix

package cluster_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/pgtest"
)

// BenchmarkThreeNodesAgainstOne has origins take 5 seconds over each answer, and
// each poll store two entries. One run takes a minute and a half.
func BenchmarkThreeNodesAgainstOne(b *testing.B) {
	for b.Loop() {
		one, three := pollsPerMinute(b, 1), pollsPerMinute(b, 3)
		b.ReportMetric(one, "one-node-polls/min")
		b.ReportMetric(three, "three-nodes-polls/min")
		b.ReportMetric(three/one, "ratio")
	}
	b.ReportMetric(0, "ns/op")
}

func pollsPerMinute(b *testing.B, nodes int) float64 {
	const feeds, hosts, delay = 9000, 100, 5 * time.Second
	origins := make([]*enginetest.Origin, hosts)
	for i := range origins {
		origins[i] = enginetest.NewOrigin(b)
	}
	addresses := make([]string, feeds)
	for i := range addresses {
		addresses[i] = origins[i%hosts].Handle(fmt.Sprint("/", i), func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(delay)
			enginetest.ServeDocument(w, r, enginetest.Atom("", enginetest.Posts(siteOf(i), 0, 2)...))
		})
	}
	database := pgtest.NewServer(b).URL
	_, err := enginetest.Open(b, database, engine.Options{}).Import(b.Context(), enginetest.OPML(addresses...))
	ok(b, err)
	for i := range nodes {
		defer startNode(b, fmt.Sprint("node ", i), database).kill()
	}
	polled := func() int {
		return pgtest.Number(b, database, `SELECT count(*) FROM idem.subscriptions WHERE entries = 2`)
	}
	time.Sleep(2 * delay)
	before, began := polled(), time.Now()
	time.Sleep(6 * delay)
	return float64(polled()-before) / time.Since(began).Minutes()
}

// BenchmarkCosts gives the processor time that a poll costs a node and the
// server, with its job and its indexing. A feed has 20 entries of 3 KB.
func BenchmarkCosts(b *testing.B) {
	const feeds, window = 1000, 20
	var newest atomic.Int64
	origin, addresses := enginetest.NewOrigin(b), make([]string, feeds)
	for i := range addresses {
		addresses[i] = origin.Handle(fmt.Sprint("/", i), func(w http.ResponseWriter, r *http.Request) {
			end := int(newest.Load())
			enginetest.ServeDocument(w, r, enginetest.Atom("", articles(siteOf(i), end-window, end)...))
		})
	}
	server := pgtest.NewServer(b)
	_, err := enginetest.Open(b, server.URL, engine.Options{}).Import(b.Context(), enginetest.OPML(addresses...))
	ok(b, err)
	for _, round := range []struct {
		name        string
		news, times int
	}{{"first", window, 1}, {"one-new", 1, 3}, {"unchanged", 0, 5}} {
		b.Run(round.name, func(b *testing.B) {
			for b.Loop() {
				node, before := startNode(b, "node", server.URL), server.ProcessorTime()
				for range round.times {
					newest.Add(int64(round.news))
					pollAll(b, server.URL)
				}
				node.kill()
				time.Sleep(time.Second) // for its sessions to end
				perPoll := func(d time.Duration) float64 { return 1000 * d.Seconds() / float64(feeds*round.times) }
				b.ReportMetric(perPoll(node.cmd.ProcessState.UserTime()+node.cmd.ProcessState.SystemTime()), "node-ms/poll")
				b.ReportMetric(perPoll(server.ProcessorTime()-before), "server-ms/poll")
			}
			b.ReportMetric(float64(pgtest.Number(b, server.URL,
				`SELECT (sum(pg_total_relation_size(oid)) / (SELECT count(*) FROM idem.entries))::bigint
					FROM pg_class WHERE relkind = 'r' AND relnamespace = 'idem'::regnamespace`)), "disk-B/entry")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// articles returns posts with texts of about 3 KB.
func articles(site string, first, end int) []enginetest.Item {
	items := enginetest.Posts(site, first, end)
	for i := range items {
		var text strings.Builder
		for _, paragraph := range enginetest.Posts(items[i].ID, 0, 15) {
			text.WriteString(paragraph.Text)
		}
		items[i].Text = text.String()
	}
	return items
}

// pollAll makes every feed due, and waits until they are polled and indexed.
func pollAll(b *testing.B, database string) {
	makeDue(b, database, `TRUE`)
	for left := 1; left > 0; time.Sleep(time.Second) {
		left = pgtest.Number(b, database, `SELECT (SELECT count(*) FROM idem.feeds WHERE next_poll_at = 0)
			+ (SELECT count(*) FROM idem.unnumbered_changes)
			+ (SELECT count(*) FROM idem.changes WHERE seq > (SELECT min(applied_seq) FROM idem.accounts))
			+ (SELECT count(*) FROM idem.changes WHERE seq > coalesce((SELECT value::bigint FROM idem.settings WHERE name = 'indexed'), 0))`)
	}
}
