package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/server"
)

// BenchmarkAccounts compares a server that has 100 accounts with one that has
// one. All follow the same 200 feeds of 20 entries, of which 2 are new at each
// sync. The two servers take turns, and the figures are medians.
func BenchmarkAccounts(b *testing.B) {
	const feeds, window, fresh, pages = 200, 20, 2, 10
	origin, addresses, round := enginetest.NewOrigin(b), make([]string, feeds), 0
	publish := func() {
		for f := range addresses {
			addresses[f] = origin.Serve(fmt.Sprint("/", f), enginetest.Atom("", enginetest.Posts(fmt.Sprintf("blog%d.example", f), round*fresh, round*fresh+window)...))
		}
		round++
	}
	requests := func() (sum int) {
		for f := range feeds {
			sum += len(origin.Requests(fmt.Sprint("/", f)))
		}
		return sum
	}
	// sync is what "idem sync --all" does.
	sync := func(s *site) {
		before := requests()
		summary := must(s.engine.Sync(b.Context(), library.SyncOptions{All: true}))
		must(s.engine.Poller.PollOthers(b.Context(), s.engine.Account().ID, true))
		if made := requests() - before; made != feeds || summary.New < feeds*fresh {
			b.Fatalf("a sync made %d requests and gave %+v", made, summary)
		}
	}
	publish()
	sites := map[int]*site{}
	for _, accounts := range []int{1, 100} {
		s := startSite(b, server.Config{Role: server.Web, Password: "low tide"})
		must(s.engine.Import(b.Context(), enginetest.OPML(addresses...)))
		for n := 1; n < accounts; n++ {
			must(s.engine.AddAccount(b, fmt.Sprint("user", n)).Import(b.Context(), enginetest.OPML(addresses...)))
		}
		sync(s)
		s.check(s.engine.Libraries.CatchUp(b.Context()))
		s.logInAs("idem", "low tide")
		sites[accounts] = s
	}

	type step struct {
		name     string
		accounts int
	}
	times := map[step][]time.Duration{}
	measure := func(at step, work func()) {
		began := time.Now()
		work()
		times[at] = append(times[at], time.Since(began))
	}
	for b.Loop() {
		publish()
		for accounts, s := range sites {
			measure(step{"sync", accounts}, func() { sync(s) })
			measure(step{"catch-up", accounts}, func() { s.check(s.engine.Libraries.CatchUp(b.Context())) })
		}
		for range pages {
			for accounts, s := range sites {
				measure(step{"page", accounts}, func() { s.get("/").hasStatus(http.StatusOK) })
			}
		}
	}
	last := sites[100].engine.Libraries.For(must(sites[100].engine.Accounts.Named(b.Context(), "user99")))
	equal(b, "the last account's unread entries", must(last.Counts(b.Context())).Unread, feeds*(window+fresh*(round-1)))

	median := func(name string, accounts int) float64 {
		sorted := slices.Sorted(slices.Values(times[step{name, accounts}]))
		return sorted[len(sorted)/2].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	for _, name := range []string{"sync", "page"} {
		b.ReportMetric(median(name, 1), name+"-ms")
		b.ReportMetric(median(name, 100)/median(name, 1), name+"-ratio")
	}
	b.ReportMetric(median("catch-up", 100), "catch-up-ms")
	b.ReportMetric(median("catch-up", 100)/median("sync", 1), "catch-up/sync")
}
