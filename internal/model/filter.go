package model

import (
	"fmt"
	"time"
)

// Order is the order of a list of entries.
type Order int

// The orders.
const (
	NewestFirst Order = iota // by date
	OldestFirst
	LastArrivedFirst // by key
	FirstArrivedFirst
)

// Filter selects entries. Its conditions all have to hold. The zero value
// selects every live or starred entry, newest first, and each copy once.
type Filter struct {
	// Unread leaves out read and muted entries. See also OmitsHidden.
	Unread bool
	Read   bool
	// NotUnread selects all that Unread leaves out.
	NotUnread bool
	Starred   bool
	// Updated selects the entries that were edited since they were read.
	Updated bool
	// Deleted selects the entries that their publishers deleted, and no others.
	Deleted bool

	Feed   FeedID
	Folder string // with the folders below it
	View   string // the name of a saved view
	Query  string // in the search language
	// Feeds, unless nil, limits the list to these feeds.
	Feeds []FeedID
	// Keys, unless nil, limits the list to these entries.
	Keys []Key
	// UpTo, unless 0, leaves out the entries that arrived after that key.
	UpTo Key
	// ArrivedSince and ArrivedUntil bound Entry.Arrived; both ends count.
	ArrivedSince, ArrivedUntil time.Time

	// Copies lists every copy of an article, not just one.
	Copies bool
	// Hidden keeps hidden feeds in the main unread list.
	Hidden bool
	// Content fills in Entry.Content.
	Content bool
	Order   Order
	// After continues a list behind the entry that had this position.
	After Position
	// Limit is the most entries to return; 0 means all.
	Limit int
}

// OmitsHidden reports whether the filter is the main unread list, which leaves out hidden feeds.
func (f Filter) OmitsHidden() bool {
	return f.Unread && !f.Hidden && !f.Starred && !f.Updated &&
		f.Feed == 0 && f.Folder == "" && f.View == "" && f.Query == "" && f.Feeds == nil && f.Keys == nil
}

// Position is an entry's place in a list, whatever happens to the entry
// afterwards. The zero value is the place before the first entry.
type Position struct {
	Date time.Time
	Key  Key
}

// Position returns the entry's place, for Filter.After.
func (e Entry) Position() Position { return Position{Date: e.Date, Key: e.Key} }

// KeysAt returns the keys of the entries at the positions. The result is not nil.
func KeysAt(positions []Position) []Key {
	keys := make([]Key, len(positions))
	for i, position := range positions {
		keys[i] = position.Key
	}
	return keys
}

// String spells the position for use in an address. ParsePosition reads it.
func (p Position) String() string { return fmt.Sprintf("%d_%d", p.Date.UnixMicro(), p.Key) }

// ParsePosition reads what Position.String wrote. The empty string is the zero position.
func ParsePosition(text string) (Position, error) {
	if text == "" {
		return Position{}, nil
	}
	var micros int64
	var position Position
	_, err := fmt.Sscanf(text, "%d_%d", &micros, &position.Key)
	position.Date = time.UnixMicro(micros).UTC()
	if err != nil || position.Key <= 0 || position.String() != text {
		return Position{}, Invalidf("%q is no position in a list; use the one that the previous page gave", text)
	}
	return position, nil
}

// Counts are the sizes of the standing lists, with each copy counted once.
type Counts struct {
	Unread  int `json:"unread"`
	Starred int `json:"starred"`
	Updated int `json:"updated"`
	// Folders has the number of unread entries in each folder, with those below it.
	Folders map[string]int `json:"folders"`
}

// Batch names the entries that one "mark all read" marked, so that it can be undone.
type Batch int64

// View is a saved query.
type View struct {
	Name  string `json:"name"`
	Query string `json:"query"`
}
