package cli

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/idemfeed/idem/internal/enginetest"
)

func TestServeBesideTheCommandLine(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("left out: Windows has no SIGTERM")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	// The password is saved as Notepad would.
	passwordFile := filepath.Join(t.TempDir(), "password")
	must(os.WriteFile(passwordFile, []byte("\ufeffsesame\r\n"), 0o600))
	environment := append(os.Environ(), "IDEM_DB="+enginetest.Database(t), "GORACE=atexit_sleep_ms=0", "IDEM_PASSWORD=",
		"IDEM_LISTEN=127.0.0.1:0", "IDEM_LOG_FORMAT=json", "IDEM_USER=ann", "IDEM_PASSWORD_FILE="+passwordFile)
	idem := func(input string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "idem", args...)
		cmd.Env, cmd.Stdin, cmd.Stderr = environment, strings.NewReader(input), t.Output()
		output, err := cmd.Output()
		must(err)
		return strings.TrimSpace(string(output))
	}

	server := exec.CommandContext(t.Context(), "idem", "serve")
	server.Env = environment
	stderr, err := server.StderrPipe()
	must(err)
	must(server.Start())
	log := bufio.NewReader(stderr)
	first, err := log.ReadBytes('\n')
	must(err)
	var started struct{ Address string }
	must(json.Unmarshal(first, &started))

	token := idem("", "token", "add", "script")
	get := func(path string) string {
		t.Helper()
		r, err := http.NewRequestWithContext(t.Context(), http.MethodGet, started.Address+path, nil)
		must(err)
		r.Header.Set("Authorization", "Bearer "+token)
		answer, err := http.DefaultClient.Do(r)
		must(err)
		defer func() { _ = answer.Body.Close() }()
		body, err := io.ReadAll(answer.Body)
		must(err)
		return string(body)
	}
	expect := func(text, words string) {
		t.Helper()
		if !strings.Contains(text, words) {
			t.Errorf("%q is not in %q", words, text)
		}
	}
	expect(get("accounts/ClientLogin?Email=ann&Passwd=sesame"), "Auth=")

	// Importing fetches nothing, so the entries come by the server's poll.
	address := enginetest.NewOrigin(t).Serve("/feed", enginetest.Atom("", enginetest.Posts("a.example", 0, 3)...))
	idem(`<opml><body><outline xmlUrl="`+address+`"/></body></opml>`, "import", "-")
	for deadline := time.Now().Add(time.Minute); !strings.Contains(get("api/v1/counts"), `"unread":3`) && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	idem("", "read", "1")
	expect(get("api/v1/counts"), `"unread":2`)
	idem("", "token", "revoke", "1")
	expect(get("api/v1/counts"), "revoked")

	must(server.Process.Signal(syscall.SIGTERM))
	rest, err := io.ReadAll(log)
	must(err)
	expect(string(rest), `"msg":"stopped"`)
	must(server.Wait())
}

func TestTheHelpOfServeNamesEachFlagsVariable(t *testing.T) {
	new(app).serveCommand().Flags().VisitAll(func(flag *pflag.Flag) {
		if !strings.Contains(flag.Usage, "$"+variableFor(flag.Name)) {
			t.Errorf("the help of --%s does not name its variable: %s", flag.Name, flag.Usage)
		}
	})
}
