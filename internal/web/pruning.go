package web

import (
	"net/http"

	"github.com/idemfeed/idem/internal/account"
)

func (h *reader) savePruning(w http.ResponseWriter, r *http.Request, _ *account.Administration) error {
	if err := h.Maintenance.SetPruneAfter(r.Context(), field(r, "after")); err != nil {
		return h.showSettings(w, r, settingsPage{}, err)
	}
	return h.redirect(w, r, saved.at("/settings"))
}
