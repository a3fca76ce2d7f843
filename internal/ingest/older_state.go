package ingest

import (
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/match"
)

// olderState is what one older poll of a feed leaves for the next, so that a
// series of them is matched as a series. The feed's stored memory stays that of its latest poll.
type olderState struct {
	memory match.Memory
	// at is the time of the memory's last document.
	at time.Time
	// version is that of the stored memory. If that has changed, the state is out of date.
	version store.Version
	// seen has the revision that each entry of the poll had.
	seen map[model.Key]seenRevision
}

type seenRevision struct {
	number int
	digest match.Digest
}

// startOlder returns the state for the first of a series of older polls. It files the
// entries of the latest poll, which are otherwise found only through the stored memory.
func startOlder(tx *store.Tx, feed model.FeedID, latest match.Memory, version store.Version) (olderState, error) {
	listed, err := tx.Known(latest.Keys())
	if err != nil {
		return olderState{}, err
	}
	at, err := tx.SeenAt(feed)
	if err != nil {
		return olderState{}, err
	}
	memory, filings := latest.File(listed)
	return olderState{memory: memory, at: at, version: version + 1}, tx.SaveMemory(feed, version, latest, filings)
}

// nearestTo returns the state with the ingested document that is nearest to a time as its last one.
func (s olderState) nearestTo(tx *store.Tx, feed model.FeedID, at time.Time) (olderState, error) {
	around, err := tx.PollsAround(feed, at)
	nearest := store.IngestedPoll{At: s.at}
	for _, poll := range around {
		if poll.At.Sub(at).Abs() < nearest.At.Sub(at).Abs() {
			nearest = poll
		}
	}
	if err != nil || nearest.Keys == nil {
		return s, err
	}
	loaded, err := tx.ArchiveAt(feed, nearest.At).Load(nearest.Keys)
	byKey := make(map[model.Key]match.Known, len(loaded))
	for _, known := range loaded {
		byKey[known.Key] = known
	}
	var listed []match.Known
	for _, key := range nearest.Keys {
		if known, found := byKey[key]; found {
			listed = append(listed, known)
			delete(byKey, key)
		}
	}
	return olderState{memory: s.memory.WithLastDocument(listed, nearest.At), at: nearest.At, version: s.version}, err
}
