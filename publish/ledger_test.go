package publish_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
	"github.com/idemfeed/idem/publish"
)

// A seed for the property test, which -rapid.seed overrides.
var _ = flag.Set("rapid.seed", "1")

// ledger1 was written by the first version of the format. It must never be
// written again: every later version has to open it as it is.
func ledger1(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/ledger-1.atom")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestLedgerOfVersion1(t *testing.T) {
	var got strings.Builder
	for _, options := range []publish.Options{atom, rss, {Feed: "honey"}} {
		s := &site{T: t, ledger: ledger1(t), runs: 10}
		served := s.publish(blog(newHost), options)
		fmt.Fprintf(&got, "%s %s\n", served.ID, served.Updated.Format("2 Jan"))
		for _, e := range served.Entries {
			fmt.Fprintf(&got, "  %s, %s, %s, %v%s\n", e.ID, e.Published.Format("2 Jan"), e.Title.Value, e.InReplyTo, e.Comments)
		}
		for _, tombstone := range served.Deleted {
			fmt.Fprintf(&got, "  deleted %s, %s\n", tombstone.Ref, tombstone.When.Format("2 Jan"))
		}
	}
	same(t, "the feeds", got.String(), `http://bees.example.org/ 13 May
  tag:example.org,2025-05-10:honey-harvest-on-saturday-590b0d4f, 3 May, Honey harvest on Sunday, [{urn:uuid:56d535b1-ae97-5bd7-967f-318217e859a0    <nil>}]
  http://bees.example.org/swarm, 2 May, A swarm on the crane, []
  urn:uuid:56d535b1-ae97-5bd7-967f-318217e859a0, 1 May, First inspection of the year, []
  deleted https://harbourbees.example/notes/candles, 13 May
  deleted https://harbourbees.example/notes/wasps, 12 May
http://bees.example.org/ 13 May
  tag:example.org,2025-05-10:honey-harvest-on-saturday-590b0d4f, 11 May, Honey harvest on Sunday, [{post 1    <nil>}]https://harbourbees.example/notes/harvest#comments
  http://bees.example.org/swarm, 2 May, A swarm on the crane, []
  post 1, 12 May, First inspection of the year, []
  deleted https://harbourbees.example/notes/candles, 13 May
  deleted https://harbourbees.example/notes/wasps, 12 May
https://harbourbees.example/notes/honey 13 May
  tag:example.org,2025-05-10:honey-harvest-on-saturday-590b0d4f, 3 May, Honey harvest on Saturday, []
  deleted https://harbourbees.example/notes/candles, 13 May
`)

	s := &site{T: t, ledger: ledger1(t), runs: 10}
	served := s.publish(blog("https://third.example/", 4, 3, 2, 1, 0), rss)
	same(t, "ids after another move", ids(served),
		[]string{"tag:example.org,2025-05-10:honey-harvest-on-saturday-590b0d4f", oldHost + "swarm", "post 1"})
}

// Version 1 had no field for the podcast namespace, and kept its elements as extensions.
func TestLedgerOfVersion1WithATranscript(t *testing.T) {
	const namespace = "https://podcastindex.org/namespace/1.0"
	ledger := strings.Replace(string(ledger1(t)), "<itunes:episode>1</itunes:episode>",
		`<podcast:transcript xmlns:podcast="`+namespace+`" url="https://example.org/t" type="text/vtt"/>`, 1)
	ledger = strings.Replace(ledger, `<idem:field name="id">build-2-3</idem:field>`, `<idem:field name="extra">{"elements":[{"space":"`+namespace+
		`","prefix":"podcast","name":"transcript","attrs":[{"name":"url","value":"https://example.org/t"},{"name":"type","value":"text/vtt"}]}]}</idem:field>`, 1)
	s := &site{T: t, ledger: []byte(ledger), runs: 10}
	s.publish(blog(newHost), publish.Options{Feed: "radio", Format: feed.RSS20})
	same(t, "transcripts", bytes.Count(s.Feed, []byte("<podcast:transcript")), 1)
}

