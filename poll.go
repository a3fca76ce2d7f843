package idem

import (
	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
)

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
	// Changes lists what the poll added to the change log.
	Changes []Change
	// Problems lists the faults of the document that were read past.
	Problems []feed.Problem
	// Err is why the feed could not be fetched or read. It is tried again later.
	Err error
}

func pollOf(p model.Poll) Poll {
	return Poll{
		Feed: p.Feed, FeedID: FeedID(p.FeedID), Title: p.Title, MovedFrom: p.MovedFrom,
		Rows: convertAll(p.Rows, rowOf), Changes: convertAll(p.Changes, changeOf), Problems: p.Problems, Err: p.Err,
	}
}

// Row says what one entry of an ingested document turned out to be.
type Row struct {
	// Index is the entry's position in the document, from 0.
	Index  int    `json:"index"`
	Key    Key    `json:"key"`
	Kind   Kind   `json:"change"`
	Title  string `json:"title"`
	Reason string `json:"reason"`
	CopyOf Key    `json:"copy_of,omitempty"`
}

func rowOf(r model.Row) Row {
	return Row{Index: r.Index, Key: r.Key, Kind: Kind(r.Kind), Title: r.Title, Reason: r.Reason, CopyOf: r.CopyOf}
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
	(*model.Summary)(s).Add(model.Poll{Err: poll.Err, Changes: convertAll(poll.Changes, Change.internal)})
}
