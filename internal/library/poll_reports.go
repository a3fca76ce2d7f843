package library

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// A sync applies its polls to the account in batches, since the statements for
// one poll cost nearly as much as those for many.
const (
	maxReportedPolls = 256
	maxReportDelay   = 250 * time.Millisecond
)

// pollAll polls feeds, and reports each committed poll as the account sees it, even if the context has ended.
func (l *Library) pollAll(ctx context.Context, feeds []store.Feed, report func(model.Poll)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	polls := make(chan model.Poll, maxReportedPolls)
	var pollErr, reportErr error
	go func() {
		defer close(polls)
		// With an OnCommit, a poll's changes get their numbers in its own transaction.
		numberAtOnce := func(*store.Tx, *model.Poll) error { return nil }
		pollErr = l.parts.Poller.PollAll(ctx, feeds, numberAtOnce, func(poll model.Poll) { polls <- poll })
	}()
	for first := range polls {
		if reportErr == nil {
			reportErr = l.reportBatch(context.WithoutCancel(ctx), collectBatch(first, polls), report)
		}
		if reportErr != nil {
			cancel()
		}
	}
	return cmp.Or(reportErr, pollErr)
}

// collectBatch returns a poll and those that follow it soon.
func collectBatch(first model.Poll, polls <-chan model.Poll) []model.Poll {
	batch, timeout := []model.Poll{first}, time.After(maxReportDelay)
	for len(batch) < maxReportedPolls {
		select {
		case poll, open := <-polls:
			if !open {
				return batch
			}
			batch = append(batch, poll)
		case <-timeout:
			return batch
		}
	}
	return batch
}

func (l *Library) reportBatch(ctx context.Context, batch []model.Poll, report func(model.Poll)) error {
	after, last := model.Seq(math.MaxInt64), model.Seq(0)
	for _, poll := range batch {
		for _, change := range poll.Changes {
			after, last = min(after, change.Seq-1), max(last, change.Seq)
		}
	}
	var logged []model.Change
	if last > 0 {
		reader, err := l.data.Read(ctx) // which applies the polls
		if err == nil {
			logged, err = reader.LoggedBetween(after, last)
		}
		if err != nil {
			return err
		}
	}
	own := bySeq(logged)
	for _, poll := range batch {
		restrictToAccount(&poll, own)
		report(poll)
	}
	return nil
}

// applyPoll applies a single poll to the account within the poll's own transaction.
func (l *Library) applyPoll(tx *store.Tx, poll *model.Poll) error {
	if len(poll.Changes) == 0 {
		return nil
	}
	logged, err := applyChanges(tx.For(l.account.ID))
	restrictToAccount(poll, bySeq(logged))
	return err
}

func bySeq(changes []model.Change) map[model.Seq]model.Change {
	found := make(map[model.Seq]model.Change, len(changes))
	for _, change := range changes {
		found[change.Seq] = change
	}
	return found
}

// restrictToAccount changes a poll's report to what the account's own log has.
func restrictToAccount(poll *model.Poll, logged map[model.Seq]model.Change) {
	copyOf := map[model.Key]model.Key{}
	visible := poll.Changes[:0]
	for _, change := range poll.Changes {
		if own, found := logged[change.Seq]; found {
			change.Kind, change.CopyOf, copyOf[change.Key] = own.Kind, own.CopyOf, own.CopyOf
			visible = append(visible, change)
		}
	}
	poll.Changes = visible
	for i := range poll.Rows {
		poll.Rows[i].CopyOf = copyOf[poll.Rows[i].Key]
	}
}
