package main

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/idemfeed/idem/internal/enginetest"
)

// build compiles the program, and returns its path.
func build(b *testing.B) string {
	program := filepath.Join(b.TempDir(), "idem")
	if output, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	return program
}

// peakMegabytes returns the most memory that a process held.
func peakMegabytes(process *os.ProcessState) float64 {
	return float64(process.SysUsage().(*syscall.Rusage).Maxrss) / 1000
}

// BenchmarkSync makes the first sync of feeds with 20 entries each, on 100
// origins, and reports the most memory that the process held.
func BenchmarkSync(b *testing.B) {
	program := build(b)
	const entries = 20
	origins := make([]string, 100)
	for i := range origins {
		origins[i] = enginetest.NewOrigin(b).Handle("/feed", func(w http.ResponseWriter, r *http.Request) {
			enginetest.ServeDocument(w, r, enginetest.Atom("", enginetest.Posts(r.URL.RawQuery, 0, entries)...))
		})
	}
	for _, feeds := range []int{1000, 10_000} {
		addresses := make([]string, feeds)
		for i := range addresses {
			addresses[i] = fmt.Sprintf("%s?site%d.example", origins[i%len(origins)], i)
		}
		b.Run(fmt.Sprint("feeds=", feeds), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				environment := append(os.Environ(), "IDEM_DB="+enginetest.Database(b))
				importing, syncing := exec.Command(program, "import", "-"), exec.Command(program, "sync")
				importing.Env, syncing.Env = environment, environment
				importing.Stdin = bytes.NewReader(enginetest.OPML(addresses...))
				if output, err := importing.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, output)
				}
				b.StartTimer()
				output, err := syncing.CombinedOutput()
				if err != nil || !strings.Contains(strings.ReplaceAll(string(output), ",", ""), fmt.Sprint(feeds*entries, " new")) {
					b.Fatalf("%v: %s", err, output)
				}
				b.ReportMetric(peakMegabytes(syncing.ProcessState), "peak-MB")
			}
		})
	}
}
