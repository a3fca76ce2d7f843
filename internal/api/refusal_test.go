package api

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
)

// state spells out all that a request could change.
func (c *client) state() (all string) {
	for _, path := range []string{"/entries", "/feeds", "/changes", "/views", "/mutes", "/shares", "/hooks"} {
		all += c.send("GET "+path, "").Body.String()
	}
	return all
}

func TestBadRequestsNameTheCauseAndChangeNothing(t *testing.T) {
	c := newClient(t)
	c.ingest("a", enginetest.Posts("a.example", 0, 2)...)
	c.do("PATCH /feeds/1", `{"folders":["News"]}`)
	before := c.state()
	for _, test := range []struct {
		request, body string
		status        int
		cause         string
	}{
		{"GET /nothing", "", 404, "/idem/api/v1/openapi.json"},
		{"DELETE /entries/1", "", 405, "only GET"},
		{"GET /entries/99", "", 404, "99"},
		{"GET /entries/one", "", 400, "key must be a whole number"},
		{"GET /entries/99999999999999999999", "", 400, "key must be a whole number"},
		{"GET /entries/99/thread", "", 404, "99"},
		{"GET /entries?limit=0", "", 400, "at least 1"},
		{"GET /entries?limit=1001", "", 400, "at most 1000"},
		{"GET /entries?limit=1&limit=2", "", 400, "more than once"},
		{"GET /entries?state=new", "", 400, "one of all, unread"},
		{"GET /entries?unread=true", "", 400, `no parameter "unread"`},
		{"GET /entries?copies=yes", "", 400, "true or false"},
		{"GET /entries?after=x", "", 400, "no position"},
		{"GET /entries?query=%zz", "", 400, "%zz"},
		{"GET /entries?query=%00", "", 400, "NUL"},
		{"GET /entries?view=%ff", "", 400, "UTF-8"},
		{"GET /entries?query=is:odd", "", 400, "odd"},
		{"GET /entries?folder=Sport", "", 404, "Sport"},
		{"GET /changes?after=-1", "", 400, "at least 0"},
		{"GET /feeds/9/activity", "", 404, "9"},
		{"POST /marks", "", 400, "keys is missing"},
		{"POST /marks", `{"keys":[1],"mark":"read"`, 400, "not valid JSON"},
		{"POST /marks", `{"keys":[1],"mark":"read"} {}`, 400, "not valid JSON"},
		{"POST /marks", `keys=1&mark=read`, 400, "JSON object"},
		{"POST /marks", "\xff\xfe{\x00}\x00", 400, "UTF-8"},
		{"POST /marks", `{"keys":["1"],"mark":"read"}`, 400, "each of keys must be a whole number"},
		{"POST /marks", `{"keys":[1],"mark":""}`, 400, "one of read"},
		{"POST /marks", `{"keys":[1,99],"mark":"read"}`, 404, "99"},
		{"POST /marks", `{"mark":"read","keys":[` + strings.Repeat("1,", maxBodySize/2) + `1]}`, 413, "limit"},
		{"POST /marks/all", `{"feed":2}`, 400, `no field "feed"`},
		{"POST /marks/all", `{"feed_id":null}`, 400, "whole number"},
		{"POST /marks/all", `{"feed_id":0}`, 400, "at least 1"},
		{"POST /marks/all?feed_id=2", "", 400, `no parameter "feed_id"`},
		{"POST /entries/1/split", "", 400, "revision"},
		{"POST /entries/1/merge", `{"with":1}`, 400, "one entry already"},
		{"POST /feeds", `{"feed":"file:///etc/hostname"}`, 400, "http"},
		{"PATCH /feeds/1", `{"title":"B","user_agent":"a\nb"}`, 400, "User-Agent"},
		{"PATCH /feeds/1", `{"password":"x"}`, 400, "together"},
		{"PATCH /folders/News", `{"name":" / "}`, 400, "needs a name"},
		{"POST /opml", "<html>", 400, "OPML"},
		{"PUT /views/v", `{"query":"after:never"}`, 400, "never"},
		{"POST /mutes", `{"query":""}`, 400, "query"},
		{"POST /shares", `{"view":"v"}`, 404, `"v"`},
		{"DELETE /hooks/1", "", 404, "1"},
	} {
		w := c.send(test.request, test.body)
		var p problem
		_ = json.Unmarshal(w.Body.Bytes(), &p) // an answer that is no problem has no cause
		if w.Code != test.status || !strings.Contains(p.Error, test.cause) {
			t.Errorf("%s %.50s: %d %q, want %d and %q", test.request, test.body, w.Code, p.Error, test.status, test.cause)
		}
	}
	expect(t, "state", c.state(), before)
}

func TestEveryOperationNeedsAToken(t *testing.T) {
	c := newClient(t)
	revoked := c.token
	c.must(c.engine.Accounts.Revoke(t.Context(), model.OwnerID, 1))
	_, login, err := c.engine.Accounts.NewToken(t.Context(), model.OwnerID, model.ForLogin, "browser", 0)
	c.must(err)
	for _, c.token = range []string{"", "sesame", revoked, login} {
		for _, rt := range routes {
			path := strings.NewReplacer("{key}", "1", "{id}", "1", "{name}", "a").Replace(rt.path)
			if w := c.send(rt.method+" "+path, ""); w.Code != http.StatusUnauthorized || w.Header().Get("WWW-Authenticate") == "" {
				t.Errorf("%s with the token %q: %d", rt.name, c.token, w.Code)
			}
		}
	}
}
