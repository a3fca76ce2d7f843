package fetch

import (
	"context"
	"sync"
	"time"
)

const (
	// PublicConcurrency is the most requests that a public host gets at a time.
	PublicConcurrency  = 4
	privateConcurrency = 64

	// Spacing is the least time between the starts of two requests to a public host.
	Spacing = 250 * time.Millisecond
)

// Host is a server, as a [Pacer] sees it.
type Host struct {
	// Name is in lower case, and has a port unless that is the scheme's default.
	Name string
	// Private marks a server at a private address, which needs no spacing.
	Private bool
}

// A Pacer decides when a host may be asked. It is safe for concurrent use.
type Pacer interface {
	// Acquire waits until a request to the host may start. The caller calls
	// release once, when the request has ended. While the host is held,
	// Acquire fails at once with the error of [HeldUntil].
	Acquire(ctx context.Context, host Host) (release func(), err error)
	// Hold refuses requests to the named host until the given time. It never
	// shortens an earlier hold.
	Hold(ctx context.Context, name string, until time.Time) error
}

type demandKey struct{}

// OnDemand marks requests that a user has asked for now. They respect the holds
// that this process has recorded, but not those of other processes.
func OnDemand(ctx context.Context) context.Context { return context.WithValue(ctx, demandKey{}, true) }

// IsOnDemand reports whether a context comes from [OnDemand].
func IsOnDemand(ctx context.Context) bool { return ctx.Value(demandKey{}) != nil }

// NewPacer returns a Pacer for one process. A public host gets at most 4
// requests at a time, started [Spacing] apart; a private one gets 64.
func NewPacer() Pacer {
	return &localPacer{hosts: map[string]*hostState{}}
}

type localPacer struct {
	mu      sync.Mutex
	hosts   map[string]*hostState
	sweepAt int // the number of hosts at which idle ones are next dropped
}

type hostState struct {
	public, private chan struct{} // a token for each running request
	holds           chan struct{} // closed by Hold to wake the waiting requests

	users     int // requests running or waiting
	nextStart time.Time
	heldUntil time.Time
}

// state returns the named host's state. The caller holds p.mu.
func (p *localPacer) state(name string, now time.Time) *hostState {
	if h := p.hosts[name]; h != nil {
		return h
	}
	if len(p.hosts) >= p.sweepAt {
		for name, h := range p.hosts {
			if h.users == 0 && !h.nextStart.After(now) && !h.heldUntil.After(now) {
				delete(p.hosts, name)
			}
		}
		p.sweepAt = 2*len(p.hosts) + 256
	}
	h := &hostState{
		public:  make(chan struct{}, PublicConcurrency),
		private: make(chan struct{}, privateConcurrency),
		holds:   make(chan struct{}),
	}
	p.hosts[name] = h
	return h
}

func (p *localPacer) Acquire(ctx context.Context, host Host) (func(), error) {
	p.mu.Lock()
	now := time.Now()
	h := p.state(host.Name, now)
	if until := h.heldUntil; until.After(now) {
		p.mu.Unlock()
		return nil, HeldUntil(host.Name, until)
	}
	h.users++
	holds := h.holds
	p.mu.Unlock()

	slots := h.public
	if host.Private {
		slots = h.private
	}
	select {
	case slots <- struct{}{}:
	case <-holds:
		return nil, p.leaveHeld(h, host)
	case <-ctx.Done():
		p.leave(h)
		return nil, ctx.Err()
	}

	if !host.Private {
		select {
		case <-time.After(p.reserve(h)):
		case <-holds:
		case <-ctx.Done():
		}
	}
	select {
	case <-holds:
		<-slots
		return nil, p.leaveHeld(h, host)
	case <-ctx.Done():
		<-slots
		p.leave(h)
		return nil, ctx.Err()
	default:
		return func() { <-slots; p.leave(h) }, nil
	}
}

// reserve takes the host's next start, and returns the time until then.
func (p *localPacer) reserve(h *hostState) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	wait := max(h.nextStart.Sub(now), 0)
	h.nextStart = now.Add(wait + Spacing)
	return wait
}

func (p *localPacer) leave(h *hostState) {
	p.mu.Lock()
	defer p.mu.Unlock()
	h.users--
}

func (p *localPacer) leaveHeld(h *hostState, host Host) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	h.users--
	return HeldUntil(host.Name, h.heldUntil)
}

func (p *localPacer) Hold(_ context.Context, name string, until time.Time) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if h := p.state(name, now); until.After(now) && until.After(h.heldUntil) {
		h.heldUntil = until
		close(h.holds)
		h.holds = make(chan struct{})
	}
	return nil
}
