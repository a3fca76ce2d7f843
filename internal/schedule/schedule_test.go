package schedule

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/idemfeed/idem/feed"
)

const hour = time.Hour

var now = time.Date(2026, 3, 6, 12, 0, 0, 0, time.UTC) // a Friday

// posting returns the hints of 21 entries that are gap apart. quiet is the age of the last one.
func posting(gap, quiet time.Duration) Hints {
	var document feed.Feed
	for i := range time.Duration(21) {
		document.Entries = append(document.Entries, feed.Entry{Published: now.Add(-quiet - i*gap)})
	}
	return HintsOf(&document, now)
}

func TestNext(t *testing.T) {
	hints := func(document feed.Feed) Hints { return HintsOf(&document, now) }
	for _, test := range []struct {
		name  string
		facts Facts
		want  time.Duration
	}{
		{"nothing known", Facts{}, hour},
		{"busy", Facts{Hints: posting(time.Minute, 0)}, MinInterval},
		{"daily", Facts{Hints: posting(day, hour)}, 6 * hour},
		{"monthly", Facts{Hints: posting(30*day, hour)}, longest},
		{"daily, but quiet", Facts{Hints: posting(day, 2*day)}, 12 * hour},
		{"busy, after a quiet night", Facts{Hints: posting(3*time.Minute, 10*hour)}, 30 * time.Minute},
		{"once busy, long dead", Facts{Hints: posting(time.Minute, 400*day)}, longest},
		{"old dates, fresh arrival", Facts{Hints: posting(day, 90*day), LastArrival: now}, 6 * hour},
		{"no dates, quiet", Facts{LastArrival: now.Add(-day)}, 6 * hour},
		{"ttl", Facts{Hints: hints(feed.Feed{TTL: 180})}, 3 * hour},
		{"short ttl", Facts{Hints: hints(feed.Feed{TTL: 1})}, hour},
		{"absurd ttl", Facts{Hints: hints(feed.Feed{TTL: math.MaxInt})}, longest},
		{"sy", Facts{Hints: hints(feed.Feed{TTL: 60, Syndication: &feed.Syndication{UpdatePeriod: "Weekly", UpdateFrequency: 14}})}, 12 * hour},
		{"sy's default period", Facts{Hints: hints(feed.Feed{Syndication: &feed.Syndication{UpdateFrequency: 8}})}, 3 * hour},
		{"sy's default frequency", Facts{Hints: hints(feed.Feed{Syndication: &feed.Syndication{UpdatePeriod: "yearly"}})}, longest},
		{"unknown sy period", Facts{Hints: hints(feed.Feed{Syndication: &feed.Syndication{UpdatePeriod: "often"}})}, hour},
		{"cache lifetime", Facts{Lifetime: 2 * hour}, 2 * hour},
		{"cached for a year", Facts{Lifetime: 365 * day}, maxLifetime},
		{"first failure of a busy feed", Facts{Failures: 1, Hints: posting(time.Minute, 0)}, MinInterval},
		{"first failure of a quiet feed", Facts{Failures: 1, Hints: posting(30*day, 0)}, longest},
		{"own interval", Facts{Interval: 5 * time.Minute, Lifetime: hour, Hints: hints(feed.Feed{TTL: 180, SkipHours: []int{12}})}, 5 * time.Minute},
		{"own interval, failing", Facts{Interval: 5 * time.Minute, Failures: 2}, 30 * time.Minute},
		{"long own interval, failing", Facts{Interval: 3 * day, Failures: 1, RetryAt: now.Add(5 * day)}, 3 * day},
		{"pushed", Facts{Pushed: true}, pushedInterval},
		{"ceiling", Facts{Ceiling: hour, Hints: hints(feed.Feed{TTL: 180})}, hour},
		{"failure within ttl", Facts{Failures: 1, Hints: hints(feed.Feed{TTL: 60})}, hour},
		{"fourth failure", Facts{Failures: 4}, 2 * hour},
		{"endless failure", Facts{Failures: math.MaxInt}, longest},
		{"Retry-After", Facts{Failures: 1, RetryAt: now.Add(3 * hour)}, 3 * hour},
		{"short Retry-After", Facts{Failures: 4, RetryAt: now.Add(time.Second)}, 2 * hour},
		{"Retry-After of years", Facts{Failures: 1, RetryAt: now.AddDate(500, 0, 0)}, day},
		{"skipHours", Facts{Hints: hints(feed.Feed{SkipHours: []int{13, 14, 99, -1}})}, 3 * hour},
		{"hour 24 is midnight", Facts{Hints: hints(feed.Feed{TTL: 720, SkipHours: []int{24}})}, 13 * hour},
		{"skipDays", Facts{Hints: hints(feed.Feed{TTL: 720, SkipDays: []string{"saturday", " Sunday ", "x"}})}, 60 * hour},
		{"everything skipped", Facts{Hints: Hints{SkipHours: everyHour, SkipDays: everyDay}}, hour},
	} {
		// Skipped hours are GMT, whatever the zone of the clock.
		test.facts.Now = now.In(time.FixedZone("", 5*3600+1800))
		if got := Next(test.facts).Sub(now); got != test.want {
			t.Errorf("%s: next poll in %v, want %v", test.name, got, test.want)
		}
	}
}

