package match_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/labelled"
	"github.com/idemfeed/idem/match"
)

func TestTraits(t *testing.T) {
	for name, want := range map[string]match.Trait{
		"nothing":            "",
		"site moves":         "",
		"random ids":         "ids change on every poll",
		"redirector as link": "links change on every poll",
		"fetch time as date": "dates change on every poll",
		"token in text":      "numbers or tokens in the text change on every poll",
		"one id for all":     "different entries share an id",
		"home page as link":  "different entries share a link",
	} {
		var history match.History
		spoiler := labelled.Faults[slices.IndexFunc(labelled.Faults, func(f labelled.Fault) bool { return f.Name == name })]
		for _, poll := range labelled.FaultyFeed("en", 4, spoiler).Polls {
			history.Record(poll.Poll)
		}
		if got := fmt.Sprint(history.Traits()); got != "["+string(want)+"]" {
			t.Errorf("%s: learned %s, want [%s]", name, got, want)
		}
	}
}

func TestNoiseDoesNotGrowTheArchive(t *testing.T) {
	for _, spoiler := range labelled.Faults {
		a := newArchive(t)
		var filings, revisions int
		for n := range 40 {
			poll := match.Poll{Time: labelled.Noon(3 + n)}
			for row := range 3 {
				entry := labelled.Post("en", row)
				spoiler.Spoil(&entry, labelled.Place{Poll: n, Row: row, Story: row, Time: poll.Time})
				poll.Entries = append(poll.Entries, entry)
			}
			a.apply(poll)
			if n == 20 {
				filings, revisions = len(a.filings), len(a.entries[1].Revisions)
			}
		}
		if len(a.entries) != 3 || len(a.filings) != filings || len(a.entries[1].Revisions) != revisions {
			t.Errorf("%s: %d entries; filings grew from %d to %d, revisions from %d to %d",
				spoiler.Name, len(a.entries), filings, len(a.filings), revisions, len(a.entries[1].Revisions))
		}
	}
}

func TestMediaAloneTellsEntriesApart(t *testing.T) {
	for name, entry := range map[string]func(value string) feed.Entry{
		"picture": func(value string) feed.Entry { return feed.Entry{Image: value} },
		"media object": func(value string) feed.Entry {
			return feed.Entry{Media: &feed.Media{Contents: []feed.MediaContent{{URL: value}}}}
		},
		"thumbnail": func(value string) feed.Entry {
			return feed.Entry{Media: &feed.Media{Thumbnails: []feed.MediaView{{URL: value}}}}
		},
		"media description": func(value string) feed.Entry {
			return feed.Entry{Media: &feed.Media{Groups: []feed.Media{{Description: &feed.MediaText{Value: value}}}}}
		},
		"podcast summary": func(value string) feed.Entry { return feed.Entry{ITunes: &feed.ITunes{Summary: value}} },
	} {
		t.Run(name, func(t *testing.T) {
			a := newArchive(t)
			a.expect(1, []feed.Entry{entry("heron"), entry("otter")}, 1, 2)
			a.expect(2, []feed.Entry{entry("vole"), entry("heron")}, 3, 1)
		})
	}
}

func TestEntryWithDroppedTextReturns(t *testing.T) {
	a := newArchive(t)
	old := labelled.Post("en", 0)
	a.expect(1, []feed.Entry{old}, 1)
	a.expect(2, []feed.Entry{labelled.Post("en", 1)}, 2)
	pruned := a.entries[1]
	pruned.Latest.Summary = feed.Text{}
	a.entries[1] = pruned

	old.ID, old.Link = "other", "https://town.example/1"
	if d := a.expect(3, []feed.Entry{labelled.Post("en", 1), old}, 2, 1)[1]; d.Edited {
		t.Errorf("the same text counts as an edit: %+v", d)
	}
}

type brokenArchive struct{ match.Archive }

var errBroken = errors.New("broken")

func (brokenArchive) Load([]match.Key) ([]match.Known, error) { return nil, errBroken }

func TestArchiveErrorIsReturned(t *testing.T) {
	a := newArchive(t)
	a.expect(1, []feed.Entry{labelled.Post("en", 0)}, 1)
	_, err := match.Match(match.Poll{Entries: []feed.Entry{labelled.Post("en", 1)}}, a.recall(), brokenArchive{a})
	if !errors.Is(err, errBroken) {
		t.Errorf("got %v", err)
	}
}

func TestDamagedMemoryIsRefused(t *testing.T) {
	a := newArchive(t)
	a.expect(1, []feed.Entry{labelled.Post("en", 1), labelled.Post("en", 0)}, 1, 2)
	a.expect(2, []feed.Entry{edited(labelled.Post("en", 1)), labelled.Post("en", 0)}, 1, 2)
	damaged := [][]byte{append(slices.Clone(a.memory), 0), append([]byte{99}, a.memory[1:]...)}
	for n := 1; n < len(a.memory); n++ {
		damaged = append(damaged, a.memory[:n])
	}
	for _, data := range damaged {
		memory := a.recall()
		if err := memory.UnmarshalBinary(data); err == nil || !slices.Equal(memory.Keys(), []match.Key{1, 2}) {
			t.Errorf("%x: error %v, keys %v", data, err, memory.Keys())
		}
	}
}
