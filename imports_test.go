package idem_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/idemfeed/idem"

// documents are the public packages that need no database.
const documents = "feed feedid check match publish"

// frontend is what an HTTP frontend may use. It reaches the store only through an account's library.
const frontend = documents + " internal/library internal/model internal/frontend internal/auth internal/clean internal/content " +
	"internal/sanitize internal/worddiff internal/query internal/importer internal/opml internal/version internal/episode internal/picture "

// service is what the packages between the store and the frontends may use, besides each other.
const service = "feed internal/background internal/content internal/model internal/store "

// mayImport names the packages of this module that each one may import.
var mayImport = map[string]string{
	"feedid":   "internal/content/tracking internal/uri",
	"feed":     "feedid internal/uri internal/windows1252 internal/xmlscan",
	"check":    "feed feedid internal/xmlscan",
	"match":    "feed internal/content internal/scoring",
	"publish":  "feed feedid match internal/xmlscan internal/content/tracking internal/content",
	".":        "feed match internal/content internal/engine internal/library internal/model internal/sanitize",
	"postgres": ". internal/cluster",

	"match/storetest":           "feed match",
	"internal/content/tracking": "",
	"internal/labelled":         "feed match internal/content",
	"internal/scoring":          "",

	"internal/background":  "",
	"internal/uri":         "",
	"internal/xmlscan":     "",
	"internal/fetch":       "internal/uri",
	"internal/windows1252": "",
	"internal/query":       "",
	"internal/version":     "",
	"internal/newfile":     "",
	"internal/model":       "feed match",
	"internal/content":     "feed internal/content/tracking",
	"internal/copies":      "feed internal/content",
	"internal/archive":     "feed internal/fetch",
	"internal/discover":    "internal/content internal/fetch",
	"internal/scrape":      "feed internal/content internal/sanitize",
	"internal/websub":      "feed internal/fetch",
	"internal/episode":     "internal/fetch internal/model internal/sanitize",
	"internal/importer":    "feed internal/fetch internal/model internal/opml internal/query",
	"internal/opml":        "internal/fetch internal/xmlscan",
	"internal/sanitize":    "feed internal/content internal/uri internal/windows1252",
	"internal/schedule":    "feed",
	"internal/worddiff":    "internal/content",
	"internal/terminal":    "internal/content internal/worddiff",
	"internal/clean":       "feed feedid internal/model internal/sanitize internal/content",

	"internal/store":         "feed match internal/background internal/content internal/model",
	"internal/store/pgstore": "internal/fetch internal/model internal/store",

	"internal/account":     service,
	"internal/index":       service + "internal/query",
	"internal/ingest":      service + "match internal/clean internal/copies internal/fetch internal/index internal/schedule",
	"internal/poller":      service + "match internal/clean internal/discover internal/fetch internal/ingest internal/schedule internal/scrape internal/websub",
	"internal/library":     service + "internal/episode internal/clean internal/copies internal/fetch internal/importer internal/index internal/ingest internal/opml internal/poller internal/schedule internal/scrape internal/query internal/worddiff",
	"internal/picture":     service + "internal/frontend internal/fetch internal/poller internal/sanitize",
	"internal/icon":        service + "internal/fetch internal/picture internal/poller",
	"internal/output":      service + "internal/clean internal/copies internal/ingest internal/library internal/version",
	"internal/extract":     service + "internal/discover internal/fetch internal/library internal/poller internal/sanitize",
	"internal/webhook":     service + "internal/clean internal/fetch internal/library internal/output",
	"internal/maintenance": service + "internal/query internal/index internal/library internal/newfile",

	"internal/engine": service + "internal/extract internal/icon internal/picture internal/account internal/fetch internal/index internal/ingest internal/library " +
		"internal/maintenance internal/output internal/poller internal/websub internal/webhook",
	"internal/cluster": "internal/background internal/engine internal/fetch internal/model internal/poller internal/store/pgstore",

	"internal/frontend": "feed internal/content internal/importer internal/library internal/model internal/sanitize",
	"internal/auth":     "internal/account internal/frontend internal/model",
	"internal/planet":   "feed internal/clean internal/content internal/opml",
	"internal/greader":  frontend,
	"internal/api":      frontend + "internal/extract internal/maintenance internal/account internal/output internal/webhook",
	"internal/web":      frontend + "internal/extract internal/maintenance internal/account internal/output internal/webhook",
	"internal/server": frontend + "internal/icon internal/api internal/engine internal/greader internal/maintenance internal/output " +
		"internal/poller internal/websub internal/web",
	"internal/cli": frontend + "internal/archive internal/extract internal/account internal/cluster internal/engine internal/fetch internal/maintenance internal/newfile " +
		"internal/discover internal/planet internal/server internal/terminal internal/webhook internal/xmlscan",

	"cmd/idem":          "internal/cli",
	"examples/bot":      ".",
	"examples/reader":   "feed match",
	"tools/matcheval":   "match internal/labelled internal/scoring",
	"packaging/release": "internal/cli",
	"tools/test":        "",

	"internal/enginetest":   "internal/account internal/cluster internal/engine internal/library internal/pgtest",
	"internal/pgtest":       "",
	"internal/minifluxtest": "internal/enginetest",
}

// listed returns a list of paths for each package: its "Imports" or its "Deps".
// This module's paths are given from its root.
func listed(t *testing.T, field string) map[string][]string {
	t.Helper()
	output, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	lists := map[string][]string{}
	for line := range strings.Lines(strings.NewReplacer(module+"/", "", module, ".").Replace(string(output))) {
		paths := strings.Fields(line)
		lists[paths[0]] = paths[1:]
	}
	return lists
}

func TestPackagesImportOnlyWhatTheyMay(t *testing.T) {
	imports := listed(t, "Imports")
	for name, paths := range imports {
		allowed, known := mayImport[name]
		if !known {
			t.Errorf("%s has no place in the table of imports", name)
		}
		for _, path := range paths {
			if _, ours := imports[path]; ours && !slices.Contains(strings.Fields(allowed), path) {
				t.Errorf("%s may not import %s", name, path)
			}
		}
	}
}

func TestAProgramLinksOnlyTheDriversThatItAsksFor(t *testing.T) {
	const sqlite, pgx, river = "modernc.org/sqlite", "github.com/jackc/pgx/v5", "github.com/riverqueue/river"
	want := map[string][]string{".": {sqlite}, "postgres": {pgx, river, sqlite}}
	dependencies := listed(t, "Deps")
	for _, name := range strings.Fields(documents + " . postgres") {
		linked := slices.DeleteFunc(dependencies[name], func(path string) bool { return path != sqlite && path != pgx && path != river })
		if !slices.Equal(linked, want[name]) {
			t.Errorf("%s links %v, want %v", name, linked, want[name])
		}
	}
}