func TestCeiling(t *testing.T) {
	ceiling := Ceiling(Ceiling(0, 8*hour, true), 4*hour, true)
	if ceiling != 2*hour || Ceiling(0, time.Second, true) != MinInterval || Ceiling(0, hour, false) != 0 {
		t.Errorf("the ceiling is %v", ceiling)
	}
	var passed time.Duration
	for ; ceiling > 0 && passed < 100*day; passed += ceiling {
		ceiling = Ceiling(ceiling, ceiling, false)
	}
	if passed < 14*day || passed > 30*day {
		t.Errorf("the ceiling lasts %v", passed)
	}
}

func TestIsDue(t *testing.T) {
	for _, test := range []struct {
		last, next time.Duration
		want       bool
	}{{-hour, 0, true}, {-hour, hour, false}, {0, MaxOwnInterval, false}, {0, 400 * day, true}, {2 * day, 2*day + hour, true}} {
		if got := IsDue(now.Add(test.last), now.Add(test.next), now); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestHintsOfDates(t *testing.T) {
	got := HintsOf(&feed.Feed{Entries: []feed.Entry{
		{Published: now.AddDate(1, 0, 0)},
		{Updated: now.Add(-4 * hour)},
		{Published: now.Add(2 * hour)},
		{Published: now.Add(-6 * hour), Updated: now},
		{Published: now.Add(-6 * hour)},
		{Published: time.Unix(0, 0)},
		{},
	}}, now)
	if want := (Hints{Newest: now, Gap: 3 * hour, Window: 6 * hour}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestHintsSurviveJSON(t *testing.T) {
	want := posting(hour, day)
	want.Asked, want.SkipHours, want.SkipDays = hour, 5, 3
	data, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	var got Hints
	if err := json.Unmarshal(data, &got); err != nil || got != want {
		t.Errorf("%s gives %+v, %v", data, got, err)
	}
}

func TestJitterSpreadsConsecutiveSeeds(t *testing.T) {
	perMinute := map[int]int{}
	for seed := range uint64(600) {
		perMinute[Next(Facts{Now: now, Seed: seed}).Minute()]++
	}
	for minute := range 6 {
		if n := perMinute[minute]; n < 90 || n > 110 {
			t.Errorf("minute %d has %d of 600 polls", minute, n)
		}
	}
}

func TestBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		duration := func(name string) time.Duration { return time.Duration(rapid.Int64().Draw(t, name)) }
		facts := Facts{
			Now:         now,
			Seed:        rapid.Uint64().Draw(t, "seed"),
			Hints:       Hints{Newest: now.Add(duration("newest")), Gap: duration("gap"), Window: duration("window"), Asked: duration("asked")},
			LastArrival: now.Add(duration("arrival")),
			Failures:    rapid.Int().Draw(t, "failures"),
			Lifetime:    duration("lifetime"),
		}
		plain := Next(facts)
		if wait := plain.Sub(now); wait < max(MinInterval, min(facts.Hints.Asked, longest)) || wait > MaxInterval {
			t.Fatalf("interval %v", wait)
		}
		healthy := facts
		if healthy.Failures = 0; plain.Before(Next(healthy)) {
			t.Fatal("a failure makes the poll sooner")
		}
		facts.Hints.SkipHours = rapid.Uint32Max(everyHour-1).Draw(t, "hours")
		facts.Hints.SkipDays = rapid.Uint8Max(everyDay-1).Draw(t, "days")
		next := Next(facts)
		if next.Before(plain) || next.Sub(plain) > 7*day || IsDue(now, next, now) ||
			facts.Hints.SkipHours>>next.Hour()&1 == 1 || facts.Hints.SkipDays>>next.Weekday()&1 == 1 {
			t.Fatalf("skipping moves %v to %v", plain, next)
		}
	})
}
