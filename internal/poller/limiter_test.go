package poller

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestPollsThatWaitForTheWriterHoldBoundedMemory(t *testing.T) {
	for name, c := range map[string]struct {
		length          int
		delay           time.Duration
		waiting, parsed int32
	}{
		"answers 304":  {0, time.Millisecond, 64, 384},
		"long bodies":  {2 << 20, time.Millisecond, 64, 12},
		"huge bodies":  {50 << 20, time.Millisecond, 64, 6},
		"slow servers": {2 << 20, time.Second, 256, 12},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			limiter := newLimiter()
			var started, parsed atomic.Int32
			go func() {
				for range maxPolls {
					permit, err := limiter.acquire(ctx)
					if err != nil {
						return
					}
					started.Add(1)
					go func() {
						defer permit.release()
						if time.Sleep(c.delay); permit.awaitParsing(ctx, c.length) == nil {
							parsed.Add(1)
						}
						<-ctx.Done()
					}()
				}
			}()
			time.Sleep(time.Minute)
			if started.Load() > c.waiting+c.parsed || parsed.Load() != c.parsed {
				t.Errorf("%s: %d requests were started and %d bodies parsed", name, started.Load(), parsed.Load())
			}
			cancel()
			synctest.Wait()
			if !limiter.requested.TryAcquire(maxRequestedBytes) || !limiter.parsed.TryAcquire(maxParsedBytes) {
				t.Errorf("%s: the polls have ended, but still count", name)
			}
		})
	}
}

func TestFewerRequestsStartAfterALongBody(t *testing.T) {
	for length, want := range map[int]int{0: 64, 512 << 10: 32, 50 << 20: 16} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), slowResponse/2)
			defer cancel()
			limiter := newLimiter()
			first, err := limiter.acquire(ctx)
			if err == nil {
				err = first.awaitParsing(ctx, length)
			}
			started := -1
			for ; err == nil; started++ {
				_, err = limiter.acquire(ctx)
			}
			if started != want {
				t.Errorf("%d requests started after a body of %d bytes, want %d", started, length, want)
			}
		})
	}
}
