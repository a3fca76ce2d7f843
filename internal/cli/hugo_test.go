package cli

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
)

// hugoSite is a real Hugo site, with a server for what is deployed.
type hugoSite struct {
	*testing.T
	dir, url string
	// live is the folder that the server serves.
	live    atomic.Pointer[string]
	deploys int
}

func (s *hugoSite) write(name, text string) {
	s.Helper()
	name = filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		s.Fatal(err)
	}
}

func (s *hugoSite) read(name string) string {
	s.Helper()
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil {
		s.Fatal(err)
	}
	return string(data)
}

func (s *hugoSite) post(day int, title, tag, text string) {
	s.write(fmt.Sprintf("content/posts/%d.md", day), fmt.Sprintf("---\ntitle: %s\ndate: 2025-05-%02dT09:00:00Z\ntags: [%s]\n---\n%s\n", title, day, tag, text))
}

// run requires the exit status, and returns all that the program printed.
func (s *hugoSite) run(status int, program string, args ...string) string {
	s.Helper()
	cmd := exec.CommandContext(s.Context(), enginetest.Program(s, program), args...)
	cmd.Dir, cmd.Env = s.dir, []string{"HOME=" + s.dir, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "GORACE=atexit_sleep_ms=0"}
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		s.Fatalf("%s %s: %v, want status %d:\n%s", program, args, cmd.ProcessState, status, output)
	}
	return string(output)
}

func (s *hugoSite) build(baseURL string) {
	s.run(0, "hugo", "--quiet", "--baseURL", baseURL, "--destination", "public")
}

// deploy serves the folder public, and removes it for the next build.
func (s *hugoSite) deploy() {
	s.deploys++
	live := filepath.Join(s.dir, fmt.Sprint("deploy-", s.deploys))
	if err := os.Rename(filepath.Join(s.dir, "public"), live); err != nil {
		s.Fatal(err)
	}
	s.live.Store(&live)
}

// release is the deployment that the manual describes.
func (s *hugoSite) release(baseURL string, flags ...string) string {
	s.Helper()
	s.build(baseURL)
	output := s.run(0, "idem", append([]string{"publish", "--ledger", "ledger.atom", "--site", "public", "--redirects", "redirects"}, flags...)...)
	s.run(0, "idem", "check", "public")
	s.run(0, "idem", "diff", "--strict", "--ledger", "ledger.atom", s.url, "public")
	s.deploy()
	return output
}

// poll lets newsboat fetch a feed, and returns the titles of all that it has ever
// shown of it. Each feed has a cache of its own, since newsboat's ids are global.
func (s *hugoSite) poll(path string) []string {
	s.Helper()
	cache := strings.ReplaceAll(path, "/", "-") + ".db"
	s.write("urls", s.url+"/"+path+"\n")
	s.run(0, "newsboat", "-C", os.DevNull, "-u", "urls", "-c", cache, "-x", "reload")
	db, err := sql.Open("sqlite", filepath.Join(s.dir, cache))
	if err != nil {
		s.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	var titles string
	if err := db.QueryRowContext(s.Context(), "SELECT group_concat(title, '|') FROM rss_item").Scan(&titles); err != nil {
		s.Fatal(err)
	}
	return slices.Sorted(strings.SplitSeq(titles, "|"))
}

func (s *hugoSite) expectSeen(step, all, honey string) {
	s.Helper()
	for path, want := range map[string]string{"index.xml": all, "tags/honey/index.xml": honey} {
		if got := strings.Join(s.poll(path), " "); got != want {
			s.Fatalf("%s, newsboat has seen %q in %s; want %q", step, got, path, want)
		}
	}
}

func (s *hugoSite) expectText(text, part string, want bool) {
	s.Helper()
	if strings.Contains(text, part) != want {
		s.Fatalf("%q should be there: %v\n%s", part, want, text)
	}
}

func TestNewsboatSeesEachPostOfAHugoSiteOnce(t *testing.T) {
	t.Parallel()
	const oldSite, newSite = "http://bees.example.org/", "https://harbourbees.example/"
	s := &hugoSite{T: t, dir: t.TempDir()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { serveFiles(*s.live.Load())(w, r) }))
	defer server.Close()
	s.url = server.URL
	s.write("config.toml", "title = 'Harbour Bees'\n")
	s.write("layouts/_default/single.html", "{{ .Content }}")
	s.write("layouts/_default/list.html", "{{ .Title }}")
	s.post(1, "Inspection", "hives", "All three colonies came through the winter.")
	s.post(2, "Harvest", "honey", "Bring your own jars to the loading bay at ten.")
	s.post(3, "Swarm", "hives", "It hung from the jib for two hours.")
	s.post(4, "Tasting", "honey", "The lime blossom batch has a note of mint.")
	s.build(oldSite)
	s.deploy()
	s.expectSeen("before idem", "Harvest Inspection Swarm Tasting", "Harvest Tasting")

	s.post(5, "Wasps", "hives", "We narrowed every doorway so that the guards can cope.")
	s.expectText(s.release(oldSite, "--adopt", s.url), "Adopted the ids of", true)
	const all = "Harvest Inspection Swarm Tasting Wasps"
	s.expectSeen("after adopting", all, "Harvest Tasting")

	s.post(3, "Swarm", "hives", "It hung from the jib for two hours. Nobody was stung.")
	s.release(oldSite)
	s.expectText(s.read("deploy-3/index.xml"), "Sat, 03 May 2025", false)
	s.expectSeen("after an edit", all, "Harvest Tasting")

	harvest := s.read("content/posts/2.md")
	s.write("content/posts/2.md", strings.Replace(harvest, "tags:", "draft: true\ntags:", 1))
	s.expectText(s.release(oldSite), "withdrawn: Harvest", true)
	s.expectText(s.read("deploy-4/tags/honey/index.xml"), "<title>Harvest", false)
	s.expectText(s.read("deploy-4/index.xml"), `deleted-entry ref="`+oldSite+`posts/2/"`, true)
	s.expectSeen("after a withdrawal", all, "Harvest Tasting")

	s.write("content/posts/2.md", harvest)
	s.post(6, "Candles", "honey", "Old comb melts down into a dozen tapers.")
	s.expectText(s.release(newSite), "restored: Harvest", true)
	s.expectText(s.read("redirects"), oldSite+"posts/3/ "+newSite+"posts/3/ 301\n", true)
	s.expectText(s.read("redirects"), oldSite+"tags/honey/index.xml "+newSite+"tags/honey/index.xml 301\n", true)
	s.expectSeen("after the move", "Candles "+all, "Candles Harvest Tasting")

	// diff rejects Hugo's unprocessed output, and newsboat would show its entries again.
	s.build(newSite)
	s.expectText(s.run(1, "idem", "diff", s.url, "public"), "[id-changed]", true)
	s.deploy()
	s.expectText(strings.Join(s.poll("index.xml"), " "), "Swarm Swarm", true)
}
