//go:build unix

package pgtest

import (
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Server is a PostgreSQL server of one test's own, which the test may crash.
type Server struct {
	// URL names its database, on a socket in the server's directory.
	URL string

	tb       testing.TB
	programs string
	dir      string
	owner    *syscall.Credential
}

// NewServer starts a server that lasts as long as the test. It is as durable as by default.
func NewServer(tb testing.TB) *Server {
	tb.Helper()
	s := &Server{tb: tb, programs: findPrograms(tb)}
	var err error
	// Other users cannot read the test's own directory, and its path is too long for a socket.
	s.dir, err = os.MkdirTemp("", "idem-pg-")
	s.check(err)
	tb.Cleanup(func() { s.check(os.RemoveAll(s.dir)) })
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
		s.runAsUser("postgres")
	}
	s.URL = "postgres:///postgres?user=idem&port=5432&host=" + s.dir
	s.run("initdb", "--no-sync", "--auth=trust", "--username=idem", "--encoding=UTF8", "--pgdata=data")
	s.start()
	tb.Cleanup(s.crash)
	return s
}

// Restart stops the server as a crash would, and starts it again.
func (s *Server) Restart() {
	s.crash()
	s.start()
}

// ProcessorTime returns what the server's ended sessions have used. It needs Linux.
func (s *Server) ProcessorTime() time.Duration {
	lock, err := os.ReadFile(filepath.Join(s.dir, "data", "postmaster.pid"))
	s.check(err)
	stat, err := os.ReadFile("/proc/" + strings.Fields(string(lock))[0] + "/stat")
	s.check(err)
	var user, system time.Duration // cutime and cstime, in hundredths of a second; see proc(5)
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[15:17], " "), &user, &system)
	s.check(err)
	return (user + system) * 10 * time.Millisecond
}

func (s *Server) start() {
	s.run("pg_ctl", "start", "--pgdata=data", "--log=log", "--options=-c listen_addresses= -p 5432 -k "+s.dir)
}

func (s *Server) crash() { s.run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate") }

func findPrograms(tb testing.TB) string {
	tb.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // Debian keeps them off the PATH
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	if len(found) == 0 {
		skipOrFail(tb, "PostgreSQL's initdb is not installed")
	}
	return filepath.Dir(found[len(found)-1])
}

func (s *Server) runAsUser(name string) {
	owner, err := user.Lookup(name)
	if err != nil {
		skipOrFail(s.tb, "there is no user to run PostgreSQL as: "+err.Error())
	}
	uid, err := strconv.Atoi(owner.Uid)
	s.check(err)
	gid, err := strconv.Atoi(owner.Gid)
	s.check(err)
	s.check(os.Chown(s.dir, uid, gid))
	s.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}

func (s *Server) run(program string, args ...string) {
	cmd := exec.Command(filepath.Join(s.programs, program), args...)
	cmd.Dir, cmd.SysProcAttr = s.dir, &syscall.SysProcAttr{Credential: s.owner}
	if output, err := cmd.CombinedOutput(); err != nil {
		s.tb.Fatalf("%s: %v\n%s", program, err, output)
	}
}

func (s *Server) check(err error) {
	s.tb.Helper()
	if err != nil {
		s.tb.Fatal(err)
	}
}
