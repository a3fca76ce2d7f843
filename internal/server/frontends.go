package server

import (
	"context"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzhttp"

	"github.com/idemfeed/idem/internal/api"
	"github.com/idemfeed/idem/internal/auth"
	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/greader"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/picture"
	"github.com/idemfeed/idem/internal/web"
)

// mount routes the paths that begin with a prefix to a handler.
//
// The handler sees the whole path, less the sub-path of the base URL. By then
// the request has passed the guard, which refuses cross-site writes; its body
// and its context are bounded; and the answer has the headers of setHeaders,
// which the handler may replace. The handler must authenticate the request itself.
type mount struct {
	// name identifies the frontend in logs and metrics.
	name    string
	prefix  string
	handler http.Handler
	// crossSite, unless nil, lets those cross-site writes through that the frontend accepts
	// only with a token. Apps that are built on a browser engine mark theirs as cross-site.
	crossSite func(*http.Request) bool
	// refuse, unless nil, writes an error response in the frontend's own format.
	refuse func(w http.ResponseWriter, message string, status int)
}

// mounts lists the frontends. The first whose prefix fits has the request.
func (s *Server) mounts(ctx context.Context, e *engine.Engine, gate *auth.Gate, metrics *metrics) []mount {
	logger := s.config.Logger
	operations := []mount{
		{name: "health", prefix: "/healthz", handler: health(e.Maintenance, logger)},
		{name: "metrics", prefix: "/metrics", handler: metrics.handler(gate, logger)},
	}
	if s.config.Role == Worker {
		return append(operations, mount{name: "none", handler: http.HandlerFunc(noFrontends)})
	}
	pictures := e.Pictures.Proxy(ctx, s.config.Pictures, s.config.Base, logger)
	apps := gzhttp.GzipHandler(greader.New(e.Libraries, gate, s.config.Base, pictures, logger))
	options := web.Options{
		Accounts: e.Accounts, Libraries: e.Libraries, Outputs: e.Outputs, Webhooks: e.Webhooks, Articles: e.Articles, Maintenance: e.Maintenance,
		Gate: gate, Base: s.config.Base, Pictures: pictures, Logger: logger,
	}
	pages, jsonAPI := web.New(options), api.New(api.Options(options))
	return append(operations, []mount{
		// The APIs.
		{name: "greader", prefix: "/accounts/ClientLogin", handler: apps, crossSite: always},
		{name: "greader", prefix: "/reader/", handler: apps, crossSite: always},
		{name: "greader", prefix: greader.FreshRSSPrefix + "/", handler: apps, crossSite: always},
		{name: "api", prefix: "/api/", handler: gzhttp.GzipHandler(jsonAPI), refuse: api.Refuse, crossSite: hasBearer},

		// Clean feeds.
		{name: "clean", prefix: model.SharePrefix, handler: cleanFeeds(e.Outputs, s.config.Base, logger)},

		{name: "websub", prefix: webSubPrefix, handler: webSubCallbacks(e.Poller, logger)},

		{name: "icons", prefix: model.IconPrefix, handler: siteIcons(e.Icons, logger)},
		{name: "pictures", prefix: picture.Prefix, handler: pictures},

		// The web reader has every other path.
		{name: "web", handler: gzhttp.GzipHandler(pages)},
	}...)
}

func always(*http.Request) bool { return true }

func hasBearer(r *http.Request) bool {
	return strings.HasPrefix(strings.ToLower(r.Header.Get("Authorization")), "bearer ")
}

func noFrontends(w http.ResponseWriter, _ *http.Request) {
	http.Error(w, "this node is a worker, and answers only /healthz and /metrics", http.StatusNotFound)
}
