package engine_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/webhook"
)

// hookReceiver is a hook with a server that records its deliveries.
type hookReceiver struct {
	*fixture
	hook  model.Hook
	mutex sync.Mutex
	// refuse, unless nil, answers in place of the receiver.
	refuse   http.HandlerFunc
	bodies   []string
	attempts []http.Header
}

func (f *fixture) hookReceiver(scope model.Scope) *hookReceiver {
	return f.hookReceiverFor(webhook.Spec{Scope: scope})
}

func (f *fixture) hookReceiverFor(spec webhook.Spec) *hookReceiver {
	f.t.Helper()
	in := &hookReceiver{fixture: f}
	address := enginetest.NewOrigin(f.t).Handle("/hook", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		in.mutex.Lock()
		defer in.mutex.Unlock()
		if in.attempts = append(in.attempts, r.Header); in.refuse != nil {
			in.refuse(w, r)
		} else {
			in.bodies = append(in.bodies, string(body))
		}
	})
	var err error
	spec.Address = strings.Replace(address, "//", "//ann:sesame@", 1)
	in.hook, err = f.Webhooks.Add(f.ctx, f.Library, spec)
	f.ok(err)
	return in
}

func (in *hookReceiver) deliver() model.Hook {
	in.t.Helper()
	hook, err := in.Webhooks.Deliver(in.ctx, in.Library, in.hook.ID)
	in.ok(err)
	return hook
}

// expect delivers, and compares what has come since the last time with changes such as "new 3".
func (in *hookReceiver) expect(when string, want ...string) {
	in.t.Helper()
	in.deliver()
	var got []string
	for _, body := range in.bodies {
		var d webhook.Delivery
		in.ok(json.Unmarshal([]byte(body), &d))
		got = append(got, fmt.Sprint(d.Kind, " ", d.Key))
	}
	in.bodies = nil
	equal(in.t, "the deliveries "+when, got, want)
}

func (in *hookReceiver) due() bool {
	in.t.Helper()
	due, err := in.Webhooks.Due(in.ctx)
	in.ok(err)
	return len(due) > 0
}

func TestAHookGetsNoBacklog(t *testing.T) {
	f := newFixture(t)
	in := f.hookReceiver(model.Scope{})
	f.poll(blog, posts("blog.example", 0, 30)...)
	in.expect("after subscribing")
	f.poll(blog, post("blog.example", 30), edited(post("blog.example", 29), "An afterthought."))
	in.expect("after news", "updated 30", "new 31")
	f.ok(f.Remove(f.ctx, f.feed(blog).ID))
	in.expect("after unsubscribing", "removed 30", "removed 31")
	f.subscribe(blog)
	in.expect("after subscribing again", "restored 30", "restored 31")
	equal(t, "due at the end", in.due(), false)
}

func TestAHookFollowsItsViewAndGetsAnArticleOnce(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, post("blog.example", 0))
	f.poll(planet, post("planet.example", 0))
	f.ok(f.SaveView(f.ctx, model.View{Name: "bees", Query: "bees"}))
	in := f.hookReceiver(model.Scope{View: "bees"})
	wanted := edited(post("blog.example", 1), "Bees.")
	f.poll(planet, wanted)
	f.poll(blog, post("blog.example", 2), wanted)
	in.expect("after an article and its copy", "new 3")
	f.ingest(planet, atom(tombstone(wanted.ID, f.now())))
	in.expect("after a deletion", "deleted 3")
	if err := f.RemoveView(f.ctx, "bees"); !errors.Is(err, model.ErrInvalid) || !strings.Contains(err.Error(), "hook 1") {
		t.Errorf("removing a view that a hook follows gave %v", err)
	}
}

