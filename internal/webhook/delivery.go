package webhook

import (
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/model"
)

// Delivery is the body of a request: a row of the change log, with the entry as
// it stands when the request is made.
type Delivery struct {
	// Type and Timestamp repeat Kind and At in the form of Standard Webhooks.
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`

	Seq    model.Seq    `json:"seq"`
	Key    model.Key    `json:"key"`
	Kind   model.Kind   `json:"change"`
	At     time.Time    `json:"at"`
	Title  string       `json:"title"`
	Reason string       `json:"reason,omitempty"`
	Into   model.Key    `json:"into,omitempty"`
	From   model.Key    `json:"from,omitempty"`
	CopyOf model.Key    `json:"copy_of,omitempty"`
	FeedID model.FeedID `json:"feed_id"`
	// Feed is the subscription's address if that is public.
	Feed      string `json:"feed,omitempty"`
	FeedTitle string `json:"feed_title"`
	// Entry has the fields that "idem parse" prints.
	Entry feed.Entry `json:"entry"`
}

// newDelivery returns the delivery of a change to an entry.
func newDelivery(change model.Change, entry clean.Entry) Delivery {
	member, source := entry.Member, *entry.Source
	source.Feed, entry.Source = nil, &source
	return Delivery{
		Type: "entry." + string(change.Kind), Timestamp: change.At,
		Seq: change.Seq, Key: change.Key, Kind: change.Kind, At: change.At,
		Title: member.Text(change.Title), Reason: member.Text(change.Reason),
		Into: change.Into, From: change.From, CopyOf: change.CopyOf,
		FeedID: change.FeedID, Feed: member.Feed, FeedTitle: member.Title, Entry: entry.Entry,
	}
}

// sampleDelivery returns what a test sends. Its title has characters that every format must escape.
func sampleDelivery(now time.Time) Delivery {
	const title = `A "test" from Idem & <nothing> else`
	return Delivery{
		Type: "hook.test", Timestamp: now, Kind: "test", At: now, Title: title, FeedTitle: "Idem",
		Entry: feed.Entry{
			ID: clean.Derive("test"), Title: feed.Text{Value: title}, Link: clean.HomePage, Published: now, Updated: now,
			Summary: feed.Text{Type: feed.HTML, Value: "<p>If you can read this, the hook works.</p>"},
		},
	}
}
