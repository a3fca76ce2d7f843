package match_test

import (
	"math/rand/v2"
	"testing"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/labelled"
	"github.com/idemfeed/idem/match"
)

type mapStore struct {
	values  map[string][]byte
	lastKey match.Key
	puts    int
}

func (s *mapStore) Get(name string) ([]byte, error) { return s.values[name], nil }

func (s *mapStore) Put(name string, value []byte) error {
	s.values[name] = value
	s.puts++
	return nil
}

func (s *mapStore) Insert(*feed.Entry) (match.Key, error) {
	s.lastKey++
	return s.lastKey, nil
}

func record(t *testing.T, store match.Store, poll match.Poll) []match.Decision {
	t.Helper()
	decisions, err := match.Record(store, poll)
	if err != nil {
		t.Fatal(err)
	}
	return decisions
}

func TestRecordSolvesTheScenarios(t *testing.T) {
	for _, file := range []string{"apart", "same", "changes"} {
		for _, h := range read(t, "testdata/"+file+".txt") {
			store := &mapStore{values: map[string][]byte{}}
			t.Run(h.Name, func(t *testing.T) {
				checkWith(t, h, func(poll match.Poll) []match.Decision { return record(t, store, poll) })
			})
		}
	}
}

func TestRecordWritesNothingForARepeatedPoll(t *testing.T) {
	forSeeds(t, func(t *testing.T, random *rand.Rand) {
		store := &mapStore{values: map[string][]byte{}}
		for _, poll := range wildPolls(random)[:3] {
			record(t, store, poll)
			before := store.puts
			if record(t, store, poll); store.puts != before {
				t.Errorf("%d values were put", store.puts-before)
			}
		}
	})
}

func TestAdoptedEntriesAreNeitherNewNorUpdated(t *testing.T) {
	for name, kept := range map[string]func(feed.Entry) feed.Entry{
		"everything":     func(e feed.Entry) feed.Entry { return e },
		"the id":         func(e feed.Entry) feed.Entry { return feed.Entry{ID: e.ID} },
		"the link":       func(e feed.Entry) feed.Entry { return feed.Entry{Link: e.Link} },
		"link and title": func(e feed.Entry) feed.Entry { return feed.Entry{Link: e.Link, Title: e.Title} },
		"another date, and an excerpt": func(e feed.Entry) feed.Entry {
			e.Published, e.Summary.Value = labelled.Epoch.AddDate(-1, 0, 0), e.Summary.Value[:30]
			return e
		},
	} {
		store := &mapStore{values: map[string][]byte{}, lastKey: 100}
		posts := []feed.Entry{labelled.Post("en", 2), labelled.Post("en", 1), labelled.Post("en", 0)}
		if err := match.Adopt(store, map[match.Key]feed.Entry{41: kept(posts[1]), 7: kept(posts[2])}); err != nil {
			t.Fatal(err)
		}
		d := record(t, store, match.Poll{Entries: posts, Time: labelled.Noon(2)})
		if d[0].Key != 101 || d[1].Key != 41 || d[2].Key != 7 || d[1].Change != match.Unchanged || d[2].Change != match.Unchanged {
			t.Errorf("with %s: %+v", name, d)
		}
		posts[1] = edited(posts[1])
		if d := record(t, store, match.Poll{Entries: posts, Time: labelled.Noon(3)})[1]; d.Key != 41 || !d.Edited {
			t.Errorf("with %s, a later edit is %+v", name, d)
		}
	}
}
