package match

import (
	"time"

	"github.com/idemfeed/idem/feed"
)

// Key is the caller's own number for an entry. It is positive and never reused.
type Key int64

// Signal is the hash of one recognisable trait of an entry, such as its id or
// link. It is opaque, and may be stored: later versions find what this one filed.
type Signal uint64

// Digest is the hash of an entry's content, without its id. It is opaque, and
// may be stored. It is not proof against a publisher who aims for a collision.
type Digest uint64

// Archive holds the entries that one feed has had. Match only reads it.
type Archive interface {
	// Find returns the keys filed under each signal: the highest keys, and at
	// most limit of them for one signal. A signal without any may be left out.
	Find(signals []Signal, limit int) (map[Signal][]Key, error)
	// Load returns the entries with these keys, in any order. It must include
	// those that the publisher has deleted, since they may return.
	Load(keys []Key) ([]Known, error)
}

// Filing asks the archive to return Key from now on when Signal is looked up.
// One filing may be asked for more than once.
type Filing struct {
	Signal Signal
	Key    Key
}

// Known is an entry that a feed has had.
type Known struct {
	Key Key
	// Latest is the entry as it was last seen, with the id that it had then.
	// An archive that has dropped old text leaves Summary and Content empty.
	Latest feed.Entry
	// Revisions lists the revisions, oldest first. An archive may leave out all
	// but the current one and the latest few dozen.
	Revisions []Revision
	// Current is the number of the revision that the entry points at.
	Current int
	// Aliases lists the ids that the entry has had, oldest first. An archive may
	// keep just the first few and the latest few.
	Aliases []string
	// FirstSeen is the time of the poll in which the entry was new.
	FirstSeen time.Time
}

// Revision identifies one version of an entry's content.
type Revision struct {
	Number int // from 1
	Digest Digest
}
