package poller

import (
	"cmp"
	"context"
	"errors"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// maxDiscovered bounds the feeds of a web page that are tried in turn.
const maxDiscovered = 3

// Found is a feed that has answered. Nothing of it is stored yet.
type Found struct {
	Fetched
	Address string
	// Others are the further feeds that a web page links.
	Others []model.LinkedFeed
}

// MovedTo returns the address to which the feed has moved for good, or "".
func (f Found) MovedTo() string { return f.response.PermanentURL }

// Find fetches a feed, or the first that works of those that a web page links.
func (p *Poller) Find(ctx context.Context, f store.Feed) (Found, error) {
	ctx = fetch.OnDemand(ctx)
	fetched, err := p.requestAndParse(ctx, f)
	if !errors.Is(err, feed.ErrNotFeed) {
		return Found{Address: f.Address, Fetched: fetched}, err
	}
	links := fetch.Discover(fetched.response.Body, fetched.response.Charset, fetched.response.URL)
	if len(links) == 0 {
		return Found{}, model.Unreachablef("%w, and it links to none", err)
	}
	f.Reach = int(fetched.response.Reach) // the page chose these addresses, not the subscriber
	var first error
	for i, link := range links[:min(len(links), maxDiscovered)] {
		f.Address = link.URL
		if fetched, err = p.requestAndParse(ctx, f); err != nil {
			first = cmp.Or(first, model.Unreachablef("the page links to %s, but: %w", link.URL, err))
			continue
		}
		found := Found{Address: link.URL, Fetched: fetched}
		for _, other := range links[i+1:] {
			found.Others = append(found.Others, model.LinkedFeed{Address: other.URL, Title: other.Title})
		}
		return found, nil
	}
	return Found{}, first
}

func (p *Poller) requestAndParse(ctx context.Context, f store.Feed) (Fetched, error) {
	fetched, err := p.request(ctx, f)
	if err == nil {
		err = p.parse(ctx, f, &fetched)
	}
	return fetched, err
}
