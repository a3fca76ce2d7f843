package match

import (
	"cmp"
	"slices"

	"github.com/idemfeed/idem/feed"
)

// History follows one feed in memory. It is an [Archive] that applies the
// matcher's decisions itself.
//
// The zero value is a feed that has had no entries. A History is not safe for
// concurrent use.
type History struct {
	memory  Memory
	entries map[Key]*Known
	filed   map[Signal][]Key // in ascending order
	lastKey Key
}

// historyOf returns the history of a feed whose last document held these entries.
func historyOf(entries []Known) *History {
	h := &History{entries: make(map[Key]*Known, len(entries))}
	var hash digester
	for _, known := range entries {
		digest := hash.digest(&known.Latest)
		known.Revisions, known.Aliases = slices.Clone(known.Revisions), slices.Clone(known.Aliases)
		if len(known.Revisions) == 0 {
			known.addRevision(digest)
		}
		known.addAlias(known.Latest.ID)
		h.entries[known.Key] = &known
		h.lastKey = max(h.lastKey, known.Key)
		h.memory.lastDocument = append(h.memory.lastDocument, savedRow{key: known.Key, digest: digest, id: hashID(known.Latest.ID)})
	}
	return h
}

// Record matches the poll against the history, adds it to the history, and
// returns one decision for each of its rows. The history keeps the entries,
// whose slices must not be changed afterwards.
func (h *History) Record(poll Poll) []Decision {
	result, _ := Match(poll, h.memory, h) // fails only when the archive does
	var newKeys []Key
	for _, d := range result.Decisions {
		if d.Change == New {
			h.lastKey++
			newKeys = append(newKeys, h.lastKey)
		}
	}
	memory, filings := result.Settle(newKeys)
	h.remember(memory, filings)
	if h.entries == nil {
		h.entries = make(map[Key]*Known, len(newKeys))
	}
	for i, d := range result.Decisions {
		if d.Change == New {
			h.entries[d.Key] = &Known{Key: d.Key, FirstSeen: poll.Time}
		}
		h.entries[d.Key].Apply(d, &poll.Entries[i])
	}
	return result.Decisions
}

// Traits returns what has been learned about the feed.
func (h *History) Traits() []Trait { return h.memory.Traits() }

// Find implements [Archive]. It never fails.
func (h *History) Find(signals []Signal, limit int) (map[Signal][]Key, error) {
	found := make(map[Signal][]Key)
	for _, signal := range signals {
		if keys := h.filed[signal]; len(keys) > 0 {
			found[signal] = slices.Clone(keys[max(0, len(keys)-limit):])
		}
	}
	return found, nil
}

// Load implements [Archive]. It never fails.
func (h *History) Load(keys []Key) ([]Known, error) {
	loaded := make([]Known, 0, len(keys))
	for _, key := range keys {
		if known, ok := h.entries[key]; ok {
			loaded = append(loaded, *known)
		}
	}
	return loaded, nil
}

func (h *History) remember(memory Memory, filings []Filing) {
	h.memory = memory
	if h.filed == nil {
		h.filed = make(map[Signal][]Key)
	}
	slices.SortFunc(filings, func(a, b Filing) int { return cmp.Compare(a.Key, b.Key) }) // so that most are appended
	for _, f := range filings {
		if at, found := slices.BinarySearch(h.filed[f.Signal], f.Key); !found {
			h.filed[f.Signal] = slices.Insert(h.filed[f.Signal], at, f.Key)
		}
	}
}

// Apply changes the entry as a decision about one of its rows says. A new entry
// starts with only Key and FirstSeen.
func (k *Known) Apply(d Decision, row *feed.Entry) {
	k.addAlias(row.ID)
	switch d.Action {
	case Add:
		k.addRevision(d.Digest)
		k.Latest = *row
	case Return:
		k.Current = d.Revision
		k.Latest = *row
	case Refresh:
		k.Latest = *row
	case Keep:
		if d.Change == Reidentified {
			k.Latest.ID = row.ID
		}
	}
}

// maxRevisions bounds the cost of an entry that is edited at every poll.
const maxRevisions = 32

func (k *Known) addRevision(digest Digest) {
	k.Current = 1
	if n := len(k.Revisions); n > 0 {
		k.Current = k.Revisions[n-1].Number + 1
	}
	k.Revisions = append(k.Revisions[max(0, len(k.Revisions)-maxRevisions+1):], Revision{Number: k.Current, Digest: digest})
}

// An entry whose id changes on every poll keeps its first and latest ids only.
const firstAliases, latestAliases = 8, 4

func (k *Known) addAlias(id string) {
	if id == "" || slices.Contains(k.Aliases, id) {
		return
	}
	if n := len(k.Aliases); n >= firstAliases+latestAliases {
		k.Aliases = slices.Concat(k.Aliases[:firstAliases], k.Aliases[n-latestAliases+1:])
	}
	k.Aliases = append(k.Aliases, id)
}
