//go:build linux

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
)

// TestReadingNeedsNoWrite runs commands on a database whose folder is read-only,
// and in a process that may not make any file longer, as on a full disk.
func TestReadingNeedsNoWrite(t *testing.T) {
	t.Parallel()
	folder, err := os.MkdirTemp("", "idem-") // t.TempDir is closed to other users
	failOn(t, err)
	t.Cleanup(func() { _, _ = os.Chmod(folder, 0o700), os.RemoveAll(folder) })
	program, database, poll := filepath.Join(folder, "idem"), filepath.Join(folder, "idem.db"), filepath.Join(folder, "poll.xml")
	binary, err := os.ReadFile("/proc/self/exe") // the test binary, which acts as the idem command under that name
	failOn(t, err)
	failOn(t, os.WriteFile(program, binary, 0o755))
	post := enginetest.Post("blog.example", 0)
	failOn(t, os.WriteFile(poll, enginetest.Atom("", post), 0o644))
	run := func(prelude string, user *syscall.Credential, args string) (string, error) {
		cmd := exec.Command("sh", "-c", prelude+"exec "+program+" "+args)
		cmd.Env, cmd.SysProcAttr = append(os.Environ(), "IDEM_DB="+database), &syscall.SysProcAttr{Credential: user}
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	for _, args := range []string{"mute add unseen", "ingest --feed https://blog.example/feed " + poll} {
		if output, err := run("", nil, args); err != nil {
			t.Fatal(output, err)
		}
	}
	check := func(state, prelude string, user *syscall.Credential, cause string) {
		for args, want := range map[string]string{"list": post.Title, "search " + strings.Fields(post.Title)[0]: post.Title, "export": "blog.example/feed", "dump": `"sha256"`} {
			if output, err := run(prelude, user, args); err != nil || !strings.Contains(output, want) {
				t.Errorf("%s on %s: %v\n%s", args, state, err, output)
			}
		}
		if output, err := run(prelude, user, "read 1"); err == nil || !strings.Contains(output, cause) {
			t.Errorf("marking on %s: %v\n%s", state, err, output)
		}
	}
	check("a full disk", "ulimit -f 0; ", nil, "the disk may be full")

	var user *syscall.Credential
	if os.Geteuid() == 0 { // root ignores file permissions
		user = &syscall.Credential{Uid: 65534, Gid: 65534}
	}
	for _, suffix := range []string{"-wal", "-shm"} {
		_ = os.Remove(database + suffix)
	}
	failOn(t, os.Chmod(database, 0o444))
	failOn(t, os.Chmod(folder, 0o555))
	check("a read-only database", "", user, "must both be writable")

	released, err := os.ReadFile("../../testdata/released/format-1/idem.db")
	failOn(t, err)
	failOn(t, os.Chmod(database, 0o644))
	failOn(t, os.WriteFile(database, released, 0))
	failOn(t, os.Chmod(database, 0o444))
	if output, err := run("", user, "list --all --json"); err != nil || !strings.Contains(output, `"key":1,`) {
		t.Errorf("list on a read-only database of format 1: %v\n%s", err, output)
	}
}

func failOn(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
