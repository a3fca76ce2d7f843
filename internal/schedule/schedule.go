// Package schedule decides when a feed is next polled. It is pure: the time is
// passed in, and equal facts give equal answers.
package schedule

import "time"

// The bounds of the interval between two polls, jitter included. MaxInterval
// is under a day, so that a daily sync finds every feed due. Only Retry-After,
// skipHours, skipDays and a user's own interval exceed it.
const (
	MinInterval = 15 * time.Minute
	MaxInterval = longest + longest/jitterShare
)

// The bounds of an interval that a user chooses.
const (
	MinOwnInterval = time.Minute
	MaxOwnInterval = 7 * day
)

// A next poll that is further ahead than Horizon, or a last poll that is further
// ahead than ClockTolerance, was dated by a wrong clock.
const (
	Horizon        = 9 * day
	ClockTolerance = time.Hour
)

const (
	day     = 24 * time.Hour
	longest = 20 * time.Hour // the longest interval before jitter

	// jitterShare adds up to a tenth. Jitter never subtracts, which would
	// undercut what the server asked.
	jitterShare = 10
	// pollsPerEntry is how often a feed is polled in the time that its next
	// entry is expected to take.
	pollsPerEntry = 4
	// unknownGap is assumed between the entries of a feed that shows no pace.
	unknownGap = 4 * time.Hour

	// pushedInterval is the least interval for a feed whose hub announces changes.
	pushedInterval = 6 * time.Hour

	// maxLifetime is low since a long cache lifetime is mostly a server-wide
	// default that nobody chose for the feed.
	maxLifetime = 5 * time.Hour
	maxRetry    = day

	everyHour = 1<<24 - 1
	everyDay  = 1<<7 - 1
)

// Facts is what is known of a feed when a poll has ended. All but Now may be zero.
type Facts struct {
	Now time.Time
	// Seed is any number that is fixed for the feed, such as its key. It
	// spreads out feeds that were added together.
	Seed uint64
	// Hints are those of the last document that was read.
	Hints Hints
	// LastArrival is when a poll last brought a new entry.
	LastArrival time.Time
	// Failures counts the polls in a row that failed, this one included.
	Failures int
	// RetryAt is the time that Retry-After named.
	RetryAt time.Time
	// Lifetime is for how long the cache headers called the last good response fresh.
	Lifetime time.Duration
	// Interval is the user's own. It replaces all that the feed does or asks
	// for, except Retry-After.
	Interval time.Duration
	// Ceiling is the longest interval for a feed that has lost entries between polls. See [Ceiling].
	Ceiling time.Duration
	// Pushed reports that a WebSub hub announces the feed's changes.
	Pushed bool
}

// Next returns the time of the feed's next poll. A failure never makes it sooner.
func Next(f Facts) time.Time {
	interval := f.Interval
	if interval == 0 {
		interval = usualInterval(f)
	}
	if f.Failures > 0 {
		interval = max(interval, min(MinInterval<<min(f.Failures-1, 16), longest))
	}
	if interval != f.Interval {
		interval += jitter(f.Seed, interval/jitterShare)
	}
	if wait := min(f.RetryAt.Sub(f.Now), maxRetry); wait > interval {
		interval = wait + jitter(f.Seed, MinInterval)
	}
	if f.Interval != 0 {
		return f.Now.Add(interval)
	}
	return f.Hints.nextAllowedTime(f.Now.Add(interval), f.Seed)
}

func usualInterval(f Facts) time.Duration {
	interval := max(activityInterval(f), f.Hints.Asked, min(f.Lifetime, maxLifetime))
	if f.Pushed {
		interval = max(interval, pushedInterval)
	}
	if f.Ceiling > 0 {
		interval = min(interval, f.Ceiling)
	}
	return min(max(interval, MinInterval), longest)
}

// Ceiling returns the Facts.Ceiling after a successful poll, given the previous
// one and the time since the previous poll. If all the feed's entries were
// replaced in that time, the interval is halved. Otherwise the ceiling rises,
// doubling in about a week, until it no longer matters.
func Ceiling(previous, elapsed time.Duration, replaced bool) time.Duration {
	elapsed = min(max(elapsed, 0), longest)
	switch {
	case replaced && previous > 0:
		return max(min(previous, elapsed)/2, MinInterval)
	case replaced:
		return max(elapsed/2, MinInterval)
	case previous >= longest:
		return 0
	default:
		return previous + time.Duration(float64(previous)*float64(elapsed)/float64(10*day))
	}
}

// IsDue reports whether a feed is to be polled now, given the times of its last
// and next poll. It is also due if those come from a clock that was wrong.
func IsDue(last, next, now time.Time) bool {
	ahead := next.Sub(now)
	return ahead <= 0 || ahead > Horizon || ahead > MaxInterval && last.After(now.Add(ClockTolerance))
}

// activityInterval is the interval that follows from how often the feed publishes.
func activityInterval(f Facts) time.Duration {
	latest := f.Hints.Newest
	if f.LastArrival.After(latest) {
		latest = f.LastArrival
	}
	var quiet time.Duration
	if !latest.IsZero() {
		quiet = f.Now.Sub(latest)
	}
	if f.Hints.Gap <= 0 {
		return max(unknownGap, quiet) / pollsPerEntry
	}
	interval := max(f.Hints.Gap, quiet) / pollsPerEntry
	// When a busy feed resumes after a quiet night or weekend, its entries soon
	// leave the document again, so its interval grows much more slowly.
	return min(interval, max(f.Hints.Window/2, quiet/(8*pollsPerEntry)))
}

// nextAllowedTime returns t or, if the feed skips t, a time early in the next hour
// that it does not skip. A list that skips everything is ignored.
func (h Hints) nextAllowedTime(t time.Time, seed uint64) time.Time {
	hours, days := h.SkipHours&everyHour, h.SkipDays&everyDay
	if hours == everyHour {
		hours = 0
	}
	if days == everyDay {
		days = 0
	}
	for hours&(1<<t.UTC().Hour()) != 0 || days&(1<<t.UTC().Weekday()) != 0 {
		t = t.Truncate(time.Hour).Add(time.Hour + jitter(seed, MinInterval))
	}
	return t
}

// jitter maps a seed to a duration below limit. Multiplying by 2^64 over the
// golden ratio spreads consecutive seeds evenly.
func jitter(seed uint64, limit time.Duration) time.Duration {
	const steps = 1 << 16
	return (limit * time.Duration(seed*0x9e3779b97f4a7c15>>48) / steps).Truncate(time.Second)
}
