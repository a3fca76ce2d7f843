package idem

import (
	"context"
	"iter"

	"github.com/idemfeed/idem/internal/library"
)

// Entries yields the entries that a filter selects. An error ends the sequence.
// Entries may be marked on the way.
func (e *Engine) Entries(ctx context.Context, filter Filter) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for entry, err := range e.library.Entries(ctx, filter.internal()) {
			if !yield(entryOf(entry), err) {
				return
			}
		}
	}
}

// Entry returns an entry with its content. A merged key gives the entry that it became.
func (e *Engine) Entry(ctx context.Context, key Key) (Entry, error) {
	entry, err := e.library.Entry(ctx, key)
	return entryOf(entry), err
}

// Mark marks entries. If a key is unknown, it marks none.
func (e *Engine) Mark(ctx context.Context, mark Mark, keys ...Key) error {
	return e.library.Mark(ctx, library.Mark(mark), keys...)
}

// History returns an entry's revisions, oldest first.
func (e *Engine) History(ctx context.Context, key Key) ([]Revision, error) {
	revisions, err := e.library.History(ctx, key)
	return convertAll(revisions, revisionOf), err
}

// Explain returns the ids that an entry has had, and the evidence for each decision about it.
func (e *Engine) Explain(ctx context.Context, key Key) (Explanation, error) {
	explanation, err := e.library.Explain(ctx, key)
	return explanationOf(explanation), err
}

// Split takes a revision, or with 0 the current one, out of an entry as an entry
// of its own, and returns the new key. Later polls keep the two apart.
func (e *Engine) Split(ctx context.Context, key Key, revision int) (Key, error) {
	return e.library.Split(ctx, key, revision)
}

// Merge joins two entries of one feed, and returns the key that remains,
// which is the older. The other key still resolves, and no text, read mark
// or star is lost. Later polls keep them together.
func (e *Engine) Merge(ctx context.Context, a, b Key) (Key, error) { return e.library.Merge(ctx, a, b) }
