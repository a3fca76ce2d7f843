package poller

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/discover"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/scrape"
	"github.com/idemfeed/idem/internal/store"
)

const (
	// maxLinksTried bounds the links of a web page that are tried in turn.
	maxLinksTried = 3
	// maxRefreshes bounds the pages that forward to another.
	maxRefreshes = 3
)

// ErrNoFeed means that an address gives a web page for which no feed was found.
var ErrNoFeed = errors.New("it links to none")

// Found is a feed that has answered. Nothing of it is stored yet.
type Found struct {
	Fetched
	Address string
	// Items is the selector by which the address was read, if it is a web page.
	Items string
	// Others are the further feeds that a web page links.
	Others []model.LinkedFeed
}

// MovedTo returns the address to which the feed has moved permanently, or "".
func (f Found) MovedTo() string { return f.response.PermanentURL }

// Document returns what the feed has answered.
func (f Found) Document() *feed.Feed { return f.document }

// Find fetches a feed. Given a web page, it takes the first that works of: the
// feeds that the page links, the page to which it forwards, the usual paths of
// feeds, and the page's own h-feed markup.
func (p *Poller) Find(ctx context.Context, f store.Feed) (Found, error) {
	return p.find(fetch.OnDemand(ctx), f, nil)
}

// find is Find after the pages that have forwarded to f's address.
func (p *Poller) find(ctx context.Context, f store.Feed, visited []string) (Found, error) {
	fetched, err := p.download(ctx, f)
	if !errors.Is(err, feed.ErrNotFeed) {
		return Found{Address: f.Address, Items: f.Items, Fetched: fetched}, err
	}
	page := discover.Read(fetched.response)
	f.Reach = int(fetched.response.Reach) // the page chooses the next address, not the subscriber
	visited = append(visited, f.Address)
	var found Found
	switch {
	case len(page.Feeds) > 0:
		if found, err = p.firstLinked(ctx, f, page.Feeds); !isMissing(err) && !errors.Is(err, feed.ErrNotFeed) {
			return found, err
		}
	case page.Refresh != "" && page.Refresh != fetched.response.URL && !slices.Contains(visited, page.Refresh) && len(visited) <= maxRefreshes:
		next := f
		next.Address = page.Refresh
		if found, err = p.find(ctx, next, visited); !isMissing(err) {
			return found, err
		}
	default:
		err = model.Unreachablef("%w, and %w", err, ErrNoFeed)
	}
	if found, ok := p.firstGuessed(ctx, f, slices.Concat(page.Guesses, page.Elsewhere[:min(len(page.Elsewhere), maxLinksTried)])); ok {
		return found, nil
	}
	if fetched.document = hFeedOf(fetched.response); fetched.document != nil {
		return Found{Address: f.Address, Items: scrape.HFeed, Fetched: fetched}, nil
	}
	return Found{}, err
}

// isMissing tells a link that is out of date from a feed that fails for now, for which no other is a substitute.
func isMissing(err error) bool {
	failure, ok := errors.AsType[*fetch.Error](err)
	return ok && (failure.Status == http.StatusNotFound || failure.Status == http.StatusGone)
}

func (p *Poller) firstLinked(ctx context.Context, f store.Feed, links []discover.Link) (Found, error) {
	var first error
	for i, link := range links[:min(len(links), maxLinksTried)] {
		f.Address = link.URL
		fetched, err := p.download(ctx, f)
		if err != nil {
			first = cmp.Or(first, model.Unreachablef("the page links to %s, but: %w", clean.RedactAddress(link.URL), err))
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

func (p *Poller) firstGuessed(ctx context.Context, f store.Feed, guesses []discover.Link) (Found, bool) {
	for _, guess := range guesses {
		f.Address = guess.URL
		fetched, err := p.download(ctx, f)
		if err == nil {
			return Found{Address: guess.URL, Fetched: fetched}, true
		}
		if errors.Is(err, fetch.Timeout) || errors.Is(err, fetch.Held) || ctx.Err() != nil {
			break
		}
	}
	return Found{}, false
}

// hFeedOf returns nil for a page without h-feed markup.
func hFeedOf(response *fetch.Response) *feed.Feed {
	page, err := scrape.Parse(response.HTML(), response.URL)
	if err != nil || !page.HasHFeed() {
		return nil
	}
	document, _ := page.Feed(scrape.HFeed)
	return document
}
