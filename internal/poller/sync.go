package poller

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/schedule"
	"github.com/idemfeed/idem/internal/store"
)

const (
	// pollSlots is how many polls are under way at once while servers answer promptly.
	pollSlots = 64
	// Beyond those, parsed documents of maxQueuedBytes may wait to be stored. The more polls
	// share a commit, the less often the same pages of the indexes are written.
	maxQueuedBytes = 48 << 20
	// A document counts as its length and entryOverhead for each entry, and at least as minQueuedBytes.
	entryOverhead  = 1 << 10
	minQueuedBytes = 128 << 10
	// A poll whose server has taken this long releases its slot, so that slow
	// servers delay no other feed.
	slowResponse = 300 * time.Millisecond
	// maxPolls bounds the polls under way, slow ones included, and so the open connections.
	maxPolls = 900
)

// Due reports whether a feed's next poll has come.
func (p *Poller) Due(f store.Feed) bool {
	return f.Polled() && schedule.IsDue(f.LastPoll, f.NextPoll, p.now())
}

// PollAll polls feeds concurrently, and calls polled for each, one at a time. A
// feed's failure is no error. onCommit may be nil.
func (p *Poller) PollAll(ctx context.Context, feeds []store.Feed, onCommit ingest.OnCommit, polled func(model.Poll)) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxPolls)
	slots := semaphore.NewWeighted(pollSlots)
	var reporting sync.Mutex
	for _, f := range interleaveHosts(feeds) {
		if err := slots.Acquire(ctx, 1); err != nil {
			return cmp.Or(group.Wait(), err)
		}
		group.Go(func() error {
			release := sync.OnceFunc(func() { slots.Release(1) })
			defer release()
			poll, err := p.pollInSlot(ctx, *f, onCommit, release)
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

// pollInSlot polls a feed, and releases its slot early if the server is slow, or
// if its document fits into maxQueuedBytes. So the slots also bound the memory for documents.
func (p *Poller) pollInSlot(ctx context.Context, f store.Feed, onCommit ingest.OnCommit, release func()) (poll model.Poll, err error) {
	slow := time.AfterFunc(slowResponse, release)
	var queued int64
	defer func() { p.queued.Release(queued) }()
	stages := pollStages{
		answered: func() { slow.Stop() },
		parsed: func(length, entries int) {
			if size := int64(max(length+entries*entryOverhead, minQueuedBytes)); p.queued.TryAcquire(size) {
				queued = size
				release()
			}
		},
	}
	err = background.Recover(func() (err error) {
		poll, err = p.poll(ctx, f, onCommit, stages)
		return err
	})
	return poll, err
}