func TestADeliveryIsSignedAndHoldsNoPrivateAddress(t *testing.T) {
	f := newFixture(t)
	const address = "https://blog.example/feed?token=opensesame"
	f.poll(address, post("blog.example", 0))
	in := f.hookReceiverFor(webhook.Spec{Headers: []string{"x-key: sesame"}})
	news := post("blog.example", 1)
	news.ID, news.Link = address+"#1", "#1"
	f.poll(address, edited(news, "<script>alert(1)</script>"))
	news.ID = address + "#one"
	f.poll(address, edited(news, "<script>alert(1)</script>"))
	in.deliver()
	equal(t, "the number of deliveries", len(in.bodies), 2)
	for i, body := range in.bodies {
		if strings.Contains(body, "opensesame") || strings.Contains(body, "script") || !strings.Contains(body, news.Title) {
			t.Errorf("the body is %s", body)
		}
		got := in.attempts[i]
		key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(in.hook.Secret, "whsec_"))
		f.ok(err)
		mac := hmac.New(sha256.New, key)
		fmt.Fprintf(mac, "%s.%d.%s", got.Get("Webhook-Id"), f.now().Unix(), body)
		equal(t, "the signature", got.Get("Webhook-Signature"), "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
		equal(t, "the hook's own header", got.Get("X-Key"), "sesame")
		equal(t, "the credentials", got.Get("Authorization"), "Basic YW5uOnNlc2FtZQ==")
	}
	hooks, err := f.Webhooks.List(f.ctx, f.Library)
	f.ok(err)
	if listed := fmt.Sprint(hooks); strings.Contains(listed, "sesame") || strings.Contains(listed, in.hook.Secret) {
		t.Errorf("the list of hooks has a secret: %s", listed)
	}
}

func TestAFailingHookBacksOffAndLosesNothing(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, post("blog.example", 0))
	in := f.hookReceiver(model.Scope{})
	f.poll(blog, posts("blog.example", 0, 4)...)
	in.refuse = func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "disk full", http.StatusInternalServerError)
	}
	var waits []time.Duration
	for range 13 {
		hook := in.deliver()
		if !strings.Contains(hook.Error, "500") || !strings.Contains(hook.Error, "disk full") || hook.Behind != 3 || in.due() {
			t.Fatalf("the hook is %+v, and due is %t", hook, in.due())
		}
		waits = append(waits, hook.NextTry.Sub(f.now()))
		f.wait(waits[len(waits)-1])
	}
	for i, wait := range waits {
		if longest := min(2*time.Second<<i, time.Hour); wait > longest || wait < longest*3/4-time.Microsecond {
			t.Errorf("wait %d is %v, want a little under %v", i, wait, longest)
		}
	}
	equal(t, "the id of the last attempt", in.attempts[len(in.attempts)-1].Get("Webhook-Id"), in.attempts[0].Get("Webhook-Id"))

	_, err := f.Webhooks.Skip(f.ctx, f.Library, in.hook.ID)
	f.ok(err)
	in.refuse = func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", "90")
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
	}
	if hook := in.deliver(); hook.NextTry.Sub(f.now()).Round(10*time.Second) != 90*time.Second || !strings.Contains(hook.Error, "redirects are not followed") {
		t.Errorf("after a redirect with Retry-After the hook is %+v", hook)
	}
	in.refuse = nil
	in.expect("while backing off")
	hook, err := f.Webhooks.Drain(f.ctx, f.Library, in.hook.ID)
	if err != nil || hook.Error != "" || hook.Behind != 0 {
		t.Errorf("after recovering the hook is %+v, with %v", hook, err)
	}
	in.expect("after one was skipped", "new 3", "new 4")
	if _, err := f.Webhooks.Skip(f.ctx, f.Library, in.hook.ID); !errors.Is(err, model.ErrInvalid) {
		t.Errorf("skipping with no failure gave %v", err)
	}
}

func TestSeveralProcessesDeliverEachChangeOnce(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, post("blog.example", 0))
	in := f.hookReceiver(model.Scope{})
	var want []string
	for key := range 20 {
		want = append(want, fmt.Sprint("new ", key+2))
	}
	f.poll(blog, posts("blog.example", 0, 21)...)
	var processes sync.WaitGroup
	for range 4 {
		e := enginetest.Open(t, f.database, engine.Options{Now: f.now})
		processes.Go(func() {
			if _, err := e.Webhooks.Drain(f.ctx, e.Library, in.hook.ID); err != nil {
				t.Error(err)
			}
		})
	}
	processes.Wait()
	in.expect("of four processes", want...)
}

