package store

import (
	"cmp"
	"database/sql"
	"net/url"
	"slices"
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// Subscription links one account to a feed.
type Subscription struct {
	// Subscription is what the account is shown.
	model.Subscription
	// CustomTitle is the title that the account chose, if any.
	CustomTitle string
	// ImportedSite is the site that an import named.
	ImportedSite string
	// Protected reports that the feed has, or once had, a password, a cookie or another secret header.
	Protected bool
	// MergedInto is set in the state FeedMerged.
	MergedInto model.FeedID
	Feed       Feed
}

// Followed reports whether the account still subscribes to the feed.
func (s Subscription) Followed() bool {
	return s.State == model.FeedActive || s.State == model.FeedGone
}

// Subscriptions returns the feeds that the account follows, in the order in which it added them.
func (r *AccountReader) Subscriptions() ([]Subscription, error) {
	return r.subscriptions(sqlOf(`feed_id IN (SELECT feed_id FROM subscriptions WHERE account_id = ? AND state = 'active')`, r.account))
}

// AllSubscriptions also returns those that were removed or merged.
func (r *AccountReader) AllSubscriptions() ([]Subscription, error) {
	return r.subscriptions(sqlOf(`TRUE`))
}

// Subscription returns the account's subscription to a feed, in any state.
func (r *AccountReader) Subscription(id model.FeedID) (Subscription, error) {
	found, err := r.subscriptions(sqlOf(`feed_id = ?`, id))
	return first(found, err, noFeed(id))
}

// SubscriptionAt returns the subscription whose feed has or once had an address,
// or the one that that was merged into. A followed feed goes before a removed
// one, and a present address before a former one.
func (r *AccountReader) SubscriptionAt(address string) (_ Subscription, found bool, err error) {
	all, err := r.subscriptions(sqlOf(`feed_id IN (SELECT feed_id FROM addresses WHERE address_hash = ? AND address = ?)`, HashOf(address), address))
	for i := 0; err == nil && i < len(all); i++ {
		if all[i].MergedInto != 0 {
			all[i], err = r.Subscription(all[i].MergedInto)
		}
	}
	if err != nil || len(all) == 0 {
		return Subscription{}, false, err
	}
	rank := func(s Subscription) (rank int) {
		if !s.Followed() {
			rank += 2
		}
		if s.Address != address {
			rank++
		}
		return rank
	}
	return slices.MinFunc(all, func(a, b Subscription) int { return rank(a) - rank(b) }), true, nil
}

// subscriptions returns those for which a condition on the column feed_id holds.
func (r *AccountReader) subscriptions(condition statement) ([]Subscription, error) {
	all, err := collect(r.Shared, func(s *Subscription) []any {
		return append(feedFields(&s.Feed), &s.State, &s.MergedInto, timestamp{&s.Added}, &s.CustomTitle, &s.ImportedSite, &s.Public, &s.Protected, &s.Icon, &s.Entries, &s.Unread,
			&s.FullText, &s.Selector, &s.Paused, &s.Hidden, &s.IntervalSeconds)
	}, `SELECT `+feedColumns+`, u.state, u.merged_into, u.added_at, u.title, u.site, u.is_public, u.is_protected, `+iconPath+`, u.entries, u.unread, u.full_text, u.selector, u.paused, u.hidden, u.interval_seconds
		FROM subscriptions u CROSS JOIN feeds f WHERE `+condition.text+` AND u.account_id = ? AND f.id = u.feed_id ORDER BY u.added_at, u.feed_id`,
		append(slices.Clip(condition.args), r.account)...)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	folders, err := r.folders(condition)
	for i := range all {
		all[i].Folders = folders[all[i].Feed.ID]
		all[i].describeFeed()
	}
	return all, err
}

// describeFeed fills in what the account is shown of the feed.
func (s *Subscription) describeFeed() {
	f := &s.Feed
	s.ID, s.Address, s.Title, s.Site = f.ID, f.Address, model.FeedTitle(s.CustomTitle, f.Title, f.Address), cmp.Or(f.Site, s.ImportedSite)
	s.Strict, s.UserAgent, s.HasCredentials = f.Strict, f.UserAgent, f.Credentials != model.Credentials{}
	s.HasCertificate, s.Items, s.Warning = f.Certificate != "", f.Items, f.Warning
	for name := range f.Headers.All() {
		s.Headers = append(s.Headers, name)
	}
	if proxy, err := url.Parse(f.Proxy); err == nil && f.Proxy != "" {
		s.Proxy = proxy.Scheme + "://" + proxy.Host
	}
	s.Spared, s.Learned, s.OfferedMove = f.Spared, f.Learned, f.OfferedMove
	s.LastEntry, s.LastPoll, s.NextPoll, s.Failures, s.Error = f.LastEntry, f.LastPoll, f.NextPoll, f.Failures, f.Error
	if s.State == model.FeedActive && f.State == model.FeedGone {
		s.State = model.FeedGone
	}
}

// folders returns the sorted folders of the feeds for which a condition on the column feed_id holds.
func (r *AccountReader) folders(condition statement) (map[model.FeedID][]string, error) {
	folders := map[model.FeedID][]string{}
	err := r.Shared.each(func(rows *sql.Rows) error {
		var id model.FeedID
		var name string
		err := rows.Scan(&id, &name)
		folders[id] = append(folders[id], name)
		return err
	}, `SELECT feed_id, name FROM folders WHERE `+condition.text+` AND account_id = ? ORDER BY feed_id, name`,
		append(slices.Clip(condition.args), r.account)...)
	return folders, err
}

// Addresses returns every address that each of the account's feeds has had.
func (r *AccountReader) Addresses() (map[model.FeedID][]string, error) {
	addresses := map[model.FeedID][]string{}
	err := r.Shared.each(func(rows *sql.Rows) error {
		var id, mergedInto model.FeedID
		var address string
		err := rows.Scan(&id, &mergedInto, &address)
		if addresses[id] = append(addresses[id], address); mergedInto != 0 {
			addresses[mergedInto] = append(addresses[mergedInto], address)
		}
		return err
	}, `SELECT a.feed_id, u.merged_into, a.address FROM addresses a JOIN subscriptions u ON u.feed_id = a.feed_id
		WHERE u.account_id = ? ORDER BY a.feed_id, a.address_hash`, r.account)
	return addresses, err
}

// SharesFeed reports whether another account follows a feed, or once did.
func (r *AccountReader) SharesFeed(id model.FeedID) (bool, error) {
	return scalar[bool](r.Shared, `SELECT TRUE FROM subscriptions WHERE feed_id = ? AND account_id <> ? LIMIT 1`, id, r.account)
}

// Subscribe makes the account follow a feed, or follow it again.
func (t *AccountTx) Subscribe(id model.FeedID, now time.Time) error {
	return t.Shared.Exec(`INSERT INTO subscriptions (account_id, feed_id, state, added_at) VALUES (?, ?, 'active', ?)
		ON CONFLICT (account_id, feed_id) DO UPDATE SET state = 'active', merged_into = 0`, t.account, id, now)
}

// SaveSubscription stores what the account chose for a subscription, other than FeedSettings.
func (t *AccountTx) SaveSubscription(s Subscription) error {
	err := t.Shared.execAll(
		sqlOf(`UPDATE subscriptions SET title = ?, site = ?, is_public = ?, full_text = ?, selector = ?, paused = ?, hidden = ?, interval_seconds = ? WHERE account_id = ? AND feed_id = ?`,
			s.CustomTitle, s.ImportedSite, s.Public, s.FullText, s.Selector, s.Paused, s.Hidden, s.IntervalSeconds, t.account, s.ID),
		sqlOf(`DELETE FROM folders WHERE account_id = ? AND feed_id = ?`, t.account, s.ID))
	if err != nil {
		return err
	}
	if s.Protected || len(s.Feed.Secrets()) > 0 {
		if err := t.updateProtected(s.ID); err != nil {
			return err
		}
	}
	if demand := s.Feed.Demand; s.Paused || s.IntervalSeconds != 0 || demand.Paused || demand.Interval != 0 { // else it stays the default
		if err := t.Shared.updateDemand(s.ID); err != nil {
			return err
		}
	}
	folders := slices.Compact(slices.Sorted(slices.Values(s.Folders)))
	return insert(t.Shared, `folders (account_id, feed_id, name)`, ``, folders, func(name *string) []any { return []any{t.account, s.ID, *name} })
}

// Unsubscribe ends a subscription. Its row stays, so that it can come back.
func (t *AccountTx) Unsubscribe(id model.FeedID) error {
	if err := t.Shared.Exec(`UPDATE subscriptions SET state = 'removed' WHERE account_id = ? AND feed_id = ?`, t.account, id); err != nil {
		return err
	}
	return t.Shared.RetireIfUnused(id)
}

// MergeSubscription ends a subscription in favour of another, which lists its
// entries from then on and is found by its addresses.
func (t *AccountTx) MergeSubscription(id, into model.FeedID) error {
	err := t.Shared.execAll(
		sqlOf(`DELETE FROM folders WHERE account_id = ? AND feed_id = ?`, t.account, id),
		sqlOf(`UPDATE rules SET evaluated_feeds = '[]' WHERE account_id = ?`, t.account),
		sqlOf(`UPDATE states SET feed_id = ? WHERE account_id = ? AND feed_id = ?`, into, t.account, id),
		sqlOf(`UPDATE subscriptions SET entries = subscriptions.entries + merged.entries, unread = subscriptions.unread + merged.unread,
				has_imports = subscriptions.has_imports OR merged.has_imports
			FROM (SELECT entries, unread, has_imports FROM subscriptions WHERE account_id = ? AND feed_id = ?) AS merged
			WHERE account_id = ? AND feed_id = ?`, t.account, id, t.account, into),
		sqlOf(`UPDATE subscriptions SET state = 'merged', merged_into = ?, entries = 0, unread = 0
			WHERE account_id = ? AND (feed_id = ? OR merged_into = ?)`, into, t.account, id, id))
	if err != nil {
		return err
	}
	return t.Shared.RetireIfUnused(id)
}
