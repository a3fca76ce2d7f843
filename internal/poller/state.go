package poller

import (
	"encoding/json"
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/schedule"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/internal/websub"
)

// missedWarning is for how long a feed shows that entries were missed.
const missedWarning = 7 * 24 * time.Hour

// pollState is what the poller remembers of a feed between polls. It is stored
// as JSON in store.Feed.PollState. The zero value is always safe to start from.
type pollState struct {
	Validators validatorState `json:"validators,omitzero"`
	// Lifetime and Ceiling are those of schedule.Facts.
	Lifetime time.Duration `json:"lifetime,omitempty"`
	Ceiling  time.Duration `json:"ceiling,omitempty"`
	// Damaged counts the polls in a row whose document was cut short or ill-formed.
	Damaged int `json:"damaged,omitempty"`
	// Expired reports that the document says that it will not change again.
	Expired bool `json:"expired,omitempty"`
	// MissedAt is when a poll last found entries missing between it and the one before.
	MissedAt time.Time `json:"missed_at,omitzero"`
	// Gap is set while the older pages that hold such entries are to be tried again.
	Gap gap `json:"gap,omitzero"`
	// OlderPage is where FetchOlder stopped before the end, and OlderFor for whom.
	OlderPage string          `json:"older_page,omitempty"`
	OlderFor  model.AccountID `json:"older_for,omitempty"`
	Topic     websub.Topic    `json:"topic,omitzero"`
}

func stateOf(f store.Feed) (state pollState) {
	if f.PollState != "" && json.Unmarshal([]byte(f.PollState), &state) != nil {
		return pollState{}
	}
	return state
}

func (s pollState) encode() string {
	if s == (pollState{}) {
		return ""
	}
	data, _ := json.Marshal(s) // every field can be encoded
	return string(data)
}

// warning returns the store.Feed.Warning.
func (s pollState) warning(now time.Time) string {
	switch {
	case s.Damaged > 1: // once may be a file that was served while it was written
		return "entries may be missing: the document is cut short or broken at every poll"
	case s.Gap.Tries > 0:
		return "entries may be missing: an older page of the feed could not be read, and will be tried again"
	case !s.MissedAt.IsZero() && now.Sub(s.MissedAt) < missedWarning:
		return "entries may be missing: the feed replaced all its entries between two polls on " + s.MissedAt.UTC().Format(time.DateOnly)
	case s.Expired:
		return "the feed says that it has expired, and will have no more entries"
	}
	return ""
}

// NextPoll returns when a working feed is due, counted from its last poll.
func NextPoll(f store.Feed) time.Time { return nextPoll(f, factsOf(f, stateOf(f), f.LastPoll)) }

// nextPoll returns the earliest time that any subscriber wants.
func nextPoll(f store.Feed, facts schedule.Facts) time.Time {
	adaptive := schedule.Next(facts)
	facts.Interval = f.Demand.Interval
	if own := schedule.Next(facts); !f.Demand.Adaptive || own.Before(adaptive) {
		return own
	}
	return adaptive
}

func (p *Poller) factsOf(f store.Feed, state pollState) schedule.Facts {
	facts := factsOf(f, state, p.now())
	facts.Interval = p.Interval
	return facts
}

func factsOf(f store.Feed, state pollState, now time.Time) schedule.Facts {
	return schedule.Facts{
		Now: now, Seed: uint64(store.HashOf(f.Address)), Hints: hintsOf(f), LastArrival: f.LastEntry,
		Lifetime: state.Lifetime, Ceiling: state.Ceiling,
	}
}

func hintsOf(f store.Feed) (hints schedule.Hints) {
	if json.Unmarshal(f.Hints, &hints) != nil {
		return schedule.Hints{} // only advice, which the next document gives again
	}
	return hints
}