func TestDamagedLedgers(t *testing.T) {
	good := string(ledger1(t))
	replaced := func(old, replacement string) string { return strings.Replace(good, old, replacement, 1) }
	for want, ledger := range map[string]string{
		"it is empty":       "",
		"not a feed":        "no ledger",
		"no ledger":         `<feed xmlns="http://www.w3.org/2005/Atom"><title>A feed</title></feed>`,
		"line ":             good[:strings.LastIndex(good, "<entry>")],
		"merge conflict":    replaced("  <entry>", "<<<<<<< HEAD\n  <entry>"),
		"version 3":         replaced("ledger/1", "ledger/3"),
		"but missing":       good[:strings.LastIndex(good, "<entry>")] + "</feed>",
		"two entries":       good[:strings.LastIndex(good, "</feed>")] + good[strings.LastIndex(good, "<entry>"):],
		"is unknown there":  replaced("<idem:alias>", "<idem:other/><idem:alias>"),
		"there is no field": replaced(`name="is_permalink"`, `name="other"`),
		"is no date":        replaced(`seen="`, `seen="x`),
		"unknown feed":      replaced(`feed="honey"`, `feed="wax"`),
		"into itself":       replaced(`into="`+oldHost+`swarm"`, `into="`+newHost+`wasps"`),
	} {
		_, err := publish.Record([]byte(ledger), blog(oldHost, 0), atom)
		if !errors.Is(err, publish.ErrLedger) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want ErrLedger with %q", err, want)
		}
	}
}

func TestLedgerAsGitChecksItOutOnWindows(t *testing.T) {
	unix, windows := &site{T: t, ledger: ledger1(t)}, &site{T: t, ledger: bytes.ReplaceAll(ledger1(t), []byte("\n"), []byte("\r\n"))}
	unix.publish(blog(newHost, 2), atom)
	windows.publish(blog(newHost, 2), atom)
	same(t, "the ledger", string(windows.ledger), string(unix.ledger))
}

func TestANewEntryOnlyAddsLines(t *testing.T) {
	s := &site{T: t}
	s.publish(blog(oldHost, 1, 0), atom)
	before := string(s.ledger)
	s.publish(blog(oldHost, 2, 1, 0), atom)
	rest := string(s.ledger)
	for line := range strings.Lines(strings.Replace(before, day(2).Format("2006-01-02"), day(3).Format("2006-01-02"), 2)) {
		var found bool
		if _, rest, found = strings.Cut(rest, line); !found {
			t.Fatalf("the line %q has changed", line)
		}
	}
}

func TestAliasesAreBounded(t *testing.T) {
	s, draft := &site{T: t}, blog(oldHost, 0)
	for range 20 {
		draft.Entries[0].ID = feedid.NewUUID()
		s.publish(draft, atom)
	}
	same(t, "aliases", bytes.Count(s.ledger, []byte("<idem:alias>")), 12)
}

// keptDrafts have what Atom lacks, alters or forbids, and are served from the
// ledger as they came.
var keptDrafts = []string{
	`<rss version="2.0" xmlns:i="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:x="urn:example:x"
	  xmlns:idem="https://github.com/idemfeed/idem/ledger/1" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>T</title><item>
	<guid isPermaLink="false" x:a="b">"17" </guid><pubDate>Thu, 01 May 2025 09:00:00 EDT</pubDate><title>A &amp;lt;b&amp;gt;</title>
	<comments>https://example.org/c</comments><category domain="no IRI">C</category><author>a@example.org</author>
	<enclosure url="https://example.org/a.mp3" length="0" type="audio/mpeg"/><source url="https://example.org/s">S</source>
	<i:duration>1:00</i:duration><bigimage>b.png</bigimage><x:mixed>a <x:b/> c</x:mixed><dc:date>no date</dc:date>
	<idem:alias>forged</idem:alias><idem:listing feed="forged"/></item></channel></rss>`,
	`{"version": "https://jsonfeed.org/version/1.1", "title": "T\u0001", "items": [{"id": "a\u0001\uffff\nb", "date_published": "2025-05-01T09:00:00.25+02:00",
	"content_html": "<p>\u001b\r\n</p>", "content_text": "Text", "image": "https://example.org/i.png", "language": "ja", "_x": {"a": [1]},
	"authors": [{"avatar": "https://example.org/a.png"}], "attachments": [{"url": "https://example.org/a", "mime_type": "a/b", "duration_in_seconds": 1.5}]}]}`,
	`<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en" xml:base="https://example.org/"><title>T</title><entry><id>urn:example:a</id>
	<title xml:lang="de">T</title><updated>2025-05-01T09:00:00Z</updated><link href="a" rel="related"/><source><id>urn:example:s</id><rights>R</rights></source>
	<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><pre>a
  b</pre><img src="i.png"/></div></content></entry></feed>`,
}

