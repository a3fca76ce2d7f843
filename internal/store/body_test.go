package store

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/idemfeed/idem/feed"
)

func TestABodyIsReadInEitherFormatAndADictionaryShrinksIt(t *testing.T) {
	entriesOf := func(site string) (entries []feed.Entry) {
		for i := range 5 {
			text := fmt.Sprintf("Post %d.\x00<p>Subscribe to %s, the paper of record for the outer harbour and its islands.</p>", i, site)
			entries = append(entries, feed.Entry{ID: fmt.Sprint(site, i), Link: "https://" + site + "/posts/", Content: feed.Text{Type: feed.HTML, Value: text}})
		}
		return append(entries, feed.Entry{Summary: feed.Text{Value: strings.Repeat(site, 100_000)}})
	}
	sizes := map[bool]int{}
	for round := range 6 { // the pooled codecs change their dictionary between rounds
		entries := entriesOf(fmt.Sprintf("site%d.example", round%2))
		dictionary, err := NewDictionary(entries[:2*min(round%3, 1)])
		if err != nil {
			t.Fatal(err)
		}
		for i := range entries {
			body, err := dictionary.Encode(&entries[i])
			if err != nil {
				t.Fatal(err)
			}
			var got feed.Entry
			if err := (decoded{&dictionary, &got}).Scan([]byte(body)); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(entries[i], got); diff != "" {
				t.Errorf("round %d, entry %d (-want +got):\n%s", round, i, diff)
			}
			if err := (decoded{&dictionary, &got}).Scan([]byte(body[:len(body)-3])); err == nil {
				t.Errorf("round %d: entry %d was read although it is cut off", round, i)
			}
			if i == 4 {
				sizes[dictionary != nil] = len(body)
			}
		}
	}
	if 2*sizes[true] > sizes[false] {
		t.Errorf("an entry has %d bytes with a dictionary, and %d without", sizes[true], sizes[false])
	}
}
