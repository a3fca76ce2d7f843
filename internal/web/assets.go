package web

import (
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"sync"

	"github.com/zeebo/xxh3"
)

//go:embed templates static
var files embed.FS

// assetVersions has a hash of each static file. It goes into the file's
// address, so that browsers can cache the file forever.
var assetVersions = sync.OnceValue(func() map[string]string {
	versions := map[string]string{}
	for _, name := range embedded("static/*") {
		data, _ := files.ReadFile(name) // it has just been listed
		versions[path.Base(name)] = fmt.Sprintf("%x", xxh3.Hash(data))
	}
	return versions
})

func embedded(pattern string) []string {
	names, _ := fs.Glob(files, pattern) // fails only on a malformed pattern
	return names
}

func (h *reader) assetAddress(name string) string {
	return h.Base.Path() + "/static/" + name + "?v=" + assetVersions()[name]
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	version, found := assetVersions()[name]
	if !found {
		http.NotFound(w, r)
		return
	}
	if r.FormValue("v") == version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, files, "static/"+name)
}
