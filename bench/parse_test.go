//go:build unix

// Package bench compares feed.Parse with gofeed and feedsmith. It is a module of
// its own, so that they are no dependencies of Idem.
//
//	go test -run '^$' -bench . -cpu 1 -benchtime 20x -corpus FOLDER
package bench

import (
	"bytes"
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/mmcdole/gofeed"

	"github.com/idemfeed/idem/feed"
)

var corpus = flag.String("corpus", cmp.Or(os.Getenv("IDEM_CORPUS"), "../feed/testdata/feeds"),
	"a folder of feeds, also from IDEM_CORPUS; other files in it are skipped")

type document struct {
	path    string
	data    []byte
	entries int // as Idem counts them
}

// A parser returns the number of entries in a document.
type parser func(document) (int, error)

func parseWithIdem(d document) (int, error) {
	f, err := feed.Parse(d.data)
	if err != nil {
		return 0, err
	}
	return len(f.Entries), nil
}

func parseWithGofeed(d document) (int, error) {
	f, err := gofeed.NewParser().Parse(bytes.NewReader(d.data))
	if err != nil {
		return 0, err
	}
	return len(f.Items), nil
}

// load returns the documents of the corpus that Idem reads.
func load(b *testing.B) (documents []document) {
	files, err := os.ReadDir(*corpus)
	if err != nil {
		b.Fatal(err)
	}
	for _, file := range files {
		if file.IsDir() {
			continue
		}
		d := document{path: filepath.Join(*corpus, file.Name())}
		if d.data, err = os.ReadFile(d.path); err != nil {
			b.Fatal(err)
		}
		if d.entries, err = parseWithIdem(d); err != nil {
			b.Logf("skipping %s: Idem: %v", file.Name(), err)
			continue
		}
		documents = append(documents, d)
	}
	if len(documents) == 0 {
		b.Fatalf("no feeds in %s", *corpus)
	}
	return documents
}

// readByPeer returns the documents that another parser reads too.
func readByPeer(b *testing.B, all []document, peer string, parse parser) (documents []document) {
	for _, d := range all {
		entries, err := parse(d)
		if err != nil {
			b.Logf("skipping %s: %s: %v", filepath.Base(d.path), peer, err)
			continue
		}
		if entries != d.entries {
			b.Logf("%s: Idem reads %d entries, %s %d", filepath.Base(d.path), d.entries, peer, entries)
		}
		documents = append(documents, d)
	}
	if len(documents) == 0 {
		b.Fatalf("%s reads none of the feeds", peer)
	}
	return documents
}

func totalSize(documents []document) (size int64) {
	for _, d := range documents {
		size += int64(len(d.data))
	}
	return size
}

// cost is what a parser has used so far.
type cost struct {
	cpu       time.Duration
	allocated uint64
}

// pass parses each document once. Collecting its garbage is part of the cost.
func (c *cost) pass(b *testing.B, parse parser, documents []document) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := cpuTime()
	for _, d := range documents {
		if _, err := parse(d); err != nil {
			b.Fatal(err)
		}
	}
	runtime.GC()
	c.cpu += cpuTime() - start
	runtime.ReadMemStats(&after)
	c.allocated += after.TotalAlloc - before.TotalAlloc
}

// report gives megabytes per second of processor time, bytes allocated per byte
// read, and how many times as fast Idem is.
func report(b *testing.B, documents []document, ours cost, peer string, theirs cost) {
	read := float64(totalSize(documents)) * float64(b.N)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(documents)), "feeds")
	for name, c := range map[string]cost{"idem": ours, peer: theirs} {
		b.ReportMetric(read/1e6/c.cpu.Seconds(), name+"-MB/s")
		if c.allocated > 0 {
			b.ReportMetric(float64(c.allocated)/read, name+"-B/B")
		}
	}
	b.ReportMetric(theirs.cpu.Seconds()/ours.cpu.Seconds(), "times-as-fast")
}

// BenchmarkAgainstGofeed lets the parsers take turns, so that both meet the same
// load on the machine.
func BenchmarkAgainstGofeed(b *testing.B) {
	documents := readByPeer(b, load(b), "gofeed", parseWithGofeed)
	runtime.GC()
	var ours, theirs cost
	for b.Loop() {
		ours.pass(b, parseWithIdem, documents)
		theirs.pass(b, parseWithGofeed, documents)
	}
	report(b, documents, ours, "gofeed", theirs)
}

// BenchmarkParse runs Idem alone, for profiling.
func BenchmarkParse(b *testing.B) {
	documents := load(b)
	b.SetBytes(totalSize(documents))
	b.ReportAllocs()
	for b.Loop() {
		for _, d := range documents {
			if _, err := parseWithIdem(d); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// cpuTime returns the processor time that the process has used.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
