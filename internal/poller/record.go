package poller

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/schedule"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/match"
)

// errSuperseded means that a poll came too late: the feed has since been polled
// again, moved or removed.
var errSuperseded = errors.New("the poll was superseded")

// findings is what matching a document showed.
type findings struct {
	// changed reports that an entry is new or updated.
	changed bool
	// missed reports that entries may have come and gone since the last poll.
	missed bool
	// gap is set if the pages that may hold them are to be tried again.
	gap gap
}

// Record stores what a request brought in one transaction: the document, the
// validators and a move. If the document does not reach back to the last poll, it
// first fetches older pages. It stores nothing if a later poll has been stored.
func (p *Poller) Record(ctx context.Context, f store.Feed, fetched Fetched, onCommit ingest.OnCommit) (poll model.Poll, err error) {
	moved, offered, err := p.followRedirect(ctx, f, fetched.response.PermanentURL)
	if err != nil {
		return model.Poll{}, err
	}
	if fetched.feedID != f.ID { // it was fetched by Find
		fetched.state = stateOf(f)
	}
	var found findings
	save := func(tx *store.Tx) error {
		if err := p.saveSuccess(tx, f, fetched, found); err != nil || moved.Address == f.Address {
			return err
		}
		return tx.MoveFeed(f.ID, moved.Address)
	}
	if fetched.document == nil {
		poll, err = ingest.EmptyPoll(moved), p.store.WriteIn(ctx, store.Polls, save)
	} else {
		pages := p.newPages(moved, fetched)
		poll, err = pages.store(ctx, save, onCommit, func(decisions []match.Decision) (err error) {
			found, err = pages.closeGap(ctx, decisions)
			found.changed = slices.ContainsFunc(decisions, func(d match.Decision) bool { return d.Change == match.New || d.Edited })
			return err
		})
	}
	switch {
	case errors.Is(err, errSuperseded):
		return ingest.EmptyPoll(f), nil
	case err == nil && offered != "":
		err = p.store.WriteIn(ctx, store.Polls, func(tx *store.Tx) error { return tx.OfferMove(f.ID, offered) })
	case moved.Address != f.Address:
		poll.MovedFrom = f.Address
	}
	if found.missed || fetched.document != nil && fetched.document.Damaged {
		poll.Warning = nextState(f, fetched, found).warning(fetched.requested)
	}
	return poll, err
}

// followRedirect returns the feed at the target of a permanent redirect. If a
// subscriber follows that address already, the move would merge two
// subscriptions. The feed then stays where it is, and the target is only offered.
func (p *Poller) followRedirect(ctx context.Context, f store.Feed, target string) (moved store.Feed, offered string, err error) {
	if target == "" || target == f.Address {
		return f, "", nil
	}
	if taken, err := p.store.Read(ctx).SubscriberFollows(f.ID, target); err != nil || taken {
		return f, target, err
	}
	f.Address = target
	return f, "", nil
}

// nextState returns the state after a successful poll.
func nextState(f store.Feed, fetched Fetched, found findings) pollState {
	state, response, now := fetched.state, fetched.response, fetched.requested
	state.Lifetime, state.Gap = response.Lifetime, found.gap
	if state.Validators.From = ""; response.Redirected {
		state.Validators.From = response.URL
	}
	if fetched.checked != nil && found.changed {
		state.Validators.distrust(*fetched.checked, response, now)
	}
	replaced := found.missed && found.gap.Tries == 0
	if state.Ceiling = schedule.Ceiling(state.Ceiling, now.Sub(f.LastPoll), replaced); replaced {
		state.MissedAt = now
	}
	if document := fetched.document; document == nil && state.Damaged > 0 || document != nil && document.Damaged {
		state.Damaged = min(state.Damaged+1, 2)
	} else {
		state.Damaged = 0
	}
	if fetched.document != nil {
		state.Expired, state.Topic = hasEnded(fetched.document), topicOf(f, fetched)
	}
	return state
}

