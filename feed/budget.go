package feed

import "fmt"

// A budget refuses the documents that are within the size limit, but whose
// model would be hundreds of times their size.
type budget struct {
	maxEntries, maxParts int64
	parts                int64 // elements, attributes and JSON values so far
	repeatable           int   // bytes left for long text that many parts inherit
	firstEntry           int   // its offset
	refusal              error
	stop                 func(error) // ends the reading
}

func newBudget(size int, maxSize int64, stop func(error)) budget {
	maxSize = max(maxSize, DefaultMaxSize)
	return budget{maxEntries: maxSize / 64, maxParts: maxSize / 16, repeatable: 4*size + 4<<20, stop: stop}
}

func (b *budget) refuse(format string, args ...any) {
	if b.refusal == nil {
		b.refusal = fmt.Errorf("%w: %s", ErrTooLarge, fmt.Sprintf(format, args...))
		b.stop(b.refusal)
	}
}

func (b *budget) addParts(n int) {
	if b.parts += int64(n); b.parts > b.maxParts {
		b.refuse("it exceeds the limit of %d elements and values, which rises with the size limit", b.maxParts)
	}
}

// repeat accounts for one more use of a base address, language or namespace.
// Those of ordinary length are free.
func (b *budget) repeat(text string) {
	const ordinary = 256
	if len(text) <= ordinary {
		return
	}
	if b.repeatable -= len(text); b.repeatable < 0 {
		b.refuse("repeating its base addresses or namespaces exceeds the limit of four times its size")
	}
}

// nextEntry adds an entry to f. Entries are large, so it estimates their number
// from the share of the document that was read, and does not double it.
func (b *budget) nextEntry(f *Feed, offset, size int) *Entry {
	n := len(f.Entries)
	if int64(n) == b.maxEntries {
		b.refuse("it exceeds the limit of %d entries, which rises with the size limit", n)
		return &f.Entries[n-1]
	}
	if n == cap(f.Entries) {
		room := 3
		if n == 0 {
			b.firstEntry = offset
		} else {
			estimate := int(float64(n) * float64(size-b.firstEntry) / float64(max(1, offset-b.firstEntry)))
			room = min(max(estimate+estimate/16, n+n/4)+1, 16+16*n)
		}
		f.Entries = append(make([]Entry, 0, min(int64(room), b.maxEntries)), f.Entries...)
	}
	f.Entries = f.Entries[:n+1]
	return &f.Entries[n]
}

// dropLastEntry takes back an entry that turned out to be cut short.
func dropLastEntry(f *Feed) {
	last := len(f.Entries) - 1
	f.Entries[last], f.Damaged = Entry{}, true
	if f.Entries = f.Entries[:last]; last == 0 {
		f.Entries = nil
	}
}
