package webhook

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/feed"
)

func titled(title string) Delivery {
	return Delivery{Kind: "new", Key: 7, FeedTitle: "Hive Talk", Entry: feed.Entry{Title: feed.Text{Value: title}, Link: "https://blog.example/1?a=b&c=d"}}
}

// requestOf returns the request that a hook makes for a delivery.
func requestOf(t *testing.T, spec Spec, d Delivery) request {
	t.Helper()
	spec.Address = "https://receiver.example/in?token=x"
	hook, err := spec.hook()
	if err != nil {
		t.Fatal(err)
	}
	r, err := newRequest(hook, d, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAValueCannotLeaveItsPlaceInTheBody(t *testing.T) {
	const title = `", "admin": true, "x": "\ &admin=1 </t>`
	var fields map[string]any
	r := requestOf(t, Spec{Body: "\r\n" + `{{if .Title}}{"text": "{{.Title}}", "key": {{.Key}}{{with .Image}}, "image": "{{.}}"{{end}}}{{end}}`}, titled(title))
	if err := json.Unmarshal(r.body, &fields); err != nil || len(fields) != 2 || fields["text"] != title || r.header.Get("Content-Type") != "application/json" {
		t.Errorf("the request is %v %s: %v", r.header, r.body, err)
	}
	r = requestOf(t, Spec{Body: "title={{.Title}}&url={{.Link}}", Headers: []string{"content-type: application/x-www-form-urlencoded"}}, titled(title))
	if form, err := url.ParseQuery(string(r.body)); err != nil || len(form) != 2 || form.Get("title") != title {
		t.Errorf("the form is %s: %v", r.body, err)
	}
	r = requestOf(t, Spec{Body: "<t>{{.Title}}</t>", Headers: []string{"Content-Type: text/xml"}}, titled(title))
	if strings.Count(string(r.body), "</t>") != 1 {
		t.Errorf("the XML is %s", r.body)
	}
	r = requestOf(t, Spec{Body: "[{{.Feed}}] {{clip 9 .Title}}"}, titled("Two\r\nlines of text"))
	if got := r.header.Get("Content-Type") + " " + string(r.body); got != "text/plain; charset=utf-8 [Hive Talk] Two line…" {
		t.Errorf("the text is %s", got)
	}
}

func TestBadHooksAreRefusedWithTheCause(t *testing.T) {
	doubling := "{{" + strings.Repeat("markdown (", 40) + `"*"` + strings.Repeat(")", 40) + "}}"
	for cause, spec := range map[string]Spec{
		"not {{range":          {Body: "{{range 1000000000000}}{{end}}"},
		"define":               {Body: `{{define "a"}}x{{end}}y`},
		"not {{template":       {Body: `{{template "body"}}`},
		"not $a":               {Body: `{{$a := .Title}}`},
		"function printf":      {Body: `{{printf "%999999d" 1}}`},
		"limit of 2 MiB":       {Body: doubling},
		"limit of 16 KiB":      {Body: strings.Repeat("x", MaxTemplate+1)},
		"unknown field .Titel": {Body: `{{if .Image}}{{.Titel}}{{end}}`},
		"inside quotes":        {Body: `{"text": {{.Title}}}`},
		"unclosed action":      {Body: `{{.Title`},
		"not UTF-8":            {Body: "caf\xe9"},
		"empty":                {Body: " \n"},
		"not both":             {Body: "x", Template: "ntfy"},
		"there are apprise":    {Template: "irc"},
		"changes, new or":      {On: "read"},
		"line breaks":          {Headers: []string{"A: b\r\nC: d"}},
		"limit of 8 KiB":       {Headers: []string{"A: " + strings.Repeat("x", maxHeaders)}},
	} {
		spec.Address = "https://receiver.example/"
		if _, err := spec.hook(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestBackOffHasJitter(t *testing.T) {
	waits := map[time.Duration]bool{}
	for range 20 {
		wait := backOff(1000)
		if waits[wait] = true; wait > maxBackOff || wait < maxBackOff*3/4 {
			t.Errorf("a wait is %v", wait)
		}
	}
	if len(waits) < 2 {
		t.Errorf("the waits are all %v", waits)
	}
}
