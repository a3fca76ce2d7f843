package idem

import (
	"context"
	"io"
	"time"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

// Add subscribes to a feed and makes its first poll. Given a web page, it takes
// the first feed that the page links. If there is no feed to be had, the error is
// ErrUnreachable and nothing changes. Adding a feed again changes its settings, and
// fails where Edit does. One that was removed comes back with what was read.
func (e *Engine) Add(ctx context.Context, address string, settings Settings) (Subscription, error) {
	added, err := e.library.Add(ctx, address, settings.internal())
	return subscriptionOf(added.Subscription), err
}

// Remove unsubscribes from a feed. Its starred entries stay in the lists.
func (e *Engine) Remove(ctx context.Context, address string) error {
	f, err := e.library.FindFeed(ctx, address)
	if err != nil {
		return err
	}
	return e.library.Remove(ctx, f.ID)
}

// Edit changes a feed's settings. It fails with ErrInvalid, and changes nothing, if a
// new title or leaving a folder would let a share or webhook send the feed.
func (e *Engine) Edit(ctx context.Context, address string, settings Settings) (Subscription, error) {
	f, err := e.library.FindFeed(ctx, address)
	if err != nil {
		return Subscription{}, err
	}
	f, err = e.library.Edit(ctx, f.ID, settings.internal())
	return subscriptionOf(f), err
}

// Move gives a feed a new address, and keeps its history and what was read.
// Permanent redirects do this by themselves. It fails with ErrInvalid, and changes
// nothing, if the address is that of another subscription or a share or webhook
// would send more; "idem move" asks about that.
func (e *Engine) Move(ctx context.Context, from, to string) (Subscription, error) {
	f, err := e.library.FindFeed(ctx, from)
	if err != nil {
		return Subscription{}, err
	}
	f, err = e.library.Move(ctx, f.ID, to)
	return subscriptionOf(f), err
}

// Feeds returns the subscriptions, in the order in which they were added.
func (e *Engine) Feeds(ctx context.Context) ([]Subscription, error) {
	feeds, err := e.library.Feeds(ctx)
	return convertAll(feeds, subscriptionOf), err
}

// Import subscribes to the feeds of an OPML document, and fetches nothing. It
// returns how many were not subscribed to before, and names in warnings what it
// read past or left out. On an error it takes none.
func (e *Engine) Import(ctx context.Context, opml []byte) (added int, warnings []string, err error) {
	imported, err := e.library.Import(ctx, opml)
	return imported.Added, imported.Warnings, err
}

// Export writes the subscriptions as OPML, without their credentials.
func (e *Engine) Export(ctx context.Context, w io.Writer) error { return e.library.Export(ctx, w) }

// SyncOptions say which feeds to poll. The zero value polls those that are due.
type SyncOptions struct {
	// All polls every feed now.
	All bool
	// Feeds polls just the feeds with these addresses, now.
	Feeds []string
	// Polled, unless nil, is called with each poll once it is committed, one at a time.
	Polled func(Poll)
}

// Sync polls feeds concurrently and politely. It may be called as often as you
// like, since each feed has its own schedule. A feed's failure is no error: it is
// counted, shown in its Subscription, and retried with back-off. If Sync is
// interrupted, each poll is whole or absent.
func (e *Engine) Sync(ctx context.Context, options SyncOptions) (Summary, error) {
	chosen := library.SyncOptions{All: options.All}
	if options.Polled != nil {
		chosen.Polled = func(poll model.Poll) { options.Polled(pollOf(poll)) }
	}
	for _, address := range options.Feeds {
		f, err := e.library.FindFeed(ctx, address)
		if err != nil {
			return Summary{}, err
		}
		chosen.Feeds = append(chosen.Feeds, f.ID)
	}
	summary, err := e.library.Sync(ctx, chosen)
	if err == nil {
		_, err = e.core.Articles.FetchDue(ctx, e.library, nil)
	}
	return Summary(summary), err
}

// Ingest takes a document as one poll of a feed at that time, or with the zero
// time now. It fetches nothing, and subscribes to the feed if need be. In place
// of an address it takes a plain name, for a feed that Sync should never poll.
// A document from before the feed's latest poll adds to its entries' histories.
func (e *Engine) Ingest(ctx context.Context, address string, document []byte, at time.Time) (Poll, error) {
	poll, err := e.library.Ingest(ctx, address, document, at)
	return pollOf(poll), err
}
