package cli

import (
	"bufio"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
)

// BenchmarkIngestGit ingests the git history of a feed of 100 KB and 50 entries.
// Each version has a new entry, and every fifth an edit. Run it with -benchtime 1x.
// It reports the CPU time of idem and git together, and the peak memory of the larger.
func BenchmarkIngestGit(b *testing.B) {
	for _, versions := range []int{1_000, 10_000, 100_000} {
		b.Run(fmt.Sprint(versions), func(b *testing.B) {
			repository := repositoryOf(b, versions)
			for b.Loop() {
				cmd := exec.Command("idem", "--db", filepath.Join(b.TempDir(), "idem.db"), "ingest", "--git", repository, "feed.xml")
				output, err := cmd.CombinedOutput()
				if want := fmt.Sprintf("%d polls, %d entries", versions, versions+49); err != nil || !strings.Contains(string(output), want) {
					b.Fatalf("%v: %s", err, output)
				}
				b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), "CPU-s")
				b.ReportMetric(float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MB")
			}
		})
	}
}

func repositoryOf(b *testing.B, versions int) string {
	git, dir := enginetest.Program(b, "git"), b.TempDir()
	if err := exec.Command(git, "init", "--bare", "--initial-branch=main", dir).Run(); err != nil {
		b.Fatal(err)
	}
	cmd := exec.Command(git, "-C", dir, "-c", "pack.compression=1", "fast-import", "--quiet")
	pipe, err := cmd.StdinPipe()
	if err != nil {
		b.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	stream := bufio.NewWriter(pipe)
	var items []enginetest.Item
	for n := range versions + 49 {
		item := enginetest.Post("news.example", n)
		for part := range 7 {
			item.Text += enginetest.Post(fmt.Sprint("part", part), n).Text
		}
		if items = slices.Insert(items[:min(len(items), 49)], 0, item); len(items) < 50 {
			continue
		}
		if n%5 == 0 {
			items[3].Text += "<p>This article was corrected.</p>"
		}
		document := enginetest.Atom("", items...)
		fmt.Fprintf(stream, "commit refs/heads/main\ncommitter Scraper <scraper@example.org> %d +0000\ndata 0\nM 100644 inline feed.xml\ndata %d\n%s\n",
			item.Date.Add(time.Second).Unix(), len(document), document)
	}
	for _, step := range []func() error{stream.Flush, pipe.Close, cmd.Wait} {
		if err := step(); err != nil {
			b.Fatal(err)
		}
	}
	return dir
}
