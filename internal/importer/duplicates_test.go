package importer_test

import (
	"strings"
	"testing"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/importer"
)

// storedAgain returns a post as a reader has it after the feed has given it another id.
func storedAgain(item enginetest.Item, id, marks string) importer.Entry {
	entry := stored(item, marks)
	entry.ID += id
	return entry
}

func TestTheOtherReadersDuplicatesAreMerged(t *testing.T) {
	for name, pollsFirst := range map[string]bool{"before the first poll": false, "after it": true} {
		t.Run(name, func(t *testing.T) {
			address := enginetest.NewOrigin(t).Serve("/feed", enginetest.Atom("", ferry, tides))
			source := func(lastMarks string) *importer.Source {
				return sourceOf(address, stored(gone, ""), stored(tides, "read"), stored(ferry, ""),
					storedAgain(gone, "b", "star"), storedAgain(tides, "b", "star"), storedAgain(tides, "c", ""), storedAgain(ferry, "b", lastMarks))
			}
			u := newUser(t)
			if pollsFirst {
				u.importFrom(sourceOf(address))
				u.sync()
			}
			expect(t, "duplicates", u.importFrom(source("")).Duplicates, 4)
			expect(t, "new at the poll", u.sync().New, 0)
			u.expectTitles("all", all, "Gone", "Tides", "Ferry")
			u.expectTitles("unread", unread, "Gone", "Ferry")
			u.expectTitles("starred", starred, "Gone", "Tides")
			feeds := must(u.Feeds(t.Context()))
			expect(t, "counts", []int{feeds[0].Entries, feeds[0].Unread}, []int{3, 2})

			again := u.importFrom(source("read"))
			expect(t, "a second import", []int{again.Entries, again.Duplicates, again.Changed}, []int{0, 0, 1})
			u.expectTitles("unread after it", unread, "Gone")
		})
	}
}

func TestImportedEntriesThatDifferStayApart(t *testing.T) {
	for name, change := range map[string]func(*feed.Entry){
		"link":  func(e *feed.Entry) { e.Link += "-2" },
		"title": func(e *feed.Entry) { e.Title.Value += " again" },
		"date":  func(e *feed.Entry) { e.Published = e.Published.AddDate(0, 0, 7) },
		"text":  func(e *feed.Entry) { e.Content.Value = "<p>Something else.</p>" },
		"file":  func(e *feed.Entry) { e.Enclosures = []feed.Enclosure{{URL: site + "/2.mp3", Type: "audio/mpeg"}} },
	} {
		t.Run(name, func(t *testing.T) {
			other := storedAgain(tides, "b", "")
			change(&other.Content)
			u := newUser(t)
			expect(t, "duplicates", u.importFrom(sourceOf(site+"/feed", stored(tides, ""), other)).Duplicates, 0)
			expect(t, "entries", len(u.titles(all)), 2)
		})
	}
}

func TestExplainSaysThatAnEntryWasImported(t *testing.T) {
	u := newUser(t)
	u.importFrom(sourceOf(site+"/feed", stored(gone, "")))
	changes := must(u.Explain(t.Context(), u.entry("Gone").Key)).Changes
	if len(changes) != 1 || !strings.Contains(changes[0].Reason, "imported") {
		t.Errorf("the decisions are %+v", changes)
	}
}
