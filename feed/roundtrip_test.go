package feed_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/idemfeed/idem/feed"
)

var corpus = flag.String("corpus", "testdata/feeds", "the folder whose feeds TestRoundTrip reads")

// aboutTheDocument leaves out what writing is meant to change.
var aboutTheDocument = cmpopts.IgnoreFields(feed.Feed{}, "Problems", "Damaged")

func write(t rapid.TB, f *feed.Feed, format feed.Format) ([]byte, []feed.Loss) {
	t.Helper()
	var out bytes.Buffer
	losses, err := feed.Write(&out, f, format)
	if err != nil {
		t.Fatalf("Write %s: %v", format, err)
	}
	return out.Bytes(), losses
}

func parse(t rapid.TB, document string, options ...feed.Option) *feed.Feed {
	t.Helper()
	f, err := feed.Parse([]byte(document), options...)
	if err != nil {
		t.Fatalf("Parse: %v\n%s", err, document)
	}
	return f
}

// requireSurvivesJSON checks that the model can be stored as JSON.
func requireSurvivesJSON(t *testing.T, f *feed.Feed) {
	t.Helper()
	data, err := json.Marshal(f)
	if err != nil {
		t.Fatal(err)
	}
	var stored feed.Feed
	if err := json.Unmarshal(data, &stored); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(f, &stored); diff != "" {
		t.Errorf("changed by encoding/json (-parsed +stored):\n%s", diff)
	}
}

// TestRoundTrip writes each feed in its own format, where nothing may change,
// and in every other, where every entry must keep its link.
func TestRoundTrip(t *testing.T) {
	feeds := 0
	err := filepath.WalkDir(*corpus, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if f, notFeed := feed.Parse(data); notFeed == nil {
			feeds++
			t.Run(path, func(t *testing.T) { roundTrip(t, f) })
		}
		return err
	})
	if err != nil || feeds == 0 {
		t.Fatalf("read %d feeds: %v", feeds, err)
	}
}

func roundTrip(t *testing.T, f *feed.Feed) {
	requireSurvivesJSON(t, f)
	for _, format := range feed.Formats() {
		document, losses := write(t, f, format)
		again := parse(t, string(document))
		want := f
		if format != f.Format {
			want = feed.WithValidAddresses(f, format)
		}
		if !slices.EqualFunc(want.Entries, again.Entries, func(a, b feed.Entry) bool { return a.Link == b.Link }) {
			t.Errorf("%s: the entries' links changed", format)
		}
		if format != f.Format {
			continue
		}
		if diff := cmp.Diff(f, again, aboutTheDocument); diff != "" || losses != nil {
			t.Errorf("lost %v (-parsed +written):\n%s", losses, diff)
		}
	}
}
