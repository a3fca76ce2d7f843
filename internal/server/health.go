package server

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/idemfeed/idem/internal/maintenance"
)

// probeTimeout bounds what /healthz and /metrics ask of the database.
const probeTimeout = 5 * time.Second

func health(database *maintenance.Service, logger *slog.Logger) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), probeTimeout)
		defer cancel()
		if err := database.CheckHealth(ctx); err != nil {
			logger.Error("the database cannot be read or written", "error", err)
			http.Error(w, "the database cannot be read or written", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return mux
}
