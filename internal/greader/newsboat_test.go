package greader

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
)

// newsboat is the real program, set up as docs/apps.md says.
type newsboat struct {
	app  *app
	home string
}

func newNewsboat(a *app) newsboat {
	n := newsboat{a, a.t.TempDir()}
	a.must(os.WriteFile(filepath.Join(n.home, "urls"), nil, 0o600))
	a.must(os.WriteFile(filepath.Join(n.home, "config"), []byte(`urls-source "feedhq"
feedhq-url "`+a.url+`"
feedhq-login "idem"
feedhq-password "open sesame&="
feedhq-show-special-feeds no
feedhq-min-items 200
feedhq-flag-star "s"
`), 0o600))
	return n
}

// run returns what a command prints. script(1) gives it a terminal, if it has keys to type.
func (n newsboat) run(arguments, keys string) string {
	t := n.app.t
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	words := strings.Fields(enginetest.Program(t, "newsboat") + " -C config -u urls -c cache.db " + arguments)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	if keys != "" {
		cmd = exec.CommandContext(ctx, enginetest.Program(t, "script"), "-qec", "stty rows 24 cols 80; "+strings.Join(words, " "), os.DevNull)
		cmd.Stdin = strings.NewReader(keys)
	}
	cmd.Dir, cmd.Env = n.home, []string{"HOME=" + n.home, "PATH=" + os.Getenv("PATH"), "TERM=xterm", "LANG=C.UTF-8"}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %q", err, output)
	}
	return strings.TrimSpace(string(output))
}

func TestRealNewsboatSyncsBothWays(t *testing.T) {
	a := newApp(t).logIn("")
	n := newNewsboat(a)
	posts := enginetest.Posts("a.example", 0, 4)
	a.ingest("a", posts)
	reload := func() string { return n.run("-x reload print-unread", "") }
	expect(t, "at first", reload(), "4 unread articles")

	a.mark(library.Read, 1, 2)
	expect(t, "after reading in Idem", reload(), "2 unread articles")
	a.mark(library.Unread, 2)
	for i := range posts {
		posts[i].ID += ":moved"
	}
	a.ingest("a", posts)
	expect(t, "after marking one unread, and a change of all ids", reload(), "3 unread articles")

	// Open the feed; toggle the newest entry and flag the next; toggle the oldest; quit.
	n.run("", "\nN\x05s\n:4\nNQ")
	a.expectIDs("xt="+isRead, "3 2 1")
	a.expectIDs("s="+isStarred, "3")
	n.run("", "AQ")
	a.expectIDs("xt="+isRead, "")
}
