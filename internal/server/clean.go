package server

import (
	"bytes"
	"cmp"
	"log/slog"
	"net/http"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzhttp"

	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/face"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/output"
)

// cleanFeeds serves the shares. The secret in the path is all the authority that it asks for.
func cleanFeeds(outputs *output.Service, base face.Base, logger *slog.Logger) http.Handler {
	return gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Pattern = model.SharePrefix + "{secret}"
		if err := serveCleanFeed(w, r, outputs, base); err != nil {
			status, message := face.Explain(logger, r, err)
			http.Error(w, message, status)
		}
	}))
}

func serveCleanFeed(w http.ResponseWriter, r *http.Request, outputs *output.Service, base face.Base) error {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		return face.Refusef(http.StatusMethodNotAllowed, "a clean feed can only be read; use GET")
	}
	secret, ending, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, model.SharePrefix), ".")
	format, err := clean.ParseFormat(cmp.Or(ending, "atom"))
	if err != nil {
		return model.NotFoundf("the address of a clean feed ends in .atom, .rss or .json")
	}
	shared, err := outputs.Shared(r.Context(), secret, format)
	if err != nil {
		return err
	}
	// The tag is weak, since it stands for the entries, whatever the encoding.
	tag := `"` + shared.Version() + `"`
	var body bytes.Buffer
	unchanged := hasTag(r.Header, tag)
	if !unchanged {
		document, err := shared.Document()
		if err != nil {
			return err
		}
		document.Self = base.URL(r, r.URL.Path)
		if err := document.Write(&body); err != nil {
			return err
		}
	}
	w.Header().Set("ETag", "W/"+tag)
	w.Header().Set("Cache-Control", "private, no-cache")
	if unchanged {
		w.WriteHeader(http.StatusNotModified)
		return nil
	}
	w.Header().Set("Content-Type", clean.MediaType(format)+"; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(body.Len()))
	_, _ = body.WriteTo(w) // a reader that has left needs no answer
	return nil
}

// hasTag compares If-None-Match weakly (RFC 9110, 13.1.2). http.ServeContent
// would too, but only once it has been given the document.
func hasTag(header http.Header, tag string) bool {
	known := strings.Join(header.Values("If-None-Match"), ",")
	return known == "*" || strings.Contains(known, tag)
}
