//go:build unix

package cluster_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/pgtest"
)

const (
	changingFeeds = 300
	correction    = "Corrected"
)

// simulation simulates feeds that change in rounds. Each round gives every
// feed a new post, and corrects the one before it.
type simulation struct {
	t        *testing.T
	database string
	engine   *enginetest.Engine
	round    atomic.Int64
}

func siteOf(feed int) string { return fmt.Sprintf("site%d.example", feed) }

func (w *simulation) serve(origin *enginetest.Origin, feed int) string {
	var requests atomic.Int64
	return origin.Handle(fmt.Sprint("/", feed), func(response http.ResponseWriter, r *http.Request) {
		if requests.Add(1) > 1 {
			w.t.Errorf("two nodes poll feed %d at once", feed)
		}
		items := enginetest.Posts(siteOf(feed), 0, int(w.round.Load())+1)
		for i := 1; i < len(items); i++ {
			items[i].Text += "<p>" + correction + ".</p>"
		}
		time.Sleep(50 * time.Millisecond)
		requests.Add(-1)
		enginetest.ServeDocument(response, r, enginetest.Atom("", items...))
	})
}

// makeDue makes due the feeds that lack this round's post.
func (w *simulation) makeDue() {
	makeDue(w.t, w.database, fmt.Sprintf(`id IN (SELECT feed_id FROM idem.subscriptions WHERE entries <= %d)`, w.round.Load()))
}

// makeDue makes due the feeds that meet a condition, but for those that a poll has locked.
func makeDue(tb testing.TB, database, condition string) {
	pgtest.Exec(tb, database, `UPDATE idem.feeds SET next_poll_at = 0
		WHERE id IN (SELECT id FROM idem.feeds WHERE next_poll_at <> 0 AND `+condition+` FOR UPDATE SKIP LOCKED)`)
}

// advance starts a round, and returns while the nodes are at work on it.
func (w *simulation) advance() {
	w.round.Add(1)
	w.makeDue()
	w.awaitChanges()
}

func (w *simulation) awaitChanges() {
	before := w.lastSeq()
	eventually(w.t, "the nodes store changes", func() bool { return w.lastSeq() > before })
}

func (w *simulation) lastSeq() model.Seq {
	last, err := w.engine.LastSeq(w.t.Context())
	ok(w.t, err)
	return last
}

// pauseInPoll stops a node at a moment when it is committing a poll.
func (w *simulation) pauseInPoll(node *process) {
	for attempt := 1; attempt < 2000; attempt++ {
		node.signal(syscall.SIGSTOP)
		if isInPoll(w.t, w.database, node) {
			return
		}
		node.signal(syscall.SIGCONT)
		if time.Sleep(10 * time.Millisecond); attempt%25 == 0 {
			w.advance()
		}
	}
	w.t.Fatalf("%s never writes", node.name)
}

func isInPoll(tb testing.TB, database string, node *process) bool {
	return pgtest.Number(tb, database, `SELECT count(*) FROM pg_locks JOIN pg_stat_activity USING (pid)
		WHERE relation = 'idem.memories'::regclass AND mode = 'RowExclusiveLock' AND application_name = $1 AND state = 'idle in transaction'`, node.name) > 0
}

func TestNodesThatDieAndStallLoseNothing(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("left out: it waits for River to rescue jobs")
	}
	server, origin := pgtest.NewServer(t), enginetest.NewOrigin(t)
	node := func(name string) *process { return startNode(t, name, server.URL, "--timeout=4s") }
	first, second, third := node("first"), node("second"), node("third")
	follower := start(t, "follower", server.URL, "changes", "--follow", "--json", "--after=0")
	w := &simulation{t: t, database: server.URL, engine: enginetest.Open(t, server.URL, engine.Options{})}
	addresses := make([]string, changingFeeds)
	for i := range addresses {
		addresses[i] = w.serve(origin, i)
	}
	_, err := w.engine.Import(t.Context(), enginetest.OPML(addresses...))
	ok(t, err)
	w.awaitChanges()

	w.advance()
	w.pauseInPoll(first)
	w.advance()
	second.kill()
	node("second again")
	w.advance()
	server.Restart()
	w.advance()
	first.signal(syscall.SIGCONT)
	w.advance()
	third.kill()
	w.advance()

	posts := int(w.round.Load()) + 1
	eventually(t, "every feed has its last post", func() bool {
		w.makeDue()
		return pgtest.Number(t, server.URL, `SELECT count(*) FROM idem.subscriptions WHERE entries >= $1`, posts) == changingFeeds
	})
	eventually(t, "the nodes have indexed everything", func() bool {
		behind, err := w.engine.Indexer.Behind(t.Context())
		return err == nil && !behind
	})
	w.checkEntries(posts)
	w.checkFollower(follower, posts)
	t.Logf("%d rounds, %d changes", posts, w.lastSeq())
}

func (w *simulation) checkEntries(posts int) {
	stored := map[string][]model.Entry{}
	for entry, err := range w.engine.Entries(w.t.Context(), model.Filter{Copies: true, Content: true}) {
		ok(w.t, err)
		stored[entry.ID] = append(stored[entry.ID], entry)
	}
	for feed := range changingFeeds {
		for n := range posts {
			id := enginetest.Post(siteOf(feed), n).ID
			if len(stored[id]) != 1 {
				w.t.Fatalf("%s is stored %d times", id, len(stored[id]))
			}
			if corrected := strings.Contains(stored[id][0].Content.Content.Value, correction); corrected != (n < posts-1) {
				w.t.Fatalf("%s is not at its last revision", id)
			}
		}
	}
	found, err := w.engine.Count(w.t.Context(), model.Filter{Query: correction})
	if want := changingFeeds * (posts - 1); err != nil || found != want {
		w.t.Errorf("a search finds %d entries, want %d; error %v", found, want, err)
	}
}

func (w *simulation) checkFollower(follower *process, posts int) {
	last := w.lastSeq()
	var output []byte
	eventually(w.t, "the follower has the last change", func() bool {
		var err error
		output, err = os.ReadFile(follower.output)
		ok(w.t, err)
		return bytes.Contains(output, fmt.Appendf(nil, `"seq":%d,`, last)) && bytes.HasSuffix(output, []byte("\n"))
	})
	next, seen := model.Seq(1), map[model.Key]string{}
	for line := range bytes.Lines(output) {
		var change model.Change
		ok(w.t, json.Unmarshal(line, &change))
		seen[change.Key] += string(change.Kind) + " "
		// A second update would be an older poll that was stored over a newer one.
		if story := seen[change.Key]; change.Seq != next || story != "new " && story != "new updated " {
			w.t.Fatalf("in place of change %d the follower got %s after which the entry has been: %s", next, line, story)
		}
		next++
	}
	if len(seen) != changingFeeds*posts {
		w.t.Errorf("the follower saw %d entries, want %d", len(seen), changingFeeds*posts)
	}
}
