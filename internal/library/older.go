package library

import (
	"context"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/poller"
	"github.com/idemfeed/idem/internal/store"
)

// Older is the outcome of FetchOlder.
type Older struct {
	// Poll has the changes, and why a page could not be read.
	model.Poll
	Pages int
	// More reports that the next call can go on where this one stopped.
	More bool
}

// FetchOlder polls a feed and takes the entries of its older pages and archives,
// as backlog. Other accounts that follow the feed do not get those.
func (l *Library) FetchOlder(ctx context.Context, id model.FeedID) (Older, error) {
	s, err := pollableSubscription(l.data.readAsStored(ctx), id)
	if err != nil {
		return Older{}, err
	}
	older, err := l.parts.Poller.FetchOlder(ctx, s.Feed, poller.OlderRequest{Account: l.account.ID, OnPoll: l.applyPoll, OnPages: l.applyOlder})
	return Older(older), err
}

// applyOlder is applyPoll for an older page or document, whose new entries only this
// account gets. It also gets those of the known entries that it lacks.
func (l *Library) applyOlder(shared *store.Tx, poll *model.Poll, known []model.Key) error {
	tx := shared.For(l.account.ID)
	others, err := tx.OtherSubscribers(poll.FeedID)
	if err != nil {
		return err
	}
	withheld := map[model.Key]bool{}
	for _, change := range poll.Changes {
		withheld[change.Key] = withheld[change.Key] || change.Kind == model.New
	}
	for _, other := range others {
		if _, err := applyChangesWithout(shared.For(other), withheld); err != nil {
			return err
		}
	}
	logged, err := applyChanges(tx)
	if err != nil {
		return err
	}
	restrictToAccount(poll, bySeq(logged))
	// The feed has these from before the subscription, or from another account's request.
	live, err := shared.WithStatus(known, model.StatusLive)
	if err != nil {
		return err
	}
	given, err := l.giveEntries(tx, live, "An older document of the feed has it.")
	poll.Changes = append(poll.Changes, given...)
	return err
}
