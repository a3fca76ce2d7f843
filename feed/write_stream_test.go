package feed_test

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/idemfeed/idem/feed"
)

func TestAStreamReadsAsTheWholeDocumentDoes(t *testing.T) {
	date, author := time.Unix(1e9, 0).UTC(), []feed.Person{{Name: "Ann"}}
	whole := feed.Feed{ID: "urn:x:feed", Title: feed.Text{Value: "\n  \"items\": ["}, Updated: date, Authors: author, Entries: []feed.Entry{
		{ID: "urn:x:1", Title: feed.Text{Value: "Plain"}},
		{ID: "urn:x:2", Language: "de", ITunes: &feed.ITunes{Episode: 2}, Content: feed.Text{Type: feed.HTML, Value: "<p>Two</p>"}},
		{ID: "urn:x:3", ITunes: &feed.ITunes{Episode: 3}, InReplyTo: []feed.InReplyTo{{Ref: "urn:x:1"}}},
	}}
	for _, format := range []feed.Format{feed.Atom10, feed.RSS20, feed.JSON11} {
		var want bytes.Buffer
		if _, err := feed.Write(&want, &whole, format); err != nil {
			t.Fatal(err)
		}
		for split := range len(whole.Entries) + 1 {
			var got bytes.Buffer
			head := whole
			head.Entries = whole.Entries[:split]
			err := feed.WriteStream(&got, &head, format, func(yield func(feed.Entry, error) bool) {
				for _, entry := range whole.Entries[split:] {
					yield(entry, nil)
				}
			})
			streamed, streamErr := feed.Parse(got.Bytes())
			written, writeErr := feed.Parse(want.Bytes())
			if err := errors.Join(err, streamErr, writeErr); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(written, streamed); diff != "" || split == len(whole.Entries) && got.String() != want.String() {
				t.Errorf("%s, streamed from entry %d: %s\n%s", format, split, diff, &got)
			}
		}
	}
}

func TestAStreamThatFailsIsUnfinished(t *testing.T) {
	var out bytes.Buffer
	failure := errors.New("no more")
	err := feed.WriteStream(&out, &feed.Feed{}, feed.Atom10, func(yield func(feed.Entry, error) bool) { yield(feed.Entry{}, failure) })
	if !errors.Is(err, failure) || bytes.Contains(out.Bytes(), []byte("</feed>")) {
		t.Errorf("got %v and %s", err, &out)
	}
}
