package face

import (
	"bytes"
	"io"
	"net/http"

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

// ExportOPML answers with the subscriptions. On an error it writes nothing.
func ExportOPML(w http.ResponseWriter, r *http.Request, lib *library.Library) error {
	var body bytes.Buffer
	if err := lib.Export(r.Context(), &body); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/x-opml; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="subscriptions.opml"`)
	_, _ = body.WriteTo(w) // a client that has left needs no answer
	return nil
}