// hasEnded reports whether a document says that it will have no more entries.
func hasEnded(document *feed.Feed) bool {
	return document.Expired || document.ITunes != nil && strings.EqualFold(document.ITunes.Complete, "yes")
}

func (p *Poller) saveSuccess(tx *store.Tx, f store.Feed, fetched Fetched, found findings) error {
	state, response := nextState(f, fetched, found), fetched.response
	outcome := store.Outcome{
		Requested: fetched.requested, State: model.FeedActive, Reach: int(response.Reach),
		Validators: store.Validators{ETag: response.ETag, LastModified: response.LastModified, BodyHash: fetched.bodyHash},
		Warning:    state.warning(fetched.requested), PollState: state.encode(),
	}
	facts := p.factsOf(f, state)
	if document := fetched.document; document != nil {
		facts.Hints = schedule.HintsOf(document, fetched.requested)
		if facts.Hints.Newest.IsZero() && len(document.Entries) > 0 {
			facts.LastArrival = fetched.requested // without dates, a changed document shows that the feed is active
		}
		if document.Damaged {
			// A file that was served while being written can keep its validators
			// when it is whole. They are trusted once it comes the same twice.
			outcome.ETag, outcome.LastModified = "", ""
		}
	}
	if fetched.document == nil && !facts.Hints.Empty {
		outcome.Seen = fetched.requested
	}
	if found.gap.Tries > 0 { // the next poll has to read the document again
		outcome.Validators, facts.Ceiling = store.Validators{}, schedule.MinInterval
	}
	push, err := saveTopic(tx, f.ID, fetched.state.Topic, state.Topic)
	if err != nil {
		return err
	}
	facts.Pushed = push.Expires.After(facts.Now)
	if push.Pushed.After(f.LastPoll) && !found.changed { // a cache may not have the announced entry yet
		facts.Ceiling = schedule.MinInterval
	}
	if outcome.NextPoll = nextPoll(f, facts); push.Pushed.After(fetched.requested) {
		outcome.NextPoll = facts.Now
	}
	return saveOutcome(tx, f, outcome)
}

// recordFailure slows a feed's polls down. Its validators stay those of the
// last document that was stored.
func (p *Poller) recordFailure(ctx context.Context, f store.Feed, fetched Fetched, cause error) (model.Poll, error) {
	state := fetched.state
	facts := p.factsOf(f, state)
	outcome := store.Outcome{
		Requested: fetched.requested, State: f.State, Reach: f.Reach, Validators: f.Validators,
		Failures: f.Failures + 1, Error: cause.Error(), Warning: state.warning(facts.Now), PollState: state.encode(),
	}
	if failure, ok := errors.AsType[*fetch.Error](cause); ok {
		facts.RetryAt, outcome.Reach = failure.RetryAt, cmp.Or(f.Reach, int(failure.Reach))
		switch failure.Kind {
		case fetch.Gone:
			outcome.State = model.FeedGone
		case fetch.Held: // it was not asked, so it has not failed once more
			outcome.Failures = max(f.Failures, 1)
		}
	} else if fetched.response != nil && fetched.response.PermanentURL == "" {
		outcome.Reach = int(fetched.response.Reach)
	}
	facts.Failures = outcome.Failures
	outcome.NextPoll = nextPoll(f, facts)
	if !schedule.IsDue(f.LastPoll, f.NextPoll, facts.Now) { // it was polled ahead of its time
		outcome.NextPoll = slices.MaxFunc([]time.Time{outcome.NextPoll, f.NextPoll}, time.Time.Compare)
	}
	poll := ingest.EmptyPoll(f)
	poll.Err = cause
	return poll, p.store.WriteIn(ctx, store.Polls, func(tx *store.Tx) error { return saveOutcome(tx, f, outcome) })
}

func saveOutcome(tx *store.Tx, f store.Feed, outcome store.Outcome) error {
	saved, err := tx.SaveOutcome(f, outcome)
	if err == nil && !saved {
		return errSuperseded
	}
	return err
}
