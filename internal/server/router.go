package server

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/frontend"
)

// router takes each request past the guard to its frontend. Unlike a ServeMux it
// never cleans a path, since those of the Google Reader API hold addresses.
type router struct {
	config  Config
	guard   *guard
	metrics *metrics
	// The last mount has no prefix.
	mounts []mount
}

func (rt *router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	began := time.Now()
	ctx, cancel := context.WithTimeout(r.Context(), workTimeout)
	defer cancel()
	r = r.Clone(ctx)
	r.Body = http.MaxBytesReader(w, r.Body, maxBodySize)
	stripBase(r, rt.config.Base)
	m := rt.mounts[slices.IndexFunc(rt.mounts, func(m mount) bool { return strings.HasPrefix(r.URL.Path, m.prefix) })]

	answer := &recorder{ResponseWriter: w}
	setHeaders(w.Header())
	if err := rt.guard.check(r, m.crossSite != nil && m.crossSite(r)); err == nil {
		m.handler.ServeHTTP(answer, r)
		if r.MultipartForm != nil {
			_ = r.MultipartForm.RemoveAll() // net/http does so only for the request that it made
		}
	} else {
		refuse := m.refuse
		if refuse == nil {
			refuse = http.Error
		}
		status, message := frontend.Explain(rt.config.Logger, r, err)
		refuse(answer, message, status)
	}

	status, took := cmp.Or(answer.status, http.StatusOK), time.Since(began)
	rt.metrics.answered(m.name, status, took)
	// The route's pattern, since a path or query may hold a secret.
	rt.config.Logger.LogAttrs(ctx, slog.LevelDebug, "request",
		slog.String("face", m.name), slog.String("route", r.Pattern), slog.Int("status", status), slog.Duration("took", took))
}

// stripBase takes the sub-path off a request, unless the proxy has done so.
func stripBase(r *http.Request, base frontend.Base) {
	if rest, found := strings.CutPrefix(r.URL.Path, base.Path()); found && (rest == "" || rest[0] == '/') {
		r.URL.Path, r.URL.RawPath = cmp.Or(rest, "/"), strings.TrimPrefix(r.URL.RawPath, base.Path())
	}
	// An app doubles the slash when it is given an address that ends in one.
	if strings.HasPrefix(r.URL.Path, "//") {
		r.URL.Path, r.URL.RawPath = r.URL.Path[1:], strings.TrimPrefix(r.URL.RawPath, "/")
	}
}

// recorder notes the status of an answer.
type recorder struct {
	http.ResponseWriter
	status int
}

func (r *recorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

// Unwrap is for http.ResponseController.
func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
