package engine_test

import (
	"encoding/json"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/webhook"
)

// startNtfy runs a real ntfy server on loopback, and returns its address.
func (f *fixture) startNtfy() string {
	program := enginetest.Program(f.t, "ntfy")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	f.ok(err)
	address := listener.Addr().String()
	f.ok(listener.Close())
	server := exec.CommandContext(f.ctx, program, "serve", "--config", os.DevNull, "--listen-http", address)
	f.ok(server.Start())
	f.t.Cleanup(func() { _ = server.Wait() }) // the end of the test's context kills it
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		connection, err := net.Dial("tcp", address)
		if err == nil {
			f.ok(connection.Close())
			return "http://" + address
		} else if time.Now().After(deadline) {
			f.t.Fatal(err)
		}
	}
}

func TestARealNtfyShowsAnEntry(t *testing.T) {
	f := newFixture(t)
	topic := f.startNtfy() + "/news"
	const feedTitle = "Bienen für 東京 =?utf-8?q?x?="
	f.poll(blog, post("blog.example", 0))
	hook, err := f.Webhooks.Add(f.ctx, f.Library, webhook.Spec{Address: topic, Template: "ntfy", Headers: []string{"Priority: 4"}})
	f.ok(err)
	news := post("blog.example", 1)
	news.Title, news.Text = "Swarm"+strings.Repeat("蜂", 3000), strings.Repeat("蜜", 3000)
	f.ingest(blog, atom("<title>"+feedTitle+"</title>", news))
	hook, err = f.Webhooks.Drain(f.ctx, f.Library, hook.ID)
	f.ok(err)
	equal(t, "the hook's error", hook.Error, "")

	answer, err := http.Get(topic + "/json?poll=1")
	f.ok(err)
	defer answer.Body.Close()
	var got struct {
		Title, Message, Click string
		Priority              int
	}
	f.ok(json.NewDecoder(answer.Body).Decode(&got))
	if got.Title != feedTitle || got.Click != news.Link || got.Priority != 4 || !strings.HasPrefix(got.Message, "Swarm蜂") || !strings.HasSuffix(got.Message, "蜜…") {
		t.Errorf("ntfy has %+v", got)
	}
}
