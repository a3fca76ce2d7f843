package schedule

import (
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/feed"
)

// recentEntries is how many of the newest entries show a feed's pace.
const recentEntries = 20

// Hints is what a document says about when to poll. It is stored as JSON
// between polls, since a 304 or a failure brings no document. The zero value
// says nothing.
type Hints struct {
	// Empty reports that the document has no entries.
	Empty bool `json:"empty,omitempty"`
	// Newest is the date of the newest entry.
	Newest time.Time `json:"newest,omitzero"`
	// Gap is the mean time between the recent entries.
	Gap time.Duration `json:"gap,omitempty"`
	// Window is the time from the oldest entry to the newest: roughly how long
	// an entry stays in the document.
	Window time.Duration `json:"window,omitempty"`
	// Asked is the interval that the publisher asks for, by ttl or by the
	// syndication module.
	Asked time.Duration `json:"asked,omitempty"`
	// SkipHours and SkipDays say when not to poll, in GMT: bit n stands for
	// hour n, or for time.Weekday(n).
	SkipHours uint32 `json:"skip_hours,omitempty"`
	SkipDays  uint8  `json:"skip_days,omitempty"`
}

// HintsOf collects the hints of a document that arrived at the time now.
func HintsOf(document *feed.Feed, now time.Time) Hints {
	h := Hints{Asked: requestedInterval(document), Empty: len(document.Entries) == 0}
	if dates := entryDates(document.Entries, now); len(dates) > 0 {
		h.Newest = time.Unix(dates[len(dates)-1], 0).UTC()
		h.Window = h.Newest.Sub(time.Unix(dates[0], 0))
		if recent := dates[max(len(dates)-recentEntries, 0):]; len(recent) > 1 {
			h.Gap = h.Newest.Sub(time.Unix(recent[0], 0)) / time.Duration(len(recent)-1)
		}
	}
	for _, hour := range document.SkipHours {
		if 0 <= hour && hour <= 24 { // RSS 0.91 counts from 1 to 24
			h.SkipHours |= 1 << (hour % 24)
		}
	}
	for _, name := range document.SkipDays {
		for day := time.Sunday; day <= time.Saturday; day++ {
			if strings.EqualFold(strings.TrimSpace(name), day.String()) {
				h.SkipDays |= 1 << day
			}
		}
	}
	return h
}

// entryDates returns the distinct, plausible dates in Unix time, oldest first.
func entryDates(entries []feed.Entry, now time.Time) []int64 {
	dates := make([]int64, 0, len(entries))
	for i := range entries {
		date := entries[i].Published
		if date.IsZero() {
			date = entries[i].Updated
		}
		// Dates around 1970 stand for "unknown". A date a little ahead comes
		// from a wrong time zone; one far ahead is an event's or a mistake.
		if date.Year() > 1970 && date.Sub(now) < day {
			dates = append(dates, min(date.Unix(), now.Unix()))
		}
	}
	slices.Sort(dates)
	return slices.Compact(dates)
}

var periods = map[string]time.Duration{
	"hourly": time.Hour, "daily": day, "": day, "weekly": 7 * day, "monthly": 30 * day, "yearly": 365 * day,
}

// requestedInterval returns the longer of the ttl and the syndication module's interval.
func requestedInterval(document *feed.Feed) time.Duration {
	if document.Expired {
		return longest
	}
	interval := time.Duration(min(max(document.TTL, 0), int(longest/time.Minute))) * time.Minute
	if sy := document.Syndication; sy != nil {
		period := periods[strings.ToLower(strings.TrimSpace(sy.UpdatePeriod))]
		interval = max(interval, period/time.Duration(max(sy.UpdateFrequency, 1)))
	}
	return min(interval, longest)
}
