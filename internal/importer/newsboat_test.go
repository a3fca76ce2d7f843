package importer_test

import (
	"bytes"
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/model"
)

func TestNewsboat(t *testing.T) {
	program, dir, origin := enginetest.Program(t, "newsboat"), t.TempDir(), enginetest.NewOrigin(t)
	cache, urls, local := filepath.Join(dir, "my cache.db"), filepath.Join(dir, "urls"), filepath.Join(dir, "local.xml")
	write := func(path string, lines ...string) {
		if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(local, string(enginetest.Atom("<title>Notes</title>", post(site, "Note", 1))))
	lines := []string{
		"# My feeds",
		origin.Serve("/harbour", enginetest.Atom("", ferry, tides, purged, gone)) + ` news "by the sea" "~My \"harbour\"" # a comment`,
		origin.Serve("/odd", rss(origin.URL, oddItems(origin.URL)[:4]...)) + " !",
		"file://" + local,
		`"query:Unread:unread = \"yes\""`,
	}
	write(urls, append(lines, origin.Serve("/former", enginetest.Atom("", post(site, "Former", 1), post(site, "Former star", 2))))...)
	cmd := exec.CommandContext(t.Context(), program, "-u", urls, "-c", cache, "-x", "reload")
	cmd.Env = []string{"HOME=" + dir, "LANG=C.UTF-8"}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	// Newsboat marks entries only in its terminal interface.
	db := must(sql.Open("sqlite", cache))
	must(db.Exec(`UPDATE rss_item SET unread = title IN ('Ferry', 'Twin A', 'Purged'), deleted = title = 'Purged',
		flags = CASE WHEN title IN ('Gone', 'Former star') THEN 's' END`))
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	write(urls, strings.Join(lines[:3], "\r")+"\r", lines[3], lines[4]) // with all three kinds of line end
	origin.Serve("/harbour", enginetest.Atom("", news, ferry, tides, purged))
	before := must(os.ReadFile(cache))

	u := newUser(t)
	imported := u.importFrom(must(importer.OpenNewsboat(t.Context(), cache, urls)))
	expectWarning(t, imported, `the query feed "Unread"`, "Notes: it has no web address")
	expect(t, "the poll", u.sync(), model.Summary{Feeds: 2, New: 1})
	u.expectTitles("all", all, "News", "Ferry", "Tides", "Gone", "Note", "Former star", "Tracked & undated", "Only a title", "No title", "Twin A")
	u.expectTitles("unread, without the hidden feed", model.Filter{Unread: true}, "News", "Ferry")
	u.expectTitles("starred", starred, "Gone", "Former star")
	f := must(u.FindFeed(t.Context(), origin.URL+"/harbour"))
	expect(t, "title and folders", append(f.Folders, f.Title), []string{"by the sea", "news", `My "harbour"`})
	again := u.importFrom(must(importer.OpenNewsboat(t.Context(), cache, urls)))
	expect(t, "a second import", []int{again.Added, again.Entries, len(must(u.Feeds(t.Context())))}, []int{0, 0, 3})
	expect(t, "the cache is unchanged", bytes.Equal(before, must(os.ReadFile(cache))), true)

	expect(t, "feeds without a urls file", newUser(t).importFrom(must(importer.OpenNewsboat(t.Context(), cache))).Added, 4)
	for path, says := range map[string]string{urls: "is not newsboat's cache.db", filepath.Join(dir, "missing"): "cannot read"} {
		if _, err := importer.OpenNewsboat(t.Context(), path); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s gave %v", path, err)
		}
	}
}
