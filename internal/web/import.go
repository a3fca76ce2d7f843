package web

import (
	"bytes"
	"errors"
	"io"
	"net/http"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

// importPage is the report of the last import.
type importPage struct {
	library.ImportStatus
	// Polled counts the new feeds that have had their first poll, or will have none.
	Polled  int
	Failing []model.Subscription
}

// ReadMax is the end of the bar for the entries, which is reached only when the import has ended.
func (p importPage) ReadMax() int { return max(p.Total, 1) }

// Read is the value of that bar.
func (p importPage) Read() int {
	if p.Running {
		return min(p.Done, p.ReadMax()-1)
	}
	return p.ReadMax()
}

// importFile imports OPML or another Idem's export. The server's scheduler makes the first polls.
func (h *reader) importFile(w http.ResponseWriter, r *http.Request) error {
	data, err := uploaded(r)
	if err == nil {
		_, err = frontend.ImportFile(r, bytes.NewReader(data), h.library, h.Logger)
	}
	return h.showStartedImport(w, r, err)
}

func uploaded(r *http.Request) ([]byte, error) {
	file, _, err := r.FormFile("file")
	if errors.Is(err, http.ErrMissingFile) {
		return nil, model.Invalidf("choose an OPML file, or the export of another Idem")
	}
	if err != nil {
		return nil, frontend.BadBody(err)
	}
	defer file.Close()
	return io.ReadAll(file)
}

func (h *reader) importReader(w http.ResponseWriter, r *http.Request) error {
	login := importer.Login{
		Kind: importer.Kind(field(r, "from")), Address: field(r, "server"), User: field(r, "server_user"), Password: r.FormValue("server_password"),
	}
	_, err := h.library.StartImportFrom(r.Context(), login, h.Logger)
	return h.showStartedImport(w, r, err)
}

func (h *reader) showStartedImport(w http.ResponseWriter, r *http.Request, err error) error {
	if err != nil {
		return h.render(w, r, page{Template: "import", Title: "Import", Problem: err})
	}
	return h.redirect(w, r, "/import")
}

func (h *reader) importReport(w http.ResponseWriter, r *http.Request) error {
	status, err := h.library.ImportStatus(r.Context())
	if err != nil {
		return err
	}
	if status.Started.IsZero() {
		return h.render(w, r, page{Template: "import", Title: "Import"})
	}
	feeds, err := h.library.Feeds(r.Context())
	if err != nil {
		return err
	}
	body := importPage{ImportStatus: status, Polled: status.Added}
	for _, f := range feeds {
		switch {
		case f.Polled() && f.NextPoll.IsZero():
			body.Polled = max(0, body.Polled-1)
		case f.InTrouble() && !f.Added.Before(status.Started) && !f.Added.After(status.Updated):
			body.Failing = append(body.Failing, f)
		}
	}
	if !wantsJSON(r) {
		return h.render(w, r, page{Template: "import", Title: "Import", Body: body})
	}
	progress := struct {
		Value int `json:"value"`
	}{body.Polled}
	if field(r, "of") == "entries" {
		progress.Value = body.Read()
	}
	return frontend.WriteJSON(w, http.StatusOK, progress)
}

func (h *reader) exportOPML(w http.ResponseWriter, r *http.Request) error {
	return frontend.ExportOPML(w, r, h.library)
}

func (h *reader) exportAll(w http.ResponseWriter, r *http.Request) error {
	return frontend.ExportAll(w, r, h.library, h.Logger)
}
