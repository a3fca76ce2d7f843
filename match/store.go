package match

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/idemfeed/idem/feed"
)

// Store is a program's own storage for one feed. Besides the program's entries,
// it holds named values whose content is this package's business.
// Package storetest checks an implementation.
type Store interface {
	// Get returns the value last put under the name, or nil if there is none.
	// A name is at most 32 bytes of ASCII; a value may hold any bytes.
	Get(name string) ([]byte, error)
	// Put sets or replaces the value of a name.
	Put(name string, value []byte) error
	// Insert adds a new entry to the program's own records and returns its key,
	// which must be positive and never be used for another entry of the feed.
	Insert(entry *feed.Entry) (Key, error)
}

// Record matches the poll against what the store holds, inserts the new
// entries, saves all that later polls need, and returns one decision for each
// row. The caller then updates its own record of each entry whose Action is not
// [Keep].
//
// Call it within one transaction, and roll that back after an error. Polls of
// one feed must not overlap.
func Record(store Store, poll Poll) ([]Decision, error) {
	a := storeArchive{store}
	memory, err := a.memory()
	if err != nil {
		return nil, err
	}
	result, err := Match(poll, memory, a)
	if err != nil {
		return nil, err
	}
	if result.unchanged {
		return result.Decisions, nil
	}
	// Feeds list the newest first, and the oldest should get the lowest key.
	keyOfFirst := map[int]Key{}
	for i, d := range slices.Backward(result.Decisions) {
		if d.Key == 0 && d.Action == Add {
			if keyOfFirst[d.First], err = store.Insert(&poll.Entries[i]); err != nil {
				return nil, fmt.Errorf("match: insert an entry: %w", err)
			}
			if keyOfFirst[d.First] <= 0 {
				return nil, fmt.Errorf("match: the store gave a new entry the key %d, which is not positive", keyOfFirst[d.First])
			}
		}
	}
	var newKeys []Key
	for _, first := range slices.Sorted(maps.Keys(keyOfFirst)) {
		newKeys = append(newKeys, keyOfFirst[first])
	}
	memory, filings := result.Settle(newKeys)
	for i, d := range result.Decisions {
		if d.Change == Unchanged && d.Action == Keep && poll.Entries[i].ID == poll.Entries[d.First].ID {
			continue
		}
		known := Known{Key: d.Key, FirstSeen: poll.Time}
		if _, err := a.get(entryName(d.Key), &known); err != nil {
			return nil, err
		}
		known.Apply(d, &poll.Entries[i])
		if err := a.put(entryName(d.Key), known); err != nil {
			return nil, err
		}
	}
	return result.Decisions, a.remember(memory, filings)
}

// Adopt tells the matcher of entries that the program had before it used this
// package, under their own keys. Give what was kept of each: the id, link and
// title matter most. When a poll lists such an entry, it is neither new nor
// updated. A key that the matcher knows already is left as it is.
func Adopt(store Store, entries map[Key]feed.Entry) error {
	a := storeArchive{store}
	memory, err := a.memory()
	if err != nil {
		return err
	}
	var hash digester
	var filings []Filing
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if key <= 0 {
			return fmt.Errorf("match: cannot adopt the key %d, which is not positive", key)
		}
		if found, err := a.get(entryName(key), new(Known)); err != nil {
			return err
		} else if found {
			continue
		}
		known := Known{Key: key, Latest: entries[key]}
		known.addAlias(known.Latest.ID)
		if err := a.put(entryName(key), known); err != nil {
			return err
		}
		filings = append(filings, filingsFor(newCandidate(known, &hash), habits{})...)
	}
	memory.filed = memory.filed || len(filings) > 0
	return a.remember(memory, filings)
}

// storeArchive keeps an [Archive] and a [Memory] in a Store. The names and the
// JSON are a stored format.
type storeArchive struct{ store Store }

const memoryName = "memory"

func entryName(key Key) string        { return fmt.Sprintf("entry/%d", key) }
func signalName(signal Signal) string { return fmt.Sprintf("signal/%016x", uint64(signal)) }

func (a storeArchive) get(name string, value any) (found bool, err error) {
	data, err := a.store.Get(name)
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, value)
	}
	if err != nil {
		return false, fmt.Errorf("match: get %s: %w", name, err)
	}
	return len(data) > 0, nil
}

func (a storeArchive) put(name string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		err = a.store.Put(name, data)
	}
	if err != nil {
		return fmt.Errorf("match: put %s: %w", name, err)
	}
	return nil
}

func (a storeArchive) memory() (memory Memory, err error) {
	var encoded []byte
	if _, err := a.get(memoryName, &encoded); err != nil {
		return Memory{}, err
	}
	err = memory.UnmarshalBinary(encoded)
	return memory, err
}

func (a storeArchive) remember(memory Memory, filings []Filing) error {
	for _, f := range filings {
		var keys []Key
		if _, err := a.get(signalName(f.Signal), &keys); err != nil {
			return err
		}
		if !slices.Contains(keys, f.Key) {
			if err := a.put(signalName(f.Signal), append(keys[max(0, len(keys)-maxPerSignal+1):], f.Key)); err != nil {
				return err
			}
		}
	}
	encoded, _ := memory.MarshalBinary() // never fails
	return a.put(memoryName, encoded)
}

// Find returns the keys that were filed last. No more are kept than Match asks for.
func (a storeArchive) Find(signals []Signal, _ int) (map[Signal][]Key, error) {
	found := map[Signal][]Key{}
	for _, signal := range signals {
		var keys []Key
		if _, err := a.get(signalName(signal), &keys); err != nil {
			return nil, err
		}
		found[signal] = keys
	}
	return found, nil
}

func (a storeArchive) Load(keys []Key) (loaded []Known, err error) {
	for _, key := range keys {
		var known Known
		if found, err := a.get(entryName(key), &known); err != nil {
			return nil, err
		} else if found {
			loaded = append(loaded, known)
		}
	}
	return loaded, nil
}
