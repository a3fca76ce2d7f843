package web_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/server"
)

// site is a whole server on loopback, with a client that runs no script.
type site struct {
	testing.TB
	engine *enginetest.Engine
	// url has no final slash.
	url    string
	client *http.Client
}

// newSite starts a server that polls nothing by itself.
func newSite(tb testing.TB) *site { return startSite(tb, server.Config{Role: server.Web}) }

func startSite(tb testing.TB, config server.Config) *site {
	tb.Helper()
	return startNode(tb, enginetest.New(tb), config)
}

// startNode starts a server on an engine, which may have others.
func startNode(tb testing.TB, e *enginetest.Engine, config server.Config) *site {
	tb.Helper()
	config.Listen, config.User = "127.0.0.1:0", "idem"
	config.Logger = slog.New(slog.NewTextHandler(tb.Output(), &slog.HandlerOptions{Level: slog.LevelError}))
	listening := must(server.Listen(config))
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- listening.Serve(ctx, e.Engine) }()
	s := &site{TB: tb, engine: e, url: listening.URL(), client: &http.Client{Jar: must(cookiejar.New(nil)), Transport: &http.Transport{}}}
	tb.Cleanup(func() {
		s.client.CloseIdleConnections()
		stop()
		if err := <-stopped; err != nil {
			tb.Error(err)
		}
	})
	return s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// ingest takes items as a poll of the feed with that title, and returns their keys.
func (s *site) ingest(title string, items ...enginetest.Item) []model.Key {
	return s.ingestAt(time.Time{}, title, items...)
}

func (s *site) ingestAt(at time.Time, title string, items ...enginetest.Item) []model.Key {
	var keys []model.Key
	for _, row := range must(s.engine.Ingest(s.Context(), title, enginetest.Atom("<title>"+title+"</title>", items...), at)).Rows {
		keys = append(keys, row.Key)
	}
	return keys
}

func (s *site) entry(key model.Key) model.Entry { return must(s.engine.Entry(s.Context(), key)) }

func (s *site) unread() int { return must(s.engine.Counts(s.Context())).Unread }

// eventually waits for what the server or the browser does by itself.
func (s *site) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatal("still waiting until " + what)
		}
	}
}

func entryPath(key model.Key) string { return fmt.Sprint("/entries/", key) }

// document is a page as it arrived, after any redirects.
type document struct {
	*site
	*http.Response
	source string
	root   *html.Node
}

func (s *site) do(request *http.Request) *document {
	response, err := s.client.Do(request)
	s.check(err)
	defer response.Body.Close()
	source := must(io.ReadAll(response.Body))
	return &document{s, response, string(source), must(html.Parse(bytes.NewReader(source)))}
}

func (s *site) get(path string) *document {
	return s.do(must(http.NewRequest(http.MethodGet, s.url+path, nil)))
}

func (s *site) post(path string, fields url.Values) *document {
	return s.do(formRequest(s.url+path, fields))
}

func formRequest(address string, fields url.Values) *http.Request {
	request := must(http.NewRequest(http.MethodPost, address, strings.NewReader(fields.Encode())))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return request
}

func (s *site) upload(file string) *document {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(io.WriteString(must(form.CreateFormFile("file", "feeds.opml")), file))
	s.check(form.Close())
	request := must(http.NewRequest(http.MethodPost, s.url+"/import", &body))
	request.Header.Set("Content-Type", form.FormDataContentType())
	return s.do(request)
}

func attribute(n *html.Node, name string) (string, bool) {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return n.Attr[i].Val, true
	}
	return "", false
}

func valueOf(n *html.Node, name string) string {
	value, _ := attribute(n, name)
	return value
}

func textOf(n *html.Node) string {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text.WriteString(d.Data)
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

func elements(within *html.Node, names ...string) []*html.Node {
	var found []*html.Node
	for n := range within.Descendants() {
		if n.Type == html.ElementNode && slices.Contains(names, n.Data) {
			found = append(found, n)
		}
	}
	return found
}

func (d *document) main() *html.Node {
	d.Helper()
	found := elements(d.root, "main")
	if len(found) != 1 {
		d.Fatalf("%s is no page: %s", d.Request.URL, d.source)
	}
	return found[0]
}

// texts returns the text of each element of the main part that has that name.
func (d *document) texts(name string) []string {
	var texts []string
	for _, n := range elements(d.main(), name) {
		texts = append(texts, textOf(n))
	}
	return texts
}

// says checks that the main part has each of the texts.
func (d *document) says(texts ...string) *document {
	d.Helper()
	for _, text := range texts {
		if said := textOf(d.main()); !strings.Contains(said, text) {
			d.Fatalf("%s does not say %q, but: %s", d.Request.URL, text, said)
		}
	}
	return d
}

func (d *document) omits(text string) *document {
	d.Helper()
	if said := textOf(d.main()); strings.Contains(said, text) {
		d.Fatalf("%s says %q: %s", d.Request.URL, text, said)
	}
	return d
}

func (d *document) hasStatus(status int) *document {
	d.Helper()
	if d.StatusCode != status {
		d.Fatalf("%s has the status %d, want %d: %s", d.Request.URL, d.StatusCode, status, d.source)
	}
	return d
}

// control returns the first element of the main part with that name for people.
func (d *document) control(element, name string) *html.Node {
	d.Helper()
	for _, n := range elements(d.main(), element) {
		if textOf(n) == name || valueOf(n, "aria-label") == name {
			return n
		}
	}
	d.Fatalf("%s has no %s %q: %s", d.Request.URL, element, name, textOf(d.main()))
	return nil
}

func (d *document) resolve(address string) string { return must(d.Request.URL.Parse(address)).String() }

func (d *document) follow(link string) *document {
	d.Helper()
	return d.do(must(http.NewRequest(http.MethodGet, d.resolve(valueOf(d.control("a", link), "href")), nil)))
}

// press submits a button's form as a browser would, with pairs of a field and what was typed into it.
func (d *document) press(name string, typed ...string) *document {
	d.Helper()
	button := d.control("button", name)
	form := button
	for form.Data != "form" {
		form = form.Parent
	}
	fields := url.Values{}
	for _, n := range append(elements(form, "input", "textarea"), button) {
		_, checked := attribute(n, "checked")
		switch name, named := attribute(n, "name"); {
		case !named, valueOf(n, "type") == "checkbox" && !checked:
		case n.Data == "textarea" && n.FirstChild != nil:
			fields.Add(name, n.FirstChild.Data)
		default:
			fields.Add(name, valueOf(n, "value"))
		}
	}
	for pair := range slices.Chunk(typed, 2) {
		fields.Set(pair[0], pair[1])
	}
	action := d.resolve(valueOf(form, "action"))
	if valueOf(form, "method") == "post" {
		return d.do(formRequest(action, fields))
	}
	action, _, _ = strings.Cut(action, "#")
	return d.do(must(http.NewRequest(http.MethodGet, action+"?"+fields.Encode(), nil)))
}

// sidebar returns the text of each link to a list.
func (d *document) sidebar() []string {
	var links []string
	for _, n := range elements(elements(d.root, "nav")[0], "a") {
		links = append(links, textOf(n))
	}
	return links
}
