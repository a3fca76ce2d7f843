package server

import (
	"log/slog"
	"net/http"
	"strings"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/icon"
	"github.com/idemfeed/idem/internal/model"
)

// siteIcons serves the stored icons. Their addresses are secret, and change with their content.
func siteIcons(icons *icon.Service, logger *slog.Logger) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		found, err := icons.Named(r.Context(), strings.TrimPrefix(r.URL.Path, model.IconPrefix))
		if err != nil {
			status, message := frontend.Explain(logger, r, err)
			http.Error(w, message, status)
			return
		}
		found.Write(w, "private, max-age=31536000, immutable")
	})
}
