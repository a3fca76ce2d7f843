package importer_test

import (
	"crypto/sha256"
	"fmt"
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

// Miniflux stores the items that repeat a guid and link as one entry, under a
// hash of both. It has the date of one of them and the title and text of another.
func TestAnEntryThatMinifluxMadeOfSeveralIsOneOfThem(t *testing.T) {
	item := func(title string, day int) enginetest.Item {
		return enginetest.Item{ID: site, Link: site, Title: title, Text: fmt.Sprint("On day ", day), Date: enginetest.Epoch.AddDate(0, 0, day)}
	}
	items := []enginetest.Item{item("Ferry", 4), item("Small changes", 3), item("Small changes", 2), item("Tides", 1)}
	mixed := stored(item("Small changes", 1), "star")
	mixed.Content.Content.Value = "<p>As Miniflux has rewritten it.</p>"
	mixed.Hash = fmt.Sprintf("%x", sha256.Sum256([]byte(site+"|"+site)))
	u := newUser(t)
	u.importFrom(sourceOf(enginetest.NewOrigin(t).Serve("/feed", enginetest.Atom("", items...)), mixed))
	u.sync()
	u.expectTitles("all", all, "Ferry", "Tides", "Small changes", "Small changes")
	expect(t, "stars", len(u.titles(starred)), 1)
}

func TestExplainSaysThatAnEntryWasImported(t *testing.T) {
	u := newUser(t)
	u.importFrom(sourceOf(site+"/feed", stored(gone, "")))
	changes := must(u.Explain(t.Context(), u.entry("Gone").Key)).Changes
	if len(changes) != 1 || !strings.Contains(changes[0].Reason, "imported") {
		t.Errorf("the decisions are %+v", changes)
	}
}
