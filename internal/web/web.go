// Package web is the reader in the browser. Its pages work without
// JavaScript, and no GET request changes anything.
package web

import (
	"context"
	"html/template"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"time"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/auth"
	"github.com/idemfeed/idem/internal/extract"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/maintenance"
	"github.com/idemfeed/idem/internal/output"
	"github.com/idemfeed/idem/internal/picture"
	"github.com/idemfeed/idem/internal/webhook"
)

// Options configure the reader.
type Options struct {
	Accounts    *account.Service
	Libraries   *library.Service
	Outputs     *output.Service
	Webhooks    *webhook.Service
	Articles    *extract.Service
	Maintenance *maintenance.Service
	Gate        *auth.Gate
	// Base is where browsers see the reader. Requests arrive without its path.
	Base     frontend.Base
	Pictures picture.Proxy
	Logger   *slog.Logger
}

// reader answers requests. Each request of a logged-in account has its own copy.
type reader struct {
	Options
	// sender is the logged-in account, and library is its own. Both are zero until the login is checked.
	sender    auth.Sender
	library   *library.Library
	templates map[string]*template.Template
	answers   *answerCache
	now       func() time.Time
	// askedFirst reports that the answer is a question, and that nothing was changed.
	askedFirst bool
}

// action answers a request, or returns the error to show in its place.
type action func(*reader, http.ResponseWriter, *http.Request) error

// New returns the reader's pages. The server that mounts them bounds each
// request, refuses cross-site writes, and keeps referrers from other sites.
func New(options Options) http.Handler {
	h := &reader{Options: options, answers: &answerCache{}, now: time.Now}
	h.templates = h.parseTemplates()
	mux := http.NewServeMux()
	for pattern, act := range routes() {
		mux.Handle(pattern, h.serve(forAccount(once(withConsequences(act)))))
	}
	for pattern, handler := range h.publicRoutes() {
		mux.Handle(pattern, handler)
	}
	return withPolicy(h.withCleanPath(mux))
}

// Patterns lists the patterns of all routes, so that tests can try each.
func Patterns() []string {
	return slices.AppendSeq(slices.Sorted(maps.Keys(routes())), maps.Keys(new(reader).publicRoutes()))
}

// publicRoutes lists what needs no login.
func (h *reader) publicRoutes() map[string]http.Handler {
	return map[string]http.Handler{
		"GET /login":               h.serve((*reader).loginForm),
		"POST /login":              http.MaxBytesHandler(h.serve((*reader).logIn), auth.MaxLoginSize),
		"GET /login/oidc":          h.serve((*reader).startOIDC),
		"GET " + auth.CallbackPath: h.serve((*reader).finishOIDC),
		"GET /static/{name}":       http.HandlerFunc(serveAsset),
	}
}