// failOnce refuses the next request, and meanwhile runs a change.
func (in *hookReceiver) failOnce(meanwhile func() error) {
	in.refuse = func(w http.ResponseWriter, _ *http.Request) {
		if err := meanwhile(); err != nil {
			in.t.Error(err)
		}
		in.refuse = nil
		w.WriteHeader(http.StatusServiceUnavailable)
	}
}

func TestAHookLosesNothingWhenItsFolderIsRenamedDuringARetry(t *testing.T) {
	f := newSharingFixture(t)
	in := f.hookReceiver(model.Scope{Folder: "Open"})
	f.poll(blog, post("blog.example", 2))
	in.failOnce(func() error { return f.RenameFolder(f.ctx, "Open", "Ours") })
	in.expect("after the rename", "new 3")
}

func TestAChangeCanBeSkippedDuringARetry(t *testing.T) {
	f := newSharingFixture(t)
	in := f.hookReceiver(model.Scope{})
	f.poll(blog, post("blog.example", 2))
	f.poll(blog, post("blog.example", 3))
	in.refuse = func(w http.ResponseWriter, _ *http.Request) {
		in.failOnce(func() error {
			_, err := f.Webhooks.Skip(f.ctx, f.Library, in.hook.ID)
			return err
		})
		w.WriteHeader(http.StatusBadRequest)
	}
	in.deliver()
	in.expect("after skipping", "new 4")
}

func TestAHookStopsAt410UntilItIsRetried(t *testing.T) {
	f := newSharingFixture(t)
	in := f.hookReceiver(model.Scope{})
	f.poll(blog, post("blog.example", 2))
	in.refuse = func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) }
	in.deliver()
	f.wait(48 * time.Hour)
	hook, err := f.Webhooks.Drain(f.ctx, f.Library, in.hook.ID)
	f.ok(err)
	equal(t, "stopped, due and attempts", []any{hook.Stopped, in.due(), len(in.attempts)}, []any{true, false, 1})
	in.refuse = nil
	f.ok(f.Webhooks.Retry(f.ctx, f.Library, in.hook.ID))
	in.expect("after a retry", "new 3")
}

func TestHooksFireOnTheirEvents(t *testing.T) {
	f := newSharingFixture(t)
	f.mark(library.Star, 1)
	onNew := f.hookReceiverFor(webhook.Spec{On: model.OnNew})
	onStar := f.hookReceiverFor(webhook.Spec{On: model.OnStarred, Scope: model.Scope{Folder: "Open"}})
	f.poll(blog, edited(post("blog.example", 0), "More."), post("blog.example", 2), post("blog.example", 3))
	onNew.expect("of new entries", "new 3", "new 4")
	onStar.expect("without a new star")
	f.mark(library.Star, 1, 2, 4)
	f.mark(library.Star, 3)
	equal(t, "due after starring", onStar.due(), true)
	onStar.expect("of stars in the folder", "starred 4", "starred 3")
	equal(t, "due afterwards", onStar.due(), false)
	_, err := f.AddRule(f.ctx, model.StarAction, "quokka", false)
	f.ok(err)
	f.poll(blog, edited(post("blog.example", 4), "A quokka."))
	onStar.expect("of a rule's star", "starred 5")
}

func TestATestIsSentAndChangesNothing(t *testing.T) {
	f := newFixture(t)
	in := f.hookReceiver(model.Scope{})
	in.failOnce(func() error { return nil })
	if err := f.Webhooks.Test(f.ctx, f.Library, in.hook.ID); !errors.Is(err, model.ErrUnreachable) || in.deliver().Failures != 0 {
		t.Errorf("a refused test gave %v", err)
	}
	f.ok(f.Webhooks.Test(f.ctx, f.Library, in.hook.ID))
	in.expect("of a test", "test 0")
}
