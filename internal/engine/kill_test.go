package engine_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

// childVariable is the environment variable with the database
// of the child process, which is to be killed.
const childVariable = "IDEM_TEST_VICTIM"

func TestKilledSyncsLeaveEachPollWholeOrAbsent(t *testing.T) {
	if database := os.Getenv(childVariable); database != "" {
		if _, err := enginetest.Open(t, database, engine.Options{}).Sync(t.Context(), library.SyncOptions{All: true}); err != nil {
			t.Fatal(err)
		}
		return
	}
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	const feeds, batch, rounds = 48, 10, 8
	var last atomic.Bool
	publish := func(round int) (addresses []string) {
		for i := range feeds {
			document := atom("", posts(fmt.Sprintf("site%d.example", i), 0, round*batch)...)
			addresses = append(addresses, origin.Handle(fmt.Sprint("/", i), func(w http.ResponseWriter, r *http.Request) {
				if i == 0 && !last.Load() { // so that no child finishes before it is killed
					<-r.Context().Done()
				}
				time.Sleep(time.Duration(i) * time.Millisecond) // so that there are many commits
				enginetest.ServeDocument(w, r, document)
			}))
		}
		return addresses
	}
	f.subscribe(publish(0)...)

	random := rand.New(rand.NewPCG(1, 2))
	stored := 0
	for round := 1; round <= rounds; round++ {
		publish(round)
		// The time of the kill depends on the child's progress, and not on the machine's speed.
		killAtSeq := model.Seq(stored + 1 + random.IntN(feeds*batch/2))
		child := exec.CommandContext(f.ctx, os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), childVariable+"="+f.database)
		f.ok(child.Start())
		for seq, deadline := model.Seq(0), time.Now().Add(time.Minute); seq < killAtSeq; time.Sleep(200 * time.Microsecond) {
			var err error
			if seq, err = f.LastSeq(f.ctx); err != nil || time.Now().After(deadline) {
				t.Fatalf("the victim got to change %d of %d: %v", seq, killAtSeq, err)
			}
		}
		time.Sleep(time.Duration(random.IntN(5000)) * time.Microsecond)
		f.ok(child.Process.Kill())
		_ = child.Wait() // it reports the kill
		// A write waits for any commit that a server is still making for the child.
		f.ok(f.SetCursor(f.ctx, "test", 0))
		stored = f.storedWhole(batch)
	}
	last.Store(true)
	_, err := enginetest.Open(t, f.database, engine.Options{}).Sync(f.ctx, library.SyncOptions{All: true})
	f.ok(err)
	equal(t, "entries after the next sync", f.storedWhole(batch), feeds*batch*rounds)
}

// storedWhole checks that each feed has whole batches of entries, each with its
// text and one row in the log, and returns how many entries there are.
func (f *fixture) storedWhole(batch int) int {
	f.t.Helper()
	entries, err := f.List(f.ctx, model.Filter{Content: true, Copies: true})
	f.ok(err)
	stored, ids := map[model.FeedID]int{}, map[string]bool{}
	for _, entry := range entries {
		stored[entry.FeedID]++
		ids[entry.ID] = true
	}
	feeds, err := f.Feeds(f.ctx)
	f.ok(err)
	for _, feed := range feeds {
		if stored[feed.ID]%batch != 0 || feed.Entries != stored[feed.ID] {
			f.t.Errorf("feed %d has %d entries, and counts %d", feed.ID, stored[feed.ID], feed.Entries)
		}
	}
	last, err := f.LastSeq(f.ctx)
	f.ok(err)
	equal(f.t, "distinct ids", len(ids), len(entries))
	equal(f.t, "changes", int(last), len(entries))
	return len(entries)
}