// routes lists what only a logged-in account may ask for.
func routes() map[string]action {
	return map[string]action{
		"/":            notFound,
		"GET /{$}":     list(showUnread),
		"GET /all":     list(showAll),
		"GET /starred": list(showStarred),
		"GET /updated": list(showUpdated),
		"GET /search":  (*reader).search,

		"GET /entries/{key}":          (*reader).entry,
		"POST /entries/{key}/mark":    (*reader).mark,
		"POST /entries/{key}/split":   (*reader).split,
		"GET /entries/{key}/merge":    (*reader).chooseMerge,
		"POST /entries/{key}/merge":   (*reader).merge,
		"GET /entries/{key}/chapters": (*reader).chapters,
		"GET /entries/{key}/played":   (*reader).played,
		"POST /entries/{key}/played":  (*reader).setPlayed,
		"POST /entries/{key}/article": (*reader).fetchArticle,
		"GET /marks":                  (*reader).marks,
		"POST /mark-all":              (*reader).markAll,
		"POST /undo":                  (*reader).undo,

		"GET /feeds":                   (*reader).feeds,
		"GET /feeds/{id}":              (*reader).health,
		"GET /feeds/{id}/edit":         (*reader).editForm,
		"POST /feeds/{id}/edit":        (*reader).edit,
		"POST /feeds/{id}/move":        (*reader).move,
		"POST /feeds/{id}/older":       (*reader).fetchOlder,
		"POST /feeds/{id}/poll":        (*reader).poll,
		"POST /feeds/{id}/unsubscribe": (*reader).unsubscribe,
		"POST /poll":                   (*reader).pollAll,
		"POST /folders/rename":         (*reader).renameFolder,
		"GET /subscribe":               (*reader).subscribeForm,
		"POST /subscribe":              (*reader).subscribe,
		"POST /import":                 (*reader).importFile,
		"POST /import/reader":          (*reader).importReader,
		"GET /import":                  (*reader).importReport,
		"GET /export/all":              (*reader).exportAll,
		"GET /export":                  (*reader).exportOPML,

		"GET /rules":              (*reader).rules,
		"POST /views":             (*reader).saveView,
		"POST /views/remove":      (*reader).removeView,
		"POST /rules":             (*reader).addRule,
		"POST /rules/{id}/remove": (*reader).removeRule,

		"GET /settings":            (*reader).settings,
		"POST /preferences":        (*reader).savePreferences,
		"POST /tokens":             (*reader).addToken,
		"POST /tokens/{id}/revoke": (*reader).revokeToken,
		"POST /logout":             (*reader).logOut,

		"GET /account":              (*reader).account,
		"POST /account/password":    (*reader).changePassword,
		"POST /account/connect":     (*reader).connectProvider,
		"POST /account/disconnect":  (*reader).disconnectProvider,
		"POST /logins/{id}/revoke":  byNumber((*reader).endLogin, revoked.at("/account")),
		"GET /users":                forAdmin((*reader).users),
		"POST /users":               forAdmin((*reader).addUser),
		"POST /pruning":             forAdmin((*reader).savePruning),
		"GET /users/{id}":           forUser((*reader).user),
		"POST /users/{id}/password": forUser((*reader).resetPassword),
		"POST /users/{id}/disable":  forUser((*reader).disableUser),
		"POST /users/{id}/remove":   forUser((*reader).removeUser),

		"GET /sharing":             (*reader).sharing,
		"POST /shares":             (*reader).addShare,
		"POST /shares/{id}/revoke": (*reader).revokeShare,
		"POST /hooks":              (*reader).addHook,
		"POST /hooks/{id}/retry":   onHook(question{}, (*reader).retryHook, retried),
		"POST /hooks/{id}/test":    onHook(question{}, (*reader).testHook, tested),
		"POST /hooks/{id}/skip":    onHook(askToSkipChange, (*reader).skipChange, skipped),
		"POST /hooks/{id}/remove":  onHook(askToRemoveHook, (*reader).removeHook, removed),
	}
}

// byNumber acts on the item whose id is in the path, and redirects to another page.
func byNumber[N integer](do func(*reader, context.Context, N) error, then string) action {
	return func(h *reader, w http.ResponseWriter, r *http.Request) error {
		id, err := pathNumber[N](r, "id")
		if err != nil {
			return err
		}
		if err := do(h, r.Context(), id); err != nil {
			return err
		}
		return h.redirect(w, r, then)
	}
}

func (h *reader) serve(act action) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := new(*h)
		err := parseForm(r)
		if err == nil {
			err = act(h, w, r)
		}
		if err != nil {
			h.fail(w, r, err)
		}
	})
}

// withCleanPath redirects a path with a final slash or the like. A ServeMux
// would do so for some, but without the sub-path.
func (h *reader) withCleanPath(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if clean := path.Join("/", r.URL.Path); clean != r.URL.Path {
			address := url.URL{Path: h.Base.Path() + clean, RawQuery: r.URL.RawQuery}
			http.Redirect(w, r, address.String(), http.StatusTemporaryRedirect)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// anyPictures is the part of contentPolicy that lets pictures come from any site.
const anyPictures = "img-src http: https: data:"

// contentPolicy allows pictures and media from feeds, but no script, style or
// form. It holds even if the sanitiser should fail.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; manifest-src 'self'; " +
	anyPictures + "; media-src http: https:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'"

func withPolicy(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-DNS-Prefetch-Control", "off")
		next.ServeHTTP(w, r)
	})
}
