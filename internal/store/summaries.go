package store

import "github.com/idemfeed/idem/internal/model"

// FeedSummary is the part of a subscription by which queries, shares and hooks
// select it. They read that of every feed, which is much faster than whole subscriptions.
type FeedSummary struct {
	ID             model.FeedID
	Title, Address string
	Folders        []string
	Followed       bool
	// MergedInto, Public and Protected are as in Subscription.
	MergedInto        model.FeedID
	Public, Protected bool
}

// InFolder reports whether the feed is in that folder or one below it.
func (s *FeedSummary) InFolder(name string) bool {
	return model.Subscription{Folders: s.Folders}.InFolder(name)
}

// Summary returns the subscription's FeedSummary.
func (s *Subscription) Summary() FeedSummary {
	return FeedSummary{
		ID: s.ID, Title: s.Title, Address: s.Address, Folders: s.Folders,
		Followed: s.Followed(), MergedInto: s.MergedInto, Public: s.Public, Protected: s.Protected,
	}
}

// FeedSummaries returns the summaries of AllSubscriptions, in the same order.
func (r *AccountReader) FeedSummaries() ([]FeedSummary, error) {
	all, err := collect(r.Shared, func(s *FeedSummary) []any {
		return []any{&s.ID, &s.Title, &s.Address, &s.Followed, &s.MergedInto, &s.Public, &s.Protected}
	}, `SELECT f.id, coalesce(nullif(u.title, ''), f.title), f.address, u.state = 'active', u.merged_into, u.is_public, u.is_protected
		FROM subscriptions u CROSS JOIN feeds f WHERE u.account_id = ? AND f.id = u.feed_id ORDER BY u.added_at, u.feed_id`, r.account)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	folders, err := r.folders(sqlOf(`TRUE`))
	for i := range all {
		s := &all[i]
		s.Title, s.Folders = model.FeedTitle("", s.Title, s.Address), folders[s.ID]
	}
	return all, err
}
