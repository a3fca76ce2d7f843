package poller

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// Requests may be under way for bodies of maxRequestedBytes. Each is expected to be as
	// long as the last that arrived, within limits that allow 16 to 64 requests.
	maxRequestedBytes = 16 << 20
	minExpectedBytes  = 256 << 10
	maxExpectedBytes  = 1 << 20
	// A request that has taken this long no longer counts, so that slow servers delay no other feed.
	slowResponse = 300 * time.Millisecond

	// Bodies of maxParsedBytes may be between parsing and their commit, where real feeds take up to
	// four times their length. The more polls share a commit, the less often the same pages of the indexes are written.
	maxParsedBytes = 24 << 20
	// A body counts as its length within these limits, so that none has to wait for all other polls to end.
	minCountedBytes = 64 << 10
	maxCountedBytes = 4 << 20
)

// limiter bounds the memory of concurrent polls, by the lengths of their bodies.
type limiter struct {
	// acquiring is held by the one poll that is next.
	acquiring, requested, parsed *semaphore.Weighted
	// lastLength is that of the last body that arrived.
	lastLength atomic.Int64
}

func newLimiter() *limiter {
	return &limiter{
		acquiring: semaphore.NewWeighted(1), requested: semaphore.NewWeighted(maxRequestedBytes), parsed: semaphore.NewWeighted(maxParsedBytes),
	}
}

// permit is one poll's part of a limiter.
type permit struct {
	limiter *limiter
	// endRequest releases its part of requested. The timer slow calls it too.
	endRequest func()
	slow       *time.Timer
	parsed     int64
}

// acquire waits until another request may start.
func (l *limiter) acquire(ctx context.Context) (*permit, error) {
	if err := l.acquiring.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer l.acquiring.Release(1)
	expected := min(max(l.lastLength.Load(), minExpectedBytes), maxExpectedBytes)
	if err := l.requested.Acquire(ctx, expected); err != nil {
		return nil, err
	}
	endRequest := sync.OnceFunc(func() { l.requested.Release(expected) })
	// No request starts while a body waits to be parsed, or those of slow
	// servers would pile up. The semaphore is first in, first out.
	if err := l.parsed.Acquire(ctx, minCountedBytes); err != nil {
		endRequest()
		return nil, err
	}
	l.parsed.Release(minCountedBytes)
	return &permit{limiter: l, endRequest: endRequest, slow: time.AfterFunc(slowResponse, endRequest)}, nil
}

// awaitParsing waits until a body that has arrived may be parsed.
func (p *permit) awaitParsing(ctx context.Context, length int) error {
	p.slow.Stop()
	p.limiter.lastLength.Store(int64(length))
	counted := min(max(int64(length), minCountedBytes), maxCountedBytes)
	if err := p.limiter.parsed.Acquire(ctx, counted); err != nil {
		return err
	}
	p.parsed = counted
	p.endRequest()
	return nil
}

// release is called once, when the poll has ended.
func (p *permit) release() {
	p.slow.Stop()
	p.endRequest()
	p.limiter.parsed.Release(p.parsed)
}
