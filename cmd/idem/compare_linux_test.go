package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/minifluxtest"
	"github.com/idemfeed/idem/internal/pgtest"
)

var (
	corpus = flag.String("corpus", cmp.Or(os.Getenv("IDEM_CORPUS"), "../../feed/testdata/feeds"),
		"a folder of feeds, also from IDEM_CORPUS; other files in it are skipped")
	copies = flag.Int("copies", 4, "how many times each feed is served")

	// identifier matches the start of an id or a title.
	identifier = regexp.MustCompile(`<(guid|id|title)(\s[^>]*[^/>])?>(<!\[CDATA\[)?`)
	entry      = regexp.MustCompile(`(?s)<(item|entry)[\s>].*?</(item|entry)>`)
)

// corpusFiles returns the documents of the corpus that are feeds, by path.
func corpusFiles(b *testing.B) map[string][]byte {
	paths, err := filepath.Glob(filepath.Join(*corpus, "*"))
	files := map[string][]byte{}
	for _, path := range paths {
		if data, err := os.ReadFile(path); err == nil {
			if _, err := feed.Parse(data); err == nil {
				files[path] = data
			}
		}
	}
	if len(files) == 0 {
		b.Fatalf("no feeds in %s: %v", *corpus, err)
	}
	return files
}

// corpusServer serves copies of the corpus's XML feeds, each with ids and titles of its own.
type corpusServer struct {
	addresses []string
	// complete is false while each feed lacks its first entry.
	complete atomic.Bool
}

func serveCorpus(b *testing.B, copies int) *corpusServer {
	s := new(corpusServer)
	for path, data := range corpusFiles(b) {
		if filepath.Ext(path) == ".json" {
			continue
		}
		shortened := data
		if at := entry.FindIndex(data); at != nil {
			shortened = slices.Concat(data[:at[0]], data[at[1]:])
		}
		// Four NULs stand where each copy has its number. UTF-16 has no match, and is served as it is.
		split := func(document []byte) [][]byte {
			return bytes.Split(identifier.ReplaceAll(document, []byte("${0}\x00\x00\x00\x00")), []byte("\x00\x00\x00\x00"))
		}
		parts := map[bool][][]byte{false: split(shortened), true: split(data)}
		origin := enginetest.NewOrigin(b)
		for n := range copies {
			s.addresses = append(s.addresses, origin.Handle(fmt.Sprint("/", n), func(w http.ResponseWriter, r *http.Request) {
				complete := s.complete.Load()
				tag := strconv.Quote(strconv.FormatBool(complete))
				if w.Header().Set("ETag", tag); r.Header.Get("If-None-Match") == tag {
					w.WriteHeader(http.StatusNotModified)
					return
				}
				w.Header().Set("Content-Type", "application/xml")
				_, _ = w.Write(bytes.Join(parts[complete], fmt.Appendf(nil, "c%d-", n)))
			}))
		}
	}
	slices.Sort(s.addresses)
	return s
}

// run runs a program that must succeed. Its proxy does not exist, so it reaches no address that a feed names.
func run(b *testing.B, input []byte, program string, args ...string) *os.ProcessState {
	cmd := exec.CommandContext(b.Context(), program, args...)
	cmd.Stdin, cmd.Env = bytes.NewReader(input), []string{
		"HOME=" + b.TempDir(), "LANG=C.UTF-8", "http_proxy=http://127.0.0.1:0", "https_proxy=http://127.0.0.1:0", "no_proxy=127.0.0.1",
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %v: %s", cmd, err, output)
	}
	return cmd.ProcessState
}

// subscribeIdem, like the two functions after it, subscribes a reader to feeds, and returns what polls them all.
func subscribeIdem(b *testing.B, program, database string, addresses []string) (sync func()) {
	run(b, enginetest.OPML(addresses...), program, "--db", database, "import", "-")
	return func() { run(b, nil, program, "--db", database, "sync", "--all") }
}

