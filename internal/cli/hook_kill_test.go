package cli

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/webhook"
)

// flakyReceiver fails at random, before or after it has processed a delivery.
type flakyReceiver struct {
	t      *testing.T
	mutex  sync.Mutex
	random *rand.Rand
	// processed has the changes that it has processed, in order, with repeats.
	processed []model.Seq
	ids       map[model.Seq]string
	faults    int
	// untilKill counts down the requests until kill is called.
	untilKill int
	kill      func()
}

func (f *flakyReceiver) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var change model.Change
	if json.NewDecoder(r.Body).Decode(&change) != nil {
		return // the sender died while it was sending
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	id := r.Header.Get("Webhook-Id")
	if earlier, seen := f.ids[change.Seq]; seen && earlier != id {
		f.t.Errorf("change %d came as %s and as %s", change.Seq, earlier, id)
	}
	f.ids[change.Seq] = id
	if f.untilKill--; f.untilKill == 0 {
		time.AfterFunc(time.Duration(f.random.IntN(3000))*time.Microsecond, f.kill)
	}
	fault := f.random.IntN(16)
	if fault > 1 {
		f.processed = append(f.processed, change.Seq)
	}
	if fault <= 3 {
		f.faults++
		if fault%2 == 0 {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(http.StatusInternalServerError)
	}
}

// killAfter has a process killed at about that many requests from now.
func (f *flakyReceiver) killAfter(requests int, server *exec.Cmd) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.untilKill, f.kill = requests, func() { _ = server.Process.Kill() }
}

func (f *flakyReceiver) outcome() (processed []model.Seq, faults int) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.Compact(slices.Clone(f.processed)), f.faults
}

func TestEveryChangeIsDeliveredInOrderThroughFailuresAndKills(t *testing.T) {
	t.Parallel()
	const kills, perRound = 3, 12
	ctx, database, random := t.Context(), enginetest.Database(t), rand.New(rand.NewPCG(7, 1))
	e := enginetest.Open(t, database, engine.Options{})
	ok := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	// Each round brings new entries, an edit and a deletion.
	publish := func(round int) {
		items, tombstone := enginetest.Posts("blog.example", 0, 10+round*perRound), ""
		items[len(items)-1].Text += fmt.Sprintf("<p>Correction %d.</p>", round)
		if round > 0 {
			tombstone = fmt.Sprintf(`<at:deleted-entry ref=%q when="2021-01-01T00:00:00Z"/>`, enginetest.Post("blog.example", round).ID)
			items = slices.Delete(items, len(items)-1-round, len(items)-1)
		}
		_, err := e.Ingest(ctx, "blog", enginetest.Atom(tombstone, items...), time.Time{})
		ok(err)
	}
	publish(0)
	receiver := &flakyReceiver{t: t, random: rand.New(rand.NewPCG(7, 2)), ids: map[model.Seq]string{}}
	hook, err := e.Webhooks.Add(ctx, e.Library, webhook.Spec{Address: enginetest.NewOrigin(t).Handle("/hook", receiver.ServeHTTP)})
	ok(err)
	serve := func(untilKill int) *exec.Cmd {
		server := exec.CommandContext(ctx, "idem", "--db", database, "serve", "--listen", "127.0.0.1:0")
		receiver.killAfter(untilKill, server)
		ok(server.Start())
		return server
	}

	for round := 1; round <= kills; round++ {
		server := serve(2 + random.IntN(perRound-2))
		publish(round)
		watchdog := time.AfterFunc(time.Minute, func() { _ = server.Process.Kill() })
		if _ = server.Wait(); !watchdog.Stop() || server.ProcessState.Success() {
			t.Fatalf("server %d was not killed while it was delivering", round)
		}
	}
	server := serve(0)
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	publish(kills + 1)

	last, err := e.LastSeq(ctx)
	ok(err)
	var want []model.Seq
	for seq := hook.Seq + 1; seq <= last; seq++ {
		want = append(want, seq)
	}
	processed, faults := receiver.outcome()
	for deadline := time.Now().Add(time.Minute); !slices.Contains(processed, last) && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
		processed, faults = receiver.outcome()
	}
	// Only consecutive repeats have been dropped from taken, so this also checks the order.
	if !slices.Equal(processed, want) || len(want) <= (kills+1)*perRound || faults == 0 {
		t.Errorf("through %d faults the receiver took\n%v, want\n%v", faults, processed, want)
	}
}
