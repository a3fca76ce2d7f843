package store

import (
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// Demand is how often a feed's subscribers want it polled, taken together.
type Demand struct {
	// Paused reports that every subscriber has paused the feed.
	Paused bool
	// Interval is the shortest that a subscriber has chosen, or 0.
	Interval time.Duration
	// Adaptive reports that a subscriber has chosen no interval.
	Adaptive bool
}

// updateDemand computes Feed.Demand from the subscriptions.
func (t *Tx) updateDemand(id model.FeedID) error {
	return t.Exec(`UPDATE feeds SET (all_paused, min_interval, adaptive) = (
			SELECT count(*) = 0, coalesce(min(nullif(interval_seconds, 0)), 0) * 1000000000, coalesce(min(interval_seconds), 0) = 0
			FROM subscriptions WHERE feed_id = ? AND state = 'active' AND NOT paused)
		WHERE id = ?`, id, id)
}

// SetNextPoll sets Feed.NextPoll.
func (t *Tx) SetNextPoll(id model.FeedID, at time.Time) error {
	return t.Exec(`UPDATE feeds SET next_poll_at = ? WHERE id = ?`, at, id)
}

// SetPollState sets Feed.PollState, and makes the next poll read the document even if it is unchanged.
func (t *Tx) SetPollState(id model.FeedID, state string) error {
	return t.Exec(`UPDATE feeds SET poll_state = ?, etag = NULL, last_modified = NULL, body_hash = 0 WHERE id = ?`, state, id)
}

// FeedsScheduledAfter returns the active feeds whose next poll is after horizon,
// or is after next while their last poll is after last.
func (r *Reader) FeedsScheduledAfter(next, last, horizon time.Time) ([]model.FeedID, error) {
	return column[model.FeedID](r, `SELECT id FROM feeds WHERE state = 'active' AND next_poll_at > ? AND (polled_at > ? OR next_poll_at > ?)`, next, last, horizon)
}
