//go:build unix

package bench

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

// BenchmarkAgainstFeedsmith is like BenchmarkAgainstGofeed, for feedsmith in a
// Node.js process. Run "npm install" first.
func BenchmarkAgainstFeedsmith(b *testing.B) {
	if _, err := os.Stat("node_modules/feedsmith"); err != nil {
		b.Skip(`feedsmith is not installed; run "npm install" in this folder`)
	}
	all := load(b)
	node := startFeedsmith(b, all)
	documents := readByPeer(b, all, "feedsmith", func(document) (int, error) {
		if entries := node.readNumber(); entries >= 0 {
			return entries, nil
		}
		return 0, errRejected
	})
	for range 3 { // so that Node.js has compiled the parser
		node.pass()
	}
	runtime.GC()
	var ours, theirs cost
	for b.Loop() {
		ours.pass(b, parseWithIdem, documents)
		theirs.cpu += node.pass()
	}
	report(b, documents, ours, "feedsmith", theirs)
}

var errRejected = errors.New("rejected")

// feedsmith is a running feedsmith.mjs.
type feedsmith struct {
	b   *testing.B
	in  io.Writer
	out *bufio.Reader
}

func startFeedsmith(b *testing.B, documents []document) feedsmith {
	cmd := exec.CommandContext(b.Context(), "node", "feedsmith.mjs")
	for _, d := range documents {
		cmd.Args = append(cmd.Args, d.path)
	}
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = cmd.Wait() }) // the context has killed it
	return feedsmith{b, in, bufio.NewReader(out)}
}

func (f feedsmith) readNumber() (n int) {
	if _, err := fmt.Fscanln(f.out, &n); err != nil {
		f.b.Fatal(err)
	}
	return n
}

// pass parses each document once, and returns the processor time that it took.
func (f feedsmith) pass() time.Duration {
	if _, err := fmt.Fprintln(f.in); err != nil {
		f.b.Fatal(err)
	}
	return time.Duration(f.readNumber()) * time.Microsecond
}
