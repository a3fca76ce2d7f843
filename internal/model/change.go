package model

import (
	"time"

	"github.com/idemfeed/idem/feed"
)

// Seq numbers the changes in the order in which they were committed, from 1.
type Seq int64

// Kind says what happened to an entry. Later versions may add kinds, so a
// follower ignores those that it does not know.
type Kind string

// The kinds of change.
const (
	New          Kind = "new"
	Updated      Kind = "updated"      // the content changed, whatever the id did
	Reidentified Kind = "reidentified" // only the id changed
	Deleted      Kind = "deleted"      // the publisher deleted it
	Restored     Kind = "restored"     // it is back after being deleted or removed
	Split        Kind = "split"        // the owner took it out of the entry From
	Merged       Kind = "merged"       // the owner joined it to the entry Into
	Removed      Kind = "removed"      // the owner removed its feed
	Unchanged    Kind = "unchanged"    // only in the rows of a poll; never logged
)

// Change is one row of the change log.
type Change struct {
	Seq Seq `json:"seq"`
	Key Key `json:"key"`
	// Feed is the present address of the entry's feed.
	Feed   string `json:"feed"`
	FeedID FeedID `json:"feed_id"`
	Kind   Kind   `json:"change"`
	// Title is the entry's title at the time, as plain text.
	Title string `json:"title"`
	// Link is the entry's present link.
	Link   string    `json:"link,omitempty"`
	At     time.Time `json:"at"`
	Reason string    `json:"reason,omitempty"`
	// Revision is the entry's current revision after the change.
	Revision int `json:"revision"`
	Into     Key `json:"into,omitempty"`
	From     Key `json:"from,omitempty"`
	// CopyOf is an entry of another feed that brought the same article earlier.
	CopyOf Key `json:"copy_of,omitempty"`
	// Backlog marks an entry that is no news: the feed had it when it was subscribed
	// to, or it is from before then and has turned up behind the known entries.
	Backlog bool `json:"backlog,omitempty"`
	// Edited reports that a reader would see a difference, which a new link alone is not.
	Edited bool `json:"edited,omitempty"`
}

// IsNews reports whether the change brings an entry that a follower should
// announce: one that is new or split off, and neither a copy nor backlog.
func (c Change) IsNews() bool {
	return (c.Kind == New || c.Kind == Split) && c.CopyOf == 0 && !c.Backlog
}

// Row says what one item or entry element of a document turned out to be.
type Row struct {
	Index  int    `json:"index"`
	Key    Key    `json:"key"`
	Kind   Kind   `json:"change"`
	Title  string `json:"title"`
	Reason string `json:"reason"`
	CopyOf Key    `json:"copy_of,omitempty"`
}

// Poll is the outcome of one poll of one feed.
type Poll struct {
	// Feed is the feed's address after the poll.
	Feed   string
	FeedID FeedID
	Title  string
	// MovedFrom is the earlier address, if a permanent redirect moved the feed.
	MovedFrom string
	// Rows has one row for each entry of an ingested document, in its order.
	Rows []Row
	// Repeated reports that the document was ingested before, and Older that it is from before the feed's latest poll.
	Repeated, Older bool
	// Changes lists what the poll added to the change log.
	Changes []Change
	// Problems lists the faults of the document that were read past.
	Problems []feed.Problem
	// Warning says why this poll may have missed entries.
	Warning string
	// Err is why the feed could not be fetched or read. It is tried again later.
	Err error
}

// Summary counts the outcomes of a sync.
type Summary struct {
	Feeds   int `json:"feeds"`
	Failed  int `json:"failed"`
	New     int `json:"new"`
	Updated int `json:"updated"`
	// Reidentified counts the entries that were recognised under another id.
	Reidentified int `json:"reidentified"`
	Deleted      int `json:"deleted"`
	// Copies counts the new entries that another feed had already brought.
	Copies int `json:"copies"`
}

// Add counts one more poll.
func (s *Summary) Add(poll Poll) {
	s.Feeds++
	if poll.Err != nil {
		s.Failed++
	}
	for _, change := range poll.Changes {
		switch change.Kind {
		case New:
			s.New++
			if change.CopyOf != 0 {
				s.Copies++
			}
		case Updated:
			s.Updated++
		case Reidentified:
			s.Reidentified++
		case Deleted:
			s.Deleted++
		}
	}
}

// Cursor is a follower's named place in the change log.
type Cursor struct {
	Name string `json:"name"`
	Seq  Seq    `json:"seq"`
}
