package server

import (
	"errors"
	"io"
	"log/slog"
	"net/http"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/poller"
	"github.com/idemfeed/idem/internal/websub"
)

const webSubPrefix = "/websub/"

// webSubCallbacks answers WebSub hubs. The token in the address authenticates the request.
func webSubCallbacks(p *poller.Poller, logger *slog.Logger) http.Handler {
	fail := func(w http.ResponseWriter, r *http.Request, err error) {
		status, message := frontend.Explain(logger, r, err)
		http.Error(w, message, status)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+webSubPrefix+"{token}", func(w http.ResponseWriter, r *http.Request) {
		verification := websub.ParseVerification(r.URL.Query())
		if err := p.VerifyIntent(r.Context(), r.PathValue("token"), verification); err != nil {
			fail(w, r, err)
			return
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, verification.Challenge)
	})
	mux.HandleFunc("POST "+webSubPrefix+"{token}", func(w http.ResponseWriter, r *http.Request) {
		switch err := p.ReceivePush(r.Context(), r.PathValue("token"), r.Body, r.Header.Get("X-Hub-Signature")); {
		case errors.Is(err, model.ErrNotFound):
			w.WriteHeader(http.StatusGone) // which ends the subscription
		case err != nil:
			fail(w, r, err)
		default:
			w.WriteHeader(http.StatusAccepted)
		}
	})
	return mux
}