func subscribeNewsboat(b *testing.B, addresses []string) (sync func()) {
	program, dir := enginetest.Program(b, "newsboat"), b.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(text+"\n"), 0o600); err != nil {
			b.Fatal(err)
		}
		return path
	}
	args := []string{"-u", write("urls", strings.Join(addresses, "\n")), "-C", write("config", "reload-threads 4"), "-c", filepath.Join(dir, "cache.db"), "-x", "reload"}
	return func() { run(b, nil, program, args...) }
}

func subscribeMiniflux(b *testing.B, addresses []string) (sync func()) {
	database := pgtest.NewServer(b).URL
	miniflux := minifluxtest.Start(b, database+"&sslmode=disable")
	if _, err := miniflux.Request("POST /v1/import", enginetest.OPML(addresses...)); err != nil {
		b.Fatal(err)
	}
	// Miniflux looks for the icon of a feed that has none, which is not to be timed.
	pgtest.Exec(b, database, `WITH icon AS (INSERT INTO icons (hash, mime_type, content) VALUES ('', 'image/png', '') RETURNING id)
		INSERT INTO feed_icons (feed_id, icon_id) SELECT feeds.id, icon.id FROM feeds, icon`)
	return func() {
		var requests errgroup.Group
		requests.SetLimit(8)
		for i := range addresses {
			requests.Go(func() error {
				_, err := miniflux.Request(fmt.Sprintf("PUT /v1/feeds/%d/refresh", i+1), nil)
				return err
			})
		}
		if err := requests.Wait(); err != nil {
			b.Log("Miniflux did not read every feed: ", err)
		}
	}
}

// compare times three polls of all feeds in both readers: with every entry new, with
// one more entry in each feed, and with the answer 304.
func compare(b *testing.B, server *corpusServer, ours, theirs func()) {
	seconds := func(sync func()) float64 {
		began := time.Now()
		sync()
		return time.Since(began).Seconds()
	}
	for i, round := range []string{"first", "one-new", "unchanged"} {
		server.complete.Store(i > 0)
		idem, other := seconds(ours), seconds(theirs)
		b.ReportMetric(idem, round+"-idem-s")
		b.ReportMetric(other, round+"-other-s")
		b.ReportMetric(other/idem, round+"-ratio")
	}
	b.ReportMetric(0, "ns/op")
}

func BenchmarkAgainstNewsboat(b *testing.B) {
	program, server := build(b), serveCorpus(b, *copies)
	for b.Loop() {
		compare(b, server, subscribeIdem(b, program, filepath.Join(b.TempDir(), "idem.db"), server.addresses), subscribeNewsboat(b, server.addresses))
	}
}

func BenchmarkAgainstMiniflux(b *testing.B) {
	program, server := build(b), serveCorpus(b, *copies)
	for b.Loop() {
		compare(b, server, subscribeIdem(b, program, pgtest.NewServer(b).URL, server.addresses), subscribeMiniflux(b, server.addresses))
	}
}

// BenchmarkFirstSyncGrowth times the first sync of the corpus's copies, and of ten times as many.
func BenchmarkFirstSyncGrowth(b *testing.B) {
	program := build(b)
	seconds := func(name string, copies int) float64 {
		database := filepath.Join(b.TempDir(), "idem.db")
		subscribeIdem(b, program, database, serveCorpus(b, copies).addresses)
		began := time.Now()
		b.ReportMetric(peakMegabytes(run(b, nil, program, "--db", database, "sync")), name+"-peak-MB")
		return time.Since(began).Seconds()
	}
	for b.Loop() {
		small, large := seconds("small", *copies), seconds("large", 10**copies)
		b.ReportMetric(small, "small-s")
		b.ReportMetric(large, "large-s")
		b.ReportMetric(large/small, "ratio")
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkStoredSize gives the size of a database with the corpus and its search index, over that of the corpus.
func BenchmarkStoredSize(b *testing.B) {
	program := build(b)
	for b.Loop() {
		database, size := filepath.Join(b.TempDir(), "idem.db"), 0
		for path, data := range corpusFiles(b) {
			run(b, nil, program, "--db", database, "ingest", "--feed", filepath.Base(path), path)
			size += len(data)
		}
		run(b, nil, program, "--db", database, "search", "anything")
		stored, err := os.Stat(database)
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(stored.Size())/float64(size), "ratio")
	}
	b.ReportMetric(0, "ns/op")
}
