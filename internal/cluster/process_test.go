//go:build unix

package cluster_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// process is an idem command that runs beside the test.
type process struct {
	tb     testing.TB
	name   string
	cmd    *exec.Cmd
	output string
}

// start runs a command until the test ends. Its database connections have that application name.
func start(tb testing.TB, name, database string, args ...string) *process {
	tb.Helper()
	p := &process{tb: tb, name: name, cmd: exec.Command(os.Args[0], args...), output: filepath.Join(tb.TempDir(), "output")}
	p.cmd.Env = append(os.Environ(), asIdem+"=1", "IDEM_DB="+database, "PGAPPNAME="+name, "GORACE=halt_on_error=1")
	output, err := os.Create(p.output)
	ok(tb, err)
	var log strings.Builder
	p.cmd.Stdout, p.cmd.Stderr = output, &log
	ok(tb, p.cmd.Start())
	ok(tb, output.Close())
	tb.Cleanup(func() {
		if p.kill(); tb.Failed() {
			tb.Logf("%s logged:\n%s", name, log.String()[max(log.Len()-4000, 0):])
		}
	})
	return p
}

func startNode(tb testing.TB, name, database string, args ...string) *process {
	tb.Helper()
	return start(tb, name, database, append([]string{"serve", "--role=worker", "--listen=127.0.0.1:0", "--log-level=warn"}, args...)...)
}

func (p *process) signal(signal syscall.Signal) { ok(p.tb, p.cmd.Process.Signal(signal)) }

// kill also fails the test if the process had ended by itself.
func (p *process) kill() {
	if p.cmd.ProcessState != nil {
		return
	}
	_ = p.cmd.Process.Kill() // Wait reports the outcome
	if err := p.cmd.Wait(); p.cmd.ProcessState.Exited() {
		p.tb.Errorf("%s ended by itself: %v", p.name, err)
	}
}
