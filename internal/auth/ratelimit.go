package auth

import (
	"context"
	"maps"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/idemfeed/idem/internal/account"
)

// A client may send a few wrong passwords at once, and then one at intervals. The
// limit on all clients together stops one that has many addresses, or forges them.
const (
	clientFailures = 5
	clientInterval = 12 * time.Second
	totalFailures  = 60
	totalInterval  = time.Second
)

// failureLimiter limits the rate of wrong passwords.
type failureLimiter struct {
	// running makes a burst of attempts queue before the limit is checked, so
	// that those past the limit are refused without being hashed.
	running *semaphore.Weighted

	mu      sync.Mutex
	total   *rate.Limiter
	clients map[netip.Addr]*rate.Limiter
}

func newFailureLimiter() *failureLimiter {
	return &failureLimiter{
		running: semaphore.NewWeighted(account.HashesAtOnce),
		total:   rate.NewLimiter(rate.Every(totalInterval), totalFailures),
		clients: map[netip.Addr]*rate.Limiter{},
	}
}

// attempt runs check and counts a failure, or returns how long the client must wait.
func (l *failureLimiter) attempt(ctx context.Context, client netip.Addr, check func() (bool, error)) (right bool, wait time.Duration, err error) {
	if err := l.running.Acquire(ctx, 1); err != nil {
		return false, 0, err
	}
	defer l.running.Release(1)
	if wait := l.admit(client, false, time.Now()); wait > 0 {
		return false, wait, nil
	}
	if right, err = check(); err != nil {
		return false, 0, err
	}
	wait = l.admit(client, !right, time.Now())
	return right && wait == 0, wait, nil
}

// admit returns how long a client must wait. If that is 0 and it has failed, the failure is counted.
func (l *failureLimiter) admit(client netip.Addr, failed bool, now time.Time) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	// Dropping the clients whose limiter is full again, with the total limit, bounds the map.
	maps.DeleteFunc(l.clients, func(_ netip.Addr, own *rate.Limiter) bool { return own.TokensAt(now) >= clientFailures })
	own := l.clients[client]
	if own == nil {
		own = rate.NewLimiter(rate.Every(clientInterval), clientFailures)
	}
	if wait := max(waitFor(own, now), waitFor(l.total, now)); wait > 0 || !failed {
		return wait
	}
	own.AllowN(now, 1)
	l.total.AllowN(now, 1)
	l.clients[client] = own
	return 0
}

func waitFor(limiter *rate.Limiter, now time.Time) time.Duration {
	return max(0, time.Duration((1-limiter.TokensAt(now))/float64(limiter.Limit())*float64(time.Second)))
}

// clientOf returns the address that r came from; for IPv6, that of its network.
// A peer on this machine or network is assumed to be a proxy, and the last address
// in its X-Forwarded-For is used.
func clientOf(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	client := peer.Addr().Unmap()
	if client.IsLoopback() || client.IsPrivate() {
		hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
		if forwarded, err := netip.ParseAddr(strings.TrimSpace(hops[len(hops)-1])); err == nil {
			client = forwarded.Unmap()
		}
	}
	if client.Is6() && !client.IsLoopback() {
		return netip.PrefixFrom(client, 64).Masked().Addr()
	}
	return client
}
