package api

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
)

func testAndSkip(c *client) {
	c.ingest("a", enginetest.Post("a.example", 0))
	address := enginetest.NewOrigin(c.t).Handle("/hook", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Title") != "Idem" || r.Header.Get("X-Key") != "sesame" {
			w.WriteHeader(http.StatusGone)
		}
	})
	hook := ask[model.Hook](c, "POST /hooks", `{"address":"`+address+`","template":"ntfy","headers":["X-Key: sesame"]}`)
	expect(c.t, "events and headers", []any{hook.On, hook.Headers}, []any{model.OnNew, []string{"X-Key"}})
	c.do("POST /hooks/1/test", "")
	c.ingest("a", enginetest.Post("a.example", 1))
	_, err := c.engine.Webhooks.Drain(c.t.Context(), c.engine.Library, hook.ID)
	c.must(err)
	expect(c.t, "stopped", ask[hookList](c, "GET /hooks", "").Hooks[0].Stopped, true)
	c.do("POST /hooks/1/skip", "")
	expect(c.t, "behind", ask[hookList](c, "GET /hooks", "").Hooks[0].Behind, 0)
}

func TestWideningAShareNeedsConfirm(t *testing.T) {
	c := newClient(t)
	c.ingest("a")
	c.ingest("b")
	c.do("PATCH /feeds/1", `{"folders":["Open"]}`)
	c.do("PATCH /feeds/2", `{"folders":["Paid"]}`)
	c.do("POST /shares", `{"folder":"Open"}`)
	refusal := c.send("PATCH /folders/Paid", `{"name":"Open"}`)
	var answer problem
	c.must(json.Unmarshal(refusal.Body.Bytes(), &answer))
	expect(t, "the refusal", []any{refusal.Code, answer.Consequences}, []any{409, []string{`Share 1 ("Open") would also send entries of "b" (feed 2).`}})
	c.do("PATCH /folders/Paid?confirm=true", `{"name":"Open"}`)
	expect(t, "folders", len(ask[folderList](c, "GET /folders", "").Folders), 1)
}
