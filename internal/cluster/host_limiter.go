package cluster

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/poller"
	"github.com/idemfeed/idem/internal/store/pgstore"
)

// maxWaiting is how many of a node's polls may wait for one public host.
const maxWaiting = 16

// hostLimiter keeps a host with thousands of feeds from filling every worker with
// polls that only wait. When the host's queue is long or stalled, a poll job is
// postponed to a reserved time. Other requests wait for as long as it takes.
type hostLimiter struct {
	*pgstore.Pacer
	maxWait time.Duration

	mutex   sync.Mutex
	waiting map[string]int
}

func newHostLimiter(pacer *pgstore.Pacer, maxWait time.Duration) *hostLimiter {
	return &hostLimiter{Pacer: pacer, maxWait: maxWait, waiting: map[string]int{}}
}

// postponable is the key of a context value that marks a poll job.
type postponable struct{}

func (l *hostLimiter) Acquire(ctx context.Context, host fetch.Host) (func(), error) {
	if ctx.Value(postponable{}) == nil {
		return l.Pacer.Acquire(ctx, host)
	}
	place := l.addWaiting(host.Name, +1)
	defer l.addWaiting(host.Name, -1)
	if host.Private || place <= maxWaiting {
		waiting, cancel := context.WithTimeout(ctx, l.maxWait)
		defer cancel()
		if release, err := l.Pacer.Acquire(waiting, host); !errors.Is(err, context.DeadlineExceeded) {
			return release, err
		}
	}
	at, err := l.Reserve(ctx, host.Name, maxWaiting*fetch.Spacing)
	if err != nil {
		return nil, err
	}
	return nil, poller.HostBusyError{Until: at}
}

// addWaiting changes the number of polls that wait for a host, and returns it.
func (l *hostLimiter) addWaiting(name string, by int) int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.waiting[name] += by; l.waiting[name] == 0 {
		delete(l.waiting, name)
	}
	return l.waiting[name]
}
