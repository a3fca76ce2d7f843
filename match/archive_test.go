package match_test

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/match"
)

// archive is a store as a program would write it after the documentation of
// Action, without Known.Apply: it keeps the
// memory as bytes, and counts what it is asked. It checks on every poll what
// Match promises about decisions.
type archive struct {
	t       testing.TB
	memory  []byte
	entries map[match.Key]match.Known
	filings map[match.Filing]bool
	lastKey match.Key
	calls   int
}

func newArchive(t testing.TB) *archive {
	return &archive{t: t, entries: map[match.Key]match.Known{}, filings: map[match.Filing]bool{}}
}

func (a *archive) Find(signals []match.Signal, limit int) (map[match.Signal][]match.Key, error) {
	a.calls++
	found := map[match.Signal][]match.Key{}
	for filing := range a.filings {
		if slices.Contains(signals, filing.Signal) {
			keys := append(found[filing.Signal], filing.Key)
			slices.Sort(keys)
			found[filing.Signal] = keys[max(0, len(keys)-limit):]
		}
	}
	return found, nil
}

// Load returns the entries in the random order of a map.
func (a *archive) Load(keys []match.Key) ([]match.Known, error) {
	a.calls++
	return slices.DeleteFunc(slices.Collect(maps.Values(a.entries)), func(k match.Known) bool {
		return !slices.Contains(keys, k.Key)
	}), nil
}

func (a *archive) recall() match.Memory {
	var memory match.Memory
	if err := memory.UnmarshalBinary(a.memory); err != nil {
		a.t.Fatal(err)
	}
	return memory
}

func (a *archive) keep(memory match.Memory, filings []match.Filing) {
	var err error
	if a.memory, err = memory.MarshalBinary(); err != nil {
		a.t.Fatal(err)
	}
	for _, filing := range filings {
		a.filings[filing] = true
	}
}

// record applies a poll, and checks that repeating it would change nothing.
func (a *archive) record(poll match.Poll) []match.Decision {
	a.t.Helper()
	decisions := a.apply(poll)
	memory, calls := a.memory, a.calls
	for i, d := range a.apply(poll) {
		if d.Change != match.Unchanged || d.Action != match.Keep || d.Key != decisions[i].Key || d.First != decisions[i].First {
			a.t.Fatalf("row %d of a repeated poll: %+v after %+v", i, d, decisions[i])
		}
	}
	if !bytes.Equal(memory, a.memory) || calls != a.calls {
		a.t.Fatal("a repeated poll changed the memory or used the archive")
	}
	return decisions
}

func (a *archive) apply(poll match.Poll) []match.Decision {
	a.t.Helper()
	result, err := match.Match(poll, a.recall(), a)
	if err != nil {
		a.t.Fatal(err)
	}
	var newKeys []match.Key
	for _, d := range result.Decisions {
		if d.Change == match.New {
			a.lastKey++
			newKeys = append(newKeys, a.lastKey)
			a.entries[a.lastKey] = match.Known{Key: a.lastKey, FirstSeen: poll.Time}
		}
	}
	a.keep(result.Settle(newKeys))
	a.checkPromises(result.Decisions)
	for i, d := range result.Decisions {
		a.entries[d.Key] = applied(a.entries[d.Key], d, poll.Entries[i])
	}
	return result.Decisions
}

func (a *archive) checkPromises(decisions []match.Decision) {
	a.t.Helper()
	first, actions, reports := map[match.Key]int{}, map[match.Key]int{}, map[match.Key]int{}
	for i, d := range decisions {
		if _, seen := first[d.Key]; !seen {
			first[d.Key] = i
		}
		if d.Action != match.Keep {
			actions[d.Key]++
		}
		if d.Change != match.Unchanged {
			reports[d.Key]++
		}
		_, exists := a.entries[d.Key]
		if !exists || d.Reason == "" || d.First != first[d.Key] || d.Change == match.New && d.First != i ||
			actions[d.Key] > 1 || reports[d.Key] > 1 || d.Edited && d.Change != match.Updated {
			a.t.Fatalf("row %d breaks a promise: %+v", i, decisions)
		}
	}
	for _, d := range decisions {
		if d.Change == match.New && actions[d.Key] == 0 {
			a.t.Fatalf("entry %d is new without content", d.Key)
		}
	}
}

func applied(k match.Known, d match.Decision, row feed.Entry) match.Known {
	if row.ID != "" && !slices.Contains(k.Aliases, row.ID) {
		k.Aliases = append(k.Aliases, row.ID)
	}
	if d.Action == match.Add {
		k.Current = len(k.Revisions) + 1
		k.Revisions = append(k.Revisions, match.Revision{Number: k.Current, Digest: d.Digest})
	}
	if d.Action == match.Return {
		k.Current = d.Revision
	}
	if d.Action != match.Keep {
		k.Latest = row
	} else if d.Change == match.Reidentified {
		k.Latest.ID = row.ID
	}
	return k
}
