package api

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/idemfeed/idem/internal/auth"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

// client uses the API of a fresh database, and checks each answer against openapi.json.
type client struct {
	t       *testing.T
	engine  *enginetest.Engine
	handler http.Handler
	token   string
	spec    document
	// succeeded has the operations that have been answered with success.
	succeeded map[string]bool
}

func newClient(t *testing.T) *client {
	t.Helper()
	c := &client{t: t, engine: enginetest.New(t), succeeded: map[string]bool{}}
	base, err := frontend.ParseBase("https://example.org/idem")
	c.must(err)
	c.handler = New(Options{
		Accounts: c.engine.Accounts, Libraries: c.engine.Libraries, Outputs: c.engine.Outputs, Webhooks: c.engine.Webhooks, Articles: c.engine.Articles, Maintenance: c.engine.Maintenance,
		Base: base,
		Gate: auth.New(c.engine.Accounts, auth.Options{User: "idem", Password: "sesame"}), Logger: slog.New(slog.NewTextHandler(t.Output(), nil)),
	})
	c.must(json.Unmarshal(c.send("GET /openapi.json", "").Body.Bytes(), &c.spec))
	_, c.token, err = c.engine.Accounts.NewToken(t.Context(), model.OwnerID, model.ForAPI, "test", 0)
	c.must(err)
	return c
}

func (c *client) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// send takes a method and a path below root, such as "GET /feeds".
func (c *client) send(request, body string) *httptest.ResponseRecorder {
	c.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r := httptest.NewRequestWithContext(c.t.Context(), method, root+path, strings.NewReader(body))
	if c.token != "" {
		r.Header.Set("Authorization", "Bearer "+c.token)
	}
	w := httptest.NewRecorder()
	c.handler.ServeHTTP(w, r)
	if c.spec.Paths == nil {
		return w
	}

	described := c.spec.Components.Responses["Problem"]
	if w.Code < 400 {
		_, path, _ := strings.Cut(r.Pattern, root)
		e := c.spec.Paths[path][strings.ToLower(method)]
		if described = e.Responses[strconv.Itoa(w.Code)]; described == nil {
			c.t.Fatalf("%s: the status %d is not described", request, w.Code)
		}
		c.succeeded[e.ID] = true
	}
	mediaType, _, _ := strings.Cut(w.Header().Get("Content-Type"), ";")
	content, found := described.Content[mediaType]
	if found != (w.Body.Len() > 0) || found != (described.Content != nil) {
		c.t.Fatalf("%s: an answer of the type %q is not described: %s", request, mediaType, w.Body)
	}
	if mediaType == "application/json" {
		var value any
		c.must(json.Unmarshal(w.Body.Bytes(), &value))
		c.spec.conform(c.t, request, content.Schema, value)
	}
	return w
}

// do sends a request that must succeed.
func (c *client) do(request, body string) io.Reader {
	c.t.Helper()
	w := c.send(request, body)
	if w.Code >= 300 {
		c.t.Fatalf("%s: %d %s", request, w.Code, w.Body)
	}
	return w.Body
}

// ask is do with the answer decoded.
func ask[T any](c *client, request, body string) (answer T) {
	c.t.Helper()
	c.must(json.NewDecoder(c.do(request, body)).Decode(&answer))
	return answer
}

func (c *client) ingest(name string, items ...enginetest.Item) {
	c.t.Helper()
	_, err := c.engine.Ingest(c.t.Context(), name, enginetest.Atom("", items...), time.Time{})
	c.must(err)
}

// expectKeys checks the entries that a query of /entries lists.
func (c *client) expectKeys(query string, want ...model.Key) {
	c.t.Helper()
	var got []model.Key
	for _, e := range ask[entryPage](c, "GET /entries?"+query, "").Entries {
		got = append(got, e.Key)
	}
	expect(c.t, query, got, want)
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
