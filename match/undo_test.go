package match_test

import (
	"slices"
	"testing"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/labelled"
	"github.com/idemfeed/idem/match"
)

func (a *archive) expect(day int, rows []feed.Entry, want ...match.Key) []match.Decision {
	a.t.Helper()
	decisions := a.record(match.Poll{Entries: rows, Format: feed.RSS20, Time: labelled.Noon(day)})
	for i, d := range decisions {
		if d.Key != want[i] {
			a.t.Fatalf("day %d: row %d is entry %d, want %d: %s", day, i, d.Key, want[i], d.Reason)
		}
	}
	return decisions
}

func edited(e feed.Entry) feed.Entry {
	e.Summary.Value += " Photos will follow."
	return e
}

func TestLaterPollsRespectSplit(t *testing.T) {
	other, first, second := labelled.Post("en", 0), labelled.Post("en", 1), labelled.Post("en", 2)
	second.ID, second.Link, second.Published = first.ID, first.Link, first.Published
	a := newArchive(t)
	a.expect(2, []feed.Entry{first, other}, 1, 2)
	a.expect(2, []feed.Entry{second, other}, 1, 2)

	from := a.entries[1]
	to := match.Known{Key: 3, Latest: second, Current: 1, Aliases: from.Aliases,
		Revisions: []match.Revision{{Number: 1, Digest: from.Revisions[1].Digest}}}
	from.Latest, from.Current, from.Revisions = first, 1, from.Revisions[:1]
	a.entries[1], a.entries[3], a.lastKey = from, to, 3
	a.keep(a.recall().Split(from, to))

	a.expect(3, []feed.Entry{second, other}, 3, 2)
	a.expect(4, []feed.Entry{edited(second), other}, 3, 2)
	a.expect(5, []feed.Entry{edited(first), other}, 1, 2)
	a.expect(6, []feed.Entry{first, second, other}, 1, 3, 2)
}

func TestLaterPollsRespectMerge(t *testing.T) {
	other, first, second := labelled.Post("en", 0), labelled.Post("en", 1), labelled.Post("en", 2)
	a := newArchive(t)
	a.expect(2, []feed.Entry{first, second, other}, 1, 2, 3)

	into, gone := a.entries[1], a.entries[2]
	into.Revisions = append(into.Revisions, match.Revision{Number: 2, Digest: gone.Revisions[0].Digest})
	into.Latest, into.Current, into.Aliases = second, 2, slices.Concat(into.Aliases, gone.Aliases)
	a.entries[1] = into
	delete(a.entries, 2)
	a.keep(a.recall().Merge(into, gone))

	for _, d := range a.expect(3, []feed.Entry{first, second, other}, 1, 1, 3) {
		if d.Change != match.Unchanged {
			t.Errorf("listing both is a change: %+v", d)
		}
	}
	a.expect(4, []feed.Entry{edited(first), second, other}, 1, 1, 3)
	a.expect(5, []feed.Entry{edited(second), other}, 1, 3)
	a.expect(6, []feed.Entry{other}, 3)
	a.expect(7, []feed.Entry{first, second, other}, 1, 1, 3)
}
