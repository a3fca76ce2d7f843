package match_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/labelled"
	"github.com/idemfeed/idem/match"
)

// released is what the first release stored for the two polls in testdata/released.
type released struct {
	Memory  []byte
	Digests []match.Digest
	Signals []match.Signal // sorted
}

// replayReleased takes those polls through today's matcher.
func replayReleased(t *testing.T) (stored released, a *archive, last match.Poll) {
	t.Helper()
	read := func(name string) []byte {
		data, err := os.ReadFile("testdata/released/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	if err := json.Unmarshal(read("stored.json"), &stored); err != nil {
		t.Fatal(err)
	}
	a = newArchive(t)
	for _, name := range []string{"1.xml", "2.xml"} {
		doc, err := feed.Parse(read(name))
		if err != nil {
			t.Fatal(err)
		}
		slices.Reverse(doc.Entries[:min(2, len(doc.Entries))]) // into the order of the release's keys
		last = match.Poll{Entries: doc.Entries, Format: doc.Format, Time: labelled.Noon(400)}
		a.record(last)
	}
	return stored, a, last
}

func TestDigestsAndSignalsAreThoseOfTheRelease(t *testing.T) {
	stored, a, _ := replayReleased(t)
	var digests []match.Digest
	for _, known := range a.entries {
		for _, revision := range known.Revisions {
			digests = append(digests, revision.Digest)
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(stored.Digests)), slices.Sorted(slices.Values(digests))); diff != "" {
		t.Errorf("digests: %s", diff)
	}
	var signals []match.Signal
	for filing := range a.filings {
		signals = append(signals, filing.Signal)
	}
	if diff := cmp.Diff(stored.Signals, slices.Sorted(slices.Values(signals))); diff != "" {
		t.Errorf("signals: %s", diff)
	}
}

func TestMemoryOfTheRelease(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*feed.Entry)
		want   string
	}{
		"the same":                 {func(*feed.Entry) {}, "unchanged keep"},
		"an edit":                  {func(e *feed.Entry) { *e = edited(*e) }, "updated add edited"},
		"a link read differently":  {func(e *feed.Entry) { e.Link = "https://other.example/bells" }, "unchanged refresh"},
		"a title read differently": {func(e *feed.Entry) { e.Title.Value = "The bells (dialog) are back" }, "unchanged refresh noise"},
	} {
		stored, a, last := replayReleased(t)
		a.memory = stored.Memory
		c.change(&last.Entries[0])
		if d := a.record(last)[0]; d.Key != 2 || outcome(d) != c.want {
			t.Errorf("%s: entry %d is %s, want entry 2 %s", name, d.Key, outcome(d), c.want)
		}
	}
}