func TestLedgerKeepsEverything(t *testing.T) {
	for _, document := range keptDrafts {
		draft := parse(t, []byte(document))
		options := publish.Options{Format: draft.Format}
		first, err := publish.Record(nil, draft, options)
		if err != nil {
			t.Fatal(err)
		}
		want := draft.Entries
		draft.Entries = nil
		second, err := publish.Record(first.Ledger, draft, options)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, parse(t, second.Feed).Entries); diff != "" {
			t.Errorf("%s:\n%s", draft.Format, diff)
		}
	}
}

// Whatever the drafts do to ids, and whatever the publisher orders, an id once
// served stays served or has a tombstone, and no id is served twice.
func TestNoIDIsEverLost(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		s, published := &site{T: t}, map[string][]string{}
		for range rapid.IntRange(1, 3).Draw(r, "drafts") {
			draft := blog(rapid.SampledFrom([]string{oldHost, newHost}).Draw(r, "host"), rapid.SliceOfN(rapid.IntRange(0, 4), 1, 4).Draw(r, "posts")...)
			for i := range draft.Entries {
				e := &draft.Entries[i]
				e.ID = rapid.SampledFrom([]string{e.ID, e.ID, "", "1"}).Draw(r, "id")
				e.Summary.Value += rapid.SampledFrom([]string{"", "", " More."}).Draw(r, "edit")
			}
			options := publish.Options{Feed: rapid.SampledFrom([]string{"main", "main", "other"}).Draw(r, "feed"), Window: publish.Unlimited, MaxWithdrawals: publish.Unlimited}
			if known := published["main"]; len(known) > 0 {
				switch id := rapid.SampledFrom(known).Draw(r, "known"); rapid.IntRange(0, 5).Draw(r, "order") {
				case 1:
					options.Delete = []string{id}
				case 2:
					options.Restore = []string{id}
				case 3:
					options.Same = map[int]string{0: id}
				case 4:
					options.New = []int{0}
				}
			}
			served, seen := s.publish(draft, options), map[string]int{}
			for _, id := range ids(served) {
				seen[id]++
			}
			for _, tombstone := range served.Deleted {
				seen[tombstone.Ref]++
			}
			published[options.Feed] = append(published[options.Feed], ids(served)...)
			for _, id := range published[options.Feed] {
				if seen[id] != 1 {
					r.Fatalf("%s occurs %d times in\n%s", id, seen[id], s.Feed)
				}
			}
			if t.Failed() {
				r.FailNow()
			}
		}
	})
}

// Any draft that parses can be recorded, and recording it again changes nothing.
func FuzzDraft(f *testing.F) {
	for _, document := range keptDrafts {
		f.Add([]byte(document))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		draft, err := feed.Parse(data)
		if err != nil {
			return
		}
		first, err := publish.Record(nil, draft, atom)
		if err != nil && strings.Contains(err.Error(), "the draft is a ledger") {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		second, err := publish.Record(first.Ledger, draft, atom)
		if err != nil {
			t.Fatal(err)
		}
		same(t, "the feed", string(second.Feed), string(first.Feed))
		same(t, "the ledger", string(second.Ledger), string(first.Ledger))
	})
}

func FuzzLedger(f *testing.F) {
	f.Add(ledger1(f))
	f.Fuzz(func(t *testing.T, ledger []byte) {
		if _, err := publish.Record(ledger, blog(newHost, 2, 1), atom); err != nil && !errors.Is(err, publish.ErrLedger) {
			t.Error(err)
		}
	})
}
