// Package greader is the Google Reader API, by which reading apps sync.
//
// The API has no specification. Where a comment names an app, the code follows
// that app's source or its users' reports. An item is an entry, and its id is
// the entry's key; a label is a folder.
package greader

import (
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/auth"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/picture"
)

// FreshRSSPrefix goes before every path in the requests of apps that take the server for FreshRSS.
const FreshRSSPrefix = "/api/greader.php"

const (
	loginPath  = "/accounts/ClientLogin"
	apiPath    = "/reader/api/0/"
	importPath = apiPath + "subscription/import"
)

// route is one call of the API.
type route struct {
	// path takes the name of a stream after it if it ends in a slash.
	path string
	// writes means that the method must be POST. Apps read by both GET and POST.
	writes bool
	answer func(*call) error
}

var routes = []route{
	{loginPath, false, (*call).logIn},
	{apiPath + "token", false, (*call).writeToken},
	{apiPath + "user-info", false, (*call).userInfo},

	{apiPath + "subscription/list", false, (*call).listSubscriptions},
	{apiPath + "subscription/quickadd", true, (*call).quickAdd},
	{apiPath + "subscription/edit", true, (*call).editSubscriptions},
	{apiPath + "subscription/export", false, (*call).exportOPML},
	{importPath, true, (*call).importOPML},

	{apiPath + "tag/list", false, (*call).listTags},
	{apiPath + "rename-tag", true, (*call).renameTag},
	{apiPath + "disable-tag", true, (*call).disableTags},
	{apiPath + "unread-count", false, (*call).unreadCounts},

	{apiPath + "stream/items/ids", false, (*call).itemIDs},
	{apiPath + "stream/items/contents", false, (*call).itemContents},
	{apiPath + "stream/contents/", false, (*call).streamContents},
	{"/reader/atom/", false, (*call).streamAtom},

	{apiPath + "edit-tag", true, (*call).editTags},
	{apiPath + "mark-all-as-read", true, (*call).markAllRead},
}

// call is one request and its answer.
type call struct {
	// library is that of the account which sent the request. It is nil for a login.
	library  *library.Library
	gate     *auth.Gate
	pictures picture.Proxy
	base     frontend.Base
	w        http.ResponseWriter
	r        *http.Request
	form     form
}

// New returns the handler of /accounts/ClientLogin and of the paths below
// /reader/, with or without FreshRSSPrefix. It must get paths as they were sent,
// not cleaned: the name of a stream may hold an address.
//
// It accepts no cookies, so it needs no protection against cross-site requests.
func New(libraries *library.Service, gate *auth.Gate, base frontend.Base, pictures picture.Proxy, logger *slog.Logger) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// NetNewsWire next asks for what has arrived since this header's time,
		// which therefore must not be later than the listing.
		w.Header().Set("Date", time.Now().UTC().Format(http.TimeFormat))
		c := &call{gate: gate, pictures: pictures, base: base, w: w, r: r}
		if err := c.dispatch(libraries); err != nil {
			status, message := frontend.Explain(logger, r, err)
			http.Error(w, message, status)
		}
	})
}

func (c *call) dispatch(libraries *library.Service) (err error) {
	route, stream, found := findRoute(c.r.URL.Path)
	c.r.Pattern = route.path
	limit := int64(maxFormSize)
	if route.path == loginPath {
		limit = auth.MaxLoginSize
	} else {
		account, err := c.gate.CheckApp(c.w, c.r)
		if err != nil {
			return err
		}
		c.library = libraries.For(account)
	}
	if !found {
		return frontend.Refusef(http.StatusNotFound, "the Google Reader API has no call at this path")
	}
	allowed := "GET, HEAD, POST"
	if route.writes {
		allowed = "POST"
	}
	if method := c.r.Method; method != http.MethodPost && (route.writes || method != http.MethodGet && method != http.MethodHead) {
		c.w.Header().Set("Allow", allowed)
		return frontend.Refusef(http.StatusMethodNotAllowed, "this call takes only %s", allowed)
	}
	if route.path != importPath {
		if c.form, err = readForm(c.w, c.r, limit); err != nil {
			return err
		}
	}
	if stream != "" {
		c.form.Set("s", stream)
	}
	return route.answer(c)
}

func findRoute(path string) (_ route, stream string, found bool) {
	if rest, prefixed := strings.CutPrefix(path, FreshRSSPrefix); prefixed {
		path = "/" + strings.TrimLeft(rest, "/")
	}
	for _, route := range routes {
		if path == strings.TrimSuffix(route.path, "/") {
			return route, "", true
		}
		if stream, below := strings.CutPrefix(path, route.path); below && strings.HasSuffix(route.path, "/") {
			return route, stream, true
		}
	}
	return route{}, "", false
}

func (c *call) text(body string) error {
	c.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	fmt.Fprint(c.w, body)
	return nil
}

// done answers a write. newsboat compares the whole body.
func (c *call) done(err error) error {
	if err != nil {
		return err
	}
	return c.text("OK")
}
