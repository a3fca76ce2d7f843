package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
)

var (
	// shownCommand matches a line of the manual that begins with idem, less its comment.
	shownCommand = regexp.MustCompile(`(?m)^ *(?:\$ )?((?:[A-Z_]+=\S+ )*)(?:idem|go run \./cmd/idem) (.*?)(?: +# .*)?$`)
	// otherProgram matches the rest of a pipeline, from the first program that is not idem.
	otherProgram = regexp.MustCompile(` \| (?:[^i]|i[^d]).*`)
	// unrunnable matches a command that never ends, names a server, or has a placeholder.
	unrunnable = regexp.MustCompile(`\bserve\b|--follow|postgres(ql)?://|\$|\.\.\.| [A-Z]{3,}( |$)`)
	exampleURL = regexp.MustCompile(`https://(?:\w+\.)?example\.org`)
	// meantToFail matches the commands in the manual that are expected to report a fault.
	meantToFail = regexp.MustCompile(`^(id compare |diff examples/)`)
)

// TestTheManualsCommands runs the commands of each page in their order, as a
// reader would who has a few feeds already. Those that cannot be run must at
// least name a command and its flags.
func TestTheManualsCommands(t *testing.T) {
	shell := enginetest.Program(t, "sh")
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		commands := shownCommand.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\\\n", ""), -1)
		if len(commands) == 0 {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			d := newWorkspace(t, shell)
			for _, command := range commands {
				args := otherProgram.ReplaceAllString(command[2], "")
				if unrunnable.MatchString(args) {
					d.run(`idem() { command idem "$@" --help; }; idem `+args, 0)
				} else if meantToFail.MatchString(args) {
					d.run("idem "+args, 1)
				} else {
					d.run(command[1]+"idem "+exampleURL.ReplaceAllString(args, d.site), 0)
				}
			}
		})
	}
}

// workspace is a working directory with the files, feeds and folders that the manual mentions.
type workspace struct {
	t          *testing.T
	shell, dir string
	// site stands for example.org, and has a feed at every path.
	site string
}

func newWorkspace(t *testing.T, shell string) *workspace {
	document := enginetest.Atom("<title>Harbour News</title>", enginetest.Posts("harbour.example", 0, 20)...)
	dir, paths := t.TempDir(), http.NewServeMux()
	paths.Handle("/index.xml", serveFiles(filepath.Join(dir, "public")))
	paths.HandleFunc("/a-post", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "a-post.html", time.Time{}, strings.NewReader(`<div class="story"><p>The new tide tables are out.</p></div>`))
	})
	paths.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { enginetest.ServeDocument(w, r, document) })
	site := httptest.NewServer(paths)
	t.Cleanup(site.Close)
	d := &workspace{t: t, shell: shell, dir: dir, site: site.URL}
	if err := os.CopyFS(filepath.Join(d.dir, "examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	d.run(`set -e
		idem add --folder News --folder Blogs --folder Local `+d.site+`/harbour.xml
		idem view add rust rust
		idem export > subscriptions.opml
		echo sesame > password.txt
		mkdir -p public/honey
		for name in index feed honey/feed; do cp examples/polls/1-first.xml public/$name.xml; done`, 0)
	return d
}

func (d *workspace) run(script string, want int) {
	d.t.Helper()
	cmd := exec.CommandContext(d.t.Context(), d.shell, "-c", script)
	cmd.Dir = d.dir
	// The test site is the proxy, so a request to an address that was not replaced stays on loopback.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + d.dir, "HTTP_PROXY=" + d.site, "HTTPS_PROXY=" + d.site, "GORACE=atexit_sleep_ms=0"}
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != want {
		d.t.Errorf("%s\nended with %v, want status %d:\n%s", script, err, want, output)
	}
}
