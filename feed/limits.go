package feed

import "fmt"

// limits stops the reading of a document that is within the size limit, but
// whose model would be hundreds of times its size.
type limits struct {
	maxEntries, maxParts int64
	parts                int64 // elements, attributes and JSON values so far
	repeatable           int   // bytes left for long text that many parts inherit
	firstEntry           int   // the offset of the first entry
	exceeded             error
	stop                 func(error) // ends the reading
}

func newLimits(size int, maxSize int64, stop func(error)) limits {
	maxSize = max(maxSize, DefaultMaxSize)
	return limits{maxEntries: maxSize / 64, maxParts: maxSize / 16, repeatable: 4*size + 4<<20, stop: stop}
}

func (l *limits) exceed(format string, args ...any) {
	if l.exceeded == nil {
		l.exceeded = fmt.Errorf("%w: %s", ErrTooLarge, fmt.Sprintf(format, args...))
		l.stop(l.exceeded)
	}
}

func (l *limits) addParts(n int) {
	if l.parts += int64(n); l.parts > l.maxParts {
		l.exceed("it exceeds the limit of %d elements and values, which rises with the size limit", l.maxParts)
	}
}

// countRepeat accounts for one more use of a base address, language or namespace.
// Those of ordinary length are not counted.
func (l *limits) countRepeat(text string) {
	const ordinary = 256
	if len(text) <= ordinary {
		return
	}
	if l.repeatable -= len(text); l.repeatable < 0 {
		l.exceed("repeating its base addresses or namespaces exceeds the limit of four times its size")
	}
}

// nextEntry adds an entry to f. An Entry is large, so instead of doubling the
// slice it estimates the final number from the share of the document read so far.
func (l *limits) nextEntry(f *Feed, offset, size int) *Entry {
	n := len(f.Entries)
	if int64(n) == l.maxEntries {
		l.exceed("it exceeds the limit of %d entries, which rises with the size limit", n)
		return &f.Entries[n-1]
	}
	if n == cap(f.Entries) {
		capacity := 3
		if n == 0 {
			l.firstEntry = offset
		} else {
			estimate := int(float64(n) * float64(size-l.firstEntry) / float64(max(1, offset-l.firstEntry)))
			capacity = min(max(estimate+estimate/16, n+n/4)+1, 16+16*n)
		}
		f.Entries = append(make([]Entry, 0, min(int64(capacity), l.maxEntries)), f.Entries...)
	}
	f.Entries = f.Entries[:n+1]
	return &f.Entries[n]
}

// dropLastEntry removes an entry that turned out to be cut short.
func dropLastEntry(f *Feed) {
	last := len(f.Entries) - 1
	f.Entries[last], f.Damaged = Entry{}, true
	if f.Entries = f.Entries[:last]; last == 0 {
		f.Entries = nil
	}
}
