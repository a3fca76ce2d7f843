package idem

import (
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// Seq numbers the changes in the order in which they were committed. Where
// several accounts share a database, each account's numbers have gaps.
type Seq int64

// Kind says what happened to an entry. Later versions may add kinds, so ignore
// those that you do not know.
type Kind string

// The kinds of change.
const (
	New          Kind = "new"
	Updated      Kind = "updated"      // the content changed, whatever the id did
	Reidentified Kind = "reidentified" // the id changed, and at most the addresses with it
	Deleted      Kind = "deleted"      // the publisher deleted it
	Restored     Kind = "restored"     // it is back after being deleted or removed
	Split        Kind = "split"        // it was taken out of the entry Change.From
	Merged       Kind = "merged"       // it was joined to the entry Change.Into
	Removed      Kind = "removed"      // its feed was removed
	Unchanged    Kind = "unchanged"    // only in a Row; never logged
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
}

func changeOf(c model.Change) Change {
	return Change{
		Seq: Seq(c.Seq), Key: c.Key, Feed: c.Feed, FeedID: FeedID(c.FeedID), Kind: Kind(c.Kind), Title: c.Title, Link: c.Link,
		At: c.At, Reason: c.Reason, Revision: c.Revision, Into: c.Into, From: c.From, CopyOf: c.CopyOf, Backlog: c.Backlog,
	}
}

func (c Change) internal() model.Change {
	return model.Change{Kind: model.Kind(c.Kind), CopyOf: c.CopyOf, Backlog: c.Backlog}
}

// IsNews reports whether the change brings an entry that a bot should announce:
// one that is new or split off, and neither a copy nor backlog.
func (c Change) IsNews() bool { return c.internal().IsNews() }
