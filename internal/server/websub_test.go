package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
)

func TestWebSub(t *testing.T) {
	t.Parallel()
	const base, topic = "https://reader.example/idem", "https://a.example/topic"
	origin, requests := enginetest.NewOrigin(t), make(chan url.Values, 10)
	origin.Handle("/hub", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		requests <- r.PostForm
		w.WriteHeader(http.StatusAccepted)
	})
	publish := func(posts int) string {
		head := `<link rel="hub" href="/hub"/><link rel="self" href="` + topic + `"/>`
		return origin.Serve("/feed", enginetest.Atom(head, enginetest.Posts("a.example", 0, posts)...))
	}
	n := startNode(t, enginetest.Database(t), Config{Role: All, Password: password, Base: baseOf(t, base)})
	added, err := n.engine.Add(t.Context(), publish(1), model.Settings{})
	must(t, err)
	feed := func() model.Subscription {
		f, err := n.engine.Feed(t.Context(), added.Subscription.ID)
		must(t, err)
		return f
	}

	waitFor(t, "the subscription request", func() bool { return len(requests) > 0 })
	request := <-requests
	callback, atBase := strings.CutPrefix(request.Get("hub.callback"), base)
	if !atBase || request.Get("hub.mode") != "subscribe" || request.Get("hub.topic") != topic {
		t.Fatalf("the hub got %v", request)
	}
	verify := func(mode, topic string) string {
		return "GET " + callback + "?" + url.Values{"hub.mode": {mode}, "hub.topic": {topic}, "hub.challenge": {"echo"}, "hub.lease_seconds": {"3600"}}.Encode()
	}
	n.expect(404, "", verify("subscribe", topic+"/other"), "")
	n.expect(404, "", verify("unsubscribe", topic), "")
	n.expect(200, "echo", verify("subscribe", topic), "")

	publish(2)
	sign := func(secret string) string {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte("news"))
		return fmt.Sprintf("X-Hub-Signature: sha256=%x", mac.Sum(nil))
	}
	n.expect(202, "", "POST "+callback, "news")
	n.expect(202, "", "POST "+callback, "news", sign("wrong"))
	if f := feed(); !f.NextPoll.Equal(added.Subscription.NextPoll) {
		t.Errorf("an unsigned push moved the next poll to %v", f.NextPoll)
	}
	n.expect(202, "", "POST "+callback, "news", sign(request.Get("hub.secret")))
	waitFor(t, "the pushed entry", func() bool { return feed().Entries == 2 })
	if wait := time.Until(feed().NextPoll); wait < 5*time.Hour {
		t.Errorf("the next poll is in %v", wait)
	}

	must(t, n.engine.Remove(t.Context(), added.Subscription.ID))
	n.expect(410, "", "POST "+callback, "news", sign(request.Get("hub.secret")))
}
