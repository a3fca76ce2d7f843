package poller

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/schedule"
	"github.com/idemfeed/idem/internal/store"
)

// maxPolls bounds the polls under way, slow ones included, and so the open connections.
const maxPolls = 900

// Due reports whether a feed's next poll has come.
func (p *Poller) Due(f store.Feed) bool {
	return f.Polled() && schedule.IsDue(f.LastPoll, f.NextPoll, p.now())
}

// PollAll polls feeds concurrently, and calls polled for each, one at a time. A
// feed's failure is no error. onCommit may be nil.
func (p *Poller) PollAll(ctx context.Context, feeds []store.Feed, onCommit ingest.OnCommit, polled func(model.Poll)) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxPolls)
	limiter := newLimiter() // so that these requests do not wait behind the background polls
	limiter.parsed = p.limiter.parsed
	var reporting sync.Mutex
	for _, f := range interleaveHosts(feeds) {
		permit, err := limiter.acquire(ctx)
		if err != nil {
			return cmp.Or(group.Wait(), err)
		}
		group.Go(func() error {
			defer permit.release()
			poll, err := p.pollWith(ctx, permit, *f, onCommit)
			if err == nil {
				reporting.Lock()
				defer reporting.Unlock()
				polled(poll)
			}
			return err
		})
	}
	return group.Wait()
}

// PollOthers polls the feeds that an account does not follow: those that are due,
// or all. It returns how many those were.
func (p *Poller) PollOthers(ctx context.Context, account model.AccountID, all bool) (int, error) {
	feeds, err := p.store.Read(ctx).FeedsNotFollowedBy(account)
	if err != nil {
		return 0, err
	}
	if all {
		ctx = fetch.OnDemand(ctx)
	}
	feeds = slices.DeleteFunc(feeds, func(f store.Feed) bool { return !f.Polled() || !all && !p.Due(f) })
	return len(feeds), p.PollAll(ctx, feeds, nil, func(model.Poll) {})
}

// interleaveHosts orders feeds so that hosts take turns. A host with many feeds,
// whose requests are spaced out, then does not delay the others.
func interleaveHosts(feeds []store.Feed) []*store.Feed {
	ordered := make([]*store.Feed, len(feeds))
	turn := make(map[model.FeedID]int, len(feeds))
	turns := map[string]int{}
	for i := range feeds {
		host := fetch.HostName(feeds[i].Address)
		ordered[i], turn[feeds[i].ID] = &feeds[i], turns[host]
		turns[host]++
	}
	slices.SortStableFunc(ordered, func(a, b *store.Feed) int { return turn[a.ID] - turn[b.ID] })
	return ordered
}
