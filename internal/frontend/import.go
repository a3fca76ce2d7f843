package frontend

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"

	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/library"
)

// ImportOPML subscribes to the feeds of the OPML file that is the body of r.
func ImportOPML(r *http.Request, lib *library.Library) (library.Imported, error) {
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return library.Imported{}, BadBody(err)
	}
	return lib.Import(r.Context(), data)
}

// maxUnpackedOPML bounds OPML that was sent compressed.
const maxUnpackedOPML = 16 << 20

// ImportFile starts the import of OPML or of an account's export.
func ImportFile(r *http.Request, file *bytes.Reader, lib *library.Library, logger *slog.Logger) (library.ImportStatus, error) {
	source, err := importer.ReadFile(file, maxUnpackedOPML)
	if err != nil {
		return library.ImportStatus{}, err
	}
	return lib.StartImport(r.Context(), source, logger)
}

// ExportAll answers with all that the account has, without the feeds' secrets,
// which the server never shows. A failure on the way leaves a file that an import refuses as cut short.
func ExportAll(w http.ResponseWriter, r *http.Request, lib *library.Library, logger *slog.Logger) error {
	w.Header().Set("Content-Type", "application/gzip")
	w.Header().Set("Content-Disposition", `attachment; filename="idem-account.jsonl.gz"`)
	if err := lib.ExportAll(r.Context(), w, library.ExportOptions{Compress: true}); err != nil {
		logger.Error("an export failed", "error", err)
		panic(http.ErrAbortHandler) // so that the download fails
	}
	return nil
}

// ExportOPML answers with the subscriptions. On an error it writes nothing.
func ExportOPML(w http.ResponseWriter, r *http.Request, lib *library.Library) error {
	var body bytes.Buffer
	if err := lib.Export(r.Context(), &body); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/x-opml; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="subscriptions.opml"`)
	_, _ = body.WriteTo(w) // it fails only if the client has disconnected
	return nil
}
