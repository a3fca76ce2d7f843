package output

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/internal/version"
)

// textsAtOnce is how many entries' texts are in memory at a time.
const textsAtOnce = 100

// Version returns a value that changes whenever the document does.
func (f *Feed) Version() string {
	sum := xxh3.New()
	fmt.Fprintln(sum, version.String(), f.head, f.Next)
	described := map[model.FeedID]bool{}
	for _, it := range f.items {
		fmt.Fprintln(sum, it.Key, it.id, it.Digest, it.Pruned, it.Changed.Unix())
		if !described[it.FeedID] {
			described[it.FeedID] = true
			fmt.Fprintln(sum, f.presenter.member(it.FeedID))
		}
	}
	return fmt.Sprintf("%016x", sum.Sum64())
}

// Write reads the entries a few at a time, and writes the document as it goes. It
// works under the context that the Feed was made with. It returns the titles of the
// feeds whose entries lost a link or an enclosure to redaction.
func (f *Feed) Write(w io.Writer, links clean.Links) (redacted []string, err error) {
	next, stop := iter.Pull2(f.entries())
	defer stop()
	var seen clean.Redactions
	document := f.head
	document.Links = links
	// The first entries go with the head, which then declares their namespaces.
	for range min(len(f.items), textsAtOnce) {
		if entry, err, ok := next(); err != nil {
			return nil, err
		} else if ok {
			seen.Add(entry)
			document.Entries = append(document.Entries, entry)
		}
	}
	// The others' own dates of update are not known yet, but none is later than these.
	for _, it := range f.items[min(len(f.items), textsAtOnce):] {
		document.Changed = slices.MaxFunc([]time.Time{document.Changed, it.Date, it.Arrived, it.Changed}, time.Time.Compare)
	}
	err = document.Write(w, func(yield func(clean.Entry, error) bool) {
		for entry, err, ok := next(); ok && yield(entry, err); entry, err, ok = next() {
			seen.Add(entry)
		}
	})
	return seen.Titles(), err
}

// entries yields the entries with their texts.
func (f *Feed) entries() iter.Seq2[clean.Entry, error] {
	byKey := make(map[model.Key]*item, len(f.items))
	for i := range f.items {
		for _, key := range f.items[i].copies {
			byKey[key] = &f.items[i]
		}
	}
	for i := range f.items {
		byKey[f.items[i].Key] = &f.items[i]
	}
	idFor := func(s store.OutputEntry) string {
		if it := byKey[s.Key]; it != nil {
			return it.id
		}
		return f.presenter.cleanID(s, f.head.Format)
	}
	return func(yield func(clean.Entry, error) bool) {
		for chunk := range slices.Chunk(f.items, textsAtOnce) {
			entries, err := f.presenter.reader.Entries(keysOfItems(chunk), true)
			if err != nil {
				yield(clean.Entry{}, err)
				return
			}
			for _, entry := range entries {
				if presented, err := f.presenter.present(entry, byKey[entry.Key].OutputEntry, idFor); !yield(presented, err) || err != nil {
					return
				}
			}
		}
	}
}
