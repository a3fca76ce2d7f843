package idem

import (
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// Filter selects entries. Its conditions all have to hold. The zero value
// selects every live or starred entry, newest first, and each copy once.
type Filter struct {
	// Unread leaves out read and muted entries.
	Unread  bool
	Read    bool
	Starred bool
	// Updated selects the entries that were edited since they were read.
	Updated bool
	// Deleted selects the entries that their publishers deleted, and no others.
	Deleted bool

	Feed   FeedID
	Folder string // with the folders below it
	View   string // the name of a saved view
	Query  string // in the language of "idem search"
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

func (f Filter) internal() model.Filter {
	return model.Filter{
		Unread: f.Unread, Read: f.Read, Starred: f.Starred, Updated: f.Updated, Deleted: f.Deleted,
		Feed: model.FeedID(f.Feed), Folder: f.Folder, View: f.View, Query: f.Query,
		Feeds: convertAll(f.Feeds, func(id FeedID) model.FeedID { return model.FeedID(id) }),
		Keys:  f.Keys, UpTo: f.UpTo, ArrivedSince: f.ArrivedSince, ArrivedUntil: f.ArrivedUntil,
		Copies: f.Copies, Hidden: f.Hidden, Content: f.Content, Order: model.Order(f.Order), After: model.Position(f.After), Limit: f.Limit,
	}
}

// Order is the order of a list of entries.
type Order int

// The orders.
const (
	NewestFirst Order = iota // by date
	OldestFirst
	LastArrivedFirst // by key
	FirstArrivedFirst
)

// Position is an entry's place in a list, whatever happens to the entry
// afterwards. The zero value is the place before the first entry.
type Position struct {
	Date time.Time
	Key  Key
}

// String spells the position as the JSON API does.
func (p Position) String() string { return model.Position(p).String() }
