package server

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzhttp"

	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/output"
)

// cleanFeeds serves the shares. It requires no login, only the secret in the path.
func cleanFeeds(outputs *output.Service, base frontend.Base, logger *slog.Logger) http.Handler {
	return gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Pattern = model.SharePrefix + "{secret}"
		if err := serveCleanFeed(w, r, outputs, base, logger); err != nil {
			status, message := frontend.Explain(logger, r, err)
			http.Error(w, message, status)
		}
	}))
}

func serveCleanFeed(w http.ResponseWriter, r *http.Request, outputs *output.Service, base frontend.Base, logger *slog.Logger) error {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		return frontend.Refusef(http.StatusMethodNotAllowed, "a clean feed can only be read; use GET")
	}
	secret, extension, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, model.SharePrefix), ".")
	format, err := clean.ParseFormat(cmp.Or(extension, "atom"))
	if err != nil {
		return model.NotFoundf("the address of a clean feed ends in .atom, .rss or .json")
	}
	before, err := strconv.ParseInt(cmp.Or(r.URL.Query().Get("before"), "0"), 10, 64)
	if err != nil || before < 0 {
		return model.NotFoundf("the feed has no such page; follow its links")
	}
	page, err := outputs.Shared(r.Context(), secret, format, model.Key(before))
	if err != nil {
		return err
	}
	// The tag is weak, since it stands for the entries, whatever the encoding.
	tag := `"` + page.Version() + `"`
	w.Header().Set("ETag", "W/"+tag)
	w.Header().Set("Cache-Control", "private, no-cache")
	if hasTag(r.Header, tag) {
		w.WriteHeader(http.StatusNotModified)
		return nil
	}
	w.Header().Set("Content-Type", clean.MediaType(format)+"; charset=utf-8")
	if r.Method == http.MethodHead {
		return nil
	}
	if _, err := page.Write(w, pageLinks(base.URL(r, r.URL.Path), model.Key(before), page.Next)); err != nil {
		if r.Context().Err() == nil {
			logger.Error("writing a clean feed failed", "error", err)
		}
		panic(http.ErrAbortHandler) // abort, so that the client does not take a partial document for a complete one
	}
	return nil
}

// pageLinks returns the links of the page that starts before one key, and is followed by the page before another.
func pageLinks(first string, before, next model.Key) clean.Links {
	links := clean.Links{Self: first}
	if before != 0 {
		links.Self, links.First = fmt.Sprintf("%s?before=%d", first, before), first
	}
	if next != 0 {
		links.First, links.Next = first, fmt.Sprintf("%s?before=%d", first, next)
	}
	return links
}

// hasTag compares If-None-Match weakly (RFC 9110, 13.1.2). http.ServeContent
// would too, but only once it has been given the document.
func hasTag(header http.Header, tag string) bool {
	known := strings.Join(header.Values("If-None-Match"), ",")
	return known == "*" || strings.Contains(known, tag)
}
