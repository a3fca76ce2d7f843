package poller

import (
	"cmp"
	"context"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/match"
)

// Older is the outcome of FetchOlder.
type Older struct {
	model.Poll
	// Pages counts the older pages that were read. More reports that a limit or
	// Poll.Err came before the last, and that the next call goes on from there.
	Pages int
	More  bool
}

// OlderRequest is an account's request for a feed's older pages.
type OlderRequest struct {
	Account model.AccountID
	// OnPoll is for the polls of the first page.
	OnPoll ingest.OnCommit
	// OnPages is the OnCommit of the older pages. entries has those of their entries that the feed had already.
	OnPages func(tx *store.Tx, poll *model.Poll, entries []model.Key) error
}

// FetchOlder polls a feed, and then stores the entries of its older pages as
// backlog. Entries that the feed has already are left as they are.
func (p *Poller) FetchOlder(ctx context.Context, f store.Feed, request OlderRequest) (older Older, err error) {
	ctx = fetch.OnDemand(ctx)
	first, err := p.download(ctx, f)
	if err != nil {
		older.Poll = ingest.EmptyPoll(f)
		older.Err = err
		return older, ctx.Err()
	}
	if older.Poll, err = p.Record(ctx, f, first, request.OnPoll); err != nil {
		return older, err
	}
	if f, err = p.store.Read(ctx).Feed(f.ID); err != nil {
		return older, err
	}

	state, ps := stateOf(f), p.newPages(f, first)
	if state.OlderFor == request.Account {
		ps.next = cmp.Or(state.OlderPage, ps.next)
	}
	state.OlderFor, ps.source.AwaitsFirstPoll = request.Account, true // its new entries are backlog
	for ps.next != "" && !ps.full() && older.Err == nil {
		if older.Err = ps.appendNext(ctx); older.Err == nil {
			older.Pages++
		}
	}
	if older.More, state.OlderPage = ps.next != "", ps.next; older.Pages == 0 {
		state.OlderPage = "" // that address may never work again, so the next call starts over
	}
	save := func(tx *store.Tx) error { return tx.SetPollState(f.ID, state.encode()) }
	var known []model.Key
	onPages := func(tx *store.Tx, poll *model.Poll) error { return request.OnPages(tx, poll, known) }
	poll, err := ps.store(ctx, save, onPages, func(decisions []match.Decision) error {
		for _, d := range decisions[ps.firstPage:] {
			if decisions[d.First].Change != match.New {
				known = append(known, d.Key)
			}
		}
		// An archive may have an outdated text of a known entry.
		return ps.dropRows(ps.firstPage, func(i int) bool { return decisions[i].Change != match.New })
	})
	if older.Changes = append(older.Changes, poll.Changes...); err != nil || len(ps.document.Entries) == ps.firstPage {
		return older, err
	}
	// A new subscriber starts with the entries of the last document, so that must be the first page alone.
	ps.document.Entries = ps.document.Entries[:ps.firstPage]
	_, err = ps.store(ctx, save, request.OnPoll, nil)
	return older, err
}
